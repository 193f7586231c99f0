// Sets OpenGL's fixed-function state for one draw or clear, and then puts the application's back.
#pragma once

#include <array>

#include "runtime/gl/device.hpp"
#include "shale/gl/draw_state.hpp"

namespace shale::gl::detail {

/// The least number that OpenGL 3.3 promises.
inline constexpr GLuint most_colours = 8;

/// What the state must know of a render target.
struct Surface {
  int width = 0, height = 0, samples = 1;
  GLuint colours = 0;
  bool has_stencil = false;
};

/// The rules that a state asks for in either way, if any.
std::optional<Blending> blending_of(const DrawState& state);

/// Changes only what differs, and undoes it on the way out. It allocates nothing.
class ScopedState {
 public:
  explicit ScopedState(const Device& device) : device_(device) {}
  ScopedState(const ScopedState&) = delete;
  ScopedState& operator=(const ScopedState&) = delete;
  ~ScopedState();

  /// What a DrawState says. With a surface, it also sets aside all else of the application's that
  /// could change what reaches it. With none, what the DrawState leaves open is the application's.
  void apply(const DrawState& state, const Surface* surface);
  /// Sets aside what a clear or a resolve obeys.
  void unmask(const Surface& surface);
  /// Turns on the first `count` clip distances, and no others.
  void clip(GLuint count);
  /// Lets a draw reach only this sample of each pixel.
  void only_sample(int sample);
  /// Selects a program, and takes any sampler object off the active unit, which is `unit`.
  void select(GLuint program, GLuint unit);
  void size_points(bool by_shader);
  /// The same for what a compatibility context adds to each texture unit that a shader uses.
  void isolate_units(const Layout& layout);
  /// Makes texels go to and from plain, tightly packed memory, unchanged.
  void plain_transfers();
  /// Lets through only the channels that are in `mask` and among the first `lanes`.
  void mask_colour(GLuint colour, const std::array<bool, 4>& mask, unsigned lanes = 4);

 private:
  /// A double holds any enum, integer or float.
  using Values = std::array<GLdouble, 4>;
  using Setter = void (*)(GLenum name, GLuint index, const Values& values);
  struct Change {
    Setter set;
    GLenum name;
    GLuint index;
    Values before;
  };

  void change(Setter set, GLenum name, GLuint index, const Values& before, const Values& wanted);
  /// For state that glGetDoublev gives under `name`.
  void change(GLenum name, const Values& wanted, Setter set);
  void enable(GLenum capability, bool is_on);
  void enable(GLenum capability, GLuint index, bool is_on);
  void blend(const std::optional<Blending>& how, GLuint colours);
  void blend_constant(const std::array<float, 4>& constant);
  void offset(float slope, float units);
  void plain_colours();
  void stencil(GLenum face, const Stencil& how);
  void mask_stencil(GLenum face, std::uint8_t mask);
  void scissor(const std::optional<Area>& area);
  void viewport(const Area& area);
  void isolate(const Surface& surface);
  void isolate_compatibility();

  const Device& device_;
  /// Enough for every setting above at once, with 32 texture units.
  std::array<Change, 192> changes_;
  std::size_t count_ = 0;
};

}  // namespace shale::gl::detail
