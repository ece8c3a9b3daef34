#include "runtime/cuda/ErrorLog.h"

#include "runtime/cuda/Driver.h"
#include "support/Messages.h"

#include <cstring>
#include <deque>
#include <fstream>

using namespace vx::cuda;

struct CUlogsCallbackEntry_st {
  cudaLogsCallback_t function;
  void *data;
};

namespace {

using Callback = ::CUlogsCallbackEntry_st;

constexpr size_t kMostEntries = 100;

struct Log {
  std::mutex mutex;
  std::deque<cudaError_t> entries;
  cudaLogIterator end = 0; ///< How many there have ever been.
  std::vector<std::shared_ptr<Callback>> callbacks;
};

Log &theLog() {
  // It is never destroyed, so static destructors may use it.
  static auto *const log = new Log;
  return *log;
}

std::string describe(cudaError_t error) {
  return vx::formatText("[CUDA][E] a call returned %d (%s): %s", error, cudaGetErrorName(error),
                        cudaGetErrorString(error));
}

/// The entries from the iterator on, which moves to the end. If they are too long, the oldest go.
std::string takeText(cudaLogIterator *iterator, size_t mostBytes) {
  Log &log = theLog();
  const std::lock_guard lock(log.mutex);
  const size_t unread = iterator ? log.end - *iterator : log.end;
  std::string text;
  for (size_t age = 1; age <= std::min(unread, log.entries.size()); ++age) {
    const std::string line = describe(log.entries[log.entries.size() - age]) + '\n';
    if (text.size() + line.size() > mostBytes)
      break;
    text.insert(0, line);
  }
  reportIfAsked(iterator, log.end);
  return text;
}

} // namespace

void vx::cuda::logError(cudaError_t error) {
  Log &log = theLog();
  std::unique_lock lock(log.mutex);
  if (log.entries.size() == kMostEntries)
    log.entries.pop_front();
  log.entries.push_back(error);
  ++log.end;
  const std::vector<std::shared_ptr<Callback>> callbacks = log.callbacks;
  lock.unlock();
  for (const std::shared_ptr<Callback> &callback : callbacks) {
    std::string message = describe(error);
    callback->function(callback->data, cudaLogLevelError, message.data(), message.size());
  }
}

cudaError_t cudaLogsRegisterCallback(cudaLogsCallback_t callback, void *userData,
                                     cudaLogsCallbackHandle *handle) {
  return bareApi([&](BareCall &) {
    require(callback != nullptr);
    const std::lock_guard lock(theLog().mutex);
    theLog().callbacks.push_back(std::make_shared<Callback>(callback, userData));
    reportIfAsked(handle, theLog().callbacks.back().get());
  });
}

cudaError_t cudaLogsUnregisterCallback(cudaLogsCallbackHandle handle) {
  return bareApi([&](BareCall &) {
    const std::lock_guard lock(theLog().mutex);
    const auto isNamed = [&](const auto &callback) { return callback.get() == handle; };
    require(std::erase_if(theLog().callbacks, isNamed) != 0);
  });
}

cudaError_t cudaLogsCurrent(cudaLogIterator *iterator, unsigned) {
  return bareApi([&](BareCall &) {
    require(iterator != nullptr);
    const std::lock_guard lock(theLog().mutex);
    *iterator = theLog().end;
  });
}

cudaError_t cudaLogsDumpToFile(cudaLogIterator *iterator, const char *path, unsigned) {
  return bareApi([&](BareCall &) {
    require(path != nullptr);
    std::ofstream file(path);
    require(file && file << takeText(iterator, SIZE_MAX) << std::flush, cudaErrorOperatingSystem);
  });
}

cudaError_t cudaLogsDumpToMemory(cudaLogIterator *iterator, char *buffer, size_t *size, unsigned) {
  return bareApi([&](BareCall &) {
    require(buffer && required(size) > 0);
    const std::string text = takeText(iterator, *size - 1);
    std::memcpy(buffer, text.c_str(), text.size() + 1);
    *size = text.size();
  });
}

CUresult cuLogsRegisterCallback(CUlogsCallback callback, void *userData,
                                CUlogsCallbackHandle *handle) {
  return forwardWithoutContext(cudaLogsRegisterCallback, callback, userData, handle);
}

CUresult cuLogsUnregisterCallback(CUlogsCallbackHandle handle) {
  return forwardWithoutContext(cudaLogsUnregisterCallback, handle);
}

CUresult cuLogsCurrent(CUlogIterator *iterator, unsigned flags) {
  return forwardWithoutContext(cudaLogsCurrent, iterator, flags);
}

CUresult cuLogsDumpToFile(CUlogIterator *iterator, const char *path, unsigned flags) {
  return forwardWithoutContext(cudaLogsDumpToFile, iterator, path, flags);
}

CUresult cuLogsDumpToMemory(CUlogIterator *iterator, char *buffer, size_t *size, unsigned flags) {
  return forwardWithoutContext(cudaLogsDumpToMemory, iterator, buffer, size, flags);
}
