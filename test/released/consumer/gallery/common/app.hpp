// Stands in for the examples' application: draws on every target, and compares with a picture.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "shale/gl.hpp"
#include "shale/shale.hpp"

namespace example {

enum class Kind : std::uint8_t { full_screen, meshes };

struct Size {
  int width, height;

  [[nodiscard]] float aspect() const {
    return static_cast<float>(width) / static_cast<float>(height);
  }
  /// Rounds up, so that it is never empty.
  Size operator/(int divisor) const {
    return {(width + divisor - 1) / divisor, (height + divisor - 1) / divisor};
  }
};

/// Makes one picture of many, from the top left. `draw` is given an index and the cell's size.
shale::Image grid(Size size, int columns, int rows,
                  const std::function<shale::Image(std::size_t, Size)>& draw);

class App {
 public:
  App(std::string name, const std::string& description, Kind kind);
  void add_flag(const std::string& name, int& value, int low, int high, const std::string& help);

  /// The arguments are the folder of pictures, then flags with their values. What each target
  /// draws is left in the working folder, to look at.
  int run(int argc, char** argv, const std::function<shale::Image()>& draw);

  [[nodiscard]] int width() const { return 96; }
  [[nodiscard]] int height() const { return 60; }
  [[nodiscard]] Size size() const { return {width(), height()}; }
  [[nodiscard]] float aspect() const { return size().aspect(); }

  [[nodiscard]] shale::gl::Pipeline pipeline(const std::string& name, const shale::Program& vertex,
                                             const shale::Program& fragment) const;
  [[nodiscard]] shale::Image render(const std::string& name, const shale::Program& fragment) const;
  [[nodiscard]] shale::Texture2D pass(const std::string& name, const shale::Program& fragment,
                                      Size size) const;
  /// Adds up `count` draws. Before each one starts, `prepare` is told how many have finished.
  [[nodiscard]] shale::Texture2D accumulate(const std::string& name, const shale::Program& fragment,
                                            int count,
                                            const std::function<void(int)>& prepare) const;

 private:
  std::string name_;
  Kind kind_;
  std::map<std::string, int*> flags_;
  /// Empty for the interpreter.
  std::optional<shale::Target> target_;
};

}  // namespace example
