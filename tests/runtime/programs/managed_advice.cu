// Advice about managed memory is read back by the page, and only where all pages agree.
#include "check.h"

constexpr size_t kPage = 4096;

static char *memory;

static void show(const char *what, size_t firstPage, size_t pages) {
  int readMostly, preferred, prefetched, accessors[3];
  void *data[] = {&readMostly, &preferred, &prefetched, accessors};
  size_t sizes[] = {4, 4, 4, sizeof accessors};
  cudaMemRangeAttribute attributes[] = {
      cudaMemRangeAttributeReadMostly, cudaMemRangeAttributePreferredLocation,
      cudaMemRangeAttributeLastPrefetchLocation, cudaMemRangeAttributeAccessedBy};
  CHECK(cudaMemRangeGetAttributes(data, sizes, attributes, 4, memory + firstPage * kPage,
                                  pages * kPage));
  printf("%s: read mostly %d, preferred %d, prefetched %d, accessed by %d %d %d\n", what,
         readMostly, preferred, prefetched, accessors[0], accessors[1], accessors[2]);
}

int main() {
  const cudaMemLocation device{cudaMemLocationTypeDevice, 0}, host{cudaMemLocationTypeHost, 0};
  CHECK(cudaMallocManaged(&memory, 8 * kPage));
  show("new", 0, 8);

  CHECK(cudaMemAdvise(memory + kPage + 1, kPage, cudaMemAdviseSetReadMostly, device));
  show("the pages touched", 1, 2);
  show("one more", 1, 3);

  CHECK(cudaMemAdvise(memory, 8 * kPage, cudaMemAdviseSetPreferredLocation, device));
  CHECK(cudaMemAdvise(memory + 6 * kPage, kPage, cudaMemAdviseSetPreferredLocation, host));
  CHECK(cudaMemAdvise(memory, 8 * kPage, cudaMemAdviseSetAccessedBy, device));
  CHECK(cudaMemAdvise(memory + 4 * kPage, 4 * kPage, cudaMemAdviseSetAccessedBy, host));
  CHECK(cudaMemPrefetchAsync(memory + 4 * kPage, 2 * kPage, device, 0));
  CHECK(cudaDeviceSynchronize());
  show("all", 0, 8);
  show("prefetched", 4, 2);
  show("on the host", 6, 1);

  CHECK(cudaMemAdvise(memory, 8 * kPage, cudaMemAdviseUnsetReadMostly, device));
  CHECK(cudaMemAdvise(memory, 8 * kPage, cudaMemAdviseUnsetPreferredLocation, device));
  CHECK(cudaMemAdvise(memory, 8 * kPage, cudaMemAdviseUnsetAccessedBy, device));
  show("withdrawn", 1, 1);
}
