layout(location = 0) in vec3 v_position;
layout(location = 1) in vec3 v_normal;
layout(location = 2) in vec3 v_to_eye;
layout(location = 3) in vec4 v_uvs;
layout(location = 4) in vec4 v_tangent;
layout(location = 5) in vec4 v_colour;
layout(location = 6) in float v_side;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D colour_map;
layout(binding = 1) uniform sampler2D finish_map;
layout(binding = 2) uniform sampler2D normal_map;
layout(binding = 3) uniform sampler2D occlusion_map;
layout(binding = 4) uniform sampler2D emission_map;
uniform vec3 light_position;
uniform vec3 light_colour;
uniform float exposure;

const vec4 colour_factor = vec4(0.9, 0.8, 0.7, 1);
const vec3 emission_factor = vec3(0.1, 0.2, 0.3);
const float metallic_factor = 0.7, roughness_factor = 0.6, normal_scale = 0.8, occlusion_strength = 0.9;

vec3 mapped_normal() {
  vec3 normal = normalize(v_normal);
  vec3 texel = 2.0 * texture(normal_map, v_uvs.xy).xyz - 1.0;
  vec2 lean = normal_scale * texel.xy;
  vec3 across = cross(normal, v_tangent.xyz);
  vec3 bitangent = across * inversesqrt(max(dot(across, across), 1e-30));
  mat3 frame = mat3(cross(bitangent, normal), bitangent, normal);
  return normalize(frame * vec3(lean.x, lean.y * v_tangent.w, texel.z));
}

vec3 lit(vec3 base, float roughness, float metallic, vec3 light, vec3 irradiance, vec3 normal, vec3 view) {
  normal = normalize(normal);
  return ggx_brdf(base, roughness, metallic, light, normal, normalize(view)) * irradiance *
         max(dot(normal, light), 0.0);
}

vec3 ambient(vec3 normal, vec3 view, vec3 base, float roughness, float metallic) {
  vec3 head_on = mix(vec3(0.04), base, metallic);
  vec3 glancing = fresnel(head_on, max(dot(normal, view), 0.0));
  float height = reflect(-view, normal).y, blur = 0.03 + 1.5 * roughness * roughness;
  vec3 mirrored = mix(vec3(0.07, 0.06, 0.05), vec3(0.5, 0.58, 0.72), smoothstep(-blur, blur, height));
  vec3 sky = mix(vec3(0.03, 0.025, 0.02), vec3(0.16, 0.2, 0.27), 0.5 + 0.5 * normal.y);
  return (1.0 - metallic) * base * sky + mix(glancing, head_on, roughness) * mirrored;
}

void main() {
  vec3 base = (colour_factor * v_colour * texture(colour_map, v_uvs.xy)).rgb;
  vec4 finish = texture(finish_map, v_uvs.xy);
  float roughness = clamp(roughness_factor * finish.g, 0.05, 1.0);
  float metallic = clamp(metallic_factor * finish.b, 0.0, 1.0);
  float open = 1.0 + occlusion_strength * (texture(occlusion_map, v_uvs.xy).r - 1.0);
  vec3 normal = (v_side >= 0.0 ? 1.0 : -1.0) * mapped_normal(), view = normalize(v_to_eye);
  vec3 offset = light_position - v_position;
  float nearness = inversesqrt(max(dot(offset, offset), 1e-12));
  vec3 light =
      lit(base, roughness, metallic, offset * nearness, 90.0 * light_colour * nearness * nearness, normal, view) +
      lit(base, roughness, metallic, normalize(vec3(1, 0.1, -0.6)), vec3(0.9, 1.3, 2), normal, view) +
      open * ambient(normal, view, base, roughness, metallic) +
      emission_factor * texture(emission_map, v_uvs.xy).rgb;
  colour = vec4(to_srgb(aces(exposure * light)), 1);
}
