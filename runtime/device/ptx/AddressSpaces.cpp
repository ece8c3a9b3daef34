// Which space a pointer is in, and the pointers for PTX's addresses within a space. A local or a
// constant address is the low word of its pointer, so it fits in 32 bits as it does on a GPU.

#include "isa/backend/MemoryMap.h"
#include "isa/image/KernelLimits.h"
#include "runtime/device/Launch.h"
#include "runtime/device/ptx/Ptx.h"

using namespace vx;
using namespace vx::device;

namespace {

VX_INLINE uint64_t addressOf(const void *pointer) { return reinterpret_cast<uint64_t>(pointer); }

VX_INLINE bool isWithin(const void *pointer, uint64_t base, uint64_t bytes) {
  return addressOf(pointer) - base < bytes;
}

VX_INLINE bool isShared(const void *pointer) {
  return isWithin(pointer, __vx_csr(Csr::SharedWindowBase), isa::kSharedWindowBytes);
}

VX_INLINE bool isLocal(const void *pointer) {
  return isWithin(pointer, isa::kStackWindowBase, isa::kStackTop - isa::kStackWindowBase);
}

VX_INLINE bool isConstant(const void *pointer) {
  const uint64_t begin = addressOf(__vx_constant_begin);
  return isWithin(pointer, begin, addressOf(__vx_constant_end) - begin);
}

/// The pointer with this low word that is less than 2 GiB from `near`.
VX_INLINE void *pointerNear(uint64_t near, uint64_t lowWord) {
  return reinterpret_cast<void *>(near + static_cast<int32_t>(lowWord - near));
}

} // namespace

VX_PTX(void *, local_pointer)(uint64_t address, Modifiers) {
  return pointerNear(isa::kStackWindowBase, address);
}

VX_PTX(void *, const_pointer)(uint64_t address, Modifiers) {
  return pointerNear(addressOf(__vx_constant_begin), address);
}

/// For a value of pointer type, which may be a true pointer or the result of a cvta.
VX_PTX(void *, shared_pointer)(void *address, Modifiers) {
  const uint64_t rebased =
      __vx_csr(Csr::BlockSharedBase) + static_cast<int32_t>(addressOf(address));
  const bool isTruePointer = static_cast<int64_t>(addressOf(address)) > int64_t{UINT32_MAX};
  return isTruePointer ? address : reinterpret_cast<void *>(rebased);
}

VX_PTX(bool, is_parameter)(uint64_t address, Modifiers) {
  return address - __vx_csr(Csr::Mscratch) < isa::kMaxArgumentBytes;
}

extern "C" {
/// It lies behind all the static variables.
extern Shared<char> __vx_dynamic_shared[];

uint32_t VX_NVVM(read_ptx_sreg_total_smem_size)() {
  const auto staticBytes =
      reinterpret_cast<uint64_t>(__vx_dynamic_shared) - isa::kSharedLeadInBytes;
  return alignUp(staticBytes + thisLaunch().dynamicSharedBytes, isa::kSharedUnitBytes);
}

bool VX_NVVM(isspacep_shared)(const void *pointer) { return isShared(pointer); }
bool VX_NVVM(isspacep_local)(const void *pointer) { return isLocal(pointer); }
bool VX_NVVM(isspacep_const)(const void *pointer) { return isConstant(pointer); }
bool VX_NVVM(isspacep_global)(const void *pointer) {
  return !isShared(pointer) && !isLocal(pointer) && !isConstant(pointer);
}
}
