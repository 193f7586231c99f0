#include "runtime/gl/draw_state.hpp"

namespace shale::gl::detail {
namespace {

GLenum as_enum(GLdouble value) { return static_cast<GLenum>(value); }
GLint as_int(GLdouble value) { return static_cast<GLint>(value); }
GLfloat as_float(GLdouble value) { return static_cast<GLfloat>(value); }
GLboolean as_flag(GLdouble value) { return value != 0 ? GL_TRUE : GL_FALSE; }

/// Runs `action` with a texture unit active.
template <class Action>
void on_unit(GLuint unit, const Action& action) {
  const GLint active = get_integer(GL_ACTIVE_TEXTURE);
  glActiveTexture(GL_TEXTURE0 + unit);
  action();
  glActiveTexture(static_cast<GLenum>(active));
}

}  // namespace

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

void ScopedState::apply(const DrawState& state, GLuint colours) {
  enable(GL_DEPTH_TEST, state.depth_test);
  enable(GL_CULL_FACE, state.cull_back_faces);
  if (device_.is_compatibility) enable(GL_POINT_SPRITE, true);
  change(GL_DEPTH_FUNC, {GL_LESS}, SETTER(glDepthFunc(as_enum(v[0]))));
  change(GL_DEPTH_WRITEMASK, {1}, SETTER(glDepthMask(as_flag(v[0]))));
  change(GL_CULL_FACE_MODE, {GL_BACK}, SETTER(glCullFace(as_enum(v[0]))));
  change(GL_FRONT_FACE, {GL_CCW}, SETTER(glFrontFace(as_enum(v[0]))));
  blend(state.blend, colours);
}

void ScopedState::blend(Blend how, GLuint colours) {
  for (GLuint i = 0; i < colours; ++i) enable(GL_BLEND, i, how != Blend::none);
  if (how == Blend::none) return;
  const GLdouble taken = how == Blend::add ? GL_ONE : GL_SRC_ALPHA;
  const GLdouble kept = how == Blend::add ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA;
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
           {taken, kept, GL_ONE, kept});
    change(set_equations, 0, i, {get(GL_BLEND_EQUATION_RGB), get(GL_BLEND_EQUATION_ALPHA)},
           {GL_FUNC_ADD, GL_FUNC_ADD});
  }
}

void ScopedState::mask_colour(GLuint colour, unsigned lanes) {
  std::array<GLboolean, 4> mask{};
  glGetBooleani_v(GL_COLOR_WRITEMASK, colour, mask.data());
  Values before{};
  Values wanted{};
  std::ranges::copy(mask, before.begin());
  std::fill_n(wanted.begin(), lanes, 1);
  change(SETTER(glColorMaski(index, as_flag(v[0]), as_flag(v[1]), as_flag(v[2]), as_flag(v[3]))), 0,
         colour, before, wanted);
}

void ScopedState::unmask(GLuint colours) {
  for (GLuint i = 0; i < colours; ++i) mask_colour(i, 4);
  change(GL_DEPTH_WRITEMASK, {1}, SETTER(glDepthMask(as_flag(v[0]))));
  enable(GL_RASTERIZER_DISCARD, false);
  device_.has_viewport_arrays ? enable(GL_SCISSOR_TEST, 0, false) : enable(GL_SCISSOR_TEST, false);
  if (device_.is_compatibility)
    change(GL_CLAMP_FRAGMENT_COLOR, {GL_FIXED_ONLY}, SETTER(glClampColor(name, as_enum(v[0]))));
}

void ScopedState::frame(int width, int height) {
  const Values whole{0, 0, GLdouble(width), GLdouble(height)};
  if (device_.has_viewport_arrays) {
    change(GL_VIEWPORT, whole,
           SETTER(glViewportIndexedf(0, as_float(v[0]), as_float(v[1]), as_float(v[2]),
                                     as_float(v[3]))));
    change(GL_DEPTH_RANGE, {0, 1}, SETTER(glDepthRangeIndexed(0, v[0], v[1])));
  } else {
    change(GL_VIEWPORT, whole,
           SETTER(glViewport(as_int(v[0]), as_int(v[1]), as_int(v[2]), as_int(v[3]))));
    change(GL_DEPTH_RANGE, {0, 1}, SETTER(glDepthRange(v[0], v[1])));
  }
  if (!device_.has_clip_control) return;
  change(SETTER(glClipControl(as_enum(v[0]), as_enum(v[1]))), 0, 0,
         {GLdouble(get_integer(GL_CLIP_ORIGIN)), GLdouble(get_integer(GL_CLIP_DEPTH_MODE))},
         {GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE});
}

void ScopedState::isolate(int width, int height, GLuint colours) {
  unmask(colours);
  frame(width, height);
  // A target has no stencil and one sample, so the state for those cannot reach it.
  for (const GLenum capability : std::array<GLenum, 8>{
           GL_COLOR_LOGIC_OP, GL_PRIMITIVE_RESTART, GL_POLYGON_OFFSET_FILL, GL_DEPTH_CLAMP,
           GL_LINE_SMOOTH, GL_POLYGON_SMOOTH, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE})
    enable(capability, false);
  for (GLuint plane = 0; plane < device_.clip_distances; ++plane)
    enable(GL_CLIP_DISTANCE0 + plane, false);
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
    if (!texture.source.sampler().mipmaps) continue;
    const auto unit = static_cast<GLuint>(texture.binding);
    GLfloat bias = 0;
    on_unit(unit, [&] { glGetTexEnvfv(GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, &bias); });
    change(
        SETTER(on_unit(index, [&] { glTexEnvf(GL_TEXTURE_FILTER_CONTROL, name, as_float(v[0])); })),
        GL_TEXTURE_LOD_BIAS, unit, {bias}, {0});
  }
}

void ScopedState::plain_transfers() {
  const Setter store = SETTER(glPixelStorei(name, as_int(v[0])));
  for (const GLenum name : std::array<GLenum, 2>{GL_UNPACK_ALIGNMENT, GL_PACK_ALIGNMENT})
    change(name, {4}, store);
  for (const GLenum name : std::array<GLenum, 10>{
           GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
           GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS,
           GL_PACK_SKIP_ROWS, GL_PACK_SWAP_BYTES})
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
