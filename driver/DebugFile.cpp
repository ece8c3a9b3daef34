#include "driver/DebugFile.h"

#include "llvm/ObjCopy/ConfigManager.h"
#include "llvm/ObjCopy/ObjCopy.h"

namespace vx {
namespace {

using namespace llvm;
using namespace llvm::objcopy;

void addName(NameMatcher &names, StringRef name) {
  const auto pass = [](Error error) { return error; };
  cantFail(names.addMatcher(NameOrPattern::create(name, MatchStyle::Literal, pass)));
}

} // namespace

void mendFrameDistances(MutableArrayRef<char> object) {
  using File = object::ELF64LEFile;
  // It is the code generator's own output, so reading it cannot fail.
  const File file = cantFail(File::create({object.data(), object.size()}));
  for (const File::Elf_Shdr &section : cantFail(file.sections()))
    if (cantFail(file.getSectionName(section)) == ".rela.debug_frame")
      for (const File::Elf_Rela &relocation : cantFail(file.relas(section)))
        if (relocation.getType(/*isMips64EL=*/false) == ELF::R_RISCV_SET32)
          const_cast<File::Elf_Rela &>(relocation)
              .setType(ELF::R_RISCV_ADD32, /*IsMips64EL=*/false);
}

Expected<std::string> extractDebugFile(object::ELFObjectFileBase &linked) {
  ConfigManager manager;
  CommonConfig &config = manager.Common;
  config.OnlyKeepDebug = true;
  // The relocations have been applied, and with their labels take more room than all the rest.
  for (const object::ELFSectionRef section : linked.sections())
    if (section.getType() == ELF::SHT_RELA)
      addName(config.ToRemove, cantFail(section.getName()));
  for (const object::ELFSymbolRef symbol : linked.symbols()) {
    const StringRef name = cantFail(symbol.getName());
    if (symbol.getELFType() == ELF::STT_NOTYPE && name != "_start")
      addName(config.SymbolsToRemove, name);
  }

  std::string file;
  raw_string_ostream stream(file);
  if (Error error = executeObjcopyOnBinary(manager, linked, stream))
    return error;
  return file;
}

} // namespace vx
