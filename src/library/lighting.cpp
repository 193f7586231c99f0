// Reflectance functions, and the lights and surfaces as programs.
#include <numbers>

#include "library/named_call.hpp"
#include "shale/algebra.hpp"
#include "shale/shading.hpp"

namespace shale::shading {

namespace {

constexpr double pi = std::numbers::pi;
/// Keeps a divisor, or the base of a power, above zero.
constexpr double tiny = 1e-6;

Float cosine_between(const Vec3& a, const Vec3& b) { return max(dot(a, b), tiny); }

/// Zero, and not NaN, where the light is exactly opposite the eye.
Vec3 halfway(const Vec3& light, const Vec3& view) {
  const Vec3 sum = light + view;
  return name_value(sum * inversesqrt(max(dot(sum, sum), tiny * tiny)), "halfway");
}

Float fifth_power(const Float& x) {
  const Float squared = x * x;
  return squared * squared * x;
}

template <class Body>
Program light_program(const std::vector<std::string>& inputs, const Body& body) {
  return name_outputs(name_inputs(record(body), inputs), {"light", "irradiance"});
}

std::tuple<Vec3, Vec3> from_point(const Vec3& source, const Vec3& intensity, const Vec3& position) {
  const Vec3 offset = source - position;
  const Float nearness = inversesqrt(max(dot(offset, offset), tiny * tiny));
  return {offset * nearness, intensity * nearness * nearness};
}

/// Declares the inputs that follow a surface's parameters, and the output that `brdf` gives.
template <class Brdf>
void reflect_light(const Brdf& brdf) {
  const auto light = input<Vec3>("light");
  const auto irradiance = input<Vec3>("irradiance");
  const Vec3 normal = normalize(input<Vec3>("normal"));
  const Vec3 view = normalize(input<Vec3>("view"));
  output("colour", brdf(Directions{light, normal, view}) * irradiance * max(dot(normal, light), 0));
}

template <class Brdf>
Program glossy_surface(const Brdf& brdf) {
  return record([&] {
    const auto diffuse = input<Vec3>("diffuse");
    const auto specular = input<Vec3>("specular");
    const auto shininess = input<Float>("shininess");
    reflect_light([&](const Directions& d) { return brdf(diffuse, specular, shininess, d); });
  });
}

Vec3 fresnel_body(const Vec3& head_on, const Float& cosine) {
  SH_NAME(head_on);
  SH_NAME(cosine);
  return head_on + (1 - head_on) * fifth_power(saturate(1 - cosine));
}

Vec3 blinn_phong_body(const Vec3& diffuse, const Vec3& specular, const Float& shininess,
                      const Vec3& light, const Vec3& normal, const Vec3& view) {
  SH_NAME(diffuse);
  SH_NAME(specular);
  SH_NAME(shininess);
  SH_NAME(light);
  SH_NAME(normal);
  SH_NAME(view);
  // The exact factor. The usual (n + 8) / 8 pi reflects up to 8% more than it receives.
  const Float scale =
      (shininess + 2) * (shininess + 4) / (8 * pi * (exp2(-0.5 * shininess) + shininess));
  const Float lobe = pow(cosine_between(normal, halfway(light, view)), shininess);
  SH_NAME(scale);
  SH_NAME(lobe);
  return lambert_brdf(diffuse) + specular * (scale * lobe);
}

Vec3 ggx_body(const Vec3& base_colour, const Float& roughness, const Float& metallic,
              const Vec3& light, const Vec3& normal, const Vec3& view) {
  SH_NAME(base_colour);
  SH_NAME(roughness);
  SH_NAME(metallic);
  SH_NAME(light);
  SH_NAME(normal);
  SH_NAME(view);
  const Vec3 half = halfway(light, view);
  const Float n_l = cosine_between(normal, light);
  const Float n_v = cosine_between(normal, view);
  const Float n_h = saturate(dot(normal, half));
  // A perfect mirror would show a point light as an infinitely bright point.
  const Float alpha = max(roughness * roughness, 0.002), alpha2 = alpha * alpha;

  const Float spread = (1 - n_h * n_h) + n_h * n_h * alpha2;
  const Float distribution = alpha2 / (pi * spread * spread);
  // Smith's height-correlated masking, with Cook and Torrance's 4 n.l n.v divided out.
  const Float visibility =
      0.5 / (n_l * sqrt(mix(n_v * n_v, 1, alpha2)) + n_v * sqrt(mix(n_l * n_l, 1, alpha2)));
  const Vec3 coat(0.04);
  const Vec3 specular = fresnel(mix(coat, base_colour, metallic), dot(light, half));
  // Diffuse light passes the coat on the way in and on the way out, which keeps it reciprocal.
  const Vec3 through = (1 - fresnel(coat, n_l)) * (1 - fresnel(coat, n_v)) * (1 - metallic);
  SH_NAME(n_l);
  SH_NAME(n_v);
  SH_NAME(alpha);
  SH_NAME(alpha2);
  SH_NAME(spread);
  SH_NAME(distribution);
  SH_NAME(visibility);
  SH_NAME(specular);
  SH_NAME(through);
  return lambert_brdf(base_colour) * through + specular * (distribution * visibility);
}

Vec3 ashikhmin_shirley_body(const Vec3& diffuse, const Vec3& specular, const Vec2& shininess,
                            const Vec3& tangent, const Vec3& light, const Vec3& normal,
                            const Vec3& view) {
  SH_NAME(diffuse);
  SH_NAME(specular);
  SH_NAME(shininess);
  SH_NAME(tangent);
  SH_NAME(light);
  SH_NAME(normal);
  SH_NAME(view);
  const Vec3 half = halfway(light, view);
  const Float n_l = cosine_between(normal, light);
  const Float n_v = cosine_between(normal, view);
  const Float l_h = cosine_between(light, half);

  const Vec3 local = half * tangent_frame(normal, tangent);
  const Vec2 sideways = local.xy() * local.xy();
  const Float exponent = dot(shininess, sideways) / max(sideways.x() + sideways.y(), tiny * tiny);
  const Float lobe = sqrt((shininess.x() + 1) * (shininess.y() + 1)) * (0.125 / pi) *
                     pow(max(local.z(), tiny), exponent) / (l_h * max(n_l, n_v));
  const Float through = (1 - fifth_power(1 - 0.5 * n_l)) * (1 - fifth_power(1 - 0.5 * n_v));
  SH_NAME(n_l);
  SH_NAME(n_v);
  SH_NAME(l_h);
  SH_NAME(local);
  SH_NAME(exponent);
  SH_NAME(lobe);
  SH_NAME(through);
  return diffuse * (1 - specular) * (28 / (23 * pi) * through) + fresnel(specular, l_h) * lobe;
}

}  // namespace

Vec3 fresnel(const Vec3& head_on, const Float& cosine) {
  return detail::named_call<fresnel_body>("fresnel", head_on, cosine);
}

Vec3 lambert_brdf(const Vec3& diffuse) { return diffuse * (1 / pi); }

Vec3 phong_brdf(const Vec3& diffuse, const Vec3& specular, const Float& shininess,
                const Directions& directions) {
  const Vec3 mirrored = reflect(-directions.light, directions.normal);
  const Float lobe = pow(cosine_between(mirrored, directions.view), shininess);
  return lambert_brdf(diffuse) + specular * ((shininess + 2) * (0.5 / pi) * lobe);
}

Vec3 blinn_phong_brdf(const Vec3& diffuse, const Vec3& specular, const Float& shininess,
                      const Directions& directions) {
  return detail::named_call<blinn_phong_body>("blinn_phong_brdf", diffuse, specular, shininess,
                                              directions.light, directions.normal, directions.view);
}

Vec3 ggx_brdf(const Vec3& base_colour, const Float& roughness, const Float& metallic,
              const Directions& directions) {
  return detail::named_call<ggx_body>("ggx_brdf", base_colour, roughness, metallic,
                                      directions.light, directions.normal, directions.view);
}

Vec3 ashikhmin_shirley_brdf(const Vec3& diffuse, const Vec3& specular, const Vec2& shininess,
                            const Vec3& tangent, const Directions& directions) {
  return detail::named_call<ashikhmin_shirley_body>("ashikhmin_shirley_brdf", diffuse, specular,
                                                    shininess, tangent, directions.light,
                                                    directions.normal, directions.view);
}

Program point_light() {
  return light_program({"light_position", "intensity", "position"}, from_point);
}

Program directional_light() {
  return light_program({"light_direction", "intensity", "position"},
                       [](const Vec3& direction, const Vec3& intensity, const Vec3& /*position*/) {
                         return std::tuple{-normalize(direction), intensity};
                       });
}

Program spot_light() {
  return light_program(
      {"light_position", "light_direction", "inner_angle", "outer_angle", "intensity", "position"},
      [](const Vec3& source, const Vec3& direction, const Float& inner, const Float& outer,
         const Vec3& intensity, const Vec3& position) {
        const auto [light, irradiance] = from_point(source, intensity, position);
        const Float edge = cos(outer);
        // smoothstep is undefined for equal edges, which is how a hard cone is asked for.
        const Float inside =
            smoothstep(edge, max(cos(inner), edge + tiny), -dot(light, normalize(direction)));
        return std::tuple{light, irradiance * inside};
      });
}

Program lambert() {
  return record([] {
    const auto diffuse = input<Vec3>("diffuse");
    reflect_light([&](const Directions& /*directions*/) { return lambert_brdf(diffuse); });
  });
}

Program phong() { return glossy_surface(phong_brdf); }

Program blinn_phong() { return glossy_surface(blinn_phong_brdf); }

Program gooch() {
  const auto shade = [](const Vec3& cool, const Vec3& warm, const Vec3& light,
                        const Vec3& irradiance, const Vec3& normal, const Vec3& /*view*/) {
    const Float facing = 0.5 + 0.5 * dot(normalize(normal), light);
    // An irradiance of pi is what brings a white Lambert surface to 1.
    return mix(cool, warm, facing * saturate(irradiance * (1 / pi)));
  };
  return name_outputs(
      name_inputs(record(shade), {"cool", "warm", "light", "irradiance", "normal", "view"}),
      {"colour"});
}

Program ggx() {
  return record([] {
    const auto base_colour = input<Vec3>("base_colour");
    const auto roughness = input<Float>("roughness");
    const auto metallic = input<Float>("metallic");
    reflect_light(
        [&](const Directions& d) { return ggx_brdf(base_colour, roughness, metallic, d); });
  });
}

Program ashikhmin_shirley() {
  return record([] {
    const auto diffuse = input<Vec3>("diffuse");
    const auto specular = input<Vec3>("specular");
    const auto shininess = input<Vec2>("shininess");
    const auto tangent = input<Vec3>("tangent");
    reflect_light([&](const Directions& d) {
      return ashikhmin_shirley_brdf(diffuse, specular, shininess, tangent, d);
    });
  });
}

Program illuminate(const Program& surface, const std::vector<Program>& lights, CallSite site) {
  if (lights.empty()) shale::detail::fail_at(site, "illuminate needs at least one light");
  const Program add =
      name_outputs(record([](const Vec3& a, const Vec3& b) { return a + b; }), {"colour"});
  Program sum = connect_by_name(lights.front(), surface, site);
  for (std::size_t i = 1; i < lights.size(); ++i) {
    sum = connect(combine_by_name(sum, connect_by_name(lights[i], surface, site), site), add, site);
  }
  return sum;
}

}  // namespace shale::shading
