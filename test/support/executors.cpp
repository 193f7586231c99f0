#include "support/executors.hpp"

#include <hwy/targets.h>

#include <cmath>

namespace shale::test {

void with_each_instruction_set(const std::function<void()>& body) {
  static const std::vector<std::int64_t> sets = hwy::SupportedAndGeneratedTargets();
  for (const std::int64_t set : {sets.back(), sets.front()}) {
    SCOPED_TRACE(hwy::TargetName(set));
    hwy::SetSupportedTargetsForTest(set);
    body();
  }
}

Image render_both_ways(const Program& fragment, int width, int height, float tolerance) {
  Image expected = cpu::render(fragment, width, height);
  const auto is_near = [&](float a, float b) {
    return a == b || std::abs(a - b) <= tolerance * (1 + std::abs(b)) ||
           (std::isnan(a) && std::isnan(b));
  };
  with_each_instruction_set([&] {
    const Image actual = cpu::Executor{fragment}.render(width, height);
    for (int i = 0; i < width * height; ++i) {
      ASSERT_TRUE(std::ranges::equal(actual.data()[i], expected.data()[i], is_near))
          << "the executor's pixel " << i << " is " << testing::PrintToString(actual.data()[i])
          << ", not " << testing::PrintToString(expected.data()[i]);
    }
  });
  return expected;
}

}  // namespace shale::test
