#include "tools/vxgdb/stub/SymbolFile.h"

#include <cstddef>
#include <cstring>

#include <elf.h>

namespace vx::debug {
namespace {

enum Section : uint16_t { kNone, kText, kSymbols, kNames, kSectionCount };

struct Headers {
  Elf64_Ehdr file;
  Elf64_Phdr segment;
  Elf64_Shdr sections[kSectionCount];
};

template <class T> void append(std::string &bytes, const T &value) {
  bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
}

Elf64_Ehdr fileHeader() {
  return {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
          .e_type = ET_EXEC,
          .e_machine = EM_RISCV,
          .e_version = EV_CURRENT,
          .e_entry = 0,
          .e_phoff = offsetof(Headers, segment),
          .e_shoff = offsetof(Headers, sections),
          .e_flags = EF_RISCV_FLOAT_ABI_DOUBLE,
          .e_ehsize = sizeof(Elf64_Ehdr),
          .e_phentsize = sizeof(Elf64_Phdr),
          .e_phnum = 1,
          .e_shentsize = sizeof(Elf64_Shdr),
          .e_shnum = kSectionCount,
          .e_shstrndx = kNames};
}

} // namespace

std::string makeSymbolFile(const isa::Image &image) {
  std::string names(1, '\0');
  const auto addName = [&](const std::string &name) {
    const auto offset = static_cast<uint32_t>(names.size());
    names += name + '\0';
    return offset;
  };
  std::string symbols(sizeof(Elf64_Sym), '\0');
  const auto addSymbol = [&](const isa::Symbol &symbol, int type) {
    const auto kind = static_cast<uint8_t>(ELF64_ST_INFO(STB_GLOBAL, type));
    append(symbols, Elf64_Sym{addName(symbol.name), kind, 0, kText, symbol.address, symbol.size});
  };
  addSymbol({"_start", image.begin}, STT_FUNC);
  for (const isa::Symbol &function : image.functions)
    addSymbol(function, STT_FUNC);
  for (const isa::Symbol &variable : image.variables)
    addSymbol(variable, STT_OBJECT);

  const uint64_t size = image.end - image.begin;
  Headers headers{
      fileHeader(), {PT_LOAD, PF_R | PF_X, 0, image.begin, image.begin, 0, size, 1}, {}};
  const auto describe = [&](Section number, const char *name, uint32_t type) -> Elf64_Shdr & {
    headers.sections[number].sh_name = addName(name);
    headers.sections[number].sh_type = type;
    return headers.sections[number];
  };
  Elf64_Shdr &text = describe(kText, ".text", SHT_NOBITS);
  text.sh_flags = SHF_ALLOC | SHF_EXECINSTR;
  text.sh_addr = image.begin;
  text.sh_size = size;
  Elf64_Shdr &table = describe(kSymbols, ".symtab", SHT_SYMTAB);
  table.sh_offset = sizeof headers;
  table.sh_size = symbols.size();
  table.sh_link = kNames;
  table.sh_info = 1;
  table.sh_entsize = sizeof(Elf64_Sym);
  Elf64_Shdr &strings = describe(kNames, ".strtab", SHT_STRTAB);
  strings.sh_offset = sizeof headers + symbols.size();
  strings.sh_size = names.size();

  std::string file;
  append(file, headers);
  return file + symbols + names;
}

} // namespace vx::debug
