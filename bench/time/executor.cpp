// The executor, beside plain C++ and llvmpipe.
#include <GL/glew.h>

#include <cmath>

#include "shale/executor.hpp"
#include "time/bench.hpp"
#include "time/workloads/scalar.hpp"

namespace shale::bench {
namespace recorded {
using Texture = Texture2D;
using Bodies = Ptr<Vec4>;
#include "time/workloads/workloads.inc"
}  // namespace recorded

namespace {

constexpr int picture_side = 256, body_count = 1024;
constexpr SettingNumbers setting_numbers{0,    0.5F, 3,    0.48F, 0.8F, 0.36F,
                                         0.8F, 0.3F, 0.2F, 0.5F,  0.4F};
constexpr const char* workloads[] = {"march", "ggx", "perlin", "blur", "n-body"};

/// A ray that grazes an edge may land on either side of it, so a few may differ.
void check_alike(const std::string& name, std::span<const Body> ours,
                 std::span<const Body> theirs) {
  std::size_t differing = 0;
  for (std::size_t i = 0; i < ours.size(); ++i)
    differing += std::ranges::equal(ours[i], theirs[i],
                                    [](float a, float b) { return std::abs(a - b) < 0.01F; })
                     ? 0U
                     : 1U;
  if (differing * 200 > ours.size())
    throw Error("the versions of " + name + " give different results");
}
std::span<const Body> pixels(const Image& image) {
  return {image.data(), std::size_t{picture_side} * picture_side};
}

/// Added to a result, so that the driver has not seen the shader before.
float new_salt() {
  static float salt = 0;
  return ++salt;
}

cpu::Executor on_threads(const Program& program, int count) {
  cpu::Executor executor{program};
  executor.set_threads(count);
  return executor;
}

void compare_pictures(const Comparison& comparison, Picture picture) {
  const SettingNumbers& n = setting_numbers;
  const Uniform<Vec3> eye{"eye", Vec3(n[0], n[1], n[2])}, sun{"sun", Vec3(n[3], n[4], n[5])},
      albedo{"albedo", Vec3(n[6], n[7], n[8])};
  const Uniform<Float> radius{"radius", n[9]}, roughness{"roughness", n[10]};
  const Image source = draw_in_cpp(Picture::perlin, n, {}, picture_side);
  const Texture2D texture{"source", source, {Filter::linear, Wrap::clamp}};
  const auto make = [&](float salt) {
    return fragment_shader([&](Vec2 uv) {
      const recorded::Settings with{eye, sun, albedo, radius, roughness};
      return salt + (picture == Picture::march    ? march(with, uv)
                     : picture == Picture::ggx    ? ggx(with, uv)
                     : picture == Picture::perlin ? perlin(with, uv)
                                                  : blur(texture, with, uv));
    });
  };
  const Program program = make(0);
  const cpu::Executor one = on_threads(program, 1), two = on_threads(program, 2);
  const auto render = [](const cpu::Executor& executor) {
    return executor.render(picture_side, picture_side);
  };
  const gl::RenderTarget target(picture_side, picture_side);
  const gl::Pipeline pipeline(program, Target::glsl430);
  const auto draw = [&](const gl::Pipeline& with) {
    with.draw(target);
    glFinish();
  };
  draw(pipeline);
  check_alike(comparison.name, pixels(render(one)),
              pixels(draw_in_cpp(picture, n, source, picture_side)));
  check_alike(comparison.name, pixels(render(one)), pixels(target.colour().image()));
  comparison.time(Clock::wall, {{"shale", [&] { render(one); }},
                                {"two", [&] { render(two); }},
                                {"c++", [&] { draw_in_cpp(picture, n, source, picture_side); }},
                                {"llvmpipe", [&] { draw(pipeline); }},
                                {"shale-first", [&] { render(on_threads(make(new_salt()), 1)); }},
                                {"llvmpipe-first",
                                 [&] { draw(gl::Pipeline(make(new_salt()), Target::glsl430)); }}});
}

void compare_bodies(const Comparison& comparison) {
  std::vector<Body> bodies(body_count), moved(body_count), by_cpp(body_count);
  for (double angle = 0; Body & body : bodies)
    std::ranges::generate(
        body, [&] { return static_cast<float>(1 + std::sin(angle += 2.4 + angle / 999)); });
  const auto make = [](float salt) {
    return compute_shader({64, 1, 1}, [&](Ptr<Vec4> from, Ptr<Vec4> to, Int count) {
      to[global_id().x()] = recorded::pulled(from, count, Vec4(from[global_id().x()])) + salt;
    });
  };
  const Program program = make(0);
  const cpu::Executor one = on_threads(program, 1), two = on_threads(program, 2);
  const auto run = [&](const cpu::Executor& executor) {
    executor.run(body_count, bodies, moved, body_count);
  };
  const gl::Buffer<Body> from(bodies), to(body_count);
  const gl::Kernel kernel(program);
  const auto launch = [&](const gl::Kernel& with) {
    with.run(body_count, from, to, body_count);
    glFinish();
  };
  run(one);
  launch(kernel);
  pull_in_cpp(bodies, by_cpp);
  check_alike(comparison.name, moved, by_cpp);
  check_alike(comparison.name, moved, to.read());
  comparison.time(Clock::wall, {{"shale", [&] { run(one); }},
                                {"two", [&] { run(two); }},
                                {"c++", [&] { pull_in_cpp(bodies, by_cpp); }},
                                {"llvmpipe", [&] { launch(kernel); }},
                                {"shale-first", [&] { run(on_threads(make(new_salt()), 1)); }},
                                {"llvmpipe-first", [&] { launch(gl::Kernel(make(new_salt()))); }}});
}

void add_speed_rows(const std::string& measure, const std::string& slower,
                    const std::string& faster) {
  const auto speed = [=](const std::string& workload) {
    return ratio("cpu/" + workload, slower, faster);
  };
  for (const char* workload : workloads)
    add_row(measure + ": " + workload, [=] { return speed(workload); });
  add_row(measure + ": geometric mean", [=] {
    double product = 1;
    for (const char* workload : workloads) product *= speed(workload);
    return std::pow(product, 1.0 / std::size(workloads));
  });
}

}  // namespace

void add_executor_benchmarks() {
  for (const Picture picture : {Picture::march, Picture::ggx, Picture::perlin, Picture::blur})
    add(std::string("cpu/") + workloads[static_cast<int>(picture)], 5,
        [=](const Comparison& comparison) { compare_pictures(comparison, picture); });
  add("cpu/n-body", 5, compare_bodies);
  add_speed_rows("Speed over scalar C++", "c++", "shale");
  add_speed_rows("Speed over llvmpipe", "llvmpipe", "shale");
  add_speed_rows("Sooner than llvmpipe to the first result", "llvmpipe-first", "shale-first");
  add_speed_rows("Speed on two threads over one", "shale", "two");
}

}  // namespace shale::bench
