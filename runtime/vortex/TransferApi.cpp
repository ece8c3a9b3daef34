// The commands that move bytes. Each is a copy or a fill of a box in pitched memory, of which a
// plain range is the simplest case.

#include "runtime/vortex/Enqueue.h"

#include <algorithm>
#include <cstring>

using namespace vx;

namespace {

/// Up to this size a transfer is quicker than handing it to another thread.
constexpr uint64_t kBriefBytes = uint64_t{64} << 10;

struct Box {
  uint64_t width = 0;
  uint64_t rows = 1;
  uint64_t slices = 1;

  uint64_t bytes() const { return cappedProduct(cappedProduct(width, rows), slices); }
};

/// Where a box lies, from the start of a buffer or of the caller's memory.
struct Placement {
  uint64_t offset = 0;
  uint64_t rowPitch = 0;
  uint64_t slicePitch = 0;
};

/// One side of a transfer.
struct Side {
  uint8_t *first;
  Placement placement;
  Ref<Buffer> buffer; ///< None for the caller's memory.

  uint8_t *row(uint64_t index, uint64_t slice) const {
    return first + index * placement.rowPitch + slice * placement.slicePitch;
  }
  /// Within the buffer.
  uint64_t offsetOf(const uint8_t *byte) const { return placement.offset + (byte - first); }

  isa::Transfer::Side describe() const {
    const uint64_t address = buffer ? buffer->address() + placement.offset : 0;
    return {address, placement.rowPitch, placement.slicePitch};
  }
};

Box boxOf(const vx_rect_info_t &rect) {
  const Box box{rect.region[0], rect.region[1], rect.region[2]};
  require(box.bytes() > 0);
  return box;
}

Placement place(const Box &box, const size_t *origin, uint64_t rowPitch, uint64_t slicePitch) {
  rowPitch = rowPitch ? rowPitch : box.width;
  const uint64_t packedSlice = cappedProduct(rowPitch, box.rows);
  slicePitch = slicePitch ? slicePitch : packedSlice;
  require(rowPitch >= box.width && slicePitch >= packedSlice);
  return {pitchedOffset(origin[0], origin[1], origin[2], rowPitch, slicePitch), rowPitch,
          slicePitch};
}

/// A vx_rect_info_t, checked.
struct Rectangle {
  explicit Rectangle(const vx_rect_info_t *info)
      : box(boxOf(sizedInfo(info))),
        buffer(place(box, info->buffer_origin, info->buffer_row_pitch, info->buffer_slice_pitch)),
        host(place(box, info->host_origin, info->host_row_pitch, info->host_slice_pitch)) {}

  Box box;
  Placement buffer;
  Placement host;
};

uint64_t spanOf(const Box &box, const Placement &at) {
  return pitchedSpan(box.width, box.rows, box.slices, at.rowPitch, at.slicePitch);
}

Side inBuffer(vx_buffer_h handle, const Box &box, const Placement &at,
              vx_result_t ifNull = VX_ERR_INVALID_HANDLE) {
  auto &buffer = objectOf<Buffer>(handle, ifNull);
  return {buffer.bytes(at.offset, spanOf(box, at)), at, Ref<Buffer>(buffer)};
}

/// Upstream's plain copies differ from its other commands in the error for a null buffer.
Side inRange(vx_buffer_h handle, uint64_t offset, uint64_t size) {
  return inBuffer(handle, {size}, {offset}, VX_ERR_INVALID_VALUE);
}

Side onHost(const void *memory, const Box &box, const Placement &at = {}) {
  require(memory || box.width == 0);
  require(fitsWithin(at.offset, spanOf(box, at), kHugeSize - 1));
  return {static_cast<uint8_t *>(const_cast<void *>(memory)) + at.offset, at, {}};
}

/// The command that calls `writeRow(target, row, slice)` for each row of the box. A fill has no
/// source.
template <class WriteRow>
Command writeRows(Device &device, Side target, std::optional<isa::Transfer::Side> source,
                  const Box &box, WriteRow writeRow) {
  if (box.width == 0)
    return {};
  auto work = [&device, target = std::move(target), source, box, writeRow = std::move(writeRow)] {
    const auto describe = [&] {
      return isa::Transfer{target.describe(), source.value_or(isa::Transfer::Side{}),
                           box.width,         box.rows,
                           box.slices,        !source};
    };
    isa::Tool *tool = device.memory.tool;
    if (tool)
      tool->transferBegan(describe());
    for (uint64_t slice = 0; slice < box.slices; ++slice) {
      for (uint64_t row = 0; row < box.rows; ++row) {
        uint8_t *to = target.row(row, slice);
        writeRow(to, row, slice);
        if (target.buffer)
          target.buffer->publish(target.offsetOf(to), box.width);
      }
    }
    if (target.buffer)
      target.buffer->noteWrite(target.first);
    device.clock.addTransfer(box.bytes());
    if (tool)
      tool->transferEnded(describe());
  };
  return {.work = std::move(work),
          .length = box.bytes() <= kBriefBytes ? Command::Length::Brief : Command::Length::Long};
}

Command copy(Device &device, Side target, Side source, const Box &box) {
  const isa::Transfer::Side described = source.describe();
  auto copyRow = [source = std::move(source), box](uint8_t *to, uint64_t row, uint64_t slice) {
    const uint8_t *from = source.row(row, slice);
    if (source.buffer)
      source.buffer->refresh(source.offsetOf(from), box.width);
    std::memmove(to, from, box.width);
  };
  return writeRows(device, std::move(target), described, box, std::move(copyRow));
}

void repeat(const std::string &pattern, uint8_t *target, uint64_t size) {
  if (pattern.size() == 1) {
    std::memset(target, pattern[0], size);
    return;
  }
  std::ranges::copy(pattern, target);
  for (uint64_t filled = pattern.size(); filled < size; filled *= 2)
    std::memcpy(target + filled, target, std::min(filled, size - filled));
}

Command fill(Device &device, Side target, const Box &box, const void *pattern, size_t patternSize) {
  require(pattern && patternSize > 0 && box.width % patternSize == 0);
  auto fillRow = [bytes = std::string(static_cast<const char *>(pattern), patternSize),
                  box](uint8_t *to, uint64_t, uint64_t) { repeat(bytes, to, box.width); };
  return writeRows(device, std::move(target), std::nullopt, box, std::move(fillRow));
}

} // namespace

