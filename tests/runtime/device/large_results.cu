// Large structs come back whole from direct, recursive, virtual and indirect calls.
#include <cstdio>

struct Table {
  char tag;
  unsigned values[4096];
  double sum;
};

__device__ __noinline__ Table make(unsigned seed) {
  Table table = {};
  table.tag = 't';
  table.values[seed % 4096] = seed;
  table.sum = seed;
  return table;
}

struct Row {
  int cells[80];
};

__device__ Row reversed(Row row, int times) {
  Row result;
  for (int i = 0; i < 80; ++i)
    result.cells[i] = row.cells[79 - i] + 1;
  return times == 1 ? result : reversed(result, times - 1);
}

struct Source {
  __device__ virtual Row row() const { return {{1, 2}}; }
};

__device__ Row (*volatile reverse)(Row, int) = reversed;

__global__ void show(unsigned seed) {
  const Table table = make(seed);
  printf("%c %u %u %g\n", table.tag, table.values[seed % 4096], table.values[0], table.sum);

  const Source source, *volatile anySource = &source;
  Row row = anySource->row();
  row = reverse(row, 3);
  printf("%d %d %d\n", row.cells[0], row.cells[78], row.cells[79]);
}

int main() {
  cudaDeviceSetLimit(cudaLimitStackSize, 100000);
  show<<<1, 1>>>(5000);
  return cudaDeviceSynchronize();
}
