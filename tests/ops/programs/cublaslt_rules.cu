// flags: -lcublasLt
// cuBLASLt's attributes, epilogues, layouts and statuses, expected as cuBLASLt 13.0 prints them on
// an H200, but for `unrecorded`.
#include "Printing.h"

#include <cublasLt.h>
#include <cuda_bf16.h>

#include <cstring>

constexpr int kM = 16, kN = 8, kK = 8, kRoom = 4096, kMaskBits = 128;
cublasLtHandle_t handle;
cublasLtMatmulPreference_t preference;

template <class T> int set(cublasLtMatmulDesc_t desc, int attribute, T value) {
  return cublasLtMatmulDescSetAttribute(desc, cublasLtMatmulDescAttributes_t(attribute), &value,
                                        sizeof value);
}

template <class T> int set(cublasLtMatrixLayout_t layout, int attribute, T value) {
  return cublasLtMatrixLayoutSetAttribute(layout, cublasLtMatrixLayoutAttribute_t(attribute),
                                          &value, sizeof value);
}

cublasLtMatrixLayout_t layoutOf(cudaDataType type, int rows, int columns, int leading) {
  cublasLtMatrixLayout_t layout = nullptr;
  cublasLtMatrixLayoutCreate(&layout, type, rows, columns, leading);
  return layout;
}

