#include "tools/vxcheck/checker/Definedness.h"

#include <algorithm>
#include <cstring>
#include <new>

namespace vx::check {

Definedness::Definedness(uint64_t size)
    : size(size), bits(static_cast<uint8_t *>(std::calloc(size / 8 + 1, 1))) {
  if (!bits)
    throw std::bad_alloc();
}

void Definedness::makeIncomplete() {
  if (!isComplete())
    return;
  fill(0, size, true);
  complete = false;
}

void Definedness::undefineAt(uint64_t offset, ByteMask bytes) {
  makeIncomplete();
  bits[offset / 8] &= ~(bytes << offset % 8);
}

void Definedness::define(uint64_t offset, uint64_t bytes) {
  if (bytes == size)
    complete = true;
  else if (!isComplete())
    fill(offset, bytes, true);
}

void Definedness::undefine(uint64_t offset, uint64_t bytes) {
  makeIncomplete();
  fill(offset, bytes, false);
}

void Definedness::fill(uint64_t offset, uint64_t bytes, bool isDefined) {
  for (const uint64_t end = offset + bytes; offset < end;) {
    if (const uint64_t whole = (end - offset) / 8; offset % 8 == 0 && whole > 0) {
      std::memset(&bits[offset / 8], isDefined ? 0xFF : 0, whole);
      offset += whole * 8;
      continue;
    }
    const uint8_t bit = 1U << offset % 8;
    bits[offset / 8] = isDefined ? bits[offset / 8] | bit : bits[offset / 8] & ~bit;
    ++offset;
  }
}

void Definedness::copy(uint64_t offset, const Definedness &source, uint64_t sourceOffset,
                       uint64_t bytes) {
  if (source.isComplete())
    return define(offset, bytes);
  makeIncomplete();

  // The ranges may overlap, so the source's bits are first set aside, starting at a whole byte.
  Definedness part(bytes);
  const uint8_t *from = &source.bits[sourceOffset / 8];
  const uint64_t last = source.size / 8 - sourceOffset / 8;
  for (uint64_t index = 0; index * 8 < bytes; ++index)
    part.bits[index] = (from[index] | from[std::min(index + 1, last)] << 8) >> sourceOffset % 8;

  fill(offset, bytes, false);
  for (uint64_t done = 0; done < bytes; done += 8) {
    const unsigned defined = part.bits[done / 8] & allBytes(std::min<uint64_t>(bytes - done, 8));
    const unsigned shifted = defined << offset % 8;
    bits[(offset + done) / 8] |= shifted;
    if (shifted >> 8 != 0)
      bits[(offset + done) / 8 + 1] |= shifted >> 8;
  }
}

std::optional<uint64_t> Definedness::findUndefined(uint64_t offset, uint64_t bytes,
                                                   uint64_t length) const {
  const uint64_t end = offset + bytes;
  uint64_t start = offset;
  for (uint64_t at = offset; !isComplete() && at < end && length <= end - start;) {
    const bool isUniform =
        at % 8 == 0 && end - at >= 8 && (bits[at / 8] == 0 || bits[at / 8] == 0xFF);
    const bool isGap = !isDefined(at);
    at += isUniform ? 8 : 1;
    if (!isGap)
      start = at;
    else if (at - start >= length)
      return start;
  }
  return std::nullopt;
}

bool Definedness::hasDefinedNear(uint64_t offset, uint64_t distance) const {
  for (uint64_t near = offset - std::min(offset, distance);
       near < std::min(offset + distance, size); ++near)
    if (isDefined(near))
      return true;
  return false;
}

} // namespace vx::check
