// Sets OpenGL's fixed-function state for one draw or clear, and then puts the application's back.
#pragma once

#include <array>

#include "runtime/gl/device.hpp"
#include "shale/gl/pipeline.hpp"

namespace shale::gl::detail {

/// The least number that OpenGL 3.3 promises.
inline constexpr GLuint most_colours = 8;

/// Changes only what differs, and undoes it on the way out. It allocates nothing.
class ScopedState {
 public:
  explicit ScopedState(const Device& device) : device_(device) {}
  ScopedState(const ScopedState&) = delete;
  ScopedState& operator=(const ScopedState&) = delete;
  ~ScopedState();

  /// What a DrawState says, for the first `colours` draw buffers.
  void apply(const DrawState& state, GLuint colours);
  /// Sets aside all else of the application's that could change what reaches a render target.
  void isolate(int width, int height, GLuint colours);
  /// The part of that which a clear obeys.
  void unmask(GLuint colours);
  void size_points(bool by_shader);
  /// The same for what a compatibility context adds to each texture unit that a shader uses.
  void isolate_units(const Layout& layout);
  /// Makes texels go to and from plain, tightly packed memory, unchanged.
  void plain_transfers();
  void mask_colour(GLuint colour, unsigned lanes);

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
  void blend(Blend how, GLuint colours);
  void frame(int width, int height);
  void isolate_compatibility();

  const Device& device_;
  /// Enough for every setting above at once, with 32 texture units.
  std::array<Change, 160> changes_;
  std::size_t count_ = 0;
};

}  // namespace shale::gl::detail
