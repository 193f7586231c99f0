#include "runtime/gl/memory.hpp"

#include <algorithm>

namespace shale::gl::detail {
namespace {

void check_storage_size(const HostBuffer& data, std::size_t size) {
  GLint64 limit = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &limit);
  if (size <= static_cast<std::size_t>(limit)) return;
  throw Error(concat("the storage buffer ", in_quotes(data.name), " has ", size,
                     " bytes, and the driver's limit (GL_MAX_SHADER_STORAGE_BLOCK_SIZE) is ",
                     limit));
}

}  // namespace

// A driver may round the size of a block up to that of a vec4.
DeviceBlock::DeviceBlock(Device& device, std::shared_ptr<BlockData> data)
    : data_(std::move(data)),
      bytes_((data_->size + 15) / 16 * 16),
      buffer_(device, nullptr, bytes_.size()) {}

std::shared_ptr<DeviceBlock> DeviceBlock::of(Device& device,
                                             const std::shared_ptr<BlockData>& data) {
  if (std::shared_ptr<DeviceBlock> found = device.blocks[data->serial].lock()) return found;
  std::erase_if(device.blocks, [](const auto& entry) { return entry.second.expired(); });
  auto made = std::make_shared<DeviceBlock>(device, data);
  device.blocks[data->serial] = made;
  return made;
}

void DeviceBlock::bind(int binding) {
  if (const std::uint64_t version = data_->version(); version_ != version) {
    data_->pack(std::span(bytes_).first(data_->size));
    buffer_.write(0, bytes_.size(), bytes_.data());
    version_ = version;
    ++buffer_.object.device().statistics.block_uploads;
  }
  glBindBufferBase(GL_UNIFORM_BUFFER, static_cast<GLuint>(binding), buffer_.object.name());
}

DeviceStorage::~DeviceStorage() {
  if (buffer_ != nullptr) std::erase(buffer_->shown_as, this);
}

DeviceStorage& DeviceStorage::of(Device& device, HostBuffer& data) {
  const std::lock_guard lock(data.mutex);
  const auto device_of = [](const std::unique_ptr<ResidentBuffer>& resident) {
    return static_cast<DeviceStorage&>(*resident).device_.get();
  };
  if (const auto found = std::ranges::find(data.residents, &device, device_of);
      found != data.residents.end())
    return static_cast<DeviceStorage&>(**found);
  std::erase_if(data.residents, [&](const auto& resident) {
    return resident.get() != data.newer_copy && !device_of(resident)->is_open();
  });
  return static_cast<DeviceStorage&>(
      *data.residents.emplace_back(std::make_unique<DeviceStorage>(device, data)));
}

void DeviceStorage::use_buffer(std::shared_ptr<BufferData> buffer, std::size_t offset,
                               std::size_t size) {
  if (buffer_ != nullptr) std::erase(buffer_->shown_as, this);
  buffer_ = std::move(buffer);
  buffer_->shown_as.push_back(this);
  offset_ = offset;
  size_ = size;
}

void DeviceStorage::update() {
  if (version_ == data_.version) return;
  const std::vector<std::uint32_t>& words = data_.words();
  const std::size_t size = 4 * words.size();
  if (buffer_ == nullptr || size != size_) {
    check_storage_size(data_, size);
    use_buffer(std::make_shared<BufferData>(*device_, words.data(), size), 0, size);
  } else {
    buffer_->upload(offset_, size, words.data());
  }
  version_ = data_.version;
  for (DeviceStorage* other : buffer_->shown_as) {
    if (other != this && other->version_ == other->data_.version) other->mark_newer();
  }
  ++device_->statistics.buffer_uploads;
}

void DeviceStorage::bind(int binding) {
  update();
  buffer_->take_host_writes();
  // No range can be empty, and one byte holds no element.
  glBindBufferRange(GL_SHADER_STORAGE_BUFFER, static_cast<GLuint>(binding), buffer_->object.name(),
                    static_cast<GLintptr>(offset_),
                    static_cast<GLsizeiptr>(std::max<std::size_t>(size_, 1)));
}

void DeviceStorage::mark_newer() {
  data_.device_wrote(*this);
  version_ = data_.version;
}

void DeviceStorage::adopt(const Elements& elements) {
  const auto refuse = [&](const std::string& reason) {
    throw Error(concat("the storage buffer ", in_quotes(data_.name),
                       " cannot wrap these elements: ", reason));
  };
  device_->use();
  if (!device_->has_compute)
    refuse(concat("it needs OpenGL 4.3, and this context is ", device_->version));
  const std::size_t offset = elements.offset * elements.element_size;
  const std::size_t size = elements.count * elements.element_size;
  const auto alignment =
      static_cast<std::size_t>(get_integer(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT));
  if (elements.element_size != data_.size)
    refuse(concat("its stride is ", data_.size, " bytes, and they have ", elements.element_size));
  if (elements.count == 0 || elements.stride != 1)
    refuse("they must be adjacent, and at least one");
  if (offset % alignment != 0)
    refuse(
        concat("they start at byte ", offset, ", and the driver needs a multiple of ", alignment));
  check_storage_size(data_, size);
  elements.buffer->take_host_writes();
  use_buffer(elements.buffer.pointer(), offset, size);
  data_.stored_words.resize(size / 4);
  mark_newer();
}

void DeviceStorage::download(std::vector<std::uint32_t>& words) {
  words.resize(size_ / 4);
  device_->use();
  // The application's own draws may have stored to it.
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  if (size_ > 0) buffer_->download(offset_, size_, words.data());
}

void wrap_storage(HostBuffer& storage, const Elements& elements, CallSite site) try {
  DeviceStorage::of(elements.buffer->object.device(), storage).adopt(elements);
} catch (...) {
  rethrow_at(site);
}

}  // namespace shale::gl::detail
