#include "polynomials.h"

static __global__ void storeIndex(int *values) { values[threadIdx.x] = threadIdx.x; }

void fillRamp(int *values, int count) { storeIndex<<<1, count>>>(values); }
