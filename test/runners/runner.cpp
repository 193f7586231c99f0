#include "runners/runner.hpp"

#include <algorithm>

namespace shale::test {

Draw covering_the_picture(Draw draw) {
  draw.vertex = vertex_shader(
      [](const Vec2& corner) { return std::tuple{Vec4(corner * 2 - 1, 0, 1), corner}; });
  draw.geometry = {.attributes = {{{0, 0, 2, 0, 0, 2}}}};
  return draw;
}

std::vector<double> Frame::numbers(std::size_t colour) const {
  const Image& image = colours.at(colour);
  std::vector<double> all;
  for (int i = 0; i < image.width() * image.height(); ++i)
    all.insert(all.end(), image.data()[i].begin(), image.data()[i].end());
  return all;
}

Vec4 four_per_pixel(std::vector<Float> numbers) {
  numbers.resize((numbers.size() + 3) / 4 * 4);
  const Float x = frag_coord().x();
  Vec4 shown;
  for (std::size_t i = 0; i < numbers.size(); i += 4) {
    shown =
        select(x > i / 4, Vec4(numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]), shown);
  }
  return shown;
}

std::vector<double> Runner::evaluate(const std::function<std::vector<Float>()>& body,
                                     const Options& options) {
  std::size_t count = 0;
  const Program shader = fragment_shader([&] {
    std::vector<Float> results = body();
    count = results.size();
    return four_per_pixel(std::move(results));
  });
  const int width = static_cast<int>(count / 4 + 1);
  std::vector<double> numbers =
      draw({.fragment = shader, .width = width, .options = options}).numbers();
  numbers.resize(count);
  return numbers;
}

Runner::Redraw Runner::prepare(Draw draw) {
  if (!draw.vertex) draw = covering_the_picture(std::move(draw));
  return load(draw);
}

bool Runner::can_run(const Program& program, const Options& options) {
  return lacks(compile(program, target_, options).layout()).empty();
}

}  // namespace shale::test
