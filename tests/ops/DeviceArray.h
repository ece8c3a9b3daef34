// Device memory for tests.
#pragma once

#include <vxops/Operator.h>

#include <gtest/gtest.h>

#include <memory>
#include <random>
#include <vector>

template <class T> class DeviceArray {
public:
  explicit DeviceArray(const std::vector<T> &values) : count(values.size()) {
    void *address = nullptr;
    EXPECT_EQ(cudaMalloc(&address, (count + 1) * sizeof(T)), cudaSuccess);
    memory.reset(address, cudaFree);
    EXPECT_EQ(cudaMemcpy(address, values.data(), count * sizeof(T), cudaMemcpyDefault),
              cudaSuccess);
  }

  T *data() const { return static_cast<T *>(memory.get()); }
  vx::ops::Tensor tensor(const vx::ops::Dims &shape) const { return {data(), shape}; }
  vx::ops::Tensor tensor() const { return tensor({static_cast<int64_t>(count)}); }

  std::vector<T> read() const {
    std::vector<T> values(count);
    EXPECT_EQ(cudaMemcpy(values.data(), data(), count * sizeof(T), cudaMemcpyDefault), cudaSuccess);
    return values;
  }

private:
  size_t count;
  std::shared_ptr<void> memory;
};

/// A test with a fixed sequence of random numbers.
class SeededTest : public testing::Test {
protected:
  int between(int least, int most) { return std::uniform_int_distribution(least, most)(random); }
  double real() { return std::uniform_real_distribution(-1.0, 1.0)(random); }

  template <class T> std::vector<T> reals(size_t count) {
    std::vector<T> values(count);
    for (T &value : values)
      value = static_cast<T>(real());
    return values;
  }

  std::mt19937_64 random{1}; // NOLINT(bugprone-random-generator-seed)
};

#define EXPECT_RUNS(...) EXPECT_EQ(vx::ops::run(__VA_ARGS__).message, "")
