// One step of work, checked and with its arguments copied. A stream runs it, or a graph keeps it.
#pragma once

#include "runtime/cuda/Programs.h"

#include <cuda.h>

#include <functional>
#include <optional>
#include <span>
#include <variant>

namespace vx::cuda {

struct Context;

struct Nothing {};

struct KernelLaunch {
  std::shared_ptr<Function> function;
  const void *entry = nullptr; ///< As the program named the kernel.
  dim3 grid;
  dim3 block;
  size_t sharedBytes = 0;
  bool isCooperative = false;
  std::vector<uint8_t> arguments = {};
};

inline bool isEmpty(const cudaExtent &bytes) {
  return !bytes.width || !bytes.height || !bytes.depth;
}

/// The first byte of a box in pitched memory.
struct Location {
  BufferRef buffer; ///< None for pageable host memory.
  uint64_t offset = 0;
  void *pointer = nullptr;
  size_t rowPitch = 0;
  size_t slicePitch = 0;
  bool isOnDevice = false;
  bool synchronizesCopies = false; ///< Even a plain call that stays on the device waits.
};

struct Copy {
  Location to;
  Location from;
  cudaExtent bytes;
  /// Holds `from`, if that is the runtime's copy of the program's bytes.
  std::shared_ptr<void> staging = nullptr;
};

struct Fill {
  Location to;
  cudaExtent bytes;
  uint32_t value = 0;
  uint32_t valueBytes = 1;
};

struct WordOperation {
  Location word;
  uint32_t bytes = 0;
  uint64_t value = 0;
  std::optional<vx_condition_e> awaited; ///< None for a write.
};

struct WordOperations {
  std::vector<WordOperation> steps;
  std::vector<CUstreamBatchMemOpParams> params; ///< As the program gave them.
};

struct HostCall {
  std::function<void(cudaError_t status)> function;
  cudaHostNodeParams params = {}; ///< As the program gave them.
};

/// A call that is left out after a fault.
HostCall makeHostCall(const cudaHostNodeParams &params);

struct EventRecord {
  std::shared_ptr<CUevent_st> event;
};

struct EventWait {
  std::shared_ptr<CUevent_st> event;
};

/// A graph's allocation comes to life.
struct MemoryBirth {
  void *pointer = nullptr;
  std::shared_ptr<void> hold; ///< See Allocation::graphs.
  size_t size = 0;
};

struct MemoryDeath {
  void *pointer = nullptr;
  std::shared_ptr<void> hold;
  size_t size = 0; ///< Of the whole buffer.
};

/// For a node with these dependencies. It gets memory that a node before it frees, if it can.
MemoryBirth makeMemoryBirth(Context &context, std::span<CUgraphNode_st *const> dependencies,
                            size_t size);
/// A graph can free only what some graph has allocated.
MemoryDeath makeMemoryDeath(Context &context, void *pointer, bool isInGraph);

/// The graph itself belongs to the node, as do a Conditional's bodies.
struct ChildGraph {};

/// What a cudaGraphConditionalHandle names: a word that kernels write and the host reads. The
/// handle is its address.
struct Condition {
  BufferRef buffer;
  uint32_t *word = nullptr;
  std::optional<uint32_t> atLaunch;
  bool hasNode = false;
};

struct Conditional {
  std::shared_ptr<Condition> condition;
  cudaGraphConditionalNodeType type = cudaGraphCondTypeIf;
};

struct Task : std::variant<Nothing, KernelLaunch, Copy, Fill, HostCall, EventRecord, EventWait,
                           MemoryBirth, MemoryDeath, ChildGraph, Conditional, WordOperations> {
  using variant::variant;
};

void enqueue(Context &context, vx_queue_h queue, const Task &task);

/// The function runs without the runtime's lock, and also after a fault.
void callOnHost(vx_queue_h queue, std::function<void(vx_result_t)> function);
/// An event that is signalled when the queue has run all that it now holds.
EventRef markEnd(vx_queue_h queue);
/// Makes later commands wait for `event`, if there is one.
void enqueueWait(vx_queue_h queue, const EventRef &event);
/// Unlike vx_queue_finish, leaves the queue's error for the call that waits.
bool isIdle(vx_queue_h queue);
/// Keeps the object until the queue has run all that it now holds.
void holdUntilReached(vx_queue_h queue, std::shared_ptr<void> object);

} // namespace vx::cuda
