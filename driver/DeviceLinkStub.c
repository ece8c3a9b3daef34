// The host code of a device link. vxcc keeps it as bitcode, and at each link defines linkedImage
// and gives registerUnit the name that each relocatable object calls from its constructor.

#include <stdlib.h>

struct FatBinaryWrapper {
  int magic;
  int version;
  const void *image;
  const void *unused;
};

void **__cudaRegisterFatBinary(const struct FatBinaryWrapper *wrapper);
void __cudaRegisterFatBinaryEnd(void **module);
void __cudaUnregisterFatBinary(void **module);

extern const char linkedImage[];
static const struct FatBinaryWrapper wrapper = {0x466243B1, 1, linkedImage, NULL};
static void **module;

static void unregisterModule(void) { __cudaUnregisterFatBinary(module); }

void registerUnit(void (*registerSymbols)(void **module)) {
  if (!module) {
    module = __cudaRegisterFatBinary(&wrapper);
    atexit(unregisterModule);
  }
  registerSymbols(module);
  __cudaRegisterFatBinaryEnd(module);
}
