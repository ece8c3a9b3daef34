// vxdump: lists and disassembles the kernels in an image, an object file, a library or a program.

#include "driver/Sections.h"
#include "support/tool/Files.h"
#include "support/tool/Report.h"
#include "tools/vxdump/Listing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

namespace vx {
namespace {

namespace cl = llvm::cl;
using llvm::Error;
using llvm::StringRef;

struct Flags {
  cl::OptionCategory category{"vxdump options"};
  cl::list<std::string> files{cl::Positional, cl::OneOrMore, cl::desc("FILE..."),
                              cl::cat(category)};
  cl::opt<bool> disassemble{"disassemble", cl::desc("Print the code too"), cl::cat(category)};
  cl::alias shortDisassemble{"d", cl::aliasopt(disassemble), cl::desc("The same as --disassemble"),
                             cl::NotHidden, cl::cat(category)};
  cl::opt<std::string> name{"name", cl::desc("Print only what has TEXT in its name"),
                            cl::value_desc("TEXT"), cl::cat(category)};
  cl::opt<bool> mangled{"mangled", cl::desc("Print names as the image has them"),
                        cl::cat(category)};
};

struct FoundImage {
  std::string origin;
  StringRef bytes;
};

Error dumpImage(const FoundImage &found, const Flags &flags) {
  std::string problem;
  const auto image = isa::readImage(llvm::arrayRefFromStringRef(found.bytes), problem);
  if (!image)
    return failure(found.origin + ": " + problem);

  llvm::raw_ostream &out = llvm::outs();
  out << found.origin << ": ";
  if (image->version == 0)
    out << "Vortex image without vxcc's metadata\n";
  else
    out << "vxcc image, version " << image->version << '\n';
  const ListingOptions options{!flags.mangled, flags.name};
  printSummary(out, *image, options);
  if (flags.disassemble)
    printCode(out, *image, options);
  return Error::success();
}

Error dumpFile(const std::string &path, const Flags &flags) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();

  std::vector<FoundImage> images;
  bool hasBitcode = false;
  auto readSection = [&](const std::string &origin, StringRef name, StringRef bytes) {
    hasBitcode |= name == kBitcodeSection;
    if (name == kImageSection)
      for (const StringRef image : splitImageSection(bytes))
        images.push_back({origin, image});
  };
  if (!visitObjects(**file, {readSection, nullptr}))
    images.push_back({path, (*file)->getBuffer()});
  if (images.empty())
    return failure(
        path + " holds no kernel image" +
        (hasBitcode ? "\n  note: code built with -rdc has none before the device link" : ""));

  for (const FoundImage &image : images)
    if (Error error = dumpImage(image, flags))
      return error;
  return Error::success();
}

} // namespace
} // namespace vx

int main(int argc, char **argv) {
  namespace cl = llvm::cl;
  const llvm::InitLLVM init(argc, argv);
  vx::Flags flags;
  cl::HideUnrelatedOptions(flags.category);
  cl::SetVersionPrinter([](llvm::raw_ostream &out) { out << "vxdump " VXCC_VERSION "\n"; });
  cl::ParseCommandLineOptions(argc, argv, "Lists the kernels in an image or a program\n");

  int status = 0;
  for (const std::string &path : flags.files)
    status |= vx::reportOutcome("vxdump", vx::dumpFile(path, flags));
  return status;
}
