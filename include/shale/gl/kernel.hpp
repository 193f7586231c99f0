#pragma once
#include "shale/detail/hide_macros.def"

#include <span>

#include "shale/cpu.hpp"
#include "shale/gl/buffer.hpp"

namespace shale::gl {

namespace detail {

class KernelData;

template <class T>
KernelArgument device_argument(const Buffer<T>& buffer) {
  static_assert(sizeof(T) % 4 == 0, "a kernel's buffer is made of float, int32_t and uint32_t");
  return {buffer.shale_elements.buffer.get(), buffer.size(), sizeof(T), true};
}
template <class T>
KernelArgument device_argument(const T& value) {
  return value_argument(value);
}

void launch(KernelData& kernel, Extent extent, std::span<const KernelArgument> arguments);

}  // namespace detail

/// A compute shader, uploaded.
class Kernel {
 public:
  explicit Kernel(const Program& program, Target target = Target::glsl430,
                  const Options& options = {}, CallSite site = {});

  /// Runs whole groups, enough to cover `extent`. Pass a Buffer for each `Ptr`, and a host number
  /// or value for each other parameter. Whatever follows sees its writes. Like Pipeline::bind(), it
  /// leaves its program, textures, images and storage buffers bound.
  template <class... Arguments>
  void run(Extent extent, const Arguments&... arguments) const {
    detail::launch(*data_, extent,
                   std::array<detail::KernelArgument, sizeof...(Arguments)>{
                       detail::device_argument(arguments)...});
  }

  /// The Shader that was uploaded.
  [[nodiscard]] const Shader& shader() const;

  [[nodiscard]] detail::KernelData& shale_data() const { return *data_; }

 private:
  detail::Shared<detail::KernelData> data_;
};

}  // namespace shale::gl

#include "shale/detail/restore_macros.def"
