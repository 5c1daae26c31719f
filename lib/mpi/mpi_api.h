// The part of Open MPI that tinyhlo uses, in the binary interface of libmpi.so.40, which its
// versions 3 to 5 share. A handle is the address of a variable there. A test compares this with
// mpi.h, whose types it has stand for these.
#ifndef TINYHLO_MPI_MPI_API_H
#define TINYHLO_MPI_MPI_API_H

#ifndef OPEN_MPI
typedef struct th_mpi_object *MPI_Comm, *MPI_Group, *MPI_Datatype, *MPI_Op, *MPI_Request,
    MPI_Status;
#endif

// X(name, value)
#define TH_MPI_CONSTANTS(X) X(MPI_THREAD_SERIALIZED, 2) X(MPI_PROC_NULL, -2) X(MPI_ANY_SOURCE, -1)

// X(name, variable). The last ten are in the orders of communicator.h.
#define TH_MPI_HANDLES(X)                                                                          \
  X(MPI_COMM_WORLD, ompi_mpi_comm_world)                                                           \
  X(MPI_BYTE, ompi_mpi_byte)                                                                       \
  X(MPI_SUM, ompi_mpi_op_sum)                                                                      \
  X(MPI_PROD, ompi_mpi_op_prod)                                                                    \
  X(MPI_MAX, ompi_mpi_op_max)                                                                      \
  X(MPI_MIN, ompi_mpi_op_min)                                                                      \
  X(MPI_FLOAT, ompi_mpi_float)                                                                     \
  X(MPI_DOUBLE, ompi_mpi_double)                                                                   \
  X(MPI_INT32_T, ompi_mpi_int32_t)                                                                 \
  X(MPI_INT64_T, ompi_mpi_int64_t)                                                                 \
  X(MPI_UINT32_T, ompi_mpi_uint32_t)                                                               \
  X(MPI_UINT64_T, ompi_mpi_uint64_t)

#define TH_MPI_PIECE int, MPI_Datatype

#define TH_MPI_FUNCTIONS(X)                                                                        \
  X(int, MPI_Initialized, int *)                                                                   \
  X(int, MPI_Init_thread, int *, char ***, int, int *)                                             \
  X(int, MPI_Finalize, void)                                                                       \
  X(int, MPI_Abort, MPI_Comm, int)                                                                 \
  X(int, MPI_Comm_rank, MPI_Comm, int *)                                                           \
  X(int, MPI_Comm_size, MPI_Comm, int *)                                                           \
  X(int, MPI_Comm_dup, MPI_Comm, MPI_Comm *)                                                       \
  X(int, MPI_Comm_group, MPI_Comm, MPI_Group *)                                                    \
  X(int, MPI_Group_incl, MPI_Group, int, const int *, MPI_Group *)                                 \
  X(int, MPI_Group_free, MPI_Group *)                                                              \
  X(int, MPI_Comm_create_group, MPI_Comm, MPI_Group, int, MPI_Comm *)                              \
  X(int, MPI_Allgather, const void *, TH_MPI_PIECE, void *, TH_MPI_PIECE, MPI_Comm)                \
  X(int, MPI_Alltoall, const void *, TH_MPI_PIECE, void *, TH_MPI_PIECE, MPI_Comm)                 \
  X(int, MPI_Allreduce, const void *, void *, TH_MPI_PIECE, MPI_Op, MPI_Comm)                      \
  X(int, MPI_Reduce_scatter_block, const void *, void *, TH_MPI_PIECE, MPI_Op, MPI_Comm)           \
  X(int, MPI_Reduce, const void *, void *, TH_MPI_PIECE, MPI_Op, int, MPI_Comm)                    \
  X(int, MPI_Bcast, void *, TH_MPI_PIECE, int, MPI_Comm)                                           \
  X(int, MPI_Sendrecv, const void *, TH_MPI_PIECE, int, int, void *, TH_MPI_PIECE, int, int,       \
    MPI_Comm, MPI_Status *)                                                                        \
  X(int, MPI_Isend, const void *, TH_MPI_PIECE, int, int, MPI_Comm, MPI_Request *)                 \
  X(int, MPI_Recv, void *, TH_MPI_PIECE, int, int, MPI_Comm, MPI_Status *)                         \
  X(int, MPI_Iprobe, int, int, MPI_Comm, int *, MPI_Status *)                                      \
  X(int, MPI_Ibarrier, MPI_Comm, MPI_Request *)                                                    \
  X(int, MPI_Test, MPI_Request *, int *, MPI_Status *)                                             \
  X(int, MPI_Wait, MPI_Request *, MPI_Status *)

#endif
