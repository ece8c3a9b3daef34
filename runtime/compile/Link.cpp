#include "runtime/compile/Link.h"

#include <algorithm>
#include <cstring>

namespace vx::compile {
namespace {

constexpr std::string_view kElf = "\177ELF";
constexpr size_t kElfMachineOffset = 18;
constexpr unsigned char kNvidiaMachine = 190;
constexpr std::string_view kFatBinaries[] = {"\x50\xED\x55\xBA", "\xB1\x43\x62\x46"};
/// The libcudadevrt.a of our toolkit is a linker script, which holds no device code.
constexpr std::string_view kArchives[] = {"!<arch>\n", "INPUT("};

std::string targetFlag() {
  const char *chosen = std::getenv("VXCC_VORTEX");
  const char *driver = std::getenv("VORTEX_DRIVER");
  if (chosen && *chosen)
    return std::string("--vortex=") + chosen;
  return driver && std::string_view(driver).starts_with("upstream:") ? "--vortex=upstream"
                                                                     : "--vortex=native";
}

/// Messages give the name, so it stays as near to the caller's as a file's can.
std::string fileName(std::string_view name, std::string_view suffix) {
  constexpr size_t kLongest = 100;
  std::string stem = std::filesystem::path(name).stem().native().substr(0, kLongest);
  return (stem.empty() ? "module" : stem).append(suffix);
}

} // namespace

CodeKind kindOf(const char *code, size_t size) {
  const std::string_view start(code, strnlen(code, std::min<size_t>(size, 8)));
  const auto isPrefix = [&](std::string_view prefix) { return start.starts_with(prefix); };
  if (isPrefix(kElf)) {
    const bool isCubin = size > kElfMachineOffset &&
                         static_cast<unsigned char>(code[kElfMachineOffset]) == kNvidiaMachine;
    return isCubin ? CodeKind::ForNvidia : CodeKind::Object;
  }
  if (std::ranges::any_of(kFatBinaries, isPrefix))
    return CodeKind::ForNvidia;
  if (std::ranges::any_of(kArchives, isPrefix))
    return CodeKind::Object;
  // An image starts with an aligned address, and so with a zero.
  if (start.empty())
    return size > 0 ? CodeKind::Image : CodeKind::Unknown;
  const std::string_view text(code, strnlen(code, size));
  return text.find(".version") != std::string_view::npos ? CodeKind::Ptx : CodeKind::Unknown;
}

bool Link::add(std::string_view code, std::string_view name, std::string &problem) {
  const CodeKind kind = kindOf(code.data(), code.size());
  if (kind == CodeKind::ForNvidia || kind == CodeKind::Unknown) {
    problem = kind == CodeKind::Unknown
                  ? "this is neither PTX, which starts with .version, nor code from vxcc"
                  : kForNvidiaProblem;
    return false;
  }
  if (kind == CodeKind::Object && code.starts_with("INPUT("))
    return true;
  if (image || (kind == CodeKind::Image && !inputs.empty())) {
    problem = "an image cannot be linked with other code; compile its source with -ptx or -dc";
    return false;
  }
  if (kind == CodeKind::Image) {
    image = code;
    return true;
  }
  const bool isPtx = kind == CodeKind::Ptx;
  std::string file = fileName(name, isPtx ? ".ptx" : ".o");
  if (std::ranges::find(inputs, file, &Input::name) != inputs.end())
    file.insert(0, std::to_string(inputs.size() + 1) + "/");
  inputs.push_back({file, std::string(isPtx ? code.substr(0, code.find('\0')) : code)});
  return true;
}

Outcome Link::finish() const {
  if (image)
    return {image, ""};
  std::vector<std::string> arguments = {"-dlink", "-cubin", "--cache-image", targetFlag()};
  if (hasLines)
    arguments.emplace_back("-lineinfo");
  for (const Input &input : inputs)
    arguments.push_back(std::string(kFolder) + "/" + input.name);
  return runCompiler(inputs, arguments);
}

} // namespace vx::compile
