#include "driver/Sections.h"

#include "isa/image/ImageFormat.h"

#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"

namespace vx {
namespace {

using llvm::expectedToOptional;
using namespace llvm::object;

void visitObject(const ObjectFile &object, const std::string &origin,
                 const ObjectVisitor &visitor) {
  for (const SectionRef &section : object.sections()) {
    const auto name = expectedToOptional(section.getName());
    const auto bytes = expectedToOptional(section.getContents());
    if (name && bytes)
      visitor.section(origin, *name, *bytes);
  }
  if (!visitor.definedSymbol)
    return;
  for (const SymbolRef &symbol : object.symbols()) {
    const auto name = expectedToOptional(symbol.getName());
    const auto flags = expectedToOptional(symbol.getFlags());
    if (name && flags && !(*flags & SymbolRef::SF_Undefined))
      visitor.definedSymbol(*name);
  }
}

bool visitBinary(llvm::MemoryBufferRef file, const std::string &origin,
                 const ObjectVisitor &visitor) {
  const auto binary = expectedToOptional(createBinary(file));
  if (!binary)
    return false;
  if (const auto *object = llvm::dyn_cast<ObjectFile>(binary->get())) {
    visitObject(*object, origin, visitor);
    return true;
  }
  const auto *archive = llvm::dyn_cast<Archive>(binary->get());
  if (!archive)
    return false;
  llvm::Error error = llvm::Error::success();
  for (const Archive::Child &child : archive->children(error))
    if (const auto member = expectedToOptional(child.getMemoryBufferRef()))
      visitBinary(*member, (origin + "(" + member->getBufferIdentifier() + ")").str(), visitor);
  llvm::consumeError(std::move(error));
  return true;
}

} // namespace

std::vector<llvm::StringRef> splitImageSection(llvm::StringRef bytes) {
  std::vector<llvm::StringRef> images;
  while (!bytes.empty()) {
    const bool hasHeader = bytes.size() >= isa::format::kPrefixBytes + sizeof(isa::ImageHeader);
    const auto size = hasHeader ? isa::embeddedImageBytes(bytes.data()) : std::nullopt;
    // What is left of a damaged section goes to the reader, which says what is wrong.
    images.push_back(size && *size != 0 ? bytes.take_front(*size) : bytes);
    bytes = bytes.substr(llvm::alignTo(images.back().size(), kEmbeddedImageAlignment));
  }
  return images;
}

bool visitObjects(llvm::MemoryBufferRef file, const ObjectVisitor &visitor) {
  return visitBinary(file, file.getBufferIdentifier().str(), visitor);
}

} // namespace vx
