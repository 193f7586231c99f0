layout(local_size_x = 16, local_size_y = 16) in;
shared uint extremes[2], bits[64];

vec2 slopes(float corner) {
  return (2.0 * (vec2(gl_WorkGroupID.xy) + corner) * 16.0 / view.pixels - 1.0) * view.spread;
}

void main() {
  uint own = gl_LocalInvocationIndex;
  if (own < 2u) extremes[own] = 0u;
  if (own < 64u) bits[own] = 0u;
  groupMemoryBarrier(); barrier();
  float depth = surface_at(ivec2(gl_GlobalInvocationID.xy)).depth;
  if (depth > 0.0) {
    atomicMax(extremes[0], ~floatBitsToUint(depth));
    atomicMax(extremes[1], floatBitsToUint(depth));
  }
  groupMemoryBarrier(); barrier();

  vec2 low = slopes(0.0), high = slopes(1.0);
  float nearest = uintBitsToFloat(~extremes[0]), furthest = uintBitsToFloat(extremes[1]);
  for (uint i = own; i < uint(lights.length()) && furthest > 0.0; i += 256u) {
    Light light = lights[i];
    vec4 seen = view.to_view * vec4(light.position, 1);
    float ahead = -seen.z;
    vec2 outside = max((low * ahead - seen.xy) / sqrt(1.0 + low * low),
                       (seen.xy - high * ahead) / sqrt(1.0 + high * high));
    if (max(max(outside.x, outside.y), max(nearest - ahead, ahead - furthest)) < light.reach) {
      if (i / 32u < 64u) atomicOr(bits[i / 32u], 1u << (i % 32u));
    }
  }
  groupMemoryBarrier(); barrier();

  if (int(own) < words) {
    int at = first_word(ivec2(gl_WorkGroupID.xy)) + int(own);
    if (uint(at) < uint(tiles.length())) tiles[at] = bits[own];
  }
}
