#include "viewer/materials.hpp"

#include "shale/noise.hpp"
#include "shale/shading.hpp"

namespace viewer {
namespace {

using namespace shale;

Uniform<Float> slider(const char* name, double initial, double low, double high) {
  Uniform<Float> uniform{name, initial};
  uniform.range(low, high);
  return uniform;
}

/// Where a surface is shaded.
struct Point {
  Vec3 position, normal, view;
  Vec2 uv;
};

/// The lighting that the shaders share: a key light that the user moves, a rim light and a sky.
class Studio {
 public:
  Studio() { position_.range(-6, 6); }

  /// One of the library's surfaces, with its parameters, under the key light alone.
  template <class... Parameters>
  Vec3 under_key(const Point& at, const Program& surface, const Parameters&... parameters) const {
    const auto [light, irradiance] =
        shading::point_light().call<std::tuple<Vec3, Vec3>>(position_, 90 * colour_, at.position);
    return surface.call<Vec3>(parameters..., light, irradiance, at.normal, at.view);
  }

  template <class... Parameters>
  Vec3 lit(const Point& at, const Program& surface, const Vec3& albedo,
           const Parameters&... parameters) const {
    const Vec3 rim = surface.call<Vec3>(albedo, parameters..., normalize(Vec3(1, 0.1, -0.6)),
                                        Vec3(0.9, 1.3, 2), at.normal, at.view);
    const Vec3 sky = mix(Vec3(0.03, 0.025, 0.02), Vec3(0.16, 0.2, 0.27), 0.5 + 0.5 * at.normal.y());
    return under_key(at, surface, albedo, parameters...) + rim + sky * albedo;
  }

  /// Records `radiance`, which takes a Point, and develops its result for the screen.
  template <class Radiance>
  Material material(const char* name, const Radiance& radiance) const {
    return {name, record([&](Vec3 position, Vec3 normal, Vec3 view, Vec2 uv) {
              const Vec3 light = radiance(Point{position, normal, view, uv});
              return shading::to_srgb(shading::aces(exposure_ * light));
            })};
  }

 private:
  Uniform<Vec3> position_{"light", Vec3(-2, 3.5, 3.5)},
      colour_{"light_colour", Vec3(1, 0.93, 0.82)};
  Uniform<Float> exposure_ = slider("exposure", 0.8, 0, 3);
};

Material ggx(const Studio& studio) {
  const Uniform<Vec3> colour{"colour", Vec3(0.6, 0.07, 0.03)};
  const auto roughness = slider("roughness", 0.3, 0.05, 1), metallic = slider("metallic", 0, 0, 1);
  return studio.material("ggx", [&](const Point& at) {
    return studio.lit(at, shading::ggx(), colour, roughness, metallic);
  });
}

Material blinn_phong(const Studio& studio) {
  const Uniform<Vec3> colour{"colour", Vec3(0.03, 0.25, 0.3)};
  const auto specular = slider("specular", 0.08, 0, 1), shininess = slider("shininess", 80, 1, 400);
  return studio.material("blinn-phong", [&](const Point& at) {
    return studio.lit(at, shading::blinn_phong(), colour, Vec3(specular), shininess);
  });
}

Material brushed(const Studio& studio) {
  const Uniform<Vec3> colour{"colour", Vec3(0.9, 0.6, 0.25)};
  Uniform<Vec2> shininess{"shininess", Vec2(4, 150)};
  shininess.range(1, 400);
  return studio.material("brushed", [&](const Point& at) {
    const Vec3 around = cross(at.normal, Vec3(0.01, 0.02, 1));
    return studio.lit(at, shading::ashikhmin_shirley(), 0.25 * colour, 0.7 * colour, shininess,
                      around);
  });
}

Material gooch(const Studio& studio) {
  const Uniform<Vec3> cool{"cool_colour", Vec3(0.02, 0.05, 0.3)};
  const Uniform<Vec3> warm{"warm_colour", Vec3(0.6, 0.4, 0.05)};
  const Uniform<Boolean> outline{"outline", true};
  return studio.material("gooch", [&](const Point& at) {
    Vec3 colour = studio.under_key(at, shading::gooch(), cool, warm);
    SH_IF (outline) {
      colour *= smoothstep(0.25, 0.35, dot(at.normal, at.view));
    }
    return colour;
  });
}

Material marble(const Studio& studio) {
  const Uniform<Vec3> colour{"colour", Vec3(0.75, 0.72, 0.66)};
  const Uniform<Vec3> vein{"vein_colour", Vec3(0.02, 0.08, 0.07)};
  const auto scale = slider("scale", 2, 0.5, 8), swirl = slider("swirl", 9, 0, 20);
  return studio.material("marble", [&](const Point& at) {
    const Vec3 p = scale * at.position;
    const Float band = sin(2 * (p.x() + p.y()) + swirl * noise::turbulence(noise::perlin, p, 4));
    return studio.lit(at, shading::ggx(), mix(vein, colour, sqrt(abs(band))), 0.2, 0.0);
  });
}

Material hammered(const Studio& studio) {
  const Uniform<Vec3> colour{"colour", Vec3(0.9, 0.45, 0.28)};
  const auto scale = slider("scale", 12, 2, 40), depth = slider("depth", 0.15, 0, 0.6);
  return studio.material("hammered", [&](Point at) {
    const auto height = [](const Vec3& p) { return noise::simplex(p); };
    at.normal =
        shading::bump(at.normal, depth / 2 * shading::gradient(height, scale * at.position, 0.02));
    return studio.lit(at, shading::ggx(), colour, 0.4, 0.85);
  });
}

Material textured(const Studio& studio, const Texture2D& image) {
  Uniform<IVec2> repeat{"repeat", IVec2(1)};
  repeat.range(1, 16);
  const auto roughness = slider("roughness", 0.4, 0.05, 1);
  return studio.material("textured", [&](const Point& at) {
    const Vec3 albedo = shading::from_srgb(texture(image, at.uv * Vec2(repeat)).rgb());
    return studio.lit(at, shading::ggx(), albedo, roughness, 0.0);
  });
}

}  // namespace

std::vector<Material> make_materials(const Texture2D& image) {
  const Studio studio;
  // The last two show a mesh's or an image's own data, with no lighting.
  return {ggx(studio),
          blinn_phong(studio),
          brushed(studio),
          gooch(studio),
          marble(studio),
          hammered(studio),
          textured(studio, image),
          {"unlit", record([&](Vec3, Vec3, Vec3, Vec2 uv) { return Vec3(texture(image, uv)); })},
          {"normals", record([](Vec3, Vec3 normal, Vec3, Vec2) { return 0.5 + 0.5 * normal; })}};
}

}  // namespace viewer
