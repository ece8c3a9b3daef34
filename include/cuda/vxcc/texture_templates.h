// The C++ part of texture_references.h: the types of references, and the functions that take them.
#pragma once

// Clang makes a variable of such a type a device variable of 64 bits, and leaves the host's alone.
#ifdef __CUDA__
#define __VX_REFERENCE(kind) __attribute__((device_builtin_##kind##_type))
#else
#define __VX_REFERENCE(kind)
#endif

template <class _Tp, int _Kind = cudaTextureType1D,
          enum cudaTextureReadMode _Mode = cudaReadModeElementType>
struct __VX_REFERENCE(texture) texture : textureReference {
#ifndef __CUDA_ARCH__
  texture(int __normalized = 0, cudaTextureFilterMode __filter = cudaFilterModePoint,
          cudaTextureAddressMode __address = cudaAddressModeClamp,
          cudaChannelFormatDesc __format = cudaCreateChannelDesc<_Tp>())
      : textureReference() {
    normalized = __normalized;
    filterMode = __filter;
    addressMode[0] = addressMode[1] = addressMode[2] = __address;
    channelDesc = __format;
    __readMode = _Mode;
  }
#else
  texture() = default;
  __host__ __device__ texture(int, cudaTextureFilterMode = cudaFilterModePoint,
                              cudaTextureAddressMode = cudaAddressModeClamp,
                              cudaChannelFormatDesc = cudaChannelFormatDesc()) {}
#endif
};

template <class _Tp, int _Kind = cudaSurfaceType1D>
struct __VX_REFERENCE(surface) surface : surfaceReference {
#ifdef __CUDA__
  // So the functions for surface objects take it too.
  __device__ operator cudaSurfaceObject_t() const {
    return *reinterpret_cast<const cudaSurfaceObject_t *>(this);
  }
#endif
};

#undef __VX_REFERENCE

static inline cudaError_t cudaBindTexture(size_t *__offset, const textureReference &__texture,
                                          const void *__memory,
                                          const cudaChannelFormatDesc &__format,
                                          size_t __size = UINT_MAX) {
  return cudaBindTexture(__offset, &__texture, __memory, &__format, __size);
}

static inline cudaError_t cudaBindTexture(size_t *__offset, const textureReference &__texture,
                                          const void *__memory, size_t __size = UINT_MAX) {
  return cudaBindTexture(__offset, __texture, __memory, __texture.channelDesc, __size);
}

static inline cudaError_t cudaBindTexture2D(size_t *__offset, const textureReference &__texture,
                                            const void *__memory,
                                            const cudaChannelFormatDesc &__format, size_t __width,
                                            size_t __height, size_t __pitch) {
  return cudaBindTexture2D(__offset, &__texture, __memory, &__format, __width, __height, __pitch);
}

static inline cudaError_t cudaBindTexture2D(size_t *__offset, const textureReference &__texture,
                                            const void *__memory, size_t __width, size_t __height,
                                            size_t __pitch) {
  return cudaBindTexture2D(__offset, __texture, __memory, __texture.channelDesc, __width, __height,
                           __pitch);
}

static inline cudaError_t
cudaBindTextureToArray(const textureReference &__texture, cudaArray_const_t __array,
                       const cudaChannelFormatDesc &__format = cudaChannelFormatDesc()) {
  return cudaBindTextureToArray(&__texture, __array, &__format);
}

static inline cudaError_t
cudaBindTextureToMipmappedArray(const textureReference &__texture,
                                cudaMipmappedArray_const_t __array,
                                const cudaChannelFormatDesc &__format = cudaChannelFormatDesc()) {
  return cudaBindTextureToMipmappedArray(&__texture, __array, &__format);
}

static inline cudaError_t
cudaBindSurfaceToArray(const surfaceReference &__surface, cudaArray_const_t __array,
                       const cudaChannelFormatDesc &__format = cudaChannelFormatDesc()) {
  return cudaBindSurfaceToArray(&__surface, __array, &__format);
}

static inline cudaError_t cudaUnbindTexture(const textureReference &__texture) {
  return cudaUnbindTexture(&__texture);
}

static inline cudaError_t cudaGetTextureAlignmentOffset(size_t *__offset,
                                                        const textureReference &__texture) {
  return cudaGetTextureAlignmentOffset(__offset, &__texture);
}

#ifdef __CUDA__
namespace __vx {

/// For a type of texel: what a lookup of normalised floats gives, and what a gather gives.
template <class _Tp> struct __texel_types;

#define __VX_TEXEL_TYPES(_Texel, _Floats, _Four)                                                   \
  template <> struct __texel_types<_Texel> {                                                       \
    typedef _Floats __floats;                                                                      \
    typedef _Four __four;                                                                          \
  };
#define __VX_TEXEL_FAMILY(_Scalar, _Name)                                                          \
  __VX_TEXEL_TYPES(_Scalar, float, _Name##4)                                                       \
  __VX_TEXEL_TYPES(_Name##1, float1, _Name##4)                                                     \
  __VX_TEXEL_TYPES(_Name##2, float2, _Name##4)                                                     \
  __VX_TEXEL_TYPES(_Name##4, float4, _Name##4)
__VX_TEXEL_TYPES(char, float, char4)
__VX_TEXEL_FAMILY(signed char, char)
__VX_TEXEL_FAMILY(unsigned char, uchar)
__VX_TEXEL_FAMILY(short, short)
__VX_TEXEL_FAMILY(unsigned short, ushort)
__VX_TEXEL_FAMILY(int, int)
__VX_TEXEL_FAMILY(unsigned int, uint)
__VX_TEXEL_FAMILY(float, float)
#undef __VX_TEXEL_FAMILY
#undef __VX_TEXEL_TYPES

template <class _Tp, cudaTextureReadMode> struct __read_as {
  typedef _Tp __texel;
  typedef typename __texel_types<_Tp>::__four __four;
};

template <class _Tp> struct __read_as<_Tp, cudaReadModeNormalizedFloat> {
  typedef typename __texel_types<_Tp>::__floats __texel;
  typedef float4 __four;
};

} // namespace __vx

// Passes the object that the reference holds to the function of the same name.
#define __VX_BY_REFERENCE(_Name, _Kind, _Result)                                                   \
  template <class _Tp, cudaTextureReadMode _Mode, class... _Args>                                  \
  __VX_DEVICE typename __vx::__read_as<_Tp, _Mode>::_Result _Name(                                 \
      const texture<_Tp, cudaTextureType##_Kind, _Mode> &__texture, _Args... __args) {             \
    return _Name<typename __vx::__read_as<_Tp, _Mode>::_Result>(                                   \
        *reinterpret_cast<const cudaTextureObject_t *>(&__texture), __args...);                    \
  }
#define __VX_LOOKUPS(_Kind)                                                                        \
  __VX_BY_REFERENCE(tex##_Kind, _Kind, __texel)                                                    \
  __VX_BY_REFERENCE(tex##_Kind##Lod, _Kind, __texel)                                               \
  __VX_BY_REFERENCE(tex##_Kind##Grad, _Kind, __texel)

__VX_BY_REFERENCE(tex1Dfetch, 1D, __texel)
__VX_BY_REFERENCE(tex2Dgather, 2D, __four)
__VX_LOOKUPS(1D)
__VX_LOOKUPS(2D)
__VX_LOOKUPS(3D)
__VX_LOOKUPS(1DLayered)
__VX_LOOKUPS(2DLayered)
__VX_LOOKUPS(Cubemap)
__VX_LOOKUPS(CubemapLayered)

#undef __VX_LOOKUPS
#undef __VX_BY_REFERENCE
#endif
