// This file is part of libvortex.so. It needs only the functions' addresses, so it does without
// their types.

#include "runtime/loader/Directory.h"

#define VX_FUNCTION(name) extern "C" void name();
#include "Functions.inc"
#undef VX_FUNCTION

namespace {

constexpr void (*kFunctions[])() = {
#define VX_FUNCTION(name) name,
#include "Functions.inc"
#undef VX_FUNCTION
};

constexpr const char *kNames =
#define VX_FUNCTION(name) #name "\0"
#include "Functions.inc"
#undef VX_FUNCTION
    ;

} // namespace

const vx::loader::Directory __vxDirectory = {vx::loader::kInterfaceVersion, kNames, kFunctions};
