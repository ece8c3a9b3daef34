// Registration happens as a program or library starts, so it only notes a function. The definitions
// are built when an operator is first looked up.

#include "ops/framework/Registry.h"

#include "ops/framework/CArguments.h"

#include <deque>
#include <map>
#include <mutex>
#include <utility>

#include <dlfcn.h>

namespace vx::ops {
namespace {

using Definer = const Operator &(*)();

struct Registry {
  std::mutex lock;
  std::vector<Definer> pending;
  std::deque<Entry> entries;
  /// What loading each library came to: why it was refused, or "".
  std::map<void *, std::string> verdicts;

  void definePending() {
    for (const Definer define : std::exchange(pending, {}))
      entries.emplace_back(define());
  }

  const Entry *find(std::string_view name) {
    definePending();
    for (const Entry &entry : entries)
      if (entry.op.name == name)
        return &entry;
    return nullptr;
  }

  /// Adds all of a library's operators, or says why it adds none.
  std::string admit(const std::vector<Definer> &definers) {
    for (const Definer define : definers)
      if (const char *name = define().name; find(name))
        return std::string("defines '") + name + "', but there is already an operator of that name";
    pending.insert(pending.end(), definers.begin(), definers.end());
    return "";
  }

  /// True if the library was linked or opened in some other way, and has registered already.
  bool hasOperatorFrom(void *library) {
    definePending();
    for (const Entry &entry : entries) {
      Dl_info info;
      void *holder = nullptr;
      if (dladdr1(entry.op.name, &info, &holder, RTLD_DL_LINKMAP) && holder == library)
        return true;
    }
    return false;
  }
};

Registry &registry() {
  static auto *const instance = new Registry;
  return *instance;
}

/// Set while this thread loads a library, whose operators are held back until they are checked.
thread_local std::vector<Definer> *arriving = nullptr;

/// The library must reach our CUDA runtime even if the process has NVIDIA's, as it does with PyPI's
/// PyTorch. Sanitizers forbid binding in that order.
int loadingFlags() {
  const bool isSanitized = dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") != nullptr;
  return RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE | (isSanitized ? 0 : RTLD_DEEPBIND);
}

} // namespace

Registration::Registration(Definer definition) noexcept {
  const std::scoped_lock guard(registry().lock);
  (arriving ? *arriving : registry().pending).push_back(definition);
}

Entry::Entry(const Operator &op) : op(op) {
  for (const Parameter &parameter : op.parameters) {
    std::vector<const char *> &names = choices.emplace_back(parameter.choices);
    names.push_back(nullptr);
    parameters.push_back({.name = parameter.name,
                          .kind = static_cast<int32_t>(parameter.kind),
                          .is_required = parameter.isRequired,
                          .choices = names.data(),
                          .default_value = parameter.isRequired
                                               ? vxops_argument{}
                                               : toCArgument(op.defaults, parameter)});
  }
  description = {op.name, op.summary, parameters.data(), parameters.size()};
}

const Entry *entryAt(size_t index) {
  const std::scoped_lock guard(registry().lock);
  registry().definePending();
  return index < registry().entries.size() ? &registry().entries[index] : nullptr;
}

const Entry *findEntry(std::string_view name) {
  const std::scoped_lock guard(registry().lock);
  return registry().find(name);
}

void loadOperators(const char *path) {
  static std::mutex oneAtATime;
  const std::scoped_lock loading(oneAtATime);
  std::vector<Definer> definers;
  arriving = &definers;
  void *library = dlopen(path, loadingFlags());
  arriving = nullptr;
  if (!library)
    throw Refusal{Code::NotFound, dlerror()};

  const std::scoped_lock guard(registry().lock);
  const auto [verdict, isNew] = registry().verdicts.try_emplace(library);
  if (isNew && !definers.empty())
    verdict->second = registry().admit(definers);
  else if (isNew && !registry().hasOperatorFrom(library))
    verdict->second = "defines no operator";
  if (!verdict->second.empty())
    refuse(path, verdict->second);
}

} // namespace vx::ops
