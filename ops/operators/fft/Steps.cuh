// The launches that a transform is made of. A line is a tensor's elements along its last axis.
#pragma once

#include <vxops/Tiling.h>

namespace vx::ops::fft {

/// A butterfly's work grows with the square of its radix.
inline constexpr int kLargestRadix = 31;

/// One of Stockham's passes: it joins transforms of length `span` into ones `radix` times as long.
struct Pass {
  int radix;
  int64_t span;
  bool isInverse;
  Tensor twiddles;
};

/// Sets element r * span + k to exp(-2 pi i r k / (span * radix)), for r from 1. So the passes of
/// one length fill one table of that length, and neighbouring butterflies read neighbours.
void fillTwiddles(const Launch &launch, const Pass &pass);

/// The tensors are complex, and must be apart unless this is the only pass.
void runPass(const Launch &launch, const Pass &pass, const Tensor &source, const Tensor &target);

/// Sets element j to exp(sign * pi i d^2 / n), where d is j's distance from 0 round the tensor, or
/// to 0 if that is n or more.
void fillChirp(const Launch &launch, const Tensor &chirp, int64_t n, int sign);

/// A copy between real or complex lines, which cuts them or pads them with zeros.
struct Transfer {
  Tensor source, target;
  int64_t realLength = 0; ///< If not 0, the source is half a spectrum, and is mirrored.
  Tensor factors = {};    ///< One for each element of a target's line.
  double scale = 1;
};

void runTransfer(const Launch &launch, const Transfer &transfer);

} // namespace vx::ops::fft
