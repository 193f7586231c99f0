// Line charts, as SVG.
#pragma once

#include <glm/vec2.hpp>
#include <string>
#include <vector>

namespace example {

struct Curve {
  std::vector<glm::vec2> points;
  /// As in CSS.
  const char* colour;
};

/// The axes fit the curves. A curve of one point is drawn as a ring. The labels are markup.
void write_plot(const std::string& path, const char* x_label, const char* y_label,
                const std::vector<Curve>& curves);

}  // namespace example
