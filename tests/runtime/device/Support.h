// What the test programs of the device library share.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    printf("%s\n", cudaGetErrorName(status));
    exit(1);
  }
}

/// Device memory that starts as zeros, or as a copy of a vector.
template <class T> class DeviceArray {
public:
  explicit DeviceArray(size_t count) : count(count) {
    check(cudaMalloc(&pointer, count * sizeof(T)));
    check(cudaMemset(pointer, 0, count * sizeof(T)));
  }
  explicit DeviceArray(const std::vector<T> &values) : DeviceArray(values.size()) {
    check(cudaMemcpy(pointer, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray &) = delete;
  DeviceArray &operator=(const DeviceArray &) = delete;
  ~DeviceArray() { cudaFree(pointer); }

  T *data() const { return pointer; }

  std::vector<T> fetch() const {
    std::vector<T> values(count);
    check(cudaGetLastError());
    check(cudaMemcpy(values.data(), pointer, count * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

private:
  T *pointer = nullptr;
  size_t count;
};
