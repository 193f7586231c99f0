#include "target/capabilities.hpp"

#include "support/diagnostics.hpp"

namespace shale {
namespace target {
namespace {

/// What came with GLSL 1.30 is missing.
constexpr Capabilities before_130(Capabilities it) {
  it.switches = it.integers = it.later_functions = it.mix_by_bools = false;
  it.shadow_cubes = it.later_look_ups = it.multisampled_textures = it.desktop_varyings = false;
  it.vertex_ids = it.flat_varyings = it.locations = it.uniform_blocks = false;
  return it;
}

/// What came with GLSL 4.30, or has an extension there.
constexpr Capabilities from_430(Capabilities it) {
  it.compute = it.bindings = it.storage = it.per_sample = it.arrays_of_arrays = true;
  it.bit_functions = it.packing_2x16 = it.derivative_control = it.cube_arrays = it.gathers = true;
  return it;
}

constexpr Capabilities spirv(Capabilities it) {
  it = from_430(it);
  it.language = Language::spirv;
  it.vector_logic = it.shadow_cube_levels = it.spec_constants = true;
  it.survives_division_by_zero = it.bool_uniforms = false;
  return it;
}

constexpr Capabilities table[] = {
    before_130(
        {.target = Target::arb,
         .name = "arb",
         .title = "ARB programs",
         .language = Language::arb,
         .control_flow = false,
         .common_functions = false,
         .vector_logic = true,
         .vertex_trigonometry = false,
         .derivatives = false,
         .vertex_textures = false,
         .centroids = false,
         .fragment_builtins = false,
         .varying_slots = 8,
         .loose_uniforms = LooseUniforms::by_parameter,
         .bool_uniforms = false,
         .vector_registers = true,
         // A fragment program is promised only 24 parameters, and reads one as it does a register.
         .lifting_slots = 8,
         .uniform_cost = 0}),
    before_130({.target = Target::glsl120,
                .name = "glsl120",
                .title = "GLSL 1.20 shaders",
                .version = "120"}),
    {.target = Target::glsl330,
     .name = "glsl330",
     .title = "GLSL 3.30 shaders",
     .version = "330 core"},
    from_430({.target = Target::glsl430,
              .name = "glsl430",
              .title = "GLSL 4.30 shaders",
              .version = "430 core",
              .subgroups = true}),
    {.target = Target::glsl_es300,
     .name = "glsl_es300",
     .title = "GLSL ES 3.00 shaders",
     .version = "300 es",
     .truncates_quotients = false,
     .discards_run_on = true,
     .packing_2x16 = true,
     .textures_1d = false,
     .multisampled_textures = false,
     .desktop_varyings = false,
     .default_point_size = false,
     .precisions = true,
     .webgl = true},
    spirv({.target = Target::spirv_gl,
           .name = "spirv_gl",
           .title = "SPIR-V shaders",
           .loose_uniforms = LooseUniforms::by_location}),
    spirv({.target = Target::spirv_vulkan,
           .name = "spirv_vulkan",
           .title = "SPIR-V shaders",
           .subgroups = true,
           .descriptor_kinds = true,
           .push_constants = true,
           .multiview = true,
           .descriptor_sets = true,
           .loose_uniforms = LooseUniforms::none,
           .default_point_size = false}),
    from_430({.target = Target::wgsl,
              .name = "wgsl",
              .title = "WGSL shaders",
              .language = Language::wgsl,
              .vector_logic = true,
              .defines_division = true,
              .glsl_functions = false,
              .checks_constants = true,
              .discards_run_on = true,
              .clears_shared_arrays = true,
              .fine_cooperation = false,
              .wide_atomics = false,
              .vertex_effects = false,
              .subgroups = true,
              .shadow_cube_levels = true,
              .descriptor_kinds = true,
              .combined_samplers = false,
              .tables = false,
              .every_sampling = false,
              .spec_constants = true,
              .pipeline_builtins = false,
              .points = false,
              .descriptor_sets = true,
              .loose_uniforms = LooseUniforms::none,
              .bool_uniforms = false}),
};

}  // namespace

std::span<const Capabilities> all_targets() { return table; }

const Capabilities& capabilities_of(Target target) {
  for (const Capabilities& row : table) {
    if (row.target == target) return row;
  }
  throw Error(concat("there is no target with the number ", static_cast<int>(target)));
}

}  // namespace target

const char* target_name(Target target) { return target::capabilities_of(target).name; }

Target target_named(std::string_view name) {
  std::string names;
  for (const target::Capabilities& row : target::all_targets()) {
    if (row.name == name) return row.target;
    append_all(names, names.empty() ? "" : ", ", row.name);
  }
  throw Error(concat("there is no target called ", in_quotes(name), ". The targets are: ", names));
}

}  // namespace shale
