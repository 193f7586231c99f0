// Runs programs quickly on the processor: 64 invocations at a time, on every core, with no JIT.
// Link shale::cpu.
#pragma once
#include "shale/detail/hide_macros.def"

#include <memory>
#include <tuple>

#include "shale/compile.hpp"
#include "shale/cpu.hpp"

namespace shale {

namespace detail {
struct ExecutorData;

template <class T>
KernelArgument stream_argument(const std::vector<T>& elements) {
  static_assert(sizeof(T) % 4 == 0, "an element is made of float, int32_t and uint32_t");
  return host_argument(const_cast<std::vector<T>&>(elements));
}
}  // namespace detail

namespace cpu {

/// A program, optimized and ready to run. Each run sees the present uniforms, textures and buffers.
/// Several threads may use one Executor at once.
///   cpu::Executor scene{fragment};
///   Image picture = scene.render(640, 400);
class Executor {
 public:
  explicit Executor(const Program& program, const Options& options = {}, CallSite site = {});
  /// Shares the translated program, and has a number of threads of its own.
  Executor(const Executor& other) = default;
  Executor& operator=(const Executor& other) = default;
  ~Executor() = default;

  /// The most threads that one run uses, from 1 to 1,024. It starts as the number of cores.
  void set_threads(int count, CallSite site = {});

  /// As cpu::render.
  [[nodiscard]] Image render(int width, int height, CallSite site = {}) const;

  /// As cpu::run.
  template <class... Arguments>
  void run(Extent extent, Arguments&&... arguments) const {
    launch(extent, {detail::host_argument(arguments)...});
  }

  /// Runs a program with no stage on each element. A vector supplies as many inputs as fit in its
  /// element, in order, and each of `Out` takes outputs likewise. Gives a vector, or a tuple of
  /// them.
  ///   std::vector<float> sums = cpu::Executor{add}.map<float>(a, b);
  template <class... Out, class First, class... Rest>
  [[nodiscard]] auto map(const std::vector<First>& first, const std::vector<Rest>&... rest) const {
    std::tuple<std::vector<Out>...> results{std::vector<Out>(first.size())...};
    std::apply(
        [&](auto&... result) {
          launch({detail::stream_argument(first), detail::stream_argument(rest)...,
                  detail::stream_argument(result)...},
                 1 + sizeof...(Rest));
        },
        results);
    if constexpr (sizeof...(Out) == 1) {
      return std::get<0>(std::move(results));
    } else {
      return results;
    }
  }

 private:
  void launch(Extent extent, std::initializer_list<detail::KernelArgument> arguments) const;
  /// The first `input_count` of the streams are only read.
  void launch(std::initializer_list<detail::KernelArgument> streams, std::size_t input_count) const;

  std::shared_ptr<detail::ExecutorData> data_;
  unsigned threads_;
};

}  // namespace cpu
}  // namespace shale

#include "shale/detail/restore_macros.def"
