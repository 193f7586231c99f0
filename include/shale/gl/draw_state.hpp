// The fixed-function state of one draw.
#pragma once
#include "shale/detail/hide_macros.def"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace shale::gl {

/// The usual ways to blend. `Blending` describes any other.
enum class Blend : std::uint8_t { none, alpha, add };

/// Passes where `new value OP stored value` holds.
enum class Compare : std::uint8_t {
  never,
  less,
  equal,
  less_equal,
  greater,
  not_equal,
  greater_equal,
  always
};

/// What becomes of a stored stencil value. Without `_wrap`, it stops at 0 and 255.
enum class StencilOp : std::uint8_t {
  keep,
  zero,
  replace,
  increment,
  decrement,
  invert,
  increment_wrap,
  decrement_wrap
};

/// A test of `reference` against the stored value, both under `read_mask`, and what it stores.
struct Stencil {
  /// Passes where `reference OP stored value` holds.
  Compare compare = Compare::always;
  /// What is compared, and what `StencilOp::replace` stores.
  std::uint8_t reference = 0;
  /// For a fragment that fails this test, one that fails the depth test, and one that passes both.
  StencilOp fail = StencilOp::keep, depth_fail = StencilOp::keep, pass = StencilOp::keep;
  /// The bits that are compared, and those that may change.
  std::uint8_t read_mask = 255, write_mask = 255;
};

/// The source is the shader's output, and the destination is what the target holds.
enum class BlendFactor : std::uint8_t {
  zero,
  one,
  source_colour,
  one_minus_source_colour,
  source_alpha,
  one_minus_source_alpha,
  destination_colour,
  one_minus_destination_colour,
  destination_alpha,
  one_minus_destination_alpha,
  constant,
  one_minus_constant,
  source_alpha_saturate
};

/// `subtract` is the source less the destination. The last two ignore the factors.
enum class BlendOp : std::uint8_t { add, subtract, reverse_subtract, minimum, maximum };

/// Multiplies the source and the destination each by its factor, and joins them with `op`.
struct BlendRule {
  /// The factors of the shader's output, and of what the target holds.
  BlendFactor source = BlendFactor::one, destination = BlendFactor::zero;
  /// Joins the two products.
  BlendOp op = BlendOp::add;
};

/// How outputs are joined with what the target holds.
struct Blending {
  /// For red, green and blue.
  BlendRule colour = {};
  /// The same as `colour`, unless it is set.
  BlendRule alpha = colour;
  /// The value of `BlendFactor::constant`.
  std::array<float, 4> constant = {};
};

/// Adds to a triangle's depth: `slope` times its steepest change from one pixel to the next, and
/// `units` times the least step of the depth format.
struct PolygonOffset {
  /// Negative numbers bring it nearer, as a decal needs.
  float slope = 0, units = 0;
};

/// A rectangle of pixels, from its lower left corner.
struct Area {
  /// In pixels.
  int x = 0, y = 0, width = 0, height = 0;
};

/// The settings of one draw. None of them outlasts it.
struct DrawState {
  /// Keeps the fragments that pass `depth_compare`. Without it no depth is written either.
  bool depth_test = true;
  /// Drops triangles that face away, which are those that are clockwise on the screen.
  bool cull_back_faces = false;
  /// How the outputs are joined with what the target holds.
  Blend blend = Blend::none;
  /// How many times to draw the mesh. `instance_id()` tells them apart.
  std::size_t instances = 1;

  /// A fragment is kept where `its depth OP stored depth` holds.
  Compare depth_compare = Compare::less;
  /// Whether a fragment that is kept stores its depth.
  bool depth_write = true;
  /// Clamps depths, where they would be clipped at the near and far planes.
  bool depth_clamp = false;
  /// Drops triangles that face the viewer.
  bool cull_front_faces = false;
  /// Makes clockwise triangles the ones that face the viewer, as under a mirroring transform.
  bool clockwise_front = false;
  /// Moves the depths of triangles.
  PolygonOffset polygon_offset = {};
  /// For both faces, unless `back_stencil` is set too.
  std::optional<Stencil> stencil = std::nullopt;
  /// For the triangles that face away.
  std::optional<Stencil> back_stencil = std::nullopt;
  /// Takes the place of `blend`.
  std::optional<Blending> blending = std::nullopt;
  /// Whether red, green, blue and alpha are written, in every colour of the target.
  std::array<bool, 4> colour_mask = {true, true, true, true};
  /// With several samples, covers a share of them that follows the first output's alpha.
  bool alpha_to_coverage = false;
  /// Where clip space lands. By default, on the whole target.
  std::optional<Area> viewport = std::nullopt;
  /// The only pixels that may change. By default, the whole target.
  std::optional<Area> scissor = std::nullopt;
};

#ifdef _WIN32
// What <windows.h> turns the name into.
using DrawStateA = DrawState;
using DrawStateW = DrawState;
#endif

}  // namespace shale::gl

#include "shale/detail/restore_macros.def"
