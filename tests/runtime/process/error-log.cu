// RUN: vxcc %s -o %t
// RUN: %t | FileCheck %s
// CHECK:      told: {{.*}}101 (cudaErrorInvalidDevice)
// CHECK-NEXT: since:
// CHECK-NEXT: 101 (cudaErrorInvalidDevice)
// CHECK-NEXT: 1 (cudaErrorInvalidValue)
// CHECK-NEXT: then 0 bytes
// CHECK-NEXT: 100 lines kept

#include <algorithm>
#include <cstdio>

static void tell(void *, cudaLogLevel, char *message, size_t) { printf("told: %s\n", message); }

int main() {
  cudaEventQuery(nullptr);
  cudaLogIterator next;
  cudaLogsCurrent(&next, 0);
  cudaLogsCallbackHandle handle;
  cudaLogsRegisterCallback(tell, nullptr, &handle);
  cudaSetDevice(99);
  cudaLogsUnregisterCallback(handle);
  cudaMalloc(nullptr, 1);

  static char text[25600];
  size_t size = sizeof text;
  cudaLogsDumpToMemory(&next, text, &size, 0);
  printf("since:\n%s", text);
  cudaLogsDumpToMemory(&next, text, &size, 0);
  printf("then %zu bytes\n", size);

  for (int count = 0; count < 200; ++count)
    cudaSetDevice(99);
  size = sizeof text;
  cudaLogsDumpToMemory(nullptr, text, &size, 0);
  printf("%td lines kept\n", std::count(text, text + size, '\n'));
}
