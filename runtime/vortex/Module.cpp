// The vx_module_ and vx_kernel_ functions.

#include "runtime/vortex/Module.h"

#include "runtime/vortex/Device.h"

#include <algorithm>

using namespace vx;

Module::vx_module(Device &device, std::span<const uint8_t> file)
    : device(device), image(std::make_shared<LoadedImage>(device.memory, device.shape, file,
                                                          LoadedImage::Placement::Anywhere)) {
  for (const isa::Kernel &kernel : image->metadata().kernels)
    kernels.try_emplace(kernel.name, *this, kernel);
}

vx_result_t vx_module_load_file(vx_device_h device, const char *path, vx_module_h *out) {
  return guarded([&] {
    require(device && out);
    *out = makeRef<Module>(objectOf<Device>(device), readFile(path)).detach();
  });
}

vx_result_t vx_module_load_bytes(vx_device_h device, const void *bytes, size_t size,
                                 vx_module_h *out) {
  return guarded([&] {
    require(device && bytes && out);
    const std::span file(static_cast<const uint8_t *>(bytes), size);
    *out = makeRef<Module>(objectOf<Device>(device), file).detach();
  });
}

vx_result_t vx_image_get_size(const void *bytes, size_t *size) {
  return guarded([&] {
    require(bytes && size);
    *size = isa::embeddedImageBytes(bytes).value_or(0);
    require(*size > 0);
  });
}

vx_result_t vx_module_retain(vx_module_h module) {
  return guarded([&] { objectOf<Module>(module).retain(); });
}

vx_result_t vx_module_release(vx_module_h module) {
  return guarded([&] { objectOf<Module>(module).release(); });
}

vx_result_t vx_module_get_kernel(vx_module_h module, const char *name, vx_kernel_h *out) {
  return guarded([&] {
    require(module && name && out);
    const auto found = module->kernels.find(name);
    require(found != module->kernels.end());
    module->retain();
    *out = &found->second;
  });
}

vx_result_t vx_module_get_kernel_name(vx_module_h module, uint32_t index, const char **name) {
  return guarded([&] {
    const std::vector<isa::Kernel> &kernels = objectOf<Module>(module).image->metadata().kernels;
    require(index < kernels.size());
    required(name) = kernels[index].name.c_str();
  });
}

vx_result_t vx_module_get_buffer(vx_module_h module, vx_buffer_h *out) {
  return guarded([&] {
    Ref<Buffer> buffer = objectOf<Module>(module).image->buffer();
    require(out != nullptr);
    *out = buffer.detach();
  });
}

vx_result_t vx_module_get_variable(vx_module_h module, const char *name, uint64_t *address,
                                   uint64_t *size) {
  return guarded([&] {
    const LoadedImage &image = *objectOf<Module>(module).image;
    require(name && address && size);
    const isa::Symbol &variable = image.variable(name);
    *address = image.loadedAddress(variable.address);
    *size = variable.size;
  });
}

vx_result_t vx_module_share_variables(vx_module_h module) {
  return guarded([&] { objectOf<Module>(module).image->buffer()->shareWithHost(); });
}

vx_result_t vx_module_use_managed_variables(vx_module_h module, vx_module_h home) {
  return guarded([&] {
    objectOf<Module>(module).image->useManagedVariablesOf(*objectOf<Module>(home).image);
  });
}

vx_result_t vx_kernel_retain(vx_kernel_h kernel) {
  return guarded([&] { objectOf<Kernel>(kernel).module.retain(); });
}

vx_result_t vx_kernel_release(vx_kernel_h kernel) {
  return guarded([&] { objectOf<Kernel>(kernel).module.release(); });
}

vx_result_t vx_kernel_address(vx_kernel_h kernel, uint64_t *address) {
  return guarded([&] {
    require(kernel && address);
    *address = kernel->module.image->loadedAddress(kernel->metadata.address);
  });
}

vx_result_t vx_kernel_get_max_block_size(vx_kernel_h kernel, uint32_t *x, uint32_t *y,
                                         uint32_t *z) {
  return guarded([&] {
    const isa::DeviceShape &shape = objectOf<Kernel>(kernel).module.device.shape;
    require(x && y && z);
    *x = isa::kWarpLanes;
    *y = shape.warpsPerCore;
    *z = 1;
  });
}

vx_result_t vx_kernel_get_info(vx_kernel_h kernel, vx_kernel_info_t *info) {
  return guarded([&] {
    const auto &[module, metadata, tracedLaunches] = objectOf<Kernel>(kernel);
    const uint32_t coreThreads = module.device.shape.warpsPerCore * isa::kWarpLanes;
    const uint32_t bound = metadata.maxBlockThreads ? metadata.maxBlockThreads : coreThreads;
    *info = {.struct_size = sizedInfo(info).struct_size,
             .name = metadata.name.c_str(),
             .num_params = static_cast<uint32_t>(metadata.parameters.size()),
             .args_size = metadata.argumentBytes,
             .declared_lmem_size = metadata.declaredSharedBytes,
             .stack_size = metadata.stackBytes,
             .max_block_threads = std::min(bound, coreThreads)};
  });
}

vx_result_t vx_kernel_get_constant_size(vx_kernel_h kernel, uint32_t *size) {
  return guarded([&] { required(size) = objectOf<Kernel>(kernel).metadata.constantBytes; });
}

vx_result_t vx_kernel_get_architecture(vx_kernel_h kernel, uint32_t *architecture) {
  return guarded([&] { required(architecture) = objectOf<Kernel>(kernel).metadata.architecture; });
}

vx_result_t vx_kernel_set_child_lmem_limit(vx_kernel_h kernel, uint32_t lmem_size) {
  return guarded([&] {
    const auto &[module, metadata, tracedLaunches] = objectOf<Kernel>(kernel);
    if (const KernelTable *table = module.image->kernelTable())
      table->limitDynamicShared(metadata, lmem_size);
  });
}

vx_result_t vx_kernel_get_param(vx_kernel_h kernel, uint32_t index, uint32_t *offset,
                                uint32_t *size) {
  return guarded([&] {
    const std::vector<isa::Parameter> &parameters = objectOf<Kernel>(kernel).metadata.parameters;
    require(index < parameters.size() && offset && size);
    *offset = parameters[index].offset;
    *size = parameters[index].size;
  });
}

vx_result_t vx_kernel_get_occupancy(vx_kernel_h kernel, uint32_t block_threads, uint32_t lmem_size,
                                    uint32_t *blocks_per_core) {
  return guarded([&] {
    const auto &[module, metadata, tracedLaunches] = objectOf<Kernel>(kernel);
    require(block_threads > 0);
    required(blocks_per_core) =
        residentBlocks(module.device.shape, block_threads, blockSharedBytes(metadata, lmem_size));
  });
}
