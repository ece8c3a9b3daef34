// Binding a reference makes a texture or surface object, and stores it in the reference's variable
// on the device. Kernels that are under way must keep the old one, so binding it again waits.

#include "runtime/cuda/Runtime.h"

#include <vxcc/texture_references.h>

#include <algorithm>
#include <cstring>

using namespace vx::cuda;

namespace {

cudaTextureDesc samplingOf(const textureReference &reference) {
  cudaTextureDesc sampling{};
  std::ranges::copy(reference.addressMode, sampling.addressMode);
  sampling.filterMode = reference.filterMode;
  sampling.readMode = reference.__readMode;
  sampling.sRGB = reference.sRGB;
  sampling.normalizedCoords = reference.normalized;
  sampling.maxAnisotropy = reference.maxAnisotropy;
  sampling.mipmapFilterMode = reference.mipmapFilterMode;
  sampling.mipmapLevelBias = reference.mipmapLevelBias;
  sampling.minMipmapLevelClamp = reference.minMipmapLevelClamp;
  sampling.maxMipmapLevelClamp = reference.maxMipmapLevelClamp;
  return sampling;
}

bool isRegistered(const Call &call, const void *reference) {
  return call.contexts.registry.symbols.contains(reference);
}

void unbind(Context &context, const void *reference) {
  const auto found = context.bindings.find(reference);
  if (found != context.bindings.end() && found->second.object != 0)
    destroyTextureObject(context, std::exchange(found->second.object, 0));
}

/// `makeObject` runs after the wait, in which other threads may have changed the context.
template <class Make> void bind(Call &call, const void *reference, size_t offset, Make makeObject) {
  Context &context = call.context;
  if (context.bindings.contains(reference))
    call.synchronizeDevice();
  const void *variable = context.programs.variable(reference).address;
  const Binding binding{makeObject(), offset};
  unbind(context, reference);
  context.allocations.write(variable, &binding.object, sizeof binding.object);
  context.bindings[reference] = binding;
}

void bindTexture(Call &call, const textureReference &reference, cudaResourceDesc resource,
                 size_t offset) {
  bind(call, &reference, offset,
       [&] { return createTextureObject(call.context, resource, samplingOf(reference)); });
}

/// Moves a pointer down to where a texture may start, and gives the distance.
size_t alignDown(const Context &context, void *&pointer) {
  const size_t offset = addressOf(pointer) % context.properties.textureAlignment;
  pointer = static_cast<char *>(pointer) - offset;
  return offset;
}

/// Makes linear memory fit for a texture object, and gives the offset that lookups must add.
size_t fit(Context &context, cudaResourceDesc &resource) {
  if (resource.resType == cudaResourceTypePitch2D) {
    auto &[data, format, width, height, pitch] = resource.res.pitch2D;
    const size_t offset = alignDown(context, data);
    width += offset / elementBytes(format);
    return offset;
  }
  if (resource.resType != cudaResourceTypeLinear)
    return 0;
  auto &[data, format, size] = resource.res.linear;
  // The default size stands for all the rest.
  if (const Allocation *memory = context.allocations.find(data); memory && size == UINT_MAX)
    size = std::min(memory->address + memory->size - addressOf(data),
                    context.properties.maxTexture1DLinear * elementBytes(format));
  const size_t offset = alignDown(context, data);
  size += offset;
  return offset;
}

bool isEmpty(const cudaResourceDesc &resource) {
  return resource.resType == cudaResourceTypeLinear && resource.res.linear.sizeInBytes == 0;
}

bool hasChanged(Call &call, const void *reference, const Binding &binding) {
  // A plug-in takes its references with it.
  if (binding.object == 0 || !isRegistered(call, reference))
    return false;
  const TextureObject &object = call.context.textures.at(binding.object);
  if (object.isSurface)
    return false;
  const cudaTextureDesc sampling = samplingOf(*static_cast<const textureReference *>(reference));
  // It has no padding, and a NaN among its levels must equal itself.
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
  return std::memcmp(&sampling, &object.sampling, sizeof sampling) != 0;
}

void refresh(Call &call, const textureReference &reference, Binding binding) {
  try {
    bindTexture(call, reference, call.context.textures.at(binding.object).resource, binding.offset);
  } catch (const Error &error) {
    // Programs free what is bound, and may prepare the next binding before other launches.
    if (error.code != cudaErrorInvalidValue && error.code != cudaErrorInvalidResourceHandle)
      throw;
    unbind(call.context, &reference);
  }
}

} // namespace

void vx::cuda::refreshTextureReferences(Call &call) {
  const Bindings &bindings = call.context.bindings;
  const auto isStale = [&](const auto &entry) {
    return hasChanged(call, entry.first, entry.second);
  };
  for (auto stale = std::ranges::find_if(bindings, isStale); stale != bindings.end();
       stale = std::ranges::find_if(bindings, isStale))
    refresh(call, *static_cast<const textureReference *>(stale->first), stale->second);
}

cudaError_t __cudaBindTexture(size_t *offset, const textureReference *texref,
                              const cudaResourceDesc *resource) {
  return api([&](Call &call) {
    require(isRegistered(call, texref), cudaErrorInvalidTexture);
    if (!resource || isEmpty(*resource)) {
      reportIfAsked(offset, size_t{0});
      return unbind(call.context, texref);
    }
    call.refuseDuringCapture();
    cudaResourceDesc fitted = *resource;
    const size_t distance = fit(call.context, fitted);
    require(offset || distance == 0);
    bindTexture(call, *texref, fitted, distance);
    reportIfAsked(offset, distance);
  });
}

cudaError_t __cudaBindSurface(const surfaceReference *surfref, cudaArray_const_t array) {
  return api([&](Call &call) {
    require(isRegistered(call, surfref), cudaErrorInvalidSurface);
    call.refuseDuringCapture();
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = const_cast<cudaArray_t>(array);
    bind(call, surfref, 0, [&] { return createSurfaceObject(call.context, resource); });
  });
}

cudaError_t __cudaGetTextureOffset(size_t *offset, const textureReference *texref) {
  return api([&](Call &call) {
    require(isRegistered(call, texref), cudaErrorInvalidTexture);
    const auto found = call.context.bindings.find(texref);
    require(found != call.context.bindings.end() && found->second.object != 0,
            cudaErrorInvalidTextureBinding);
    required(offset) = found->second.offset;
  });
}
