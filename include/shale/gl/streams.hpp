// Runs stageless programs over whole buffers.
#pragma once
#include "shale/detail/hide_macros.def"

#include <tuple>

#include "shale/gl/buffer.hpp"

namespace shale::gl {

/// How a stream operation runs. On `arb`, `glsl120`, `glsl330` and `glsl_es300`, which have no
/// kernels, `map` runs as a fragment pass and takes only floats.
struct StreamOptions {
  StreamOptions(Target on = Target::glsl430, Options with = {})
      : target(on), options(std::move(with)) {}
  /// What the program is compiled for.
  Target target;
  /// How it is compiled.
  Options options;
};

namespace detail {

using Streams = std::initializer_list<Elements>;
void map(const Program& program, const StreamOptions& how, Streams inputs, Streams outputs,
         CallSite site = {});
void gather(const Elements& source, const Elements& indices, const Elements& result,
            CallSite site = {});
void scatter(const Elements& source, const Elements& indices, const Elements& target,
             CallSite site = {});
void reduce(const Program& program, const StreamOptions& how, const Elements& input, void* result,
            CallSite site = {});

}  // namespace detail

/// Runs `program` on each element. A buffer supplies as many inputs as fit in its element, in
/// order, and each of `Out` takes outputs likewise. Gives a Buffer, or a tuple of them.
template <class... Out, class First, class... Rest>
auto map(detail::Located<Program> program, const StreamOptions& how, const View<First>& first,
         const View<Rest>&... rest) {
  std::tuple<Buffer<Out>...> results{Buffer<Out>(first.size())...};
  std::apply(
      [&](const auto&... result) {
        detail::map(program.value, how, {first.shale_elements, rest.shale_elements...},
                    {result.shale_elements...}, program.site);
      },
      results);
  if constexpr (sizeof...(Out) == 1) {
    return std::get<0>(results);
  } else {
    return results;
  }
}
template <class... Out, class First, class... Rest>
auto map(detail::Located<Program> program, const View<First>& first, const View<Rest>&... rest) {
  return map<Out...>(program, StreamOptions{}, first, rest...);
}

/// Like `map`, into elements that exist already. They may be the very elements of an input.
template <class Out, class... In>
void map_into(const View<Out>& result, detail::Located<Program> program, const StreamOptions& how,
              const View<In>&... inputs) {
  detail::map(program.value, how, {inputs.shale_elements...}, {result.shale_elements},
              program.site);
}
template <class Out, class... In>
void map_into(const View<Out>& result, detail::Located<Program> program,
              const View<In>&... inputs) {
  map_into(result, program, StreamOptions{}, inputs...);
}

/// `result[i] = source[indices[i]]`, or zero for an index that is out of range.
template <class T, detail::HostInteger Index>
Buffer<T> gather(const View<T>& source, const View<Index>& indices, CallSite site = {}) {
  Buffer<T> result(indices.size());
  detail::gather(source.shale_elements, indices.shale_elements, result.shale_elements, site);
  return result;
}

/// `target[indices[i]] = source[i]`. An index that is out of range is skipped. Where one repeats,
/// each 32-bit word of that element comes from any of its sources.
template <class T, detail::HostInteger Index>
void scatter(const View<T>& source, const View<Index>& indices, const View<T>& target,
             CallSite site = {}) {
  detail::scatter(source.shale_elements, indices.shale_elements, target.shale_elements, site);
}

/// Joins all the elements with `program`, which takes two and gives one, and must be associative.
/// The order of the elements is kept. There must be at least one.
template <class T>
T reduce(const Program& program, const View<T>& input, const StreamOptions& how = {},
         CallSite site = {}) {
  T result{};
  detail::reduce(program, how, input.shale_elements, &result, site);
  return result;
}

}  // namespace shale::gl

#include "shale/detail/restore_macros.def"
