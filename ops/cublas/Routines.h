// The implementations that vxcc/cublas_routines.def names. Parameters are as in cuBLAS's manual.
#pragma once

#include "ops/cublas/Call.h"
#include "ops/operators/reduce/Reduce.h"

#include <optional>

namespace vx::blas {

/// Whether a routine conjugates: dotu or dotc, geru or gerc, symmetric or Hermitian.
enum Form { kPlain, kConjugated };

/// Whether a rank update adds its product's transpose too.
enum Products { kOneProduct, kTwoProducts };

enum Packing { kPack, kUnpack };

/// What an inversion starts from.
enum Given { kFactors, kMatrices };

inline constexpr auto kLargest = Reduce::Function::ArgMaxAbs;
inline constexpr auto kSmallest = Reduce::Function::ArgMinAbs;
inline constexpr auto kNorm1 = Reduce::Function::Norm1;
inline constexpr auto kNorm2 = Reduce::Function::Hypot;

/// Where the matrices of a batch are: a fixed number of elements apart, or in lists of pointers.
struct Batch {
  int64_t count = 1;
  int64_t strides[3] = {};
  bool isListed = false;
  const char *resultStrideName = "strideC";
};

inline Batch strided(int64_t count, int64_t a, int64_t b, int64_t c) { return {count, {a, b, c}}; }
inline Batch listed(int64_t count) { return {.count = count, .isListed = true}; }

/// The pointer if it has the type, and else one that is refused.
inline Pointer alike(Pointer pointer, cudaDataType type) {
  return {pointer.data, pointer.dtype == dtypeOf(type) ? pointer.dtype : DType::None};
}

struct Triangular {
  cublasFillMode_t uplo;
  cublasOperation_t trans;
  cublasDiagType_t diag;
};

// Transfers.cpp

using MaybeStream = std::optional<cudaStream_t>;
inline constexpr MaybeStream kBlocking = std::nullopt;

void copyVector(int64_t n, int64_t elemSize, const void *x, int64_t incx, void *y, int64_t incy,
                MaybeStream stream);
void copyMatrix(int64_t rows, int64_t cols, int64_t elemSize, const void *a, int64_t lda, void *b,
                int64_t ldb, MaybeStream stream);

// Vectors.cpp

void findPosition(Call &call, Reduce::Function function, int64_t n, Pointer x, int64_t incx,
                  Pointer result);
void norm(Call &call, Reduce::Function function, int64_t n, Pointer x, int64_t incx,
          Pointer result);
void dot(Call &call, Form form, int64_t n, Pointer x, int64_t incx, Pointer y, int64_t incy,
         Pointer result);
void axpy(Call &call, int64_t n, Pointer alpha, Pointer x, int64_t incx, Pointer y, int64_t incy);
void copy(Call &call, int64_t n, Pointer x, int64_t incx, Pointer y, int64_t incy);
void swap(Call &call, int64_t n, Pointer x, int64_t incx, Pointer y, int64_t incy);
void scal(Call &call, int64_t n, Pointer alpha, Pointer x, int64_t incx);
void rot(Call &call, int64_t n, Pointer x, int64_t incx, Pointer y, int64_t incy, Pointer c,
         Pointer s);
void rotm(Call &call, int64_t n, Pointer x, int64_t incx, Pointer y, int64_t incy, Pointer param);

// Rotations.cpp

void makeModified(Call &call, Pointer d1, Pointer d2, Pointer x1, Pointer y1, Pointer param);
void rotg(Call &call, Pointer a, Pointer b, Pointer c, Pointer s);
void rotmg(Call &call, Pointer d1, Pointer d2, Pointer x1, Pointer y1, Pointer param);

// General.cpp

/// The dtype of alpha and beta in a product of such matrices. Refuses if there is no such product.
DType scalarTypeFor(cublasComputeType_t computeType, DType a, DType b, DType c);

/// c = alpha * a b + beta * c, with BLAS's quick returns.
void multiply(Call &call, Pointer alpha, Factor a, Factor b, Pointer beta, Tensor c,
              const Batch &batch = {});

void gemv(Call &call, cublasOperation_t trans, int64_t m, int64_t n, Pointer alpha, Pointer a,
          int64_t lda, Pointer x, int64_t incx, Pointer beta, Pointer y, int64_t incy, Batch batch);
void ger(Call &call, Form form, int64_t m, int64_t n, Pointer alpha, Pointer x, int64_t incx,
         Pointer y, int64_t incy, Pointer a, int64_t lda);
void gemm(Call &call, cublasOperation_t transa, cublasOperation_t transb, int64_t m, int64_t n,
          int64_t k, Pointer alpha, Pointer a, int64_t lda, Pointer b, int64_t ldb, Pointer beta,
          Pointer c, int64_t ldc, Batch batch);
void gemmEx(Call &call, cublasOperation_t transa, cublasOperation_t transb, int64_t m, int64_t n,
            int64_t k, const void *alpha, Pointer a, int64_t lda, Pointer b, int64_t ldb,
            const void *beta, Pointer c, int64_t ldc, Batch batch, cublasComputeType_t computeType,
            cublasGemmAlgo_t algo);
/// The sizes of each group of products, in arrays on the host.
template <class Int> struct Groups {
  const cublasOperation_t *transa, *transb;
  const Int *m, *n, *k, *lda, *ldb, *ldc, *size;
};

template <class Int>
void gemmGrouped(Call &call, Groups<Int> groups, int64_t count, const void *alpha, Pointer a,
                 Pointer b, const void *beta, Pointer c, cublasComputeType_t computeType);
void geam(Call &call, cublasOperation_t transa, cublasOperation_t transb, int64_t m, int64_t n,
          Pointer alpha, Pointer a, int64_t lda, Pointer beta, Pointer b, int64_t ldb, Pointer c,
          int64_t ldc);
void dgmm(Call &call, cublasSideMode_t side, int64_t m, int64_t n, Pointer a, int64_t lda,
          Pointer x, int64_t incx, Pointer c, int64_t ldc);

// Symmetric.cpp

void symv(Call &call, Form form, cublasFillMode_t uplo, int64_t n, Pointer alpha, Pointer a,
          int64_t lda, Pointer x, int64_t incx, Pointer beta, Pointer y, int64_t incy);
void symm(Call &call, Form form, cublasSideMode_t side, cublasFillMode_t uplo, int64_t m, int64_t n,
          Pointer alpha, Pointer a, int64_t lda, Pointer b, int64_t ldb, Pointer beta, Pointer c,
          int64_t ldc);
void syr(Call &call, Form form, cublasFillMode_t uplo, int64_t n, Pointer alpha, Pointer x,
         int64_t incx, Pointer a, int64_t lda);
void syr2(Call &call, Form form, cublasFillMode_t uplo, int64_t n, Pointer alpha, Pointer x,
          int64_t incx, Pointer y, int64_t incy, Pointer a, int64_t lda);
void syrk(Call &call, Form form, Products products, cublasFillMode_t uplo, cublasOperation_t trans,
          int64_t n, int64_t k, Pointer alpha, Pointer a, int64_t lda, Pointer b, int64_t ldb,
          Pointer beta, Pointer c, int64_t ldc);

// Triangular.cpp

void trmv(Call &call, Triangular shape, int64_t n, Pointer a, int64_t lda, Pointer x, int64_t incx);
void trsv(Call &call, Triangular shape, int64_t n, Pointer a, int64_t lda, Pointer x, int64_t incx);
void trmm(Call &call, cublasSideMode_t side, Triangular shape, int64_t m, int64_t n, Pointer alpha,
          Pointer a, int64_t lda, Pointer b, int64_t ldb, Pointer c, int64_t ldc);
void trsm(Call &call, cublasSideMode_t side, Triangular shape, int64_t m, int64_t n, Pointer alpha,
          Pointer a, int64_t lda, Pointer b, int64_t ldb);
void trsmBatched(Call &call, cublasSideMode_t side, Triangular shape, int64_t m, int64_t n,
                 Pointer alpha, Pointer a, int64_t lda, Pointer b, int64_t ldb, int64_t batchCount);

// Banded.cpp

void gbmv(Call &call, cublasOperation_t trans, int64_t m, int64_t n, int64_t kl, int64_t ku,
          Pointer alpha, Pointer a, int64_t lda, Pointer x, int64_t incx, Pointer beta, Pointer y,
          int64_t incy);
void sbmv(Call &call, Form form, cublasFillMode_t uplo, int64_t n, int64_t k, Pointer alpha,
          Pointer a, int64_t lda, Pointer x, int64_t incx, Pointer beta, Pointer y, int64_t incy);
void tbmv(Call &call, Triangular shape, int64_t n, int64_t k, Pointer a, int64_t lda, Pointer x,
          int64_t incx);
void tbsv(Call &call, Triangular shape, int64_t n, int64_t k, Pointer a, int64_t lda, Pointer x,
          int64_t incx);

// Packed.cpp

void spmv(Call &call, Form form, cublasFillMode_t uplo, int64_t n, Pointer alpha, Pointer ap,
          Pointer x, int64_t incx, Pointer beta, Pointer y, int64_t incy);
void spr(Call &call, Form form, cublasFillMode_t uplo, int64_t n, Pointer alpha, Pointer x,
         int64_t incx, Pointer ap);
void spr2(Call &call, Form form, cublasFillMode_t uplo, int64_t n, Pointer alpha, Pointer x,
          int64_t incx, Pointer y, int64_t incy, Pointer ap);
void tpmv(Call &call, Triangular shape, int64_t n, Pointer ap, Pointer x, int64_t incx);
void tpsv(Call &call, Triangular shape, int64_t n, Pointer ap, Pointer x, int64_t incx);
void repack(Call &call, Packing packing, cublasFillMode_t uplo, int64_t n, Pointer ap, Pointer a,
            int64_t lda);

// Factorisations.cpp

void getrf(Call &call, int64_t n, Pointer a, int64_t lda, int *pivots, int *info,
           int64_t batchSize);
void getrs(Call &call, cublasOperation_t trans, int64_t n, int64_t nrhs, Pointer a, int64_t lda,
           const int *pivots, Pointer b, int64_t ldb, int *info, int64_t batchSize);
void invert(Call &call, Given given, int64_t n, Pointer a, int64_t lda, const int *pivots,
            Pointer c, int64_t ldc, int *info, int64_t batchSize);

// LeastSquares.cpp

void geqrf(Call &call, int64_t m, int64_t n, Pointer a, int64_t lda, Pointer taus, int *info,
           int64_t batchSize);
void gels(Call &call, cublasOperation_t trans, int64_t m, int64_t n, int64_t nrhs, Pointer a,
          int64_t lda, Pointer c, int64_t ldc, int *info, int *zeros, int64_t batchSize);

} // namespace vx::blas
