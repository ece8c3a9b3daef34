#include "tools/vxdump/Listing.h"

#include "isa/image/FeatureNames.h"
#include "isa/image/ImageHeader.h"
#include "isa/instructions/Disassembler.h"
#include "tools/common/Symbols.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>

namespace vx {
namespace {

using llvm::formatv;

std::string displayName(llvm::StringRef name, const ListingOptions &options) {
  return options.demangles ? tools::displayName(name) : name.str();
}

bool isSelected(const std::string &name, const ListingOptions &options) {
  return llvm::StringRef(name).contains(options.filter) ||
         llvm::StringRef(displayName(name, options)).contains(options.filter);
}

void printKernelNeeds(llvm::raw_ostream &out, const isa::Kernel &kernel) {
  out << formatv("    arguments  {0} bytes", kernel.argumentBytes);
  for (const isa::Parameter &parameter : kernel.parameters)
    out << formatv(", {0} at {1}", parameter.size, parameter.offset);
  out << formatv("\n    shared     {0} bytes\n", kernel.declaredSharedBytes);
  out << formatv("    stack      {0}{1} bytes\n", kernel.hasDynamicStack ? "at least " : "",
                 kernel.stackBytes);
  if (kernel.maxBlockThreads != 0)
    out << formatv("    block      at most {0} threads\n", kernel.maxBlockThreads);
}

/// Upstream's images give no sizes, so there each kernel is taken to reach to the next.
std::vector<isa::Symbol> findFunctions(const isa::Image &image) {
  std::vector<isa::Symbol> functions = image.functions;
  if (image.version != 0) {
    const uint64_t start = image.begin + sizeof(isa::ImageHeader);
    if (!functions.empty() && functions.front().address > start)
      functions.insert(functions.begin(), {"_start", start, functions.front().address - start});
    return functions;
  }

  functions.reserve(image.kernels.size() + 1);
  for (const isa::Kernel &kernel : image.kernels)
    functions.push_back({kernel.name, kernel.address, 0});
  std::ranges::sort(functions, {}, &isa::Symbol::address);
  if (functions.front().address != image.begin)
    functions.insert(functions.begin(), {"_start", image.begin, 0});
  uint64_t end = image.begin + image.memory.size();
  for (isa::Symbol &function : llvm::reverse(functions))
    function.size = std::exchange(end, function.address) - function.address;
  return functions;
}

void printFunction(llvm::raw_ostream &out, const isa::Image &image, const isa::Symbol &function) {
  const uint64_t end =
      std::min(function.address + function.size, image.begin + image.memory.size());
  auto row = std::ranges::lower_bound(image.lines, function.address, {}, &isa::LineRow::address);
  for (uint64_t pc = function.address; pc + isa::kInstructionBytes <= end;
       pc += isa::kInstructionBytes) {
    for (; row != image.lines.end() && row->address <= pc; ++row)
      if (row->line != 0)
        out << formatv("  ; {0}:{1}\n", image.sourceFiles[row->file], row->line);
    const uint32_t word = llvm::support::endian::read32le(&image.memory[pc - image.begin]);
    out << formatv("  {0:x-}:  {1:x-8}  {2}\n", pc, word, isa::disassemble(word, pc));
  }
}

} // namespace

void printSummary(llvm::raw_ostream &out, const isa::Image &image, const ListingOptions &options) {
  out << formatv("  memory {0:x} to {1:x}, {2} bytes initialised\n", image.begin, image.end,
                 image.memory.size());
  for (const isa::Kernel &kernel : image.kernels) {
    if (!isSelected(kernel.name, options))
      continue;
    out << formatv("  kernel {0} at {1:x}\n", displayName(kernel.name, options), kernel.address);
    if (image.version != 0)
      printKernelNeeds(out, kernel);
  }
  for (const isa::Symbol &variable : image.variables)
    if (isSelected(variable.name, options))
      out << formatv("  variable {0} at {1:x}, {2} bytes\n", displayName(variable.name, options),
                     variable.address, variable.size);
  if (!image.needs.empty())
    out << "  needs " << isa::describe(image.needs) << '\n';
}

void printCode(llvm::raw_ostream &out, const isa::Image &image, const ListingOptions &options) {
  for (const isa::Symbol &function : findFunctions(image)) {
    if (!isSelected(function.name, options))
      continue;
    out << '\n' << displayName(function.name, options) << ":\n";
    printFunction(out, image, function);
  }
}

} // namespace vx
