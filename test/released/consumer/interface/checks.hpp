// Compares values on the host, on the interpreter and on the driver.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <shale/gl.hpp>
#include <string>
#include <vector>

// A new name in Shale must not make one of these programs ambiguous.
using namespace shale;
using namespace std;

namespace released {

using Numbers = vector<double>;
using Targets = vector<Target>;

inline const Targets drawing_targets{Target::arb,     Target::glsl120,    Target::glsl330,
                                     Target::glsl430, Target::glsl_es300, Target::spirv_gl};
inline const Targets integer_targets{Target::glsl330, Target::glsl430, Target::glsl_es300,
                                     Target::spirv_gl};
inline const Targets kernel_targets{Target::glsl430, Target::spirv_gl};

/// Within a thousandth, which is relative for numbers above 1.
testing::AssertionResult are_near(const Numbers& got, const Numbers& expected);
template <class Range>
testing::AssertionResult holds(const Range& got, const Numbers& expected) {
  return are_near(Numbers(got.begin(), got.end()), expected);
}
/// Whether `action` throws an Error that names this line of the caller's file.
testing::AssertionResult fails_here(const std::function<void()>& action, CallSite site = {});
bool mentions(const string& text, const string& part);

/// Collects values, each with the numbers that it should hold.
class Claims {
 public:
  struct Claim {
    Vec4 value;
    Numbers expected;
    CallSite site;
  };

  template <class S, int N>
  void operator()(const Vec<S, N>& value, const Numbers& expected, CallSite site = {}) {
    ASSERT_EQ(expected.size(), size_t{N}) << site.file << ':' << site.line;
    const Vec<float, N> floats(value);
    Vec4 padded;
    if constexpr (N == 1) {
      padded[0] = floats;
    } else {
      for (int i = 0; i < N; ++i) padded[i] = floats[i];
    }
    list.push_back({padded, expected, site});
  }
  template <int C, int R>
  void operator()(const Mat<C, R>& value, const Numbers& expected, CallSite site = {}) {
    ASSERT_EQ(expected.size(), size_t{C} * R) << site.file << ':' << site.line;
    for (int c = 0; c < C; ++c) {
      (*this)(value[c], Numbers(expected.begin() + c * R, expected.begin() + (c + 1) * R), site);
    }
  }

  vector<Claim> list;
};

/// Runs `body` on the host, then as a fragment shader on the interpreter and on each target.
/// `one` is 1, but the optimizer cannot know that.
void check_on(const Targets& targets,
              const std::function<void(Claims& is, const Float& one)>& body);

/// Gives each test a context.
class WithContext : public testing::Test {
 protected:
  const gl::Context context = gl::Context::headless();
};

/// A picture whose red counts up from `first` along the rows, with an alpha of 1.
Image counting_image(int width, int height, float first = 0);

}  // namespace released
