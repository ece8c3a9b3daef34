#include "tools/vxprof/Names.h"

#include <gtest/gtest.h>

namespace vx::prof {
namespace {

TEST(Names, LoseResultAndParameters) {
  EXPECT_EQ(plainName("_ZN12_GLOBAL__N_15scaleIfEEvPT_"), "scale<float>");
  EXPECT_EQ(plainName("_ZL4fillPi__intern__1a2b"), "fill");
  EXPECT_EQ(plainName("add_kernel"), "add_kernel");
}

TEST(Names, LoseNoMoreThanTheyMust) {
  EXPECT_EQ(abbreviated("ops::map<ops::Add, float>"), "ops::map<ops::Add, float>");
  EXPECT_EQ(abbreviated("library::version_3::detail::map<library::version_3::Add, float>"),
            "map<Add, float>");
  EXPECT_EQ(abbreviated("map<Add<std::tuple<unsigned long long, unsigned long long>>, float>"),
            "map<Add<tuple<...>>, float>");
  EXPECT_EQ(abbreviated("map<Add<int>, unsigned long long, unsigned long long, 128, true>"),
            "map<Add<...>, unsigned long long,...>");
  EXPECT_EQ(abbreviated("DeviceRadixSortExclusiveSumKernel<policy_for_keys<float>, int>"),
            "DeviceRadixSortExclusiveSumKernel<...>");
}

TEST(Names, TellKernelsApart) {
  std::vector<std::unique_ptr<Kernel>> kernels;
  for (const char *symbol : {"matmul", "_Z1fPi", "matmul", "_Z1fPf", "_Z1gv"})
    kernels.emplace_back(std::make_unique<Kernel>())->symbol = symbol;
  nameKernels(kernels);

  std::vector<std::string> labels;
  labels.reserve(kernels.size());
  for (const std::unique_ptr<Kernel> &kernel : kernels)
    labels.push_back(kernel->label);
  EXPECT_EQ(labels, (std::vector<std::string>{"matmul", "f(int*)", "matmul #2", "f(float*)", "g"}));
}

} // namespace
} // namespace vx::prof
