#include "support/PythonStack.h"

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include <dlfcn.h>

namespace vx {
namespace {

constexpr size_t kMaxFrames = 48;
constexpr std::chrono::milliseconds kPatience{200};

/// The part of Python's C API that this needs, from 3.10 on. All its objects are opaque here.
struct Python {
  bool isPresent = true;

  template <class Function> Function *find(const char *name) {
    void *address = isPresent ? dlsym(RTLD_DEFAULT, name) : nullptr;
    isPresent = address != nullptr;
    return reinterpret_cast<Function *>(address);
  }

#define VX_PYTHON(name, ...) std::add_pointer_t<__VA_ARGS__> name = find<__VA_ARGS__>(#name)
  VX_PYTHON(Py_IsInitialized, int());
  VX_PYTHON(Py_DecRef, void(void *));
  VX_PYTHON(PyErr_Fetch, void(void **, void **, void **));
  VX_PYTHON(PyErr_Restore, void(void *, void *, void *));
  VX_PYTHON(PyFrame_GetBack, void *(void *));
  VX_PYTHON(PyFrame_GetCode, void *(void *));
  VX_PYTHON(PyFrame_GetLineNumber, int(void *));
  VX_PYTHON(PyGC_Disable, int());
  VX_PYTHON(PyGC_Enable, int());
  VX_PYTHON(PyGILState_Check, int());
  VX_PYTHON(PyGILState_Ensure, int());
  VX_PYTHON(PyGILState_GetThisThreadState, void *());
  VX_PYTHON(PyGILState_Release, void(int));
  VX_PYTHON(PyInterpreterState_Main, void *());
  VX_PYTHON(PyInterpreterState_ThreadHead, void *(void *));
  VX_PYTHON(PyObject_GetAttrString, void *(void *, const char *));
  VX_PYTHON(PyThreadState_GetFrame, void *(void *));
  VX_PYTHON(PyThreadState_Next, void *(void *));
  VX_PYTHON(PyUnicode_AsUTF8, const char *(void *));
#undef VX_PYTHON
};

std::string textOf(const Python &python, void *code, const char *attribute) {
  void *value = python.PyObject_GetAttrString(code, attribute);
  const char *text = value ? python.PyUnicode_AsUTF8(value) : nullptr;
  std::string copy = text ? text : "";
  python.Py_DecRef(value);
  return copy;
}

/// With Python's lock. No Python code may run meanwhile, since it could call the runtime again.
std::vector<SourceFrame> walk(const Python &python, void *thread) {
  void *error[3] = {};
  python.PyErr_Fetch(&error[0], &error[1], &error[2]);
  const bool wasCollecting = python.PyGC_Disable() != 0;

  std::vector<SourceFrame> frames;
  for (void *frame = python.PyThreadState_GetFrame(thread); frame;) {
    void *code = python.PyFrame_GetCode(frame);
    const auto line = static_cast<uint32_t>(std::max(python.PyFrame_GetLineNumber(frame), 0));
    frames.push_back({textOf(python, code, "co_filename"), line, textOf(python, code, "co_name")});
    python.Py_DecRef(code);
    void *caller = frames.size() < kMaxFrames ? python.PyFrame_GetBack(frame) : nullptr;
    python.Py_DecRef(std::exchange(frame, caller));
  }

  if (wasCollecting)
    python.PyGC_Enable();
  python.PyErr_Restore(error[0], error[1], error[2]);
  return frames;
}

std::vector<SourceFrame> walkOnAnotherThread(const Python &python, void *thread) {
  struct Request {
    std::mutex mutex;
    std::condition_variable answered;
    bool isOver = false;
    std::vector<SourceFrame> frames;
  };
  const auto request = std::make_shared<Request>();
  std::thread([&python, thread, request] {
    const int state = python.PyGILState_Ensure();
    {
      const std::lock_guard lock(request->mutex);
      if (!std::exchange(request->isOver, true))
        request->frames = walk(python, thread);
    }
    python.PyGILState_Release(state);
    request->answered.notify_one();
  }).detach();

  std::unique_lock lock(request->mutex);
  request->answered.wait_for(lock, kPatience, [&] { return request->isOver; });
  request->isOver = true;
  return std::move(request->frames);
}

} // namespace

std::vector<SourceFrame> capturePythonStack(Effort effort) {
  static const Python python;
  void *thread = python.isPresent && python.Py_IsInitialized() != 0
                     ? python.PyGILState_GetThisThreadState()
                     : nullptr;
  if (!thread)
    return {};
  const bool isAlone =
      python.PyInterpreterState_ThreadHead(python.PyInterpreterState_Main()) == thread &&
      !python.PyThreadState_Next(thread);
  if (!isAlone && python.PyGILState_Check() == 0)
    return effort == Effort::Most ? walkOnAnotherThread(python, thread)
                                  : std::vector<SourceFrame>();

  const int state = python.PyGILState_Ensure();
  std::vector<SourceFrame> frames = walk(python, thread);
  python.PyGILState_Release(state);
  return frames;
}

} // namespace vx
