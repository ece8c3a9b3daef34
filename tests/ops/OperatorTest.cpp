// Each operator against a plain loop on the host, on random shapes and strides.

#include "DeviceArray.h"

#include <vxops/Arange.h>
#include <vxops/Axpby.h>
#include <vxops/BatchNorm.h>
#include <vxops/Binary.h>
#include <vxops/Compress.h>
#include <vxops/Conj.h>
#include <vxops/Copy.h>
#include <vxops/Dot.h>
#include <vxops/Fill.h>
#include <vxops/Fold.h>
#include <vxops/Gather.h>
#include <vxops/Gemm.h>
#include <vxops/LayerNorm.h>
#include <vxops/MaxPool.h>
#include <vxops/Reduce.h>
#include <vxops/Scan.h>
#include <vxops/Scatter.h>
#include <vxops/Softmax.h>
#include <vxops/SoftmaxBackward.h>
#include <vxops/Ternary.h>
#include <vxops/Triangle.h>
#include <vxops/Unary.h>
#include <vxops/Unfold.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numeric>

namespace vx::ops {
namespace {

using Doubles = std::vector<double>;
constexpr double kInfinity = INFINITY;

/// Calls `action` with each index of the shape, in row-major order.
template <class Action> void forEachIndex(const Dims &shape, Action action) {
  for (int64_t element = 0; element < Tensor(DType::Bool, shape).elements(); ++element) {
    Dims index = shape;
    int64_t rest = element;
    for (int axis = shape.size() - 1; axis >= 0; rest /= shape[axis--])
      index[axis] = rest % shape[axis];
    action(index);
  }
}

/// A tensor, with its values in row-major order on the host.
struct Sample {
  Tensor tensor;
  Doubles values;

  /// The index may have more axes, or be beyond one of size 1, as in a broadcast.
  size_t positionOf(const Dims &index) const {
    const Dims strides = Tensor(tensor.dtype, tensor.shape).broadcastTo(index).strides;
    return std::inner_product(index.begin(), index.end(), strides.begin(), int64_t{0});
  }
  double operator[](const Dims &index) const { return values[positionOf(index)]; }
};

class Operators : public SeededTest {
protected:
  Dims randomShape(int leastRank = 0) {
    Dims shape;
    for (int rank = between(leastRank, 4); rank > 0; --rank)
      shape.append(between(1, 6));
    if (shape.size() > 0 && between(0, 1))
      shape[between(0, shape.size() - 1)] = between(30, 70);
    return shape;
  }

  Tensor contiguous(DType dtype, const Dims &shape) {
    const size_t bytes = Tensor(dtype, shape).elements() * sizeOf(dtype);
    return {memory.emplace_back(std::vector<char>(bytes, -1)).data(), dtype, shape};
  }

