// Part of the test program, and also the module that it loads.
extern "C" {
__device__ int variable[16];
__global__ void work(int) {}
}

const void *workStub() { return (const void *)work; }
const void *variableShadow() { return variable; }