vx_result_t vx_enqueue_write(vx_queue_h queue, vx_buffer_h dst, uint64_t dst_off,
                             const void *host_src, uint64_t size, uint32_t n_wait_events,
                             const vx_event_h *wait_events, vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &device) {
    return copy(device, inRange(dst, dst_off, size), onHost(host_src, {size}), {size});
  });
}

vx_result_t vx_enqueue_read(vx_queue_h queue, void *host_dst, vx_buffer_h src, uint64_t src_off,
                            uint64_t size, uint32_t n_wait_events, const vx_event_h *wait_events,
                            vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &device) {
    return copy(device, onHost(host_dst, {size}), inRange(src, src_off, size), {size});
  });
}

vx_result_t vx_enqueue_copy(vx_queue_h queue, vx_buffer_h dst, uint64_t dst_off, vx_buffer_h src,
                            uint64_t src_off, uint64_t size, uint32_t n_wait_events,
                            const vx_event_h *wait_events, vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &device) {
    return copy(device, inRange(dst, dst_off, size), inRange(src, src_off, size), {size});
  });
}

vx_result_t vx_enqueue_read_rect(vx_queue_h queue, void *host_dst, vx_buffer_h src,
                                 const vx_rect_info_t *rect, uint32_t n_wait_events,
                                 const vx_event_h *wait_events, vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &device) {
    const auto [box, buffer, host] = Rectangle(rect);
    return copy(device, onHost(host_dst, box, host), inBuffer(src, box, buffer), box);
  });
}

vx_result_t vx_enqueue_write_rect(vx_queue_h queue, vx_buffer_h dst, const void *host_src,
                                  const vx_rect_info_t *rect, uint32_t n_wait_events,
                                  const vx_event_h *wait_events, vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &device) {
    const auto [box, buffer, host] = Rectangle(rect);
    return copy(device, inBuffer(dst, box, buffer), onHost(host_src, box, host), box);
  });
}

vx_result_t vx_enqueue_copy_rect(vx_queue_h queue, vx_buffer_h dst, vx_buffer_h src,
                                 const vx_rect_info_t *rect, uint32_t n_wait_events,
                                 const vx_event_h *wait_events, vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &device) {
    const auto [box, target, source] = Rectangle(rect);
    return copy(device, inBuffer(dst, box, target), inBuffer(src, box, source), box);
  });
}

vx_result_t vx_enqueue_fill_buffer(vx_queue_h queue, vx_buffer_h dst, uint64_t offset,
                                   uint64_t size, const void *pattern, size_t pattern_size,
                                   uint32_t n_wait_events, const vx_event_h *wait_events,
                                   vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &device) {
    return fill(device, inBuffer(dst, {size}, {offset}), {size}, pattern, pattern_size);
  });
}

vx_result_t vx_enqueue_fill_rect(vx_queue_h queue, vx_buffer_h dst, const vx_rect_info_t *rect,
                                 const void *pattern, size_t pattern_size, uint32_t n_wait_events,
                                 const vx_event_h *wait_events, vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &device) {
    const Rectangle area(rect);
    return fill(device, inBuffer(dst, area.box, area.buffer), area.box, pattern, pattern_size);
  });
}

// A mapping is the buffer's own memory, so these two commands have only to take their turn.

vx_result_t vx_enqueue_map(vx_queue_h queue, vx_buffer_h buffer, uint64_t offset, uint64_t size,
                           uint32_t flags, uint32_t n_wait_events, const vx_event_h *wait_events,
                           vx_event_h *out_event, void **out_host_ptr) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &) {
    check(vx_buffer_map(buffer, offset, size, flags, out_host_ptr));
    return Command{};
  });
}

vx_result_t vx_enqueue_unmap(vx_queue_h queue, vx_buffer_h buffer, void *host_ptr,
                             uint32_t n_wait_events, const vx_event_h *wait_events,
                             vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &) {
    check(vx_buffer_unmap(buffer, host_ptr));
    return Command{};
  });
}
