// Flattens a linked device program into memory, and joins what the linker knows (addresses, sizes,
// relocations, lines) with what the passes know (parameters, shared memory, stacks).
//
// Code is position-independent, so only the addresses stored in data have to move with the image.

#include "driver/ImagePacker.h"

#include "driver/DebugFile.h"
#include "driver/ImageNeeds.h"
#include "isa/image/ImageHeader.h"
#include "isa/image/Notes.h"
#include "support/tool/Files.h"
#include "support/tool/Process.h"
#include "support/tool/Report.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Endian.h"

#include <algorithm>
#include <map>

namespace vx {
namespace {

using namespace llvm;
using namespace llvm::object;

/// Initialised data is copied several times on its way into a program.
constexpr uint64_t kMaxInitialisedBytes = uint64_t{1} << 30;

/// Of the files that code was inlined through, innermost first, the index of the one to put it down
/// to. That is the user's, so an atomicAdd or a cub::BlockLoad has the line that called it.
template <class Files> size_t findUserFrame(const Files &files) {
  const auto isOutsideSystem = [](StringRef file) { return !isSystemHeader(file); };
  auto found = find_if(files, [&](StringRef file) {
    return isOutsideSystem(file) && !file.contains("/cccl/include/");
  });
  if (found == files.end())
    found = find_if(files, isOutsideSystem);
  return std::distance(files.begin(), found) - (found == files.end() ? 1 : 0);
}

DILineInfo findUserLine(DWARFContext &dwarf, SectionedAddress address) {
  const DIInliningInfo frames = dwarf.getInliningInfoForAddress(
      address, {DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, DINameKind::None});
  SmallVector<StringRef> files;
  for (uint32_t index = 0; index < frames.getNumberOfFrames(); ++index)
    files.push_back(frames.getFrame(index).FileName);
  return files.empty() ? DILineInfo() : frames.getFrame(findUserFrame(files));
}

// The file is lld's own output, so reading it cannot fail.
class Packer {
public:
  explicit Packer(const ELFObjectFileBase &elf) : elf(elf) {}

  Expected<isa::Image> pack(const DeviceProgram &program) {
    readSymbols();
    image.version = isa::kImageVersion;
    image.begin = symbols.lookup("_start").address;
    image.readOnlyBytes = symbols.lookup("__vx_read_only_end").address - image.begin;
    image.end = symbols.lookup("__vx_image_end").address;
    const uint64_t initialisedBytes = symbols.lookup("__vx_data_end").address - image.begin;
    if (initialisedBytes > kMaxInitialisedBytes)
      return failure("device code and initialised data take " + Twine(initialisedBytes) +
                     " bytes, and the limit is " + Twine(kMaxInitialisedBytes));
    image.memory.resize(initialisedBytes);

    for (const ELFSectionRef section : elf.sections())
      if (Error error = readSection(section))
        return error;
    sort(image.relocations);
    readLines();
    placeNotes(program.notes);
    if (Error error = placeProgram(program))
      return error;
    const uint64_t codeEnd = symbols.lookup("__vx_code_end").address;
    if (Error error = findNeeds(image, codeEnd, program).moveInto(image.needs))
      return error;
    return std::move(image);
  }

private:
  void readSymbols() {
    for (const ELFSymbolRef symbol : elf.symbols()) {
      if (cantFail(symbol.getFlags()) & SymbolRef::SF_Undefined)
        continue;
      const StringRef name = cantFail(symbol.getName());
      const isa::Symbol entry{name.str(), cantFail(symbol.getAddress()), symbol.getSize()};
      symbols[name] = entry;
      if (symbol.getELFType() == ELF::STT_FUNC)
        image.functions.push_back(entry);
    }
    std::ranges::sort(image.functions, {}, &isa::Symbol::address);
  }

  Error readSection(ELFSectionRef section) {
    if (section.getType() == ELF::SHT_RELA)
      readRelocations(section);
    if (!(section.getFlags() & ELF::SHF_ALLOC))
      return Error::success();

    image.alignment = std::max(image.alignment, section.getAlignment().value());
    if (section.getType() == ELF::SHT_NOBITS || section.getSize() == 0)
      return Error::success();
    const StringRef name = cantFail(section.getName());
    const StringRef bytes = cantFail(section.getContents());
    const uint64_t offset = section.getAddress() - image.begin;
    if (offset > image.memory.size() || bytes.size() > image.memory.size() - offset)
      return failure("device code may not use the section '" + name + "'");
    std::ranges::copy(bytes, image.memory.begin() + offset);
    if (name == ".got")
      relocateGot(offset, bytes);
    return Error::success();
  }

  /// The linker makes these entries itself, so it emits no relocation for them.
  void relocateGot(uint64_t offset, StringRef bytes) {
    for (size_t entry = 0; entry < bytes.size(); entry += sizeof(uint64_t))
      if (support::endian::read64le(bytes.data() + entry) != 0)
        image.relocations.push_back(offset + entry);
  }

