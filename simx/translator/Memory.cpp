// Translates loads and stores. Each is checked against the Window that it fell in when it was
// recorded. If the check fails the interpreter takes over, and either finds another window or
// reports the fault.
#include "simx/model/Semantics.h"
#include "simx/translator/Transfers.h"

#include <cstddef>

namespace vx::simx {
namespace {

using x86::CondCode;
using x86::VPCmpImm;

/// Offsets below this leave displacements that fit 32 bits, even among a stack's rows.
constexpr int64_t kMaxOffset = 1 << 24;
constexpr uint64_t kPageBytes = 4096;
constexpr int64_t kPrefetchBytes = 384;

bool isModest(int64_t offset) { return -kMaxOffset < offset && offset < kMaxOffset; }

class MemoryTranslator {
public:
  explicit MemoryTranslator(Recorder &recorder)
      : r(recorder), v(recorder.vectors), warp(recorder.warp), context(*warp.context),
        op(recorder.op()), type(op.operation.type), bytes(bytesOf(type)),
        isStore(op.operation.action == Action::Store), observed(recorder.observedLanes(op.a)),
        firstAddress(observed[lowestLane(warp.mask)] + op.immediate),
        isStack(isStackAddress(firstAddress)),
        window(isStack ? warp.stackWindow : findWindow(warp, op, firstAddress)),
        isGlobal(!isStack && &window != &warp.sharedWindow),
        windowField(isGlobal ? fieldOf(context, window.begin) : fieldOf(warp, window.begin)) {}

  bool translate() {
    for (const unsigned lane : SetBits(warp.mask)) {
      const uint64_t address = observed[lane] + op.immediate - laneStep(lane);
      if (address % bytes != 0 || !window.covers(address, 0))
        return false;
    }
    if (isStack)
      r.assume(warp.stackForm);

    const std::optional<PatternValue> pointer = patternedPointer();
    if (pointer && pointer->form == kUniform)
      accessOneAddress(placesOf(*pointer));
    else if (isStore)
      store(pointer ? placesOf(*pointer) : placesOfVector(), pointer);
    else
      load(pointer ? placesOf(*pointer) : placesOfVector(), pointer);
    return true;
  }

private:
  /// How far a lane's own part of the window lies from lane 0's.
  uint64_t laneStep(unsigned lane) const {
    return isStack ? context.patterns[warp.stackForm].offsets[lane] : 0;
  }

  Operand windowMember(size_t offset) const {
    Operand member = windowField;
    member.number += static_cast<int64_t>(offset);
    return member;
  }

  /// Whether all 32 lanes could be checked at once, if the pointer had this pattern.
  bool isUsable(Form form) const {
    if (isStack)
      return form == warp.stackForm;
    const Pattern &pattern = context.patterns[form];
    const uint64_t address = r.observedBase(op.a, form) + op.immediate;
    // Active lanes that share an address with each other must not each read it for themselves.
    const bool mayShare = isGlobal && !r.hasAllLanes() && form != kUniform && pattern.stride == 0;
    return isModest(pattern.min) && isModest(pattern.max) && pattern.bits % bytes == 0 &&
           window.covers(address + pattern.min, pattern.span()) && !mayShare;
  }

  bool lanesHave(const Lanes<uint64_t> &lanes, Form form) const {
    const Lanes<uint64_t> &offsets = context.patterns[form].offsets;
    const unsigned first = lowestLane(warp.mask);
    for (const unsigned lane : SetBits(warp.mask))
      if (lanes[lane] - offsets[lane] != lanes[first] - offsets[first])
        return false;
    return true;
  }

  /// A vector of addresses often turns out to be regular, and checking that is cheaper than
  /// moving single elements.
  std::optional<PatternValue> patternedPointer() {
    const Value value = r.read(op.a);
    if (const auto *patterned = std::get_if<PatternValue>(&value))
      return isUsable(patterned->form) ? std::optional(*patterned) : std::nullopt;
    if (!r.maySpeculate())
      return std::nullopt;

    const Patterned consecutive =
        context.patterns.intern(multiplesOf(bytes)).value_or(Patterned{kUniform, 0});
    for (const Form form : {kUniform, consecutive.form, warp.stackForm})
      if (lanesHave(observed, form) && isUsable(form)) {
        const PatternValue pointer = r.assumePattern(r.bits(op.a, true), form);
        r.refine(op.a, pointer);
        return pointer;
      }
    return std::nullopt;
  }

  /// The same address, with a root that is aligned if the access is and an offset that is small.
  Scalar normalized(Scalar address) {
    if (address.isConstant())
      return {r.scalars.reg(Scalar::constant(address.offset & -kPageBytes)),
              address.offset % kPageBytes};
    // A byte or a half on the stack keeps its place within the word in the offset.
    const uint64_t within = firstAddress % alignment();
    if (address.offset % alignment() == within && isModest(address.offset))
      return address;
    return {r.scalars.reg(address + -within), within};
  }

  unsigned alignment() const {
    return isStack ? std::max<unsigned>(bytes, kStackWordBytes) : bytes;
  }

