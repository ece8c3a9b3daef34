// What a kernel can do to the graph that it runs in.
#pragma once

#include "../driver_types.h"

/// The handle is the address of the word that the conditional node reads.
static __device__ inline void cudaGraphSetConditional(cudaGraphConditionalHandle handle,
                                                      unsigned int value) {
  *reinterpret_cast<volatile unsigned int *>(handle) = value;
}

/// Only a graph that was instantiated for launches from kernels has an answer, and none can be.
static __device__ inline cudaGraphExec_t cudaGetCurrentGraphExec() { return 0; }
