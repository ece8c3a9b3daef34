// A function that the runtime lacks is named at build time.
// RUN: not vxcc %s -o %t 2>&1 | FileCheck %s
// CHECK: error: {{.*}}'cudaGraphicsUnregisterResource'

int main() { return cudaGraphicsUnregisterResource(nullptr); }