  RangeCheck &rangeCheckFor(Ref root, int64_t offset) {
    for (RangeCheck &check : r.rangeChecks)
      if (check.root == root && check.windowBegin == window.begin &&
          (check.allowsWrites || !isStore))
        return check;

    Lir &lir = r.lir;
    const Ref inside = lir.general(Inst::kIdSub, {root, windowField}, {.tied = true});
    const Ref lowest = lir.general(Inst::kIdLea, {at(inside, offset, 0)}, {.unique = true});
    const Ref highest = lir.general(Inst::kIdLea, {at(inside, offset, 0)}, {.unique = true});
    const Operand size = windowMember(offsetof(Window, size));
    Node isAligned = Lir::test(Inst::kIdTest, lowBytes(root, 4), imm(0), CondCode::kZ);
    isAligned.traits.unique = true;
    r.guard({Lir::test(Inst::kIdCmp, lowest, size, CondCode::kB),
             Lir::test(Inst::kIdCmp, highest, size, CondCode::kB), isAligned},
            r.interpretIt());
    const Ref alignmentTest{static_cast<int32_t>(lir.nodes.size() - 1)};

    const Scalar scaled = r.scalars.compute({Action::Mul}, {inside}, Scalar::constant(kLanes));
    const Ref host = lir.general(
        Inst::kIdAdd,
        {isStack ? r.scalars.reg(scaled) : inside, windowMember(offsetof(Window, host))},
        {.tied = true});
    return r.rangeChecks.emplace_back(
        RangeCheck{root, window.begin, isStore || !isGlobal, lowest, highest, alignmentTest, host});
  }

  Places placesOf(const PatternValue &pointer) {
    const Scalar address = normalized(pointer.base + op.immediate);
    const auto offset = static_cast<int64_t>(address.offset);
    const Pattern &pattern = context.patterns[isStack ? kUniform : pointer.form];
    const RangeCheck &check = rangeCheckFor(address.root, offset);
    int64_t &lowest = r.lir.nodes[check.lowest.index].operands[0].number;
    int64_t &highest = r.lir.nodes[check.highest.index].operands[0].number;
    lowest = std::min(lowest, offset + pattern.min);
    highest = std::max(highest, offset + pattern.max);
    r.lir.nodes[check.alignment.index].operands[1].number |= alignment() - 1;

    Places places{check.host};
    const int64_t withinWord = offset & (kStackWordBytes - 1);
    for (unsigned lane = 0; lane < kLanes; ++lane)
      places.displacements[lane] =
          isStack ? (offset - withinWord) * kLanes + stackRowOffset(withinWord, lane)
                  : offset + pattern.offsets[lane];
    if (isGlobal && pointer.form != kUniform && !r.trace.head->isLoopHead)
      prefetchBeyond(places);
    return places;
  }

  /// Outside loops, the warps or blocks that come next probably access what follows. Their misses
  /// are too many instructions away for the host to overlap them with this one by itself.
  void prefetchBeyond(const Places &places) {
    const int64_t halfWarpBytes = kLanes / 2 * bytes;
    for (const unsigned first : {0U, kLanes / 2})
      if (places.displacements[first + kLanes / 2 - 1] - places.displacements[first] ==
          halfWarpBytes - bytes)
        for (int64_t offset = 0; offset < halfWarpBytes; offset += kVectorBytes)
          r.lir.effect(Inst::kIdPrefetcht0,
                       {at(places.host, places.displacements[first] + offset + kPrefetchBytes, 0)});
  }

  Places placesOfVector() {
    const auto broadcast = [&](size_t member) {
      return Vectors::uniform(true, r.lir.vector(kBroadcast.wide, {windowMember(member)}));
    };
    const Scalar start = r.scalars.load(Type::U64, windowField) + -op.immediate;
    Vec inside = v.map(kSubtract, r.bits(op.a, true), v.splat(true, start));
    if (isStack)
      inside = v.map(kSubtract, inside, v.constant(true, context.patterns[warp.stackForm].offsets));

    // Rotating moves any misalignment to the top, where the range check sees it.
    const Operand shift = imm(std::countr_zero(bytes));
    const Truth isLegal = v.compare(
        kCompareUnsigned, v.map({Inst::kIdNone, Inst::kIdVprorq}, inside, shift),
        v.map(kShiftRight, broadcast(offsetof(Window, size)), shift), predicate(VPCmpImm::kLT));
    r.guard({r.holdsInActiveLanes(isLegal)}, r.interpretIt());

    if (isStack) {
      const Vec withinWord = v.map(kAnd, inside, v.splat(true, kStackWordBytes - 1));
      const Vec words = bytes < kStackWordBytes ? v.map(kXor, inside, withinWord) : inside;
      inside = v.map(kAdd, v.map(kShiftLeft, words, imm(std::countr_zero(kLanes))),
                     v.constant(true, multiplesOf(kStackWordBytes)));
      if (bytes < kStackWordBytes)
        inside = v.map(kAdd, inside, withinWord);
    }
    return {.host = {}, .pointers = v.map(kAdd, inside, broadcast(offsetof(Window, host)))};
  }

