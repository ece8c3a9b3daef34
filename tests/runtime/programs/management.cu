// flags: -lnvidia-ml
// NVML names the devices that CUDA has. Only what holds for any GPU is printed.
#include <cstdio>
#include <cstring>
#include <nvml.h>

int main() {
  unsigned count = 0;
  std::printf("before the start: %s\n", nvmlErrorString(nvmlDeviceGetCount(&count)));
  std::printf("start: %s\n", nvmlErrorString(nvmlInit()));
  nvmlDeviceGetCount(&count);
  nvmlDevice_t device = nullptr;
  std::printf("past the last: %s\n", nvmlErrorString(nvmlDeviceGetHandleByIndex(count, &device)));

  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  char address[32];
  cudaDeviceGetPCIBusId(address, sizeof address, 0);
  std::printf("by address: %s\n", nvmlErrorString(nvmlDeviceGetHandleByPciBusId(address, &device)));
  nvmlDevice_t absent = nullptr;
  std::printf("no such address: %s\n",
              nvmlErrorString(nvmlDeviceGetHandleByPciBusId("00ee:ee:1e.0", &absent)));
  std::printf("CUDA's last error: %d\n", cudaGetLastError());

  char text[NVML_DEVICE_NAME_V2_BUFFER_SIZE];
  std::printf("short buffer: %s\n", nvmlErrorString(nvmlDeviceGetName(device, text, 2)));
  nvmlDeviceGetName(device, text, sizeof text);
  std::printf("same name: %d\n", std::strcmp(text, properties.name) == 0);
  nvmlDeviceGetUUID(device, text, sizeof text);
  std::printf("identity: %.4s, %zu characters\n", text, std::strlen(text));
  int major = 0, minor = -1;
  nvmlDeviceGetCudaComputeCapability(device, &major, &minor);
  std::printf("same capability: %d\n", major == properties.major && minor == properties.minor);

  nvmlMemory_t before, after;
  cudaFree(nullptr);
  nvmlDeviceGetMemoryInfo(device, &before);
  void *memory = nullptr;
  cudaMalloc(&memory, 64 << 20);
  nvmlDeviceGetMemoryInfo(device, &after);
  std::printf("memory is counted: %d\n", after.used >= before.used + (64 << 20));
  cudaFree(memory);

  std::printf("end: %s\n", nvmlErrorString(nvmlShutdown()));
  std::printf("again: %s\n", nvmlErrorString(nvmlShutdown()));
}
