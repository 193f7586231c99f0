#pragma once

#include "runtime/gl/device.hpp"
#include "shale/gl/buffer.hpp"

namespace shale::gl::detail {

struct BufferData {
  /// Zeros if `data` is null.
  BufferData(Device& device, const void* data, std::size_t byte_count);

  void read(std::size_t offset, std::size_t count, void* to) const;
  void write(std::size_t offset, std::size_t count, const void* from) const;
  void bind_as_storage(int binding) const;

  Object object;
  std::size_t size;
};

}  // namespace shale::gl::detail
