// The copies of uniform blocks and storage buffers in one context, kept in step with the host's.
#pragma once

#include "runtime/gl/buffer.hpp"

namespace shale::gl::detail {

/// Every program that reads a block shares one of these.
class DeviceBlock {
 public:
  DeviceBlock(Device& device, std::shared_ptr<BlockData> data);
  DeviceBlock(const DeviceBlock&) = delete;
  DeviceBlock& operator=(const DeviceBlock&) = delete;
  ~DeviceBlock() = default;
  static std::shared_ptr<DeviceBlock> of(Device& device, const std::shared_ptr<BlockData>& data);

  /// Uploads it if it has changed, and binds it.
  void bind(int binding);

 private:
  std::shared_ptr<BlockData> data_;
  std::vector<std::byte> bytes_;
  BufferData buffer_;
  std::optional<std::uint64_t> version_;
};

using HostBuffer = shale::detail::BufferData;

class DeviceStorage final : public ResidentBuffer {
 public:
  DeviceStorage(Device& device, HostBuffer& data)
      : device_(device.shared_from_this()), data_(data) {}
  DeviceStorage(const DeviceStorage&) = delete;
  DeviceStorage& operator=(const DeviceStorage&) = delete;
  ~DeviceStorage() override;
  /// Makes the copy if there is none yet.
  static DeviceStorage& of(Device& device, HostBuffer& data);

  /// Uploads what the host has written.
  void update();
  /// Brings it up to date, and binds it.
  void bind(int binding);
  /// Says that a shader has written to it, and so to all that share its GL buffer.
  void shader_wrote() const { buffer_->mark_written(); }
  /// Tells the host that its own words are out of date.
  void mark_newer();
  /// Makes these elements the contents, until the host gives it another size.
  void adopt(const Elements& elements);
  void download(std::vector<std::uint32_t>& words) override;

 private:
  void use_buffer(std::shared_ptr<BufferData> buffer, std::size_t offset, std::size_t size);

  std::shared_ptr<Device> device_;
  HostBuffer& data_;
  std::shared_ptr<BufferData> buffer_;
  /// The bytes of `buffer_` that it has.
  std::size_t offset_ = 0, size_ = 0;
  std::uint64_t version_ = 0;
};

}  // namespace shale::gl::detail
