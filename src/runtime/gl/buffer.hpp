#pragma once

#include "runtime/gl/device.hpp"
#include "shale/gl/buffer.hpp"

namespace shale::gl::detail {

class DeviceStorage;

struct BufferData {
  /// Zeros if `data` is null.
  BufferData(Device& device, const void* data, std::size_t byte_count);
  /// The application's own.
  BufferData(Device& device, GLuint name);

  // These keep the StorageBuffers that show it in step.
  void read(std::size_t offset, std::size_t count, void* to) const;
  void write(std::size_t offset, std::size_t count, const void* from) const;
  void bind_as_storage(int binding) const;
  /// Uploads what the host has written through those.
  void take_host_writes() const;
  /// Says that a shader has written to it.
  void mark_written() const;

  // And these do not.
  void download(std::size_t offset, std::size_t count, void* to) const;
  void upload(std::size_t offset, std::size_t count, const void* from) const;

  Object object;
  std::size_t size;
  /// Counts the host's writes.
  mutable std::uint64_t writes = 0;
  /// Whether a shader or the application may have written to it, which `writes` does not show.
  mutable bool has_other_writers = false;
  std::vector<DeviceStorage*> shown_as;
};

}  // namespace shale::gl::detail
