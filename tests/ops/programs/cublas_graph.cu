// flags: -lcublas
// The routines that take lists of matrices never wait for the stream, so a graph can hold them. The
// lists and the matrices are filled only after the capture. The program checks itself.
#include <cublas_v2.h>

#include <cstdio>

struct Data {
  float a[2][4], inverse[2][4], b[2][2];
  float *as[2], *inverses[2], *bs[2];
  int pivots[4], info[2];
};

int main() {
  Data *data = nullptr;
  cudaMallocManaged(&data, sizeof(Data));
  *data = {};
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSetStream(handle, stream);

  const float two = 2;
  int failures = 0, wrongParameter = 0;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  failures += cublasSmatinvBatched(handle, 2, data->as, 2, data->inverses, 2, data->info, 2);
  failures += cublasSgetrfBatched(handle, 2, data->as, 2, data->pivots, data->info, 2);
  failures += cublasSgetrsBatched(handle, CUBLAS_OP_N, 2, 1, data->as, 2, data->pivots, data->bs, 2,
                                  &wrongParameter, 2);
  failures += cublasStrsmBatched(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N,
                                 CUBLAS_DIAG_NON_UNIT, 2, 1, &two, data->as, 2, data->bs, 2, 2);
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  failures += cudaStreamEndCapture(stream, &graph);
  failures += cudaGraphInstantiate(&executable, graph, 0);

  *data = {.a = {{2, 0, 1, 4}, {0, 1, 2, 0}},
           .b = {{4, 8}, {6, 5}},
           .as = {data->a[1], data->a[0]},
           .inverses = {data->inverse[1], data->inverse[0]},
           .bs = {data->b[1], data->b[0]}};
  failures += cudaGraphLaunch(executable, stream);
  failures += cudaStreamSynchronize(stream);
  printf("failures: %d\n", failures);
  for (int index = 0; index < 2; ++index) {
    const float *inverse = data->inverse[index];
    printf("inverse %g %g %g %g, solution %g %g\n", inverse[0] + 0, inverse[1] + 0, inverse[2] + 0,
           inverse[3] + 0, data->b[index][0], data->b[index][1]);
  }
}
