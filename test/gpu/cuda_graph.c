// The stand-in's graphs. A node copies its arguments when it is given them, and an executable its
// nodes when it is made.
#include "cuda.h"

typedef struct {
  CUDA_KERNEL_NODE_PARAMS_v2 launch;
  CUdeviceptr values[512];
} node;

// A node's handle is its number, from 1.
typedef struct graph {
  node *nodes;
  size_t count;
  int executables;
  struct graph *origin; // of an executable
} graph;

static void fill(node *filled, const CUDA_KERNEL_NODE_PARAMS_v2 *given) {
  filled->launch = *given;
  for (int i = 0; i < ((const kernel *)given->func)->parameter_count; i++)
    filled->values[i] = *(CUdeviceptr *)given->kernelParams[i];
}

static CUresult destroy(graph *destroyed) {
  free(destroyed->nodes);
  free(destroyed);
  objects--;
  return 0;
}

CUresult cuGraphCreate(CUgraph *made, unsigned flags) {
  IN_CONTEXT(OUT_OF_MEMORY);
  require(!flags, "a graph's flags are 0");
  *made = calloc(1, sizeof(graph));
  objects++;
  return 0;
}

CUresult cuGraphDestroy(CUgraph description) {
  require(!((graph *)description)->executables, "a graph lasts while its nodes may be named");
  return destroy((graph *)description);
}

CUresult cuGraphAddKernelNode_v2(CUgraphNode *made, CUgraph description, const CUgraphNode *before,
                                 size_t count, const CUDA_KERNEL_NODE_PARAMS_v2 *launch) {
  IN_CONTEXT(OUT_OF_MEMORY);
  graph *chain = (graph *)description;
  require(chain->count ? count == 1 && (size_t)*before == chain->count : !count,
          "each node waits for the one before it");
  node *nodes = realloc(chain->nodes, ++chain->count * sizeof *nodes);
  require(nodes, "the host has memory");
  chain->nodes = nodes;
  fill(&nodes[chain->count - 1], launch);
  *made = (CUgraphNode)chain->count;
  return 0;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *made, CUgraph description,
                                     unsigned long long flags) {
  IN_CONTEXT(OUT_OF_MEMORY);
  require(!flags, "an executable needs no flags");
  graph *origin = (graph *)description, *copy = malloc(sizeof *copy);
  size_t size = origin->count * sizeof(node);
  *copy = (graph){memcpy(malloc(size), origin->nodes, size), origin->count, .origin = origin};
  *made = (CUgraphExec)copy;
  origin->executables++;
  objects++;
  return 0;
}

CUresult cuGraphExecKernelNodeSetParams_v2(CUgraphExec executable, CUgraphNode handle,
                                           const CUDA_KERNEL_NODE_PARAMS_v2 *launch) {
  IN_CONTEXT(UNKNOWN);
  graph *chain = (graph *)executable;
  require(chain->origin && (size_t)handle - 1 < chain->count, "the node is the executable's");
  fill(&chain->nodes[(size_t)handle - 1], launch);
  return 0;
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  ((graph *)executable)->origin->executables--;
  return destroy((graph *)executable);
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  IN_CONTEXT(UNKNOWN);
  graph *chain = (graph *)executable;
  require(chain->origin && stream, "an executable is launched on a stream");
  for (node *next = chain->nodes; next < chain->nodes + chain->count; next++) {
    void *addresses[512];
    for (int i = 0; i < 512; i++)
      addresses[i] = &next->values[i];
    CUDA_KERNEL_NODE_PARAMS_v2 launch = next->launch;
    launch.kernelParams = addresses;
    run_kernel(&launch);
  }
  return 0;
}
