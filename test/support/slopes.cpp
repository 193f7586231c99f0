#include "support/slopes.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <sstream>

#include "support/doubles.hpp"

namespace shale::test {
namespace {

using Numbers = std::vector<double>;

/// Which of the ports' components are floats.
std::vector<std::size_t> floats_among(const std::vector<Port>& ports) {
  std::vector<std::size_t> positions;
  std::size_t next = 0;
  for (const Port& port : ports) {
    for (unsigned i = 0; i < port.type.components(); ++i, ++next) {
      if (port.type.scalar == ScalarType::f32) positions.push_back(next);
    }
  }
  return positions;
}

Numbers joined(Numbers first, const Numbers& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool is_near(double a, double b, double tolerance, double size = 0) {
  return std::abs(a - b) <= tolerance * (1 + std::abs(b) + size);
}

}  // namespace

SlopeCheck check_slopes(const Program& f, const Program& forward, const Program& reverse,
                        const Numbers& inputs, std::uint32_t seed) {
  // Constants are folded as floats, which limits how well a derivative can agree.
  constexpr double step = 1e-6, tolerance = 1e-4;
  const std::vector<std::size_t> in = floats_among(f.inputs()), out = floats_among(f.outputs());
  std::minstd_rand random(seed + 1);
  const auto any = [&] { return static_cast<double>(random() % 2001) / 1000 - 1; };
  Numbers way(in.size());
  std::ranges::generate(way, any);
  const auto moved = [&](double distance) {
    Numbers at = inputs;
    for (std::size_t i = 0; i < in.size(); ++i) at[in[i]] += distance * way[i];
    return evaluate_in_doubles(f, at);
  };
  const Numbers here = moved(0), ahead = moved(step), behind = moved(-step),
                further = moved(7 * step);
  const Numbers tangents = evaluate_in_doubles(forward, joined(inputs, way));

  std::ostringstream fault;
  Numbers weights(out.size());
  double expected = 0, size = 0;
  for (std::size_t i = 0; i < out.size(); ++i) {
    const std::size_t n = out[i];
    // An output that is not finite has no weight, and so must not spoil the others.
    if (!std::isfinite(here[n])) continue;
    const double slope = (ahead[n] - behind[n]) / (2 * step), tangent = tangents[here.size() + i];
    const bool is_smooth = is_near((ahead[n] - here[n]) / step, slope, tolerance / 2) &&
                           is_near((further[n] - here[n]) / (7 * step), slope, 4 * tolerance) &&
                           std::abs(here[n]) < 1e4;
    if (!is_smooth || !is_near(tangents[n], here[n], 1e-6)) return {.is_unsuitable = true};
    if (!is_near(tangent, slope, tolerance))
      fault << "output " << n << " has the slope " << slope << ", not " << tangent << '\n';
    weights[i] = any();
    expected += weights[i] * tangent;
    size += std::abs(tangent);
  }
  const Numbers adjoints = evaluate_in_doubles(reverse, joined(inputs, weights));
  double actual = 0;
  for (std::size_t i = 0; i < in.size(); ++i) actual += adjoints[here.size() + i] * way[i];
  if (!is_near(actual, expected, tolerance / 10, size))
    fault << "reverse mode gives " << actual << ", and forward " << expected << '\n';
  for (std::size_t n = 0; n < here.size(); ++n) {
    if (std::isfinite(here[n]) && !is_near(adjoints[n], here[n], 1e-5))
      fault << "reverse mode changes output " << n << '\n';
  }
  return {std::ranges::count(weights, 0.0) == std::ssize(weights), fault.str()};
}

}  // namespace shale::test
