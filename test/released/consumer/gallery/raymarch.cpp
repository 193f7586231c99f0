// Ordinary C++ functions make a distance field, and each call is inlined into the shader.
#include "common/app.hpp"
#include "shale/shading.hpp"

using namespace shale;

namespace {

Float smooth_min(const Float& a, const Float& b, double width) {
  const Float overlap = max(width - abs(a - b), 0);
  return min(a, b) - overlap * overlap * (0.25 / width);
}

/// A rounded cube with a ball carved out of it.
Float cage(const Vec3& p) {
  const Vec3 q = p - Vec3(-1.15, 0.8, 0);
  const Float cube = length(max(abs(q) - 0.68, 0)) - 0.12;
  return -smooth_min(-cube, length(q) - 1.0, 0.08);
}

/// An upright ring that melts into a ball on the floor, and holds another in the air.
Float blob(const Vec3& p) {
  const Vec3 q = p - Vec3(1.25, 0.86, -0.1);
  const Float ring = length(Vec2(length(q.xy()) - 0.7, q.z())) - 0.16;
  return min(smooth_min(ring, distance(q, Vec3(0.5, -0.54, 0.45)) - 0.32, 0.35), length(q) - 0.27);
}

Float objects(const Vec3& p) { return min(cage(p), blob(p)); }

/// How narrowly a ray to the sun misses the objects tells how much of the sun they hide.
Float soft_shadow(const Vec3& p, const Vec3& sun, int steps) {
  Float lit = 1, t = 0.03;
  SH_FOR (Int i = 0, i < steps, ++i) {
    const Float gap = objects(p + t * sun);
    lit = min(lit, 9 * gap / t);
    t += clamp(gap, 0.06, 0.25);
  }
  return smoothstep(0, 1, lit);
}

Float ambient_occlusion(const Vec3& p, const Vec3& normal) {
  Float open = 1;
  for (const double reach : {0.1, 0.25, 0.6}) {
    open *= mix(0.45, 1, saturate(objects(p + reach * normal) / reach));
  }
  return open;
}

}  // namespace

int main(int argc, char** argv) {
  example::App app("raymarch", "A ray-marched scene with soft shadows.",
                   example::Kind::full_screen);
  int steps = 64;
  app.add_flag("--steps", steps, 2, 1000,
               "The most steps along a ray; a shadow takes half as many");
  return app.run(argc, argv, [&] {
    const Uniform<Vec3> eye{"eye", Vec3(2.6, 2.5, 5.2)};
    const Uniform<Vec3> sun{"sun", normalize(Vec3(-0.75, 0.62, 0.3))};

    const Program scene = fragment_shader([&](Vec2 uv) {
      const Mat3 camera(shading::look_at(eye, Vec3(0, 0.6, 0), Vec3(0, 1, 0)));
      const Vec3 ray = normalize(Vec3((uv - 0.5) * Vec2(app.aspect(), 1), -1.65) * camera);

      // The floor is found exactly, because marching along it takes many steps.
      const Float to_floor = eye.y() / max(-ray.y(), 0.01);
      Float t = 3;
      SH_FOR (Int i = 0, i < steps, ++i) {
        const Float gap = objects(eye + t * ray);
        SH_IF (gap < 0.001 || t > to_floor) {
          SH_BREAK;
        }
        t += gap;
      }

      const Vec3 p = eye + min(t, to_floor) * ray;
      Vec3 normal(0, 1, 0), paint(0.42, 0.4, 0.38);
      SH_IF (t < to_floor) {
        normal = normalize(shading::gradient(objects, p, 0.002));
        paint = select(cage(p) < blob(p), Vec3(0.02, 0.3, 0.36), Vec3(0.8, 0.18, 0.02));
      }

      const Vec3 sky(0.32, 0.45, 0.7), sunlight(5.2, 4.2, 3);
      Vec3 colour = shading::ggx_brdf(paint, 0.35, 0, {sun, normal, -ray}) * sunlight *
                    max(dot(normal, sun), 0) * soft_shadow(p, sun, steps / 2);
      colour += (paint + shading::fresnel(Vec3(0.02), -dot(normal, ray)) * 0.4) *
                mix(Vec3(0.3, 0.24, 0.18), sky, 0.5 + 0.5 * normal.y()) *
                ambient_occlusion(p, normal);
      colour = mix(sky * 0.6, colour, exp(-0.004 * dot(p, p)));
      return Vec4(shading::to_srgb(shading::aces(0.7 * colour)), 1);
    });
    return app.render("raymarch", scene);
  });
}
