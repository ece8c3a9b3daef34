// main KERNEL SIZE SIZE SIZE: reads two arrays of floats from the standard input, runs one kernel,
// and writes a third. An unknown kernel does all but the call, which gives the cost to subtract.

#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

int add(float *x, float *y, float *out, int32_t n);
int softmax(float *x, float *out, int32_t rows, int32_t columns);
int matmul(float *a, float *b, float *c, int32_t M, int32_t N, int32_t K);

static float first[CAPACITY], second[CAPACITY], result[CAPACITY];

int main(int argc, char **argv) {
  if (argc != 5 || read(0, first, sizeof first) != sizeof first ||
      read(0, second, sizeof second) != sizeof second)
    return 1;

  const int sizes[] = {atoi(argv[2]), atoi(argv[3]), atoi(argv[4])};
  int status = 0;
  if (argv[1][0] == 'a')
    status = add(first, second, result, sizes[0]);
  else if (argv[1][0] == 's')
    status = softmax(first, result, sizes[0], sizes[1]);
  else if (argv[1][0] == 'm')
    status = matmul(first, second, result, sizes[0], sizes[1], sizes[2]);
  return status || write(1, result, sizeof result) != sizeof result;
}
