#include <cublas_v2.h>

int main() { return cublasXtCreate(nullptr); }
