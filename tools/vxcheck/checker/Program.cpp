#include "tools/vxcheck/checker/Program.h"

#include "isa/instructions/Instruction.h"
#include "isa/model/Operation.h"
#include "support/Messages.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <limits>
#include <stdexcept>

namespace vx::check {
namespace {

using isa::NoteKind;

constexpr bool isBetween(const isa::Note &note, NoteKind first, NoteKind last) {
  return static_cast<uint32_t>(first) <= note.kind && note.kind <= static_cast<uint32_t>(last);
}

/// The last row of a sorted table that starts at or before the address.
template <class Row> const Row *rowAt(const std::vector<Row> &rows, uint64_t address) {
  const auto next = std::ranges::upper_bound(rows, address, {}, &Row::address);
  return next == rows.begin() ? nullptr : &*std::prev(next);
}

std::optional<isa::Instruction> instructionAt(const isa::Image &image, uint64_t address) {
  const uint64_t offset = address - image.begin;
  uint32_t word = 0;
  if (address < image.begin || offset + sizeof word > image.memory.size())
    return std::nullopt;
  std::memcpy(&word, &image.memory[offset], sizeof word);
  return isa::decode(word);
}

/// The races and the barriers of that code are not the program's.
bool hasSoftwareForms(const isa::Image &image) {
  return std::ranges::any_of(image.functions, [](const isa::Symbol &function) {
    return function.name == "__vx_lock" || function.name.starts_with("__vx_leave_");
  });
}

/// Whether the note is of an atomic function's compare-and-swap with the strongest order.
bool marksStrongSwap(const isa::Note &note, const isa::Image &image) {
  constexpr int32_t kAcquireAndRelease = 3;
  if (!(note.is(NoteKind::Relaxed) || note.is(NoteKind::BlockAtomic)))
    return false;
  const std::optional<isa::Instruction> swap = instructionAt(image, note.address);
  return swap && (swap->opcode == isa::Opcode::AmocasW || swap->opcode == isa::Opcode::AmocasD) &&
         swap->immediate == kAcquireAndRelease;
}

/// The address of the fence that belongs to such a swap. Its operands may be made in between.
std::optional<uint64_t> fenceBefore(uint64_t swap, const isa::Image &image) {
  for (uint64_t address = swap - sizeof(uint32_t);; address -= sizeof(uint32_t)) {
    const std::optional<isa::Instruction> earlier = instructionAt(image, address);
    if (!earlier)
      return std::nullopt;
    if (earlier->opcode == isa::Opcode::Fence)
      return address;
    const model::Operation operation = model::operationOf(earlier->opcode);
    if (!operation.isIntegerArithmetic() && operation.action != model::Action::Load)
      return std::nullopt;
  }
}

} // namespace

std::pair<uint64_t, uint64_t> Site::sourceKey() const { return {line != 0 ? file : id, line}; }

Place Site::place() const { return program->placeOf(*this); }

Program::Program(std::span<const uint8_t> file, uint64_t address, DebugFileSender sendDebugFile)
    : loadAddress(address), sendDebugFile(std::move(sendDebugFile)) {
  // The runtime has just loaded it, so it is sound.
  std::string problem;
  contents = isa::readImage(file, problem).value_or(isa::Image{});
  if (hasSoftwareForms(contents))
    throw std::runtime_error("the program's atomics or barriers are software; build it without "
                             "--vortex=upstream to check it");
  for (const isa::Note &note : contents.notes)
    if (marksStrongSwap(note, contents))
      if (const std::optional<uint64_t> fence = fenceBefore(note.address, contents))
        compilersFences.insert(*fence - contents.begin + loadAddress);
  contents.memory = {};
  contents.memory.shrink_to_fit();
  if (!contents.functions.empty()) {
    const isa::Symbol &last = contents.functions.back();
    slots.resize((last.address + last.size - contents.begin) / kInstructionBytes);
  }

  for (const isa::Note &note : contents.notes) {
    const uint64_t pc = note.address - contents.begin + loadAddress;
    if (!isEvent(NoteKind{note.kind}) || indexOf(pc) >= slots.size())
      continue;
    std::unique_ptr<std::vector<Mark>> &marks = slots[indexOf(pc)].marks;
    if (!marks)
      marks = std::make_unique<std::vector<Mark>>();
    Site site = blankSite(pc);
    site.file = note.file;
    site.line = note.line;
    marks->push_back({note, contents.noteNames[note.name], site});
  }
}

Site Program::blankSite(uint64_t pc) const {
  static std::atomic<uint64_t> made = 0;
  return {.program = this, .pc = pc, .id = ++made};
}

const Site &Program::makeSite(uint64_t pc) {
  const auto [entry, isNew] = sites.try_emplace(pc);
  Site &site = entry->second;
  if (isNew)
    site = blankSite(pc);
  if (indexOf(pc) >= slots.size())
    return site;

  slots[indexOf(pc)].site = &site;
  if (const isa::LineRow *row = rowAt(contents.lines, linked(pc))) {
    site.file = row->file;
    site.line = row->line;
  }
  unsigned variables = 0;
  for (const isa::Note &note :
       std::ranges::equal_range(contents.notes, linked(pc), {}, &isa::Note::address)) {
    if (note.kind < std::numeric_limits<decltype(site.kinds)>::digits)
      site.kinds |= 1U << note.kind;
    // An access that stands for several may be to any of their variables.
    if (isBetween(note, NoteKind::InSharedVariable, NoteKind::InGlobalVariable))
      site.variable = ++variables == 1 ? &note : nullptr;
  }
  return site;
}

const Site &Program::siteNear(uint64_t pc) {
  const isa::Symbol *function = rowAt(contents.functions, linked(pc));
  for (uint64_t distance = 0; function && hasLines() && distance < function->size;
       distance += kInstructionBytes)
    for (const uint64_t near : {pc - distance, pc + distance})
      if (linked(near) - function->address < function->size && siteAt(near).line != 0)
        return siteAt(near);
  return siteAt(pc);
}

const isa::Symbol *Program::functionAt(uint64_t pc) const {
  const isa::Symbol *function = rowAt(contents.functions, linked(pc));
  return function && linked(pc) - function->address < function->size ? function : nullptr;
}

const isa::Kernel *Program::kernelAt(uint64_t pc) const {
  const auto found = std::ranges::find(contents.kernels, linked(pc), &isa::Kernel::address);
  return found != contents.kernels.end() ? &*found : nullptr;
}

const isa::Symbol *Program::variableAt(uint64_t address) const {
  for (const isa::Symbol &variable : contents.variables)
    if (linked(address) - variable.address < variable.size)
      return &variable;
  return nullptr;
}

std::string Program::nameOf(const isa::Note &variable) const {
  // The optimiser adds suffixes, and a local variable's name begins with its function's.
  const std::string &symbol = contents.noteNames[variable.name];
  const size_t end =
      std::min({symbol.find('.'), symbol.find("__static__"), symbol.find("__intern__")});
  const std::string name = demangle(symbol.substr(0, end));
  const size_t scope = name.rfind("::");
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

Place Program::placeOf(const Site &site) const {
  std::call_once(firstPlace, [this] {
    if (!contents.debugFile.empty())
      debugFile = sendDebugFile(contents.debugFile);
  });
  Place place{.line = site.line, .pc = linked(site.pc), .debugFile = debugFile};
  if (site.line != 0)
    place.file = contents.sourceFiles[site.file];
  if (const isa::Symbol *function = functionAt(site.pc))
    place.function = function->name;
  return place;
}

} // namespace vx::check