/// A correct call, for a test to change.
template <class T> struct Product {
  static constexpr cudaDataType kType = sizeof(T) == 2 ? CUDA_R_16BF : CUDA_R_32F;
  cublasLtMatmulDesc_t desc = nullptr;
  cublasLtMatrixLayout_t aLayout = layoutOf(kType, kM, kK, kM);
  cublasLtMatrixLayout_t bLayout = layoutOf(kType, kK, kN, kK);
  cublasLtMatrixLayout_t cLayout = layoutOf(kType, kM, kN, kM);
  cublasLtMatrixLayout_t dLayout = layoutOf(kType, kM, kN, kM);
  T *a = integers<T>(kRoom, 1), *b = integers<T>(kRoom, 2), *c = integers<T>(kRoom, 3);
  T *d = integers<T>(kRoom, 4), *bias = integers<T>(kRoom, 5), *aux = integers<T>(kRoom, 6);
  float scales[2] = {0.25F, 0.5F};
  const float *alpha = scales, *beta = scales + 1;

  Product() { cublasLtMatmulDescCreate(&desc, CUBLAS_COMPUTE_32F, CUDA_R_32F); }

  void useEpilogue(int epilogue) {
    const bool hasMask = epilogue & 128 && epilogue & (2 | 8);
    set(desc, CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
    if (epilogue & (4 | 16 | 256 | 512))
      set(desc, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
    if (!(epilogue & 128))
      return;
    set(desc, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux);
    set(desc, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t{hasMask ? kMaskBits : kM});
  }

  void run(const char *label, int decimals = 2) {
    static char *const workspace = integers<char>(1 << 22);
    cublasLtMatmulHeuristicResult_t best;
    int found = 0;
    const int advice = cublasLtMatmulAlgoGetHeuristic(handle, desc, aLayout, bLayout, cLayout,
                                                      dLayout, preference, 1, &best, &found);
    const int status =
        cublasLtMatmul(handle, desc, alpha, a, aLayout, b, bLayout, beta, c, cLayout, d, dLayout,
                       found ? &best.algo : nullptr, workspace, 1 << 22, nullptr);
    std::printf("%s: heuristic %d, found %d, matmul %d\n", label, advice, found, status);
    print(d ? d + kM - 4 : c, 10, decimals);
  }
};

template <class T> void epilogues(int decimals) {
  for (const int epilogue :
       {CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_RELU_AUX,
        CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_RELU_AUX_BIAS,
        CUBLASLT_EPILOGUE_DRELU, CUBLASLT_EPILOGUE_DRELU_BGRAD, CUBLASLT_EPILOGUE_GELU,
        CUBLASLT_EPILOGUE_GELU_AUX, CUBLASLT_EPILOGUE_GELU_BIAS, CUBLASLT_EPILOGUE_GELU_AUX_BIAS,
        CUBLASLT_EPILOGUE_DGELU, CUBLASLT_EPILOGUE_DGELU_BGRAD, CUBLASLT_EPILOGUE_BGRADA,
        CUBLASLT_EPILOGUE_BGRADB}) {
    Product<T> product;
    product.useEpilogue(epilogue);
    if (epilogue == CUBLASLT_EPILOGUE_BGRADB)
      set(product.desc, CUBLASLT_MATMUL_DESC_TRANSB, CUBLAS_OP_T);
    std::printf("epilogue %d", epilogue);
    product.run("", decimals);
    print(product.bias, 9, decimals);
    if (epilogue == CUBLASLT_EPILOGUE_RELU_AUX || epilogue == CUBLASLT_EPILOGUE_RELU_AUX_BIAS) {
      for (int column = 0; column < 3; ++column)
        print(reinterpret_cast<unsigned char *>(product.aux) + column * kMaskBits / 8, kM / 8, 0);
    } else if (epilogue & 128 && epilogue & 32) {
      print(product.aux + kM - 4, 10);
    }
  }
}

#define VARY(...)                                                                                  \
  do {                                                                                             \
    Product<float> p;                                                                              \
    __VA_ARGS__;                                                                                   \
    p.run(#__VA_ARGS__);                                                                           \
  } while (false)

void useBatch(Product<float> &p, int count) {
  for (const auto layout : {p.aLayout, p.bLayout, p.cLayout, p.dLayout}) {
    set(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, count);
    set(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t{256});
  }
}

void useRows(cublasLtMatrixLayout_t layout) {
  set(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW);
}

void useScalesOnDevice(Product<float> &p, cublasLtPointerMode_t mode) {
  set(p.desc, CUBLASLT_MATMUL_DESC_POINTER_MODE, mode);
  p.alpha = p.bias;
  if (mode != CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST)
    p.beta = p.aux;
}

void variations() {
  VARY(p.d = p.c);
  VARY(p.c = nullptr, p.scales[1] = 0);
  VARY(p.dLayout = layoutOf(CUDA_R_32F, kM, kN, kM + 4));
  VARY(useRows(p.aLayout));
  VARY(useRows(p.aLayout), useRows(p.bLayout), useRows(p.cLayout), useRows(p.dLayout));
  VARY(useScalesOnDevice(p, CUBLASLT_POINTER_MODE_DEVICE));
  Product<float> batch;
  useBatch(batch, 3);
  batch.useEpilogue(CUBLASLT_EPILOGUE_BIAS);
  set(batch.desc, CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, int64_t{kM});
  batch.run("batch");
  print(batch.d + 512, 8);

  VARY(p.aLayout = layoutOf(CUDA_R_32F, kM, kK, kM - 1));
  VARY(p.bLayout = layoutOf(CUDA_R_32F, kK + 1, kN, kM));
  VARY(p.cLayout = layoutOf(CUDA_R_32F, kM, kN - 1, kM));
  VARY(p.dLayout = layoutOf(CUDA_R_32F, kM - 1, kN, kM));
  VARY(p.aLayout = layoutOf(CUDA_R_64F, kM, kK, kM));
  VARY(p.dLayout = layoutOf(CUDA_R_16F, kM, kN, kM));
  VARY(set(p.desc, CUBLASLT_MATMUL_DESC_SCALE_TYPE, CUDA_R_64F));
  VARY(set(p.desc, CUBLASLT_MATMUL_DESC_POINTER_MODE, 9));
  VARY(set(p.aLayout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 2));
  VARY(p.useEpilogue(CUBLASLT_EPILOGUE_GELU_AUX),
       set(p.desc, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t{8}));
  VARY(p.useEpilogue(CUBLASLT_EPILOGUE_RELU_AUX),
       set(p.desc, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t{kM}));
  VARY(p.aLayout = nullptr);
  VARY(set(p.desc, CUBLASLT_MATMUL_DESC_BIAS_POINTER, p.bias));
  VARY(set(p.desc, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, p.aux));
  VARY(p.a = nullptr);
  VARY(p.d = nullptr);
  VARY(p.c = nullptr);
  VARY(set(p.desc, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS));
}

/// NVIDIA's library has no kernel for these, crashes, or lets a wrong value pass.
void unrecorded() {
  VARY(useScalesOnDevice(p, CUBLASLT_POINTER_MODE_DEVICE_VECTOR));
  VARY(useScalesOnDevice(p, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO));
  VARY(useScalesOnDevice(p, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST));
  VARY(set(p.desc, CUBLASLT_MATMUL_DESC_TRANSA, 7));
  VARY(set(p.desc, CUBLASLT_MATMUL_DESC_EPILOGUE, 3));
  VARY(useBatch(p, 0));
  VARY(p.desc = nullptr);
  VARY(p.alpha = nullptr);
}

/// Prints the size and the value of each attribute.
template <class Object, class Attribute>
void printAttributes(cublasStatus_t (*get)(Object, Attribute, void *, size_t, size_t *),
                     Object object, std::initializer_list<int> attributes) {
  for (const int attribute : attributes) {
    size_t bytes = 0;
    long long value = 0;
    const int asked = get(object, Attribute(attribute), nullptr, 0, &bytes);
    const int read = get(object, Attribute(attribute), &value, bytes, &bytes);
    std::printf(" %d: %d %d, %zu bytes, %llx\n", attribute, asked, read, bytes, value);
  }
}

void attributes() {
  Product<float> p;
  std::printf("sizes %zu %zu %zu %zu %zu %zu\n", sizeof *p.desc, sizeof *p.aLayout,
              sizeof *preference, sizeof(cublasLtMatmulAlgo_t),
              sizeof(cublasLtMatmulHeuristicResult_t), sizeof(cublasLtMatrixTransformDescOpaque_t));
  printAttributes(cublasLtMatmulDescGetAttribute, p.desc,
                  {0,  1,  2,  3,  4,  5,  6,  7,  8,  10, 11, 12, 13,
                   14, 15, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 99});
  printAttributes(cublasLtMatrixLayoutGetAttribute, p.aLayout, {0, 1, 2, 3, 4, 5, 6, 7, 99});
  printAttributes(cublasLtMatmulPreferenceGetAttribute, preference, {0, 1, 3, 5, 6, 7, 8, 9, 12});
  size_t bytes = 0;
  long long wide = 0;
  SHOW(set(p.desc, CUBLASLT_MATMUL_DESC_TRANSA, wide));
  SHOW(set(p.desc, CUBLASLT_MATMUL_DESC_BIAS_POINTER, 0));
  SHOW(set(p.desc, CUBLASLT_MATMUL_DESC_TRANSA, 7));
  SHOW(set(p.desc, CUBLASLT_MATMUL_DESC_EPILOGUE, 3));
  SHOW(set(p.desc, 99, 0));
  SHOW(set(p.aLayout, CUBLASLT_MATRIX_LAYOUT_ORDER, 9));
  SHOW(set(p.aLayout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, wide));
  SHOW(cublasLtMatmulDescSetAttribute(p.desc, CUBLASLT_MATMUL_DESC_TRANSA, nullptr, 4));
  SHOW(cublasLtMatmulDescGetAttribute(p.desc, CUBLASLT_MATMUL_DESC_TRANSA, &wide, 8, &bytes));
  SHOW(cublasLtMatmulDescGetAttribute(p.desc, CUBLASLT_MATMUL_DESC_TRANSA, &wide, 4, nullptr));
  SHOW(cublasLtMatmulDescGetAttribute(p.desc, CUBLASLT_MATMUL_DESC_TRANSA, &wide, 0, nullptr));
  SHOW(cublasLtMatmulDescCreate(&p.desc, cublasComputeType_t(5), CUDA_R_32F));
  SHOW(cublasLtMatrixLayoutCreate(&p.aLayout, CUDA_R_32F, 4, 4, 3));
  SHOW(cublasLtMatmulDescDestroy(nullptr));
  SHOW(cublasLtMatrixLayoutDestroy(nullptr));
}

void transform() {
  Product<float> p;
  cublasLtMatrixTransformDesc_t desc;
  const int transposed = CUBLAS_OP_T;
  SHOW(cublasLtMatrixTransformDescCreate(&desc, CUDA_R_32F));
  printAttributes(cublasLtMatrixTransformDescGetAttribute, desc, {0, 1, 2, 3});
  SHOW(cublasLtMatrixTransformDescSetAttribute(desc, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB,
                                               &transposed, sizeof transposed));
  useRows(p.dLayout);
  SHOW(cublasLtMatrixTransform(handle, desc, p.alpha, p.a, p.aLayout, p.beta, p.b,
                               layoutOf(CUDA_R_32F, kN, kM, kN), p.d, p.dLayout, nullptr));
  print(p.d, 20);
  const float zero = 0;
  __nv_bfloat16 *narrow = integers<__nv_bfloat16>(kRoom);
  SHOW(cublasLtMatrixTransform(handle, desc, p.alpha, p.a, p.aLayout, &zero, nullptr, nullptr,
                               narrow, layoutOf(CUDA_R_16BF, kM, kN, kM), nullptr));
  print(narrow, 8);
  SHOW(cublasLtMatrixTransform(handle, desc, p.alpha, p.a, p.aLayout, p.beta, p.b, p.bLayout, p.d,
                               p.dLayout, nullptr));
}

int main() {
  std::setbuf(stdout, nullptr);
  SHOW(cublasLtCreate(&handle));
  SHOW(cublasLtMatmulPreferenceCreate(&preference));
  attributes();
  const size_t room = 1 << 22;
  cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &room,
                                       sizeof room);
  epilogues<float>(2);
  epilogues<__nv_bfloat16>(1);
  transform();
  variations();
  unrecorded();
  SHOW(cublasLtDestroy(handle));
}
