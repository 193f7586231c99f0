// Sums and products of a value's own components. No other header includes this one, because its
// names are common in users' code.
#pragma once

#include "shale/matrix.hpp"

namespace shale {

/// The components added up, from the first to the last.
template <detail::NumberLane S, int N>
Vec<S, 1> sum(const Vec<S, N>& v, CallSite site = {}) {
  Vec<S, 1> total(v, site);
  if constexpr (N > 1) {
    for (int i = 1; i < N; ++i) total += {v[detail::HostIndex(i, site)], site};
  }
  return total;
}

/// The components multiplied together, from the first to the last.
template <detail::NumberLane S, int N>
Vec<S, 1> product(const Vec<S, N>& v, CallSite site = {}) {
  Vec<S, 1> total(v, site);
  if constexpr (N > 1) {
    for (int i = 1; i < N; ++i) total *= {v[detail::HostIndex(i, site)], site};
  }
  return total;
}

/// The sum of the diagonal.
template <int N>
Float trace(const Mat<N, N>& m, CallSite site = {}) {
  Float total(m.shale_column[0], site);
  for (int i = 1; i < N; ++i) total += {m.shale_column[i][detail::HostIndex(i, site)], site};
  return total;
}

}  // namespace shale
