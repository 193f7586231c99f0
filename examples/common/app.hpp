// What every example does around its shaders: flags, a context, errors, and saving the picture.
#pragma once

#include <functional>

#include "common/flags.hpp"
#include "shale/gl.hpp"
#include "shale/shale.hpp"

namespace example {

enum class Kind : std::uint8_t {
  /// Only full-screen passes, so `--target cpu` can run it on the interpreter.
  full_screen,
  /// Draws in a headless context.
  meshes,
  /// Makes a context itself.
  own_context
};

class App {
 public:
  /// The picture goes to `name`.png unless --output says otherwise.
  App(const std::string& name, std::string description, Kind kind);

  /// Adds a flag that sets `value`, which holds its default.
  void add_flag(const std::string& name, int& value, int low, int high, const std::string& help);

  /// Parses the flags, calls `draw` and saves its picture. Returns the exit status.
  int run(int argc, char** argv, const std::function<shale::Image()>& draw);

  [[nodiscard]] bool on_cpu() const { return flags_.target == "cpu"; }
  /// Not for use on the interpreter.
  [[nodiscard]] shale::Target target() const { return shale::target_named(flags_.target); }
  /// The size to draw at, which includes the supersampling.
  [[nodiscard]] int width() const { return flags_.width * flags_.supersample; }
  [[nodiscard]] int height() const { return flags_.height * flags_.supersample; }
  [[nodiscard]] float aspect() const;

  /// A pipeline for the chosen target. With --dump, its text and graphs are filed under `name`.
  [[nodiscard]] shale::gl::Pipeline pipeline(const std::string& name, const shale::Program& vertex,
                                             const shale::Program& fragment) const;
  [[nodiscard]] shale::gl::Pipeline pipeline(const std::string& name,
                                             const shale::Program& fragment) const;
  /// Runs a full-screen pass on the chosen target, or on the interpreter.
  [[nodiscard]] shale::Image render(const std::string& name, const shale::Program& fragment) const;

 private:
  [[nodiscard]] shale::Options options_for(const std::string& name) const;
  void dump_text(const std::string& name, const shale::gl::Pipeline& pipeline) const;

  std::string description_;
  Kind kind_;
  std::vector<NumberFlag> numbers_;
  Flags flags_;
};

}  // namespace example
