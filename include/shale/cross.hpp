// Translates shaders to HLSL and Metal. Link shale::cross, which uses SPIRV-Cross.
#pragma once
#include "shale/detail/hide_macros.def"

#include <vector>

#include "shale/compile.hpp"
#include "shale/translation.hpp"

namespace shale {

/// Choices for `to_hlsl`.
struct HlslOptions {
  /// Direct3D counts vertex_id() and instance_id() from 0 in every draw. This adds the first vertex
  /// and instance, as Vulkan does, from a constant buffer that the engine must fill.
  bool draw_offsets = false;
};

/// Choices for `to_msl`.
struct MslOptions {
  /// The indices that slot 0 of a set has.
  struct SetStart {
    /// Metal numbers these three kinds apart.
    int buffer = 0, texture = 0, sampler = 0;
  };
  /// One for each set. If there are none, set n starts at buffer 6n, texture 32n and sampler 4n.
  std::vector<SetStart> sets{};
};

/// A `spirv_vulkan` shader for Direct3D 12. A bind point's set is the register's space, and its
/// slot is the register's number.
Translation to_hlsl(const Shader& shader, const HlslOptions& options = {}, CallSite site = {});
/// A `spirv_vulkan` shader for Metal. An index is the start of the resource's set, plus its slot.
Translation to_msl(const Shader& shader, const MslOptions& options = {}, CallSite site = {});

}  // namespace shale

#include "shale/detail/restore_macros.def"
