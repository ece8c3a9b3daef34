// Each repair answers one of Clang's errors, and gives the code the meaning that nvcc gives it. A
// repair looks at the tokens around the place of the error and does nothing unless it finds what it
// expects. Those that cannot go wrong on valid code sweep the whole file, to save rounds.

#include "driver/Dialect.h"

#include "driver/Files.h"
#include "driver/SourceText.h"

#include "llvm/ADT/StringExtras.h"

namespace vx {
namespace {

using llvm::StringRef;

/// Stands for "inline" in the device pass and for nothing in the host pass.
constexpr StringRef kInlineOnDevice = "__vx_inline_on_device";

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
  while (index > 0 && !llvm::is_contained({";", "{", "}"}, source[index - 1]))
    --index;
  return index;
}

/// The first token of a name that ends at `last`, perhaps with template arguments.
size_t startOfName(const SourceText &source, size_t last) {
  int depth = 0;
  for (; last < source.size() && (depth > 0 || source[last] == ">"); --last)
    depth += (source[last] == ">") - (source[last] == "<");
  return last;
}

/// nvcc gives a function every execution space that any of its declarations names.
void widenExecutionSpace(SourceText &source, size_t name) {
  size_t first = source[name - 1] == "~" ? name - 1 : name;
  while (source.matches(first - 2, {":", ":"}))
    first = startOfName(source, first - 3);
  if (first < source.size() && source[first - 1] != "__device__")
    source.insertBefore(first, "__host__ __device__ ");
}

/// A __host__ __device__ function may call a host function so long as no kernel calls it. Clang
/// allows that of inline functions, which it compiles only when they are used.
void compileOnlyIfUsed(SourceText &source, size_t call) {
  size_t host = call;
  while (host > 0 && source[host] != "__host__")
    --host;
  if (source[host] == "__host__" && source[host - 1] != kInlineOnDevice)
    source.insertBefore(host, kInlineOnDevice.str() + " ");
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

struct Repair {
  /// Part of the error's message.
  StringRef error;
  /// The repair is also made at each note whose message starts with this.
  std::optional<StringRef> note;
  void (*apply)(SourceText &source, size_t token);
};

constexpr Repair kRepairs[] = {
    {"", "expanded from macro", joinLaunchChevrons},
    {"'__kernel'", "expanded from macro", acceptKernelKeyword},
    {"invalid % escape in inline assembly", "expanded from macro", escapeAsmRegisters},
    {"loop to follow '#pragma", std::nullopt, dropUnrollHint},
    {"", std::nullopt, dropFaultyUnrollHint},
    {"'template' keyword", std::nullopt, addTemplateKeyword},
    {"reference to overloaded function could not be resolved", std::nullopt, addTemplateKeyword},
    {"reference to non-static member function must be called", std::nullopt, addTemplateKeyword},
    {"cannot overload __", "previous declaration", widenExecutionSpace},
    {"in __host__ __device__ function", std::nullopt, compileOnlyIfUsed},
    {"initialization is not supported for __shared__", std::nullopt, leaveSharedUnconstructed},
};

struct Site {
  const Repair *repair;
  const Remark *place;
};

std::map<std::string, std::vector<Site>> findSites(llvm::ArrayRef<Diagnostic> diagnostics) {
  std::map<std::string, std::vector<Site>> sites;
  for (const Diagnostic &diagnostic : diagnostics) {
    for (const Repair &repair : kRepairs) {
      if (!diagnostic.isError || !StringRef(diagnostic.headline.message).contains(repair.error))
        continue;
      sites[realPath(diagnostic.headline.file)].push_back({&repair, &diagnostic.headline});
      for (const Remark &note : diagnostic.notes)
        if (repair.note && note.message.starts_with(*repair.note))
          sites[realPath(note.file)].push_back({&repair, &note});
    }
  }
  sites.erase("");
  return sites;
}

} // namespace

llvm::Expected<bool> MendedSources::mend(llvm::ArrayRef<Diagnostic> diagnostics) {
  bool anyChanged = false;
  for (const auto &[file, sites] : findSites(diagnostics)) {
    llvm::Expected<bool> changed = edit(file, [&](SourceText &source) {
      for (const Site &site : sites) {
        const size_t token = source.tokenAt(site.place->line, site.place->column);
        if (token < source.size())
          site.repair->apply(source, token);
      }
    });
    if (!changed)
      return changed;
    anyChanged |= *changed;
  }
  return anyChanged;
}

llvm::Expected<bool> MendedSources::edit(const std::string &file,
                                         llvm::function_ref<void(SourceText &)> repair) {
  const auto known = copies.find(file);
  auto contents = readFile(known == copies.end() ? file : known->second);
  if (!contents)
    return contents.takeError();
  SourceText source((*contents)->getBuffer());
  repair(source);
  const std::string mended = source.edited();
  if (mended == (*contents)->getBuffer())
    return false;

  const std::string fresh = stem + ".mended-" + std::to_string(copies.size());
  if (llvm::Error error = writeFile(copies.try_emplace(file, fresh).first->second, mended))
    return error;
  return true;
}

Arguments MendedSources::flags(Side side) const {
  Arguments flags;
  for (const auto &[file, copy] : copies)
    append(flags, {"-Xclang", "-remap-file", "-Xclang", (file + llvm::Twine(';') + copy).str()});
  if (!copies.empty())
    flags.push_back(("-D" + kInlineOnDevice + (side == Side::Device ? "=inline" : "=")).str());
  return flags;
}

} // namespace vx
