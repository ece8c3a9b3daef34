// flags: -ftz=true
// What -ftz=true flushes, and what it leaves alone.
#include <cstdio>

__device__ void show(const char *what, float value) {
  printf("%s: %08x\n", what, __float_as_uint(value));
}

__global__ void compute(float tiny, float small, float nearOne, double wide) {
  show("moved", tiny);
  show("sum", tiny + tiny);
  show("negative product", -small * small);
  show("quotient", small / 1e20f);
  show("fma", fmaf(tiny, 1e30f, 0));
  show("fused", nearOne * nearOne - 1);
  show("root", sqrtf(tiny));
  show("maximum", fmaxf(tiny, 0));
  show("logarithm", logf(tiny));
  show("exponential", expf(-100 * nearOne));
  show("narrowed", float(wide));
  show("rounded up", __fadd_ru(tiny, 1));
  printf("widened: %g, double: %g, equal: %d\n", double(tiny), wide * 1e-275, tiny == 0);

  float kept;
  asm("add.f32 %0, %1, %1;" : "=f"(kept) : "f"(tiny));
  show("PTX without ftz", kept);
}

int main() {
  compute<<<1, 1>>>(1e-40f, 1e-20f, 1.0001f, 1e-40);
  return cudaDeviceSynchronize();
}
