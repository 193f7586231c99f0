// What WGSL's own tests share. The other suites run on WebGPU as they do on any runner.
#pragma once

#include "runners/on_runners.hpp"
#include "runners/tint.hpp"
#include "shale/resources.hpp"

namespace shale::test {

using testing::ElementsAre;
using testing::HasSubstr;

inline Runner& webgpu() {
  return *runners_where(+[](Target target) { return target == Target::wgsl; }).at(0);
}

/// The WGSL, which Tint must accept without a warning.
inline std::string judged(const Program& program, const Options& options = {}) {
  const std::string text = compile(program, Target::wgsl, options).text();
  EXPECT_EQ(tint_complaints(text), "");
  return text;
}

inline std::string refusal_of(const Program& program, const Options& options = {}) {
  return error_of([&] { compile(program, Target::wgsl, options); });
}

}  // namespace shale::test
