// Runs Shale's SPIR-V, using nothing of a Shader but words() and layout().
#pragma once

#include "shale/compile.hpp"
#include "vulkan/bindings.hpp"

namespace vulkan {

/// Runs enough groups to cover `invocations` along x.
void dispatch(Device& device, const shale::Shader& kernel, std::uint32_t invocations,
              const NamedBuffers& buffers);

/// Indexed triangles. A vertex is the floats of `inputs`, the vertex program's, one after another.
struct Mesh {
  std::vector<shale::Port> inputs;
  Buffer vertices, indices;
};

shale::Image draw(Device& device, const shale::ShaderPair& shaders, const Mesh& mesh,
                  VkExtent2D size, shale::Image::Pixel background);

}  // namespace vulkan
