// A class hierarchy compiled into a shader. The virtual calls happen while recording, so the shader
// holds the code of this one scene and nothing else. What they share is in named functions.
#include <memory>

#include "common/app.hpp"
#include "common/progress.hpp"
#include "shale/noise.hpp"
#include "shale/shading.hpp"

using namespace shale;

namespace {

constexpr double miss = 1000, skin = 0.001;

struct Path {
  Vec3 origin, direction, throughput{1}, radiance{0};
};

const auto hash = record("hash", [](const Vec3& seed) -> Vec3 {
  SH_NAME(seed);
  return noise::hash(seed).xyz();
});

struct Material {
  virtual ~Material() = default;
  /// Turns a path that has reached a surface. `random` holds three numbers from 0 to 1.
  virtual void scatter(Path& path, const Vec3& normal, const Vec3& random) const = 0;
};

const auto on_sphere = record("on_sphere", [](const Vec3& random) {
  const Float z = 2 * random.x() - 1, angle = 6.2831853 * random.y();
  SH_NAME(random);
  SH_NAME(z);
  SH_NAME(angle);
  return Vec3(sqrt(max(1 - z * z, 0)) * Vec2(cos(angle), sin(angle)), z);
});

struct Matte : Material {
  explicit Matte(const Vec3& paint) : colour(paint) {}
  void scatter(Path& path, const Vec3& normal, const Vec3& random) const override {
    path.direction = normalize(1.001 * normal + on_sphere(random));
    path.throughput *= colour;
  }
  Vec3 colour;
};

struct Metal : Matte {
  using Matte::Matte;
  void scatter(Path& path, const Vec3& normal, const Vec3& random) const override {
    path.direction = normalize(reflect(path.direction, normal) + 0.08 * on_sphere(random));
    path.throughput *= colour;
  }
};

struct Glass : Material {
  void scatter(Path& path, const Vec3& normal, const Vec3& random) const override {
    const Bool enters = dot(path.direction, normal) < 0;
    const Vec3 facing = select(enters, normal, -normal);
    const Vec3 bent = refract(path.direction, facing, select(enters, 1 / 1.5, 1.5));
    // The cosine on the air's side. It is zero, and all is reflected, where no ray gets out.
    const Float cosine = abs(dot(select(enters, path.direction, bent), normal));
    const Bool reflects = random.z() < shading::fresnel(Vec3(0.04), cosine).x();
    SH_NAME(enters);
    SH_NAME(facing);
    SH_NAME(bent);
    SH_NAME(reflects);
    path.direction = select(reflects, reflect(path.direction, facing), bent);
  }
};

struct Lamp : Material {
  void scatter(Path& path, const Vec3& /*normal*/, const Vec3& /*random*/) const override {
    path.radiance += path.throughput * Vec3(5, 4.5, 3.8);
    path.throughput = Vec3(0);
  }
};

struct Shape {
  virtual ~Shape() = default;
  /// The normal where the path meets it, and in w how far away that is.
  [[nodiscard]] virtual Vec4 intersect(const Path& path) const = 0;
};

const auto hit_sphere = record("hit_sphere", [](Vec3 from, Vec3 direction, Float radius) {
  const Float middle = -dot(from, direction);
  const Float squared = middle * middle - dot(from, from) + radius * radius;
  const Float root = sqrt(max(squared, 0)), t = middle + select(middle - root > skin, -root, root);
  SH_NAME(from);
  SH_NAME(direction);
  SH_NAME(radius);
  SH_NAME(squared);
  SH_NAME(root);
  SH_NAME(t);
  return Vec4((from + t * direction) / radius, select(squared > 0 && t > skin, t, miss));
});

struct Sphere : Shape {
  Sphere(const Vec3& at, double size) : centre(at), radius(size) {}
  [[nodiscard]] Vec4 intersect(const Path& path) const override {
    return hit_sphere(path.origin - centre, path.direction, radius);
  }
  Vec3 centre;
  double radius;
};

const auto hit_panel = record("hit_panel", [](Vec3 from, Vec3 direction, Vec3 normal, Vec3 reach) {
  const Float t = dot(from, normal) / max(-dot(direction, normal), 1e-9);
  SH_NAME(from);
  SH_NAME(direction);
  SH_NAME(normal);
  SH_NAME(reach);
  SH_NAME(t);
  return Vec4(normal, select(t > 0 && all(abs(from + t * direction) < reach), t, miss));
});

/// One side of a plane, out to `reach` from `centre` along each axis.
struct Panel : Shape {
  Panel(const Vec3& at, const Vec3& facing, const Vec3& size = Vec3(9))
      : centre(at), normal(facing), reach(size) {}
  [[nodiscard]] Vec4 intersect(const Path& path) const override {
    return hit_panel(path.origin - centre, path.direction, normal, reach);
  }
  Vec3 centre, normal, reach;
};

using Scene = std::vector<std::pair<std::shared_ptr<Shape>, std::shared_ptr<Material>>>;

Scene room() {
  using std::make_shared;
  const Vec3 x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
  const auto white = make_shared<Matte>(Vec3(0.72));
  return {{make_shared<Panel>(0 * y, y), white},
          {make_shared<Panel>(2 * y, -y), white},
          {make_shared<Panel>(-1.2 * z, z), white},
          {make_shared<Panel>(-1.7 * x, x), make_shared<Matte>(Vec3(0.7, 0.1, 0.06))},
          {make_shared<Panel>(1.7 * x, -x), make_shared<Matte>(Vec3(0.08, 0.35, 0.6))},
          {make_shared<Panel>(1.99 * y, -y, Vec3(0.95, 1, 0.65)), make_shared<Lamp>()},
          {make_shared<Sphere>(Vec3(-0.8, 0.55, -0.4), 0.55),
           make_shared<Metal>(Vec3(0.95, 0.72, 0.35))},
          {make_shared<Sphere>(Vec3(0.75, 0.48, 0.3), 0.48), make_shared<Glass>()},
          {make_shared<Sphere>(Vec3(-0.15, 0.22, 0.65), 0.22), white}};
}

void bounce(const Scene& scene, Path& path, const Vec3& random) {
  Vec4 nearest(0, 0, 0, miss);
  Int which = -1;
  SH_NAME(nearest);
  SH_NAME(which);
  for (std::size_t i = 0; i < scene.size(); ++i) {
    const Vec4 hit = name_value(scene[i].first->intersect(path), "hit");
    SH_IF (hit.w() < nearest.w()) {
      nearest = hit;
      which = i;
    }
  }
  SH_IF (which < 0) {
    SH_BREAK;
  }
  const Vec3 normal = name_value(normalize(nearest.xyz()), "normal");
  path.origin += nearest.w() * path.direction;
  SH_SWITCH (which) {
    for (std::size_t i = 0; i < scene.size(); ++i) {
      SH_CASE (i) {
        scene[i].second->scatter(path, normal, random);
      }
    }
  }
  path.origin += skin * path.direction;
}

}  // namespace

