// The functions on user objects.

#include "runtime/cuda/Runtime.h"

using namespace vx::cuda;

struct CUuserObject_st {
  ~CUuserObject_st() {
    vx_enqueue_host_call(queue, callAndDelete, destructor.release(), 0, nullptr, nullptr);
  }

  static void callAndDelete(void *data, vx_result_t) {
    const std::unique_ptr<cudaHostNodeParams> call(static_cast<cudaHostNodeParams *>(data));
    call->fn(call->userData);
  }

  vx_queue_h queue;
  std::unique_ptr<cudaHostNodeParams> destructor;
};

namespace {

/// User objects belong to no context. The runtime's lock guards this.
struct UserObjects {
  /// The last reference may go without the lock, so entries are removed later, in sweeps.
  std::unordered_map<const UserObject *, std::weak_ptr<UserObject>> known;
  size_t sizeAfterSweep = 0;
  UserReferences ofProgram;
  /// Destructors run here, since whoever drops the last reference may hold a lock that they take.
  vx_queue_h destructors = nullptr;
};

UserObjects &userObjects() {
  // It is never destroyed, so static destructors may use it.
  static auto *const objects = new UserObjects;
  return *objects;
}

void requireCount(unsigned count) { require(count > 0 && count <= INT_MAX); }

std::shared_ptr<UserObject> share(const UserObject *handle) {
  const auto &known = userObjects().known;
  const auto found = known.find(handle);
  std::shared_ptr<UserObject> object = found == known.end() ? nullptr : found->second.lock();
  require(object != nullptr);
  return object;
}

void retain(UserReferences &holder, const std::shared_ptr<UserObject> &object, unsigned count) {
  requireCount(count);
  holder.try_emplace(object.get(), References{object}).first->second.count += count;
}

void release(UserReferences &holder, const UserObject *handle, unsigned count) {
  requireCount(count);
  const auto found = holder.find(handle);
  require(found != holder.end() && found->second.count >= count);
  found->second.count -= count;
  if (found->second.count == 0)
    holder.erase(found);
}

} // namespace

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *pointer, cudaHostFn_t destroy,
                                 unsigned initialRefcount, unsigned flags) {
  return api([&](Call &call) {
    require(object && destroy && flags == cudaUserObjectNoDestructorSync);
    requireCount(initialRefcount);
    UserObjects &objects = userObjects();
    if (!objects.destructors)
      check(vx_queue_create(call.context.device, nullptr, &objects.destructors));
    if (objects.known.size() > 2 * objects.sizeAfterSweep) {
      std::erase_if(objects.known, [](const auto &entry) { return entry.second.expired(); });
      objects.sizeAfterSweep = objects.known.size();
    }
    const auto made = std::make_shared<UserObject>(
        objects.destructors, std::make_unique<cudaHostNodeParams>(destroy, pointer));
    objects.known[made.get()] = made;
    retain(objects.ofProgram, made, initialRefcount);
    *object = made.get();
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  return api([&](Call &) { retain(userObjects().ofProgram, share(object), count); });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return api([&](Call &) { release(userObjects().ofProgram, object, count); });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
  return api([&](Call &call) {
    requireOnly(flags, cudaGraphUserObjectMove);
    Graph &holder = call.context.graphs.graphs[graph];
    const std::shared_ptr<UserObject> shared = share(object);
    if (flags == cudaGraphUserObjectMove)
      release(userObjects().ofProgram, object, count);
    retain(holder.userObjects, shared, count);
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  return api(
      [&](Call &call) { release(call.context.graphs.graphs[graph].userObjects, object, count); });
}