  void accessOneAddress(const Places &places) {
    const Operand memory = at(places.host, places.displacements[0], bytes);
    const Traits readsMemory{.unique = true};
    if (isStore) {
      const std::optional<Scalar> uniform = uniformIn(r.read(op.b));
      r.scalars.store(memory,
                      uniform ? *uniform : v.lane(r.bits(op.b, bytes == 8), r.highestActiveLane()));
    } else if (type == Type::F16) {
      const Scalar half = r.scalars.load(Type::U16, memory, readsMemory);
      r.write(op.d, v.splat(false, r.scalars.extend(type, half)));
    } else if (isFloat(type)) {
      const Ref splat = r.lir.vector(kBroadcast.of(bytes == 8), {memory}, readsMemory);
      r.write(op.d, Vectors::uniform(bytes == 8, splat));
    } else {
      r.write(op.d, PatternValue{kUniform, r.scalars.load(type, memory, readsMemory)});
    }
  }

  void store(const Places &places, const std::optional<PatternValue> &pointer) {
    const Vec values = r.bits(op.b, bytes == 8);
    if (!isStack)
      return storeLanes(r, places, values, bytes);

    const Scalar address = pointer ? pointer->base + op.immediate : Scalar{};
    std::erase_if(r.spills, [&](const Spill &spill) {
      return !pointer || spill.address.root != address.root ||
             address.offset - spill.address.offset < 8;
    });
    if (bytes <= kStackWordBytes)
      return storeLanes(r, places, values, bytes);

    const Value value = r.read(op.b);
    const bool isNarrow =
        !isFloatReg(op.b) && std::holds_alternative<Vec>(value) && r.fitsNarrow(op.b);
    const Vec low = r.bits(op.b, false);
    storeLanes(r, places, low, kStackWordBytes);
    storeLanes(r, places + kStackRowBytes,
               isNarrow ? v.map(kShiftRightSigned, low, imm(31)) : v.highWords(values),
               kStackWordBytes);
    if (pointer && std::holds_alternative<PatternValue>(value))
      r.spills.push_back({address, std::get<PatternValue>(value)});
  }

  /// A spilled integer register comes back in the form that it probably had.
  Value reload(const Places &places, const std::optional<PatternValue> &pointer) {
    const Vec low = loadLanes(r, places, Type::I32);
    const Vec high = loadLanes(r, places + kStackRowBytes, Type::I32);
    const Vec joined = v.joinWords(low, high);
    if (!pointer || isFloat(type))
      return joined;
    for (const Spill &spill : r.spills)
      if (spill.address == pointer->base + op.immediate)
        return spill.value;
    if (!r.maySpeculate())
      return joined;

    Lanes<uint64_t> values{};
    for (const unsigned lane : SetBits(warp.mask))
      values[lane] =
          warp.memory.locate(warp, lane, observed[lane] + op.immediate, op.operation).load();
    const uint64_t height = observed[lowestLane(warp.mask)] + op.immediate -
                            laneStep(lowestLane(warp.mask)) - window.begin;
    for (const Form form : {kUniform, context.spillFormAt(height)})
      if (lanesHave(values, form))
        return r.assumePattern(joined, form);
    if (!std::ranges::all_of(values, fitsInt32))
      return joined;
    const Truth isExtended =
        v.compare(kCompare, v.map(kShiftRightSigned, low, imm(31)), high, predicate(VPCmpImm::kEQ));
    r.guard({r.holdsInActiveLanes(isExtended)}, r.translateAgain());
    return low;
  }

  /// Lanes that name the first active lane's address take its value, so that all see the same even
  /// if another host thread writes between two of the reads.
  Vec agreeWithFirst(const Vec &pointers, const Vec &values) {
    const Scalar first = r.lowestActiveLane();
    const Truth same = v.compare(kCompare, pointers, v.splat(true, v.lane(pointers, first)),
                                 predicate(VPCmpImm::kEQ));
    return v.select(same, v.splat(values.isWide, v.lane(values, first)), values);
  }

  void load(const Places &places, const std::optional<PatternValue> &pointer) {
    if (isStack && bytes > kStackWordBytes)
      return r.write(op.d, reload(places, pointer));
    Vec values = loadLanes(r, places, type);
    if (isGlobal && !pointer)
      values = agreeWithFirst(places.pointers, values);
    if (type == Type::U32)
      values = v.convert(Inst::kIdVpmovzxdq, values, true);
    else if (type == Type::F16)
      values = v.map(kOr, values, v.splat(false, extend(type, 0)));
    r.write(op.d, values);
  }

  Recorder &r;
  Vectors &v;
  Warp &warp;
  Context &context;
  Op &op;
  const Type type;
  const unsigned bytes;
  const bool isStore;
  const Lanes<uint64_t> observed; ///< Of the pointer.
  const uint64_t firstAddress;
  const bool isStack;
  const Window &window;
  const bool isGlobal;
  const Operand windowField;
};

} // namespace

bool translateMemory(Recorder &recorder) {
  return !recorder.op().operation.isAtomic() && MemoryTranslator(recorder).translate();
}

} // namespace vx::simx
