/* cuRAND's host API is absent. This file is for programs that include it, but use only the device
   API of curand_kernel.h. */
#pragma once

#include "cuda_runtime.h"
