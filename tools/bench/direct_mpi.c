// The peer of compare_devices.py: MPI's all_reduce, with nothing around it.
#include <mpi.h>

__attribute__((visibility("default"))) void all_reduce(float *x, float *y, int count, int rounds);

void all_reduce(float *x, float *y, int count, int rounds) {
  for (int i = 0; i < rounds; i++)
    MPI_Allreduce(i % 2 ? y : x, i % 2 ? x : y, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
}
