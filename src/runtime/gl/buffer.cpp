#include "runtime/gl/buffer.hpp"

#include <cstring>

#include "runtime/gl/memory.hpp"

namespace shale::gl::detail {
namespace {

/// Pointers count 32-bit words in 30 bits.
constexpr std::size_t most_bytes = std::size_t{1} << 31;

ScopedBinding bind_for_copying(const Object& buffer) {
  buffer.device().use();
  return {glBindBuffer, GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING, buffer.name()};
}

/// For the bound buffer. GL would only raise an error flag, and write nothing.
void check_writable(const Object& buffer) {
  if (!buffer.device().has_buffer_storage) return;
  GLint flags = 0;
  glGetBufferParameteriv(GL_COPY_WRITE_BUFFER, GL_BUFFER_STORAGE_FLAGS, &flags);
  if ((flags & GL_DYNAMIC_STORAGE_BIT) != 0) return;
  throw Error(concat("GL buffer ", buffer.name(),
                     " was made without GL_DYNAMIC_STORAGE_BIT, so the host cannot write to it"));
}

/// The bytes from the first element to the end of the last.
std::size_t span_of(const Elements& elements) {
  return ((elements.count - 1) * elements.stride + 1) * elements.element_size;
}

}  // namespace

// A shader's buffer must hold one element, so an empty one gets a word that no kernel is let see.
BufferData::BufferData(Device& device, const void* data, std::size_t byte_count)
    : object(device, ObjectKind::buffer), size(byte_count) {
  const ScopedBinding binding = bind_for_copying(object);
  const auto allocated = static_cast<GLsizeiptr>(std::max<std::size_t>(size, 4));
  std::array<std::byte, 4> word{};
  const bool is_padded = data != nullptr && size < word.size();
  if (is_padded) std::memcpy(word.data(), data, size);
  glBufferData(GL_COPY_WRITE_BUFFER, allocated, is_padded ? word.data() : data, GL_DYNAMIC_DRAW);
  GLint64 obtained = 0;
  glGetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &obtained);
  void* mapped = data == nullptr && obtained == allocated
                     ? glMapBuffer(GL_COPY_WRITE_BUFFER, GL_WRITE_ONLY)
                     : nullptr;
  if (obtained != allocated || (data == nullptr && mapped == nullptr)) {
    glGetError();
    throw Error(concat("the driver has no room for a buffer of ", size, " bytes"));
  }
  if (mapped == nullptr) return;
  std::memset(mapped, 0, size);
  glUnmapBuffer(GL_COPY_WRITE_BUFFER);
}

BufferData::BufferData(Device& device, GLuint name)
    : object(device, ObjectKind::buffer, name), size(0), has_other_writers(true) {
  if (glIsBuffer(name) == GL_FALSE)
    throw Error(concat(name, " is not the name of a GL buffer in this context"));
  const ScopedBinding binding = bind_for_copying(object);
  GLint64 byte_count = 0;
  glGetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &byte_count);
  size = static_cast<std::size_t>(byte_count);
  if (size == 0 || size >= most_bytes) {
    throw Error(concat("GL buffer ", name, " has ", size,
                       " bytes, and one that is wrapped needs some, but under 2 GiB"));
  }
}

void BufferData::take_host_writes() const {
  object.device().use();
  // One that has changed its size leaves the list.
  for (std::size_t i = shown_as.size(); i-- > 0;) shown_as[i]->update();
}

void BufferData::mark_written() const {
  has_other_writers = true;
  for (DeviceStorage* storage : shown_as) storage->mark_newer();
}

void BufferData::read(std::size_t offset, std::size_t count, void* to) const {
  take_host_writes();
  download(offset, count, to);
}

void BufferData::write(std::size_t offset, std::size_t count, const void* from) const {
  take_host_writes();
  upload(offset, count, from);
  for (DeviceStorage* storage : shown_as) storage->mark_newer();
}

void BufferData::download(std::size_t offset, std::size_t count, void* to) const {
  const ScopedBinding binding = bind_for_copying(object);
  glGetBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset),
                     static_cast<GLsizeiptr>(count), to);
}

void BufferData::upload(std::size_t offset, std::size_t count, const void* from) const {
  const ScopedBinding binding = bind_for_copying(object);
  if (object.is_borrowed()) check_writable(object);
  ++writes;
  glBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset),
                  static_cast<GLsizeiptr>(count), from);
}

void BufferData::bind_as_storage(int binding) const {
  take_host_writes();
  mark_written();
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, static_cast<GLuint>(binding), object.name());
}

Elements make_buffer(const void* data, std::size_t count, std::size_t element_size,
                     CallSite site) try {
  if (count > (most_bytes - 1) / element_size) {
    throw Error(concat("a buffer of ", std::to_string(count), " elements of ", element_size,
                       " bytes is past the limit of 2 GiB"));
  }
  return {std::make_shared<BufferData>(Device::current(), data, count * element_size), element_size,
          0, count, 1};
} catch (...) {
  rethrow_at(site);
}

Elements wrap_buffer(unsigned name, std::size_t element_size, CallSite site) try {
  const auto buffer = std::make_shared<BufferData>(Device::current(), name);
  return {buffer, element_size, 0, buffer->size / element_size, 1};
} catch (...) {
  rethrow_at(site);
}

Elements slice(const Elements& whole, std::size_t offset, std::size_t count, std::size_t stride,
               CallSite site) {
  if (stride == 0 || offset > whole.count ||
      (count > 0 && (offset == whole.count || count - 1 > (whole.count - 1 - offset) / stride))) {
    fail(site, concat("a view of ", count, " elements from ", offset, " with stride ", stride,
                      " does not fit in ", whole.count, " elements. A stride is at least 1."));
  }
  return {whole.buffer, whole.element_size, whole.offset + offset * whole.stride, count,
          count > 1 ? stride * whole.stride : 1};
}

void read(const Elements& elements, void* to) {
  if (elements.count == 0) return;
  const std::size_t size = elements.element_size;
  if (elements.stride == 1)
    return elements.buffer->read(elements.offset * size, span_of(elements), to);
  std::vector<char> run(span_of(elements));
  elements.buffer->read(elements.offset * size, run.size(), run.data());
  for (std::size_t i = 0; i < elements.count; ++i)
    std::memcpy(static_cast<char*>(to) + i * size, &run[i * elements.stride * size], size);
}

void write(const Elements& elements, const void* from, std::size_t count, CallSite site) try {
  if (count != elements.count)
    throw Error(
        concat("cannot write ", count, " elements to a buffer or view of ", elements.count));
  if (count == 0) return;
  const std::size_t size = elements.element_size;
  if (elements.stride == 1)
    return elements.buffer->write(elements.offset * size, span_of(elements), from);
  std::vector<char> run(span_of(elements));
  elements.buffer->read(elements.offset * size, run.size(), run.data());
  for (std::size_t i = 0; i < count; ++i)
    std::memcpy(&run[i * elements.stride * size], static_cast<const char*>(from) + i * size, size);
  elements.buffer->write(elements.offset * size, run.size(), run.data());
} catch (...) {
  rethrow_at(site);
}

unsigned name_of(const Elements& elements) {
  if (!elements.buffer->shown_as.empty()) elements.buffer->take_host_writes();
  elements.buffer->has_other_writers = true;
  return elements.buffer->object.name();
}

}  // namespace shale::gl::detail
