// All that a .cu file may use without including anything. cuda_runtime.h includes this file, and
// must not include a C++ library header before it.
#pragma once

// The order matters. Device overloads are declared first, so that the using-declarations of the
// standard headers bring them into namespace std.
#include "../device_types.h"
#include "../vector_functions.h"
#include "device_libc.h"

#include "device_math.h"

#include "device_atomics.h"
#include "device_dpx.h"
#include "device_intrinsics.h"
#include "device_memory.h"
#include "device_variables.h"
#include "device_warp.h"
#include "dialect.h"
#include "shifts.h"

#ifndef __CUDACC_RTC__
#include "host_math.h"
#endif
