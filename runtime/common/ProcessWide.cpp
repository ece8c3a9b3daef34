// A program and its plug-ins may each contain libvortex.a, next to libvortex.so, and must still see
// one device. Symbols cannot bring the copies together: executables do not export theirs, and
// RTLD_LOCAL and version scripts hide a library's.
//
// So every copy has an Anchor, and an ELF note that points to it. Notes are in the program headers,
// which dl_iterate_phdr shows for all loaded objects. Every copy uses the first anchor it finds.

#include "runtime/common/ProcessWide.h"

#include "support/Messages.h"

#include <cstdint>
#include <cstring>
#include <stdexcept>

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

namespace vx {

/// Needs no constructor, since another copy may use it before this one's have run.
struct Anchor {
  /// The layout of everything else depends on the release, so this stays first.
  char release[32] = VXCC_VERSION;
  std::atomic<void *> slots[2] = {};
  std::atomic<bool> isForkedChild = false;
};

[[gnu::used]] constinit Anchor ownAnchor asm("__vx_anchor");

namespace {

struct AnchorNote {
  ElfW(Nhdr) header;
  char name[8];
  int32_t anchorOffset; ///< From this field.
};

asm(R"(
  .pushsection .note.vortex, "a", @note
  .balign 4
  .long 7, 4, 1
  .asciz "Vortex"
  .balign 4
  .long __vx_anchor - .
  .popsection
)");

Anchor *findAnchorInNotes(char *notes, size_t size, size_t alignment) {
  const auto padded = [alignment](size_t bytes) { return (bytes + alignment - 1) & -alignment; };
  for (size_t offset = 0; offset + sizeof(AnchorNote) <= size;) {
    auto *note = reinterpret_cast<AnchorNote *>(notes + offset);
    const ElfW(Nhdr) &header = note->header;
    if (header.n_namesz == 7 && header.n_type == 1 && std::memcmp(note->name, "Vortex", 7) == 0)
      return reinterpret_cast<Anchor *>(reinterpret_cast<char *>(&note->anchorOffset) +
                                        note->anchorOffset);
    offset += padded(sizeof header + header.n_namesz) + padded(header.n_descsz);
  }
  return nullptr;
}

Anchor *findFirstAnchor() {
  const auto visit = [](dl_phdr_info *object, size_t, void *result) {
    for (int index = 0; index < object->dlpi_phnum; ++index) {
      const ElfW(Phdr) &segment = object->dlpi_phdr[index];
      if (segment.p_type != PT_NOTE)
        continue;
      auto *notes = reinterpret_cast<char *>(object->dlpi_addr + segment.p_vaddr);
      if (Anchor *found = findAnchorInNotes(notes, segment.p_memsz, segment.p_align == 8 ? 8 : 4)) {
        *static_cast<Anchor **>(result) = found;
        return 1;
      }
    }
    return 0;
  };
  Anchor *first = &ownAnchor;
  dl_iterate_phdr(visit, &first);
  return first;
}

/// The shared state will point into the object that holds `anchor`, so dlclose must leave it.
void keepLoaded(const Anchor &anchor) {
  if (const char *library = libraryHolding(&anchor); *library)
    dlopen(library, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

// Takes no lock: the caller may be a library's constructor, which holds the dynamic loader's.
Anchor &sharedAnchor() {
  static constinit std::atomic<Anchor *> cached = nullptr;
  if (Anchor *anchor = cached.load(std::memory_order_acquire))
    return *anchor;

  Anchor *anchor = findFirstAnchor();
  if (std::strcmp(anchor->release, ownAnchor.release) != 0) {
    reportError("this process links the runtimes of vxcc %s and %s; build all its parts with one",
                anchor->release, ownAnchor.release);
    throw std::runtime_error("mixed releases of the runtime");
  }
  keepLoaded(*anchor);
  keepLoaded(ownAnchor);
  cached.store(anchor, std::memory_order_release);
  return *anchor;
}

} // namespace

std::atomic<void *> &processSlot(Layer layer) {
  return sharedAnchor().slots[static_cast<int>(layer)];
}

const char *libraryHolding(const void *address) {
  Dl_info symbol;
  link_map *object = nullptr;
  const bool isKnown =
      dladdr1(address, &symbol, reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP) != 0;
  return isKnown ? object->l_name : "";
}

void claimProcess() {
  pthread_atfork(nullptr, nullptr, [] { sharedAnchor().isForkedChild = true; });
}

bool isForkedChild() { return sharedAnchor().isForkedChild.load(std::memory_order_relaxed); }

} // namespace vx
