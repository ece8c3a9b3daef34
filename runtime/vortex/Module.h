// The objects behind vx_module_h and vx_kernel_h.
#pragma once

#include "runtime/vortex/LoadedImage.h"

#include <string_view>
#include <unordered_map>

namespace vx {
class Device;
} // namespace vx

/// A kernel is part of its module, and shares the module's reference count.
struct vx_kernel {
  vx_module &module;
  const vx::isa::Kernel &metadata;
  std::atomic<unsigned> tracedLaunches = 0;
};

struct vx_module : vx::RefCounted<vx_module> {
  vx_module(vx::Device &device, std::span<const uint8_t> file);

  vx::Device &device;
  const std::shared_ptr<const vx::LoadedImage> image;
  std::unordered_map<std::string_view, vx_kernel> kernels;
};

namespace vx {
using Kernel = ::vx_kernel;
using Module = ::vx_module;
} // namespace vx
