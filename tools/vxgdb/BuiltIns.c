// The program that gdb takes the device for. It never runs: it gives names and types to the
// addresses at which the stub shows the thread in focus. They match BuiltIns in Protocol.h.

typedef struct {
  unsigned x, y, z;
} uint3;

#define BUILT_IN __attribute__((section(".built_ins")))

BUILT_IN uint3 threadIdx;
BUILT_IN uint3 blockIdx;
BUILT_IN uint3 blockDim;
BUILT_IN uint3 gridDim;

enum { warpSize = 32 };

__attribute__((nodebug)) void no_thread_in_focus(void) {}
