// A large complex product is four real ones, on the real and imaginary parts where they lie.
#pragma once

#include "Gemm.h"

#include <vxops/Tiling.h>

namespace vx::ops::byParts {

bool applies(const Gemm &op);
Tiling tile(const Gemm &op);
void launch(const Gemm &op, const Launch &launch);

} // namespace vx::ops::byParts
