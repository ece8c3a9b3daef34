// flags: -lcufft
// cuFFT's statuses and layouts, expected as the cuFFT of CUDA 13.0 prints them on an H200.
#include "Printing.h"

#include <cufftXt.h>

// A mistake for which NVIDIA's library fails inside, or goes on with undefined results.
#ifdef __VXCC__
#define REFUSED_HERE(call, status)                                                                 \
  if ((call) != (status))                                                                          \
  SHOW(call)
#else
#define REFUSED_HERE(call, status)
#endif

cufftHandle plan;
size_t bytes;
float *x, *y;
cufftComplex *cx, *cy;

void refill() {
  cx = reinterpret_cast<cufftComplex *>(x = integers<float>(256, 1));
  cy = reinterpret_cast<cufftComplex *>(y = integers<float>(256, 2));
}

void badPlans() {
  int n[] = {4, 4, 4, 4}, none[] = {0}, small[] = {4, 3}, one[] = {1, 4};
  SHOW(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
  SHOW(cufftPlan1d(&plan, -4, CUFFT_C2C, 1));
  SHOW(cufftPlan1d(&plan, 4, CUFFT_C2C, 0));
  SHOW(cufftPlan1d(&plan, 4, CUFFT_C2C, -1));
  SHOW(cufftPlan1d(&plan, 4, cufftType(1), 1));
  REFUSED_HERE(cufftPlan2d(&plan, 4, 0, CUFFT_R2C), CUFFT_INVALID_SIZE);
  REFUSED_HERE(cufftPlan3d(&plan, 4, -1, 4, CUFFT_Z2D), CUFFT_INVALID_SIZE);
  SHOW(cufftPlanMany(&plan, 0, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
  SHOW(cufftPlanMany(&plan, 4, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
  SHOW(cufftPlanMany(&plan, 1, n, nullptr, 0, 0, nullptr, 0, 0, CUFFT_C2C, 2));
  SHOW(cufftPlanMany(&plan, 1, n, n, 0, 4, n, 1, 4, CUFFT_C2C, 2));
  SHOW(cufftPlanMany(&plan, 1, n, n, 1, 4, n, -1, 4, CUFFT_C2C, 2));
  SHOW(cufftPlanMany(&plan, 1, n, n, 1, 0, n, 1, 4, CUFFT_C2C, 2));
  SHOW(cufftPlanMany(&plan, 1, n, n, 1, -4, n, 1, 4, CUFFT_C2C, 2));
  SHOW(cufftPlanMany(&plan, 1, n, n, 1, 0, n, 1, 0, CUFFT_C2C, 1));
  SHOW(cufftPlanMany(&plan, 1, n, none, 1, 4, none, 1, 4, CUFFT_C2C, 2));
  REFUSED_HERE(cufftPlanMany(&plan, 2, n, small, 1, 16, n, 1, 16, CUFFT_C2C, 1),
               CUFFT_INVALID_SIZE);
  SHOW(cufftPlanMany(&plan, 2, n, one, 1, 16, one, 1, 16, CUFFT_C2C, 1));
  SHOW(cufftEstimate1d(0, CUFFT_C2C, 1, &bytes));
  SHOW(cufftEstimate2d(4, 4, CUFFT_C2C, &bytes));
}

void lifeOfAPlan() {
  refill();
  SHOW(cufftExecC2C(12345, cx, cy, CUFFT_FORWARD));
  SHOW(cufftSetStream(12345, nullptr));
  SHOW(cufftDestroy(12345));
  SHOW(cufftCreate(&plan));
  SHOW(cufftExecC2C(plan, cx, cy, CUFFT_FORWARD));
  SHOW(cufftGetSize(plan, &bytes));
  SHOW(cufftSetStream(plan, nullptr));
  SHOW(cufftGetSize1d(plan, 4, CUFFT_C2C, 1, &bytes));
  SHOW(cufftMakePlan1d(plan, 4, CUFFT_C2C, 1, &bytes));
  SHOW(cufftGetSize(plan, &bytes));
  REFUSED_HERE(cufftExecC2C(plan, nullptr, cy, CUFFT_FORWARD), CUFFT_INVALID_VALUE);
  REFUSED_HERE(cufftExecC2C(plan, cx, nullptr, CUFFT_FORWARD), CUFFT_INVALID_VALUE);
  SHOW(cufftExecC2C(plan, cx, cy, 0));
  SHOW(cufftExecC2C(plan, cx, cy, 2));
  SHOW(cufftExecC2C(plan, reinterpret_cast<cufftComplex *>(x + 1), cy, CUFFT_FORWARD));
  REFUSED_HERE(cufftExecR2C(plan, x, cy), CUFFT_INVALID_VALUE);
  REFUSED_HERE(cufftExecC2R(plan, cx, y), CUFFT_INVALID_VALUE);
  REFUSED_HERE(
      cufftExecZ2Z(plan, reinterpret_cast<double2 *>(x), reinterpret_cast<double2 *>(y), 1),
      CUFFT_INVALID_VALUE);
  print(y, 8);
  SHOW(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &bytes));
  SHOW(cufftDestroy(plan));
  SHOW(cufftDestroy(plan));
  SHOW(cufftExecC2C(plan, cx, cy, CUFFT_FORWARD));
}

void layouts() {
  int n[] = {2, 3}, embedded[] = {2, 4}, five[] = {5};
  refill();
  SHOW(cufftPlan1d(&plan, 5, CUFFT_R2C, 2));
  SHOW(cufftExecR2C(plan, x, cy));
  print(y, 13);
  SHOW(cufftExecR2C(plan, x, cx));
  print(x, 13);
  // The imaginary parts that must be zero do not count.
  refill();
  SHOW(cufftPlan1d(&plan, 4, CUFFT_C2R, 2));
  SHOW(cufftExecC2R(plan, cx, y));
  print(y, 9);
  refill();
  SHOW(cufftExecC2R(plan, cx, x));
  print(x, 4);
  print(x + 6, 4);
  refill();
  SHOW(cufftPlan2d(&plan, 2, 3, CUFFT_R2C));
  SHOW(cufftExecR2C(plan, x, cx));
  print(x, 9);
  refill();
  SHOW(cufftPlanMany(&plan, 2, n, embedded, 2, 1, n, 1, 7, CUFFT_C2C, 2));
  SHOW(cufftExecC2C(plan, cx, cy, CUFFT_INVERSE));
  print(y, 28);
  refill();
  SHOW(cufftPlanMany(&plan, 1, five, five, 2, 1, nullptr, 3, 20, CUFFT_C2C, 2));
  SHOW(cufftExecC2C(plan, cx, cy, CUFFT_FORWARD));
  print(y, 21);
  refill();
  SHOW(cufftPlanMany(&plan, 1, five, nullptr, 2, 1, five, 3, 20, CUFFT_C2C, 2));
  SHOW(cufftExecC2C(plan, cx, cy, CUFFT_FORWARD));
  print(y, 21);
  refill();
  SHOW(cufftPlan1d(&plan, 1, CUFFT_R2C, 3));
  SHOW(cufftExecR2C(plan, x, cy));
  print(y, 7);
}

void anyType() {
  long long n[] = {6};
  const auto make = [&](cudaDataType in, cudaDataType out, cudaDataType execution) {
    cufftCreate(&plan);
    return cufftXtMakePlanMany(plan, 1, n, nullptr, 1, 0, in, nullptr, 1, 0, out, 1, &bytes,
                               execution);
  };
  SHOW(make(CUDA_R_32F, CUDA_R_32F, CUDA_C_32F));
  SHOW(make(CUDA_C_32F, CUDA_C_64F, CUDA_C_32F));
  SHOW(make(CUDA_C_32F, CUDA_C_32F, CUDA_C_64F));
  SHOW(make(CUDA_R_32F, CUDA_C_32F, CUDA_R_32F));
  SHOW(make(CUDA_R_64F, CUDA_C_64F, CUDA_C_64F));
  double *in = integers<double>(6, 1), *out = integers<double>(8);
  SHOW(cufftXtExec(plan, in, out, CUFFT_FORWARD));
  print(out, 8, 9);
  SHOW(cufftXtExec(plan, in, out, CUFFT_INVERSE));
  print(out, 8, 9);
  SHOW(cufftXtExec(plan, in, out, 0));
}

void workAreaAndGraph() {
  constexpr int kPrime = 4099;
  SHOW(cufftCreate(&plan));
  SHOW(cufftSetAutoAllocation(plan, 0));
  SHOW(cufftMakePlan1d(plan, kPrime, CUFFT_Z2Z, 1, &bytes));
  double *data = integers<double>(2 * kPrime, 1);
  auto *numbers = reinterpret_cast<cufftDoubleComplex *>(data);
  SHOW(cufftExecZ2Z(plan, numbers, numbers, CUFFT_FORWARD));
  void *area = nullptr;
  cudaMalloc(&area, bytes);
  SHOW(cufftSetWorkArea(plan, area));

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamCreate(&stream);
  SHOW(cufftSetStream(plan, stream));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  SHOW(cufftExecZ2Z(plan, numbers, numbers, CUFFT_FORWARD));
  SHOW(cudaStreamEndCapture(stream, &graph));
  print(data, 4);
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, stream);
  print(data, 8, 6);
}

int main() {
  std::setbuf(stdout, nullptr);
  layouts();
  anyType();
  workAreaAndGraph();
  badPlans();
  lifeOfAPlan();
}