  /// Memory for the shape, with the axes in any order and direction, and with gaps.
  Tensor scattered(DType dtype, const Dims &shape) {
    if (keepsOrder)
      return contiguous(dtype, shape);
    std::vector<int> order(shape.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    Dims strides = shape;
    int64_t span = between(1, 2);
    int64_t first = 0;
    for (const int axis : order) {
      strides[axis] = between(0, 3) ? span : -span;
      first += strides[axis] < 0 ? (shape[axis] - 1) * span : 0;
      span *= shape[axis] + between(0, 1);
    }
    const auto &bytes = memory.emplace_back(std::vector<char>(span * sizeOf(dtype), -1));
    return {bytes.data() + first * sizeOf(dtype), dtype, shape, strides};
  }

  Doubles valuesOf(const Tensor &tensor) {
    const DeviceArray<double> wide{Doubles(tensor.elements())};
    EXPECT_RUNS(Copy{tensor, wide.tensor(tensor.shape)});
    return wide.read();
  }

  Sample sampleOf(DType dtype, const Dims &shape, const Doubles &values) {
    const Tensor tensor = scattered(dtype, shape);
    EXPECT_RUNS(Copy{DeviceArray(values).tensor(shape), tensor});
    return {tensor, valuesOf(tensor)};
  }

  Sample sample(DType dtype, const Dims &shape, double scale = 1, double offset = 0) {
    Doubles values(Tensor(dtype, shape).elements());
    for (double &value : values)
      value = real() * scale + offset;
    return sampleOf(dtype, shape, values);
  }

  /// Gives the output scattered memory, runs the operator, and returns the output's values.
  template <class Op> Doubles resultOf(Op op, Tensor Op::*output) {
    EXPECT_EQ(infer(op).message, "");
    op.*output = scattered((op.*output).dtype, (op.*output).shape);
    EXPECT_RUNS(op);
    return valuesOf(op.*output);
  }

  static void expectClose(const Doubles &actual, const Doubles &wanted, DType dtype) {
    const double tolerance = dtype == DType::Float64    ? 1e-13
                             : dtype == DType::Float32  ? 5e-6
                             : dtype == DType::Float16  ? 1e-3
                             : dtype == DType::BFloat16 ? 8e-3
                                                        : 0;
    ASSERT_EQ(actual.size(), wanted.size());
    for (size_t index = 0; index < wanted.size(); ++index) {
      const double margin = tolerance * (1 + std::abs(wanted[index]));
      if (actual[index] != wanted[index] &&
          !(std::isnan(actual[index]) && std::isnan(wanted[index])))
        ASSERT_NEAR(actual[index], wanted[index], std::isinf(margin) ? 0 : margin)
            << nameOf(dtype) << ", element " << index;
    }
  }

  template <class Function> static Doubles tabulate(const Dims &shape, Function function) {
    Doubles values;
    forEachIndex(shape, [&](const Dims &index) { values.push_back(function(index)); });
    return values;
  }

  /// The values along one axis, through the index.
  static Doubles lineOf(const Sample &x, Dims index, int axis) {
    Doubles line;
    for (index[axis] = 0; index[axis] < x.tensor.shape[axis]; ++index[axis])
      line.push_back(x[index]);
    return line;
  }

  /// A shape that broadcasts to this one.
  Dims narrowed(const Dims &shape) {
    Dims result;
    for (int axis = between(0, shape.size()); axis < shape.size(); ++axis)
      result.append(between(0, 2) ? shape[axis] : 1);
    return result;
  }

  template <class Part> void checkConj(int64_t length);

  static constexpr DType kFloatTypes[] = {DType::Float32, DType::Float64, DType::Float16,
                                          DType::BFloat16};
  std::vector<DeviceArray<char>> memory;
  bool keepsOrder = false; ///< Makes all tensors contiguous.
};

/// For operators that have other kernels, or other loops, for contiguous rows.
class InAnyLayout : public Operators, public testing::WithParamInterface<bool> {
protected:
  InAnyLayout() { keepsOrder = GetParam(); }
};

INSTANTIATE_TEST_SUITE_P(, InAnyLayout, testing::Bool(),
                         [](const auto &info) { return info.param ? "Contiguous" : "Scattered"; });

template <class Part> void Operators::checkConj(int64_t length) {
  using Bits = std::conditional_t<sizeof(Part) == 4, uint32_t, uint64_t>;
  using Limits = std::numeric_limits<Part>;
  const Part edges[] = {0, Limits::infinity(), Limits::signaling_NaN(), Limits::denorm_min(), 1};
  constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  std::vector<Bits> x(2 * length + 2);
  for (size_t part = 0; part < x.size(); ++part)
    x[part] =
        part < 100 ? std::bit_cast<Bits>(edges[part % 5]) ^ (part / 10 % 2 * kSign) : random();
  std::vector<Bits> wanted = x; // With one more element, which must stay as it is.
  for (int64_t element = 0; element < length; ++element)
    wanted[2 * element + 1] ^= kSign;

  const auto tensorOf = [&](const DeviceArray<Bits> &array) {
    return Tensor(array.data(), kDTypeOf<std::complex<Part>>, {length});
  };
  const DeviceArray<Bits> source(x), target(x);
  EXPECT_RUNS(Conj{tensorOf(source), tensorOf(target)});
  EXPECT_TRUE(target.read() == wanted) << length;
  EXPECT_TRUE(source.read() == x) << length;

  Tensor backwards = tensorOf(target);
  backwards.data = target.data() + 2 * std::max<int64_t>(length - 1, 0);
  backwards.strides = {-1};
  EXPECT_RUNS(Conj{backwards, backwards});
  EXPECT_TRUE(target.read() == x) << length;
}

TEST_F(Operators, ConjIsBitExactOnBothBackends) {
  for (const int length : {0, 1, 7, 65}) {
    checkConj<float>(length);
    checkConj<double>(length);
  }
}

TEST_F(Operators, ConjIsBitExactWhenLong) {
  checkConj<float>(1'000'003);
  checkConj<double>(1'000'003);
}

// The other tests rest on Copy, so this one finds the elements by itself.
TEST_F(Operators, CopyFollowsStrides) {
  for (int round = 0; round < 40; ++round) {
    const Dims shape = randomShape();
    const Dims own = narrowed(shape);
    const Sample source = {Tensor(DType::Float64, own),
                           reals<double>(Tensor(DType::Bool, own).elements())};
    const Tensor target = scattered(DType::Float64, shape);
    EXPECT_RUNS(Copy{DeviceArray(source.values).tensor(own), target});
    const std::vector<char> bytes = memory.back().read();
    forEachIndex(shape, [&](const Dims &index) {
      const int64_t offset =
          std::inner_product(index.begin(), index.end(), target.strides.begin(), int64_t{0});
      const char *element = &bytes[target.as<char>() - memory.back().data() + 8 * offset];
      EXPECT_EQ(*reinterpret_cast<const double *>(element), source[index]);
    });
  }
}

TEST_P(InAnyLayout, CopyCastsBetweenAllDTypes) {
  for (int from = 1; from <= static_cast<int>(DType::Complex128); ++from) {
    const Sample x = sampleOf(DType(from), {4}, {0, 1, 7, 100});
    for (int to = 1; to <= static_cast<int>(DType::Complex128); ++to) {
      const Tensor y = scattered(DType(to), {4});
      EXPECT_RUNS(Copy{x.tensor, y});
      const bool passesBool = DType(from) == DType::Bool || DType(to) == DType::Bool;
      EXPECT_EQ(valuesOf(y), (passesBool ? Doubles{0, 1, 1, 1} : Doubles{0, 1, 7, 100}));
    }
  }
  EXPECT_EQ(sampleOf(DType::Int8, {3}, {-2.9, 2.9, 200}).values, (Doubles{-2, 2, -56}));
  EXPECT_EQ(sampleOf(DType::Int32, {3}, {kInfinity, 3e9, -1e30}).values,
            (Doubles{INT32_MAX, INT32_MAX, INT32_MIN}));
  EXPECT_EQ(sampleOf(DType::UInt8, {2}, {200, -1}).values, (Doubles{200, 255}));
  EXPECT_EQ(sampleOf(DType::Bool, {3}, {1e-300, NAN, -0.0}).values, (Doubles{1, 1, 0}));
  EXPECT_EQ(sampleOf(DType::Float16, {2}, {2049, 1e6}).values, (Doubles{2048, kInfinity}));
  EXPECT_EQ(sampleOf(DType::BFloat16, {1}, {259}).values, Doubles{260});
}

TEST_F(Operators, FillAndArangeKeepEveryBit) {
  const DeviceArray<int64_t> integers({1, 2, 3});
  EXPECT_RUNS(Fill{INT64_MAX - 1, integers.tensor({2})});
  EXPECT_RUNS(Fill{0, integers.tensor({1})});
  EXPECT_EQ(integers.read(), (std::vector<int64_t>{0, INT64_MAX - 1, 3}));
  EXPECT_RUNS(Arange{INT64_MAX, -3, integers.tensor()});
  EXPECT_EQ(integers.read()[2], INT64_MAX - 6);

  const DeviceArray<std::complex<float>> complex({1, 2});
  EXPECT_RUNS(Fill{Scalar(0, -0.0), complex.tensor()});
  EXPECT_TRUE(std::signbit(complex.read()[1].imag()));
  const Tensor halves = scattered(DType::Float16, {3});
  EXPECT_RUNS(Arange{1, 0.25, halves});
  EXPECT_EQ(valuesOf(halves), (Doubles{1, 1.25, 1.5}));
}

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
double gelu(double x) { return x * std::erfc(-x / std::sqrt(2)) / 2; }
double geluTanh(double x) {
  return x * sigmoid(2 * std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x));
}

#define ROW(name, ...)                                                                             \
  {F::name, [](double x, [[maybe_unused]] double y) -> double { return __VA_ARGS__; }}
template <class Function> using Row = std::pair<Function, double (*)(double, double)>;

TEST_P(InAnyLayout, Unary) {
  using F = Unary::Function;
  using namespace std;
  const Row<F> rows[] = {ROW(Neg, -x),
                         ROW(Abs, abs(x)),
                         ROW(Sign, (x > 0) - (x < 0)),
                         ROW(Square, pow(x, 2)),
                         ROW(Reciprocal, 1 / x),
                         ROW(Sqrt, sqrt(x)),
                         ROW(Rsqrt, 1 / sqrt(x)),
                         ROW(Exp, exp(x)),
                         ROW(Exp2, exp2(x)),
                         ROW(Expm1, expm1(x)),
                         ROW(Log, log(x)),
                         ROW(Log2, log2(x)),
                         ROW(Log10, log10(x)),
                         ROW(Log1p, log1p(x)),
                         ROW(Sin, sin(x)),
                         ROW(Cos, cos(x)),
                         ROW(Tan, tan(x)),
                         ROW(Asin, asin(x)),
                         ROW(Acos, acos(x)),
                         ROW(Atan, atan(x)),
                         ROW(Sinh, sinh(x)),
                         ROW(Cosh, cosh(x)),
                         ROW(Tanh, tanh(x)),
                         ROW(Erf, erf(x)),
                         ROW(Floor, floor(x)),
                         ROW(Ceil, ceil(x)),
                         ROW(Round, rint(x)),
                         ROW(Trunc, trunc(x)),
                         ROW(Relu, max(x, 0.0)),
                         ROW(Sigmoid, sigmoid(x)),
                         ROW(LogSigmoid, log(sigmoid(x))),
                         ROW(Silu, x / (1 + exp(-x))),
                         ROW(Gelu, gelu(x)),
                         ROW(GeluTanh, geluTanh(x)),
                         ROW(LogicalNot, x == 0),
                         ROW(IsNan, isnan(x)),
                         ROW(IsInf, isinf(x))};
  Doubles values = {0, 0.5, -0.5, 1, -1, 2.5, NAN, kInfinity, -kInfinity};
  while (values.size() < 60)
    values.push_back(3 * real());
  for (const DType dtype : kFloatTypes) {
    const Sample x = sampleOf(dtype, {3, 20}, values);
    for (const auto &[function, reference] : rows) {
      SCOPED_TRACE(static_cast<int>(function));
      expectClose(resultOf(Unary{function, x.tensor, {}}, &Unary::y),
                  tabulate({3, 20}, [&](const Dims &at) { return reference(x[at], 0); }), dtype);
    }
  }
  const auto inverted = [&](DType dtype) {
    return resultOf(Unary{F::BitwiseNot, sampleOf(dtype, {2}, {0, 1}).tensor, {}}, &Unary::y);
  };
  EXPECT_EQ(inverted(DType::Bool), (Doubles{1, 0}));
  EXPECT_EQ(inverted(DType::UInt8), (Doubles{255, 254}));
}

/// A central difference of fourth order.
double slope(double (*function)(double), double x) {
  constexpr double kStep = 1e-3;
  const auto rise = [&](double step) { return function(x + step) - function(x - step); };
  return (8 * rise(kStep) - rise(2 * kStep)) / (12 * kStep);
}

TEST_P(InAnyLayout, BinaryBroadcasts) {
  using F = Binary::Function;
  using namespace std;
  const vector<Row<F>> common = {ROW(Add, x + 2 * y),
                                 ROW(Sub, x - 2 * y),
                                 ROW(Mul, (x * y)),
                                 ROW(Fmod, fmod(x, y)),
                                 ROW(DivFloor, floor(x / y)),
                                 ROW(Remainder, x - y * floor(x / y)),
                                 ROW(DivTrunc, trunc(x / y)),
                                 ROW(Maximum, max(x, y)),
                                 ROW(Minimum, min(x, y)),
                                 ROW(ThresholdBackward, y > 2 ? x : 0),
                                 ROW(Eq, x == y),
                                 ROW(Ne, x != y),
                                 ROW(Lt, x < y),
                                 ROW(Le, x <= y),
                                 ROW(Gt, x > y),
                                 ROW(Ge, x >= y),
                                 ROW(LogicalAnd, x && y),
                                 ROW(LogicalOr, x || y),
                                 ROW(LogicalXor, !x != !y)};
  const vector<Row<F>> forFloats = {
      ROW(Div, x / y),
      ROW(Pow, pow(x, y)),
      ROW(Atan2, atan2(x, y)),
      ROW(LeakyRelu, x > 0 ? x : x * y),
      ROW(LeakyReluBackward, y > 0 ? x : 2 * x),
      ROW(SigmoidBackward, (x * y * (1 - y))),
      ROW(TanhBackward, x - x * y * y),
      ROW(GeluBackward, (x * slope(gelu, y))),
      ROW(GeluTanhBackward, (x * slope(geluTanh, y))),
      ROW(SiluBackward, (x * slope([](double z) { return z * sigmoid(z); }, y)))};
  const vector<Row<F>> forIntegers = {ROW(BitwiseAnd, int(x) & int(y)),
                                      ROW(BitwiseOr, int(x) | int(y)),
                                      ROW(BitwiseXor, int(x) ^ int(y)),
                                      ROW(ShiftLeft, y < 0 ? 0 : x * exp2(y)),
                                      ROW(ShiftRight, floor(x / exp2(y < 0 ? 63 : y))),
                                      ROW(Pow, x ? trunc(pow(x, y)) : 0)};

  for (int round = 0; round < 12; ++round) {
    const DType dtype = array{DType::Float32, DType::Float64, DType::Int32}[round % 3];
    const Dims shape = randomShape();
    const Sample a = sample(dtype, shape, 4);
    const Sample b = sample(dtype, narrowed(shape), 1.4, round % 2 ? 2.5 : -2.5);
    for (const auto &rows : {common, dtype == DType::Int32 ? forIntegers : forFloats}) {
      for (const auto &[function, reference] : rows) {
        SCOPED_TRACE(static_cast<int>(function));
        const bool isApproximate = function >= F::SiluBackward && function <= F::GeluTanhBackward;
        expectClose(resultOf(Binary{function, a.tensor, b.tensor, {}, 2}, &Binary::out),
                    tabulate(shape, [&](const Dims &at) { return reference(a[at], b[at]); }),
                    isApproximate ? DType::Float32 : dtype);
      }
    }
  }
}

TEST_F(Operators, BinaryAtTheEdges) {
  using F = Binary::Function;
  const auto result = [&](F function, const Operand &a, const Operand &b) {
    return resultOf(Binary{function, a, b, {}}, &Binary::out);
  };
  const Tensor floats = sampleOf(DType::Float64, {2}, {NAN, 1}).tensor;
  expectClose(result(F::Maximum, floats, 3), {NAN, 3}, DType::Float64);
  expectClose(result(F::Minimum, 0.5, floats), {NAN, 0.5}, DType::Float64);
  expectClose(result(F::DivFloor, floats, 0.1), {NAN, 9}, DType::Float64);
  const Tensor integers = sampleOf(DType::Int64, {2}, {0, -1}).tensor;
  EXPECT_EQ(result(F::DivTrunc, INT64_MIN, integers), (Doubles{0, -0x1p63}));
  EXPECT_EQ(result(F::Remainder, 7, integers), (Doubles{0, 0}));

  using Complex = std::complex<double>;
  const DeviceArray<Complex> z({{1, 2}, {3e200, -4e200}});
  EXPECT_RUNS(Binary{F::Div, Scalar(0, 5), z.tensor(), z.tensor()});
  EXPECT_EQ(z.read()[0], Complex(2, 1));
  EXPECT_LT(std::abs(z.read()[1] * 1e200 - Complex(-0.8, 0.6)), 1e-15);
}

TEST_P(InAnyLayout, Ternary) {
  using F = Ternary::Function;
  for (const DType dtype : kFloatTypes) {
    const Dims shape = randomShape(1);
    const Sample a = sample(dtype, narrowed(shape)), b = sample(dtype, shape);
    const Sample c = sample(dtype, narrowed(shape), 0.5, 0.75);
    const Sample mask = sampleOf(DType::Bool, shape, sample(DType::Int8, shape, 2).values);
    const auto check = [&](F function, const Sample &first, auto reference) {
      expectClose(
          resultOf(Ternary{function, first.tensor, b.tensor, c.tensor, {}, 3}, &Ternary::out),
          tabulate(shape, [&](const Dims &at) { return reference(first[at], b[at], c[at]); }),
          dtype);
    };
    check(F::Where, mask, [](double x, double y, double z) { return x != 0 ? y : z; });
    check(F::Clamp, a, [](double x, double y, double z) { return std::min(std::max(x, y), z); });
    check(F::AddCMul, a, [](double x, double y, double z) { return x + 3 * y * z; });
    check(F::AddCDiv, a, [](double x, double y, double z) { return x + 3 * y / z; });
    check(F::Lerp, a, [](double x, double y, double z) { return std::lerp(x, y, z); });
  }
}

TEST_F(Operators, LongRowsAreCutIntoRuns) {
  const Dims shape = {3, 2, 1001};
  for (const auto &[dtype, kernel] :
       {std::pair{DType::Float32, "float_runs"}, {DType::Int16, "runs"}}) {
    keepsOrder = true;
    const Sample a = sample(dtype, shape, 99);
    for (const Dims &own : {shape, Dims{2, 1}, Dims{3, 1, 1001}}) {
      const Sample b = sample(dtype, own, 99);
      // The last element of each row is a gap, which must keep its value.
      Sample out = sample(dtype, {3, 2, 1002}, 99);
      const Tensor view(out.tensor.data, dtype, shape, out.tensor.strides);
      const Binary op = {Binary::Function::Sub, b.tensor, a.tensor, view};
      Plan chosen;
      EXPECT_TRUE(plan(op, chosen).ok());
      EXPECT_STREQ(chosen.kernel, kernel);
      EXPECT_RUNS(op);
      forEachIndex(shape, [&](const Dims &at) { out.values[out.positionOf(at)] = b[at] - a[at]; });
      expectClose(valuesOf(out.tensor), out.values, dtype);

      EXPECT_RUNS(Copy{b.tensor, view});
      forEachIndex(shape, [&](const Dims &at) { out.values[out.positionOf(at)] = b[at]; });
      EXPECT_EQ(valuesOf(out.tensor), out.values);
    }
  }
}

TEST_F(Operators, AxpbyDropsATermOfWeightZero) {
  const DeviceArray<float> numbers({1, 2}), nans({NAN, NAN}), out({7, 7});
  for (const int64_t stride : {1, -1}) {
    const auto result = [&](double alpha, const DeviceArray<float> &x, double beta,
                            const DeviceArray<float> &y) {
      const auto view = [&](const DeviceArray<float> &array) {
        return Tensor(array.data() + (stride < 0), {2}, {stride});
      };
      EXPECT_RUNS(Axpby{alpha, view(x), beta, view(y), view(out)});
      return out.read();
    };
    EXPECT_EQ(result(2, numbers, 3, numbers), (std::vector<float>{5, 10}));
    EXPECT_EQ(result(2, numbers, 0, nans), (std::vector<float>{2, 4}));
    EXPECT_EQ(result(0, nans, 3, numbers), (std::vector<float>{3, 6}));
    EXPECT_EQ(result(0, nans, 0, nans), (std::vector<float>{0, 0}));
  }
}

double sumOf(const Doubles &row, double power = 1) {
  double total = 0;
  for (const double value : row)
    total += std::pow(value, power);
  return total;
}

double reduced(Reduce::Function function, Doubles row) {
  using F = Reduce::Function;
  const auto zeros = std::ranges::count(row, 0);
  if (function == F::Norm1 || function == F::ArgMaxAbs || function == F::ArgMinAbs)
    std::ranges::transform(row, row.begin(), [](double value) { return std::abs(value); });
  const double largest = std::ranges::max_element(row) - row.begin();
  const double smallest = std::ranges::min_element(row) - row.begin();
  const double results[] = {sumOf(row),
                            std::accumulate(row.begin(), row.end(), 1.0, std::multiplies()),
                            sumOf(row) / row.size(),
                            double(zeros < std::ssize(row)),
                            double(zeros == 0),
                            row[largest],
                            row[smallest],
                            largest,
                            smallest,
                            largest,
                            smallest,
                            sumOf(row),
                            std::sqrt(sumOf(row, 2))};
  return results[static_cast<int>(function)];
}

TEST_P(InAnyLayout, ReduceAlongAnyAxes) {
  using F = Reduce::Function;
  for (int round = 0; round < 24; ++round) {
    const DType dtype = round % 6 < 4 ? kFloatTypes[round % 6] : DType::Int16;
    const Sample x = sample(dtype, randomShape(), dtype == DType::Int16 ? 2 : 1);
    Dims axes;
    Sample y = {x.tensor, {}};
    const bool takesAll = between(0, 3) == 0;
    for (int axis = 0; axis < x.tensor.rank(); ++axis) {
      if (takesAll || between(0, 1) || (axes.size() == 0 && axis == x.tensor.rank() - 1)) {
        axes.append(between(0, 1) ? axis : axis - x.tensor.rank());
        y.tensor.shape[axis] = 1;
      }
    }
    std::vector<Doubles> rows(y.tensor.elements());
    forEachIndex(x.tensor.shape, [&](const Dims &at) { rows[y.positionOf(at)].push_back(x[at]); });

    for (int number = 0; number <= static_cast<int>(F::Norm2); ++number) {
      const auto function = static_cast<F>(number);
      if (dtype == DType::Int16 && (function == F::Mean || function >= F::ArgMaxAbs))
        continue;
      Doubles wanted;
      for (const Doubles &row : rows)
        wanted.push_back(reduced(function, row));
      SCOPED_TRACE(number);
      const Reduce op = {function, x.tensor, {}, takesAll ? Dims{} : axes, round % 2 == 0};
      expectClose(resultOf(op, &Reduce::y), wanted, dtype);
    }
  }
}

TEST_P(InAnyLayout, LongRowsGoThroughTheWorkspace) {
  using F = Reduce::Function;
  const Sample x = sample(DType::Float32, {2, 70'001});
  for (const F function : {F::Sum, F::ArgMax, F::Norm2})
    expectClose(
        resultOf(Reduce{function, x.tensor, {}, {1}}, &Reduce::y),
        tabulate({2, 1}, [&](const Dims &at) { return reduced(function, lineOf(x, at, 1)); }),
        DType::Float32);
  const DeviceArray<double> flat(x.values);
  expectClose(resultOf(Dot{flat.tensor(), flat.tensor(), {}}, &Dot::out), {sumOf(x.values, 2)},
              DType::Float64);
}

TEST_F(Operators, ReduceAtTheEdges) {
  using F = Reduce::Function;
  const auto result = [&](F function, const Doubles &values) {
    const Tensor x = sampleOf(DType::Float64, {std::ssize(values)}, values).tensor;
    return resultOf(Reduce{function, x, {}, {}}, &Reduce::y)[0];
  };
  EXPECT_EQ(result(F::Sum, {}), 0);
  EXPECT_EQ(result(F::Prod, {}), 1);
  EXPECT_EQ(result(F::All, {}), 1);
  EXPECT_TRUE(std::isnan(result(F::Mean, {})));
  EXPECT_TRUE(std::isnan(result(F::Max, {1, NAN, 3})));
  EXPECT_EQ(result(F::ArgMin, {1, NAN, 0, NAN}), 1);
  EXPECT_EQ(result(F::ArgMax, Doubles(100, -kInfinity)), 0);
  EXPECT_TRUE(std::isnan(result(F::Norm2, {kInfinity, NAN, 1})));
  EXPECT_EQ(result(F::Hypot, {kInfinity, NAN, 1}), kInfinity);
  EXPECT_DOUBLE_EQ(result(F::Norm2, {3e300, 4e300}), 5e300);
  EXPECT_DOUBLE_EQ(result(F::Norm2, {3e-300, 4e-300}), 5e-300);
}

TEST_P(InAnyLayout, Scan) {
  using F = Scan::Function;
  // Rows cut three times, once, or not at all since there are so many, and then random ones.
  const std::pair<Dims, int> fixed[] = {{{70'001}, 0}, {{2, 65, 3}, 1}, {{70, 1100}, 0}};
  for (int round = 0; round < 15; ++round) {
    const DType dtype = round % 5 < 4 ? kFloatTypes[round % 5] : DType::Int8;
    const Dims shape = round < 3 ? fixed[round].first : randomShape(1);
    const int axis = round < 3 ? fixed[round].second : between(0, shape.size() - 1);
    const F function = round % 2 ? F::Prod : F::Sum;
    const Sample x = sample(dtype, shape, function == F::Sum ? 9 : 0.4, function == F::Prod);
    Sample y = x;
    forEachIndex(shape, [&](Dims at) {
      double &own = y.values[y.positionOf(at)];
      if (at[axis]-- > 0)
        own = function == F::Sum ? own + y[at] : own * y[at];
    });
    expectClose(resultOf(Scan{function, x.tensor, {}, axis}, &Scan::y), y.values, dtype);
    if (dtype != DType::Int8) {
      EXPECT_RUNS(Scan{function, x.tensor, x.tensor, axis});
      expectClose(valuesOf(x.tensor), y.values, dtype);
    }
  }
}

TEST_P(InAnyLayout, Compress) {
  for (int round = 0; round < 9; ++round) {
    const DType dtype = std::array{DType::Float32, DType::Int8, DType::Complex128}[round % 3];
    const Dims shape = round == 0 ? Dims{3, 50'001} : randomShape();
    const Sample mask = sampleOf(DType::Bool, shape, sample(DType::Int8, shape, 2).values);
    const Sample x = sample(dtype, round == 0 ? shape : narrowed(shape), 99);
    Doubles values, indices;
    forEachIndex(shape, [&](const Dims &at) {
      if (mask[at] != 0) {
        values.push_back(x[at]);
        indices.insert(indices.end(), at.begin(), at.end());
      }
    });
    const Tensor places = contiguous(DType::Int64, {std::ssize(values), shape.size()});
    EXPECT_RUNS(Compress{mask.tensor, places, {}});
    EXPECT_EQ(valuesOf(places), indices);

    // Given too little room, it must stop at the end of that.
    const Tensor whole = contiguous(dtype, {std::ssize(values)});
    EXPECT_RUNS(Fill{7, whole});
    const int64_t room = round % 2 ? values.size() / 2 : values.size();
    std::fill(values.begin() + room, values.end(), 7);
    EXPECT_RUNS(Compress{mask.tensor, Tensor(whole.data, dtype, {room}), x.tensor});
    EXPECT_EQ(valuesOf(whole), values);
  }
}

/// Random sliding windows, some of which hang over the image's end.
class SlidingWindows : public Operators {
protected:
  void choose(int rank) {
    images = maxima = windows = {between(1, 2), between(1, rank == 1 ? 20 : 3)};
    size = stride = padding = dilation = {};
    for (int axis = 0; axis < rank; ++axis) {
      images.append(between(2, rank == 1 ? 90 : 7));
      size.append(between(1, 3));
      stride.append(between(1, 2));
      padding.append(between(0, 1));
      dilation.append(between(1, 2));
      windows.append(size[axis]);
      maxima.append(images[2 + axis] / stride[axis] + between(0, 1));
    }
    for (int axis = 0; axis < rank; ++axis)
      windows.append(maxima[2 + axis]);
  }

  /// Calls action(index in the windows, in the images, in the maxima), except for padding.
  template <class Action> void forEachCovered(Action action) const {
    forEachIndex(windows, [&](const Dims &at) {
      Dims place = {at[0], at[1]}, window = place;
      for (int axis = 0; axis < size.size(); ++axis) {
        window.append(at[2 + size.size() + axis]);
        place.append(window[2 + axis] * stride[axis] + at[2 + axis] * dilation[axis] -
                     padding[axis]);
        if (place[2 + axis] < 0 || place[2 + axis] >= images[2 + axis])
          return;
      }
      action(at, place, window);
    });
  }

  static Sample filled(const Dims &shape, double value) {
    const Tensor description(DType::Float64, shape);
    return {description, Doubles(description.elements(), value)};
  }

  Dims images, windows, maxima, size, stride, padding, dilation;
};

TEST_F(SlidingWindows, UnfoldAndFold) {
  for (int round = 0; round < 12; ++round) {
    const DType dtype = kFloatTypes[round % 4];
    choose(round % 3 + 1);
    const Sample x = sample(dtype, images), parts = sample(dtype, windows);
    Sample cut = filled(windows, 0), sums = filled(images, 0);
    forEachCovered([&](const Dims &at, const Dims &place, const Dims &) {
      cut.values[cut.positionOf(at)] = x[place];
      sums.values[sums.positionOf(place)] += parts[at];
    });
    const Tensor out = contiguous(dtype, windows);
    EXPECT_RUNS(Unfold{x.tensor, out, stride, padding, dilation});
    EXPECT_EQ(valuesOf(out), cut.values);
    EXPECT_RUNS(Fold{parts.tensor, x.tensor, stride, padding, dilation});
    expectClose(valuesOf(x.tensor), sums.values, dtype);
  }
}

TEST_F(SlidingWindows, MaxPool) {
  for (int round = 0; round < 12; ++round) {
    const DType dtype = kFloatTypes[round % 4];
    choose(round % 3 + 1);
    const Sample x = sample(dtype, images);
    Sample largest = filled(maxima, -kInfinity), winners = filled(maxima, 0);
    forEachCovered([&](const Dims &, const Dims &place, const Dims &window) {
      if (x[place] <= largest[window])
        return;
      largest.values[largest.positionOf(window)] = x[place];
      winners.values[winners.positionOf(window)] =
          x.positionOf(place) % (x.values.size() / (images[0] * images[1]));
    });
    const Tensor out = scattered(dtype, maxima), indices = scattered(DType::Int64, maxima);
    EXPECT_RUNS(MaxPool{x.tensor, out, indices, size, stride, padding, dilation});
    EXPECT_EQ(valuesOf(out), largest.values);
    EXPECT_EQ(valuesOf(indices), winners.values);
  }
}

TEST_F(SlidingWindows, MistakesAreNamed) {
  const Tensor x = contiguous(DType::Float32, {1, 2, 5, 5});
  const Tensor cut = contiguous(DType::Float32, {1, 2, 3, 3, 3, 3});
  EXPECT_EQ(run(Unfold{x, cut, {1, 1, 1}, {}, {}}).message,
            "unfold: 'stride' is [1, 1, 1], but the image has 2 axes");
  EXPECT_EQ(run(Fold{cut, x, {0}, {}, {}}).message,
            "fold: 'stride' is [0], but its items must be from 1 to 2147483647");
  EXPECT_EQ(run(Unfold{x, cut.transposed(2, 3), {}, {}, {}}).message,
            "unfold: 'windows' must be contiguous");
  EXPECT_EQ(run(MaxPool{x, contiguous(DType::Float32, {1, 3, 2, 2}), {}, {2}, {}, {}, {}}).message,
            "max_pool: 'maxima' has shape [1, 3, 2, 2], but must have [1, 2, 2, 2]");
}

TEST_P(InAnyLayout, BatchNorm) {
  for (int round = 0; round < 8; ++round) {
    const DType dtype = kFloatTypes[round % 4];
    const Dims shape = round % 3 ? Dims{2, 3, 7, 7} : Dims{3, 40};
    const Dims channels = {shape[1]};
    const Sample x = sample(dtype, shape, 4), mean = sample(widened(dtype), channels);
    const Sample variance = sample(dtype, channels, 1, 2);
    const Sample weight = sample(dtype, channels), bias = sample(dtype, channels);
    const bool isAffine = round < 4;
    const BatchNorm op = {.x = x.tensor,
                          .mean = mean.tensor,
                          .variance = variance.tensor,
                          .weight = isAffine ? weight.tensor : Tensor(),
                          .bias = isAffine ? bias.tensor : Tensor(),
                          .y = {},
                          .epsilon = 0.25};
    const Doubles wanted = tabulate(shape, [&](const Dims &at) {
      const double normal = (x[at] - mean[{at[1]}]) / std::sqrt(variance[{at[1]}] + 0.25);
      return isAffine ? normal * weight[{at[1]}] + bias[{at[1]}] : normal;
    });
    expectClose(resultOf(op, &BatchNorm::y), wanted, dtype);
  }
}

TEST_P(InAnyLayout, SoftmaxAndItsGradient) {
  for (int round = 0; round < 16; ++round) {
    const DType dtype = kFloatTypes[round % 4];
    const Dims shape = round == 0 ? Dims{1100} : randomShape(1);
    const int axis = between(0, shape.size() - 1);
    const bool isLog = round / 4 % 2;
    const Sample x = sample(dtype, shape, 3, 100), grad = sample(dtype, shape);
    const Doubles wanted = tabulate(shape, [&](const Dims &at) {
      double total = 0;
      for (const double value : lineOf(x, at, axis))
        total += std::exp(value - x[at]);
      return isLog ? -std::log(total) : 1 / total;
    });
    expectClose(resultOf(Softmax{x.tensor, {}, axis, isLog}, &Softmax::y), wanted, dtype);

    const Sample y = sampleOf(dtype, shape, wanted);
    const Doubles gradient = tabulate(shape, [&](const Dims &at) {
      const Doubles grads = lineOf(grad, at, axis), ys = lineOf(y, at, axis);
      if (isLog)
        return grad[at] - std::exp(y[at]) * sumOf(grads);
      return y[at] * (grad[at] - std::inner_product(ys.begin(), ys.end(), grads.begin(), 0.0));
    });
    const SoftmaxBackward backward = {grad.tensor, y.tensor, {}, axis - shape.size(), isLog};
    expectClose(resultOf(backward, &SoftmaxBackward::gradX), gradient, dtype);
  }
  const Tensor masked = sampleOf(DType::Float32, {3}, {-kInfinity, 1e30, 1e30}).tensor;
  EXPECT_EQ(resultOf(Softmax{masked, {}}, &Softmax::y), (Doubles{0, 0.5, 0.5}));
}

TEST_P(InAnyLayout, LayerNorm) {
  for (int round = 0; round < 8; ++round) {
    const DType dtype = kFloatTypes[round % 4];
    const Dims last = {between(1, 3), round == 0 ? 1100 : between(5, 50)};
    const Dims shape = {between(1, 40), last[0], last[1]};
    const int64_t length = last[0] * last[1];
    const Sample x = sample(dtype, shape, 4, 20);
    const Sample weight = sample(dtype, last), bias = sample(widened(dtype), last);
    const bool isAffine = round < 4;

    Doubles means, rstds;
    for (auto first = x.values.begin(); first != x.values.end(); first += length) {
      Doubles row(first, first + length);
      means.push_back(sumOf(row) / length);
      for (double &value : row)
        value -= means.back();
      rstds.push_back(1 / std::sqrt(sumOf(row, 2) / length + 0.01));
    }
    const LayerNorm op = {.x = x.tensor,
                          .weight = isAffine ? weight.tensor : Tensor(),
                          .bias = isAffine ? bias.tensor : Tensor(),
                          .y = scattered(dtype, shape),
                          .mean = isAffine ? scattered(widened(dtype), {shape[0], 1, 1}) : Tensor(),
                          .rstd = scattered(widened(dtype), {shape[0], 1, 1}),
                          .axes = 2,
                          .epsilon = 0.01};
    EXPECT_RUNS(op);
    const Doubles wanted = tabulate(shape, [&](const Dims &at) {
      const double normal = (x[at] - means[at[0]]) * rstds[at[0]];
      return isAffine ? normal * weight[at] + bias[at] : normal;
    });
    expectClose(valuesOf(op.y), wanted, dtype);
    expectClose(valuesOf(op.rstd), rstds, widened(dtype));
    if (isAffine)
      expectClose(valuesOf(op.mean), means, widened(dtype));
  }
}

TEST_P(InAnyLayout, GemmOnBothBackends) {
  const std::tuple<Dims, DType, const char *> cases[] = {
      {{2, 33, 21, 66}, DType::Float32, "tiled"},
      {{1, 33, 45, 66}, DType::Float16, "tiled"},
      {{2, 64, 7, 19}, DType::BFloat16, "tiled"},
      {{3, 4, 5, 6}, DType::Float16, "inner_products"},
      {{1, 2, 70, 1}, DType::Float16, "inner_products"}};
  for (const auto &[sizes, dtype, kernel] : cases) {
    const Dims shape = {sizes[0], sizes[1], sizes[3]};
    const Sample a = sample(dtype, {sizes[0], sizes[1], sizes[2]});
    const Sample b = sample(dtype, {sizes[2], sizes[3]}), c = sample(dtype, shape);
    const Gemm op = {a.tensor, b.tensor, c.tensor, 0.5, -2};
    Plan chosen;
    EXPECT_TRUE(plan(op, chosen).ok());
    EXPECT_STREQ(chosen.kernel, kernel);
    EXPECT_RUNS(op);
    const Doubles wanted = tabulate(shape, [&](const Dims &at) {
      const Doubles row = lineOf(a, at, 2), column = lineOf(b, {0, at[2]}, 0);
      return std::inner_product(row.begin(), row.end(), column.begin(), 0.0) / 2 - 2 * c[at];
    });
    expectClose(valuesOf(c.tensor), wanted, dtype);
  }
}

TEST_F(Operators, GatherAndScatter) {
  for (int round = 0; round < 12; ++round) {
    const DType dtype = std::array{DType::Float64, DType::Int16, DType::Complex128}[round % 3];
    const Dims shape = randomShape(1);
    const int axis = between(0, shape.size() - 1);
    Dims indexShape = shape;
    indexShape[axis] = between(1, 9);
    const Sample index = sample(DType::Int64, indexShape, shape[axis] / 2.0, shape[axis] / 2.0);
    const auto placeOf = [&](Dims at) {
      at[axis] = index[at];
      return at;
    };
    Sample x = sample(dtype, shape, 9);
    EXPECT_EQ(resultOf(Gather{x.tensor, index.tensor, {}, axis}, &Gather::y),
              tabulate(indexShape, [&](const Dims &at) { return x[placeOf(at)]; }));

    const Sample source = sample(dtype, narrowed(indexShape), 9);
    const bool accumulates = round % 2;
    EXPECT_RUNS(Scatter{source.tensor, index.tensor, x.tensor, axis, accumulates});
    forEachIndex(indexShape, [&](const Dims &at) {
      double &element = x.values[x.positionOf(placeOf(at))];
      element = source[at] + (accumulates ? element : 0);
    });
    EXPECT_EQ(valuesOf(x.tensor), x.values);
  }
}

TEST_F(Operators, RowsGoThereAndBackByDistinctIndices) {
  keepsOrder = true;
  const Dims shape = {5, 200};
  const Sample x = sample(DType::Float32, shape),
               order = sampleOf(DType::Int64, {5, 1}, {3, 0, 4, 2, 1});
  const Gather there = {x.tensor, order.tensor.broadcastTo(shape),
                        contiguous(DType::Float32, shape), 0};
  Plan chosen;
  EXPECT_TRUE(plan(there, chosen).ok());
  EXPECT_STREQ(chosen.kernel, "runs");
  EXPECT_RUNS(there);
  EXPECT_EQ(valuesOf(there.y), tabulate(shape, [&](const Dims &at) {
              return x[{static_cast<int64_t>(order[at]), at[1]}];
            }));

  EXPECT_RUNS(Scatter{there.y, there.index, x.tensor, 0, true, true});
  EXPECT_EQ(valuesOf(x.tensor), tabulate(shape, [&](const Dims &at) { return 2 * x[at]; }));
}

TEST_F(Operators, TriangleOfABatch) {
  const Dims shape = {2, 4, 6};
  const Sample x = sample(DType::Int32, shape, 99);
  for (const int diagonal : {-1, 0, 2}) {
    const Tensor out = scattered(DType::Int32, shape);
    EXPECT_RUNS(Triangle{Triangle::Rest::Zero, x.tensor, out, true, diagonal});
    EXPECT_EQ(valuesOf(out), tabulate(shape, [&](const Dims &at) {
                return at[2] - at[1] >= diagonal ? x[at] : 0;
              }));
  }
}

} // namespace
} // namespace vx::ops