  void readRelocations(ELFSectionRef section) {
    const ELFSectionRef target = *cantFail(section.getRelocatedSection());
    if (!(target.getFlags() & ELF::SHF_ALLOC))
      return;
    for (const RelocationRef &relocation : section.relocations()) {
      const symbol_iterator symbol = relocation.getSymbol();
      const bool moves =
          symbol != elf.symbol_end() && cantFail(symbol->getSection()) != elf.section_end();
      if (moves && relocation.getType() == ELF::R_RISCV_64)
        image.relocations.push_back(relocation.getOffset() - image.begin);
    }
  }

  void readLines() {
    const std::unique_ptr<DWARFContext> dwarf = DWARFContext::create(elf);
    for (const std::unique_ptr<DWARFUnit> &unit : dwarf->compile_units())
      if (const DWARFDebugLine::LineTable *table = dwarf->getLineTableForUnit(unit.get()))
        readLineTable(*dwarf, *table);

    // Where one function ends and the next begins, the next one's row has to win.
    std::ranges::sort(image.lines, {}, [](const isa::LineRow &row) {
      return std::tuple(row.address, row.line, row.file);
    });
    std::vector<isa::LineRow> rows;
    for (const isa::LineRow &row : image.lines) {
      if (!rows.empty() && rows.back().address == row.address)
        rows.pop_back();
      if (rows.empty() || rows.back().file != row.file || rows.back().line != row.line)
        rows.push_back(row);
    }
    image.lines = std::move(rows);
  }

  void readLineTable(DWARFContext &dwarf, const DWARFDebugLine::LineTable &table) {
    for (const DWARFDebugLine::Row &row : table.Rows) {
      const uint64_t address = row.Address.Address;
      // The rows of a function that the linker dropped lie outside the image.
      if (address < image.begin || address > image.end)
        continue;
      const DILineInfo place = row.EndSequence ? DILineInfo() : findUserLine(dwarf, row.Address);
      image.lines.push_back({address, place.Line ? addSourceFile(place.FileName) : 0, place.Line});
    }
  }

  uint32_t addSourceFile(const std::string &path) {
    const auto [entry, isNew] = fileNumbers.try_emplace(path, image.sourceFiles.size());
    if (isNew)
      image.sourceFiles.push_back(path);
    return entry->second;
  }

  /// The linker has dropped the labels of unused functions, and keeps no symbol for a literal.
  void placeNotes(ArrayRef<LabelledNote> notes) {
    addNoteName("");
    // Notes at one address keep their order.
    std::multimap<uint64_t, isa::Note> byAddress;
    for (const auto &[unplaced, label, name, places] : notes) {
      const bool namesSymbol = unplaced.is(isa::NoteKind::InGlobalVariable);
      if (!symbols.contains(label) || (namesSymbol && !symbols.contains(name)))
        continue;
      isa::Note &note = byAddress.emplace(symbols[label].address, unplaced)->second;
      note.address = symbols[label].address;
      note.name = addNoteName(name);
      if (namesSymbol)
        note.value = symbols[name].address - image.begin;
      if (!places.empty()) {
        const auto &[file, line] = places[findUserFrame(make_first_range(places))];
        note.file = addSourceFile(file);
        note.line = line;
      }
    }
    for (const isa::Note &note : make_second_range(byAddress))
      image.notes.push_back(note);
  }

  uint32_t addNoteName(const std::string &name) {
    const auto [entry, isNew] = noteNameNumbers.try_emplace(name, image.noteNames.size());
    if (isNew)
      image.noteNames.push_back(name);
    return entry->second;
  }

  Error placeProgram(const DeviceProgram &program) {
    auto missing = [](const std::string &name) {
      return failure("the linked device code has no symbol '" + name + "'");
    };
    image.kernels = program.kernels;
    for (isa::Kernel &kernel : image.kernels) {
      if (!symbols.contains(kernel.name))
        return missing(kernel.name);
      kernel.address = symbols[kernel.name].address;
    }
    for (const std::string &name : program.variables) {
      if (!symbols.contains(name))
        return missing(name);
      image.variables.push_back(symbols[name]);
    }
    image.usesPrintBuffer = program.usesPrintBuffer;
    image.usesHeap = program.usesHeap;
    return Error::success();
  }

  const ELFObjectFileBase &elf;
  StringMap<isa::Symbol> symbols;
  StringMap<uint32_t> fileNumbers;
  StringMap<uint32_t> noteNameNumbers;
  isa::Image image;
};

} // namespace

std::string formatRoots(const DeviceProgram &program) {
  Arguments flags;
  for (const isa::Kernel &kernel : program.kernels)
    flags.push_back("--undefined=" + kernel.name);
  for (const std::string &variable : program.variables)
    flags.push_back("--undefined=" + variable);
  return formatCommand(flags) + '\n';
}

Expected<isa::Image> packImage(MemoryBufferRef elf, const DeviceProgram &program) {
  auto object = ObjectFile::createELFObjectFile(elf);
  if (!object)
    return object.takeError();
  auto &linked = cast<ELFObjectFileBase>(**object);
  Expected<isa::Image> image = Packer(linked).pack(program);
  if (image && !image->lines.empty())
    if (Error error = extractDebugFile(linked).moveInto(image->debugFile))
      return error;
  return image;
}

} // namespace vx