int main(int argc, char** argv) {
  example::App app("path_tracer", "A progressive path tracer.", example::Kind::full_screen);
  int samples = 256, bounces = 6;
  app.add_flag("--samples", samples, 1, 100000, "Paths for each pixel");
  app.add_flag("--bounces", bounces, 1, 7, "The most surfaces on a path");
  return app.run(argc, argv, [&] {
    // Every pixel follows one evenly spread sequence, from a random start of its own.
    Uniform<Array<Vec3, 8>> sequence{"sequence"};
    const auto prepare = [&](int done) {
      const int primes[8][3] = {{2, 3, 5},    {7, 11, 13},  {17, 19, 23}, {29, 31, 37},
                                {41, 43, 47}, {53, 59, 61}, {67, 71, 73}, {79, 83, 89}};
      for (int i = 0; i < 8; ++i) {
        for (int c = 0; c < 3; ++c) sequence[i][c] = std::fmod(done * sqrt(primes[i][c]), 1.0);
      }
      example::show_progress(done, samples);
    };

    Uniform<Vec2> step_aside{"step_aside"};
    Uniform<Float> zoom{"zoom", 1.65};
    step_aside.range(-0.9, 0.9);
    zoom.range(1, 5);

    const Scene scene = room();
    const Program trace = fragment_shader([&](Vec2 uv) {
      const Vec2 size(app.width(), app.height()), pixel = floor(uv * size);
      const Vec2 screen = (pixel + sequence[0].xy() - size / 2) / size.y();
      Path path{Vec3(step_aside + Vec2(0, 1), 4.4), normalize(Vec3(screen, -zoom))};
      SH_NAME(pixel);
      SH_NAME(path.origin);
      SH_NAME(path.direction);
      SH_NAME(path.throughput);
      SH_NAME(path.radiance);
      SH_FOR (Int i = 1, i <= bounces, ++i) {
        bounce(scene, path, name_value(fract(hash(Vec3(pixel, i)) + sequence[i]), "random"));
      }
      return Vec4(path.radiance, 1);
    });
    const Texture2D sum = app.accumulate("trace", trace, samples, prepare);
    example::show_progress(samples, samples);

    return app.render("display", fragment_shader([&](Vec2 uv) {
                        const Vec4 total = texture(sum, uv);
                        return Vec4(shading::to_srgb(shading::aces(0.6 * total.rgb() / total.a())),
                                    1);
                      }));
  });
}
