#include "runtime/gl/draw_state.hpp"

namespace shale::gl::detail {
namespace {

/// Also for masks, which a driver may give as negative numbers.
GLenum as_enum(GLdouble value) { return static_cast<GLenum>(static_cast<std::int64_t>(value)); }
GLint as_int(GLdouble value) { return static_cast<GLint>(value); }
GLfloat as_float(GLdouble value) { return static_cast<GLfloat>(value); }
GLboolean as_flag(GLdouble value) { return value != 0 ? GL_TRUE : GL_FALSE; }

GLdouble get_double(GLenum name) {
  GLdouble value = 0;
  glGetDoublev(name, &value);
  return value;
}

GLdouble code_of(Compare compare) {
  switch (compare) {
    case Compare::never: return GL_NEVER;
    case Compare::less: return GL_LESS;
    case Compare::equal: return GL_EQUAL;
    case Compare::less_equal: return GL_LEQUAL;
    case Compare::greater: return GL_GREATER;
    case Compare::not_equal: return GL_NOTEQUAL;
    case Compare::greater_equal: return GL_GEQUAL;
    case Compare::always: return GL_ALWAYS;
  }
  throw Error(concat(static_cast<int>(compare), " is not a gl::Compare"));
}

GLdouble code_of(StencilOp op) {
  switch (op) {
    case StencilOp::keep: return GL_KEEP;
    case StencilOp::zero: return GL_ZERO;
    case StencilOp::replace: return GL_REPLACE;
    case StencilOp::increment: return GL_INCR;
    case StencilOp::decrement: return GL_DECR;
    case StencilOp::invert: return GL_INVERT;
    case StencilOp::increment_wrap: return GL_INCR_WRAP;
    case StencilOp::decrement_wrap: return GL_DECR_WRAP;
  }
  throw Error(concat(static_cast<int>(op), " is not a gl::StencilOp"));
}

GLdouble code_of(BlendFactor factor) {
  switch (factor) {
    case BlendFactor::zero: return GL_ZERO;
    case BlendFactor::one: return GL_ONE;
    case BlendFactor::source_colour: return GL_SRC_COLOR;
    case BlendFactor::one_minus_source_colour: return GL_ONE_MINUS_SRC_COLOR;
    case BlendFactor::source_alpha: return GL_SRC_ALPHA;
    case BlendFactor::one_minus_source_alpha: return GL_ONE_MINUS_SRC_ALPHA;
    case BlendFactor::destination_colour: return GL_DST_COLOR;
    case BlendFactor::one_minus_destination_colour: return GL_ONE_MINUS_DST_COLOR;
    case BlendFactor::destination_alpha: return GL_DST_ALPHA;
    case BlendFactor::one_minus_destination_alpha: return GL_ONE_MINUS_DST_ALPHA;
    case BlendFactor::constant: return GL_CONSTANT_COLOR;
    case BlendFactor::one_minus_constant: return GL_ONE_MINUS_CONSTANT_COLOR;
    case BlendFactor::source_alpha_saturate: return GL_SRC_ALPHA_SATURATE;
  }
  throw Error(concat(static_cast<int>(factor), " is not a gl::BlendFactor"));
}

GLdouble code_of(BlendOp op) {
  switch (op) {
    case BlendOp::add: return GL_FUNC_ADD;
    case BlendOp::subtract: return GL_FUNC_SUBTRACT;
    case BlendOp::reverse_subtract: return GL_FUNC_REVERSE_SUBTRACT;
    case BlendOp::minimum: return GL_MIN;
    case BlendOp::maximum: return GL_MAX;
  }
  throw Error(concat(static_cast<int>(op), " is not a gl::BlendOp"));
}

std::array<GLdouble, 4> numbers_of(const Area& area, const char* what) {
  if (area.width < 0 || area.height < 0)
    throw Error(concat("a draw's ", what, " cannot be ", area.width, " x ", area.height));
  return {GLdouble(area.x), GLdouble(area.y), GLdouble(area.width), GLdouble(area.height)};
}

constexpr std::array<bool, 4> every_channel{true, true, true, true};

/// Runs `action` with a texture unit active.
template <class Action>
void on_unit(GLuint unit, const Action& action) {
  const GLint active = get_integer(GL_ACTIVE_TEXTURE);
  glActiveTexture(GL_TEXTURE0 + unit);
  action();
  glActiveTexture(static_cast<GLenum>(active));
}

}  // namespace

std::optional<Blending> blending_of(const DrawState& state) {
  if (state.blending) return state.blending;
  constexpr BlendFactor rest = BlendFactor::one_minus_source_alpha;
  switch (state.blend) {
    case Blend::none: return std::nullopt;
    case Blend::alpha: return Blending{{BlendFactor::source_alpha, rest}, {BlendFactor::one, rest}};
    case Blend::add: return Blending{{BlendFactor::one, BlendFactor::one}};
  }
  throw Error(concat(static_cast<int>(state.blend), " is not a gl::Blend"));
}

// The setter of a Change, with its arguments named.
#define SETTER(call) \
  []([[maybe_unused]] GLenum name, [[maybe_unused]] GLuint index, const Values& v) { call; }

ScopedState::~ScopedState() {
  while (count_ > 0) {
    const Change& last = changes_[--count_];
    last.set(last.name, last.index, last.before);
  }
}

void ScopedState::change(Setter set, GLenum name, GLuint index, const Values& before,
                         const Values& wanted) {
  if (before == wanted) return;
  changes_.at(count_) = {set, name, index, before};
  ++count_;
  set(name, index, wanted);
}

void ScopedState::change(GLenum name, const Values& wanted, Setter set) {
  Values before{};
  glGetDoublev(name, before.data());
  change(set, name, 0, before, wanted);
}

void ScopedState::enable(GLenum capability, bool is_on) {
  change(SETTER((v[0] != 0 ? glEnable : glDisable)(name)), capability, 0,
         {GLdouble(glIsEnabled(capability))}, {GLdouble(is_on)});
}

void ScopedState::enable(GLenum capability, GLuint index, bool is_on) {
  change(SETTER((v[0] != 0 ? glEnablei : glDisablei)(name, index)), capability, index,
         {GLdouble(glIsEnabledi(capability, index))}, {GLdouble(is_on)});
}

void ScopedState::apply(const DrawState& state, const Surface* surface) {
  const GLuint colours = surface != nullptr ? surface->colours : most_colours;
  const bool culls = state.cull_back_faces || state.cull_front_faces;
  enable(GL_DEPTH_TEST, state.depth_test);
  enable(GL_CULL_FACE, culls);
  if (device_.is_compatibility) enable(GL_POINT_SPRITE, true);
  change(GL_DEPTH_FUNC, {code_of(state.depth_compare)}, SETTER(glDepthFunc(as_enum(v[0]))));
  change(GL_DEPTH_WRITEMASK, {GLdouble(state.depth_write)}, SETTER(glDepthMask(as_flag(v[0]))));
  if (culls) {
    const GLenum faces = !state.cull_front_faces ? GL_BACK
                         : state.cull_back_faces ? GL_FRONT_AND_BACK
                                                 : GL_FRONT;
    change(GL_CULL_FACE_MODE, {GLdouble(faces)}, SETTER(glCullFace(as_enum(v[0]))));
  }
  change(GL_FRONT_FACE, {GLdouble(state.clockwise_front ? GL_CW : GL_CCW)},
         SETTER(glFrontFace(as_enum(v[0]))));
  blend(blending_of(state), colours);

  const auto switch_to = [&](GLenum capability, bool is_on) {
    if (is_on || surface != nullptr) enable(capability, is_on);
    return is_on;
  };
  switch_to(GL_DEPTH_CLAMP, state.depth_clamp);
  switch_to(GL_SAMPLE_ALPHA_TO_COVERAGE, state.alpha_to_coverage);
  const auto [slope, units] = state.polygon_offset;
  if (switch_to(GL_POLYGON_OFFSET_FILL, slope != 0 || units != 0)) offset(slope, units);
  if (switch_to(GL_STENCIL_TEST, state.stencil || state.back_stencil)) {
    stencil(GL_FRONT, state.stencil.value_or(Stencil{}));
    stencil(GL_BACK, state.back_stencil ? *state.back_stencil : *state.stencil);
  }
  if (surface != nullptr || state.colour_mask != every_channel) {
    for (GLuint i = 0; i < colours; ++i) mask_colour(i, state.colour_mask);
  }
  if (surface != nullptr || state.scissor) scissor(state.scissor);
  if (state.viewport) {
    viewport(*state.viewport);
  } else if (surface != nullptr) {
    viewport({0, 0, surface->width, surface->height});
  }
  if (surface != nullptr) isolate(*surface);
}

void ScopedState::offset(float slope, float units) {
  // glPolygonOffset would also zero the application's clamp.
  const bool has_clamp = device_.has_offset_clamp;
  change(
      has_clamp
          ? Setter(SETTER(glPolygonOffsetClampEXT(as_float(v[0]), as_float(v[1]), as_float(v[2]))))
          : SETTER(glPolygonOffset(as_float(v[0]), as_float(v[1]))),
      0, 0,
      {get_double(GL_POLYGON_OFFSET_FACTOR), get_double(GL_POLYGON_OFFSET_UNITS),
       has_clamp ? get_double(GL_POLYGON_OFFSET_CLAMP_EXT) : 0},
      {slope, units, 0});
}

void ScopedState::stencil(GLenum face, const Stencil& how) {
  const auto get = [&](GLenum front, GLenum back) {
    return get_double(face == GL_FRONT ? front : back);
  };
  change(SETTER(glStencilFuncSeparate(name, as_enum(v[0]), as_int(v[1]), as_enum(v[2]))), face, 0,
         {get(GL_STENCIL_FUNC, GL_STENCIL_BACK_FUNC), get(GL_STENCIL_REF, GL_STENCIL_BACK_REF),
          get(GL_STENCIL_VALUE_MASK, GL_STENCIL_BACK_VALUE_MASK)},
         {code_of(how.compare), GLdouble(how.reference), GLdouble(how.read_mask)});
  change(SETTER(glStencilOpSeparate(name, as_enum(v[0]), as_enum(v[1]), as_enum(v[2]))), face, 0,
         {get(GL_STENCIL_FAIL, GL_STENCIL_BACK_FAIL),
          get(GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL),
          get(GL_STENCIL_PASS_DEPTH_PASS, GL_STENCIL_BACK_PASS_DEPTH_PASS)},
         {code_of(how.fail), code_of(how.depth_fail), code_of(how.pass)});
  mask_stencil(face, how.write_mask);
}

void ScopedState::mask_stencil(GLenum face, std::uint8_t mask) {
  change(SETTER(glStencilMaskSeparate(name, as_enum(v[0]))), face, 0,
         {get_double(face == GL_FRONT ? GL_STENCIL_WRITEMASK : GL_STENCIL_BACK_WRITEMASK)},
         {GLdouble(mask)});
}

void ScopedState::blend(const std::optional<Blending>& how, GLuint colours) {
  for (GLuint i = 0; i < colours; ++i) enable(GL_BLEND, i, how.has_value());
  if (!how) return;
  const auto& [colour, alpha, constant] = *how;
  for (const BlendFactor factor :
       {colour.source, colour.destination, alpha.source, alpha.destination}) {
    if (factor == BlendFactor::constant || factor == BlendFactor::one_minus_constant)
      blend_constant(constant);
  }
  // A call with no index would overwrite what the application has set for each draw buffer.
  const bool is_indexed = device_.has_blend_arrays;
  const Setter set_factors =
      is_indexed
          ? Setter(SETTER(glBlendFuncSeparateiARB(index, as_enum(v[0]), as_enum(v[1]),
                                                  as_enum(v[2]), as_enum(v[3]))))
          : SETTER(glBlendFuncSeparate(as_enum(v[0]), as_enum(v[1]), as_enum(v[2]), as_enum(v[3])));
  const Setter set_equations =
      is_indexed ? Setter(SETTER(glBlendEquationSeparateiARB(index, as_enum(v[0]), as_enum(v[1]))))
                 : SETTER(glBlendEquationSeparate(as_enum(v[0]), as_enum(v[1])));
  for (GLuint i = 0; i < (is_indexed ? colours : 1); ++i) {
    const auto get = [&](GLenum name) {
      GLint value = 0;
      is_indexed ? glGetIntegeri_v(name, i, &value) : glGetIntegerv(name, &value);
      return static_cast<GLdouble>(value);
    };
    change(set_factors, 0, i,
           {get(GL_BLEND_SRC_RGB), get(GL_BLEND_DST_RGB), get(GL_BLEND_SRC_ALPHA),
            get(GL_BLEND_DST_ALPHA)},
           {code_of(colour.source), code_of(colour.destination), code_of(alpha.source),
            code_of(alpha.destination)});
    change(set_equations, 0, i, {get(GL_BLEND_EQUATION_RGB), get(GL_BLEND_EQUATION_ALPHA)},
           {code_of(colour.op), code_of(alpha.op)});
  }
}

void ScopedState::blend_constant(const std::array<float, 4>& constant) {
  change(GL_BLEND_COLOR, {constant[0], constant[1], constant[2], constant[3]},
         SETTER(glBlendColor(as_float(v[0]), as_float(v[1]), as_float(v[2]), as_float(v[3]))));
}

void ScopedState::mask_colour(GLuint colour, const std::array<bool, 4>& mask, unsigned lanes) {
  std::array<GLboolean, 4> present{};
  glGetBooleani_v(GL_COLOR_WRITEMASK, colour, present.data());
  Values before{};
  Values wanted{};
  std::ranges::copy(present, before.begin());
  std::copy_n(mask.begin(), lanes, wanted.begin());
  change(SETTER(glColorMaski(index, as_flag(v[0]), as_flag(v[1]), as_flag(v[2]), as_flag(v[3]))), 0,
         colour, before, wanted);
}

void ScopedState::unmask(const Surface& surface) {
  for (GLuint i = 0; i < surface.colours; ++i) mask_colour(i, every_channel);
  change(GL_DEPTH_WRITEMASK, {1}, SETTER(glDepthMask(as_flag(v[0]))));
  if (surface.has_stencil) mask_stencil(GL_FRONT, 255);
  scissor(std::nullopt);
  plain_colours();
}

void ScopedState::plain_colours() {
  enable(GL_RASTERIZER_DISCARD, false);
  enable(GL_DITHER, false);
  enable(GL_FRAMEBUFFER_SRGB, true);  // which touches only a texture of an sRGB format
  if (device_.is_compatibility)
    change(GL_CLAMP_FRAGMENT_COLOR, {GL_FIXED_ONLY}, SETTER(glClampColor(name, as_enum(v[0]))));
}

void ScopedState::scissor(const std::optional<Area>& area) {
  const bool is_indexed = device_.has_viewport_arrays;
  is_indexed ? enable(GL_SCISSOR_TEST, 0, area.has_value())
             : enable(GL_SCISSOR_TEST, area.has_value());
  if (!area) return;
  change(GL_SCISSOR_BOX, numbers_of(*area, "scissor"),
         is_indexed ? Setter(SETTER(glScissorIndexed(0, as_int(v[0]), as_int(v[1]), as_int(v[2]),
                                                     as_int(v[3]))))
                    : SETTER(glScissor(as_int(v[0]), as_int(v[1]), as_int(v[2]), as_int(v[3]))));
}

void ScopedState::viewport(const Area& area) {
  change(GL_VIEWPORT, numbers_of(area, "viewport"),
         device_.has_viewport_arrays
             ? Setter(SETTER(glViewportIndexedf(0, as_float(v[0]), as_float(v[1]), as_float(v[2]),
                                                as_float(v[3]))))
             : SETTER(glViewport(as_int(v[0]), as_int(v[1]), as_int(v[2]), as_int(v[3]))));
}

void ScopedState::clip(GLuint count) {
  for (GLuint plane = 0; plane < device_.clip_distances; ++plane)
    enable(GL_CLIP_DISTANCE0 + plane, plane < count);
}

void ScopedState::only_sample(int sample) {
  enable(GL_SAMPLE_MASK, true);
  const auto word = static_cast<GLuint>(sample / 32);
  for (GLuint i = 0; i < static_cast<GLuint>(get_integer(GL_MAX_SAMPLE_MASK_WORDS)); ++i) {
    GLint before = 0;
    glGetIntegeri_v(GL_SAMPLE_MASK_VALUE, i, &before);
    change(SETTER(glSampleMaski(index, as_enum(v[0]))), 0, i, {GLdouble(before)},
           {GLdouble(i == word ? 1U << sample % 32 : 0)});
  }
}

void ScopedState::select(GLuint program, GLuint unit) {
  change(GL_CURRENT_PROGRAM, {GLdouble(program)}, SETTER(glUseProgram(as_enum(v[0]))));
  change(SETTER(glBindSampler(index, as_enum(v[0]))), 0, unit,
         {GLdouble(get_integer(GL_SAMPLER_BINDING))}, {0});
}

void ScopedState::isolate(const Surface& surface) {
  plain_colours();
  change(GL_DEPTH_RANGE, {0, 1},
         device_.has_viewport_arrays ? Setter(SETTER(glDepthRangeIndexed(0, v[0], v[1])))
                                     : SETTER(glDepthRange(v[0], v[1])));
  if (device_.has_clip_control) {
    change(SETTER(glClipControl(as_enum(v[0]), as_enum(v[1]))), 0, 0,
           {GLdouble(get_integer(GL_CLIP_ORIGIN)), GLdouble(get_integer(GL_CLIP_DEPTH_MODE))},
           {GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE});
  }
  for (const GLenum capability :
       std::array<GLenum, 5>{GL_COLOR_LOGIC_OP, GL_PRIMITIVE_RESTART, GL_LINE_SMOOTH,
                             GL_POLYGON_SMOOTH, GL_SAMPLE_ALPHA_TO_ONE})
    enable(capability, false);
  if (device_.has_es3) enable(GL_PRIMITIVE_RESTART_FIXED_INDEX, false);
  if (surface.samples > 1) {
    enable(GL_MULTISAMPLE, true);
    enable(GL_SAMPLE_COVERAGE, false);
    enable(GL_SAMPLE_MASK, false);
    if (device_.has_sample_shading) enable(GL_SAMPLE_SHADING, false);
  }
  if (device_.has_depth_bounds) enable(GL_DEPTH_BOUNDS_TEST_EXT, false);
  change(GL_LINE_WIDTH, {1}, SETTER(glLineWidth(as_float(v[0]))));
  change(GL_PROVOKING_VERTEX, {GL_LAST_VERTEX_CONVENTION},
         SETTER(glProvokingVertex(as_enum(v[0]))));
  change(GL_POINT_SPRITE_COORD_ORIGIN, {GL_UPPER_LEFT},
         SETTER(glPointParameteri(name, as_int(v[0]))));
  change(GL_FRAGMENT_SHADER_DERIVATIVE_HINT, {GL_DONT_CARE}, SETTER(glHint(name, as_enum(v[0]))));
  if (device_.is_compatibility) return isolate_compatibility();
  GLint modes[2] = {};  // some drivers give two even here
  glGetIntegerv(GL_POLYGON_MODE, modes);
  change(SETTER(glPolygonMode(GL_FRONT_AND_BACK, as_enum(v[0]))), 0, 0, {GLdouble(modes[0])},
         {GL_FILL});
}

void ScopedState::isolate_compatibility() {
  for (const GLenum capability :
       std::array<GLenum, 4>{GL_ALPHA_TEST, GL_POLYGON_STIPPLE, GL_LINE_STIPPLE, GL_POINT_SMOOTH})
    enable(capability, false);
  change(GL_POLYGON_MODE, {GL_FILL, GL_FILL},
         SETTER((glPolygonMode(GL_FRONT, as_enum(v[0])), glPolygonMode(GL_BACK, as_enum(v[1])))));
}

void ScopedState::size_points(bool by_shader) {
  enable(GL_PROGRAM_POINT_SIZE, by_shader);
  change(GL_POINT_SIZE, {1}, SETTER(glPointSize(as_float(v[0]))));
  if (!device_.is_compatibility) return;
  const Setter set_parameter = SETTER(glPointParameterf(name, as_float(v[0])));
  GLdouble range[2] = {};
  glGetDoublev(GL_ALIASED_POINT_SIZE_RANGE, range);
  change(GL_POINT_SIZE_MIN, {0}, set_parameter);
  change(GL_POINT_SIZE_MAX, {range[1]}, set_parameter);
  change(GL_POINT_DISTANCE_ATTENUATION, {1, 0, 0},
         SETTER(glPointParameterfv(
             name, std::array{as_float(v[0]), as_float(v[1]), as_float(v[2])}.data())));
  // An ARB program's varyings are texture coordinates, which a sprite may replace.
  for (GLuint unit = 0; device_.has_arb_programs && unit < 8; ++unit) {
    GLint replaces = 0;
    on_unit(unit, [&] { glGetTexEnviv(GL_POINT_SPRITE, GL_COORD_REPLACE, &replaces); });
    change(SETTER(on_unit(index, [&] { glTexEnvi(GL_POINT_SPRITE, name, as_int(v[0])); })),
           GL_COORD_REPLACE, unit, {GLdouble(replaces)}, {0});
  }
}

void ScopedState::isolate_units(const Layout& layout) {
  if (!device_.is_compatibility) return;
  for (const Layout::TextureEntry& texture : layout.textures) {
    const bool is_table = texture.array_size > 0;
    if (texture.storage || (!is_table && !texture.source.shale_data()->sampler_in_use().mipmaps))
      continue;
    for (GLuint i = 0; i < std::max(texture.array_size, 1U); ++i) {
      const GLuint unit = static_cast<GLuint>(texture.binding) + i;
      GLfloat bias = 0;
      on_unit(unit, [&] { glGetTexEnvfv(GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, &bias); });
      change(SETTER(on_unit(index,
                            [&] { glTexEnvf(GL_TEXTURE_FILTER_CONTROL, name, as_float(v[0])); })),
             GL_TEXTURE_LOD_BIAS, unit, {bias}, {0});
    }
  }
}

void ScopedState::plain_transfers() {
  const Setter store = SETTER(glPixelStorei(name, as_int(v[0])));
  for (const GLenum name : std::array<GLenum, 2>{GL_UNPACK_ALIGNMENT, GL_PACK_ALIGNMENT})
    change(name, {4}, store);
  for (const GLenum name : std::array<GLenum, 12>{
           GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
           GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS,
           GL_PACK_SKIP_ROWS, GL_PACK_SWAP_BYTES, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_IMAGES})
    change(name, {0}, store);
  change(GL_PIXEL_UNPACK_BUFFER_BINDING, {0},
         SETTER(glBindBuffer(GL_PIXEL_UNPACK_BUFFER, as_enum(v[0]))));
  change(GL_PIXEL_PACK_BUFFER_BINDING, {0},
         SETTER(glBindBuffer(GL_PIXEL_PACK_BUFFER, as_enum(v[0]))));
  change(GL_CLAMP_READ_COLOR, {GL_FIXED_ONLY}, SETTER(glClampColor(name, as_enum(v[0]))));
  if (!device_.is_compatibility) return;
  const Setter transfer = SETTER(glPixelTransferf(name, as_float(v[0])));
  for (const GLenum name : std::array<GLenum, 5>{GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE,
                                                 GL_ALPHA_SCALE, GL_DEPTH_SCALE})
    change(name, {1}, transfer);
  for (const GLenum name : std::array<GLenum, 6>{GL_RED_BIAS, GL_GREEN_BIAS, GL_BLUE_BIAS,
                                                 GL_ALPHA_BIAS, GL_DEPTH_BIAS, GL_MAP_COLOR})
    change(name, {0}, transfer);
}

#undef SETTER

}  // namespace shale::gl::detail
