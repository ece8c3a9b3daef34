// PTX's special registers, from Vortex's CSRs.

#include "isa/backend/DeviceShape.h"
#include "runtime/device/Launch.h"
#include "runtime/device/Library.h"

using namespace vx;
using namespace vx::device;

namespace {

uint64_t nanoseconds() { return __vx_csr(Csr::Mcycle) * 1000 / isa::DeviceShape{}.clockMhz; }

} // namespace

#define VX_REGISTER(name, value)                                                                   \
  uint32_t VX_NVVM(read_ptx_sreg_##name)() { return value; }
#define VX_VECTOR_REGISTER(name, csr)                                                              \
  VX_REGISTER(name##_x, __vx_csr(Csr::csr##X))                                                     \
  VX_REGISTER(name##_y, __vx_csr(Csr::csr##Y))                                                     \
  VX_REGISTER(name##_z, __vx_csr(Csr::csr##Z))                                                     \
  VX_REGISTER(name##_w, 0)

extern "C" {

VX_VECTOR_REGISTER(tid, ThreadId)
VX_VECTOR_REGISTER(ntid, BlockDim)
VX_VECTOR_REGISTER(ctaid, BlockId)
VX_VECTOR_REGISTER(nctaid, GridDim)

VX_REGISTER(warpsize, kWarpLanes)
VX_REGISTER(laneid, laneId())
VX_REGISTER(warpid, __vx_csr(Csr::WarpRank))
VX_REGISTER(nwarpid, __vx_csr(Csr::NumWarps))
VX_REGISTER(smid, __vx_csr(Csr::CoreId))
VX_REGISTER(nsmid, __vx_csr(Csr::NumCores))
VX_REGISTER(dynamic_smem_size, thisLaunch().dynamicSharedBytes)

VX_REGISTER(lanemask_eq, 1U << laneId())
VX_REGISTER(lanemask_lt, (1U << laneId()) - 1)
VX_REGISTER(lanemask_le, (2U << laneId()) - 1)
VX_REGISTER(lanemask_ge, kAllLanes << laneId())
VX_REGISTER(lanemask_gt, (kAllLanes - 1) << laneId())

VX_REGISTER(clock, __vx_csr(Csr::Mcycle))
VX_REGISTER(globaltimer_lo, nanoseconds())
uint64_t VX_NVVM(read_ptx_sreg_clock64)() { return __vx_csr(Csr::Mcycle); }
uint64_t VX_NVVM(read_ptx_sreg_globaltimer)() { return nanoseconds(); }
}
