#include "viewer/surface_shader.hpp"

namespace viewer {
namespace {

using namespace shale;

/// A map that is absent is white, which the optimizer then multiplies away.
Vec4 read(const std::optional<Map>& map, const Varyings& in) {
  if (!map) return Vec4(1);
  const Vec3 uv(map->uses_second_uv ? Vec2(in.uvs.zw()) : Vec2(in.uvs.xy()), 1);
  return texture(map->texture,
                 map->transform == glm::mat3(1) ? Vec2(uv) : Vec2(from_glm(map->transform) * uv));
}

Vec3 normal_of(const Surface& surface, const Varyings& in) {
  const Vec3 normal = normalize(in.normal);
  if (!surface.normal_map) return in.side * normal;
  const Vec3 texel = 2 * read(surface.normal_map, in).xyz() - 1;
  const Vec2 lean = surface.normal_scale * texel.xy();
  const Mat3 frame = shading::tangent_frame(normal, in.tangent.xyz());
  return in.side * normalize(frame * Vec3(lean.x(), lean.y() * in.tangent.w(), texel.z()));
}

/// What is reflected of the studio's sky. A metal shows nothing else, so in a mirror that sky has a
/// horizon, which blurs as the surface roughens.
Vec3 ambient(const Point& at, const Vec3& colour, const Float& roughness, const Float& metallic) {
  const Vec3 head_on = mix(Vec3(0.04), colour, metallic);
  const Vec3 glancing = shading::fresnel(head_on, max(dot(at.normal, at.view), 0));
  const Float height = reflect(-at.view, at.normal).y(), blur = 0.03 + 1.5 * roughness * roughness;
  const Vec3 mirrored =
      mix(Vec3(0.07, 0.06, 0.05), Vec3(0.5, 0.58, 0.72), smoothstep(-blur, blur, height));
  return (1 - metallic) * colour * Studio::sky(at.normal) +
         mix(glancing, head_on, roughness) * mirrored;
}

}  // namespace

Program surface_shader(const Studio& studio, const Surface& surface) {
  return record([&](Varyings in) {
    const Vec4 colour = from_glm(surface.colour) * in.colour * read(surface.colour_map, in);
    if (surface.is_unlit) return Vec4(shading::to_srgb(colour.rgb()), colour.a());
    const Vec4 finish = read(surface.metallic_roughness_map, in);
    // A perfect mirror would show a point light at no pixel.
    const Float roughness = clamp(surface.roughness * finish.g(), 0.05, 1);
    const Float metallic = clamp(surface.metallic * finish.b(), 0, 1);
    const Float open = 1 + surface.occlusion_strength * (read(surface.occlusion_map, in).r() - 1);
    const Point at{in.position, normal_of(surface, in), normalize(in.to_eye), in.uvs.xy()};
    const Vec3 light = studio.under_lamps(at, shading::ggx(), colour.rgb(), roughness, metallic) +
                       open * ambient(at, colour.rgb(), roughness, metallic) +
                       from_glm(surface.emission) * read(surface.emission_map, in).rgb();
    return Vec4(studio.developed(light), colour.a());
  });
}

Program plain_shader(const Program& shade) {
  return record([&](Varyings in) {
    return Vec4(shade.call<Vec3>(in.position, in.side * normalize(in.normal), normalize(in.to_eye),
                                 in.uvs.xy()),
                1);
  });
}

}  // namespace viewer
