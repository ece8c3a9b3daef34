// The operators that make, view and resize tensors. They touch no element, and are called far more
// often than the others, which are written in Python.
//
// This is the only file that includes the dispatcher, whose headers are most of the build's time.

#define TORCH_ASSERT_ONLY_METHOD_OPERATORS
#include "Runtime.h"

#include <ATen/Context.h>
#include <ATen/EmptyTensor.h>
#include <ATen/TensorUtils.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/native/Resize.h>
#include <ATen/ops/_efficientzerotensor_native.h>
#include <torch/library.h>

namespace vx::pytorch {
namespace {

using at::IntArrayRef;
using at::Tensor;
using std::optional;

constexpr c10::DispatchKeySet kCpuKeys(c10::DispatchKey::CPU);

/// The CPU's kernels for these only compute sizes and strides, so they serve any device.
constexpr const char *kViews[] = {
    "as_strided",         "view",         "_reshape_alias",  "unfold",
    "is_set_to",          "view_as_real", "view_as_complex", "set_.source_Tensor",
    "set_.source_Storage"};

c10::DispatchKey deviceKey() { return c10::computeDispatchKey({}, c10::kStrided, deviceType()); }
c10::DispatchKeySet deviceKeys() { return c10::DispatchKeySet(deviceKey()); }

void runCpuKernel(const c10::OperatorHandle &op, c10::Stack *stack) {
  op.redispatchBoxed(kCpuKeys, stack);
}

/// Gives the index of the device.
c10::DeviceIndex checkOptions(optional<at::Device> device, optional<bool> isPinned) {
  TORCH_CHECK(!isPinned.value_or(false), "Only dense CPU tensors can be pinned");
  return resolve(device.value_or(at::Device(deviceType())).index());
}

Tensor empty(IntArrayRef sizes, optional<at::ScalarType> dtype, optional<at::Layout>,
             optional<at::Device> device, optional<bool> isPinned,
             optional<at::MemoryFormat> format) {
  const OnDevice onDevice(checkOptions(device, isPinned));
  return at::detail::empty_generic(sizes, &deviceAllocator(), deviceKeys(),
                                   c10::dtype_or_default(dtype), format);
}

Tensor emptyStrided(IntArrayRef sizes, IntArrayRef strides, optional<at::ScalarType> dtype,
                    optional<at::Layout>, optional<at::Device> device, optional<bool> isPinned) {
  const OnDevice onDevice(checkOptions(device, isPinned));
  return at::detail::empty_strided_generic(sizes, strides, &deviceAllocator(), deviceKeys(),
                                           c10::dtype_or_default(dtype));
}

void growStorage(const at::Storage &storage, size_t bytes) {
  if (bytes > storage.nbytes())
    resizeStorage(storage, bytes);
}

const Tensor &resize(const Tensor &self, IntArrayRef sizes, optional<at::MemoryFormat> format) {
  TORCH_CHECK(format != at::MemoryFormat::Preserve, "Unsupported memory format Preserve");
  at::detail::check_size_nonnegative(sizes);
  if (self.sizes() != sizes) {
    // The storage grows first, so that the tensor is unchanged if memory runs out.
    if (c10::multiply_integers(sizes) != 0)
      growStorage(self.storage(), at::detail::computeStorageNbytesContiguous(
                                      sizes, self.itemsize(), self.storage_offset()));
    self.unsafeGetTensorImpl()->set_sizes_contiguous(sizes);
  }
  if (format)
    self.unsafeGetTensorImpl()->empty_tensor_restride(*format);
  return self; // NOLINT(bugprone-return-const-ref-from-parameter): the schema's signature
}

/// No strides mean contiguous ones.
Tensor &setStorage(Tensor &self, at::Storage storage, int64_t offset, IntArrayRef sizes,
                   IntArrayRef strides) {
  const std::vector<int64_t> steps =
      strides.empty() ? at::detail::defaultStrides(sizes) : strides.vec();
  at::detail::check_size_nonnegative(sizes);
  at::native::checkSetStorage<int64_t>(self, std::move(storage), offset, sizes, steps, false);
  growStorage(self.storage(),
              at::detail::computeStorageNbytes(sizes, steps, self.itemsize(), offset));
  self.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, steps, offset);
  return self;
}

Tensor &setEmpty(Tensor &self) {
  const OnDevice onDevice(self.device().index());
  at::Storage storage(at::Storage::use_byte_size_t(), 0, &deviceAllocator(), true);
  return setStorage(self, std::move(storage), 0, {0}, {});
}

void recordTensorOnStream(const c10::OperatorHandle &, c10::Stack *stack) {
  const c10::Stream stream = torch::jit::pop(*stack).toStream();
  TORCH_CHECK(stream.device_type() == deviceType(), "record_stream needs a stream of ",
              deviceType());
  recordStream(torch::jit::pop(*stack).toTensor().storage().data_ptr(), stream);
}

void raiseError(const c10::OperatorHandle &, c10::Stack *stack) {
  check(static_cast<cudaError_t>(torch::jit::pop(*stack).toInt()));
}

void defaultGenerator(const c10::OperatorHandle &, c10::Stack *stack) {
  const auto index = static_cast<c10::DeviceIndex>(torch::jit::pop(*stack).toInt());
  stack->emplace_back(at::globalContext().defaultGenerator({deviceType(), index}));
}

void resizeStorageOf(const c10::OperatorHandle &, c10::Stack *stack) {
  const int64_t size = torch::jit::pop(*stack).toInt();
  TORCH_CHECK(size >= 0, "a storage cannot have ", size, " bytes");
  resizeStorage(torch::jit::pop(*stack).toStorage(), size);
}

/// Boxed kernels share their templates, and so compile faster than typed ones.
template <c10::BoxedKernel::BoxedKernelFunction *kKernel> torch::CppFunction boxed() {
  return torch::CppFunction::makeFromBoxedFunction<kKernel>();
}

} // namespace

void waitInterruptibly(const char *function, const void *handle) {
  c10::Stack stack{function, reinterpret_cast<int64_t>(handle)};
  // A wait is no part of a computation, so dispatch modes and tracers must not see it.
  c10::Dispatcher::singleton()
      .findSchemaOrThrow("torch_vortex::wait", "")
      .redispatchBoxed(kCpuKeys, &stack);
}

TORCH_LIBRARY(torch_vortex, library) {
  library.def("wait(str function, int handle) -> ()");
  library.def("resize_storage(Storage storage, int size) -> ()", boxed<resizeStorageOf>());
  library.def("raise_error(int error) -> ()", boxed<raiseError>());
  library.def("default_generator(int index) -> Generator", boxed<defaultGenerator>());
}

void registerTensorOperators() {
  static torch::Library library(torch::Library::IMPL, "aten", deviceKey(), __FILE__, __LINE__);
  library.impl("empty.memory_format", empty);
  library.impl("empty_strided", emptyStrided);
  library.impl("_efficientzerotensor", at::native::_efficientzerotensor);
  library.impl("resize_", resize);
  library.impl("set_", setEmpty);
  library.impl("set_.source_Storage_storage_offset", setStorage);
  library.impl("record_stream", boxed<recordTensorOnStream>());
  for (const char *name : kViews)
    library.impl(name, boxed<runCpuKernel>());
}

} // namespace vx::pytorch
