// What the deferred renderer's two twins share.
struct Light { vec3 position; float reach; uint look; float power; };
struct Surface { vec3 colour, normal; float roughness, metallic, glow, depth; };

layout(binding = 0) uniform usampler2D g_buffer;
layout(std140, binding = 1) uniform View { mat4 to_view, to_world, projection; vec2 spread, pixels; } view;
layout(std430, binding = 2) readonly buffer Lights { Light lights[]; };
layout(std430, binding = 3) buffer Tiles { uint tiles[]; };
const int words = 8;

Surface surface_at(ivec2 pixel) {
  uvec4 bits = texelFetch(g_buffer, clamp(pixel, ivec2(0), ivec2(view.pixels) - 1), 0);
  vec4 paint = unpackUnorm4x8(bits.x);
  vec2 p = unpackSnorm2x16(bits.y), kind = unpackHalf2x16(bits.z);
  float z = 1.0 - abs(p.x) - abs(p.y);
  vec2 unfolded = z < 0.0 ? (1.0 - abs(p.yx)) * (2.0 * step(0.0, p) - 1.0) : p;
  return Surface(paint.rgb * paint.rgb, normalize(vec3(unfolded, z)), paint.a, kind.x, kind.y,
                 uintBitsToFloat(bits.w));
}

int first_word(ivec2 tile) { return (tile.y * ((int(view.pixels.x) + 15) / 16) + tile.x) * words; }
