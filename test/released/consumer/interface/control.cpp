// The SH_ constructs.
#include "checks.hpp"

namespace released {

TEST(Control, BranchesAndLoops) {
  check_on(drawing_targets, [](Claims& is, const Float& one) {
    Vec3 sides;
    for (int i = 0; i < 3; ++i) {
      SH_IF (one * i < 0.5) {
        sides[i] = 10;
      } else SH_IF (one * i < 1.5) {
        sides[i] = 20;
      } else {
        sides[i] = 30;
      }
    }
    is(sides, {10, 20, 30});

    Float sum;
    SH_FOR (Int i = 0, i < 8, ++i) {
      SH_IF (Float(i) == 2 * one) SH_CONTINUE;
      SH_IF (Float(i) > 4 * one) SH_BREAK;
      SH_FOR (Int j = 0, j < 2, ++j) sum += Float(i + j);
    }
    is(sum, {20});
  });
}

TEST(Control, LoopsWithNoConstantBound) {
  check_on({drawing_targets.begin() + 1, drawing_targets.end()}, [](Claims& is, const Float& one) {
    Float halved = 100 * one, once = 7 * one;
    SH_WHILE (halved > 10) halved /= 2;
    SH_DO_WHILE (once < 5) once += 1;
    is(Vec2(halved, once), {6.25, 8});
  });
}

TEST(Control, ReturnLeavesTheInnermostProgram) {
  const auto magnitude = record([](Float x) {
    SH_IF (x < 0) SH_RETURN(-x, 1);
    return tuple{x, Int(0)};
  });
  check_on(drawing_targets, [&](Claims& is, const Float& one) {
    const auto [flipped, was_negative] = magnitude(-3 * one);
    is(Vec3(flipped, was_negative, get<0>(magnitude(2 * one))), {3, 1, 2});
  });
}

TEST(Control, ADiscardedPixelIsZero) {
  const gl::Context context = gl::Context::headless();
  const Program right_half = fragment_shader([](Vec2 uv) {
    SH_IF (uv.x() < 0.5) discard();
    return Vec4(1, 2, 3, 4);
  });
  vector<Image> pictures{cpu::render(right_half, 2, 1)};
  for (const Target target : drawing_targets) {
    pictures.push_back(gl::render(right_half, 2, 1, target));
  }
  for (const Image& picture : pictures) {
    EXPECT_TRUE(holds(picture.at(0, 0), {0, 0, 0, 0}));
    EXPECT_TRUE(holds(picture.at(1, 0), {1, 2, 3, 4}));
  }
}

}  // namespace released
