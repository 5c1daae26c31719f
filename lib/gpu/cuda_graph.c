// CUDA graphs. Each is a chain of kernels, so they run in the order that a stream would give them.
#include "gpu/cuda.h"

#include <stdlib.h>

typedef struct {
  CUgraph description; // stays, since its nodes name those of the executable
  CUgraphExec executable;
  CUgraphNode nodes[];
} graph;

static void *create(th_device *device, int count) {
  graph *chain = calloc(1, sizeof *chain + sizeof(CUgraphNode) * (size_t)count);
  if (chain ? TH_CUDA_CALL_IN_CONTEXT((th_cuda *)device, cuGraphCreate, &chain->description, 0)
            : th_gpu_fail("out of memory"))
    return chain;
  free(chain);
  return NULL;
}

static bool set(th_device *device, void *data, int index, const th_gpu_launch *launch) {
  th_cuda *gpu = (th_cuda *)device;
  graph *chain = data;
  th_cuda_parameters parameters;
  th_cuda_set_parameters(&parameters, launch);
  CUDA_KERNEL_NODE_PARAMS_v2 node = {launch->kernel,
                                     {(unsigned)launch->form.groups, 1, 1},
                                     {(unsigned)launch->form.threads, 1, 1},
                                     .kernelParams = parameters.addresses};
  if (chain->executable)
    return TH_CUDA_CALL_IN_CONTEXT(gpu, cuGraphExecKernelNodeSetParams_v2, chain->executable,
                                   chain->nodes[index], &node);
  return TH_CUDA_CALL_IN_CONTEXT(gpu, cuGraphAddKernelNode_v2, &chain->nodes[index],
                                 chain->description, index ? &chain->nodes[index - 1] : NULL,
                                 index > 0, &node);
}

static bool launch(th_device *device, void *data) {
  th_cuda *gpu = (th_cuda *)device;
  graph *chain = data;
  if (!chain->executable) {
    CUgraphExec executable;
    if (!TH_CUDA_CALL_IN_CONTEXT(gpu, cuGraphInstantiateWithFlags, &executable, chain->description,
                                 0))
      return false;
    chain->executable = executable;
  }
  return TH_CUDA_CALL_IN_CONTEXT(gpu, cuGraphLaunch, chain->executable, gpu->stream);
}

static void destroy(th_device *device, void *data) {
  th_cuda *gpu = (th_cuda *)device;
  graph *chain = data;
  if (th_device_is_own(device) && chain->executable)
    TH_CUDA_FREE(gpu, gpu->api.cuGraphExecDestroy(chain->executable));
  if (th_device_is_own(device))
    TH_CUDA_FREE(gpu, gpu->api.cuGraphDestroy(chain->description));
  free(chain);
}

const th_gpu_graphs th_cuda_graphs = {create, set, launch, destroy};
