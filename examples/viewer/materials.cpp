#include "viewer/materials.hpp"

#include "shale/noise.hpp"
#include "shale/shading.hpp"

namespace viewer {
namespace {

using namespace shale;

/// Records `radiance`, which takes a Point, and develops its result for the screen.
template <class Radiance>
Material material(const Studio& studio, const char* name, const Radiance& radiance) {
  return {name, record([&](Vec3 position, Vec3 normal, Vec3 view, Vec2 uv) {
            return studio.developed(radiance(Point{position, normal, view, uv}));
          })};
}

Material ggx(const Studio& studio) {
  const Uniform<Vec3> colour{"colour", Vec3(0.6, 0.07, 0.03)};
  const auto roughness = slider("roughness", 0.3, 0.05, 1), metallic = slider("metallic", 0, 0, 1);
  return material(studio, "ggx", [&](const Point& at) {
    return studio.lit(at, shading::ggx(), colour, roughness, metallic);
  });
}

Material blinn_phong(const Studio& studio) {
  const Uniform<Vec3> colour{"colour", Vec3(0.03, 0.25, 0.3)};
  const auto specular = slider("specular", 0.08, 0, 1), shininess = slider("shininess", 80, 1, 400);
  return material(studio, "blinn-phong", [&](const Point& at) {
    return studio.lit(at, shading::blinn_phong(), colour, Vec3(specular), shininess);
  });
}

Material brushed(const Studio& studio) {
  const Uniform<Vec3> colour{"colour", Vec3(0.9, 0.6, 0.25)};
  Uniform<Vec2> shininess{"shininess", Vec2(4, 150)};
  shininess.range(1, 400);
  return material(studio, "brushed", [&](const Point& at) {
    const Vec3 around = cross(at.normal, Vec3(0.01, 0.02, 1));
    return studio.lit(at, shading::ashikhmin_shirley(), 0.25 * colour, 0.7 * colour, shininess,
                      around);
  });
}

Material gooch(const Studio& studio) {
  const Uniform<Vec3> cool{"cool_colour", Vec3(0.02, 0.05, 0.3)};
  const Uniform<Vec3> warm{"warm_colour", Vec3(0.6, 0.4, 0.05)};
  const Uniform<Boolean> outline{"outline", true};
  return material(studio, "gooch", [&](const Point& at) {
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
  return material(studio, "marble", [&](const Point& at) {
    const Vec3 p = scale * at.position;
    const Float band = sin(2 * (p.x() + p.y()) + swirl * noise::turbulence(noise::perlin, p, 4));
    return studio.lit(at, shading::ggx(), mix(vein, colour, sqrt(abs(band))), 0.2, 0.0);
  });
}

Material hammered(const Studio& studio) {
  const Uniform<Vec3> colour{"colour", Vec3(0.9, 0.45, 0.28)};
  const auto scale = slider("scale", 12, 2, 40), depth = slider("depth", 0.15, 0, 0.6);
  return material(studio, "hammered", [&](Point at) {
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
  return material(studio, "textured", [&](const Point& at) {
    const Vec3 albedo = shading::from_srgb(texture(image, at.uv * Vec2(repeat)).rgb());
    return studio.lit(at, shading::ggx(), albedo, roughness, 0.0);
  });
}

}  // namespace

std::vector<Material> make_materials(const Studio& studio, const Texture2D& image) {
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
