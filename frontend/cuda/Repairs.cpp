// Each repair answers one of Clang's errors, and gives the code the meaning that nvcc gives it. A
// repair looks at the tokens around the place of the error and does nothing unless it finds what it
// expects. Those that cannot go wrong on valid code sweep the whole file, to save rounds.

#include "frontend/cuda/Repairs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace vx {
namespace {

using llvm::StringRef;
using enum RepairPlace;

/// The word cannot be a macro, since CCCL has variables of that name.
void acceptKernelKeyword(SourceText &source, size_t) {
  for (size_t index = 0; index < source.size(); ++index)
    if (source[index] == "__kernel" && source[index - 1] != "define")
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
void joinLaunchChevrons(SourceText &source, size_t) {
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
void escapeAsmRegisters(SourceText &source, size_t) {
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
void dropUnrollHint(SourceText &source, size_t error) {
  size_t hash = error;
  while (hash > 0 && !source.matches(hash, {"#", "pragma"}))
    --hash;
  if (!source.matches(hash, {"#", "pragma"}) || !source[hash + 2].ends_with("unroll"))
    return;
  const size_t last = source.lastOnLine(hash);
  if (error <= last + 1)
    source.replace(source.span(hash, last), "");
}

void dropFaultyUnrollHint(SourceText &source, size_t error) {
  // The token after a hint's line belongs to a statement, whose errors are not the hint's.
  if (error > 0 && source.lastOnLine(error - 1) >= error)
    dropUnrollHint(source, error);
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
void widenExecutionSpace(SourceText &source, size_t name) {
  const size_t first = startOfQualifiedName(source, name);
  if (!source.matches(first - 2, {"__host__", "__device__"}))
    source.insertBefore(first, "__host__ __device__ ");
}

/// A specialisation has its template's execution space. Macros may hide which that is, so each is
/// tried in its turn.
void inheritExecutionSpace(SourceText &source, size_t name) {
  const size_t first = startOfQualifiedName(source, name);
  if (source.matches(first - 2, {"__host__", "__device__"}))
    source.replace(source.span(first - 2, first - 1), "__global__");
  else if (source[first - 1] == "__device__")
    source.insertBefore(first - 1, "__host__ ");
  else if (source[first - 1] != "__global__")
    source.insertBefore(first, "__device__ ");
}

/// The first token of the function whose body holds `inner`, or the number of tokens if none does.
size_t startOfFunction(const SourceText &source, size_t inner) {
  size_t start = source.size();
  for (int depth = 0; inner-- > 0;) {
    depth += (source[inner] == "}") - (source[inner] == "{");
    if (depth >= 0)
      continue;
    depth = 0;
    if (llvm::is_contained({")", "const", "noexcept"}, source[inner - 1]))
      start = startOfDeclaration(source, inner);
  }
  return start;
}

/// A __host__ __device__ function may call what only one side has, so long as the other side never
/// calls it. Clang allows that of inline functions, which it compiles only when they are used.
template <const llvm::StringLiteral &Inline>
void compileOnlyIfUsed(SourceText &source, size_t call) {
  const size_t start = startOfFunction(source, call);
  if (start == source.size() || source[start] == "template")
    return;
  if (source[start] != Inline && source[start + 1] != Inline)
    source.insertBefore(start, Inline.str() + " ");
}

/// An extern __shared__ variable that has a size is static.
void dropExtern(SourceText &source, size_t error) {
  for (size_t index = startOfDeclaration(source, error); index <= error + 1; ++index)
    if (source[index] == "extern")
      source.replace(source[index], "");
}

/// A case label may come after "int x = 1;", as it may after "int x; x = 1;".
void separateInitialiser(SourceText &source, size_t name) {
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
void leaveSharedUnconstructed(SourceText &source, size_t name) {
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
void addTemplateKeyword(SourceText &source, size_t index) {
  for (int depth = 0; !llvm::is_contained({";", "(", ""}, source[index]); ++index) {
    const bool isMember = source[index - 1] == "." || source.matches(index - 2, {"-", ">"}) ||
                          source.matches(index - 3, {">", ":", ":"});
    if (depth <= 0 && isMember && isWord(source[index]) && source[index + 1] == "<")
      return source.insertBefore(index, "template ");
    depth += (source[index] == "<") - (source[index] == ">");
  }
}

/// Clang folds `1u << 32` to anything, and a GPU to 0. vxcc/shifts.h says how this mends it.
void defineShift(SourceText &source, size_t first) {
  const bool isShift = source.matches(first, {"<", "<"}) || source.matches(first, {">", ">"});
  if (isShift && !llvm::is_contained({"=", "__vx_any_count"}, source[first + 2]))
    source.insertBefore(first + 2, " __vx_any_count() + ");
}

constexpr Repair kRepairs[] = {
    {"", "", ErrorAndMacros, joinLaunchChevrons},
    {"'__kernel'", "", ErrorAndMacros, acceptKernelKeyword},
    {"invalid % escape in inline assembly", "", ErrorAndMacros, escapeAsmRegisters},
    {"loop to follow '#pragma", "", Error, dropUnrollHint},
    {"", "", Error, dropFaultyUnrollHint},
    {"'template' keyword", "", Error, addTemplateKeyword},
    {"reference to overloaded function could not be resolved", "", Error, addTemplateKeyword},
    {"reference to non-static member function must be called", "", Error, addTemplateKeyword},
    {"cannot overload __host__", "previous declaration", ErrorAndNote, widenExecutionSpace},
    {"cannot overload __device__", "previous declaration", ErrorAndNote, widenExecutionSpace},
    {"out-of-line definition", "declaration nearly matches", ErrorAndNote, widenExecutionSpace},
    {"", "target attributes do not match", Error, inheritExecutionSpace},
    {"reference to __host__ function", "", Error, compileOnlyIfUsed<kInlineOnDevice>},
    {"reference to __device__ function", "", Error, compileOnlyIfUsed<kInlineOnHost>},
    {"initialization is not supported for __shared__", "", Error, leaveSharedUnconstructed},
    {"cannot be 'extern'", "", Error, dropExtern},
    {"cannot jump from switch", "bypasses variable initialization", Note, separateInitialiser},
    {"shift count >= width", "", ErrorAndMacros, defineShift, /*answersWarning=*/true},
    {"shift count is negative", "", ErrorAndMacros, defineShift, /*answersWarning=*/true},
};

} // namespace

llvm::ArrayRef<Repair> repairs() { return kRepairs; }

} // namespace vx
