// Also the cuLink functions.

#include "runtime/cuda/Jit.h"

#include "runtime/cuda/Driver.h"
#include "support/Messages.h"

#include <chrono>
#include <cstring>

using namespace vx::compile;
using namespace vx::cuda;

struct CUlinkState_st {
  JitOptions options;
  Link link = {};
  std::string image = {};
};

namespace {

/// The runtime's lock guards the table, but not a link, which one thread uses at a time.
HandleTable<CUlinkState_st> &links() {
  static auto *const all = new HandleTable<CUlinkState_st>;
  return *all;
}

template <class Body> CUresult withLink(CUlinkState handle, Body body) {
  return driverApi([&] {
    std::shared_ptr<CUlinkState_st> state;
    const cudaError_t found = bareApi([&](BareCall &) { state = links().share(handle); });
    if (state)
      body(*state);
    return found;
  });
}

std::string readCode(const char *path) {
  std::optional<std::string> contents = readWhole(&required(path));
  if (!contents)
    throw Error{cudaErrorFileNotFound};
  return std::move(*contents);
}

void add(Link &link, std::string_view code, std::string_view name, const JitOptions &options) {
  std::string problem;
  if (link.add(code, name, problem))
    return;
  const bool isForNvidia = kindOf(code.data(), code.size()) == CodeKind::ForNvidia;
  options.refuse(isForNvidia ? cudaErrorNoKernelImageForDevice : cudaErrorInvalidKernelImage,
                 "cannot load " + std::string(name) + ": " + problem + "\n");
}

std::string finish(Link &link, const JitOptions &options) {
  link.hasLines = options.wantsLines();
  const auto start = std::chrono::steady_clock::now();
  Outcome outcome = link.finish();
  const std::chrono::duration<float, std::milli> time = std::chrono::steady_clock::now() - start;
  return options.conclude(std::move(outcome), time.count());
}

std::string imageOf(std::string_view code, std::string_view name, const JitOptions &options) {
  Link link;
  add(link, code, name, options);
  return finish(link, options);
}

} // namespace

JitOptions::JitOptions(const CUjit_option *given, void **values, unsigned count) : values(values) {
  require(count == 0 || (given && values));
  options.assign(given, given + count);
  information = logIn(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES);
  errors = logIn(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
}

void **JitOptions::valueOf(CUjit_option option) const {
  const auto found = std::ranges::find(options, option);
  return found == options.end() ? nullptr : values + (found - options.begin());
}

JitOptions::Log JitOptions::logIn(CUjit_option buffer, CUjit_option size) const {
  void **text = valueOf(buffer);
  void **capacity = valueOf(size);
  if (!text || !capacity || !*text)
    return {};
  return {static_cast<char *>(*text), static_cast<unsigned>(reinterpret_cast<uintptr_t>(*capacity)),
          capacity};
}

void JitOptions::Log::write(std::string_view contents) const {
  if (capacity == 0)
    return;
  const size_t length = contents.copy(text, capacity - 1);
  text[length] = '\0';
  *size = reinterpret_cast<void *>(length);
}

bool JitOptions::wantsLines() const {
  const auto isSet = [&](CUjit_option option) { return valueOf(option) && *valueOf(option); };
  return isSet(CU_JIT_GENERATE_LINE_INFO) || isSet(CU_JIT_GENERATE_DEBUG_INFO);
}

void JitOptions::refuse(cudaError_t error, const std::string &problem) const {
  information.write("");
  errors.write(problem);
  // Otherwise nothing would say what is wrong.
  if (errors.capacity == 0)
    vx::reportError("%s", problem.substr(0, problem.find_last_not_of('\n') + 1).c_str());
  throw Error{error};
}

std::string JitOptions::conclude(Outcome outcome, float milliseconds) const {
  if (!outcome.output)
    refuse(outcome.hasCompiler ? cudaErrorInvalidPtx : cudaErrorJitCompilerNotFound, outcome.log);
  information.write(outcome.log);
  errors.write("");
  if (void **time = valueOf(CU_JIT_WALL_TIME))
    std::memcpy(static_cast<void *>(time), &milliseconds, sizeof milliseconds);
  return std::move(*outcome.output);
}

std::string vx::cuda::imageOfData(const void *code, const JitOptions &options) {
  const char *start = &required(static_cast<const char *>(code));
  const CodeKind kind = kindOf(start);
  if (kind == CodeKind::Image) {
    const std::span<const char> image = imageAt(start);
    return options.conclude({std::string(image.begin(), image.end()), ""});
  }
  if (kind == CodeKind::Object)
    options.refuse(cudaErrorInvalidKernelImage, "cannot load an object file; cuLink takes those");
  constexpr size_t kTellingBytes = 20;
  return imageOf({start, kind == CodeKind::ForNvidia ? kTellingBytes : std::strlen(start)},
                 "module", options);
}

std::string vx::cuda::imageOfFile(const char *path, const JitOptions &options) {
  const std::string code = readCode(path);
  return imageOf(code, path, options);
}

CUresult cuLinkCreate(unsigned count, CUjit_option *options, void **values, CUlinkState *state) {
  return driverCall([&](Call &) {
    required(state) = links().add(CUlinkState_st{JitOptions(options, values, count)});
  });
}

// The contents tell the kind of an input. Its own options are for NVIDIA's assembler.
CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void *data, size_t size,
                       const char *name, unsigned, CUjit_option *, void **) {
  return withLink(state, [&](CUlinkState_st &own) {
    requireUpTo(type, CU_JIT_INPUT_NVVM);
    require(data && size > 0);
    add(own.link, {static_cast<const char *>(data), size}, name ? name : "module", own.options);
  });
}

CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char *path, unsigned,
                       CUjit_option *, void **) {
  return withLink(state, [&](CUlinkState_st &own) {
    requireUpTo(type, CU_JIT_INPUT_NVVM);
    const std::string code = readCode(path);
    add(own.link, code, path, own.options);
  });
}

CUresult cuLinkComplete(CUlinkState state, void **image, size_t *size) {
  return withLink(state, [&](CUlinkState_st &own) {
    require(image != nullptr);
    own.image = finish(own.link, own.options);
    *image = own.image.data();
    reportIfAsked(size, own.image.size());
  });
}

CUresult cuLinkDestroy(CUlinkState state) {
  return managementCall([&](BareCall &) { links().remove(state); });
}
