#pragma once

#include "runners/on_runners.hpp"
#include "shale/builtins.hpp"
#include "shale/diff.hpp"
#include "support/slopes.hpp"

namespace shale::test {

using Numbers = std::vector<double>;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

/// Both modes must agree with central differences there.
inline void expect_right_slopes(const Program& f, const Numbers& inputs) {
  const Program forward = diff::forward(f), reverse = diff::reverse(f);
  for (std::uint32_t seed = 0; seed < 3; ++seed) {
    const SlopeCheck check = check_slopes(f, forward, reverse, inputs, seed * 7919);
    EXPECT_FALSE(check.is_unsuitable) << to_text(f);
    EXPECT_EQ(check.fault, "") << to_text(f);
  }
}

/// The gradient of a program of floats, which must be the same in both modes.
inline Numbers slopes_of(const Program& f, const Numbers& inputs) {
  const Numbers gradient = cpu::evaluate(diff::gradient(f), inputs);
  const Program forward = diff::forward(f);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    Numbers moved = inputs;
    moved.resize(2 * inputs.size());
    moved[inputs.size() + i] = 1;
    EXPECT_NEAR(cpu::evaluate(forward, moved).back(), gradient[i],
                1e-4 * (1 + std::abs(gradient[i])));
  }
  return gradient;
}

}  // namespace shale::test
