// The material that the renderer was written for. VERTEX chooses the stage, and five more macros
// the permutation. scene.hpp has the C++ side of these structs.

struct Camera { mat4 view_projection; vec3 eye; float time; };
struct Fog { vec3 colour; float density; };
struct Sun { vec3 direction; vec3 colour; };
struct Light { vec3 position; float range; vec3 colour; };

layout(std140, set = 0, binding = 0) uniform Frame {
  Camera camera;
  Fog fog;
  Sun suns[3];
  vec2 tiling;
} frame;
layout(std430, set = 0, binding = 1) readonly buffer Lights { Light lights[]; };
layout(set = 1, binding = 0) uniform texture2D albedo;
layout(set = 1, binding = 1) uniform texture2D mask;
layout(set = 1, binding = 4) uniform sampler filtered;
layout(set = 1, binding = 5) uniform sampler blocky;
layout(push_constant) uniform Draw {
  mat3 basis;
  vec3 origin;
  float gloss;
  vec3 tint;
  uint first_light;
} draw;
layout(constant_id = 7) const int sun_count = 1;

#if VERTEX

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec2 tiled_uv;

void main() {
  vec3 p = position;
#if RIPPLE
  p += 0.07 * sin(50.265482 * uv.x + frame.camera.time) * normal;
#endif
  world_position = draw.basis * p + draw.origin;
  world_normal = draw.basis * normal;
  tiled_uv = uv * frame.tiling;
  gl_Position = frame.camera.view_projection * vec4(world_position, 1.0);
}

#else

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

vec3 reflected(vec3 base, vec3 n, vec3 v, vec3 l) {
  float highlight = pow(max(dot(n, normalize(l + v)), 0.0), draw.gloss);
  return (base + highlight) * max(dot(n, l), 0.0);
}

void main() {
  vec3 base = draw.tint;
#if ALBEDO_MAP
  base *= texture(sampler2D(albedo, filtered), uv).rgb;
#endif
#if CUTOUT
  if (texture(sampler2D(mask, blocky), uv).r < 0.5) discard;
#endif
  vec3 n = normalize(normal);
  vec3 v = normalize(frame.camera.eye - position);
  vec3 colour = 0.2 * frame.fog.colour * base;
  for (int i = 0; i < sun_count; ++i)
    colour += frame.suns[i].colour * reflected(base, n, v, frame.suns[i].direction);
#if POINT_LIGHTS
  for (uint i = draw.first_light; i < uint(lights.length()); ++i) {
    vec3 to_light = lights[i].position - position;
    float fade = max(1.0 - length(to_light) / lights[i].range, 0.0);
    colour += fade * fade * lights[i].colour * reflected(base, n, v, normalize(to_light));
  }
#endif
#if FOG
  float depth = frame.fog.density * distance(frame.camera.eye, position);
  colour = mix(frame.fog.colour, colour, exp(-depth * depth));
#endif
  result = vec4(sqrt(colour), 1.0);
}

#endif
