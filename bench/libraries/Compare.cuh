// Prints the time of a piece of work on the device and of its counterpart on the host.
#pragma once

#include "../simx/Timing.cuh"

template <class OnDevice, class OnHost>
void compare(const char *name, OnDevice onDevice, OnHost onHost) {
  const Time device = timeOf([&] {
    onDevice();
    require(cudaDeviceSynchronize(), name);
  });
  const Time host = timeOf(onHost);
  std::printf("%s: %.2f s wall, %.2f s CPU, %.1f times the host's %.2f s\n", name, device.wall,
              device.cpu, device.cpu / host.cpu, host.cpu);
}
