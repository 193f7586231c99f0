// material.glsl in Shale. The declarations say what the renderer has, and C++'s `if` takes the
// place of the preprocessor.
#include "renderer/material.hpp"
#include "shale/resources.hpp"
#include "shale/shale.hpp"

namespace material {

using namespace shale;

struct Camera {
  Mat4 view_projection;
  Vec3 eye;
  Float time;
};
struct Fog {
  Vec3 colour;
  Float density;
};
struct Sun {
  Vec3 direction, colour;
};
struct Light {
  Vec3 position;
  Float range;
  Vec3 colour;
};

}  // namespace material

SH_STRUCT(material::Camera, view_projection, eye, time);
SH_STRUCT(material::Fog, colour, density);
SH_STRUCT(material::Sun, direction, colour);
SH_STRUCT(material::Light, position, range, colour);

namespace material {

struct Frame {
  Camera camera;
  Fog fog;
  Array<Sun, 3> suns;
  Vec2 tiling;
};
struct Draw {
  Mat3 basis;
  Vec3 origin;
  Float gloss;
  Vec3 tint;
  UInt first_light;
};

}  // namespace material

SH_STRUCT(material::Frame, camera, fog, suns, tiling);
SH_STRUCT(material::Draw, basis, origin, gloss, tint, first_light);

namespace material {
namespace {

struct Shaders {
  UniformBlock<Frame> frame{"frame", BindPoint{0, 0}};
  StorageBuffer<const Light> lights{"lights", BindPoint{0, 1}};
  Texture2D albedo{"albedo", BindPoint{1, 0}}, mask{"mask", BindPoint{1, 1}};
  SamplerState filtered{"filtered", BindPoint{1, 4}}, blocky{"blocky", BindPoint{1, 5}};
  PushConstants<Draw> draw{"draw"};
  SpecConstant<Int> sun_count{"sun_count", 1, 7};

  [[nodiscard]] Program vertex(renderer::Permutation with) const {
    return vertex_shader([&](Vec3 p, Vec3 normal, Vec2 uv) {
      if (with.ripple) p += 0.07 * sin(50.265482 * uv.x() + frame.camera.time) * normal;
      const Vec3 world = draw.basis * p + draw.origin;
      return std::tuple{frame.camera.view_projection * Vec4(world, 1), world, draw.basis * normal,
                        uv * frame.tiling};
    });
  }

  [[nodiscard]] Program fragment(renderer::Permutation with) const {
    return fragment_shader([&](Vec3 position, Vec3 normal, Vec2 uv) {
      Vec3 base = draw.tint;
      if (with.albedo_map) base *= texture(albedo.with(filtered), uv).rgb();
      if (with.cutout) {
        SH_IF (texture(mask.with(blocky), uv).r() < 0.5) discard();
      }
      const Vec3 n = normalize(normal), v = normalize(frame.camera.eye - position);
      const auto reflected = [&](const Vec3& l) {
        const Float highlight = pow(max(dot(n, normalize(l + v)), 0), draw.gloss);
        return (base + highlight) * max(dot(n, l), 0);
      };
      Vec3 colour = 0.2 * frame.fog.colour * base;
      SH_FOR (Int i = 0, i < sun_count, ++i) {
        colour += frame.suns[i].colour * reflected(frame.suns[i].direction);
      }
      if (with.point_lights) {
        SH_FOR (UInt i = draw.first_light, i < lights.size(), ++i) {
          const Vec3 to_light = lights[i].position - position;
          const Float fade = max(1 - length(to_light) / lights[i].range, 0);
          colour += fade * fade * lights[i].colour * reflected(normalize(to_light));
        }
      }
      if (with.fog) {
        const Float depth = frame.fog.density * distance(frame.camera.eye, position);
        colour = mix(frame.fog.colour, colour, exp(-depth * depth));
      }
      return Vec4(sqrt(colour), 1);
    });
  }
};

}  // namespace
}  // namespace material

renderer::Material renderer::shale_material(Permutation with) {
  const material::Shaders shaders;
  const shale::ShaderPair compiled =
      compile(shaders.vertex(with), shaders.fragment(with), shale::Target::spirv_vulkan);
  return {compiled.vertex.words(), compiled.fragment.words()};
}
