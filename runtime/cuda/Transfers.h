// Checks copies and fills, and decides which of them the caller waits for.
#pragma once

#include "runtime/cuda/Runtime.h"

#include <optional>

namespace vx::cuda {

/// The first byte of a box. Pitches do not matter in a dimension of size 1.
struct Pitched {
  const void *pointer = nullptr;
  size_t rowPitch = 0;
  size_t slicePitch = 0;
};

/// `access` is VX_MEM_READ or VX_MEM_WRITE. Memory that CUDA does not know is the host's.
Location locate(Context &context, const Pitched &box, const cudaExtent &bytes, uint32_t access,
                bool mustBeKnown);

Copy makeCopy(Context &context, const Pitched &to, const Pitched &from, const cudaExtent &bytes,
              cudaMemcpyKind kind);
Copy makeCopy(Context &context, const cudaMemcpy3DParms &params);
Fill makeFill(Context &context, const Pitched &to, const cudaExtent &bytes, uint32_t value,
              uint32_t valueBytes = 1);
Fill makeFill(Context &context, const cudaMemsetParams &params);

/// A box that starts `origin` into an array and must lie in it. The x values count bytes.
Pitched inArray(const cudaArray &array, const cudaPos &origin, const cudaExtent &bytes);

/// `toOrFromHost` is the one direction, besides those within the device, that suits the symbol.
Pitched inSymbol(Context &context, const void *symbol, size_t count, size_t offset,
                 cudaMemcpyKind kind, cudaMemcpyKind toOrFromHost);

/// The stream of a function whose name ends in Async; nothing for its plain counterpart.
using Asynchrony = std::optional<cudaStream_t>;
inline constexpr Asynchrony kPlainCall = std::nullopt;

void submit(Call &call, Copy copy, Asynchrony asynchrony);
/// A graph cannot hold such a copy.
void submitBetweenPeers(Call &call, Copy copy, Asynchrony asynchrony);
void submit(Call &call, Fill fill, Asynchrony asynchrony);

} // namespace vx::cuda
