// One stage on its way to a Shader.
#pragma once

#include "compile/shader_data.hpp"

namespace shale::detail {

struct Unit {
  Unit(const ir::Module& program, const Request& request, opt::Runner its_runner);
  /// Those that its layout lists, as they were declared.
  [[nodiscard]] std::vector<std::shared_ptr<ir::Global>> listed_uniforms() const;

  const target::Capabilities& has;
  const ir::Module& original;
  opt::Runner runner;
  ir::Module module;
  std::shared_ptr<ShaderData> shader = std::make_shared<ShaderData>();
  std::vector<lower::BufferUse> buffers;
  /// What the derived uniforms are computed from. An engine finds these where they would be if
  /// nothing were lifted, although the shader may not read them.
  std::vector<std::shared_ptr<ir::Global>> host_uniforms;
  /// For each varying that is left, which it was at first, or -1 if packed. Unset for a stage
  /// alone.
  std::optional<std::vector<int>> varying_origins;
};

/// Checks that the stages match, gives them the same varyings, and runs the passes on both.
void link_varyings(Unit& vertex, Unit& fragment, const target::Capabilities& has);

/// Names and places the interface of stages that will be used together.
void lay_out(std::span<Unit* const> units, const target::Capabilities& has, const Options& options);

}  // namespace shale::detail
