// The shift register of Marsaglia's XORWOW generator, for curand_kernel.h and the device library.
#pragma once

#include "../host_defines.h"

namespace __vx {

__VX_HOST_DEVICE void __xorwow_shift(unsigned (&__v)[5]) {
  const unsigned __t = __v[0] ^ __v[0] >> 2;
  __v[0] = __v[1];
  __v[1] = __v[2];
  __v[2] = __v[3];
  __v[3] = __v[4];
  __v[4] ^= __v[4] << 4 ^ __t ^ __t << 1;
}

} // namespace __vx
