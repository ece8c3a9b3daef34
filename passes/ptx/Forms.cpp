#include "passes/ptx/Forms.h"

#include "passes/ptx/Registers.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace vx::ptx {
namespace {

constexpr std::pair<StringLiteral, StringLiteral> kSets[] = {
    {"BITS", "b16|b32|b64"},
    {"SINT", "s16|s32|s64"},
    {"UINT", "u16|u32|u64"},
    {"INT", "SINT|UINT"},
    {"WORD", "s32|u32|s64|u64"},
    {"I32", "s32|u32"},
    {"ANYINT", "s8|u8|INT"},
    {"HALF", "f16|f16x2"},
    {"BRAIN", "bf16|bf16x2"},
    {"FP8X2", "e4m3x2|e5m2x2"},
    {"FLOAT", "f16|bf16|f32|f64"},
    {"VALUE", "BITS|INT|f32|f64"},
    {"STORED", "b8|s8|u8|VALUE|b128"},
    {"ROUND", "rn|rz|rm|rp"},
    {"WHOLE", "rni|rzi|rmi|rpi"},
    {"LOGIC", "and|or|xor"},
    {"RELATION", "eq|ne|lt|le|gt|ge"},
    {"INTTEST", "RELATION|lo|ls|hi|hs"},
    {"FLOATTEST", "RELATION|equ|neu|ltu|leu|gtu|geu|num|nan"},
    {"SHARED", "shared|shared::cta"},
    {"SPACE", "global|SHARED|local|const"},
    {"PARAM", "param|param::entry|param::func"},
    {"SPARSE", "sp|sp::ordered_metadata"},
    {"SCOPE", "cta|gpu|sys"},
    {"ORDER", "relaxed|acquire|release|acq_rel"},
    {"EVICT", "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|"
              "L1::no_allocate"},
    {"PRIORITY", "L2::evict_normal|L2::evict_unchanged|L2::evict_first|L2::evict_last"},
    {"PREFETCH", "L2::64B|L2::128B|L2::256B"},
    {"HINT", "L2::cache_hint"},
    {"VIDEO", "vadd|vsub|vabsdiff|vmin|vmax"},
    {"VIDEO2", "vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2"},
    {"VIDEO4", "vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4"},
    {"LAYOUT", "row|col"},
    {"TILE", "m16n16k16|m32n8k16|m8n32k16|m16n16k8|m8n8k4|m8n8k32|m8n8k128"},
    {"FRAGMENT", "FLOAT|tf32|s32|s8|u8|s4|u4|b1"},
};

void addAlternatives(StringRef list, SmallVectorImpl<StringRef> &alternatives) {
  for (const StringRef word : split(list, '|')) {
    const auto *set = find_if(kSets, [&](const auto &row) { return row.first == word; });
    if (set == std::end(kSets))
      alternatives.push_back(word);
    else
      addAlternatives(set->second, alternatives);
  }
}

void compile(const Form &form, std::vector<Pattern> &patterns) {
  StringRef rest = form.syntax;
  const auto takeWord = [&] {
    const StringRef word = rest.take_front(rest.find_first_of(".{}"));
    rest = rest.substr(word.size());
    return word;
  };
  SmallVector<StringRef> opcodes;
  addAlternatives(takeWord(), opcodes);
  SmallVector<Pattern::Group, 0> groups;
  while (!rest.empty()) {
    Pattern::Group &group = groups.emplace_back();
    group.isOptional = rest.consume_front("{");
    rest.consume_front(".");
    addAlternatives(takeWord(), group.alternatives);
    rest.consume_front("}");
  }
  for (const StringRef opcode : opcodes)
    patterns.push_back({&form, opcode, groups});
}

std::optional<Match> match(const Pattern &pattern, ArrayRef<StringRef> modifiers) {
  const size_t count = pattern.groups.size();
  Match match{pattern.form, SmallVector<StringRef>(count)};
  size_t afterLastType = 0;
  for (const StringRef modifier : modifiers) {
    const auto takes = [&](size_t i) {
      return match.choices[i].empty() && is_contained(pattern.groups[i].alternatives, modifier);
    };
    const bool isType = findType(modifier);
    size_t group = isType ? afterLastType : 0;
    while (group < count && !takes(group))
      ++group;
    if (group == count)
      return std::nullopt;
    match.choices[group] = modifier;
    if (isType)
      afterLastType = group + 1;
  }
  for (const auto [group, choice] : zip(pattern.groups, match.choices))
    if (choice.empty() && !group.isOptional)
      return std::nullopt;
  return match;
}

} // namespace

ArrayRef<Pattern> patterns() {
  static const std::vector<Pattern> kPatterns = [] {
    std::vector<Pattern> all;
    for (const ArrayRef<Form> table :
         {arithmeticForms(), memoryForms(), collectiveForms(), textureForms(), videoForms()})
      for (const Form &form : table)
        compile(form, all);
    return all;
  }();
  return kPatterns;
}

std::optional<Match> findForm(const Instruction &instruction) {
  for (const Pattern &pattern : patterns())
    if (pattern.opcode == instruction.opcode)
      if (std::optional<Match> found = match(pattern, instruction.modifiers))
        return found;
  return std::nullopt;
}

} // namespace vx::ptx
