// A cube map. One shader paints its six faces, and another looks at it through a glass ball.
#include "common/app.hpp"
#include "shale/noise.hpp"
#include "shale/shading.hpp"

using namespace shale;

namespace {

/// An evening sky over a tiled plain.
Vec3 landscape(const Vec3& ray) {
  const Float to_sun = distance(ray, normalize(Vec3(-0.5, 0.17, -0.85))), rise = abs(ray.y());
  Vec3 sky = mix(Vec3(0.03, 0.12, 0.42), Vec3(1, 0.5, 0.24), exp(-6 * rise));
  const Float cloud = noise::fbm(noise::simplex, 0.8 * ray.xz() / (rise + 0.12), 5);
  sky = mix(sky, Vec3(0.95, 0.62, 0.52), smoothstep(0, 0.6, cloud) * smoothstep(0, 0.15, rise));
  sky += Vec3(1, 0.6, 0.25) * (1.6 * exp(-7 * to_sun) + 30 * (1 - smoothstep(0.02, 0.035, to_sun)));

  const Vec2 ground = Mat2(0.8, 0.6, -0.6, 0.8) * ray.xz() / max(rise, 0.001);
  // Far tiles are smaller than a texel, so their edges soften until they are an even grey.
  const Vec2 wave = clamp(sin(6 * ground) * (40 * rise * rise), -1, 1);
  const Vec3 tile =
      mix(Vec3(0.01, 0.012, 0.02), Vec3(0.42, 0.36, 0.33), 0.5 + 0.5 * wave.x() * wave.y());
  return select(ray.y() > 0, sky, mix(tile, sky, exp(-14 * rise)));
}

/// What a ray sees of a ball at the origin, with radius 1, that it enters at `p`.
Vec3 through_glass(const TextureCube& world, const Float& refraction, const Vec3& p,
                   const Vec3& ray) {
  Vec3 passed;
  // Each colour bends by its own amount.
  for (int channel = 0; channel < 3; ++channel) {
    const Float index = refraction + 0.012 * channel;
    const Vec3 inside = refract(ray, p, 1 / index), exit = p - 2 * dot(p, inside) * inside;
    passed[channel] = texture(world, refract(inside, -exit, index))[channel];
  }
  const Vec3 share = shading::fresnel(Vec3(0.05), -dot(ray, p));
  return mix(passed * Vec3(0.82, 0.93, 0.92), texture(world, reflect(ray, p)).rgb(), share);
}

}  // namespace

int main(int argc, char** argv) {
  example::App app("glass", "Environment-mapped glass, with dispersion.",
                   example::Kind::full_screen);
  return app.run(argc, argv, [&] {
    // For each face: where its s and t axes point, and where its centre is.
    const Vec3 x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
    const Mat3 axes[] = {{-z, -y, x}, {z, -y, -x}, {x, z, y},
                         {x, -z, -y}, {x, -y, z},  {-x, -y, -z}};
    Uniform<Mat3> face{"face"};
    const Program painter = fragment_shader(
        [&](Vec2 uv) { return Vec4(landscape(normalize(face * Vec3(2 * uv - 1, 1))), 1); });
    const int side = std::min(2 * app.height(), 1024);
    std::vector<Texture2D> faces;
    for (const Mat3& each : axes) {
      face = each;
      faces.push_back(app.pass("landscape", painter, {side, side}));
    }
    const TextureCube world = app.cube("world", faces);

    Uniform<Vec3> eye{"eye", Vec3(0, 0.35, 3.1)};
    Uniform<Float> refraction{"refraction", 1.48};
    eye.range(-5, 5);
    refraction.range(1.05, 2.4);
    const Program view = fragment_shader([&](Vec2 uv) {
      const Mat3 camera(shading::look_at(eye, Vec3(-0.25, 0, 0), y));
      const Vec3 ray = normalize(Vec3((uv - 0.5) * Vec2(app.aspect(), 1), -1.15) * camera);
      const Vec3 closest = eye - dot(eye, ray) * ray;
      const Float depth_squared = 1 - dot(closest, closest);
      Vec3 colour = texture(world, ray).rgb();
      SH_IF (depth_squared > 0) {
        colour = through_glass(world, refraction, closest - sqrt(depth_squared) * ray, ray);
      }
      return Vec4(shading::to_srgb(shading::aces(0.7 * colour)), 1);
    });
    return app.render("glass", view);
  });
}
