// cublasLtMatmul against loops on the host, on seeded random shapes, orders, batches and epilogues.

#include "DeviceArray.h"

#include <cublasLt.h>

#include <cmath>

namespace {

/// Stored with a random order and padding, and read at (batch, row, column).
template <class T> struct Matrices {
  cublasLtMatrixLayoutOpaque_t layout;
  int64_t strides[3];
  std::vector<T> values;

  T &at(int batch, int row, int column) {
    return values[batch * strides[0] + row * strides[1] + column * strides[2]];
  }
};

double gelu(double x) {
  return x * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2;
}

double geluSlope(double x) { return (gelu(x + 1e-5) - gelu(x - 1e-5)) / 2e-5; }

template <class T> class Matmul : public SeededTest {
protected:
  static constexpr bool kIsFloat = std::is_same_v<T, float>;
  static constexpr cudaDataType kType = kIsFloat                    ? CUDA_R_32F
                                        : std::is_same_v<T, __half> ? CUDA_R_16F
                                                                    : CUDA_R_16BF;
  static constexpr int64_t kMaskBits = 128;

  void SetUp() override { ASSERT_EQ(cublasLtCreate(&handle), CUBLAS_STATUS_SUCCESS); }
  void TearDown() override { cublasLtDestroy(handle); }

  template <class Value> void set(cublasLtMatmulDescAttributes_t attribute, Value value) {
    ASSERT_EQ(cublasLtMatmulDescSetAttribute(&desc, attribute, &value, sizeof(Value)), 0);
  }

  /// Eighths, so that the sums are exact and no sign is in doubt.
  std::vector<T> eighths(size_t count) {
    std::vector<T> values(count);
    for (T &value : values)
      value = static_cast<float>(between(-8, 8)) / 8;
    return values;
  }

  Matrices<T> make(int rows, int columns, bool isTransposed = false) {
    if (isTransposed)
      std::swap(rows, columns);
    const int32_t order = between(CUBLASLT_ORDER_COL, CUBLASLT_ORDER_ROW);
    const int64_t leading = (order ? columns : rows) + between(0, 3);
    const int64_t stride = leading * (order ? rows : columns) + between(0, 3);
    Matrices<T> result = {{}, {stride, 1, 1}, eighths(stride * batches)};
    result.strides[(order == CUBLASLT_ORDER_ROW) != isTransposed ? 1 : 2] = leading;
    cublasLtMatrixLayoutInit(&result.layout, kType, rows, columns, leading);
    const auto setLayout = [&](cublasLtMatrixLayoutAttribute_t attribute, auto value) {
      EXPECT_EQ(cublasLtMatrixLayoutSetAttribute(&result.layout, attribute, &value, sizeof value),
                0);
    };
    setLayout(CUBLASLT_MATRIX_LAYOUT_ORDER, order);
    setLayout(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, batches);
    setLayout(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, stride);
    return result;
  }

  void describe(int epilogue) {
    m = between(1, 40), n = between(1, 40), k = between(1, 12), batches = between(1, 2);
    const int32_t transA = between(0, 1), transB = between(0, 1);
    a = make(m, k, transA), b = make(k, n, transB), c = make(m, n), d = make(m, n);
    aux = {{}, {int64_t{m} * n, 1, m}, eighths(size_t{1} * batches * m * n)};
    bias = {{}, {m + n, 1, 0}, eighths(size_t{1} * batches * (m + n))};
    mask.resize(batches * n * kMaskBits / 8);
    for (uint8_t &byte : mask)
      byte = between(0, 255);

    cublasLtMatmulDescInit(&desc, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    set(CUBLASLT_MATMUL_DESC_TRANSA, transA);
    set(CUBLASLT_MATMUL_DESC_TRANSB, transB);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
    set(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, bias.strides[0]);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, hasMask(epilogue) ? kMaskBits : m);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, (hasMask(epilogue) ? kMaskBits : m) * n);
  }

  static bool has(int epilogue, int part) { return (epilogue & part) == part; }
  static bool hasBias(int epilogue) {
    return epilogue &
           ~(CUBLASLT_EPILOGUE_RELU_AUX | CUBLASLT_EPILOGUE_DRELU | CUBLASLT_EPILOGUE_GELU_AUX |
             CUBLASLT_EPILOGUE_DGELU | CUBLASLT_EPILOGUE_DEFAULT);
  }
  static bool hasMask(int epilogue) {
    return has(epilogue, CUBLASLT_EPILOGUE_RELU_AUX) || has(epilogue, CUBLASLT_EPILOGUE_DRELU);
  }

  /// Takes one element through the epilogue.
  double finish(int epilogue, int batch, int row, int column, double value) {
    uint8_t &byte = mask[((batch * n + column) * kMaskBits + row) / 8];
    if (has(epilogue, CUBLASLT_EPILOGUE_BIAS))
      value += static_cast<float>(bias.at(batch, row, 0));
    if (has(epilogue, CUBLASLT_EPILOGUE_RELU_AUX))
      byte = (row % 8 ? byte : 0) | (value >= 0) << row % 8;
    if (has(epilogue, CUBLASLT_EPILOGUE_GELU_AUX))
      aux.at(batch, row, column) = static_cast<float>(value);
    if (has(epilogue, CUBLASLT_EPILOGUE_DRELU))
      return byte >> row % 8 & 1 ? value : 0;
    if (has(epilogue, CUBLASLT_EPILOGUE_DGELU))
      return value * geluSlope(static_cast<float>(aux.at(batch, row, column)));
    if (has(epilogue, CUBLASLT_EPILOGUE_RELU))
      return std::max(value, 0.0);
    return has(epilogue, CUBLASLT_EPILOGUE_GELU) ? gelu(value) : value;
  }

