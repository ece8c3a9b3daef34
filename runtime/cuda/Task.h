// One step of work, checked and with its arguments copied. A stream runs it, or a graph keeps it.
#pragma once

#include "runtime/cuda/Programs.h"

#include <functional>
#include <optional>
#include <variant>

namespace vx::cuda {

struct Context;
struct Task;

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
};

struct HostCall {
  std::function<void(cudaError_t status)> function;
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
};

struct MemoryDeath {
  void *pointer = nullptr;
  std::shared_ptr<void> hold;
};

MemoryBirth makeMemoryBirth(Context &context, size_t size);
/// A graph can free only what some graph has allocated.
MemoryDeath makeMemoryDeath(Context &context, void *pointer, bool isInGraph);

/// A graph, in an order that respects its edges. The steps of a child graph are spliced in, between
/// two that are empty Sequences.
struct Sequence {
  std::vector<Task> steps;
  /// For each step, the steps that it depends on.
  std::vector<std::vector<size_t>> edges;
};

struct Task : std::variant<Nothing, KernelLaunch, Copy, Fill, HostCall, EventRecord, EventWait,
                           MemoryBirth, MemoryDeath, Sequence, WordOperations> {
  using variant::variant;
};

void enqueue(Context &context, vx_queue_h queue, const Task &task);

/// An event that is signalled when the queue has run all that it now holds.
EventRef markEnd(vx_queue_h queue);
/// Makes later commands wait for `event`, if there is one.
void enqueueWait(vx_queue_h queue, const EventRef &event);
/// Unlike vx_queue_finish, leaves the queue's error for the call that waits.
bool isIdle(vx_queue_h queue);
/// Keeps the object until the queue has run all that it now holds.
void holdUntilReached(vx_queue_h queue, std::shared_ptr<void> object);

} // namespace vx::cuda
