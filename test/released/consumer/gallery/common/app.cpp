#include "common/app.hpp"

#include <algorithm>
#include <iostream>

namespace example {

using namespace shale;

namespace {

constexpr Sampler clamped{.wrap = Wrap::clamp};
constexpr float tolerance = 4.5F / 255;
/// Rounding can send a ray or an orbit another way, and drivers differ on an edge's pixels.
constexpr double unstable_share = 0.03;

void add_to(Image& sum, const Image& image) {
  for (int y = 0; y < sum.height(); ++y) {
    for (int x = 0; x < sum.width(); ++x) {
      for (std::size_t c = 0; c < 4; ++c) sum.at(x, y)[c] += image.at(x, y)[c];
    }
  }
}

double share_differing(const Image& drawn, const Image& expected) {
  const auto is_close = [](float a, float b) { return std::abs(a - b) < tolerance; };
  double count = 0;
  for (int y = 0; y < expected.height(); ++y) {
    for (int x = 0; x < expected.width(); ++x) {
      count += std::ranges::equal(drawn.at(x, y), expected.at(x, y), is_close) ? 0 : 1;
    }
  }
  return count / (expected.width() * expected.height());
}

}  // namespace

Image grid(Size size, int columns, int rows, const std::function<Image(std::size_t, Size)>& draw) {
  Image whole(size.width, size.height);
  for (int index = 0; index < columns * rows; ++index) {
    const int column = index % columns, row = rows - 1 - index / columns;
    const int left = size.width * column / columns, bottom = size.height * row / rows;
    const Size cell{size.width * (column + 1) / columns - left,
                    size.height * (row + 1) / rows - bottom};
    if (cell.width == 0 || cell.height == 0) continue;
    const Image part = draw(static_cast<std::size_t>(index), cell);
    for (int y = 0; y < cell.height; ++y) {
      for (int x = 0; x < cell.width; ++x) whole.at(left + x, bottom + y) = part.at(x, y);
    }
  }
  return whole;
}

App::App(std::string name, const std::string& /*description*/, Kind kind)
    : name_(std::move(name)), kind_(kind) {}

void App::add_flag(const std::string& name, int& value, int /*low*/, int /*high*/,
                   const std::string& /*help*/) {
  flags_[name] = &value;
}

int App::run(int argc, char** argv, const std::function<Image()>& draw) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  for (std::size_t i = 1; i < arguments.size(); i += 2) {
    *flags_.at(arguments[i]) = std::stoi(arguments.at(i + 1));
  }
  std::vector<std::optional<Target>> targets{Target::glsl330, Target::arb,        Target::glsl120,
                                             Target::glsl430, Target::glsl_es300, Target::spirv_gl};
  if (kind_ == Kind::full_screen) targets.emplace_back();

  const gl::Context context = gl::Context::headless();
  int status = 0;
  for (const std::optional<Target>& target : targets) {
    target_ = target;
    const std::string file = name_ + '-' + (target ? target_name(*target) : "cpu") + ".png";
    draw().save(file);
    const Image expected = Image::load(arguments.at(0) + '/' + name_ + ".png");
    const double share = share_differing(Image::load(file), expected);
    std::cout << file << ": " << 100 * share << "% of the pixels differ\n";
    if (share > unstable_share) status = 1;
  }
  return status;
}

gl::Pipeline App::pipeline(const std::string& /*name*/, const Program& vertex,
                           const Program& fragment) const {
  return {vertex, fragment, target_.value()};
}

Image App::render(const std::string& name, const Program& fragment) const {
  return pass(name, fragment, size()).image();
}

Texture2D App::pass(const std::string& name, const Program& fragment, Size size) const {
  if (!target_) return {name, cpu::render(optimize(fragment), size.width, size.height), clamped};
  const gl::RenderTarget picture(size.width, size.height);
  gl::Pipeline(fragment, *target_).draw(picture);
  return picture.colour();
}

Texture2D App::accumulate(const std::string& name, const Program& fragment, int count,
                          const std::function<void(int)>& prepare) const {
  if (!target_) {
    const Program optimized = optimize(fragment);
    Image sum(width(), height());
    for (int done = 0; done < count; ++done) {
      prepare(done);
      add_to(sum, cpu::render(optimized, width(), height()));
    }
    return {name, sum, clamped};
  }
  const gl::RenderTarget sum(width(), height());
  const gl::Pipeline adder(fragment, *target_);
  for (int done = 0; done < count; ++done) {
    prepare(done);
    adder.draw(sum, gl::Blend::add);
  }
  return sum.colour();
}

}  // namespace example
