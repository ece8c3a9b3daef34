// A function that the runtime lacks is named at build time.
// RUN: not vxcc %s -o %t 2>&1 | FileCheck %s
// CHECK: error: {{.*}}'cudaIpcCloseMemHandle'

int main() { return cudaIpcCloseMemHandle(nullptr); }
