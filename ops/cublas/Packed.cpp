// The routines on packed triangles. Each unpacks its matrix into scratch memory, for the routine
// that takes a whole one.

#include "ops/cublas/Routines.h"
#include "ops/operators/pack/Pack.h"

#include <algorithm>

namespace vx::blas {
namespace {

Tensor packedTriangle(Call &call, Pointer ap, int64_t n) {
  constexpr int64_t kLargestSide = 46340;
  requireAtLeast("n", n, 0);
  if (n > kLargestSide)
    refuse("n", "is above " + std::to_string(kLargestSide), Code::Unsupported);
  return call.vector("AP", ap, n * (n + 1) / 2, 1);
}

class Unpacked {
public:
  Unpacked(Call &call, cublasFillMode_t uplo, int64_t n, Pointer ap) : call(call) {
    const Tensor packed = packedTriangle(call, ap, n);
    copy = {call.scratch(ap.dtype, {n, n}).transposed(0, 1), packed, isUpper(uplo), true};
    call.run(copy);
  }

  Pointer matrix() const { return {copy.matrix.data, copy.matrix.dtype}; }
  int64_t leading() const { return std::max<int64_t>(copy.matrix.shape[0], 1); }
  void writeBack() const { call.run(Pack{copy.matrix, copy.packed, copy.isUpper}); }

private:
  Call &call;
  Pack copy;
};

} // namespace

void spmv(Call &call, Form form, cublasFillMode_t uplo, int64_t n, Pointer alpha, Pointer ap,
          Pointer x, int64_t incx, Pointer beta, Pointer y, int64_t incy) {
  const Unpacked a(call, uplo, n, ap);
  symv(call, form, uplo, n, alpha, a.matrix(), a.leading(), x, incx, beta, y, incy);
}

void spr(Call &call, Form form, cublasFillMode_t uplo, int64_t n, Pointer alpha, Pointer x,
         int64_t incx, Pointer ap) {
  const Unpacked a(call, uplo, n, ap);
  syr(call, form, uplo, n, alpha, x, incx, a.matrix(), a.leading());
  a.writeBack();
}

void spr2(Call &call, Form form, cublasFillMode_t uplo, int64_t n, Pointer alpha, Pointer x,
          int64_t incx, Pointer y, int64_t incy, Pointer ap) {
  const Unpacked a(call, uplo, n, ap);
  syr2(call, form, uplo, n, alpha, x, incx, y, incy, a.matrix(), a.leading());
  a.writeBack();
}

void tpmv(Call &call, Triangular shape, int64_t n, Pointer ap, Pointer x, int64_t incx) {
  const Unpacked a(call, shape.uplo, n, ap);
  trmv(call, shape, n, a.matrix(), a.leading(), x, incx);
}

void tpsv(Call &call, Triangular shape, int64_t n, Pointer ap, Pointer x, int64_t incx) {
  const Unpacked a(call, shape.uplo, n, ap);
  trsv(call, shape, n, a.matrix(), a.leading(), x, incx);
}

void repack(Call &call, Packing packing, cublasFillMode_t uplo, int64_t n, Pointer ap, Pointer a,
            int64_t lda) {
  const Tensor packed = packedTriangle(call, ap, n);
  call.run(Pack{call.matrix("A", a, n, n, "lda", lda), packed, isUpper(uplo), packing == kUnpack});
}

} // namespace vx::blas
