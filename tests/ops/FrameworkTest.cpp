// What holds for every operator: refusals, plans, workspaces, streams and the C interface.

#include "DeviceArray.h"

#include <vxops.h>
#include <vxops/Binary.h>
#include <vxops/Conj.h>
#include <vxops/Copy.h>
#include <vxops/Gather.h>
#include <vxops/Gemm.h>
#include <vxops/Reduce.h>
#include <vxops/Softmax.h>

#include <cublas_v2.h>

#include <set>

namespace vx::ops {
namespace {

class Refusals : public testing::Test {
protected:
  ~Refusals() override { EXPECT_EQ(memory.read(), initial); }

  Tensor at(int offset, const Dims &shape, DType dtype = DType::Float32) const {
    return {memory.data() + offset, dtype, shape};
  }

  template <class Op>
  static void expect(const Op &op, const char *message, Code code = Code::InvalidArgument) {
    const Status status = run(op);
    EXPECT_EQ(status.message, message);
    EXPECT_EQ(status.code, code) << message;
  }

  const std::vector<float> initial = std::vector<float>(256, 3);
  const DeviceArray<float> memory{initial};
};

TEST_F(Refusals, WrongDTypes) {
  constexpr auto kAdd = Binary::Function::Add;
  expect(Conj{at(0, {4}), at(8, {4})},
         "conj: 'x' has dtype float32, but must have complex64 or complex128", Code::Unsupported);
  expect(Conj{at(0, {4}, DType::Complex64), at(32, {4}, DType::Complex128)},
         "conj: 'y' has dtype complex128, but must have complex64");
  expect(Binary{kAdd, at(0, {4}), at(8, {4}, DType::Int32), at(16, {4})},
         "binary: 'b' has dtype int32, but 'a' has dtype float32");
  expect(Binary{kAdd, at(0, {4}, DType::Int32), 0.5, at(16, {4}, DType::Int32)},
         "binary: 'b' is a real number, but the tensors are int32");
  expect(Copy{1, at(0, {4}, DType(77))}, "copy: 'destination' has the unknown dtype 77");
  expect(Binary{Binary::Function(-1), at(0, {4}), 1, at(16, {4})},
         "binary: 'function' is -1, which is none of its choices");
}

TEST_F(Refusals, WrongShapes) {
  expect(Softmax{at(0, {2, 3}), at(8, {3, 2})},
         "softmax: 'y' has shape [3, 2], but must have [2, 3]");
  expect(Softmax{at(0, {2, 3}), at(8, {2, 3}), 2},
         "softmax: 'axis' names axis 2, but the axes go from -2 to 1");
  expect(Softmax{at(0, {2, 3}).transposed(0, 2), at(8, {2, 3})},
         "softmax: 'x' has shape [2, 3] but strides []");
  expect(Softmax{at(0, {2, 3}), {}}, "softmax: 'y' is missing");
  expect(Copy{at(0, {3}), at(8, {3, 2})},
         "copy: 'source' has shape [3], which does not broadcast with [3, 2]");
  expect(Copy{1, at(0, {2, -1})}, "copy: 'destination' has shape [2, -1], with a negative size");
  expect(Gemm{at(0, {2, 3}), at(8, {4, 2}), at(16, {2, 2})},
         "gemm: 'b' has shape [4, 2], but 'a' has 3 columns");
  expect(Reduce{Reduce::Function::Sum, at(0, {2, 3}), at(8, {2}), {1, -1}},
         "reduce: 'axes' is [1, -1], which names an axis twice");
  expect(Reduce{Reduce::Function::Max, at(0, {2, 0}), at(8, {2}), {1}},
         "reduce: 'x' has shape [2, 0], and an empty axis has no extreme");
}

TEST_F(Refusals, Limits) {
  expect(Copy{1, at(0, {1, 1, 1, 1, 1, 1, 1, 1, 2})}, "copy: 'destination' has more than 8 axes",
         Code::Unsupported);
  expect(Copy{1, at(0, {1L << 32, 1L << 32})},
         "copy: 'destination' has shape [4294967296, 4294967296], but the limit is 2147483647 "
         "elements",
         Code::Unsupported);
  expect(Copy{1, Tensor(memory.data(), {2}, {INT64_MIN})},
         "copy: 'destination' has strides [-9223372036854775808], which leave the address space");
}

TEST_F(Refusals, WrongMemory) {
  expect(Copy{Tensor(initial.data(), {4}), at(0, {4})},
         "copy: 'source' points to memory that the device cannot reach");
  expect(Copy{Tensor(DType::Float32, {4}), at(0, {4})}, "copy: 'source' is a null pointer");
  expect(Copy{1, at(1, {4}, DType::Float64)}, "copy: 'destination' is not aligned to 8 bytes");
  expect(Copy{at(0, {4}), at(1, {4})}, "copy: 'destination' overlaps 'source'");
  expect(Copy{at(0, {2, 2}).transposed(0, 1), at(0, {2, 2})},
         "copy: 'destination' overlaps 'source'");
  expect(Gemm{at(0, {2, 2}), at(8, {2, 2}), at(0, {2, 2})}, "gemm: 'c' overlaps 'a'");
  expect(Gemm{at(0, {2, 2}), at(8, {2, 3}), Tensor(memory.data() + 16, {2, 3}, {2, 1})},
         "gemm: 'c' has shape [2, 3] and strides [2, 1], so its elements overlap");
}

TEST_F(Refusals, CublasNamesTheArgument) {
  cublasHandle_t handle = nullptr;
  ASSERT_EQ(cublasCreate(&handle), CUBLAS_STATUS_SUCCESS);
  const float one = 1;
  float *a = memory.data(), *c = a + 64;
  const auto messageOf = [&](const float *alpha, const float *b, int ldb, int ldc) {
    testing::internal::CaptureStderr();
    EXPECT_EQ(
        cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 2, 3, 4, alpha, a, 2, b, ldb, &one, c, ldc),
        CUBLAS_STATUS_INVALID_VALUE);
    return testing::internal::GetCapturedStderr();
  };
  const std::string start = "vortex: error: cublasSgemm: ";
  EXPECT_EQ(messageOf(&one, a, 2, 2), start + "'ldb' is 2, but must be at least 3\n");
  EXPECT_EQ(messageOf(&one, a, 3, 1), start + "'ldc' is 1, but must be at least 2\n");
  EXPECT_EQ(messageOf(nullptr, a, 3, 2), start + "'alpha' is a null pointer\n");
  EXPECT_EQ(messageOf(&one, initial.data(), 3, 2),
            start + "'B' points to memory that the device cannot reach\n");
  EXPECT_EQ(messageOf(a, a, 3, 2),
            start +
                "'alpha' points to the device, but the pointer mode is CUBLAS_POINTER_MODE_HOST\n");
  EXPECT_EQ(cublasDestroy(handle), CUBLAS_STATUS_SUCCESS);
}

TEST(Plans, TheRulePicksTheKernelAndNeedsNoMemory) {
  Conj op = {Tensor(DType::Complex64, {3, 4}), {}};
  Plan chosen;
  ASSERT_TRUE(infer(op).ok() && plan(op, chosen).ok());
  EXPECT_STREQ(chosen.kernel, "contiguous");
  op.x = Tensor(DType::Complex64, {4, 3}).transposed(0, 1);
  ASSERT_TRUE(plan(op, chosen).ok());
  EXPECT_STREQ(chosen.kernel, "strided");
  op.x = op.y = Tensor(DType::Complex64, {0, 4});
  ASSERT_TRUE(plan(op, chosen).ok());
  EXPECT_EQ(chosen.kernel, nullptr);
}

TEST(Plans, AWorkspaceIsUsedOrRefused) {
  const DeviceArray<float> x(std::vector<float>(100'000, 0.5)), y({-1});
  const Reduce op = {Reduce::Function::Sum, x.tensor(), y.tensor({}), {}};
  Plan chosen;
  ASSERT_TRUE(plan(op, chosen).ok());
  const size_t bytes = chosen.tiling.workspaceBytes;
  const std::vector<char> blank(bytes);
  const DeviceArray<char> workspace(blank);

  EXPECT_EQ(run(op, nullptr, {workspace.data(), 8}).message,
            "reduce: 'workspace' has 8 bytes, but the call needs " + std::to_string(bytes));
  EXPECT_EQ(y.read()[0], -1);
  EXPECT_RUNS(op, nullptr, {workspace.data(), bytes});
  EXPECT_EQ(y.read()[0], 50'000);
  EXPECT_NE(workspace.read(), blank);
}

TEST(Streams, WorkGoesToTheStreamThatIsGiven) {
  const DeviceArray<float> x({1});
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  EXPECT_RUNS(Binary{Binary::Function::Mul, x.tensor(), 3, x.tensor()}, stream);
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  EXPECT_EQ(x.read()[0], 1);
  ASSERT_EQ(cudaGraphInstantiate(&executable, graph, 0), cudaSuccess);
  ASSERT_EQ(cudaGraphLaunch(executable, stream), cudaSuccess);
  EXPECT_EQ(x.read()[0], 3);
}

TEST(Faults, AnIndexOutOfRangeFailsAnAssertion) {
  {
    const DeviceArray<int64_t> x({5, 6}), index({2}), y({0});
    testing::internal::CaptureStderr();
    EXPECT_RUNS(Gather{x.tensor(), index.tensor(), y.tensor()});
    EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorAssert);
    EXPECT_NE(testing::internal::GetCapturedStderr().find("'index'"), std::string::npos);
    EXPECT_EQ(run(Copy{1, y.tensor()}).code, Code::DeviceError);
  }
  EXPECT_EQ(cudaDeviceReset(), cudaSuccess);
  const DeviceArray<int64_t> y({0});
  EXPECT_RUNS(Copy{1, y.tensor()});
  EXPECT_EQ(y.read()[0], 1);
}

TEST(CInterface, DescribesEveryOperator) {
  std::set<std::string> names;
  for (size_t index = 0; const vxops_operator *op = vxops_at(index); ++index) {
    EXPECT_TRUE(names.insert(op->name).second) << op->name;
    EXPECT_EQ(vxops_find(op->name), op);
    const std::vector<vxops_argument> nothing(op->parameter_count);
    EXPECT_EQ(vxops_run(op->name, nothing.data(), nothing.size(), nullptr, nullptr, 0),
              VXOPS_INVALID_ARGUMENT);
  }
  EXPECT_TRUE(names.contains("conj") && names.contains("gemm"));

  const vxops_parameter &epsilon = vxops_find("layer_norm")->parameters[7];
  EXPECT_STREQ(epsilon.name, "epsilon");
  EXPECT_EQ(epsilon.kind, VXOPS_KIND_REAL);
  EXPECT_EQ(epsilon.default_value.real, 1e-5);
  EXPECT_STREQ(vxops_find("reduce")->parameters[0].choices[2], "mean");
  EXPECT_STREQ(vxops_dtype_name(VXOPS_BFLOAT16), "bfloat16");
  EXPECT_EQ(vxops_dtype_name(-1), nullptr);
}

TEST(CInterface, InfersAndRunsByName) {
  const DeviceArray<float> x({1, 9, 3, 8, 5, 6});
  const DeviceArray<int64_t> y({0, 0});
  vxops_argument arguments[5] = {};
  auto &[function, input, output, axes, keepAxes] = arguments;
  function.type = VXOPS_TEXT, function.text = "argmax";
  input = {VXOPS_TENSOR, VXOPS_FLOAT32, x.data(), 2, {2, 3}, {3, 1}, 0, 0, 0, nullptr};
  axes.type = VXOPS_INTEGER, axes.integer = -1;
  ASSERT_EQ(vxops_infer("reduce", arguments, 5), VXOPS_SUCCESS);
  EXPECT_EQ(output.dtype, VXOPS_INT64);
  EXPECT_EQ(std::pair(output.rank, output.shape[0]), std::pair(1L, 2L));

  size_t bytes = 1;
  EXPECT_EQ(vxops_workspace_size("reduce", arguments, 5, &bytes), VXOPS_SUCCESS);
  EXPECT_EQ(bytes, 0U);
  output.data = y.data();
  EXPECT_EQ(vxops_run("reduce", arguments, 5, nullptr, nullptr, 0), VXOPS_SUCCESS);
  EXPECT_EQ(y.read(), (std::vector<int64_t>{1, 0}));

  const auto failure = [&](const char *name, size_t count) {
    EXPECT_NE(vxops_run(name, arguments, count, nullptr, nullptr, 0), VXOPS_SUCCESS);
    return std::string(vxops_last_error());
  };
  EXPECT_EQ(failure("reduse", 5), "no operator is named 'reduse'");
  EXPECT_EQ(failure("reduce", 4), "reduce: 'arguments' must have 5 entries");
  keepAxes.type = VXOPS_REAL;
  EXPECT_EQ(failure("reduce", 5), "reduce: 'keep_axes' must be true or false");
  keepAxes.type = VXOPS_ABSENT, input.rank = 99;
  EXPECT_EQ(failure("reduce", 5), "reduce: 'x' has more than 8 axes");
  function.text = "median";
  EXPECT_TRUE(
      failure("reduce", 5).starts_with("reduce: 'function' is \"median\", but must be one"));
}

TEST(CInterface, RefusesALibraryWithoutOperators) {
  EXPECT_EQ(vxops_load("/nonexistent/lib.so"), VXOPS_NOT_FOUND);
  EXPECT_EQ(vxops_load("libm.so.6"), VXOPS_INVALID_ARGUMENT);
  EXPECT_STREQ(vxops_last_error(), "vxops_load: 'libm.so.6' defines no operator");
}

} // namespace
} // namespace vx::ops
