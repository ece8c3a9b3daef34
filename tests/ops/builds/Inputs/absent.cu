#include <cublas_v2.h>

int main() { return cublasSgbmv(nullptr); }
