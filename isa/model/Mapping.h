// Zeroed host memory that costs nothing until it is touched.
#pragma once

#include <cstddef>
#include <cstdint>

namespace vx::model {

class Mapping {
public:
  Mapping() = default;
  Mapping(const Mapping &) = delete;
  Mapping &operator=(const Mapping &) = delete;
  ~Mapping() { release(); }

  /// At least `bytes` of memory, aligned to a page. The contents are lost if it has to grow.
  /// Throws std::bad_alloc.
  uint8_t *reserve(size_t bytes);

private:
  void release();

  uint8_t *memory = nullptr;
  size_t size = 0;
};

} // namespace vx::model
