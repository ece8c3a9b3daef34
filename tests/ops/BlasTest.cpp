// Every cuBLAS routine against the host's BLAS, in four precisions, on random shapes, leading
// dimensions, increments and pointer modes. Whole arrays are compared, so padding must survive.

#include "DeviceArray.h"

#include <cublas_v2.h>

#include <cblas.h>

#include <algorithm>
#include <deque>
#include <tuple>

namespace {

constexpr int kRounds = 12;
constexpr CBLAS_LAYOUT kColumns = CblasColMajor;

template <class T> constexpr bool kIsComplex = !std::is_floating_point_v<T>;
template <class T>
using Real = std::conditional_t<sizeof(T) / (kIsComplex<T> ? 2 : 1) == 4, float, double>;

/// The one of four functions that is for T.
template <class T, class... Functions> constexpr auto pick(Functions... functions) {
  return std::get<2 * kIsComplex<T> + std::is_same_v<Real<T>, double>>(std::tuple(functions...));
}

template <class T>
constexpr cudaDataType kType = pick<T>(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F);

#define DEVICE4(s, d, c, z) pick<T>(cublas##s, cublas##d, cublas##c, cublas##z)
#define HOST4(s, d, c, z) pick<T>(cblas_##s, cblas_##d, cblas_##c, cblas_##z)
#define DEVICE2(real, complex) DEVICE4(S##real, D##real, C##complex, Z##complex)
#define HOST2(real, complex) HOST4(s##real, d##real, c##complex, z##complex)
#define DEVICE(name) DEVICE2(name, name)
#define HOST(name) HOST2(name, name)
#define EXPECT_OK(call) EXPECT_EQ(call, CUBLAS_STATUS_SUCCESS)

/// The same numbers on both sides.
template <class T> struct Array {
  std::vector<T> values;
  DeviceArray<T> copy;
  int step; ///< The leading dimension or the increment.

  T *host() { return values.data(); }
  T *device() { return copy.data(); }
};

template <class T> struct Weight {
  T value;
  const T *pointer; ///< Where the pointer mode wants it.

  auto host() const {
    if constexpr (kIsComplex<T>)
      return &value;
    else
      return value;
  }
};

/// A choice, in both libraries' terms.
template <class Device, class Host> struct Option {
  Device device;
  Host host;
};

template <class T> class Blas : public SeededTest {
protected:
  void SetUp() override { EXPECT_OK(cublasCreate(&handle)); }
  void TearDown() override { EXPECT_OK(cublasDestroy(handle)); }

  /// Runs the body on new sizes each time, and then compares all the arrays that it made.
  template <class Body> void rounds(Body body) {
    for (int round = 0; round < kRounds && !HasFailure(); ++round) {
      m = size(), n = size(), k = size();
      isOnDevice = round % 2;
      SCOPED_TRACE(testing::Message() << "round " << round << ": " << m << ", " << n << ", " << k);
      EXPECT_OK(cublasSetPointerMode(handle, static_cast<cublasPointerMode_t>(isOnDevice)));
      body();
      for (Array<T> &array : arrays)
        expectClose(array.copy.read(), array.values);
      arrays.clear();
    }
  }

  template <class U> void expectClose(const std::vector<U> &actual, const std::vector<U> &wanted) {
    const double tolerance = 200 * std::numeric_limits<Real<T>>::epsilon();
    const auto *left = reinterpret_cast<const Real<T> *>(actual.data());
    const auto *right = reinterpret_cast<const Real<T> *>(wanted.data());
    for (size_t part = 0; part < wanted.size() * sizeof(U) / sizeof(Real<T>); ++part)
      ASSERT_NEAR(left[part], right[part], tolerance * (1 + std::abs(right[part]))) << part;
  }

  int size() { return between(0, 2) ? between(1, 90) : between(0, 3); }

  template <class U> U number(double scale = 1, double offset = 0) {
    U value = {};
    auto *parts = reinterpret_cast<Real<U> *>(&value);
    for (int part = 0; part <= kIsComplex<U>; ++part)
      parts[part] = real() * scale + (part ? 0 : offset);
    return value;
  }

  Array<T> &add(const std::vector<T> &values, int step) {
    return arrays.emplace_back(Array<T>{values, DeviceArray<T>(values), step});
  }

  std::vector<T> numbers(size_t count, double scale = 1) {
    std::vector<T> values(count);
    for (T &value : values)
      value = number<T>(scale);
    return values;
  }

  Array<T> &vector(int length, bool mayRunBackwards = true) {
    const int step = between(1, 3);
    return add(numbers(length * step + 1), mayRunBackwards && between(0, 1) ? -step : step);
  }

  Array<T> &matrix(int rows, int columns, cublasOperation_t operation = CUBLAS_OP_N,
                   int count = 1) {
    if (operation != CUBLAS_OP_N)
      std::swap(rows, columns);
    const int leading = std::max(rows, 1) + between(0, 2);
    return add(numbers((leading * columns + 1) * count), leading);
  }

  /// Its triangles are well conditioned.
  Array<T> &dominant(int side) {
    const int leading = side + 1;
    std::vector<T> values = numbers(leading * side + 1, 1.0 / leading);
    for (int index = 0; index < side; ++index)
      values[index * (leading + 1)] = number<T>(0.5, 2);
    return add(values, leading);
  }

  template <class U = T> Weight<U> weight() {
    const int kind = between(0, 5);
    return weightOf(kind > 1 ? number<U>() : number<U>(0, kind));
  }

  template <class U> Weight<U> weightOf(U value) {
    if (!isOnDevice)
      return {value, static_cast<U *>(kept.emplace_back(std::make_shared<U>(value)).get())};
    const auto copy = std::make_shared<DeviceArray<U>>(std::vector{value});
    kept.push_back(copy);
    return {value, copy->data()};
  }

  /// What `call` writes through the pointer that it is given.
  template <class U, class Call> std::vector<U> resultOf(Call call) {
    std::vector<U> onHost(1);
    const DeviceArray<U> onDevice(onHost);
    EXPECT_OK(call(isOnDevice ? onDevice.data() : onHost.data()));
    return isOnDevice ? onDevice.read() : onHost;
  }

  template <class Routine> T hostDot(Routine routine, Array<T> &x, Array<T> &y) {
    T result = {};
    if constexpr (kIsComplex<T>)
      routine(n, x.host(), x.step, y.host(), y.step, &result);
    else
      result = routine(n, x.host(), x.step, y.host(), y.step);
    return result;
  }

  DeviceArray<T *> listOf(Array<T> &array, int count) {
    std::vector<T *> addresses;
    addresses.reserve(count);
    for (int index = count - 1; index >= 0; --index)
      addresses.push_back(array.device() + index * strideOf(array, count));
    return DeviceArray<T *>(addresses);
  }
  static int64_t strideOf(Array<T> &array, int count) { return array.values.size() / count; }

  template <class Device, class Host> Option<Device, Host> option(Host first, int count) {
    const int index = between(0, count - 1);
    return {static_cast<Device>(index), static_cast<Host>(first + index)};
  }
  auto operation() { return option<cublasOperation_t>(CblasNoTrans, 3); }
  auto side() { return option<cublasSideMode_t>(CblasLeft, 2); }
  auto diagonal() { return option<cublasDiagType_t>(CblasNonUnit, 2); }
  Option<cublasFillMode_t, CBLAS_UPLO> triangle() {
    if (between(0, 1))
      return {CUBLAS_FILL_MODE_UPPER, CblasUpper};
    return {CUBLAS_FILL_MODE_LOWER, CblasLower};
  }
  /// No operation, or the transposition that a rank update takes.
  Option<cublasOperation_t, CBLAS_TRANSPOSE> plainOr(cublasOperation_t other) {
    const cublasOperation_t chosen = between(0, 1) ? other : CUBLAS_OP_N;
    return {chosen, static_cast<CBLAS_TRANSPOSE>(CblasNoTrans + static_cast<int>(chosen))};
  }

  void checkSearches();
  void checkNorms();
  void checkDots();
  void checkVectorUpdates();
  void checkRowsAndColumns();
  void checkRotation();
  void checkTypedVectors();
  void checkTransfers();
  void checkGemv();
  void checkGer();
  void checkGemm();
  void checkGeamAndDgmm();
  void checkSymmetricProducts();
  void checkVectorRankUpdates();
  void checkMatrixRankUpdates();
  void checkTriangularVectors();
  void checkBands();
  void checkMakingRotations();
  void checkLeastSquares();
  void checkPackedTriangles();
  void checkModifiedRotationsAndUntypedCopies();
  void checkTriangularMatrices();
  void checkFactorisations();

  cublasHandle_t handle = nullptr;
  int m = 0, n = 0, k = 0;
  bool isOnDevice = false;
  std::deque<Array<T>> arrays;
  std::vector<std::shared_ptr<void>> kept;
};

using Precisions = testing::Types<float, double, cuComplex, cuDoubleComplex>;
TYPED_TEST_SUITE(Blas, Precisions);

/// A test whose body is one round, and a member so that it needs no `this->`.
#define BLAS_TEST(Name)                                                                            \
  TYPED_TEST(Blas, Name) {                                                                         \
    this->rounds([&] { this->check##Name(); });                                                    \
  }                                                                                                \
  template <class T> void Blas<T>::check##Name()

BLAS_TEST(Searches) {
  Array<T> &x = vector(n, false);
  const auto iamax = DEVICE4(Isamax, Idamax, Icamax, Izamax);
  const auto iamin = DEVICE4(Isamin_64, Idamin_64, Icamin_64, Izamin_64);
  const int largest = n ? HOST4(isamax, idamax, icamax, izamax)(n, x.host(), x.step) + 1 : 0;
  EXPECT_EQ(resultOf<int>([&](int *at) { return iamax(handle, n, x.device(), x.step, at); })[0],
            largest);
  EXPECT_EQ(resultOf<int>([&](int *at) {
              return cublasIamaxEx(handle, n, x.device(), kType<T>, x.step, at);
            })[0],
            largest);

  const auto magnitude = [&](int index) {
    return HOST4(sasum, dasum, scasum, dzasum)(1, x.host() + index * x.step, 1);
  };
  int smallest = 0;
  for (int index = 0; index < n; ++index)
    if (index == 0 || magnitude(index) < magnitude(smallest - 1))
      smallest = index + 1;
  const auto search = [&](int64_t *at) { return iamin(handle, n, x.device(), x.step, at); };
  EXPECT_EQ(resultOf<int64_t>(search)[0], smallest);
}

BLAS_TEST(Norms) {
  Array<T> &x = vector(n, false);
  const auto check = [&](auto device, auto host) {
    const auto call = [&](Real<T> *result) {
      return device(handle, n, x.device(), x.step, result);
    };
    expectClose(resultOf<Real<T>>(call), {host(n, x.host(), x.step)});
  };
  check(DEVICE4(Sasum, Dasum, Scasum, Dzasum), HOST4(sasum, dasum, scasum, dzasum));
  check(DEVICE4(Snrm2, Dnrm2, Scnrm2, Dznrm2), HOST4(snrm2, dnrm2, scnrm2, dznrm2));
}

BLAS_TEST(Dots) {
  Array<T> &x = vector(n), &y = vector(n);
  const auto check = [&](auto device, auto host) {
    const auto call = [&](T *result) {
      return device(handle, n, x.device(), x.step, y.device(), y.step, result);
    };
    expectClose(resultOf<T>(call), {hostDot(host, x, y)});
  };
  check(DEVICE2(dot, dotu), HOST2(dot, dotu_sub));
  check(DEVICE2(dot, dotc), HOST2(dot, dotc_sub));
}

BLAS_TEST(VectorUpdates) {
  Array<T> &x = vector(n), &y = vector(n), &z = vector(n, false), &w = vector(n);
  const Weight<T> alpha = weight();
  const Weight<Real<T>> c = weight<Real<T>>(), s = weight<Real<T>>();
  EXPECT_OK(DEVICE(axpy)(handle, n, alpha.pointer, x.device(), x.step, y.device(), y.step));
  HOST(axpy)(n, alpha.host(), x.host(), x.step, y.host(), y.step);
  EXPECT_OK(DEVICE(copy)(handle, n, y.device(), y.step, w.device(), w.step));
  HOST(copy)(n, y.host(), y.step, w.host(), w.step);
  EXPECT_OK(DEVICE(scal)(handle, n, alpha.pointer, z.device(), z.step));
  HOST(scal)(n, alpha.host(), z.host(), z.step);
  EXPECT_OK(DEVICE(swap)(handle, n, x.device(), x.step, z.device(), z.step));
  HOST(swap)(n, x.host(), x.step, z.host(), z.step);
  EXPECT_OK(DEVICE4(Sscal, Dscal, Csscal, Zdscal)(handle, n, c.pointer, z.device(), z.step));
  HOST4(sscal, dscal, csscal, zdscal)(n, c.value, z.host(), z.step);
  const auto rot = DEVICE4(Srot, Drot, Csrot, Zdrot);
  EXPECT_OK(rot(handle, n, x.device(), x.step, y.device(), y.step, c.pointer, s.pointer));
  HOST4(srot, drot, csrot, zdrot)(n, x.host(), x.step, y.host(), y.step, c.value, s.value);

  if constexpr (!kIsComplex<T>) {
    Array<T> &parts = add({weight().value, weight().value, 0, 0}, 1);
    T *at = parts.device();
    EXPECT_OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    EXPECT_OK(pick<T>(cublasSrotg, cublasDrotg)(handle, at, at + 1, at + 2, at + 3));
    at = parts.host();
    pick<T>(cblas_srotg, cblas_drotg)(at, at + 1, at + 2, at + 3);
  }
}

BLAS_TEST(RowsAndColumns) {
  Array<T> &a = matrix(n, n), &b = matrix(n, n), &x = vector(n, false);
  EXPECT_OK(DEVICE(swap)(handle, n, a.device(), 1, a.device(), a.step));
  HOST(swap)(n, a.host(), 1, a.host(), a.step);
  EXPECT_OK(DEVICE(copy)(handle, n, b.device(), b.step, b.device(), 1));
  HOST(copy)(n, b.host(), b.step, b.host(), 1);
  EXPECT_OK(DEVICE(copy)(handle, n, x.device(), 0, x.device(), x.step));
  HOST(copy)(n, x.host(), 0, x.host(), x.step);
}

// BLAS has no rot with a complex sine.
BLAS_TEST(Rotation) {
  Array<T> &x = vector(n, false), &y = vector(n, false);
  const Weight<Real<T>> c = weight<Real<T>>();
  Weight<T> s = weight();
  EXPECT_OK(DEVICE(rot)(handle, n, x.device(), x.step, y.device(), y.step, c.pointer, s.pointer));
  const std::vector<T> oldX = x.values;
  const auto scale = HOST4(sscal, dscal, csscal, zdscal);
  scale(n, c.value, x.host(), x.step);
  HOST(axpy)(n, s.host(), y.host(), y.step, x.host(), x.step);
  *reinterpret_cast<Real<T> *>(&s.value) *= -1;
  scale(n, c.value, y.host(), y.step);
  HOST(axpy)(n, s.host(), oldX.data(), x.step, y.host(), y.step);
}

BLAS_TEST(TypedVectors) {
  const cudaDataType type = kType<T>;
  const Weight<T> alpha = weight();
  Array<T> &x = vector(n, false), &y = vector(n);
  EXPECT_OK(cublasAxpyEx(handle, n, alpha.pointer, type, x.device(), type, x.step, y.device(), type,
                         y.step, type));
  HOST(axpy)(n, alpha.host(), x.host(), x.step, y.host(), y.step);
  EXPECT_OK(cublasScalEx(handle, n, alpha.pointer, type, x.device(), type, x.step, type));
  HOST(scal)(n, alpha.host(), x.host(), x.step);

  const auto norm = [&](Real<T> *result) {
    return cublasNrm2Ex(handle, n, x.device(), type, x.step, result, kType<Real<T>>,
                        kType<Real<T>>);
  };
  expectClose(resultOf<Real<T>>(norm), {HOST4(snrm2, dnrm2, scnrm2, dznrm2)(n, x.host(), x.step)});
  const auto check = [&](auto device, auto host) {
    const auto call = [&](T *result) {
      return device(handle, n, x.device(), type, x.step, y.device(), type, y.step, result, type,
                    type);
    };
    expectClose(resultOf<T>(call), {hostDot(host, x, y)});
  };
  check(cublasDotEx, HOST2(dot, dotu_sub));
  check(cublasDotcEx, HOST2(dot, dotc_sub));
}

BLAS_TEST(Transfers) {
  Array<T> &a = matrix(m, n), &b = matrix(m, n), &x = vector(n, false), &y = vector(n, false);
  const auto onHost = [&](std::vector<T> &target, int step) {
    for (int column = 0; column < n; ++column)
      HOST(copy)(m, a.host() + column * a.step, 1, &target[column * step], 1);
  };
  std::vector<T> got = b.values;
  if (isOnDevice) {
    EXPECT_OK(cublasSetMatrix(m, n, sizeof(T), a.host(), a.step, b.device(), b.step));
    EXPECT_OK(cublasGetMatrix(m, n, sizeof(T), a.device(), a.step, got.data(), b.step));
    EXPECT_OK(cublasSetVector(n, sizeof(T), x.host(), x.step, y.device(), y.step));
  } else {
    EXPECT_OK(cublasSetMatrixAsync(m, n, sizeof(T), a.host(), a.step, b.device(), b.step, nullptr));
    EXPECT_OK(
        cublasGetMatrixAsync(m, n, sizeof(T), a.device(), a.step, got.data(), b.step, nullptr));
    EXPECT_OK(cublasSetVectorAsync(n, sizeof(T), x.host(), x.step, y.device(), y.step, nullptr));
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  }
  onHost(b.values, b.step);
  expectClose(got, b.values);
  got = y.values;
  EXPECT_OK(cublasGetVector(n, sizeof(T), x.device(), x.step, got.data(), y.step));
  HOST(copy)(n, x.host(), x.step, y.host(), y.step);
  expectClose(got, y.values);
}

BLAS_TEST(Gemv) {
  const auto trans = operation();
  const auto [rows, columns] = trans.device == CUBLAS_OP_N ? std::pair(m, n) : std::pair(n, m);
  const Weight<T> alpha = weight(), beta = weight();
  Array<T> &a = matrix(m, n, CUBLAS_OP_N, 2), &x = vector(columns), &y = vector(rows);
  EXPECT_OK(DEVICE(gemv)(handle, trans.device, m, n, alpha.pointer, a.device(), a.step, x.device(),
                         x.step, beta.pointer, y.device(), y.step));
  HOST(gemv)(kColumns, trans.host, m, n, alpha.host(), a.host(), a.step, x.host(), x.step,
             beta.host(), y.host(), y.step);

  Array<T> &xs = add(numbers(2 * columns), 1), &ys = add(numbers(2 * rows), 1);
  const auto as = listOf(a, 2), xList = listOf(xs, 2), yList = listOf(ys, 2);
  EXPECT_OK(DEVICE(gemvStridedBatched)(handle, trans.device, m, n, alpha.pointer, a.device(),
                                       a.step, strideOf(a, 2), xs.device(), 1, columns,
                                       beta.pointer, ys.device(), 1, rows, 2));
  EXPECT_OK(DEVICE(gemvBatched)(handle, trans.device, m, n, alpha.pointer, as.data(), a.step,
                                xList.data(), 1, beta.pointer, yList.data(), 1, 2));
  for (const int index : {0, 1, 0, 1})
    HOST(gemv)(kColumns, trans.host, m, n, alpha.host(), a.host() + index * strideOf(a, 2), a.step,
               xs.host() + index * columns, 1, beta.host(), ys.host() + index * rows, 1);
}

BLAS_TEST(Ger) {
  const Weight<T> alpha = weight();
  Array<T> &a = matrix(m, n), &x = vector(m), &y = vector(n);
  const auto check = [&](auto device, auto host) {
    EXPECT_OK(device(handle, m, n, alpha.pointer, x.device(), x.step, y.device(), y.step,
                     a.device(), a.step));
    host(kColumns, m, n, alpha.host(), x.host(), x.step, y.host(), y.step, a.host(), a.step);
  };
  check(DEVICE2(ger, geru), HOST2(ger, geru));
  check(DEVICE2(ger, gerc), HOST2(ger, gerc));
}

BLAS_TEST(Gemm) {
  const auto ta = operation(), tb = operation();
  const int count = between(1, 3);
  const Weight<T> alpha = weight(), beta = weight();
  Array<T> &a = matrix(m, k, ta.device, count), &b = matrix(k, n, tb.device, count);
  const auto onHost = [&](Array<T> &c, int products, int64_t strideA) {
    for (int index = 0; index < products; ++index)
      HOST(gemm)(kColumns, ta.host, tb.host, m, n, k, alpha.host(), a.host() + index * strideA,
                 a.step, b.host() + index * strideOf(b, count), b.step, beta.host(),
                 c.host() + index * strideOf(c, count), c.step);
  };

  Array<T> &single = matrix(m, n, CUBLAS_OP_N, count);
  EXPECT_OK(DEVICE(gemm)(handle, ta.device, tb.device, m, n, k, alpha.pointer, a.device(), a.step,
                         b.device(), b.step, beta.pointer, single.device(), single.step));
  onHost(single, 1, 0);

  Array<T> &c = matrix(m, n, CUBLAS_OP_N, count);
  const int64_t strideA = between(0, 1) * strideOf(a, count);
  EXPECT_OK(DEVICE(gemmStridedBatched)(
      handle, ta.device, tb.device, m, n, k, alpha.pointer, a.device(), a.step, strideA, b.device(),
      b.step, strideOf(b, count), beta.pointer, c.device(), c.step, strideOf(c, count), count));
  onHost(c, count, strideA);

  Array<T> &listed = matrix(m, n, CUBLAS_OP_N, count);
  const auto as = listOf(a, count), bs = listOf(b, count), cs = listOf(listed, count);
  EXPECT_OK(DEVICE(gemmBatched)(handle, ta.device, tb.device, m, n, k, alpha.pointer, as.data(),
                                a.step, bs.data(), b.step, beta.pointer, cs.data(), listed.step,
                                count));
  onHost(listed, count, strideOf(a, count));

  Array<T> &mixed = matrix(m, n, CUBLAS_OP_N, count);
  const cudaDataType type = kType<T>;
  EXPECT_OK(cublasGemmEx(handle, ta.device, tb.device, m, n, k, alpha.pointer, a.device(), type,
                         a.step, b.device(), type, b.step, beta.pointer, mixed.device(), type,
                         mixed.step, type, CUBLAS_GEMM_DEFAULT));
  onHost(mixed, 1, 0);

  Array<T> &other = matrix(m, n, CUBLAS_OP_N, count);
  EXPECT_OK(DEVICE2(gemm_64, gemm3m)(handle, ta.device, tb.device, m, n, k, alpha.pointer,
                                     a.device(), a.step, b.device(), b.step, beta.pointer,
                                     other.device(), other.step));
  onHost(other, 1, 0);
  if constexpr (std::is_same_v<Real<T>, float>) {
    EXPECT_OK(pick<T>(cublasSgemmEx, 0, cublasCgemmEx)(
        handle, ta.device, tb.device, m, n, k, alpha.pointer, a.device(), type, a.step, b.device(),
        type, b.step, beta.pointer, other.device(), type, other.step));
    onHost(other, 1, 0);
  }
}

// BLAS has neither, but each is a product with a diagonal matrix.
BLAS_TEST(GeamAndDgmm) {
  const T zero = number<T>(0), one = number<T>(0, 1);
  const auto diagonalOf = [&](int side, const T *elements, int step) {
    std::vector<T> whole(side * side + 1, zero);
    HOST(copy)(side, elements, step, whole.data(), side + 1);
    return whole;
  };
  const Weight<T> none = {zero, nullptr}, all = {one, nullptr};
  const int leading = std::max(n, 1);

  const auto ta = operation(), tb = operation();
  const Weight<T> alpha = weight(), beta = weight();
  Array<T> &a = matrix(m, n, ta.device), &b = matrix(m, n, tb.device), &c = matrix(m, n);
  EXPECT_OK(DEVICE(geam)(handle, ta.device, tb.device, m, n, alpha.pointer, a.device(), a.step,
                         beta.pointer, b.device(), b.step, c.device(), c.step));
  const std::vector<T> identity = diagonalOf(n, &one, 0);
  HOST(gemm)(kColumns, ta.host, CblasNoTrans, m, n, n, alpha.host(), a.host(), a.step,
             identity.data(), leading, none.host(), c.host(), c.step);
  HOST(gemm)(kColumns, tb.host, CblasNoTrans, m, n, n, beta.host(), b.host(), b.step,
             identity.data(), leading, all.host(), c.host(), c.step);

  const auto where = side();
  const int length = where.host == CblasLeft ? m : n;
  Array<T> &x = vector(length), &d = matrix(m, n);
  EXPECT_OK(DEVICE(dgmm)(handle, where.device, m, n, c.device(), c.step, x.device(), x.step,
                         d.device(), d.step));
  HOST(symm)(kColumns, where.host, CblasUpper, m, n, all.host(),
             diagonalOf(length, x.host(), x.step).data(), std::max(length, 1), c.host(), c.step,
             none.host(), d.host(), d.step);
}

BLAS_TEST(SymmetricProducts) {
  const auto where = side();
  const auto uplo = triangle();
  const int size = where.host == CblasLeft ? m : n;
  const Weight<T> alpha = weight(), beta = weight();
  Array<T> &a = matrix(size, size), &b = matrix(m, n), &x = vector(size), &y = vector(size);
  const auto check = [&](auto device, auto host) {
    Array<T> &c = matrix(m, n);
    EXPECT_OK(device(handle, where.device, uplo.device, m, n, alpha.pointer, a.device(), a.step,
                     b.device(), b.step, beta.pointer, c.device(), c.step));
    host(kColumns, where.host, uplo.host, m, n, alpha.host(), a.host(), a.step, b.host(), b.step,
         beta.host(), c.host(), c.step);
  };
  check(DEVICE(symm), HOST(symm));
  check(DEVICE2(symm, hemm), HOST2(symm, hemm));

  EXPECT_OK(DEVICE2(symv, hemv)(handle, uplo.device, size, alpha.pointer, a.device(), a.step,
                                x.device(), x.step, beta.pointer, y.device(), y.step));
  HOST2(symv, hemv)(kColumns, uplo.host, size, alpha.host(), a.host(), a.step, x.host(), x.step,
                    beta.host(), y.host(), y.step);

  // BLAS has no complex symv, syr or syr2.
  Array<T> &u = matrix(size, 1), &v = matrix(size, 1);
  EXPECT_OK(DEVICE(symv)(handle, uplo.device, size, alpha.pointer, a.device(), a.step, u.device(),
                         1, beta.pointer, v.device(), 1));
  HOST(symm)(kColumns, CblasLeft, uplo.host, size, 1, alpha.host(), a.host(), a.step, u.host(),
             u.step, beta.host(), v.host(), v.step);
}

BLAS_TEST(VectorRankUpdates) {
  const auto uplo = triangle();
  const Weight<T> alpha = weight(), all = {number<T>(0, 1), nullptr};
  const Weight<Real<T>> factor = weight<Real<T>>();
  Array<T> &a = dominant(n), &x = vector(n), &y = vector(n);
  if (factor.value != 0) { // Otherwise BLAS leaves the diagonal's imaginary parts.
    EXPECT_OK(DEVICE2(syr, her)(handle, uplo.device, n, factor.pointer, x.device(), x.step,
                                a.device(), a.step));
    HOST2(syr, her)(kColumns, uplo.host, n, factor.value, x.host(), x.step, a.host(), a.step);
    EXPECT_OK(DEVICE2(syr2, her2)(handle, uplo.device, n, alpha.pointer, x.device(), x.step,
                                  y.device(), y.step, a.device(), a.step));
    HOST2(syr2, her2)(kColumns, uplo.host, n, alpha.host(), x.host(), x.step, y.host(), y.step,
                      a.host(), a.step);
  }

  Array<T> &u = matrix(n, 1), &v = matrix(n, 1);
  EXPECT_OK(DEVICE(syr)(handle, uplo.device, n, alpha.pointer, u.device(), 1, a.device(), a.step));
  HOST(syrk)(kColumns, uplo.host, CblasNoTrans, n, 1, alpha.host(), u.host(), u.step, all.host(),
             a.host(), a.step);
  EXPECT_OK(DEVICE(syr2)(handle, uplo.device, n, alpha.pointer, u.device(), 1, v.device(), 1,
                         a.device(), a.step));
  HOST(syr2k)(kColumns, uplo.host, CblasNoTrans, n, 1, alpha.host(), u.host(), u.step, v.host(),
              v.step, all.host(), a.host(), a.step);
}

BLAS_TEST(MatrixRankUpdates) {
  const auto uplo = triangle();
  const auto check = [&](cublasOperation_t transposition, auto factor, auto beta, auto deviceOne,
                         auto hostOne, auto deviceTwo, auto hostTwo, auto deviceMixed) {
    const auto trans = plainOr(transposition);
    const Weight<T> alpha = weight();
    Array<T> &a = matrix(n, k, trans.device), &b = matrix(n, k, trans.device);
    std::vector<T> values = numbers((n + 1) * n + 1);
    for (int index = 0; index < n; ++index)
      values[index * (n + 2)] = number<T>(0, real());
    Array<T> &c = add(values, n + 1), &d = add(values, n + 1), &e = add(values, n + 1);

    EXPECT_OK(deviceOne(handle, uplo.device, trans.device, n, k, factor.pointer, a.device(), a.step,
                        beta.pointer, c.device(), c.step));
    hostOne(kColumns, uplo.host, trans.host, n, k, factor.host(), a.host(), a.step, beta.host(),
            c.host(), c.step);
    EXPECT_OK(deviceTwo(handle, uplo.device, trans.device, n, k, alpha.pointer, a.device(), a.step,
                        b.device(), b.step, beta.pointer, d.device(), d.step));
    hostTwo(kColumns, uplo.host, trans.host, n, k, alpha.host(), a.host(), a.step, b.host(), b.step,
            beta.host(), d.host(), d.step);

    // With B = A and a real alpha, syrkx and herkx are syrk and herk.
    const Weight<T> twice = weightOf(number<T>(0, 2));
    EXPECT_OK(deviceMixed(handle, uplo.device, trans.device, n, k, twice.pointer, a.device(),
                          a.step, a.device(), a.step, beta.pointer, e.device(), e.step));
    factor.value = number<decltype(factor.value)>(0, 2);
    hostOne(kColumns, uplo.host, trans.host, n, k, factor.host(), a.host(), a.step, beta.host(),
            e.host(), e.step);
  };
  check(CUBLAS_OP_T, weight(), weight(), DEVICE(syrk), HOST(syrk), DEVICE(syr2k), HOST(syr2k),
        DEVICE(syrkx));
  check(CUBLAS_OP_C, weight<Real<T>>(), weight<Real<T>>(), DEVICE2(syrk, herk), HOST2(syrk, herk),
        DEVICE2(syr2k, her2k), HOST2(syr2k, her2k), DEVICE2(syrkx, herkx));
}

BLAS_TEST(TriangularVectors) {
  const auto uplo = triangle();
  const auto trans = operation();
  const auto diag = diagonal();
  Array<T> &a = dominant(n);
  const auto check = [&](auto device, auto host) {
    Array<T> &x = vector(n);
    EXPECT_OK(device(handle, uplo.device, trans.device, diag.device, n, a.device(), a.step,
                     x.device(), x.step));
    host(kColumns, uplo.host, trans.host, diag.host, n, a.host(), a.step, x.host(), x.step);
  };
  check(DEVICE(trmv), HOST(trmv));
  check(DEVICE(trsv), HOST(trsv));
}

BLAS_TEST(MakingRotations) {
  EXPECT_OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  if constexpr (kIsComplex<T>) {
    // The rotation takes (a, b) to (r, 0).
    const std::vector<T> given = numbers(4);
    const DeviceArray<T> made(given);
    T *at = made.data();
    EXPECT_OK(DEVICE4(Crotg, Zrotg, Crotg, Zrotg)(handle, at, at + 1, &at[2].x, at + 3));
    Array<T> &pair = add({given[0], given[1]}, 1);
    EXPECT_OK(DEVICE4(Crot, Zrot, Crot, Zrot)(handle, 1, pair.device(), 1, pair.device() + 1, 1,
                                              &at[2].x, at + 3));
    pair.values = {made.read()[0], T{}};
  } else {
    std::vector<T> values = numbers(9);
    values[0] += 0.7;
    values[1] += 0.7;
    // The reference BLAS loses part of the matrix if it rescales twice.
    values[between(0, 1)] *= std::array{1.0, 1e-9, 1e9}[between(0, 2)];
    Array<T> &parts = add(values, 1);
    T *at = parts.device();
    EXPECT_OK(pick<T>(cublasSrotmg, cublasDrotmg)(handle, at, at + 1, at + 2, at + 3, at + 4));
    at = parts.host();
    pick<T>(cblas_srotmg, cblas_drotmg)(at, at + 1, at + 2, at[3], at + 4);
  }
}

BLAS_TEST(LeastSquares) {
  const int columns = n % 9 + 1, rows = columns + m % 5, sides = k % 3 + 1;
  const T one = number<T>(0, 1), zero = {};
  std::vector<T> a = numbers(rows * columns, 1.0 / rows), b(rows * sides);
  for (int index = 0; index < columns; ++index)
    a[index * (rows + 1)] = number<T>(0.5, between(0, 1) ? 2 : -2);
  const std::vector<T> x = numbers(columns * sides);
  const auto multiply = [&](CBLAS_TRANSPOSE trans, int height, int width, int depth,
                            const std::vector<T> &left, const std::vector<T> &right, int leading) {
    std::vector<T> product(height * width);
    HOST(gemm)(kColumns, trans, CblasNoTrans, height, width, depth, Weight<T>{one, nullptr}.host(),
               left.data(), rows, right.data(), leading, Weight<T>{zero, nullptr}.host(),
               product.data(), height);
    return product;
  };

  // The equations have the exact solution x.
  const DeviceArray<T> solved(a), factorised(a), taus(numbers(columns));
  const DeviceArray<T> c(multiply(CblasNoTrans, rows, sides, columns, a, x, columns));
  const DeviceArray<T *> lists({solved.data(), c.data(), factorised.data(), taus.data()});
  const DeviceArray<int> zeros(std::vector{9});
  int info = 9;
  EXPECT_OK(DEVICE(gelsBatched)(handle, CUBLAS_OP_N, rows, columns, sides, lists.data(), rows,
                                lists.data() + 1, rows, &info, zeros.data(), 1));
  for (int side = 0; side < sides; ++side)
    std::copy_n(&x[side * columns], columns, &b[side * rows]);
  expectClose(c.read(), b);
  EXPECT_EQ(zeros.read()[0], 0);

  // R' R = A' A, and a reflection's tau is 1 - a / r.
  EXPECT_OK(DEVICE(geqrfBatched)(handle, rows, columns, lists.data() + 2, rows, lists.data() + 3,
                                 &info, 1));
  EXPECT_EQ(info, 0);
  std::vector<T> r = factorised.read();
  expectClose(solved.read(), r);
  for (int column = 0; column < columns; ++column)
    std::fill_n(r.begin() + column * (rows + 1) + 1, rows - column - 1, zero);
  expectClose(multiply(CblasConjTrans, columns, columns, rows, r, r, rows),
              multiply(CblasConjTrans, columns, columns, rows, a, a, rows));
  const auto realOf = [](const T &value) { return reinterpret_cast<const Real<T> &>(value); };
  EXPECT_NEAR(realOf(taus.read()[0]), 1 - realOf(a[0]) / realOf(r[0]), 1e-5);
}

BLAS_TEST(Bands) {
  const auto uplo = triangle();
  const auto trans = operation();
  const auto diag = diagonal();
  const int below = between(0, 5), above = between(0, 5);
  const Weight<T> alpha = weight(), beta = weight();
  const bool isPlain = trans.device == CUBLAS_OP_N;
  Array<T> &a = matrix(below + above + 1, n);
  Array<T> &x = vector(isPlain ? n : m), &y = vector(isPlain ? m : n);
  EXPECT_OK(DEVICE(gbmv)(handle, trans.device, m, n, below, above, alpha.pointer, a.device(),
                         a.step, x.device(), x.step, beta.pointer, y.device(), y.step));
  HOST(gbmv)(kColumns, trans.host, m, n, below, above, alpha.host(), a.host(), a.step, x.host(),
             x.step, beta.host(), y.host(), y.step);

  Array<T> &u = vector(n), &v = vector(n);
  EXPECT_OK(DEVICE2(sbmv, hbmv)(handle, uplo.device, n, above, alpha.pointer, a.device(), a.step,
                                u.device(), u.step, beta.pointer, v.device(), v.step));
  HOST2(sbmv, hbmv)(kColumns, uplo.host, n, above, alpha.host(), a.host(), a.step, u.host(), u.step,
                    beta.host(), v.host(), v.step);

  const int leading = above + 2;
  std::vector<T> values = numbers(leading * n + 1, 0.5 / leading);
  for (int column = 0; column < n; ++column)
    values[column * leading + (uplo.host == CblasUpper ? above : 0)] = number<T>(0.5, 2);
  Array<T> &band = add(values, leading);
  const auto check = [&](auto device, auto host) {
    Array<T> &w = vector(n);
    EXPECT_OK(device(handle, uplo.device, trans.device, diag.device, n, above, band.device(),
                     leading, w.device(), w.step));
    host(kColumns, uplo.host, trans.host, diag.host, n, above, band.host(), leading, w.host(),
         w.step);
  };
  check(DEVICE(tbmv), HOST(tbmv));
  check(DEVICE(tbsv), HOST(tbsv));
}

BLAS_TEST(PackedTriangles) {
  const auto uplo = triangle();
  const auto trans = operation();
  const auto diag = diagonal();
  Array<T> &whole = dominant(n), &again = dominant(n), &a = add(numbers(n * (n + 1) / 2 + 1), 1);
  EXPECT_OK(DEVICE(trttp)(handle, uplo.device, n, whole.device(), whole.step, a.device()));
  EXPECT_OK(DEVICE(tpttr)(handle, uplo.device, n, a.device(), again.device(), again.step));
  for (int column = 0, place = 0; column < n; ++column)
    for (int row = 0; row < n; ++row)
      if (const int at = column * whole.step + row;
          uplo.host == CblasUpper ? row <= column : row >= column)
        a.values[place++] = again.values[at] = whole.values[at];

  const auto check = [&](auto device, auto host) {
    Array<T> &w = vector(n);
    EXPECT_OK(
        device(handle, uplo.device, trans.device, diag.device, n, a.device(), w.device(), w.step));
    host(kColumns, uplo.host, trans.host, diag.host, n, a.host(), w.host(), w.step);
  };
  check(DEVICE(tpmv), HOST(tpmv));
  check(DEVICE(tpsv), HOST(tpsv));

  const Weight<T> alpha = weight(), beta = weight();
  const Weight<Real<T>> factor = weight<Real<T>>();
  Array<T> &x = vector(n), &y = vector(n);
  EXPECT_OK(DEVICE2(spmv, hpmv)(handle, uplo.device, n, alpha.pointer, a.device(), x.device(),
                                x.step, beta.pointer, y.device(), y.step));
  HOST2(spmv, hpmv)(kColumns, uplo.host, n, alpha.host(), a.host(), x.host(), x.step, beta.host(),
                    y.host(), y.step);
  // With a weight of zero on the device, a Hermitian diagonal would still be made real.
  if (factor.value == 0 || reinterpret_cast<const Real<T> &>(alpha.value) == 0)
    return;
  EXPECT_OK(
      DEVICE2(spr, hpr)(handle, uplo.device, n, factor.pointer, x.device(), x.step, a.device()));
  HOST2(spr, hpr)(kColumns, uplo.host, n, factor.value, x.host(), x.step, a.host());
  EXPECT_OK(DEVICE2(spr2, hpr2)(handle, uplo.device, n, alpha.pointer, x.device(), x.step,
                                y.device(), y.step, a.device()));
  HOST2(spr2, hpr2)(kColumns, uplo.host, n, alpha.host(), x.host(), x.step, y.host(), y.step,
                    a.host());
}

BLAS_TEST(ModifiedRotationsAndUntypedCopies) {
  Array<T> &x = vector(n), &y = vector(n), &z = vector(n);
  if constexpr (!kIsComplex<T>) {
    std::vector<T> values = numbers(5);
    values[0] = between(-2, 1);
    Array<T> &parameters = add(values, 1);
    EXPECT_OK(
        DEVICE4(Srotm, Drotm, Srotm, Drotm)(handle, n, x.device(), x.step, y.device(), y.step,
                                            isOnDevice ? parameters.device() : parameters.host()));
    HOST4(srotm, drotm, srotm, drotm)(n, x.host(), x.step, y.host(), y.step, parameters.host());
  }
  EXPECT_OK(cublasSwapEx(handle, n, x.device(), kType<T>, x.step, y.device(), kType<T>, y.step));
  HOST(swap)(n, x.host(), x.step, y.host(), y.step);
  EXPECT_OK(cublasCopyEx(handle, n, x.device(), kType<T>, x.step, z.device(), kType<T>, z.step));
  HOST(copy)(n, x.host(), x.step, z.host(), z.step);
}

BLAS_TEST(TriangularMatrices) {
  const auto where = side();
  const auto uplo = triangle();
  const auto trans = operation();
  const auto diag = diagonal();
  const Weight<T> alpha = weight();
  Array<T> &a = dominant(where.host == CblasLeft ? m : n);
  Array<T> &product = matrix(m, n), &solution = matrix(m, n), &batch = matrix(m, n, CUBLAS_OP_N, 2);
  const auto onDevice = [&](auto routine, auto... rest) {
    EXPECT_OK(routine(handle, where.device, uplo.device, trans.device, diag.device, m, n,
                      alpha.pointer, rest...));
  };
  const auto onHost = [&](auto routine, Array<T> &b, int64_t offset = 0) {
    routine(kColumns, where.host, uplo.host, trans.host, diag.host, m, n, alpha.host(), a.host(),
            a.step, b.host() + offset, b.step);
  };

  onDevice(DEVICE(trmm), a.device(), a.step, product.device(), product.step, product.device(),
           product.step);
  onHost(HOST(trmm), product);
  onDevice(DEVICE(trsm), a.device(), a.step, solution.device(), solution.step);
  onHost(HOST(trsm), solution);
  const DeviceArray<T *> as({a.device(), a.device()}), bs = listOf(batch, 2);
  onDevice(DEVICE(trsmBatched), as.data(), a.step, bs.data(), batch.step, 2);
  onHost(HOST(trsm), batch);
  onHost(HOST(trsm), batch, strideOf(batch, 2));
}

// The host makes right-hand sides from known solutions. Reversing a dominant matrix's rows leaves
// it well conditioned, and makes every step swap.
BLAS_TEST(Factorisations) {
  constexpr int kCount = 3;
  n = std::clamp(n, 1, 40), k = k % 5;
  const auto trans = operation();
  const Weight<T> none = weightOf(number<T>(0)), all = weightOf(number<T>(0, 1));
  std::vector<T> matrix = dominant(n).values, identity(n * n, none.value);
  for (int row = 0; row < n / 2; ++row)
    HOST(swap)(n, &matrix[row], n + 1, &matrix[n - 1 - row], n + 1);
  HOST(copy)(n, &all.value, 0, identity.data(), n + 1);

  std::vector<T *> factors, sides, inverses;
  std::deque<DeviceArray<T>> memory;
  for (int index = 0; index < kCount; ++index) {
    std::vector<T> solution = numbers(n * k + 1), side = solution;
    HOST(gemm)(kColumns, trans.host, CblasNoTrans, n, k, n, all.host(), matrix.data(), n + 1,
               solution.data(), n, none.host(), side.data(), n);
    sides.push_back(add(side, n).device());
    arrays.back().values = solution;
    factors.push_back(memory.emplace_back(matrix).data());
  }
  for (int index = 0; index < kCount; ++index)
    inverses.push_back(memory.emplace_back(identity).data());
  const DeviceArray<T *> as(factors), bs(sides), cs(inverses);
  const DeviceArray<int> pivots(std::vector<int>(kCount * n)), info({7, 7, 7});
  const auto expectInverses = [&] {
    EXPECT_EQ(info.read(), std::vector<int>(kCount));
    for (int index = kCount; index < 2 * kCount; ++index) {
      std::vector<T> product = identity;
      HOST(gemm)(kColumns, CblasNoTrans, CblasNoTrans, n, n, n, all.host(), matrix.data(), n + 1,
                 memory[index].read().data(), n, none.host(), product.data(), n);
      expectClose(product, identity);
      EXPECT_EQ(cudaMemset(memory[index].data(), 0, n * n * sizeof(T)), cudaSuccess);
    }
  };

  EXPECT_OK(DEVICE(matinvBatched)(handle, n, as.data(), n + 1, cs.data(), n, info.data(), kCount));
  expectInverses();
  EXPECT_OK(DEVICE(getrfBatched)(handle, n, as.data(), n + 1, pivots.data(), info.data(), kCount));
  EXPECT_EQ(pivots.read()[n], n);
  int onHost = 7;
  EXPECT_OK(DEVICE(getrsBatched)(handle, trans.device, n, k, as.data(), n + 1, pivots.data(),
                                 bs.data(), n, &onHost, kCount));
  EXPECT_EQ(onHost, 0);
  EXPECT_OK(DEVICE(getriBatched)(handle, n, as.data(), n + 1, pivots.data(), cs.data(), n,
                                 info.data(), kCount));
  expectInverses();
  EXPECT_OK(DEVICE(getrfBatched)(handle, n, cs.data(), n, nullptr, info.data(), kCount));
  EXPECT_EQ(info.read(), std::vector<int>(kCount, 1)) << "a matrix of zeros is singular";
}

// Small integers are exact in every type, so the narrow types must match the host's float.
class NarrowGemm : public Blas<float> {
protected:
  template <class In, class Out, class Scale, class Routine> void check(Routine routine) {
    constexpr int kCount = 2;
    m = between(1, 70), n = between(1, 70), k = between(1, 30);
    const auto ta = operation(), tb = operation();
    const int lda = ta.device == CUBLAS_OP_N ? m : k, ldb = tb.device == CUBLAS_OP_N ? k : n;
    std::vector<float> a(kCount * m * k), b(kCount * k * n), c(kCount * m * n);
    for (std::vector<float> *values : {&a, &b, &c})
      for (float &value : *values)
        value = between(-2, 2);
    const DeviceArray<In> left({a.begin(), a.end()}), right({b.begin(), b.end()});
    const DeviceArray<Out> result({c.begin(), c.end()});
    const Scale alpha = 2, beta = -1;
    EXPECT_OK(routine(ta.device, tb.device, &alpha, left.data(), lda, right.data(), ldb, &beta,
                      result.data(), kCount));
    for (int index = 0; index < kCount; ++index)
      cblas_sgemm(kColumns, ta.host, tb.host, m, n, k, 2, &a[index * m * k], lda, &b[index * k * n],
                  ldb, -1, &c[index * m * n], m);
    const std::vector<Out> actual = result.read();
    EXPECT_EQ(std::vector<float>(actual.begin(), actual.end()), c);
  }

  template <class In, class Out, class Scale>
  void checkEx(cudaDataType in, cudaDataType out, cublasComputeType_t compute) {
    check<In, Out, Scale>([&](auto ta, auto tb, auto alpha, auto a, int lda, auto b, int ldb,
                              auto beta, auto c, int count) {
      return cublasGemmStridedBatchedEx(handle, ta, tb, m, n, k, alpha, a, in, lda, m * k, b, in,
                                        ldb, k * n, beta, c, out, m, m * n, count, compute,
                                        CUBLAS_GEMM_DEFAULT_TENSOR_OP);
    });
    check<In, Out, Scale>([&](auto ta, auto tb, auto alpha, auto a, int lda, auto b, int ldb,
                              auto beta, auto c, int count) {
      const DeviceArray<void *> lists({a, a + m * k, b, b + k * n, c, c + m * n});
      void **at = lists.data();
      return cublasGemmBatchedEx(handle, ta, tb, m, n, k, alpha, at, in, lda, at + 2, in, ldb, beta,
                                 at + 4, out, m, count, compute, CUBLAS_GEMM_DEFAULT);
    });
  }
};

TEST_F(NarrowGemm, EveryCombinationOfTypes) {
  for (int round = 0; round < 4; ++round) {
    checkEx<half, half, half>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
    checkEx<half, half, float>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
    checkEx<half, float, float>(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    checkEx<nv_bfloat16, nv_bfloat16, float>(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
    checkEx<nv_bfloat16, float, float>(CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    checkEx<int8_t, int32_t, int32_t>(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
    checkEx<int8_t, float, float>(CUDA_R_8I, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    checkEx<float, float, float>(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
    check<half, half, half>([&](auto ta, auto tb, auto alpha, auto a, int lda, auto b, int ldb,
                                auto beta, auto c, int count) {
      return cublasHgemmStridedBatched(handle, ta, tb, m, n, k, alpha, a, lda, m * k, b, ldb, k * n,
                                       beta, c, m, m * n, count);
    });
    check<half, half, half>([&](auto ta, auto tb, auto alpha, auto a, int lda, auto b, int ldb,
                                auto beta, auto c, int) {
      EXPECT_OK(cublasHgemm(handle, ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, m));
      const DeviceArray<half *> second({a + m * k, b + k * n, c + m * n});
      half **at = second.data();
      return cublasHgemmBatched(handle, ta, tb, m, n, k, alpha, at, lda, at + 1, ldb, beta, at + 2,
                                m, 1);
    });
  }
}

} // namespace
