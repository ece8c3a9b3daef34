// PyTorch's streams, as CUDA's. On Vortex a stream's id is its handle.
#pragma once

#include <c10/core/DeviceGuard.h>
#include <c10/core/Stream.h>
#include <c10/cuda/CUDAFunctions.h>

namespace c10::cuda {

class CUDAStream {
public:
  enum Unchecked : uint8_t { UNCHECKED };

  CUDAStream(Unchecked, Stream generic) : generic(generic) {}
  explicit CUDAStream(Stream generic) : generic(generic) {
    TORCH_CHECK(generic.device_type() == kCUDA, generic, " is not a CUDA stream");
  }

  cudaStream_t stream() const { return reinterpret_cast<cudaStream_t>(id()); }
  Stream unwrap() const { return generic; }
  operator cudaStream_t() const { return stream(); }
  operator Stream() const { return generic; }
  bool operator==(const CUDAStream &other) const noexcept { return generic == other.generic; }
  bool operator!=(const CUDAStream &other) const noexcept { return generic != other.generic; }

  StreamId id() const { return generic.id(); }
  Device device() const { return generic.device(); }
  DeviceType device_type() const { return kCUDA; }
  DeviceIndex device_index() const { return generic.device_index(); }
  int priority() const { return 0; }

  bool query() const { return generic.query(); }

  void synchronize() const {
    const DeviceGuard guard(device());
    stream_synchronize(stream());
  }

private:
  Stream generic;
};

inline CUDAStream getCurrentCUDAStream(DeviceIndex index = -1) {
  return CUDAStream(vortexBackend().getStream({kCUDA, index}));
}

inline CUDAStream getDefaultCUDAStream(DeviceIndex index = -1) {
  return CUDAStream(vortexBackend().getDefaultStream({kCUDA, index}));
}

inline CUDAStream getStreamFromPool(int priority = 0, DeviceIndex index = -1) {
  return CUDAStream(vortexBackend().getNewStream({kCUDA, index}, priority));
}

inline CUDAStream getStreamFromExternal(cudaStream_t handle, DeviceIndex index) {
  return CUDAStream(Stream(Stream::UNSAFE, {kCUDA, index}, reinterpret_cast<StreamId>(handle)));
}

inline void setCurrentCUDAStream(CUDAStream stream) { vortexBackend().exchangeStream(stream); }

inline std::ostream &operator<<(std::ostream &out, const CUDAStream &stream) {
  return out << stream.unwrap();
}

} // namespace c10::cuda

template <> struct std::hash<c10::cuda::CUDAStream> : std::hash<c10::Stream> {};
