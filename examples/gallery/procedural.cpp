// Materials from noise. Each is baked to a texture of colour and height, and then lit.
#include "common/app.hpp"
#include "shale/noise.hpp"
#include "shale/shading.hpp"

using namespace shale;

namespace {

/// Turbulence bends straight stripes into veins.
Vec4 marble(const Vec2& p) {
  const Float swirl = noise::turbulence(noise::perlin, 1.1 * p + 7.3, 7, 2.1, 0.52);
  const Float vein = abs(sin(5 * p.x() + 6 * p.y() + 9 * swirl));
  const Float thread = abs(sin(3 * p.x() - 6 * p.y() + 12 * swirl));
  Vec3 colour = mix(Vec3(0.2, 0.22, 0.26), Vec3(0.72, 0.71, 0.69), pow(vein, 0.45));
  colour = mix(Vec3(0.45, 0.28, 0.1), colour, 0.3 + 0.7 * smoothstep(0, 0.13, thread));
  return {colour * (0.3 + 0.7 * smoothstep(-0.02, 0.1, vein)), 0};
}

/// Each plank is a slanting cut through the rings of a trunk.
Vec4 wood(const Vec2& p) {
  const Float across = 4 * p.y(), edge = 0.5 - abs(fract(across) - 0.5);
  const Vec4 plank = noise::hash(floor(across));
  const Vec2 q(p.x() + 20 * plank.x(), fract(across) - plank.y());
  const Float radius = length(Vec2(q.y(), 0.25 + 0.3 * (p.x() * plank.z()))) +
                       0.12 * noise::fbm(noise::simplex, q * Vec2(0.9, 0.7), 2);
  const Float ring = fract(11 * radius),
              late = smoothstep(0.2, 0.85, ring) * smoothstep(0, 0.15, 1 - ring);
  const Float pores = noise::value(q * Vec2(14, 70));
  const Vec3 colour = mix(Vec3(0.48, 0.24, 0.085), Vec3(0.2, 0.075, 0.025), late);
  const Float raised = smoothstep(0.01, 0.04, edge);
  return {colour * (0.45 + 0.7 * plank.w() + 0.14 * pores) * (0.15 + 0.85 * raised),
          0.004 * raised};
}

/// Cell noise gives each brick a shade of its own.
Vec4 brick(const Vec2& p) {
  Vec2 q = p * Vec2(3.2, 8);
  q.x() += 0.5 * floor(q.y());
  const Vec2 inset = (0.5 - abs(fract(q) - 0.5)) / Vec2(3.2, 8);
  const Float grit = noise::fbm(noise::simplex, 18 * p, 4, 2.1, 0.7);
  const Float is_brick = smoothstep(0.006, 0.014, min(inset.x(), inset.y()) + 0.006 * grit);
  const Vec3 clay = mix(Vec3(0.2, 0.05, 0.035), Vec3(0.55, 0.17, 0.07), noise::cell(q));
  return {mix(Vec3(0.42, 0.39, 0.34), clay, is_brick) * (1 + 0.45 * grit),
          0.007 * is_brick + 0.002 * grit};
}

/// The joints are where a point's two nearest neighbours are equally far.
Vec4 stone(const Vec2& p) {
  const Float grit = noise::fbm(noise::perlin, 9 * p, 5, 2.1, 0.6);
  const noise::Worley cells = noise::worley(4.5 * p);
  const Float inset = cells.second - cells.nearest + 0.08 * grit;
  const Vec3 rock = mix(Vec3(0.2, 0.22, 0.25), Vec3(0.52, 0.42, 0.3), cells.id) * (1 + grit);
  return {mix(Vec3(0.03, 0.04, 0.015), rock, smoothstep(0.02, 0.12, inset)),
          0.02 * (1 - exp(-7 * max(inset, 0))) + 0.012 * grit};
}

}  // namespace

int main(int argc, char** argv) {
  example::App app("procedural", "Marble, wood, brick and stone from noise.",
                   example::Kind::full_screen);
  return app.run(argc, argv, [&] {
    const std::pair<std::string, Vec4 (*)(const Vec2&)> patterns[] = {
        {"marble", marble}, {"wood", wood}, {"brick", brick}, {"stone", stone}};
    Uniform<Vec2> shift{"shift"};
    Uniform<Float> scale{"scale", 1};
    Uniform<Vec3> lamp_position{"lamp", Vec3(-0.3, 1.9, 1.9)};
    shift.range(-2, 2);
    scale.range(0.25, 3);
    lamp_position.range(-3, 3);
    const Program lamp = shading::point_light() << lamp_position << Vec3(26, 25, 23);
    // (position, diffuse, normal, view) -> (colour)
    const Program lighting = connect_by_name(lamp, shading::lambert());

    return app.grid(2, 2, [&](std::size_t index, example::Size cell) {
      const Vec2 extent(cell.aspect(), 1), texel = 1 / Vec2(cell.width, cell.height);
      const Program pattern = fragment_shader(
          [&](Vec2 uv) { return patterns[index].second(uv * extent * scale + shift); });
      const Texture2D baked = app.pass(patterns[index].first, pattern, cell);

      const Program relief = fragment_shader([&](Vec2 uv) {
        const auto height = [&](const Vec3& p) { return texture(baked, p.xy() / extent).w(); };
        const Vec3 p(uv * extent, 0), up(0, 0, 1);
        const Vec3 normal = shading::bump(up, shading::gradient(height, p, texel.y()));
        const Vec3 paint = texture(baked, uv).rgb();
        const Vec3 lit = lighting.call<Vec3>(p, paint, normal, up);
        return Vec4(shading::to_srgb(lit + 0.15 * paint), 1);
      });
      return app.pass("relief", relief, cell);
    });
  });
}
