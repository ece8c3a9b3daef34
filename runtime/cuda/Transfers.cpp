#include "runtime/cuda/Transfers.h"

#include "runtime/cuda/Pointers.h"
#include "support/Ranges.h"

namespace vx::cuda {
namespace {

/// Up to this much pageable memory is set aside, rather than making the caller wait for the stream.
/// An H200 sets aside 2 MiB, and waits for 4.
constexpr size_t kLargestStagedBytes = size_t{4} << 20;

uint64_t spanOf(const Location &at, const cudaExtent &bytes) {
  return pitchedSpan(bytes.width, bytes.height, bytes.depth, at.rowPitch, at.slicePitch);
}

bool makesPlainCallsWait(const Location &side) {
  return !side.isOnDevice || side.synchronizesCopies;
}

/// One side of a cudaMemcpy3DParms.
Pitched sideOf(Context &context, cudaArray_t array, const cudaPitchedPtr &memory, cudaPos origin,
               const cudaExtent &bytes) {
  require((array != nullptr) != (memory.ptr != nullptr));
  if (array) {
    origin.x = cappedProduct(origin.x, context.anyArray(array).elementBytes);
    return inArray(*array, origin, bytes);
  }
  require((bytes.height <= 1 && bytes.depth <= 1) ||
              fitsWithin(origin.x, bytes.width, memory.pitch),
          cudaErrorInvalidPitchValue);
  const size_t slicePitch = cappedProduct(memory.pitch, memory.ysize);
  const uint64_t offset = pitchedOffset(origin.x, origin.y, origin.z, memory.pitch, slicePitch);
  require(offset < kHugeSize);
  return {static_cast<char *>(memory.ptr) + offset, memory.pitch, slicePitch};
}

/// Copies the source aside, if it is small and its stream is busy.
bool tryToStage(Context &context, Stream &stream, Copy &copy) {
  const uint64_t span = spanOf(copy.from, copy.bytes);
  if (span > kLargestStagedBytes)
    return false;
  context.streams.catchUp(stream);
  if (isIdle(stream.queue.get()))
    return false;
  const char *source = static_cast<const char *>(copy.from.pointer);
  const auto staged = std::make_shared<std::vector<char>>(source, source + span);
  copy.from.pointer = staged->data();
  copy.staging = staged;
  return true;
}

/// The legacy streams of the other contexts whose device memory the copy touches.
std::vector<vx_queue_h> foreignQueues(Call &call, const Copy &copy) {
  std::vector<vx_queue_h> queues;
  for (const Location *side : {&copy.to, &copy.from})
    if (side->isOnDevice && call.contexts.active().size() > 1)
      if (Context *owner = call.contexts.ownerOf(side->pointer); owner && owner != &call.context) {
        owner->captures.refuseLegacyStream();
        queues.push_back(owner->streams.prepare(owner->streams.legacy()));
      }
  return queues;
}

} // namespace

Location locate(Context &context, const Pitched &box, const cudaExtent &bytes, uint32_t access,
                bool mustBeKnown) {
  Location location{.buffer = nullptr,
                    .pointer = const_cast<void *>(box.pointer),
                    .rowPitch = bytes.height > 1 ? box.rowPitch : 0,
                    .slicePitch = bytes.depth > 1 ? box.slicePitch : 0};
  if (isEmpty(bytes))
    return location;
  require(box.pointer != nullptr);
  require(bytes.height == 1 || box.rowPitch >= bytes.width, cudaErrorInvalidPitchValue);
  require(box.rowPitch == 0 || box.rowPitch >= bytes.width);
  require(bytes.depth == 1 || box.slicePitch >= cappedProduct(box.rowPitch, bytes.height));

  const uint64_t span = spanOf(location, bytes);
  if (const Allocation *allocation = context.allocations.find(box.pointer)) {
    location.buffer = allocation->buffer;
    location.offset = addressOf(box.pointer) - allocation->address;
    location.isOnDevice = allocation->isOnDevice();
    location.synchronizesCopies = allocation->synchronizesCopies;
    require(fitsWithin(location.offset, span, allocation->size));
  } else if (const vx_address_info_t info = describeAddress(context.device, box.pointer);
             info.reserved_size != 0) {
    location.buffer = acquire<BufferRef>(vx_buffer_release, vx_buffer_create_view, context.device,
                                         addressOf(box.pointer), span, access);
    location.isOnDevice = true;
  } else {
    require(!mustBeKnown && !info.is_in_pool && span < kHugeSize);
  }
  return location;
}

Copy makeCopy(Context &context, const Pitched &to, const Pitched &from, const cudaExtent &bytes,
              cudaMemcpyKind kind) {
  requireUpTo(kind, cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  const bool isToDevice = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool isFromDevice = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  return {locate(context, to, bytes, VX_MEM_WRITE, isToDevice),
          locate(context, from, bytes, VX_MEM_READ, isFromDevice), bytes};
}

Copy makeCopy(Context &context, const cudaMemcpy3DParms &params) {
  size_t elementBytes = 1;
  for (cudaArray_t array : {params.srcArray, params.dstArray})
    if (array)
      elementBytes = context.anyArray(array).elementBytes;
  require(!params.srcArray || params.srcArray->elementBytes == elementBytes);

  cudaExtent bytes = params.extent;
  bytes.width = cappedProduct(bytes.width, elementBytes);
  return makeCopy(context, sideOf(context, params.dstArray, params.dstPtr, params.dstPos, bytes),
                  sideOf(context, params.srcArray, params.srcPtr, params.srcPos, bytes), bytes,
                  params.kind);
}

Fill makeFill(Context &context, const Pitched &to, const cudaExtent &bytes, uint32_t value,
              uint32_t valueBytes) {
  require(bytes.height <= 1 || to.rowPitch >= bytes.width);
  require(addressOf(to.pointer) % valueBytes == 0);
  return {locate(context, to, bytes, VX_MEM_WRITE, true), bytes, value, valueBytes};
}

Fill makeFill(Context &context, const cudaMemsetParams &params) {
  require(params.elementSize == 1 || params.elementSize == 2 || params.elementSize == 4);
  return makeFill(context, {params.dst, params.pitch},
                  {cappedProduct(params.width, params.elementSize), params.height, 1}, params.value,
                  params.elementSize);
}

Pitched inArray(const cudaArray &array, const cudaPos &origin, const cudaExtent &bytes) {
  require(fitsWithin(origin.x, bytes.width, array.rowBytes()) &&
          fitsWithin(origin.y, bytes.height, array.rows()) &&
          fitsWithin(origin.z, bytes.depth, array.slices()));
  const size_t slicePitch = array.rowBytes() * array.rows();
  const uint64_t offset = pitchedOffset(origin.x, origin.y, origin.z, array.rowBytes(), slicePitch);
  return {static_cast<char *>(array.data) + offset, array.rowBytes(), slicePitch};
}

Pitched inSymbol(Context &context, const void *symbol, size_t count, size_t offset,
                 cudaMemcpyKind kind, cudaMemcpyKind toOrFromHost) {
  const Variable &variable = context.programs.variable(symbol);
  require(fitsWithin(offset, count, variable.size));
  require(kind == toOrFromHost || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  return {static_cast<char *>(variable.address) + offset};
}

// CUDA's rules: a plain call waits unless all the memory is the device's. After an Async call the
// program may reuse a pageable source, and read a pageable destination.
void submit(Call &call, Copy copy, Asynchrony asynchrony) {
  if (isEmpty(copy.bytes))
    return;
  Stream &stream = call.stream(asynchrony.value_or(nullptr));
  bool waits = false;
  if (!asynchrony)
    waits = makesPlainCallsWait(copy.to) || makesPlainCallsWait(copy.from);
  else if (!stream.capture)
    waits = !copy.to.buffer || (!copy.from.buffer && !tryToStage(call.context, stream, copy));
  // A plain copy takes its turn on every device that it touches.
  const auto foreign = asynchrony ? std::vector<vx_queue_h>() : foreignQueues(call, copy);
  for (vx_queue_h queue : foreign)
    enqueueWait(call.context.streams.prepare(stream), markEnd(queue));
  call.submit(stream, std::move(copy));
  for (vx_queue_h queue : foreign)
    enqueueWait(queue, markEnd(stream.queue.get()));
  if (waits)
    call.synchronize(stream);
}

void submitBetweenPeers(Call &call, Copy copy, Asynchrony asynchrony) {
  if (asynchrony)
    call.stream(*asynchrony).refuseIfCapturing();
  submit(call, std::move(copy), asynchrony);
}

void submit(Call &call, Fill fill, Asynchrony asynchrony) {
  if (isEmpty(fill.bytes))
    return;
  Stream &stream = call.stream(asynchrony.value_or(nullptr));
  const bool waits = !asynchrony && makesPlainCallsWait(fill.to);
  call.submit(stream, std::move(fill));
  if (waits)
    call.synchronize(stream);
}

} // namespace vx::cuda
