// Writes a graph in Graphviz's language. A body is a cluster, to which a dashed edge leads.

#include "runtime/cuda/Runtime.h"

#include <fstream>

using namespace vx::cuda;

namespace {

constexpr std::pair<cudaGraphNodeType, const char *> kTypeNames[] = {
    {cudaGraphNodeTypeKernel, "kernel"},
    {cudaGraphNodeTypeMemcpy, "copy"},
    {cudaGraphNodeTypeMemset, "fill"},
    {cudaGraphNodeTypeHost, "host call"},
    {cudaGraphNodeTypeGraph, "child graph"},
    {cudaGraphNodeTypeEmpty, "empty"},
    {cudaGraphNodeTypeWaitEvent, "event wait"},
    {cudaGraphNodeTypeEventRecord, "event record"},
    {cudaGraphNodeTypeMemAlloc, "allocation"},
    {cudaGraphNodeTypeMemFree, "free"},
    {cudaGraphNodeTypeBatchMemOp, "memory operations"},
    {cudaGraphNodeTypeConditional, "conditional"}};
constexpr const char *kConditionalNames[] = {"if", "while", "switch"};

std::ostream &operator<<(std::ostream &out, dim3 size) {
  return out << '(' << size.x << ", " << size.y << ", " << size.z << ')';
}

size_t volume(const cudaExtent &bytes) { return bytes.width * bytes.height * bytes.depth; }

void writeDetails(std::ostream &out, const Task &task) {
  if (const auto *launch = std::get_if<KernelLaunch>(&task))
    out << "\\n" << launch->function->info.name << "\\n" << launch->grid << " x " << launch->block;
  if (const auto *copy = std::get_if<Copy>(&task))
    out << "\\n" << volume(copy->bytes) << " bytes to " << copy->to.pointer;
  if (const auto *fill = std::get_if<Fill>(&task))
    out << "\\n" << volume(fill->bytes) << " bytes at " << fill->to.pointer;
  if (const auto *birth = std::get_if<MemoryBirth>(&task))
    out << "\\n" << birth->size << " bytes at " << birth->pointer;
  if (const auto *death = std::get_if<MemoryDeath>(&task))
    out << "\\n" << death->pointer;
  if (const auto *conditional = std::get_if<Conditional>(&task))
    out << "\\n" << kConditionalNames[conditional->type];
}

void writeNodes(std::ostream &out, const Graph &graph) {
  for (const Node *node : graph.nodes) {
    out << 'n' << node->serial << " [label=\"" << lookUp(kTypeNames, typeOf(node->task));
    writeDetails(out, node->task);
    out << "\"];\n";
    for (const Node *dependency : node->dependencies)
      out << 'n' << dependency->serial << " -> n" << node->serial << ";\n";
    for (size_t index = 0; index < node->bodies.size(); ++index) {
      out << "subgraph cluster_" << node->serial << '_' << index << " {\n";
      writeNodes(out, *node->bodies[index]);
      out << "}\n";
      for (const Node *root : node->bodies[index]->roots)
        out << 'n' << node->serial << " -> n" << root->serial << " [style=dashed];\n";
    }
  }
}

} // namespace

// The details are written whatever the flags.
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned) {
  return api([&](Call &call) {
    const Graph &known = call.context.graphs.graphs[graph];
    require(path != nullptr);
    std::ofstream out(path);
    out << "digraph G {\n";
    writeNodes(out, known);
    out << "}\n" << std::flush;
    require(out.good(), cudaErrorOperatingSystem);
  });
}
