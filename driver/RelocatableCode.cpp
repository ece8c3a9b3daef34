// A unit is stored as a mark, its id, its length, its bitcode and a checksum of all those, since
// "ld -r" joins the sections of several objects end to end. LLVM trusts the bitcode that it reads.

#include "driver/RelocatableCode.h"

#include "driver/Sections.h"
#include "support/tool/Files.h"
#include "support/tool/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

namespace vx {
namespace {

using llvm::StringRef;

constexpr StringRef kRegistrationPrefix = "__cudaRegisterLinkedBinary_";
constexpr StringRef kUnitMark = "VXCCRDC2";
constexpr StringRef kMarkWithoutChecksum = "VXCCRDC1";
constexpr unsigned kHexDigits = 16;

std::string toHex(uint64_t value) { return llvm::utohexstr(value, true, kHexDigits); }

bool unpackUnits(StringRef bytes, const std::string &origin, std::vector<RelocatableUnit> &units) {
  for (StringRef start = bytes;
       bytes.consume_front(kUnitMark) || bytes.consume_front(kMarkWithoutChecksum); start = bytes) {
    const StringRef id = bytes.take_front(kHexDigits);
    uint64_t size = 0;
    if (bytes.substr(kHexDigits, kHexDigits).getAsInteger(16, size))
      return false;
    bytes = bytes.substr(2 * kHexDigits);
    if (size > bytes.size())
      return false;
    units.push_back({id.str(), origin, bytes.take_front(size).str()});
    bytes = bytes.drop_front(size);
    if (start.starts_with(kUnitMark) &&
        !bytes.consume_front(toHex(llvm::xxh3_64bits(start.drop_back(bytes.size())))))
      return false;
  }
  return bytes.empty();
}

/// The system's own folders are not searched, since they hold no relocatable device code.
std::string findUserLibrary(const Options &options, StringRef name) {
  for (const std::string &directory : options.libraryDirectories)
    if (std::string path = findLibrary(directory, name); !path.empty())
      return path;
  return "";
}

} // namespace

std::string makeUnitId(const Options &options, const std::string &source) {
  Arguments traits = {realPath(source), realPath("."), options.output, options.outputDirectory};
  append(traits, options.preprocessorFlags);
  return toHex(llvm::xxh3_64bits(llvm::join(traits, "\n")));
}

std::string registrationFunction(StringRef id) { return (kRegistrationPrefix + id).str(); }

std::string packUnit(StringRef id, StringRef bitcode) {
  const std::string unit = (kUnitMark + id + toHex(bitcode.size()) + bitcode).str();
  return unit + toHex(llvm::xxh3_64bits(unit));
}

Arguments findStaticInputs(const Options &options, llvm::ArrayRef<Input> inputs) {
  Arguments files;
  for (const Input &input : inputs) {
    if (input.kind == InputKind::Linkable)
      files.push_back(input.text);
    else if (input.kind == InputKind::Library)
      files.push_back(findUserLibrary(options, input.text));
  }
  std::erase_if(files, [](StringRef file) {
    return file.empty() || file.ends_with(".so") || file.contains(".so.");
  });
  return files;
}

llvm::Expected<std::vector<RelocatableUnit>> readUnlinkedUnits(const Arguments &files) {
  std::vector<RelocatableUnit> units;
  llvm::StringSet<> settledIds;
  std::string damaged;
  auto readSection = [&](const std::string &origin, StringRef name, StringRef bytes) {
    if (name == kBitcodeSection && !unpackUnits(bytes, origin, units))
      damaged = origin;
  };
  auto noteSymbol = [&](StringRef name) {
    if (name.consume_front(kRegistrationPrefix))
      settledIds.insert(name);
  };

  for (const std::string &file : files) {
    auto contents = readFile(file);
    if (!contents)
      return contents.takeError();
    visitObjects(**contents, {readSection, noteSymbol});
  }
  if (!damaged.empty())
    return failure("the device code in '" + damaged + "' is damaged");

  // A library may be named twice.
  std::erase_if(units, [&](const auto &unit) { return !settledIds.insert(unit.id).second; });
  return units;
}

} // namespace vx
