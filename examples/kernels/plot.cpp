#include "kernels/plot.hpp"

#include <fstream>
#include <glm/common.hpp>

#include "shale/error.hpp"

namespace example {

void write_plot(const std::string& path, const char* x_label, const char* y_label,
                const std::vector<Curve>& curves) {
  glm::vec2 low(INFINITY), high(-INFINITY);
  for (const Curve& curve : curves) {
    for (const glm::vec2 point : curve.points) {
      low = glm::min(low, glm::floor(point));
      high = glm::max(high, glm::max(glm::ceil(point), low + 1.0F));
    }
  }
  const auto on_page = [&](glm::vec2 point) {
    return glm::vec2(70, 350) + glm::vec2(550, -330) * (point - low) / (high - low);
  };
  std::ofstream svg(path);
  svg << "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 640 400' font-family='sans-serif' "
         "font-size='14' "
         "text-anchor='middle'><rect width='640' height='400' fill='white'/>\n"
      << "<path d='M70 20V350H620' fill='none' stroke='black'/>\n"
      << "<text x='345' y='392'>" << x_label
      << "</text><text transform='translate(20 185) rotate(-90)'>" << y_label << "</text>\n";
  for (const float share : {0.0F, 0.5F, 1.0F}) {
    const glm::vec2 tick = glm::mix(low, high, share), at = on_page(tick);
    svg << "<text x='" << at.x << "' y='370'>" << tick.x << "</text><text x='48' y='" << at.y + 5
        << "'>" << tick.y << "</text>\n";
  }
  for (const Curve& curve : curves) {
    svg << "<path fill='none' stroke-width='2' stroke='" << curve.colour << "' d='M";
    for (const glm::vec2 point : curve.points)
      svg << on_page(point).x << ' ' << on_page(point).y << ' ';
    svg << (curve.points.size() == 1 ? "m-7 0a7 7 0 0 0 14 0a7 7 0 0 0-14 0" : "") << "'/>\n";
  }
  if (!(svg << "</svg>\n" << std::flush)) throw shale::Error("cannot write " + path);
}

}  // namespace example
