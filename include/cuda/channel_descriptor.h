/* The channel format of a C++ type. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include <cuda_runtime_api.h>

#ifdef __cplusplus

namespace __vx {

template <class Channel> inline cudaChannelFormatDesc channelFormat(int channels) {
  const int bits = 8 * sizeof(Channel);
  cudaChannelFormatKind kind = cudaChannelFormatKindUnsigned;
  if (Channel(-1) < Channel(0))
    kind = Channel(1) / 2 > 0 ? cudaChannelFormatKindFloat : cudaChannelFormatKindSigned;
  return cudaCreateChannelDesc(bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
                               channels > 3 ? bits : 0, kind);
}

} // namespace __vx

/* No array or texture can hold any type but those below. */
template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
}

#define __VX_FORMAT(Type, Channel, channels)                                                       \
  template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<Type>() {                         \
    return __vx::channelFormat<Channel>(channels);                                                 \
  }
#define __VX_FORMATS(Channel, vector)                                                              \
  __VX_FORMAT(Channel, Channel, 1)                                                                 \
  __VX_FORMAT(vector##1, Channel, 1)                                                               \
  __VX_FORMAT(vector##2, Channel, 2)                                                               \
  __VX_FORMAT(vector##4, Channel, 4)

__VX_FORMAT(char, char, 1)
__VX_FORMATS(signed char, char)
__VX_FORMATS(unsigned char, uchar)
__VX_FORMATS(short, short)
__VX_FORMATS(unsigned short, ushort)
__VX_FORMATS(int, int)
__VX_FORMATS(unsigned int, uint)
__VX_FORMATS(float, float)

#undef __VX_FORMATS
#undef __VX_FORMAT

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return cudaCreateChannelDesc(16, 16, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return cudaCreateChannelDesc(16, 16, 16, 16, cudaChannelFormatKindFloat);
}

#endif
#endif
