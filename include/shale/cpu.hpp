// The reference interpreter. It runs a program as given, with no optimization.
#pragma once
#include "shale/detail/hide_macros.def"

#include <cstddef>
#include <vector>

#include "shale/image.hpp"
#include "shale/program.hpp"

namespace shale {

/// How many invocations a kernel needs, at least, along each axis. Whole groups are run.
struct Extent {
  Extent(std::size_t width, std::size_t height = 1, std::size_t depth = 1, CallSite site = {})
      : size{width, height, depth}, shale_site(site) {}
  /// Along x, y and z.
  std::array<std::size_t, 3> size;
  CallSite shale_site;
};

namespace detail {

/// One argument of a kernel: a buffer, a host number, or a shader value on the host.
struct KernelArgument {
  void* buffer = nullptr;
  std::size_t count = 0, element_size = 0;
  bool is_buffer = false;
  double number = 0;
  Object object{};
};

template <class T>
KernelArgument value_argument(const T& value) {
  if constexpr (HostNumber<T>) {
    return {.number = static_cast<double>(value)};
  } else {
    static_assert(Reflected<T>,
                  "a kernel takes numbers, shader values and whole buffers: a gl::Buffer, or for "
                  "cpu::run a std::vector that is not const");
    return {.object = object_of(value)};
  }
}

template <class T>
KernelArgument host_argument(std::vector<T>& elements) {
  static_assert(std::is_trivially_copyable_v<T>, "a buffer holds plain C++ data");
  return {elements.data(), elements.size(), sizeof(T), true};
}
template <class T>
KernelArgument host_argument(const T& value) {
  return value_argument(value);
}

void interpret_kernel(const Program& kernel, Extent extent,
                      std::initializer_list<KernelArgument> arguments);

}  // namespace detail

namespace cpu {

/// Runs one invocation. Inputs and outputs are flat: every component of each, in order.
/// A discarded invocation gives zeros.
std::vector<double> evaluate(const Program& program, const std::vector<double>& inputs,
                             CallSite site = {});

/// Runs a fragment shader that takes nothing or one Vec2 (0 to 1) and returns a Vec4.
Image render(const Program& program, int width, int height, CallSite site = {});

/// Runs a compute shader. Pass a `std::vector` for each `Ptr`.
template <class... Arguments>
void run(const Program& kernel, Extent extent, Arguments&&... arguments) {
  detail::interpret_kernel(kernel, extent, {detail::host_argument(arguments)...});
}

}  // namespace cpu
}  // namespace shale

#include "shale/detail/restore_macros.def"
