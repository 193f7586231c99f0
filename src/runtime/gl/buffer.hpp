#pragma once

#include "runtime/gl/device.hpp"
#include "shale/gl/buffer.hpp"

namespace shale::gl::detail {

struct BufferData {
  /// Zeros if `data` is null.
  BufferData(Device& device, const void* data, std::size_t byte_count);
  /// The application's own.
  BufferData(Device& device, GLuint name);

  void read(std::size_t offset, std::size_t count, void* to) const;
  void write(std::size_t offset, std::size_t count, const void* from) const;
  void bind_as_storage(int binding) const;

  Object object;
  std::size_t size;
  /// Counts the host's writes.
  mutable std::uint64_t writes = 0;
  /// Whether a shader or the application may have written to it, which `writes` does not show.
  mutable bool has_other_writers = false;
};

}  // namespace shale::gl::detail
