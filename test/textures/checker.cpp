#include "textures/checker.hpp"
#include "support/executors.hpp"

namespace shale::test {

void Checker::values(const std::vector<Image::Pixel>& expected,
                     const std::function<std::vector<Vec4>(Int)>& body, double tolerance,
                     CallSite site) const {
  const testing::ScopedTrace trace(site.file, site.line, "");
  std::vector<double> wanted;
  for (const Image::Pixel& pixel : expected)
    wanted.insert(wanted.end(), pixel.begin(), pixel.end());
  const auto are_wanted = testing::Pointwise(testing::DoubleNear(tolerance), wanted);
  const Uniform<Int> zero{"zero", 0};
  const auto lanes = [&] {
    std::vector<Float> all;
    for (const Vec4& texel : body(zero)) {
      for (int lane = 0; lane < 4; ++lane) all.push_back(texel[lane]);
    }
    return all;
  };
  if (runner_ != nullptr) {
    EXPECT_THAT(runner_->evaluate(lanes), are_wanted);
    return;
  }
  std::vector<double> on_host;
  for (const Float& lane : lanes()) on_host.push_back(lane.value());
  EXPECT_THAT(on_host, are_wanted) << "on the host";

  const Program program = fragment_shader([&] { return four_per_pixel(lanes()); });
  const auto interpreted = [&](const Program& each) {
    return Frame{{render_both_ways(each, static_cast<int>(expected.size()), 1)}}.numbers();
  };
  EXPECT_THAT(interpreted(program), are_wanted) << "on the interpreter";
  const std::string text = to_text(program);
  EXPECT_EQ(to_text(from_text(text)), text);
  EXPECT_THAT(interpreted(from_text(text)), are_wanted) << text;
}

Image Checker::draw(const Program& fragment, int width, int height) const {
  if (runner_ == nullptr)
    return uses_executor_ ? cpu::Executor{fragment}.render(width, height)
                          : cpu::render(fragment, width, height);
  return runner_->draw({fragment, width, height}).colours.at(0);
}

void Checker::run(const Program& kernel, Extent extent, const Options& options) const {
  if (runner_ != nullptr) return runner_->run({kernel, extent, options});
  const std::string text = to_text(kernel);
  EXPECT_EQ(to_text(from_text(text)), text);
  uses_executor_ ? cpu::Executor(kernel, options).run(extent) : cpu::run(kernel, extent);
}

bool Checker::refuses(const Program& program, Refusals refusals) const {
  return runner_ != nullptr && test::refuses(*runner_, refusals, [&] {
           program.stage() == Stage::compute ? run(program, 1) : void(draw(program, 1, 1));
         });
}

Image numbered(int width, int height, float tag) {
  Image image(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x)
      image.at(x, y) = {static_cast<float>(x), static_cast<float>(y), tag, 1};
  }
  return image;
}

Image filled(int width, int height, Image::Pixel pixel) {
  Image image(width, height);
  std::fill_n(image.data(), width * height, pixel);
  return image;
}

}  // namespace shale::test
