// Heat spreads over a plate whose halves lie on two devices. After each step, each device sends the
// row at the seam to the other, which keeps it as a halo. Events order the steps, so the host waits
// only at the end. Run it with VORTEX_DEVICES=2.

#include "plate.h"

#include <utility>

struct Half {
  float *before;
  float *after;
  cudaStream_t stream;
  cudaEvent_t sent;
};

Half makeHalf(const Plate &plate, int device) {
  CHECK(cudaSetDevice(device));
  Half half{upload(plate, device), upload(plate, device)};
  CHECK(cudaStreamCreate(&half.stream));
  CHECK(cudaEventCreateWithFlags(&half.sent, cudaEventDisableTiming));
  CHECK(cudaDeviceSynchronize());
  return half;
}

void step(Half (&halves)[2]) {
  for (int device : {0, 1}) {
    const Half &own = halves[device];
    const int other = 1 - device;
    CHECK(cudaSetDevice(device));
    spread<<<kRows, kWidth, 0, own.stream>>>(own.before, own.after);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyPeerAsync(haloOf(halves[other].after, other), other, seamOf(own.after, device),
                              device, kRowBytes, own.stream));
    CHECK(cudaEventRecord(own.sent, own.stream));
  }
  for (int device : {0, 1}) {
    CHECK(cudaStreamWaitEvent(halves[device].stream, halves[1 - device].sent));
    std::swap(halves[device].before, halves[device].after);
  }
}

int main() {
  int devices = 0;
  CHECK(cudaGetDeviceCount(&devices));
  if (devices < 2) {
    std::fprintf(stderr, "this example needs two devices; set VORTEX_DEVICES=2\n");
    return EXIT_FAILURE;
  }

  Plate plate = startingPlate();
  Half halves[2] = {makeHalf(plate, 0), makeHalf(plate, 1)};
  for (int round = 0; round < kSteps; ++round)
    step(halves);
  for (int device : {0, 1}) {
    CHECK(cudaStreamSynchronize(halves[device].stream));
    download(plate, device, halves[device].before);
  }
  for (const Half &half : halves) {
    CHECK(cudaFree(half.before));
    CHECK(cudaFree(half.after));
    CHECK(cudaEventDestroy(half.sent));
    CHECK(cudaStreamDestroy(half.stream));
  }
  return report(plate);
}
