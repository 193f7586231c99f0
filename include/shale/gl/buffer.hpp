#pragma once
#include "shale/detail/hide_macros.def"

#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "shale/gl/context.hpp"

namespace shale::gl {

namespace detail {

struct BufferData;

/// Some evenly spaced elements of a buffer.
struct Elements {
  Shared<BufferData> buffer;
  std::size_t element_size = 0, offset = 0, count = 0, stride = 1;
};

/// Zeros if `data` is null.
Elements make_buffer(const void* data, std::size_t count, std::size_t element_size,
                     CallSite site = {});
Elements wrap_buffer(unsigned name, std::size_t element_size, CallSite site);
void wrap_storage(shale::detail::BufferData& storage, const Elements& elements, CallSite site);
Elements slice(const Elements& whole, std::size_t offset, std::size_t count, std::size_t stride,
               CallSite site = {});
void read(const Elements& elements, void* to);
void write(const Elements& elements, const void* from, std::size_t count, CallSite site = {});
unsigned name_of(const Elements& elements);

}  // namespace detail

/// Evenly spaced elements of a Buffer, for streams and meshes.
template <class T>
class View {
  static_assert(std::is_same_v<T, std::uint16_t> ||
                    (std::is_trivially_copyable_v<T> && sizeof(T) % 4 == 0 &&
                     (!std::is_arithmetic_v<T> || sizeof(T) == 4)),
                "an element is plain C++ data made of float, int32_t and uint32_t, or for a mesh "
                "a uint16_t");

 public:
  explicit View(detail::Elements elements) : shale_elements(std::move(elements)) {}

  /// The number of elements.
  [[nodiscard]] std::size_t size() const { return shale_elements.count; }
  /// `count` elements from `offset` on, taking every `stride`th.
  [[nodiscard]] View view(std::size_t offset, std::size_t count, std::size_t stride = 1,
                          CallSite site = {}) const {
    return View(detail::slice(shale_elements, offset, count, stride, site));
  }
  /// Copies the elements from the GPU, waiting for earlier kernels and draws.
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> elements(size());
    detail::read(shale_elements, elements.data());
    return elements;
  }
  /// There must be `size()` of them.
  void write(const std::vector<T>& elements, CallSite site = {}) const {
    detail::write(shale_elements, elements.data(), elements.size(), site);
  }
  /// Replaces some of the elements, from `first` on, and leaves the rest.
  void write_at(std::size_t first, std::span<const T> elements, CallSite site = {}) const {
    detail::write(detail::slice(shale_elements, first, elements.size(), 1, site), elements.data(),
                  elements.size(), site);
  }

  detail::Elements shale_elements;
};

/// Elements on the GPU, laid out as in a `std::vector<T>`. A copy is the same buffer.
template <class T>
class Buffer : public View<T> {
 public:
  explicit Buffer(const std::vector<T>& elements, CallSite site = {})
      : View<T>(detail::make_buffer(elements.data(), elements.size(), sizeof(T), site)) {}
  /// `count` zeros.
  explicit Buffer(std::size_t count, CallSite site = {})
      : View<T>(detail::make_buffer(nullptr, count, sizeof(T), site)) {}
  /// The application's own GL buffer, as all the whole elements that it holds. Nothing is copied.
  /// It stays the application's, and must keep its size for as long as this is used.
  [[nodiscard]] static Buffer wrap(unsigned gl_buffer, CallSite site = {}) {
    return Buffer(detail::wrap_buffer(gl_buffer, sizeof(T), site), Wrapped{});
  }

  /// The GL buffer object, for the application's own calls.
  [[nodiscard]] unsigned gl_name() const { return detail::name_of(this->shale_elements); }

 private:
  struct Wrapped {};
  Buffer(detail::Elements elements, Wrapped /*tag*/) : View<T>(std::move(elements)) {}
};

/// Makes these elements the contents of a StorageBuffer, with no copy, until the host gives it
/// another size. A write through either shows in the other. Call this again before reading from
/// `storage` what your own GL calls have written.
template <class Storage, class T>
  requires requires(const Storage& storage) { storage.stride(); }
void wrap(const Storage& storage, const View<T>& elements, CallSite site = {}) {
  detail::wrap_storage(*storage.shale_data(), elements.shale_elements, site);
}

}  // namespace shale::gl

#include "shale/detail/restore_macros.def"
