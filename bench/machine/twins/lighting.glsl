// shale/shading.hpp, for the twins that light a surface.
const float pi = 3.14159265;

vec3 fresnel(vec3 head_on, float cosine) {
  float x = clamp(1.0 - cosine, 0.0, 1.0), squared = x * x;
  return head_on + (1.0 - head_on) * (squared * squared * x);
}

vec3 ggx_brdf(vec3 base, float roughness, float metallic, vec3 light, vec3 normal, vec3 view) {
  vec3 sum = light + view;
  vec3 halfway = sum * inversesqrt(max(dot(sum, sum), 1e-12));
  float n_l = max(dot(normal, light), 1e-6), n_v = max(dot(normal, view), 1e-6);
  float n_h = clamp(dot(normal, halfway), 0.0, 1.0);
  float alpha = max(roughness * roughness, 0.002), alpha2 = alpha * alpha;
  float spread = (1.0 - n_h * n_h) + n_h * n_h * alpha2;
  float distribution = alpha2 / (pi * spread * spread);
  float visibility =
      0.5 / (n_l * sqrt(mix(n_v * n_v, 1.0, alpha2)) + n_v * sqrt(mix(n_l * n_l, 1.0, alpha2)));
  vec3 coat = vec3(0.04);
  vec3 specular = fresnel(mix(coat, base, metallic), dot(light, halfway));
  vec3 through = (1.0 - fresnel(coat, n_l)) * (1.0 - fresnel(coat, n_v)) * (1.0 - metallic);
  return base * (1.0 / pi) * through + specular * (distribution * visibility);
}

vec3 aces(vec3 colour) {
  vec3 c = clamp(colour, 0.0, 8.0);
  return clamp(c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14), 0.0, 1.0);
}

vec3 to_srgb(vec3 linear) {
  vec3 c = clamp(linear, 0.0, 1.0);
  return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThanEqual(c, vec3(0.0031308)));
}
