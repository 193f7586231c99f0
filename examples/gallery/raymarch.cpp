// A distance field, marched. What is recorded with a name stays a function in the shader, and
// SH_NAME keeps a variable's name. Run with --dump to read the result.
#include "common/app.hpp"
#include "shale/diff.hpp"
#include "shale/shading.hpp"

using namespace shale;

namespace {

const auto smooth_min = record("smooth_min", [](Float a, Float b, Float width) {
  const Float overlap = name_value(max(width - abs(a - b), 0), "overlap");
  SH_NAME(a);
  SH_NAME(b);
  SH_NAME(width);
  return min(a, b) - overlap * overlap * (0.25 / width);
});

/// A rounded cube with a ball carved out of it.
const auto cage = record("cage", [](Vec3 p) {
  SH_NAME(p);
  p -= Vec3(-1.15, 0.8, 0);
  const Float cube = length(max(abs(p) - 0.68, 0)) - 0.12;
  return -smooth_min(-cube, length(p) - 1.0, 0.08);
});

/// An upright ring that melts into a ball on the floor, and holds another in the air.
const auto blob = record("blob", [](Vec3 p) {
  SH_NAME(p);
  p -= Vec3(1.25, 0.86, -0.1);
  const Float ring = name_value(length(Vec2(length(p.xy()) - 0.7, p.z())) - 0.16, "ring");
  const Float ball = name_value(distance(p, Vec3(0.5, -0.54, 0.45)) - 0.32, "ball");
  return min(smooth_min(ring, ball, 0.35), length(p) - 0.27);
});

const auto objects = record("objects", [](Vec3 p) {
  SH_NAME(p);
  return min(cage(p), blob(p));
});

/// How narrowly a ray to the sun misses the objects tells how much of the sun they hide. The shader
/// function is made for one sun and one number of steps.
auto soft_shadow(const Uniform<Vec3>& sun, int steps) {
  return record("soft_shadow", [&](Vec3 p) {
    Float lit = 1, t = 0.03;
    SH_NAME(p);
    SH_NAME(lit);
    SH_NAME(t);
    SH_FOR (Int i = 0, i < steps, ++i) {
      const Float gap = name_value(objects(p + t * sun), "gap");
      lit = min(lit, 9 * gap / t);
      t += clamp(gap, 0.06, 0.25);
    }
    return smoothstep(0, 1, lit);
  });
}

const auto ambient_occlusion = record("ambient_occlusion", [](Vec3 p, Vec3 normal) {
  Float open = 1;
  SH_NAME(p);
  SH_NAME(normal);
  SH_NAME(open);
  for (const double reach : {0.1, 0.25, 0.6}) {
    open *= mix(0.45, 1, saturate(objects(p + reach * normal) / reach));
  }
  return open;
});

}  // namespace

int main(int argc, char** argv) {
  example::App app("raymarch", "A ray-marched scene with soft shadows.",
                   example::Kind::full_screen);
  int steps = 64;
  app.add_flag("--steps", steps, 2, 1000,
               "The most steps along a ray; a shadow takes half as many");
  return app.run(argc, argv, [&] {
    Uniform<Vec3> eye{"eye", Vec3(2.6, 2.5, 5.2)};
    Uniform<Vec3> sun{"sun", normalize(Vec3(-0.75, 0.62, 0.3))};
    eye.range(1, 8);
    sun.range(-1, 1);

    const Program scene = fragment_shader([&](Vec2 uv) {
      const Mat3 camera(shading::look_at(eye, Vec3(0, 0.6, 0), Vec3(0, 1, 0)));
      const Vec3 ray = normalize(Vec3((uv - 0.5) * Vec2(app.aspect(), 1), -1.65) * camera);
      SH_NAME(ray);

      // The floor is found exactly, because marching along it takes many steps.
      const Float to_floor = eye.y() / max(-ray.y(), 0.01);
      Float t = 3;
      SH_NAME(to_floor);
      SH_NAME(t);
      SH_FOR (Int i = 0, i < steps, ++i) {
        const Float gap = name_value(objects(eye + t * ray), "gap");
        SH_IF (gap < 0.001 || t > to_floor) {
          SH_BREAK;
        }
        t += gap;
      }

      const Vec3 p = eye + min(t, to_floor) * ray;
      Vec3 normal(0, 1, 0), paint(0.42, 0.4, 0.38);
      SH_NAME(p);
      SH_NAME(normal);
      SH_NAME(paint);
      SH_IF (t < to_floor) {
        normal = normalize(diff::gradient(objects).call<Vec3>(p));
        paint = select(cage(p) < blob(p), Vec3(0.02, 0.3, 0.36), Vec3(0.8, 0.18, 0.02));
      }

      const Vec3 sky(0.32, 0.45, 0.7), sunlight(5.2, 4.2, 3);
      Vec3 colour = shading::ggx_brdf(paint, 0.35, 0, {sun, normal, -ray}) * sunlight *
                    max(dot(normal, sun), 0) * soft_shadow(sun, steps / 2)(p);
      SH_NAME(colour);
      colour += (paint + shading::fresnel(Vec3(0.02), -dot(normal, ray)) * 0.4) *
                mix(Vec3(0.3, 0.24, 0.18), sky, 0.5 + 0.5 * normal.y()) *
                ambient_occlusion(p, normal);
      colour = mix(sky * 0.6, colour, exp(-0.004 * dot(p, p)));
      return Vec4(shading::to_srgb(shading::aces(0.7 * colour)), 1);
    });
    return app.render("raymarch", scene);
  });
}
