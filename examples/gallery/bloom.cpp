// C++ specialises a shader. It works out a blur's weights and unrolls its taps for one radius, so
// the shader holds only constants and texture reads.
#include "common/app.hpp"
#include "shale/noise.hpp"
#include "shale/shading.hpp"

using namespace shale;

namespace {

/// A Gaussian blur along `stride`, which is one texel long.
Program blur(const Texture2D& source, const Uniform<Vec2>& stride, int radius) {
  const auto weight = [&](int i) { return i > radius ? 0 : exp(-3.5 * i * i / (radius * radius)); };
  return fragment_shader([&](Vec2 uv) {
    Vec4 sum = texture(source, uv);
    double total = 1;
    // One filtered read between two texels does the work of two.
    for (int i = 1; i <= radius; i += 2) {
      const double both = weight(i) + weight(i + 1);
      const Vec2 offset = stride * (i + weight(i + 1) / both);
      sum += both * (texture(source, uv + offset) + texture(source, uv - offset));
      total += 2 * both;
    }
    return sum * (1 / total);
  });
}

/// Neon tubes, far brighter than white, on a dark brick wall.
Vec3 neon(const Vec2& p) {
  Vec2 brick = p * Vec2(6, 15);
  brick.x() += 0.5 * floor(brick.y());
  const Vec2 joint = smoothstep(0, Vec2(0.04, 0.1), 0.5 - abs(fract(brick) - 0.5));
  const Float wall = mix(0.15, 0.6 + 0.4 * noise::cell(brick), joint.x() * joint.y());

  const Vec2 t = p - Vec2(0, -0.045), s = abs(p - Vec2(0.48, 0));
  const std::pair<Float, Vec3> tubes[] = {
      {distance(p, Vec2(-0.48, 0)) - 0.17, Vec3(1, 0.04, 0.25)},
      {max(0.866 * abs(t.x()) + 0.5 * t.y(), -t.y()) - 0.11, Vec3(1, 0.42, 0.03)},
      {length(max(s - 0.12, 0)) - 0.04, Vec3(0.03, 0.45, 1)}};
  Vec3 colour = wall * Vec3(0.008, 0.008, 0.014);
  for (const auto& [gap, hue] : tubes) {
    colour += hue * wall * 0.06 / (1 + 60 * gap * gap);
    colour += 14 * (hue + 0.03) * (1 - smoothstep(0.002, 0.008, abs(gap)));
  }
  return colour;
}

}  // namespace

int main(int argc, char** argv) {
  example::App app("bloom", "A bloom in several passes.", example::Kind::full_screen);
  int radius = 12;
  app.add_flag("--radius", radius, 1, 64, "The blur's radius in texels, at each of three scales");
  return app.run(argc, argv, [&] {
    Uniform<Float> threshold{"threshold", 1}, strength{"strength", 0.12};
    threshold.range(0, 14);
    strength.range(0, 0.6);

    const Program sign = fragment_shader(
        [&](Vec2 uv) { return Vec4(neon((uv - 0.5) * Vec2(1.6, 1.6 / app.aspect())), 1); });
    const Texture2D scene = app.pass("scene", sign, app.size());
    const Program highlights =
        fragment_shader([&](Vec2 uv) { return max(texture(scene, uv) - threshold, 0); });

    // Each level blurs the one before, at a smaller size.
    Texture2D level = app.pass("highlights", highlights, app.size() / 2);
    std::vector<Texture2D> glows;
    Uniform<Vec2> stride{"stride"};
    for (const int divisor : {2, 4, 8}) {
      const example::Size size = app.size() / divisor;
      for (const Vec2& axis : {Vec2(1, 0), Vec2(0, 1)}) {
        stride = axis / Vec2(size.width, size.height);
        level = app.pass("blur", blur(level, stride, radius), size);
      }
      glows.push_back(level);
    }

    return app.render("composite", fragment_shader([&](Vec2 uv) {
                        Vec3 colour = texture(scene, uv).rgb();
                        for (const Texture2D& glow : glows)
                          colour += strength * texture(glow, uv).rgb();
                        return Vec4(shading::to_srgb(shading::aces(colour)), 1);
                      }));
  });
}
