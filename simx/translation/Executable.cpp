#include "simx/translation/Executable.h"

#include "simx/translation/Routines.h"

#include <cstring>
#include <sys/mman.h>
#include <system_error>

namespace vx::simx::jit {
namespace {

void *mapCode(const std::string &code) {
  void *memory =
      mmap(nullptr, code.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "cannot map code");
  char *begin = static_cast<char *>(memory);
  __builtin___clear_cache(begin, begin + code.copy(begin, code.size()));
  if (mprotect(memory, code.size(), PROT_READ | PROT_EXEC) == 0)
    return memory;
  const int error = errno;
  munmap(memory, code.size());
  throw std::system_error(error, std::generic_category(), "cannot map code");
}

} // namespace

Executable::Executable(Translation translated)
    : translation(std::move(translated)), memory(mapCode(translation.code)),
      lastAddresses(translation.sites.size()) {
  for (uint32_t resumption = 0; resumption < translation.resumptions.size(); ++resumption) {
    const Checkpoint &checkpoint = checkpointOf(resumption);
    if (!checkpoint.isEntry || checkpoint.offset >= translation.specialization.regionBytes)
      continue;
    const size_t index = checkpoint.offset / isa::kInstructionBytes;
    isEntry.resize(std::max(isEntry.size(), index + 1));
    isEntry[index] = true;
    entries.push_back(resumption);
  }
  std::ranges::sort(entries, {}, [this](uint32_t entry) { return checkpointOf(entry).offset; });
}

Executable::~Executable() { munmap(memory, translation.code.size()); }

TranslatedCode Executable::code() const {
  return reinterpret_cast<TranslatedCode>(static_cast<char *>(memory) + translation.codeEntry);
}

Routine Executable::routineOf(const Site &site) const {
#ifdef __x86_64__
  return translation.specialization.host == Host::Avx512 ? avx512RoutineFor(site)
                                                         : avx2RoutineFor(site);
#else
  return neonRoutineFor(site);
#endif
}

bool Executable::matches(const isa::Region &region) const {
  return std::ranges::all_of(translation.words, [&](const Translation::Word &word) {
    return word.offset < region.size &&
           std::memcmp(region.host + word.offset, &word.value, sizeof word.value) == 0;
  });
}

std::span<const uint32_t> Executable::entriesAt(uint64_t offset) const {
  return std::ranges::equal_range(entries, offset, {}, [this](uint32_t entry) -> uint64_t {
    return checkpointOf(entry).offset;
  });
}

} // namespace vx::simx::jit
