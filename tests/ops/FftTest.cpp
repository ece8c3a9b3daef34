// cuFFT and the operator under it, against FFTW on seeded random shapes.

#include "DeviceArray.h"

#include <cufftXt.h>
#include <fftw3.h>
#include <vxops/Fft.h>

#include <algorithm>
#include <complex>

using namespace vx::ops;

namespace {

/// The arguments of cufftPlanMany and of FFTW's planners, which mean the same.
struct Shape {
  struct Side {
    std::vector<int> embedding;
    int stride = 1, distance = 0;
    int parts = 2; ///< Of an element.
    size_t room = 0;
  };

  std::vector<int> sizes;
  int batch = 1;
  Side in, out;
  bool isBasic = true;
  bool isInPlace = false;
  int direction = CUFFT_FORWARD;
};

/// FFTW's result, out of place. The elements between the outputs keep their values.
std::vector<double> referenceFor(const Shape &s, std::vector<double> in, std::vector<double> out) {
  const auto complex = [](std::vector<double> &parts) {
    return reinterpret_cast<fftw_complex *>(parts.data());
  };
  const auto planWith = [&](auto planner, auto *from, auto *to, auto... rest) {
    return planner(s.sizes.size(), s.sizes.data(), s.batch, from, s.in.embedding.data(),
                   s.in.stride, s.in.distance, to, s.out.embedding.data(), s.out.stride,
                   s.out.distance, rest..., FFTW_ESTIMATE);
  };
  fftw_plan plan = nullptr;
  if (s.in.parts == 1)
    plan = planWith(fftw_plan_many_dft_r2c, in.data(), complex(out));
  else if (s.out.parts == 1)
    plan = planWith(fftw_plan_many_dft_c2r, complex(in), out.data());
  else
    plan = planWith(fftw_plan_many_dft, complex(in), complex(out), s.direction);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  return out;
}

template <class T> class Cufft : public SeededTest {
protected:
  static constexpr bool kIsDouble = sizeof(T) == sizeof(double);

  void place(Shape &s, Shape::Side &side) {
    const bool isReal = s.in.parts != s.out.parts;
    side.embedding = s.sizes;
    if (isReal && (side.parts == 2 || s.isInPlace))
      side.embedding.back() = (s.sizes.back() / 2 + 1) * 2 / side.parts;
    int elements = 1;
    for (int &size : side.embedding)
      elements *= size += s.isBasic ? 0 : between(0, 2);
    side.distance = elements;
    if (!s.isBasic && between(0, 1)) {
      side.stride = s.batch; // The signals are interleaved.
      side.distance = 1;
    } else if (!s.isBasic) {
      side.stride = between(1, 2);
      side.distance = elements * side.stride + between(0, 3);
    }
    side.room = size_t{1} * side.parts * (elements * side.stride + side.distance * s.batch);
  }

  void expectLikeFftw(const std::vector<int> &sizes, int batch, bool mayBeStrided = true) {
    Shape s = {.sizes = sizes, .batch = batch, .in = {}, .out = {}};
    const int kind = between(0, 3);
    s.in.parts = kind == 0 ? 1 : 2;
    s.out.parts = kind == 1 ? 1 : 2;
    s.direction = kind % 2 ? CUFFT_INVERSE : CUFFT_FORWARD;
    s.isBasic = !mayBeStrided || between(0, 1);
    s.isInPlace = between(0, 2) == 0;
    place(s, s.in);
    place(s, s.out);
    SCOPED_TRACE(testing::Message()
                 << testing::PrintToString(sizes) << " x " << batch << ", kind " << kind
                 << ", basic " << s.isBasic << ", in place " << s.isInPlace);

    const std::vector<T> input = reals<T>(std::max(s.in.room, s.out.room));
    const std::vector<T> before = s.isInPlace ? input : reals<T>(s.out.room);
    const DeviceArray<T> in(input);
    const DeviceArray<T> out = s.isInPlace ? in : DeviceArray<T>(before);
    execute(s, in.data(), out.data());
    expectClose(out.read(),
                referenceFor(s, {input.begin(), input.end()}, {before.begin(), before.end()}));
    EXPECT_TRUE(s.isInPlace || in.read() == input);
  }

  void execute(Shape &s, T *in, T *out) {
    constexpr cufftType kTypes[2][3] = {{CUFFT_R2C, CUFFT_C2C, CUFFT_C2R},
                                        {CUFFT_D2Z, CUFFT_Z2Z, CUFFT_Z2D}};
    const bool bringsArea = between(0, 1);
    cufftHandle plan = 0;
    size_t bytes = 0;
    ASSERT_EQ(cufftCreate(&plan), CUFFT_SUCCESS);
    ASSERT_EQ(cufftSetAutoAllocation(plan, !bringsArea), CUFFT_SUCCESS);
    ASSERT_EQ(cufftMakePlanMany(plan, s.sizes.size(), s.sizes.data(),
                                s.isBasic ? nullptr : s.in.embedding.data(), s.in.stride,
                                s.in.distance, s.isBasic ? nullptr : s.out.embedding.data(),
                                s.out.stride, s.out.distance,
                                kTypes[kIsDouble][1 + s.in.parts - s.out.parts], s.batch, &bytes),
              CUFFT_SUCCESS);
    const DeviceArray<char> area(std::vector<char>(bytes, -1));
    ASSERT_EQ(cufftSetWorkArea(plan, bringsArea ? area.data() : nullptr), CUFFT_SUCCESS);
    EXPECT_EQ(cufftXtExec(plan, in, out, s.direction), CUFFT_SUCCESS);
    EXPECT_EQ(cufftDestroy(plan), CUFFT_SUCCESS);
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  }

  static void expectClose(const std::vector<T> &actual, const std::vector<double> &expected) {
    double largest = 1;
    for (const double value : expected)
      largest = std::max(largest, std::abs(value));
    for (size_t i = 0; i < expected.size(); ++i)
      ASSERT_NEAR(actual[i], expected[i], 16 * std::numeric_limits<T>::epsilon() * largest) << i;
  }
};

using Precisions = testing::Types<float, double>;
TYPED_TEST_SUITE(Cufft, Precisions);

TYPED_TEST(Cufft, EveryShortLength) {
  for (int n = 1; n <= 70; ++n)
    this->expectLikeFftw({n}, this->between(1, 3));
}

TYPED_TEST(Cufft, RandomShapes) {
  for (int round = 0; round < 60; ++round) {
    std::vector<int> sizes(this->between(1, 3));
    for (int &size : sizes)
      size = this->between(1, std::array{600, 45, 12}[sizes.size() - 1]);
    this->expectLikeFftw(sizes, this->between(1, 3));
  }
}

TYPED_TEST(Cufft, WholeWarps) {
  for (const auto &sizes : std::vector<std::vector<int>>{{1024}, {480}, {2048}, {30, 64}, {37, 32}})
    for (int round = 0; round < 4; ++round)
      this->expectLikeFftw(sizes, 2, false);
}

TYPED_TEST(Cufft, SeveralChunks) {
  this->expectLikeFftw({512}, 131, false);
  this->expectLikeFftw({67, 300}, 1, false);
}

TEST(Fft, ScalesAlongAnyAxesOfManyWithGaps) {
  constexpr size_t kElements = size_t{1} << kMaxRank;
  const DeviceArray<std::complex<double>> x(std::vector<std::complex<double>>(kElements, {1, -2}));
  const DeviceArray<std::complex<double>> y{std::vector<std::complex<double>>(4 * kElements)};
  const Dims shape = {2, 2, 2, 2, 2, 2, 2, 8};
  const Tensor constant(x.data(), shape, {1, 2, 4, 8, 16, 32, 64, 0});
  EXPECT_RUNS(Fft{.x = constant, .y = y.tensor(shape), .axes = {-1}, .scale = 0.5});
  const auto result = y.read();
  for (size_t i = 0; i < result.size(); ++i)
    ASSERT_EQ(result[i], i % 8 ? 0 : std::complex<double>(4, -8)) << i;
}

TEST(Fft, Refusals) {
  const Tensor x(DType::Complex64, {4, 3});
  const auto refusalOf = [](Fft op) { return infer(op).message; };
  EXPECT_EQ(refusalOf({x, {}, {0, -2}}), "fft: 'axes' names axis 0 twice");
  EXPECT_EQ(refusalOf({x, {}, {1}, true, 6}),
            "fft: 'real_length' is 6, but the spectrum has 3 elements");
  EXPECT_EQ(refusalOf({Tensor(DType::Float32, {2, 0}), {}, {}}),
            "fft: 'x' has no elements along axis 1");
}

} // namespace
