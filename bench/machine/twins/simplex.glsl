// A loop is marked [[unroll]] where the other twin has a C++ loop, which recording unrolls.
#extension GL_EXT_control_flow_attributes : require

// shale/noise.hpp, for the twins that have noise.
const float period = 4096.0;

vec4 permute(vec4 sum) {
  vec4 k = fract(sum);
  return fract(fract(k * 1594.0 + 2531.0 / period) * (k * period));
}

vec4 absorb(vec4 state, vec4 whole) {
  vec4 mixed = permute(state + whole * (1.0 / period)) * 64.0;
  vec4 low_half = fract(mixed);
  return low_half + (mixed - low_half) * (1.0 / period);
}

vec4 states_of(vec4 x, vec4 y) { return absorb(absorb(vec4(1237.0 / period), x), y); }
vec4 gradient(vec4 states, float channel) { return permute(states + channel / period) - (0.5 - 0.5 / period); }

vec4 falloff(vec4 squared_distance) {
  vec4 t = max(0.5 - squared_distance, 0.0);
  t *= t;
  return t * t;
}

float simplex(vec2 p) {
  const float skew = 0.36602540378, unskew = 0.21132486541;
  vec2 base = floor(p + (p.x + p.y) * skew);
  vec2 inside = p - base + (base.x + base.y) * unskew;
  float x_first = step(inside.y, inside.x);
  vec4 i = vec4(0, x_first, 1, 0), j = vec4(0, 1.0 - x_first, 1, 0), shift = vec4(0, 1, 2, 0) * unskew;
  vec4 x = inside.x - i + shift, y = inside.y - j + shift;
  vec4 states = states_of(base.x + i, base.y + j);
  vec4 gx = gradient(states, 0.0), gy = gradient(states, 709.0);
  vec4 ramp = (gx * x + gy * y) * inversesqrt(gx * gx + gy * gy);
  return 99.0 * dot(falloff(x * x + y * y).xyz, ramp.xyz);
}

float simplex(vec3 p) {
  vec3 base = floor(p + dot(p, vec3(1.0 / 3.0)));
  vec3 inside = p - base + dot(base, vec3(1.0 / 6.0));
  vec3 wins = step(inside.yzz, inside.xyx);
  vec3 rank = vec3(wins.x + wins.z, 1.0 - wins.x + wins.y, 2.0 - wins.y - wins.z);
  const vec4 needed = vec4(2.5, 1.5, 0.5, -0.5), shift = vec4(0, 1, 2, 3) * (1.0 / 6.0);
  vec4 i = step(needed, rank.xxxx), j = step(needed, rank.yyyy), k = step(needed, rank.zzzz);
  vec4 x = inside.x - i + shift, y = inside.y - j + shift, z = inside.z - k + shift;
  vec4 states = absorb(states_of(base.x + i, base.y + j), base.z + k);
  vec4 gx = gradient(states, 0.0), gy = gradient(states, 709.0), gz = gradient(states, 1504.0);
  vec4 ramp = (gx * x + gy * y + gz * z) * inversesqrt(gx * gx + gy * gy + gz * gz);
  return 107.0 * dot(falloff(x * x + y * y + z * z), ramp);
}
