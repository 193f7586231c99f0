// The way to a Vulkan device through HLSL: to_hlsl, and then glslang's HLSL front end.
#pragma once

#include "runners/vulkan_pipelines.hpp"

namespace shale::test::vk {

StageCode through_hlsl(const Shader& shader, const GroupCounts& groups);

}  // namespace shale::test::vk
