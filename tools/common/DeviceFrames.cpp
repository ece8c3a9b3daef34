#include "tools/common/DeviceFrames.h"

#include "support/tool/Files.h"
#include "tools/common/Symbols.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/DWARF/DWARFDebugFrame.h"
#include "llvm/Object/ObjectFile.h"

namespace vx::tools {
namespace {

using namespace llvm;
using dwarf::UnwindLocation;

constexpr uint64_t kInstructionBytes = 4;
/// A barrier or a warp function may have no instruction of its own, but its neighbours have.
constexpr uint64_t kNeighbours = 4;
constexpr size_t kMaxCalls = 4096;

// By their DWARF numbers.
constexpr uint32_t kReturnAddress = 1;
constexpr uint32_t kStackPointer = 2;
constexpr uint32_t kFramePointer = 8;

std::optional<dwarf::UnwindRow> unwindRowAt(const DWARFDebugFrame &frames, uint64_t pc) {
  std::optional<dwarf::UnwindRow> found;
  for (const dwarf::FrameEntry &entry : frames) {
    const auto *function = dyn_cast<dwarf::FDE>(&entry);
    if (!function || pc - function->getInitialLocation() >= function->getAddressRange())
      continue;
    if (const std::optional<dwarf::UnwindTable> table =
            expectedToOptional(createUnwindTable(function)))
      for (const dwarf::UnwindRow &row : *table)
        if (row.hasAddress() && row.getAddress() <= pc)
          found = row;
  }
  return found;
}

uint64_t load(const isa::ThreadFrames &thread, uint64_t address) {
  const uint64_t index = (address - thread.stackPointer) / sizeof(uint32_t);
  return index + 1 < thread.stack.size()
             ? thread.stack[index] | uint64_t{thread.stack[index + 1]} << 32
             : 0;
}

} // namespace

DeviceFrames::DeviceFrames(std::string debugFile) : file(std::move(debugFile)) {
  if (Error error = object::ObjectFile::createELFObjectFile({file, "image"}).moveInto(object))
    consumeError(std::move(error));
  else
    dwarf = DWARFContext::create(*object, DWARFContext::ProcessDebugRelocations::Ignore, nullptr,
                                 "", consumeError, consumeError);
}

DeviceFrames::~DeviceFrames() = default;

std::vector<SourceFrame> DeviceFrames::framesAt(uint64_t pc) const {
  const DIInliningInfo inlined = dwarf->getInliningInfoForAddress(
      {pc, object::SectionedAddress::UndefSection},
      {DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, DINameKind::LinkageName});
  std::vector<SourceFrame> frames;
  for (uint32_t index = 0; index < inlined.getNumberOfFrames(); ++index) {
    const DILineInfo &info = inlined.getFrame(index);
    frames.push_back({info.FileName, info.Line, displayName(info.FunctionName)});
  }
  return frames;
}

bool DeviceFrames::isBetweenLines(uint64_t pc) const {
  const std::vector<SourceFrame> frames = dwarf ? framesAt(pc) : std::vector<SourceFrame>();
  return !frames.empty() && frames.front().line == 0 &&
         frames.front().file != DILineInfo::BadString;
}

/// Those outside the frame that is at `line`.
std::vector<SourceFrame> DeviceFrames::framesAround(uint64_t pc, uint32_t line) const {
  for (uint64_t distance = 0; line != 0 && distance <= kNeighbours * kInstructionBytes;
       distance += kInstructionBytes) {
    for (const uint64_t near : {pc + distance, pc - distance}) {
      const std::vector<SourceFrame> frames = framesAt(near);
      if (const auto shown = std::ranges::find(frames, line, &SourceFrame::line);
          shown != frames.end())
        return {std::next(shown), frames.end()};
    }
  }
  return {};
}

std::vector<SourceFrame> DeviceFrames::callersOf(uint64_t pc, uint32_t line,
                                                 ArrayRef<uint64_t> calls) const {
  if (!dwarf)
    return {};
  std::vector<SourceFrame> callers = framesAround(pc, line);
  for (const uint64_t call : calls)
    append_range(callers, framesAt(call));
  std::erase_if(callers, [](const SourceFrame &frame) {
    return frame.line == 0 || isSystemHeader(frame.file);
  });
  return callers;
}

std::vector<uint64_t> DeviceFrames::unwind(uint64_t pc, const isa::ThreadFrames &thread,
                                           uint64_t toLinked) const {
  std::vector<uint64_t> calls;
  const DWARFDebugFrame *frames =
      dwarf ? expectedToOptional(dwarf->getDebugFrame()).value_or(nullptr) : nullptr;
  uint64_t returnAddress = thread.returnAddress;
  uint64_t stackPointer = thread.stackPointer;
  uint64_t framePointer = thread.framePointer;
  while (frames && calls.size() < kMaxCalls) {
    const std::optional<dwarf::UnwindRow> row = unwindRowAt(*frames, pc);
    if (!row || row->getCFAValue().getLocation() != UnwindLocation::RegPlusOffset)
      break;
    const UnwindLocation &rule = row->getCFAValue();
    stackPointer =
        (rule.getRegister() == kStackPointer ? stackPointer : framePointer) + rule.getOffset();
    const auto restored = [&](uint32_t reg, uint64_t unsaved) {
      const std::optional<UnwindLocation> saved =
          row->getRegisterLocations().getRegisterLocation(reg);
      return saved && saved->getLocation() == UnwindLocation::CFAPlusOffset
                 ? load(thread, stackPointer + saved->getOffset())
                 : unsaved;
    };
    // Only the innermost function can still have its return address in the register.
    returnAddress = restored(kReturnAddress, calls.empty() ? returnAddress : 0);
    framePointer = restored(kFramePointer, framePointer);
    if (returnAddress == 0)
      break;
    pc = calls.emplace_back(returnAddress + toLinked - kInstructionBytes);
  }
  return calls;
}

} // namespace vx::tools
