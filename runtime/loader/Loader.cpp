// Finds libvortex.so, and points the stubs at its functions.
//
// A program and its plug-ins may each contain this loader. They share one runtime, since each asks
// the dynamic loader for the library by its name before looking for a file.
//
// Nothing here takes a lock: the caller may be a library's constructor, which holds the dynamic
// loader's. Threads that race all find the same functions. All slots are filled at once, so that no
// later call needs the dynamic loader, as one from a signal handler must not.

#include "runtime/loader/Directory.h"
#include "runtime/loader/StandIns.h"

#include <atomic>
#include <climits>
#include <cstdio>
#include <cstring>
#include <initializer_list>

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

extern "C" {
#pragma GCC visibility push(hidden)

/// vxcc defines this in every object that it compiles: the lib folder of its own installation.
[[gnu::weak]] extern const char __vx_library_dir[];

/// What this file shares with Stubs.ll.in.
constinit std::atomic<void *> __vx_function_slots[] = {
#define VX_FUNCTION(name) nullptr,
#include "Functions.inc"
#undef VX_FUNCTION
};
void __vx_fill_slots();

#pragma GCC visibility pop
}

namespace vx::loader {
namespace {

/// The stubs' names, in the form that a Directory has them.
constexpr const char *kNames =
#define VX_FUNCTION(name) #name "\0"
#include "Functions.inc"
#undef VX_FUNCTION
    ;

constexpr const char *kLibrary = "libvortex.so";

/// A copy of lib/ beside the program. The dynamic loader expands the name.
constexpr const char *kDeployed = "$ORIGIN/vxcc-lib";

/// Stands for the dynamic loader's own search, which follows the run path and LD_LIBRARY_PATH.
constexpr const char *kSearchPath = "";

void *findLoaded() { return dlopen(kLibrary, RTLD_LAZY | RTLD_NOLOAD); }

void *findLibrary() {
  if (void *library = findLoaded())
    return library;
  for (const char *folder : {+__vx_library_dir, kDeployed, kSearchPath, VXCC_BUILD_LIBRARY_DIR,
                             VXCC_INSTALL_LIBRARY_DIR}) {
    if (!folder)
      continue;
    char path[PATH_MAX];
    std::snprintf(path, sizeof path, "%s%s%s", folder, *folder ? "/" : "", kLibrary);
    if (void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL)) {
      // Another thread may have loaded another installation's meanwhile. The first one serves all.
      void *first = findLoaded();
      return first ? first : library;
    }
    // A library that is there but broken must not give way to one from another installation.
    if (*folder && access(path, F_OK) == 0) {
      setProblem("cannot load the runtime: %s", dlerror());
      return nullptr;
    }
  }
  setProblem("cannot find the runtime, %s, in %s; put the lib folder of vxcc on LD_LIBRARY_PATH, "
             "or a copy named vxcc-lib beside the program",
             kLibrary, __vx_library_dir ? __vx_library_dir : VXCC_INSTALL_LIBRARY_DIR);
  return nullptr;
}

void blameRelease(void *library) {
  const link_map *object = nullptr;
  dlinfo(library, RTLD_DI_LINKMAP, static_cast<void *>(&object));
  setProblem("%s is not of the release of vxcc that built this program; build the program again",
             object ? object->l_name : kLibrary);
}

/// An empty one if there is no library, or it is of an incompatible release.
Directory directoryOf(void *library) {
  const auto *directory =
      library ? static_cast<const Directory *>(dlsym(library, "__vxDirectory")) : nullptr;
  const bool isCompatible = directory && directory->version == kInterfaceVersion;
  return isCompatible ? *directory : Directory{kInterfaceVersion, "", nullptr};
}

const char *nameAfter(const char *name) { return name + std::strlen(name) + 1; }

/// Drops the entries up to this name, which must come after any asked for so far.
void *takeFunction(Directory &rest, const char *name) {
  for (; *rest.names && std::strcmp(rest.names, name) < 0; rest.names = nameAfter(rest.names))
    ++rest.functions;
  return std::strcmp(rest.names, name) == 0 ? reinterpret_cast<void *>(*rest.functions) : nullptr;
}

void fillSlots() {
  void *library = findLibrary();
  Directory rest = directoryOf(library);
  std::atomic<void *> *slot = __vx_function_slots;
  for (const char *name = kNames; *name; name = nameAfter(name)) {
    void *function = takeFunction(rest, name);
    // An earlier release still serves a program that calls none of the functions added since.
    if (!function && library)
      blameRelease(library);
    (slot++)->store(function ? function : standInFor(name), std::memory_order_release);
  }
}

} // namespace
} // namespace vx::loader

void __vx_fill_slots() { vx::loader::fillSlots(); }
