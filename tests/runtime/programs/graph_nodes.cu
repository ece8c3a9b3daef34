// Reading and changing nodes, edges with data, updates, user objects, and graphs as text.
#include "graph_check.h"

#include <atomic>
#include <cstring>
#include <unistd.h>

__device__ int variable;

static void transfers() {
  cudaGraph_t graph = newGraph();
  static int host[2] = {4, 5};
  cudaGraphNode_t in, out, fill;
  const cudaMemcpyKind any = cudaMemcpyDefault;
  CHECK(cudaGraphAddMemcpyNodeToSymbol(&in, graph, nullptr, 0, variable, host, 4, 0, any));
  CHECK(cudaGraphAddMemcpyNodeFromSymbol(&out, graph, &in, 1, number, variable, 4, 0, any));
  SHOW(cudaGraphMemcpyNodeSetParamsToSymbol(in, variable, host, 4, 4, any));
  cudaGraphNodeParams generic = {cudaGraphNodeTypeMemset};
  generic.memset.dst = (char *)number + 1;
  generic.memset.elementSize = generic.memset.width = generic.memset.height = 1;
  CHECK(cudaGraphAddNode(&fill, graph, &out, nullptr, 1, &generic));
  cudaGraphExec_t exec = instantiated(graph);
  run("through a symbol", exec);
  CHECK(cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, in, variable, host + 1, 4, 0, any));
  generic.memset.value = 1;
  CHECK(cudaGraphExecNodeSetParams(exec, fill, &generic));
  run("changed", exec);
  SHOW(cudaGraphNodeSetParams(in, &generic));

  cudaMemcpy3DParms copy;
  CHECK(cudaGraphMemcpyNodeSetParams1D(out, number, host, 3, cudaMemcpyHostToDevice));
  CHECK(cudaGraphMemcpyNodeGetParams(out, &copy));
  printf("copy of %zu x %zu x %zu: %d %d\n", copy.extent.width, copy.extent.height,
         copy.extent.depth, copy.dstPtr.ptr == number, copy.srcPtr.ptr == host);
  cudaMemsetParams set;
  CHECK(cudaGraphMemsetNodeGetParams(fill, &set));
  printf("fill of %zu x %u with %u\n", set.width, set.elementSize, set.value);
  SHOW(cudaGraphMemsetNodeGetParams(out, &set));
}

static void children() {
  cudaGraph_t inner = newGraph(), outer = newGraph(), embedded, clone;
  cudaGraphNode_t child, found;
  addAppend(inner, 1);
  CHECK(cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, inner));
  cudaGraphNode_t last = addAppend(outer, 3, child);
  CHECK(cudaGraphChildGraphNodeGetGraph(child, &embedded));
  size_t count = 1;
  CHECK(cudaGraphGetNodes(embedded, &found, &count));
  addAppend(embedded, 2, found);
  cudaGraphExec_t exec = instantiated(outer);
  run("embedded graph changed", exec);
  SHOW(cudaGraphExecChildGraphNodeSetParams(exec, child, inner));
  cudaGraph_t other = newGraph();
  addAppend(other, 8, addAppend(other, 7));
  SHOW(cudaGraphExecChildGraphNodeSetParams(exec, child, other));
  run("child replaced", exec);

  unsigned isEnabled;
  SHOW(cudaGraphNodeSetEnabled(exec, child, 0));
  CHECK(cudaGraphNodeSetEnabled(exec, last, 0));
  run("last disabled", exec);
  cudaGraphExecUpdateResultInfo update;
  CHECK(cudaGraphExecUpdate(exec, outer, &update));
  CHECK(cudaGraphNodeGetEnabled(exec, last, &isEnabled));
  run(isEnabled ? "updated and enabled" : "updated and still disabled", exec);

  CHECK(cudaGraphClone(&clone, outer));
  SHOW(cudaGraphNodeFindInClone(&found, last, clone));
  SHOW(cudaGraphDestroyNode(found));
  SHOW(cudaGraphNodeFindInClone(&found, last, clone));
  SHOW(cudaGraphNodeFindInClone(&found, last, inner));
  SHOW(cudaGraphDestroy(embedded));
}

