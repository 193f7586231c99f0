// What each target has. The compiler asks this table, and never which target it is compiling for.
#pragma once

#include <span>

#include "shale/target.hpp"

namespace shale::target {

enum class Language : std::uint8_t { arb, glsl, spirv, wgsl };

/// How uniforms that are in no block are found.
enum class LooseUniforms : std::uint8_t { none, by_name, by_location, by_parameter };

/// The defaults are those of GLSL 3.30.
struct Capabilities {
  Target target;
  const char* name;
  /// How a message calls its shaders.
  const char* title;
  Language language = Language::glsl;
  /// GLSL's #version.
  const char* version = "";

  // The code.
  /// Branches, loops, functions and arrays that can be written. Without them, all is flattened.
  bool control_flow = true;
  bool switches = true;
  /// 32 bits wide, with bit operations and bit casts. Otherwise they are held in floats.
  bool integers = true;
  /// sqrt, smoothstep, matrix products and the rest of GLSL 1.20's functions.
  bool common_functions = true;
  /// trunc, roundEven, isnan, inverse and the hyperbolic functions.
  bool later_functions = true;
  /// Logic and selection on vectors of bools, whatever is selected.
  bool vector_logic = false;
  /// mix() of floats by a vector of bools.
  bool mix_by_bools = true;
  bool vertex_trigonometry = true;
  bool derivatives = true;
  bool compute = false;
  /// An integer division by zero gives some value, and does not make the whole run undefined.
  bool survives_division_by_zero = true;
  bool truncates_quotients = true;
  /// `/` and `%` truncate, and give some value for any divisor.
  bool defines_division = false;
  /// mod, inverse, isnan, isinf, high products, geometry on scalars, subgroupAllEqual, and the
  /// other subgroup operations on bools.
  bool glsl_functions = true;
  /// It computes what it can when compiling, and refuses a result that is not defined.
  bool checks_constants = false;
  /// An invocation that discards may go on as a helper.
  bool discards_run_on = false;
  bool clears_shared_arrays = false;
  /// Barriers that only order memory or only join a subgroup, and scans other than sums and
  /// products.
  bool fine_cooperation = true;
  /// On images, and on floats if the device has them.
  bool wide_atomics = true;
  /// Stores, atomics and subgroup operations in the vertex stage.
  bool vertex_effects = true;

  /// GLSL 4.00's bit fields, bit counts, high products, fma, frexp, ldexp and 4 x 8 packing.
  bool bit_functions = false;
  bool packing_2x16 = false;
  /// Fine and coarse derivatives.
  bool derivative_control = false;
  bool subgroups = false;
  /// Of blocks. Other arrays are lowered to one dimension.
  bool arrays_of_arrays = false;

  // Textures.
  bool textures_1d = true;
  bool vertex_textures = true;
  bool shadow_cubes = true;
  /// Any level of a cube or an array of shadows, and a bias on the array.
  bool shadow_cube_levels = false;
  /// One texture() for all kinds, gradients, offsets, texelFetch, textureSize, levels in any
  /// stage, and arrays, tables and integer textures.
  bool later_look_ups = true;

  bool cube_arrays = false;
  bool multisampled_textures = true;
  bool gathers = false;
  /// Samplers and input attachments are resources of their own, and a table takes an index that
  /// differs between invocations.
  bool descriptor_kinds = false;
  /// A texture's own sampler shares its binding.
  bool combined_samplers = true;
  /// Tables of textures, and a kind of resource for input attachments.
  bool tables = true;
  /// A level, bias or gradient for a shadow texture, and sampling of integers.
  bool every_sampling = true;

  // The interface.
  /// Storage buffers, storage images, memory barriers and early fragment tests.
  bool storage = false;
  bool push_constants = false;
  bool spec_constants = false;
  /// Varyings at each sample, the sample's id, position and mask, the layer, and helper
  /// invocations.
  bool per_sample = false;
  /// `noperspective`, clip distances and the primitive's id.
  bool desktop_varyings = true;
  bool centroids = true;
  bool multiview = false;
  /// The layer, the sample's position and helper invocations; and early fragment tests.
  bool pipeline_builtins = true;
  /// A point's size and point_coord().
  bool points = true;
  /// front_facing() and point_coord().
  bool fragment_builtins = true;
  bool vertex_ids = true;
  /// And integer varyings and colours.
  bool flat_varyings = true;
  /// How many vec4s of varyings there are, if so few that they are worth packing.
  unsigned varying_slots = 0;
  /// Attributes and colours have locations in the shader.
  bool locations = true;
  /// So do varyings, and resources have bindings there.
  bool bindings = false;
  /// Bindings come in sets, and all kinds of resource are numbered together.
  bool descriptor_sets = false;
  LooseUniforms loose_uniforms = LooseUniforms::by_name;
  bool uniform_blocks = true;
  bool bool_uniforms = true;
  /// The API has a size for points whose shader gives none.
  bool default_point_size = true;
  bool precisions = false;
  /// It runs in browsers, which have limits of their own.
  bool webgl = false;

  /// Four lanes take one register and one instruction. Elsewhere a driver takes vectors apart.
  bool vector_registers = false;

  // What uniform lifting may spend: vec4s of derived uniforms, and the cost of reading a component.
  unsigned lifting_slots = 64;
  unsigned uniform_cost = 3;
};

std::span<const Capabilities> all_targets();
const Capabilities& capabilities_of(Target target);

}  // namespace shale::target
