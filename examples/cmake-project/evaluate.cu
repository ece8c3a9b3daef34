#include "polynomials.h"

static __global__ void apply(int *values) { values[threadIdx.x] = horner(values[threadIdx.x]); }

void evaluate(int *values, int count) { apply<<<1, count>>>(values); }
