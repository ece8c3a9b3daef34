// flags: -lcurand
// The sequences and statuses of cuRAND's host API. The expected output is that of CUDA 13.0 on an
// H200.
#include "Printing.h"

#include <curand.h>

constexpr size_t kMany = 600002; // Each generator comes round to its first stream again.
constexpr unsigned long long kSeed = 0x123456789ABCDEF;

curandGenerator_t g;
unsigned *words;
float *floats;
double *doubles;

/// Integers and uniform numbers are exact, so all their bits count.
void printHash(size_t count) {
  cudaDeviceSynchronize();
  unsigned hash = 0;
  for (size_t i = 0; i < count; ++i)
    hash = hash * 1000003 + words[i];
  std::printf(" %08x", hash);
}

/// Where a call starts depends on the kinds and the lengths of those before it.
void drawEveryKind(size_t count) {
  curandGenerate(g, words, count + 1);
  printHash(count + 1);
  curandGenerateUniformDouble(g, doubles, count + 1);
  printHash(2 * (count + 1));
  curandGenerateUniform(g, floats, count + 1);
  printHash(count + 1);
  curandGenerateNormal(g, floats, count, 1, 2);
  print(floats + count - 4, 4);
  curandGenerateNormalDouble(g, doubles, count, 1, 2);
  print(doubles + count - 4, 4, 8);
  curandGenerateLogNormal(g, floats, count, 0, 0.5F);
  print(floats + count - 4, 4);
  curandGenerateLogNormalDouble(g, doubles, count, 0, 0.5);
  print(doubles + count - 4, 4, 8);
}

/// cuRAND's Philox loses its offset with a new seed.
void reseed(curandRngType_t type, unsigned long long seed) {
  curandSetPseudoRandomGeneratorSeed(g, seed);
  if (type == CURAND_RNG_PSEUDO_PHILOX4_32_10)
    curandSetGeneratorOffset(g, 45);
}

void sequences(curandRngType_t type) {
  std::printf("type %d\n", type);
  curandCreateGenerator(&g, type);
  drawEveryKind(6);
  reseed(type, kSeed);
  drawEveryKind(kMany);
  drawEveryKind(4);
  curandSetGeneratorOffset(g, 0xFEDCBA987654321);
  drawEveryKind(10);
  reseed(type, 5);
  drawEveryKind(4);
  curandSetGeneratorOffset(g, 99);
  SHOW(curandGenerateSeeds(g));
  drawEveryKind(4);
  for (const int order : {100, 103, 201}) {
    std::printf("order %d: %d", order, curandSetGeneratorOrdering(g, curandOrdering_t(order)));
    curandSetGeneratorOffset(g, 7);
    curandGenerate(g, words, kMany);
    printHash(kMany);
    std::printf("\n");
  }
  curandDestroyGenerator(g);

  unsigned onHost[3];
  curandCreateGeneratorHost(&g, type);
  curandGenerate(g, onHost, 3);
  print(onHost, 3, 0);
  curandDestroyGenerator(g);
}

void statuses() {
  SHOW(curandCreateGenerator(&g, curandRngType_t(7)));
  SHOW(curandGenerate(nullptr, words, 4));
  SHOW(curandSetPseudoRandomGeneratorSeed(nullptr, 1));
  SHOW(curandDestroyGenerator(nullptr));
  for (const curandRngType_t type :
       {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    SHOW(curandCreateGenerator(&g, type));
    SHOW(curandGenerate(g, words, 0));
    SHOW(curandGenerateNormal(g, floats, 3, 0, 1));
    SHOW(curandGenerateLogNormalDouble(g, doubles, 1, 0, 1));
    SHOW(curandGenerateNormal(g, floats, 2, 0, -1));
    SHOW(curandGenerateLongLong(g, reinterpret_cast<unsigned long long *>(words), 2));
    SHOW(curandSetQuasiRandomGeneratorDimensions(g, 2));
    SHOW(curandSetGeneratorOrdering(g, curandOrdering_t(5)));
    SHOW(curandDestroyGenerator(g));
  }
}

int main() {
  std::setbuf(stdout, nullptr);
  cudaMallocManaged(&doubles, (kMany + 1) * sizeof(double));
  words = reinterpret_cast<unsigned *>(doubles);
  floats = reinterpret_cast<float *>(doubles);
  sequences(CURAND_RNG_PSEUDO_XORWOW);
  sequences(CURAND_RNG_PSEUDO_MRG32K3A);
  sequences(CURAND_RNG_PSEUDO_PHILOX4_32_10);
  statuses();
}
