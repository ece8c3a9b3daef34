// Large products go to the tiled kernel. All others, matrix-vector products and small complex ones
// among them, take one inner product for each element of the result.

#include "Gemm.h"

#include "ByParts.cuh"
#include "TensorKernel.cuh"

#include <vxops/Definition.h>
#include <vxops/Team.cuh>

namespace vx::ops {
namespace {

template <class T>
__global__ void innerProducts(const __grid_constant__ Problem problem, Source<T> alpha,
                              Source<T> beta, Divisor columns, Divisor rows) {
  uint32_t batch = Team::row();
  const uint32_t column = columns.takeRemainder(batch);
  const uint32_t row = rows.takeRemainder(batch);
  if (batch >= problem.batches)
    return;
  const Weights<T> weights(alpha, beta, problem.depth);
  const Elements a = problem.a[batch];
  const Elements b = problem.b[batch];

  const auto sumWith = [&](DType dtype, int64_t leftStride, int64_t rightStride) {
    int64_t left = problem.a.offsetOf(row, 0) + threadIdx.x * leftStride;
    int64_t right = problem.b.offsetOf(column, 0) + threadIdx.x * rightStride;
    T sum = 0;
#pragma unroll 1
    for ([[maybe_unused]] const uint32_t step : Team::elements(weights.depth)) {
      sum = sum + conjugateIf(problem.a.isConjugated, a.knowing(dtype).load<T>(left)) *
                      conjugateIf(problem.b.isConjugated, b.knowing(dtype).load<T>(right));
      left += leftStride * blockDim.x;
      right += rightStride * blockDim.x;
    }
    return sum;
  };
  // Most factors need no conversion, and many no strides.
  T sum;
  if (a.dtype != kDTypeOf<T>)
    sum = sumWith(DType::None, problem.a.innerStride, problem.b.innerStride);
  else if (problem.a.innerStride == 1 && problem.b.innerStride == 1)
    sum = sumWith(kDTypeOf<T>, 1, 1);
  else
    sum = sumWith(kDTypeOf<T>, problem.a.innerStride, problem.b.innerStride);
  sum = Team::sum(sum);
  if (Team::isLeader())
    weights.update(problem.c[batch], problem.c.offsetOf(row, column), sum);
}

/// The size along an axis counted from the end, where a missing batch axis has size 1.
int64_t sizeAt(const Tensor &tensor, int fromEnd) {
  return -fromEnd <= tensor.rank() ? tensor.shape[tensor.rank() + fromEnd] : 1;
}

void checkBatch(const char *name, const Tensor &factor, const Tensor &c) {
  if (sizeAt(factor, -3) != 1 && sizeAt(factor, -3) != sizeAt(c, -3))
    refuse(name, "has a batch of " + std::to_string(sizeAt(factor, -3)) + ", but 'c' has one of " +
                     std::to_string(sizeAt(c, -3)));
}

void check(Gemm &op) {
  requireDType("a", op.a.dtype, kNumbers);
  requireSameDType("b", op.b.dtype, "a", op.a.dtype);
  const DTypeSet wider =
      op.a.dtype == DType::Int8 ? DType::Int32 | DType::Float32 : widened(op.a.dtype);
  if (!wider.contains(op.c.dtype))
    requireSameDType("c", op.c.dtype, "a", op.a.dtype);
  requireSingleValue("alpha", op.alpha, op.c.dtype);
  requireSingleValue("beta", op.beta, op.c.dtype);

  requireRank("a", op.a, 2, 3);
  requireRank("b", op.b, 2, 3);
  requireRank("c", op.c, 2, 3);
  if (sizeAt(op.b, -2) != sizeAt(op.a, -1))
    refuse("b", "has shape " + toString(op.b.shape) + ", but 'a' has " +
                    std::to_string(sizeAt(op.a, -1)) + " columns");
  if (sizeAt(op.c, -2) != sizeAt(op.a, -2) || sizeAt(op.c, -1) != sizeAt(op.b, -1))
    refuse("c", "has shape " + toString(op.c.shape) + ", but the product is " +
                    toString({sizeAt(op.a, -2), sizeAt(op.b, -1)}));
  checkBatch("a", op.a, op.c);
  checkBatch("b", op.b, op.c);
}

void check(GemmOnLists &op) {
  check(static_cast<Gemm &>(op));
  requireRank("c", op.c, 2, 2);
  for (const auto &[name, list] :
       {std::pair{"a_list", op.aList}, {"b_list", op.bList}, {"c_list", op.cList}}) {
    requireDType(name, list.dtype, DType::Int64);
    requireShape(name, list, {op.cList.elements()});
    if (!list.isContiguous())
      refuse(name, "must be contiguous");
  }
  if (op.c.elements() == 0 || op.cList.elements() > kMaxElements / op.c.elements())
    refuse("c", "must have from 1 to " + std::to_string(kMaxElements) + " elements in all batches",
           Code::Unsupported);
}

Matrices matricesOf(const Tensor &tensor, const Tensor &list, bool isConjugated) {
  const Dims strides = tensor.broadcastTo({1, 1, 1}).strides;
  const int64_t batchBytes = strides[0] * static_cast<int64_t>(sizeOf(tensor.dtype));
  return {tensor, batchBytes, strides[1], strides[2], list.as<void *>(), isConjugated};
}

/// Neighbouring lanes take neighbouring columns. So if c's columns are not the closer together in
/// memory, the transposed product is computed.
Problem problemOf(const GemmOnLists &op) {
  Problem problem = {.a = matricesOf(op.a, op.aList, op.conjugateA),
                     .b = matricesOf(op.b.transposed(-2, -1), op.bList, op.conjugateB),
                     .c = matricesOf(op.c, op.cList, false),
                     .batches = static_cast<uint32_t>(op.cList.elements() * sizeAt(op.c, -3)),
                     .rows = static_cast<uint32_t>(sizeAt(op.c, -2)),
                     .columns = static_cast<uint32_t>(sizeAt(op.c, -1)),
                     .depth = static_cast<uint32_t>(sizeAt(op.a, -1))};
  const bool rowsAreCloser = std::abs(problem.c.outerStride) < std::abs(problem.c.innerStride);
  if (problem.columns == 1 || (problem.rows > 1 && rowsAreCloser)) {
    std::swap(problem.a, problem.b);
    std::swap(problem.rows, problem.columns);
    std::swap(problem.c.outerStride, problem.c.innerStride);
  }
  return problem;
}

Problem problemOf(const Gemm &op) { return problemOf(GemmOnLists{op, {}, {}, {}}); }

int64_t tilesAlong(uint32_t size) { return divideRoundingUp(size, tiled::kTile); }

/// The tiled kernel does a multiply-add in a fraction of the instructions, but also for the part of
/// a tile that is past the edge.
template <class Op> bool isWorthTiling(const Op &op) {
  constexpr int kMostWaste = 8;
  constexpr int kLeastDepth = 4;
  const Problem problem = problemOf(op);
  const bool hasKernel =
      kFloats.contains(op.a.dtype) || (op.a.dtype == DType::Int8 && op.c.dtype != DType::Float32);
  const int64_t tiles = tilesAlong(problem.rows) * tilesAlong(problem.columns);
  return hasKernel && problem.depth >= kLeastDepth &&
         currentDevice().blockThreads >= kWarpThreads * tiled::kWarps &&
         tiles * tiled::kTile * tiled::kTile <=
             int64_t{kMostWaste} * problem.rows * problem.columns;
}

template <class Op> Tiling tileTiles(const Op &op) {
  const Problem problem = problemOf(op);
  return {.grid = dim3(problem.batches * tilesAlong(problem.rows) * tilesAlong(problem.columns)),
          .block = dim3(kWarpThreads, tiled::kWarps)};
}

template <class Op> void launchTiles(const Op &op, const Launch &launch) {
  const Problem problem = problemOf(op);
  const auto start = [&](auto kernel) {
    launch(kernel, problem, op.alpha, op.beta, Divisor(tilesAlong(problem.columns)),
           Divisor(tilesAlong(problem.rows)));
  };
  switch (op.a.dtype) {
  case DType::Int8:
    return start(tiled::multiply<int8_t, int64_t>);
  case DType::Float16:
    return start(tiled::multiplyHalves<__half>);
  case DType::BFloat16:
    return start(tiled::multiplyHalves<__nv_bfloat16>);
  case DType::Float32:
    return start(tiled::multiply<float, float>);
  default:
    return start(tiled::multiply<double, double>);
  }
}

template <class Op> Tiling tileInnerProducts(const Op &op) {
  const Problem problem = problemOf(op);
  return tileRows(problem.batches * problem.rows * problem.columns, problem.depth,
                  std::abs(problem.b.innerStride) == 1);
}

template <class Op> void launchInnerProducts(const Op &op, const Launch &launch) {
  const Problem problem = problemOf(op);
  withComputeType(op.c.dtype, [&]<class T>(T) {
    launch(innerProducts<T>, problem, op.alpha, op.beta, Divisor(problem.columns),
           Divisor(problem.rows));
  });
}

template <class Op> std::vector<Kernel<Op>> kernels() {
  return {{"tiled", isWorthTiling, tileTiles, launchTiles},
          {"inner_products", always, tileInnerProducts, launchInnerProducts}};
}

} // namespace

VXOPS_DEFINE(Gemm) {
  std::vector<Kernel<Gemm>> choices = kernels<Gemm>();
  choices.insert(choices.begin(), {"by_parts", byParts::applies, byParts::tile, byParts::launch});
  return {.name = "gemm",
          .summary = "c = alpha * a b + beta * c, for matrices or batches of them",
          .parameters = {input("a", &Gemm::a), input("b", &Gemm::b), updated("c", &Gemm::c),
                         operand("alpha", &Gemm::alpha), operand("beta", &Gemm::beta),
                         attribute("conjugate_a", &Gemm::conjugateA),
                         attribute("conjugate_b", &Gemm::conjugateB)},
          .infer = check,
          .kernels = choices};
}

const Operator &GemmOnLists::definition() {
  using Op = GemmOnLists;
  static const auto *const op = new TypedOperator<Op>(
      {.name = "gemm",
       .summary = "gemm for batches that are lists of addresses",
       .parameters = {input("a_list", &Op::aList), input("b_list", &Op::bList),
                      updated("c_list", &Op::cList), operand<Op>("alpha", &Op::alpha),
                      operand<Op>("beta", &Op::beta)},
       .infer = check,
       .kernels = kernels<Op>()});
  return *op;
}

} // namespace vx::ops
