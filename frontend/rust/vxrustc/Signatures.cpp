#include "frontend/rust/vxrustc/Signatures.h"

#include "support/tool/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

#include <map>

namespace vx::rust {
namespace {

using namespace llvm;

/// rustc gives whole paths inside a name such as `*const app::Ray`, but not to the type itself.
std::string rustName(const DIType *type) {
  if (!type)
    return "()";
  if (const auto *array = dyn_cast<DICompositeType>(type);
      array && array->getTag() == dwarf::DW_TAG_array_type) {
    const auto *count = cast<ConstantInt *>(cast<DISubrange>(array->getElements()[0])->getCount());
    return "[" + rustName(array->getBaseType()) + "; " + utostr(count->getZExtValue()) + "]";
  }
  std::string name = type->getName().str();
  for (const DIScope *scope = type->getScope(); isa_and_nonnull<DINamespace>(scope);
       scope = scope->getScope())
    name.insert(0, scope->getName().str() + "::");
  return name;
}

/// What a pointer, a reference or a slice leads to in the end; any other type is its own.
const DIType *withoutPointers(const DIType *type) {
  if (const auto *pointer = dyn_cast_or_null<DIDerivedType>(type))
    return withoutPointers(pointer->getBaseType());
  const auto *slice = dyn_cast_or_null<DICompositeType>(type);
  if (slice && (slice->getName().starts_with("&") || slice->getName().starts_with("*")))
    return withoutPointers(cast<DIDerivedType>(slice->getElements()[0]));
  return type;
}

std::map<unsigned, StringRef> parameterNames(const DISubprogram &subprogram) {
  std::map<unsigned, StringRef> names;
  for (const DINode *node : subprogram.getRetainedNodes())
    if (const auto *variable = dyn_cast<DILocalVariable>(node); variable && variable->isParameter())
      names[variable->getArg()] = variable->getName();
  return names;
}

uint64_t sizeOf(const DIType *type) { return type ? type->getSizeInBits() / 8 : 0; }

/// The Rust convention splits some values, and passes others by reference.
bool arrivesWhole(const Function &kernel, DITypeRefArray types) {
  SmallVector<uint64_t> declared;
  for (const DIType *type : drop_begin(types))
    if (sizeOf(type) > 0)
      declared.push_back(sizeOf(type));
  return equal(declared, map_range(kernel.args(), [&](const Argument &argument) -> uint64_t {
                 return kernel.getDataLayout().getTypeAllocSize(argument.getType());
               }));
}

Error describeKernel(const Function &kernel, raw_ostream &out) {
  const DISubprogram &subprogram = *kernel.getSubprogram();
  const DITypeRefArray types = subprogram.getType()->getTypeArray();
  if (!arrivesWhole(kernel, types))
    return failure(placeOf(kernel) + "kernel '" + kernel.getName() + "' must be `extern \"C\"`");

  out << "kernel\t" << kernel.getName() << '\n';
  std::map<unsigned, StringRef> names = parameterNames(subprogram);
  for (unsigned number = 1; number < types.size(); ++number) {
    out << "parameter\t" << (names[number].empty() ? "argument" : names[number]) << '\t'
        << rustName(types[number]) << '\n';
    const DIType *held = withoutPointers(types[number]);
    if (isa_and_nonnull<DICompositeType>(held) && sizeOf(held) > 0)
      out << "layout\t" << rustName(held) << '\t' << sizeOf(held) << '\t' << held->getAlignInBytes()
          << '\n';
  }
  return Error::success();
}

} // namespace

Expected<std::string> describeKernels(ArrayRef<Function *> kernels, StringRef crateName,
                                      StringRef imageSymbol) {
  std::string text;
  raw_string_ostream out(text);
  out << "crate\t" << crateName << "\nimage\t" << imageSymbol << '\n';
  for (const Function *kernel : kernels)
    if (Error error = describeKernel(*kernel, out))
      return error;
  return text;
}

std::string placeOf(const Function &function) {
  const DISubprogram *subprogram = function.getSubprogram();
  return subprogram ? (subprogram->getFilename() + ":" + Twine(subprogram->getLine()) + ": ").str()
                    : "";
}

} // namespace vx::rust