static void events() {
  cudaGraph_t graph = newGraph();
  cudaEvent_t one, two, got;
  cudaGraphNode_t record, wait, host;
  CHECK(cudaEventCreate(&one));
  CHECK(cudaEventCreate(&two));
  CHECK(cudaGraphAddEventRecordNode(&record, graph, nullptr, 0, one));
  CHECK(cudaGraphAddEventWaitNode(&wait, graph, &record, 1, one));
  cudaHostNodeParams call = {[](void *text) { puts((char *)text); }, (void *)"called"};
  CHECK(cudaGraphAddHostNode(&host, graph, &wait, 1, &call));
  CHECK(cudaGraphHostNodeGetParams(host, &call));
  printf("will say %s\n", (char *)call.userData);
  CHECK(cudaGraphEventWaitNodeSetEvent(wait, two));
  CHECK(cudaGraphEventWaitNodeGetEvent(wait, &got));
  printf("waits for the second: %d\n", got == two);
  SHOW(cudaGraphEventRecordNodeGetEvent(wait, &got));
  cudaGraphExec_t exec = instantiated(graph);
  CHECK(cudaGraphExecEventRecordNodeSetEvent(exec, record, two));
  run("events", exec);
  float ms;
  SHOW(cudaEventElapsedTime(&ms, one, one));
  SHOW(cudaEventElapsedTime(&ms, two, two));
}

static void edgesAndAttributes() {
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t first = addAppend(graph, 1), second = addAppend(graph, 2), empty, from, to;
  CHECK(cudaGraphAddEmptyNode(&empty, graph, nullptr, 0));
  cudaGraphEdgeData data = {}, got;
  data.from_port = cudaGraphKernelNodePortProgrammatic;
  data.type = cudaGraphDependencyTypeProgrammatic;
  SHOW(cudaGraphAddDependencies(graph, &empty, &second, &data, 1));
  SHOW(cudaGraphAddDependencies(graph, &first, &second, &data, 1));
  size_t count = 1;
  SHOW(cudaGraphGetEdges(graph, &from, &to, nullptr, &count));
  SHOW(cudaGraphGetEdges(graph, &from, &to, &got, &count));
  printf("port %d, type %d\n", got.from_port, got.type);
  SHOW(cudaGraphNodeGetDependencies(second, &from, nullptr, &count));
  SHOW(cudaGraphNodeGetDependentNodes(first, &to, &got, &count));
  SHOW(cudaGraphRemoveDependencies(graph, &first, &second, &data, 1));

  cudaKernelNodeAttrValue value = {};
  value.priority = -1;
  CHECK(cudaGraphKernelNodeSetAttribute(first, cudaKernelNodeAttributePriority, &value));
  value.cooperative = 1;
  CHECK(cudaGraphKernelNodeSetAttribute(first, cudaKernelNodeAttributeCooperative, &value));
  SHOW(cudaGraphKernelNodeSetAttribute(empty, cudaKernelNodeAttributeCooperative, &value));
  CHECK(cudaGraphKernelNodeGetAttribute(first, cudaKernelNodeAttributePriority, &value));
  printf("priority %d\n", value.priority);
  SHOW(cudaGraphKernelNodeCopyAttributes(second, first));
  for (cudaGraphNode_t node : {first, second}) {
    CHECK(cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributePriority, &value));
    printf("priority %d\n", value.priority);
  }

  char path[] = "/tmp/graph-XXXXXX", text[4096] = {};
  const int file = mkstemp(path);
  CHECK(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
  SHOW(cudaGraphDebugDotPrint(graph, path, 0));
  const bool isRead = read(file, text, sizeof text - 1) > 0;
  printf("dot: %d\n",
         isRead && strstr(text, "digraph") && strstr(text, "append") && strstr(text, "->"));
  unlink(path);
  SHOW(cudaGraphDebugDotPrint(graph, "/absent/graph.dot", 0));
}

