// Decides what to translate.
//
// An instruction at which warps keep finding no translation that fits becomes the head of a trace,
// or of a further version of one. Since every exit of a trace leads to an instruction, a side exit
// that is taken often gets a trace in just the same way. A head that needs many versions is
// translated with fewer assumptions, and ever more reluctantly.
#include "simx/translator/Translator.h"

#include "simx/translator/Recorder.h"

#include <stdexcept>

namespace vx::simx {
namespace {

constexpr uint32_t kMaxTraceLength = 400;
/// A short loop is unrolled to about this length, since registers go through memory at its end.
constexpr uint32_t kUnrolledLength = 48;
/// Past this length, a trace jumps to code that has been copied enough instead of copying it again.
constexpr uint32_t kMinTraceLength = 32;
constexpr uint8_t kMaxCopies = 4;

// Of the versions that a head gets in one launch.
constexpr unsigned kMaxRespecializations = 3;
constexpr unsigned kVersionsBeforeUnpatterning = 6;
constexpr unsigned kMaxVersions = 24;

constexpr size_t kMaxCodeBytes = 64 << 20;

/// What is known of an instruction that has been the head of a trace.
struct Head {
  /// Those of each version that can still be reached.
  std::vector<std::vector<Assumption>> assumptions;
  unsigned versionsEver = 0;
  unsigned abandoned = 0;

  struct InLaunch {
    uint64_t launch = 0;
    unsigned versions = 0;
    /// Versions made because a guard of the first instruction failed.
    unsigned respecializations = 0;
    RegSet seen = 0;
    RegSet varied = 0;
    std::array<Form, kArchitecturalRegs> forms{};
  } current;
};

std::optional<Exit> translate(Recorder &recorder) {
  const Operation operation = recorder.op().operation;
  if (operation.isControl())
    return translateControl(recorder);
  bool (*translator)(Recorder &) = translateCollective;
  if (operation.isIntegerArithmetic())
    translator = translateInteger;
  else if (operation.isFloatArithmetic())
    translator = translateFloat;
  else if (operation.accessesMemory())
    translator = translateMemory;
  return translator(recorder) ? std::nullopt : std::optional(recorder.interpretIt());
}

/// Executes and records from the warp's next instruction. Returns false if the trace is untypical
/// of its loop, because lanes left just as it was recorded.
bool record(Recorder &recorder) {
  Warp &warp = recorder.warp;
  const Op *head = warp.next;
  std::vector<const Op *> path;
  size_t loopLength = 0;
  while (true) {
    Op &op = *warp.next;
    prepare(warp, op);
    const std::optional<Exit> exit = translate(recorder);
    if (exit)
      recorder.finish(*exit);
    step(warp);
    if (exit)
      return !head->isLoopHead || !op.operation.isIn(Action::Pred, Action::PredN) ||
             loopLength != 0;
    recorder.advance();
    path.push_back(&op);
    if (loopLength == 0 && op.copies < kMaxCopies)
      ++op.copies;

    const Op *next = warp.next;
    if (next == head && loopLength == 0)
      loopLength = path.size();
    bool ends = path.size() >= kMaxTraceLength;
    if (recorder.isInRegion())
      ends |= next == head;
    else if (next == head)
      ends |= recorder.hasMetDivergence() || path.size() + loopLength / 2 >= kUnrolledLength;
    else if (loopLength != 0)
      ends |= recorder.hasMetDivergence() || next != path[path.size() % loopLength];
    else
      ends |= next->isLoopHead ||
              (op.isControl && next->copies == kMaxCopies && path.size() >= kMinTraceLength);
    if (ends) {
      recorder.finish({Exit::Jump, warp.next, recorder.executed()});
      return true;
    }
  }
}

class Translator final : public Runner {
public:
  explicit Translator(unsigned threshold) : threshold(threshold) {}

  void beginLaunch(bool keepsCode) override {
    ++launch;
    if (keepsCode && !isFull())
      return;
    if (keepsCode)
      for (const auto &[op, head] : heads)
        op->translation = nullptr;
    if (!heads.empty())
      generator = std::make_unique<CodeGenerator>(kAvx512Engine);
    heads.clear();
  }

  void run(Warp &warp) override {
    // Translated code does not keep the floating-point flags.
    if (warp.context->tracksFloatFlags)
      return interpreter.run(warp);
    do {
      if (warp.next->translation != nullptr)
        generator->enter(warp, warp.next->translation);
    } while (warp.canRun() && runUntranslated(warp));
  }

private:
  bool isFull() const { return generator->codeBytes() > kMaxCodeBytes; }

  /// Returns whether the warp can run on.
  [[gnu::noinline]] bool runUntranslated(Warp &warp) {
    NoObserver observer;
    if (++warp.next->heat < static_cast<int32_t>(threshold) || !addVersion(warp))
      interpret(warp, observer);
    return warp.canRun();
  }

  /// Returns whether it has moved the warp on.
  bool addVersion(Warp &warp) {
    Op &op = *warp.next;
    Head &head = heads[&op];
    op.heat = threshold - (threshold << std::min(head.versionsEver / 4, 10U));
    if (head.current.launch != launch) {
      head.current = {.launch = launch};
      if (head.assumptions.size() >= kMaxVersions) {
        head.assumptions.clear();
        op.translation = nullptr;
      }
    }
    if (head.current.versions == kMaxVersions || isFull())
      return false;

    Recorder recorder(warp, cautionFor(head, warp));
    if (!record(recorder) && ++head.abandoned < kMaxRespecializations) {
      op.heat = static_cast<int32_t>(threshold);
      return true;
    }
    note(head, recorder);
    try {
      op.translation = generator->compile(recorder.trace, op.translation);
    } catch (const std::length_error &) {
      head.current.versions = kMaxVersions;
    } catch (const std::runtime_error &) {
      // The interpreter can always go on, but tests that force translation should hear of it.
      if (threshold == 1)
        throw;
      head.current.versions = kMaxVersions;
    }
    return true;
  }

  static Caution cautionFor(Head &head, const Warp &warp) {
    const auto wasEntered = [&](const std::vector<Assumption> &assumptions) {
      return std::ranges::all_of(assumptions, [&](const auto &one) { return one.holdsFor(warp); });
    };
    Head::InLaunch &current = head.current;
    if (std::ranges::any_of(head.assumptions, wasEntered))
      ++current.respecializations;
    return {.generalHead = current.respecializations >= kMaxRespecializations,
            .unpatterned = current.versions >= kVersionsBeforeUnpatterning ? current.varied : 0};
  }

  static void note(Head &head, const Recorder &recorder) {
    Head::InLaunch &current = head.current;
    for (const unsigned reg : SetBits(recorder.trace.reads)) {
      const Form form = recorder.inputForms()[reg];
      if (std::exchange(current.forms[reg], form) != form)
        current.varied |= current.seen & setOf(reg);
    }
    current.seen |= recorder.trace.reads;
    ++current.versions;
    ++head.versionsEver;
    head.assumptions.push_back(recorder.trace.assumptions);
  }

  const unsigned threshold;
  std::unique_ptr<CodeGenerator> generator = std::make_unique<CodeGenerator>(kAvx512Engine);
  std::unordered_map<Op *, Head> heads;
  uint64_t launch = 0;
  InterpretingRunner<NoObserver> interpreter;
};

} // namespace

std::unique_ptr<Runner> makeTranslator(unsigned threshold) {
  try {
    return std::make_unique<Translator>(threshold);
  } catch (const std::runtime_error &) {
    return nullptr;
  }
}

} // namespace vx::simx
