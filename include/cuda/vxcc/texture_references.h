/* The texture and surface references of CUDA 11 and earlier.
 *
 * Newer programs may use these names for something else, so no other header includes this one. vxcc
 * adds it to a CUDA file that needs it. On the device a reference is a variable that holds a
 * texture or surface object, which the runtime makes when the host binds it. */
#ifndef __VXCC_TEXTURE_REFERENCES_H__
#define __VXCC_TEXTURE_REFERENCES_H__

#include <cuda_runtime.h>
#include <limits.h>
#include <string.h>

struct textureReference {
  int normalized;
  enum cudaTextureFilterMode filterMode;
  enum cudaTextureAddressMode addressMode[3];
  struct cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned int maxAnisotropy;
  enum cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias;
  float minMipmapLevelClamp;
  float maxMipmapLevelClamp;
  int disableTrilinearOptimization;
  enum cudaTextureReadMode __readMode;
};

struct surfaceReference {
  struct cudaChannelFormatDesc channelDesc;
};

#ifdef __cplusplus
extern "C" {
#define __VX_OR(value) = value
#else
#define __VX_OR(value)
#endif
#pragma GCC visibility push(default)

/* Without a resource, it unbinds. */
cudaError_t __cudaBindTexture(size_t *offset, const struct textureReference *texref,
                              const struct cudaResourceDesc *resource);
cudaError_t __cudaBindSurface(const struct surfaceReference *surfref, cudaArray_const_t array);
cudaError_t __cudaGetTextureOffset(size_t *offset, const struct textureReference *texref);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

static __inline__ cudaError_t cudaBindTexture(size_t *offset, const struct textureReference *texref,
                                              const void *devPtr,
                                              const struct cudaChannelFormatDesc *desc,
                                              size_t size __VX_OR(UINT_MAX)) {
  struct cudaResourceDesc resource;
  memset(&resource, 0, sizeof resource);
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = (void *)devPtr;
  resource.res.linear.sizeInBytes = size;
  if (desc)
    resource.res.linear.desc = *desc;
  return __cudaBindTexture(offset, texref, &resource);
}

static __inline__ cudaError_t cudaBindTexture2D(size_t *offset,
                                                const struct textureReference *texref,
                                                const void *devPtr,
                                                const struct cudaChannelFormatDesc *desc,
                                                size_t width, size_t height, size_t pitch) {
  struct cudaResourceDesc resource;
  memset(&resource, 0, sizeof resource);
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D.devPtr = (void *)devPtr;
  resource.res.pitch2D.width = width;
  resource.res.pitch2D.height = height;
  resource.res.pitch2D.pitchInBytes = pitch;
  if (desc)
    resource.res.pitch2D.desc = *desc;
  return __cudaBindTexture(offset, texref, &resource);
}

/* An array knows its own format. */

static __inline__ cudaError_t cudaBindTextureToArray(const struct textureReference *texref,
                                                     cudaArray_const_t array,
                                                     const struct cudaChannelFormatDesc *desc) {
  struct cudaResourceDesc resource;
  (void)desc;
  memset(&resource, 0, sizeof resource);
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = (cudaArray_t)array;
  return __cudaBindTexture(NULL, texref, &resource);
}

static __inline__ cudaError_t
cudaBindTextureToMipmappedArray(const struct textureReference *texref,
                                cudaMipmappedArray_const_t array,
                                const struct cudaChannelFormatDesc *desc) {
  struct cudaResourceDesc resource;
  (void)desc;
  memset(&resource, 0, sizeof resource);
  resource.resType = cudaResourceTypeMipmappedArray;
  resource.res.mipmap.mipmap = (cudaMipmappedArray_t)array;
  return __cudaBindTexture(NULL, texref, &resource);
}

static __inline__ cudaError_t cudaBindSurfaceToArray(const struct surfaceReference *surfref,
                                                     cudaArray_const_t array,
                                                     const struct cudaChannelFormatDesc *desc) {
  (void)desc;
  return __cudaBindSurface(surfref, array);
}

static __inline__ cudaError_t cudaUnbindTexture(const struct textureReference *texref) {
  return __cudaBindTexture(NULL, texref, NULL);
}

static __inline__ cudaError_t cudaGetTextureAlignmentOffset(size_t *offset,
                                                            const struct textureReference *texref) {
  return __cudaGetTextureOffset(offset, texref);
}

/* A reference is its own symbol. */

static __inline__ cudaError_t cudaGetTextureReference(const struct textureReference **texref,
                                                      const void *symbol) {
  size_t size;
  const cudaError_t error = cudaGetSymbolSize(texref ? &size : NULL, symbol);
  if (error == cudaSuccess)
    *texref = (const struct textureReference *)symbol;
  return error;
}

static __inline__ cudaError_t cudaGetSurfaceReference(const struct surfaceReference **surfref,
                                                      const void *symbol) {
  size_t size;
  const cudaError_t error = cudaGetSymbolSize(surfref ? &size : NULL, symbol);
  if (error == cudaSuccess)
    *surfref = (const struct surfaceReference *)symbol;
  return error;
}

#undef __VX_OR

#ifdef __cplusplus
#include <vxcc/texture_templates.h>
#endif

#endif
