// How C++ calls an operator. Each operator is a struct of its arguments, in a header of its own:
//
//   #include <vxops/Conj.h>
//   Status status = run(Conj{Tensor(x, {n}), Tensor(y, {n})}, stream);
//
// Every function may be called from any thread. vxops/Definition.h is for an operator's author.
#pragma once

#include "vxops/Tensor.h"

#include <cuda_runtime_api.h>

#include <string>

namespace vx::ops {

/// The order is that of vxops_status.
enum class Code {
  Success,
  InvalidArgument,
  Unsupported, ///< The call makes sense, but no kernel takes this dtype or size.
  NotFound,
  OutOfMemory,
  DeviceError
};

struct [[nodiscard]] Status {
  Code code = Code::Success;
  std::string message; ///< Names the operator and the argument at fault.

  bool ok() const { return code == Code::Success; }
};

/// Device memory that an operator may use until its kernels end, aligned to 16 bytes.
struct Workspace {
  void *data = nullptr;
  size_t bytes = 0;
};

/// How an operator's work is split over the device.
struct Tiling {
  dim3 grid;
  dim3 block;
  size_t sharedBytes = 0;
  size_t workspaceBytes = 0;
};

/// What a call would do.
struct Plan {
  const char *kernel = nullptr; ///< Null if there is nothing to write.
  Tiling tiling;
};

class Operator;

namespace detail {
Status infer(const Operator &op, void *arguments);
Status plan(const Operator &op, const void *arguments, Plan &result);
Status run(const Operator &op, const void *arguments, cudaStream_t stream, Workspace workspace);
} // namespace detail

/// Checks the inputs, and makes each output the description of a contiguous tensor with the right
/// shape and dtype. It looks at no tensor's data.
template <class Op> Status infer(Op &arguments) {
  return detail::infer(Op::definition(), &arguments);
}

/// Picks the kernel and its tiling, which gives the size of the workspace.
template <class Op> Status plan(const Op &arguments, Plan &result) {
  return detail::plan(Op::definition(), &arguments, result);
}

/// Queues the operator on the stream. Given no workspace, it takes what it needs from the stream's
/// memory pool. A call that is refused writes nothing.
template <class Op>
Status run(const Op &arguments, cudaStream_t stream = nullptr, Workspace workspace = {}) {
  return detail::run(Op::definition(), &arguments, stream, workspace);
}

} // namespace vx::ops