  void computeOnHost(int epilogue, int batch, const std::vector<float> &alphas, float beta) {
    const bool sumsResult = has(epilogue, CUBLASLT_EPILOGUE_DRELU_BGRAD) ||
                            has(epilogue, CUBLASLT_EPILOGUE_DGELU_BGRAD);
    for (int row = 0; row < m; ++row) {
      double ofResult = 0;
      for (int column = 0; column < n; ++column) {
        float product = 0, ofA = 0, ofB = 0;
        for (int step = 0; step < k; ++step) {
          const float left = a.at(batch, row, step), right = b.at(batch, step, column);
          product += left * right, ofA += left, ofB += right;
        }
        const double value =
            finish(epilogue, batch, row, column,
                   alphas[row] * product + beta * static_cast<float>(c.at(batch, row, column)));
        d.at(batch, row, column) = static_cast<float>(value);
        ofResult += value;
        if (epilogue == CUBLASLT_EPILOGUE_BGRADA)
          bias.at(batch, row, 0) = ofA;
        if (epilogue == CUBLASLT_EPILOGUE_BGRADB)
          bias.at(batch, column, 0) = ofB;
      }
      if (sumsResult)
        bias.at(batch, row, 0) = static_cast<float>(ofResult);
    }
  }

  static void expectClose(const DeviceArray<T> &actual, const Matrices<T> &expected) {
    const std::vector<T> values = actual.read();
    for (size_t i = 0; i < values.size(); ++i) {
      const float wanted = expected.values[i];
      ASSERT_NEAR(static_cast<float>(values[i]), wanted,
                  2e-5 + (kIsFloat ? 0 : std::abs(wanted) / 128))
          << i;
    }
  }

  void expectLikeHost(int epilogue, cublasLtPointerMode_t mode) {
    describe(epilogue);
    const bool isInPlace = between(0, 1);
    if (isInPlace)
      d = c;
    const bool hasAlphas = mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST;
    std::vector<float> alphas(m, 0.5F);
    for (int row = 0; row < m && hasAlphas; ++row)
      alphas[row] = static_cast<float>(between(-2, 2));
    const std::vector<float> beta = {static_cast<float>(between(0, 2))};
    const DeviceArray<float> onAlphas(alphas), onBeta(beta);
    const DeviceArray<T> onA(a.values), onB(b.values), onC(c.values);
    const DeviceArray<T> onBias(bias.values), onAux(aux.values);
    const DeviceArray<T> onD = isInPlace ? onC : DeviceArray<T>(d.values);
    const DeviceArray<uint8_t> onMask(mask);
    set(CUBLASLT_MATMUL_DESC_POINTER_MODE, mode);
    if (hasBias(epilogue))
      set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, onBias.data());
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
        hasMask(epilogue) ? static_cast<void *>(onMask.data()) : onAux.data());

    ASSERT_EQ(cublasLtMatmul(handle, &desc,
                             mode == CUBLASLT_POINTER_MODE_HOST ? alphas.data() : onAlphas.data(),
                             onA.data(), &a.layout, onB.data(), &b.layout,
                             mode == CUBLASLT_POINTER_MODE_DEVICE ? onBeta.data() : beta.data(),
                             onC.data(), &c.layout, onD.data(), &d.layout, nullptr, nullptr, 0,
                             nullptr),
              CUBLAS_STATUS_SUCCESS);
    for (int batch = 0; batch < batches; ++batch)
      computeOnHost(epilogue, batch, alphas, beta[0]);
    expectClose(onD, d);
    expectClose(onBias, bias);
    expectClose(onAux, aux);
    EXPECT_EQ(onMask.read(), mask);
  }

  cublasLtHandle_t handle = nullptr;
  cublasLtMatmulDescOpaque_t desc = {};
  int32_t m = 0, n = 0, k = 0, batches = 0;
  Matrices<T> a, b, c, d, bias, aux;
  std::vector<uint8_t> mask;
};

using Types = testing::Types<float, __half, __nv_bfloat16>;
TYPED_TEST_SUITE(Matmul, Types);

TYPED_TEST(Matmul, EveryEpilogueAndPointerMode) {
  for (const int epilogue :
       {CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_RELU_AUX,
        CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_RELU_AUX_BIAS,
        CUBLASLT_EPILOGUE_DRELU, CUBLASLT_EPILOGUE_DRELU_BGRAD, CUBLASLT_EPILOGUE_GELU,
        CUBLASLT_EPILOGUE_GELU_AUX, CUBLASLT_EPILOGUE_GELU_BIAS, CUBLASLT_EPILOGUE_GELU_AUX_BIAS,
        CUBLASLT_EPILOGUE_DGELU, CUBLASLT_EPILOGUE_DGELU_BGRAD, CUBLASLT_EPILOGUE_BGRADA,
        CUBLASLT_EPILOGUE_BGRADB})
    for (const auto mode : {CUBLASLT_POINTER_MODE_HOST, CUBLASLT_POINTER_MODE_DEVICE,
                            CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST}) {
      SCOPED_TRACE(testing::Message() << "epilogue " << epilogue << ", mode " << mode);
      this->expectLikeHost(epilogue, mode);
    }
}

} // namespace
