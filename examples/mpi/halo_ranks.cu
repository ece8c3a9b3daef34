// flags: -ccbin mpicxx
// Heat spreads over a plate whose halves belong to two MPI ranks, each with a device of its own.
// After each step they swap the rows at the seam. These go through the host, since an MPI that was
// built without CUDA cannot reach device memory. Run it with mpirun -n 2.

#include "../devices/plate.h"

#include <mpi.h>
#include <utility>

void swapSeams(float *grid, int rank) {
  constexpr int kTag = 0;
  const int other = 1 - rank;
  float row[kWidth];
  CHECK(cudaMemcpy(row, seamOf(grid, rank), kRowBytes, cudaMemcpyDeviceToHost));
  MPI_Sendrecv_replace(row, kWidth, MPI_FLOAT, other, kTag, other, kTag, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
  CHECK(cudaMemcpy(haloOf(grid, rank), row, kRowBytes, cudaMemcpyHostToDevice));
}

Plate solve(int rank) {
  Plate plate = startingPlate();
  float *before = upload(plate, rank);
  float *after = upload(plate, rank);
  for (int round = 0; round < kSteps; ++round) {
    spread<<<kRows, kWidth>>>(before, after);
    CHECK(cudaGetLastError());
    swapSeams(after, rank);
    std::swap(before, after);
  }
  download(plate, rank, before);
  CHECK(cudaFree(before));
  CHECK(cudaFree(after));
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, &plate[kWidth], kRows * kWidth, MPI_FLOAT,
                MPI_COMM_WORLD);
  return plate;
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks != 2) {
    std::fprintf(stderr, "this example needs two ranks; run it with mpirun -n 2\n");
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  }

  const Plate plate = solve(rank);
  MPI_Finalize();
  return rank == 0 ? report(plate) : EXIT_SUCCESS;
}
