// The execution spaces that the source gives a function, as against those that Clang or we imply.
#pragma once

#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"

namespace vx {

template <class Attribute> bool isMarked(const clang::Decl &function) {
  return llvm::any_of(function.specific_attrs<Attribute>(),
                      [](const Attribute *attribute) { return !attribute->isImplicit(); });
}

inline bool isKernel(const clang::Decl &function) {
  return function.hasAttr<clang::CUDAGlobalAttr>();
}
inline bool isForHost(const clang::Decl &function) {
  return isMarked<clang::CUDAHostAttr>(function);
}

inline bool isForDevice(const clang::Decl &function) {
  return isKernel(function) || isMarked<clang::CUDADeviceAttr>(function);
}

inline bool isForDeviceOnly(const clang::Decl &function) {
  return isForDevice(function) && !isForHost(function);
}

} // namespace vx
