// SIMT GEMMs of ragged sizes in float and double: plain, split along k by a second kernel, and
// batched.
#include <cutlass/gemm/device/gemm.h>
#include <cutlass/gemm/device/gemm_batched.h>
#include <cutlass/gemm/device/gemm_splitk_parallel.h>

#include "Problem.h"

using cutlass::arch::OpClassSimt;
using cutlass::arch::Sm50;

#define SIMT(Kind, T, A, B, C)                                                                     \
  cutlass::gemm::device::Kind<T, A, T, B, T, C, T, OpClassSimt, Sm50, Shape<32, 64, 8>,            \
                              Shape<16, 32, 8>>

/// The batches share B, and take turns at the rows of one tall problem.
void checkBatches() {
  using Gemm = SIMT(GemmBatched, float, RowMajor, RowMajor, RowMajor);
  constexpr int kBatches = 3, kM = 37, kN = 70, kK = 19;
  Problem<Gemm> all({kBatches * kM, kN, kK});
  const cutlass::Status status = run<Gemm>({{kM, kN, kK},
                                            all.a.device_ref(),
                                            kM * kK,
                                            all.b.device_ref(),
                                            0,
                                            all.c.device_ref(),
                                            kM * kN,
                                            all.d.device_ref(),
                                            kM * kN,
                                            {2, -1},
                                            kBatches});
  report("float batched", status, all.d, all.expected);
}

int main() {
  Problem<SIMT(Gemm, float, ColumnMajor, ColumnMajor, ColumnMajor)>({131, 67, 29})
      .check("float NN");
  Problem<SIMT(Gemm, double, ColumnMajor, RowMajor, RowMajor)>({45, 129, 35}).check("double NT");
  Problem<SIMT(GemmSplitKParallel, float, RowMajor, ColumnMajor, RowMajor)>({33, 65, 203})
      .check("float TN parallel split-K", 4);
  checkBatches();
}
