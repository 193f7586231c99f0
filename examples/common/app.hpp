// What every example does around its shaders: flags, a context, errors, and saving the picture.
#pragma once

#include <functional>
#include <memory>

#include "common/flags.hpp"
#include "common/size.hpp"
#include "shale/gl.hpp"
#include "shale/shale.hpp"

namespace example {

class Page;

enum class Kind : std::uint8_t {
  /// Only full-screen passes, so `--target cpu` can run it on the processor, and `--page` in a
  /// browser.
  full_screen,
  /// Draws in a headless context.
  meshes,
  /// The same, on the targets that have kernels and storage buffers.
  kernels,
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

  [[nodiscard]] bool on_cpu() const {
    return flags_.target == "cpu" || flags_.target == "reference";
  }
  /// Not for use on the interpreter.
  [[nodiscard]] shale::Target target() const { return shale::target_named(flags_.target); }
  /// The size to draw at, which includes the supersampling.
  [[nodiscard]] int width() const { return flags_.width * flags_.supersample; }
  [[nodiscard]] int height() const { return flags_.height * flags_.supersample; }
  [[nodiscard]] Size size() const { return {width(), height()}; }
  [[nodiscard]] float aspect() const { return size().aspect(); }

  /// With --dump, these file a shader's graphs under `name`.
  [[nodiscard]] shale::Options options_for(const std::string& name) const;
  /// A pipeline for the chosen target. With --dump, its text and graphs are filed under `name`.
  [[nodiscard]] shale::gl::Pipeline pipeline(const std::string& name, const shale::Program& vertex,
                                             const shale::Program& fragment) const;
  [[nodiscard]] shale::gl::Pipeline pipeline(const std::string& name,
                                             const shale::Program& fragment) const;

  // These run full-screen passes on the chosen target or the interpreter, or add them to the page.
  // Only the page then has their pixels, so pass results on as textures.

  /// Draws the whole picture.
  [[nodiscard]] shale::Image render(const std::string& name, const shale::Program& fragment) const;
  /// Draws it as a grid, from the top left. `draw` is given an index and the cell's size.
  [[nodiscard]] shale::Image grid(
      int columns, int rows, const std::function<shale::Texture2D(std::size_t, Size)>& draw) const;
  /// Draws to a new texture, for later passes to read.
  [[nodiscard]] shale::Texture2D pass(const std::string& name, const shale::Program& fragment,
                                      Size size) const;
  /// Joins the results of six passes.
  [[nodiscard]] shale::TextureCube cube(const std::string& name,
                                        const std::vector<shale::Texture2D>& faces) const;
  /// Adds up `count` draws. Before each one starts, `prepare` is told how many have finished.
  [[nodiscard]] shale::Texture2D accumulate(const std::string& name, const shale::Program& fragment,
                                            int count,
                                            const std::function<void(int)>& prepare) const;

 private:
  [[nodiscard]] std::function<shale::Image()> renderer_on_cpu(const std::string& name,
                                                              const shale::Program& fragment,
                                                              Size size) const;
  void dump_text(const std::string& name, const shale::gl::Pipeline& pipeline) const;

  std::string name_, description_;
  Kind kind_;
  std::vector<NumberFlag> numbers_;
  Flags flags_;
  std::optional<shale::gl::Context> context_;
  std::shared_ptr<Page> page_;
};

}  // namespace example
