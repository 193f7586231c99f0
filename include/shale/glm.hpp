// Converts between GLM's types and Shale's: `mvp = from_glm(m);`, `glm::vec3 v = to_glm(u);`.
// With this header, a GLM value also converts by itself wherever a Shale value is assigned.
#pragma once
#include "shale/detail/hide_macros.def"

#include <glm/glm.hpp>

#include "shale/matrix.hpp"

namespace shale {

/// Converts a GLM vector or matrix. In a recording, the result is a constant.
template <glm::length_t N, class S, glm::qualifier Q>
auto from_glm(const glm::vec<N, S, Q>& v, CallSite site = {}) {
  using Lane = std::conditional_t<std::is_floating_point_v<S>, float, S>;
  if constexpr (N == 1) return Vec<Lane, 1>(v[0], site);
  if constexpr (N == 2) return Vec<Lane, 2>(v[0], v[1], site);
  if constexpr (N == 3) return Vec<Lane, 3>(v[0], v[1], v[2], site);
  if constexpr (N == 4) return Vec<Lane, 4>(v[0], v[1], v[2], v[3], site);
}

template <glm::length_t C, glm::length_t R, class S, glm::qualifier Q>
Mat<C, R> from_glm(const glm::mat<C, R, S, Q>& m, CallSite site = {}) {
  Mat<C, R> result(site);
  for (int c = 0; c < C; ++c) result[c] = from_glm(m[c], site);
  return result;
}

/// The value of a host vector or of a uniform.
template <class S, int N>
  requires(N > 1)
glm::vec<N, S> to_glm(const Vec<S, N>& v, CallSite site = {}) {
  glm::vec<N, S> result{};
  int lane = 0;
  for (const S number : v.value(site)) result[lane++] = number;
  return result;
}

template <int C, int R>
glm::mat<C, R, float> to_glm(const Mat<C, R>& m, CallSite site = {}) {
  glm::mat<C, R, float> result{};
  for (int c = 0; c < C; ++c) result[c] = to_glm(m[c], site);
  return result;
}

template <glm::length_t N, class S, glm::qualifier Q>
struct detail::Foreign<glm::vec<N, S, Q>> {
  static auto convert(const glm::vec<N, S, Q>& v, CallSite site) { return from_glm(v, site); }
};
template <glm::length_t C, glm::length_t R, class S, glm::qualifier Q>
struct detail::Foreign<glm::mat<C, R, S, Q>> {
  static auto convert(const glm::mat<C, R, S, Q>& m, CallSite site) { return from_glm(m, site); }
};

}  // namespace shale

#include "shale/detail/restore_macros.def"
