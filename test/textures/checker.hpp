// Runs each test of textures on the host, on the interpreter, and on the runners that suit it.
#pragma once

#include "runners/on_runners.hpp"
#include "shale/resources.hpp"

namespace shale::test {

class Checker {
 public:
  /// With no runner: the host, the interpreter, and the interpreter after a trip through IR text.
  explicit Checker(Runner* runner = nullptr) : runner_(runner) {}
  /// Draws and runs kernels with the executor.
  static Checker on_executor() {
    Checker checker;
    checker.uses_executor_ = true;
    return checker;
  }

  /// Expects the lanes of what `body` gives. Its argument is 0, but the compiler cannot know that.
  void values(const std::vector<Image::Pixel>& expected,
              const std::function<std::vector<Vec4>(Int)>& body, double tolerance = 1e-6,
              CallSite site = {}) const;
  [[nodiscard]] Image draw(const Program& fragment, int width, int height) const;
  /// For a kernel with no parameters.
  void run(const Program& kernel, Extent extent, const Options& options = {}) const;
  /// Whether one of these applies to the runner, which must then refuse the kernel or the fragment
  /// shader.
  [[nodiscard]] bool refuses(const Program& program, Refusals refusals) const;
  [[nodiscard]] bool is_on(Target target) const {
    return runner_ != nullptr && runner_->target() == target;
  }

 private:
  Runner* runner_;
  bool uses_executor_ = false;
};

/// Pixel (x, y) is (x, y, tag, 1).
Image numbered(int width, int height, float tag = 0);
Image filled(int width, int height, Image::Pixel pixel);

inline constexpr Sampler unfiltered{Filter::nearest, Wrap::clamp};

}  // namespace shale::test

/// Declares Suite.Name, on the host, Suite##OnExecutor.Name and Suite##OnRunners.Name. The body can
/// use `check`.
#define SHALE_TEXTURE_TEST(Suite, Name)                                               \
  void Suite##Name(const shale::test::Checker& check);                                \
  TEST(Suite, Name) { Suite##Name(shale::test::Checker()); }                          \
  TEST(Suite##OnExecutor, Name) { Suite##Name(shale::test::Checker::on_executor()); } \
  TEST_P(Suite##OnRunners, Name) { Suite##Name(shale::test::Checker(&runner())); }    \
  void Suite##Name(const shale::test::Checker& check)
