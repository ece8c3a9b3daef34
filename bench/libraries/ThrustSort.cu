// thrust::sort of a million integers, against std::sort.

#include "Compare.cuh"

#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <random>
#include <vector>

int main() {
  std::vector<int> keys(1'000'000);
  std::generate(keys.begin(), keys.end(), std::mt19937());
  thrust::device_vector<int> onDevice = keys;

  compare(
      "Thrust sort", [&] { thrust::sort(onDevice.begin(), onDevice.end()); },
      [&] { std::sort(keys.begin(), keys.end()); });

  std::vector<int> sorted(keys.size());
  thrust::copy(onDevice.begin(), onDevice.end(), sorted.begin());
  require(sorted != keys, "the comparison with the host");
}
