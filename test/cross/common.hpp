#pragma once

#include "runners/on_runners.hpp"
#include "shale/cross.hpp"
#include "shale/resources.hpp"

namespace shale::test {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

inline Shader for_vulkan(const Program& program, const Options& options = {}) {
  return compile(program, Target::spirv_vulkan, options);
}
inline std::string hlsl_of(const Program& program) { return to_hlsl(for_vulkan(program)).text; }
inline std::string msl_of(const Program& program) { return to_msl(for_vulkan(program)).text; }

}  // namespace shale::test
