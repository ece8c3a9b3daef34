// The steps of a call: check the arguments, pick a kernel, tile, launch.

#include "ops/framework/Arguments.h"
#include "ops/framework/StreamBuffer.h"

#include <optional>

namespace vx::ops {
namespace {

constexpr size_t kWorkspaceAlignment = 16;

bool hasWork(const Operator &op, const void *arguments) {
  for (const Parameter &parameter : op.parameters) {
    const Tensor *tensor = tensorOf(arguments, parameter);
    if (isWritten(parameter) && tensor && tensor->elements() > 0)
      return true;
  }
  return false;
}

/// The first kernel that applies, or none if there is nothing to write.
std::optional<size_t> pickKernel(const Operator &op, const void *arguments) {
  checkDescriptions(op, arguments);
  if (!hasWork(op, arguments))
    return std::nullopt;
  for (size_t kernel = 0; kernel < op.kernelNames.size(); ++kernel)
    if (op.applies(kernel, arguments))
      return kernel;
  throw Refusal{Code::Unsupported, "no kernel applies to these arguments"};
}

void checkWorkspace(Workspace workspace, size_t needed) {
  if (workspace.bytes < needed)
    refuse("workspace", "has " + std::to_string(workspace.bytes) + " bytes, but the call needs " +
                            std::to_string(needed));
  if (needed > 0)
    requireDeviceMemory("workspace", workspace.data, kWorkspaceAlignment);
}

} // namespace

Status detail::infer(const Operator &op, void *arguments) {
  return statusOf(op.name, [&] { inferOutputs(op, arguments); });
}

Status detail::plan(const Operator &op, const void *arguments, Plan &result) {
  return statusOf(op.name, [&] {
    const std::optional<size_t> kernel = pickKernel(op, arguments);
    result = kernel ? Plan{op.kernelNames[*kernel], op.tile(*kernel, arguments)} : Plan{};
  });
}

Status detail::run(const Operator &op, const void *arguments, cudaStream_t stream,
                   Workspace workspace) {
  return statusOf(op.name, [&] {
    const std::optional<size_t> kernel = pickKernel(op, arguments);
    if (!kernel)
      return;
    checkMemory(op, arguments);
    const Tiling tiling = op.tile(*kernel, arguments);
    if (workspace.data)
      checkWorkspace(workspace, tiling.workspaceBytes);
    const StreamBuffer own(workspace.data ? 0 : tiling.workspaceBytes, stream);

    // A launch with <<<>>> reports its failure only as the thread's last error.
    const cudaError_t earlier = cudaPeekAtLastError();
    op.launch(*kernel, arguments, {tiling, stream, workspace.data ? workspace.data : own.data()});
    if (const cudaError_t error = cudaPeekAtLastError(); error != earlier)
      requireSuccess(error);
  });
}

} // namespace vx::ops
