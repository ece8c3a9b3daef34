// Each repair answers one of Clang's errors, and gives the code the meaning that nvcc gives it. A
// repair looks at the tokens around the place of the error and does nothing unless it finds what it
// expects. Those that cannot go wrong on valid code sweep the whole file, to save runs.

#include "frontend/cuda/plugin/Repairs.h"

#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace vx {
namespace {

using namespace clang::diag;
using llvm::StringRef;
using enum RepairPlace;

/// The word cannot be a macro, since CCCL has variables of that name.
void acceptKernelKeyword(SourceText &source, Site) {
  for (size_t index = 0; index < source.size(); ++index)
    if (source[index] == "__kernel" && isWord(source[index + 1]) && source[index - 1] != "define")
      source.replace(source[index], "__global__");
}

/// Moves three chevrons together, keeping whatever lay between them.
void joinChevrons(SourceText &source, size_t first) {
  const StringRef chevrons = source.span(first, first + 2);
  std::string between = chevrons.str();
  std::erase(between, chevrons.front());
  if (!between.empty())
    source.replace(chevrons, " " + std::string(3, chevrons.front()) + between);
}

/// kernel << <grid, block>> >(), as Visual Studio's formatter leaves it.
void joinLaunchChevrons(SourceText &source, Site) {
  bool isInLaunch = false;
  for (size_t index = 0; index < source.size(); ++index) {
    const bool opens = source.matches(index, {"<", "<", "<"}) && source[index - 1] != "operator";
    const bool closes = isInLaunch && source.matches(index, {">", ">", ">", "("});
    if (opens || closes)
      joinChevrons(source, index);
    isInLaunch = opens || (isInLaunch && !closes && source[index] != ";");
  }
}

void escapeRegisterNames(SourceText &source, StringRef literal) {
  for (StringRef rest = literal; (rest = rest.substr(rest.find('%'))).size() > 2;) {
    const bool hasModifier = llvm::isDigit(rest[2]) || rest[2] == '[';
    if (isWord(rest.drop_front()) && !hasModifier)
      source.replace(rest.take_front(), "%%");
    rest = rest.drop_front(2);
  }
}

/// asm("mov.u32 %0, %laneid;" : "=r"(lane)), where GCC's rules want %%laneid.
void escapeAsmRegisters(SourceText &source, Site) {
  for (size_t index = 0; index < source.size(); ++index) {
    if (source[index].trim('_') != "asm")
      continue;
    size_t end = index;
    while (!llvm::is_contained({":", ";", ""}, source[end]))
      ++end;
    for (size_t token = index; source[end] == ":" && token < end; ++token)
      if (source[token].ends_with("\""))
        escapeRegisterNames(source, source[token]);
  }
}

/// Drops "#pragma unroll" from the line of the error or the one before it. nvcc warns of a hint
/// that has no loop, a count that it cannot use or a second hint, and goes on.
void dropUnrollHint(SourceText &source, Site site) {
  const size_t error = site.first;
  size_t hash = error;
  while (hash > 0 && !source.matches(hash, {"#", "pragma"}))
    --hash;
  if (!source.matches(hash, {"#", "pragma"}) || !source[hash + 2].ends_with("unroll"))
    return;
  const size_t last = source.lastOnLine(hash);
  if (error <= last + 1)
    source.replace(source.span(hash, last), "");
}

void dropFaultyUnrollHint(SourceText &source, Site site) {
  const size_t error = site.first;
  // The token after a hint's line belongs to a statement, whose errors are not the hint's.
  if (error > 0 && source.lastOnLine(error - 1) >= error)
    dropUnrollHint(source, site);
}

size_t startOfDeclaration(const SourceText &source, size_t index) {
  while (index > 0 && !llvm::is_contained({";", "{", "}"}, source[index - 1]) &&
         !source.isInDirective(index - 1))
    --index;
  return index;
}

/// The first token of a name such as Box<T>::area, given its last word.
size_t startOfQualifiedName(const SourceText &source, size_t name) {
  size_t first = source[name - 1] == "~" ? name - 1 : name;
  while (first >= 3 && source.matches(first - 2, {":", ":"})) {
    first -= 3;
    for (int depth = 0; first > 0 && (depth > 0 || source[first] == ">"); --first)
      depth += (source[first] == ">") - (source[first] == "<");
  }
  return first;
}

/// nvcc gives a function every execution space that any of its declarations names.
void widenExecutionSpace(SourceText &source, Site site) {
  const size_t name = site.first;
  const size_t first = startOfQualifiedName(source, name);
  if (!source.matches(first - 2, {"__host__", "__device__"}))
    source.insertBefore(first, "__host__ __device__ ");
}

/// A specialisation has its template's execution space. Macros may hide which that is, so each is
/// tried in its turn.
void inheritExecutionSpace(SourceText &source, Site site) {
  const size_t name = site.first;
  const size_t first = startOfQualifiedName(source, name);
  if (source.matches(first - 2, {"__host__", "__device__"}))
    source.replace(source.span(first - 2, first - 1), "__global__");
  else if (source[first - 1] == "__device__")
    source.insertBefore(first - 1, "__host__ ");
  else if (source[first - 1] != "__global__")
    source.insertBefore(first, "__device__ ");
}

/// A __host__ __device__ function may call what only one side has, so long as the other side never
/// calls it. Clang allows that of inline functions, which it compiles only when they are used.
void compileOnlyIfUsed(SourceText &source, Site function) {
  source.insertBefore(function.first, "inline ");
}

void markForDevice(SourceText &source, Site name) {
  source.insertBefore(startOfQualifiedName(source, name.first), "__device__ ");
}

/// An extern __shared__ variable that has a size is static.
void dropExtern(SourceText &source, Site site) {
  const size_t error = site.first;
  for (size_t index = startOfDeclaration(source, error); index <= error + 1; ++index)
    if (source[index] == "extern")
      source.replace(source[index], "");
}

/// A case label may come after "int x = 1;", as it may after "int x; x = 1;".
void separateInitialiser(SourceText &source, Site site) {
  const size_t name = site.first;
  const size_t first = startOfDeclaration(source, name);
  if (source[name + 1] != "=" || source[name + 2] == "{" || source[name - 1] == "&" ||
      source.span(first, name).contains("auto"))
    return;
  int depth = 0;
  for (size_t index = name; !llvm::is_contained({";", ""}, source[index]); ++index) {
    depth += (source[index] == "(") - (source[index] == ")");
    if (depth == 0 && source[index] == ",")
      return;
  }
  for (size_t index = name - 1; index >= first && isWord(source[index]); --index)
    if (source[index] == "const")
      source.replace(source[index], "");
  source.insertBefore(name, source[name].str() + "; ");
}

/// nvcc runs no constructor for a __shared__ object, so raw bytes under its name do as well.
void leaveSharedUnconstructed(SourceText &source, Site site) {
  const size_t name = site.first;
  const size_t first = startOfDeclaration(source, name);
  size_t end = name + 1;
  int depth = 0;
  for (; end < source.size() && (depth > 0 || source[end] == "["); ++end)
    depth += (source[end] == "[") - (source[end] == "]");
  size_t shared = name;
  while (shared > first && source[shared] != "__shared__")
    --shared;
  if (source[end] != ";" || source[shared] != "__shared__" || source[name - 1] == ",")
    return;

  const std::string variable = source[name].str();
  const std::string type = "__vx_type_of_" + variable;
  const std::string bytes = "__vx_bytes_of_" + variable;
  for (size_t index = first; index < name; ++index)
    if (source[index] == "static")
      source.replace(source[index], "");
  source.replace(source[shared], "typedef");
  source.replace(source[name], type);
  source.replace(source[end], "; alignas(" + type + ") __shared__ char " + bytes + "[sizeof(" +
                                  type + ")]; " + type + " &" + variable + " = *(" + type + " *)" +
                                  bytes + ";");
}

/// nvcc parses a template only once it knows the arguments, so it needs no such keyword.
void addTemplateKeyword(SourceText &source, Site site) {
  size_t index = site.first;
  for (int depth = 0; !llvm::is_contained({";", "(", ""}, source[index]); ++index) {
    const bool isMember = source[index - 1] == "." || source.matches(index - 2, {"-", ">"}) ||
                          source.matches(index - 3, {">", ":", ":"});
    if (depth <= 0 && isMember && isWord(source[index]) && source[index + 1] == "<")
      return source.insertBefore(index, "template ");
    depth += (source[index] == "<") - (source[index] == ">");
  }
}

/// Clang folds `1u << 32` to anything, and a GPU to 0. vxcc/shifts.h says how this mends it.
void defineShift(SourceText &source, Site site) {
  const size_t first = site.first;
  const bool isShift = source.matches(first, {"<", "<"}) || source.matches(first, {">", ">"});
  if (isShift && !llvm::is_contained({"=", "__vx_any_count"}, source[first + 2]))
    source.insertBefore(first + 2, " __vx_any_count() + ");
}

template <const llvm::StringLiteral &kWord> void insertWord(SourceText &source, Site site) {
  if (source[site.first - 1] != kWord)
    source.insertBefore(site.first, kWord.str() + " ");
}

constexpr llvm::StringLiteral kTemplate = "template";
constexpr llvm::StringLiteral kTypename = "typename";

/// kernel<<<{2, 3}, {8, 4}>>>()
void nameLaunchDimensions(SourceText &source, Site) {
  for (size_t index = 0; index < source.size(); ++index) {
    if (!source.matches(index, {"<", "<", "<"}))
      continue;
    size_t next = index + 3;
    for (int argument = 0; argument < 2; ++argument, ++next) {
      if (source[next] == "{")
        source.insertBefore(next, "dim3");
      while (!llvm::is_contained({",", ";", ""}, source[next]))
        next = source.closerOf(next) + 1;
    }
  }
}

/// #define UNROLLED #pragma unroll, whose expansion nvcc reads as a directive.
void wrapPragma(SourceText &source, Site site) {
  const size_t hash = site.first;
  const size_t last = source.lastOnLine(hash);
  if (!source.matches(hash, {"#", "pragma"}) || last < hash + 2 || hash == 0 ||
      source.lastOnLine(hash - 1) != last)
    return;
  const StringRef text = source.span(hash + 2, last);
  if (text.find_first_of("\"\\\n") == StringRef::npos)
    source.replace(source.span(hash, last), ("_Pragma(\"" + text + "\")").str());
}

/// "X" takes any operand, and the lowering of PTX pastes one that is a constant string.
void acceptStringOperand(SourceText &source, Site site) {
  if (source[site.first] == "\"C\"")
    source.replace(source[site.first], "\"X\"");
}

/// pointer > 0
void compareWithNull(SourceText &source, Site site) {
  const size_t after = site.first + 1 + (source[site.first + 1] == "=");
  for (const size_t operand : {after, site.first - 1})
    if (llvm::is_contained({"0", "NULL"}, source[operand]))
      return source.insertBefore(operand, "(const volatile void *)");
}

/// GCC counts a void pointer in bytes.
void countInBytes(SourceText &source, Site pointer) {
  source.insertBefore(pointer.first, "::__vx::__in_bytes(");
  source.insertAfter(pointer.last, ")");
}

/// if constexpr (this->isWide), where the member is static and needs no object.
void dropThis(SourceText &source, Site site) {
  if (source.matches(site.first, {"this", "-", ">"}))
    source.replace(source.span(site.first, site.first + 2), "::__vx::__pointee<decltype(this)>::");
}

/// int sums[count] = {0};
void fillVariableArray(SourceText &source, Site length) {
  size_t name = length.first - 1;
  while (name < source.size() && (!isWord(source[name]) || source[name + 1] != "["))
    --name;
  std::string element = "&" + source[name].str();
  size_t end = name + 1;
  for (; name < source.size() && source[end] == "["; end = source.closerOf(end) + 1)
    element += "[0]";
  const size_t open = end + (source[end] == "=");
  const size_t close = source.closerOf(open);
  if (name >= source.size() || source[open] != "{" || source[close + 1] != ";")
    return;
  const std::string call = "; ::__vx::__fill(" + element + ", sizeof " + source[name].str() + ", ";
  if (source.span(open, close).find_first_not_of("{0} ") == StringRef::npos)
    return source.replace(source.span(end, close), call + "{})");
  source.replace(end == open ? source[open].take_front(0) : source[end], call);
  source.insertAfter(close, ")");
}

constexpr unsigned kAny = kAnyDiagnostic;

// clang-format off
constexpr Repair kRepairs[] = {
    {kAny, kAny, Files, joinLaunchChevrons, "the chevrons of a launch"},
    {err_expected_expression, kAny, Files, nameLaunchDimensions, "braces in a launch"},
    {kAny, kAny, Files, acceptKernelKeyword, "__kernel"},
    {kAny, kAny, Error, wrapPragma, "#pragma in a macro"},
    {kAny, kAny, Error, dropFaultyUnrollHint, "#pragma unroll"},
    {err_pragma_loop_precedes_nonloop, kAny, Error, dropUnrollHint, "#pragma unroll"},
    {err_asm_invalid_escape, kAny, Files, escapeAsmRegisters, "a register's name in asm"},
    {err_asm_invalid_input_constraint, kAny, Error, acceptStringOperand, "the constraint C"},

    {err_missing_dependent_template_keyword, kAny, Error, insertWord<kTemplate>, "a missing template"},
    {err_template_kw_missing, kAny, Error, addTemplateKeyword, "a missing template"},
    {err_ovl_unresolvable, kAny, Error, addTemplateKeyword, "a missing template"},
    {err_bound_member_function, kAny, Error, addTemplateKeyword, "a missing template"},
    {err_typename_missing, kAny, Error, insertWord<kTypename>, "a missing typename"},

    {err_cuda_ovl_target, note_previous_declaration, ErrorAndNote, widenExecutionSpace,
     "qualifiers that differ"},
    {err_member_decl_does_not_match, note_member_def_close_match, ErrorAndNote, widenExecutionSpace,
     "qualifiers that differ"},
    {kAny, note_cuda_ovl_candidate_target_mismatch, Error, inheritExecutionSpace,
     "a specialisation's qualifiers"},
    {kAny, note_ovl_candidate_bad_target, Callee, widenExecutionSpace,
     "a function that the other side only names"},
    {err_ref_bad_target, kAny, Function, compileOnlyIfUsed, "a function that only one side uses"},
    {err_shared_var_init, kAny, Error, leaveSharedUnconstructed, "a __shared__ object"},
    {err_cuda_extern_shared, kAny, Error, dropExtern, "extern __shared__ with a size"},

    {kAny, note_protected_by_variable_init, Note, separateInitialiser, "a jump past an initialiser"},
    {kAny, note_constexpr_this, Note, dropThis, "this in a constant expression"},
    {err_variable_object_no_init, kAny, Error, fillVariableArray, "a variable array's initialiser"},
    {err_typecheck_ordered_comparison_of_pointer_and_zero, kAny, Error, compareWithNull,
     "a pointer's order with 0"},
    {err_typecheck_pointer_arith_void_type, kAny, Range, countInBytes, "arithmetic on void *"},
    {warn_shift_gt_typewidth, kAny, Error, defineShift, "a shift past the width"},
    {warn_shift_negative, kAny, Error, defineShift, "a shift past the width"},
};
// clang-format on

} // namespace

constexpr Repair kBareDefinitionRepair = {kAny, kAny, Error, markForDevice,
                                          "a definition without __device__"};

llvm::ArrayRef<Repair> repairs() { return kRepairs; }

} // namespace vx
