#include "simx/translator/analysis/Listing.h"

#include "isa/instructions/Disassembler.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace vx::simx::jit {
namespace {

using llvm::formatv;

std::string describe(const LanePattern &pattern) {
  if (pattern == patternOf([&](unsigned lane) { return uint64_t(pattern[1]) * lane; }))
    return formatv("{0}*lane", pattern[1]);
  return formatv("[{0:$[ ]}]", llvm::make_range(pattern.begin(), pattern.end()));
}

std::string describe(const Forms &forms, const Form &form) {
  constexpr const char *kAnchors[] = {"undefined", "", "code", "hart", "scalar"};
  constexpr const char *kVectors[] = {"", "words", "unsigned words", "singles", "wide"};
  llvm::SmallVector<std::string> terms;
  if (form.anchor != Anchor::Zero)
    terms.push_back(kAnchors[static_cast<size_t>(form.anchor)]);
  if (form.anchor != Anchor::Held && (form.constant != 0 || form.isConstant()))
    terms.push_back(formatv("{0:x}", form.constant));
  if (form.offsets != kNoPattern)
    terms.push_back(describe(forms.pattern(form.offsets)));
  if (form.steps != kNoPattern)
    terms.push_back("step*" + describe(forms.pattern(form.steps)));
  if (form.hasVector())
    terms.push_back(kVectors[static_cast<size_t>(form.vector)] +
                    (form.shift != 0 ? "<<" + std::to_string(form.shift) : ""));
  return llvm::join(terms, " + ");
}

} // namespace

std::string listingOf(Analysis &analysis) {
  constexpr const char *kRoutes[] = {"",
                                     " (scattered)",
                                     "",
                                     "",
                                     " (routine)",
                                     " (frame)",
                                     " (stack row)",
                                     " (scattered in the stack)",
                                     " (code)",
                                     ""};
  Inference &inference = analysis.inference;
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const Node *node : analysis.graph.nodes) {
    if (analysis.stateAt(node) == nullptr)
      continue;
    State state = *analysis.stateAt(node);
    out << formatv("node {0}, level {1}, to", node->number, unsigned{node->nest->level});
    for (unsigned successor = 0; successor < node->successors.size(); ++successor)
      if (analysis.stateOn(*node, successor) != nullptr)
        out << ' ' << node->successors[successor]->number;
    out << '\n';
    for (const Step &step : node->steps) {
      const Plan plan = inference.plan(state, step);
      inference.apply(state, step, plan, node->nest->level);
      out << formatv("{0,8:x-}  {1,-36}{2}{3}{4}\n", step.offset,
                     isa::disassemble(step.word, step.offset),
                     step.d != 0 ? describe(inference.forms, plan.result) : "", kRoutes[plan.route],
                     plan.integer.bet != IntegerPlan::Safe ? " (bet)" : "");
    }
  }
  return text;
}

} // namespace vx::simx::jit