static void tryUpdate(const char *what, cudaGraphExec_t exec, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo info;
  const cudaError_t status = cudaGraphExecUpdate(exec, graph, &info);
  printf("%s: %d, because %d, %s\n", what, status, info.result, info.errorNode ? "at a node" : "-");
}

static void updates() {
  cudaGraph_t chain = newGraph(), backwards = newGraph(), apart = newGraph(), mixed = newGraph();
  addAppend(chain, 2, addAppend(chain, 1));
  cudaGraphInstantiateParams params = {};
  params.flags = cudaGraphInstantiateFlagUpload | cudaGraphInstantiateFlagUseNodePriority;
  params.uploadStream = stream;
  cudaGraphExec_t exec;
  SHOW(cudaGraphInstantiateWithParams(&exec, chain, &params));
  unsigned long long flags;
  CHECK(cudaGraphExecGetFlags(exec, &flags));
  printf("result %d, flags %llu\n", params.result_out, flags);
  cudaGraphNode_t last = addAppend(backwards, 4), first = addAppend(backwards, 3), empty;
  CHECK(cudaGraphAddDependencies(backwards, &first, &last, nullptr, 1));
  tryUpdate("made backwards", exec, backwards);
  run("then", exec);
  addAppend(apart, 1);
  tryUpdate("fewer nodes", exec, apart);
  addAppend(apart, 2);
  tryUpdate("no edge", exec, apart);
  CHECK(cudaGraphAddEmptyNode(&empty, mixed, nullptr, 0));
  addAppend(mixed, 1, empty);
  tryUpdate("another type", exec, mixed);
  CHECK(cudaGraphAddDependencies(backwards, &last, &first, nullptr, 1));
  SHOW(cudaGraphInstantiateWithParams(&exec, backwards, &params));
  printf("result %d\n", params.result_out);
}

static std::atomic<int> destroyed;

static void userObjects() {
  cudaUserObject_t object;
  const cudaHostFn_t destroy = [](void *) { ++destroyed; };
  SHOW(cudaUserObjectCreate(&object, nullptr, destroy, 1, 0));
  SHOW(cudaUserObjectCreate(&object, nullptr, destroy, 0, cudaUserObjectNoDestructorSync));
  CHECK(cudaUserObjectCreate(&object, nullptr, destroy, 1, cudaUserObjectNoDestructorSync));
  cudaGraph_t graph = newGraph(), clone;
  addAppend(graph, 1);
  CHECK(cudaUserObjectRetain(object, 2));
  CHECK(cudaGraphRetainUserObject(graph, object, 2, cudaGraphUserObjectMove));
  CHECK(cudaGraphReleaseUserObject(graph, object, 1));
  CHECK(cudaUserObjectRelease(object, 1));
  CHECK(cudaGraphClone(&clone, graph));
  CHECK(cudaGraphDestroy(graph));
  cudaGraphExec_t exec = instantiated(clone);
  CHECK(cudaGraphDestroy(clone));
  run("kept by the executable", exec);
  printf("destroyed %d\n", destroyed.load());
  CHECK(cudaGraphExecDestroy(exec));
  for (int naps = 0; !destroyed && naps < 10000; ++naps)
    usleep(1000);
  printf("destroyed %d\n", destroyed.load());
}

static void graphBeingCaptured() {
  cudaGraph_t graph, clone;
  cudaGraphExec_t exec;
  cudaStreamCaptureStatus status;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, stream>>>(number, 1);
  CHECK(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph));
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  SHOW(cudaGraphDestroy(graph));
  SHOW(cudaStreamEndCapture(stream, &graph));
}

int main() {
  setUp();
  transfers();
  children();
  events();
  edgesAndAttributes();
  updates();
  userObjects();
  graphBeingCaptured();
}
