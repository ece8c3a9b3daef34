// Lanes that add floats to the same addresses. Whatever order they take, the values that they find
// must form one chain of rounded sums. The program checks itself.
#include "Support.h"

#include <algorithm>
#include <cmath>
#include <random>

constexpr int kThreads = 96;

template <class T> struct Add {
  int cell; ///< Negative for a lane that takes no part.
  T addend;
  T found;
};

template <class T> __global__ void add(T *cells, Add<T> *adds, bool isInShared) {
  __shared__ T shared[kThreads];
  shared[threadIdx.x] = cells[threadIdx.x];
  __syncthreads();
  Add<T> &own = adds[threadIdx.x];
  if (own.cell >= 0)
    own.found = atomicAdd(isInShared ? &shared[own.cell] : &cells[own.cell], own.addend);
  __syncthreads();
  if (isInShared)
    cells[threadIdx.x] = shared[threadIdx.x];
}

/// The addends are positive, so the order of the additions is that of what they found.
template <class T> bool formsChains(std::vector<Add<T>> adds, T start, std::vector<T> cells) {
  std::sort(adds.begin(), adds.end(), [](auto a, auto b) { return a.found < b.found; });
  std::vector<T> sums(kThreads, start);
  for (const Add<T> &add : adds) {
    if (add.cell >= 0 && add.found != sums[add.cell])
      return false;
    if (add.cell >= 0)
      sums[add.cell] += add.addend;
  }
  return sums == cells;
}

template <class T> void test(const char *name) {
  std::mt19937 random(1);
  int chains = 0;
  for (int round = 0; round < 24; ++round) {
    const int cellCount = round % 3 == 2 ? 1 + round / 3 : 1;
    const unsigned percentAbsent = round / 6 * 25;
    std::vector<Add<T>> adds(kThreads);
    for (Add<T> &add : adds)
      add = {random() % 100 < percentAbsent ? -1 : int(random() % cellCount),
             T(0.1) + T(random()) / T(3e9), 0};
    const T start = round % 4 == 0 ? T(-0.0) : T(1) / 3;
    DeviceArray<T> cells(std::vector<T>(kThreads, start));
    DeviceArray<Add<T>> onDevice(adds);
    add<<<1, kThreads>>>(cells.data(), onDevice.data(), round % 2);
    chains += formsChains(onDevice.fetch(), start, cells.fetch());
  }

  // No sum has the bits of this NaN, so a lane must be able to start from exactly what it saw.
  DeviceArray<T> cells(std::vector<T>(kThreads, -T(NAN)));
  DeviceArray<Add<T>> adds(std::vector<Add<T>>(kThreads, {0, 1, 0}));
  add<<<1, kThreads>>>(cells.data(), adds.data(), false);
  printf("%s: %d of 24 are chains; NaN stays: %d\n", name, chains, std::isnan(cells.fetch()[0]));
}

int main() {
  test<float>("float");
  test<double>("double");
}
