#version 430 core

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour0;
uniform float wasteful_gain;
layout(std430, binding = 0) buffer f0 { uint prints[]; };

void main() {
  float t1 = uv.x * wasteful_gain + (uv.x * wasteful_gain + uv.x * wasteful_gain);
  if (uv.y < 0.0) {
    uint t2 = uint(prints.length());
    bool t3 = t2 > 0u;
    uvec3 t4 = uvec3(gl_FragCoord.xyz);
    uint t5 = 0u;
    if (t3) {
      t5 = prints[0u];
    }
    if (t5 < t2) {
      uint t6 = 0u;
      if (t3) {
        uint t7 = atomicAdd(prints[0u], 4u);
        t6 = t7;
      }
      uint t8 = t6 + 1u;
      if (t8 < t2) {
        prints[t8] = 0u;
      }
      uint t9 = t6 + 2u;
      uint t10 = t6 + 4u;
      if (t9 < t2 && t10 < t2) {
        prints[t9] = t4.x;
        prints[t6 + 3u] = t4.y;
        prints[t10] = t4.z;
      }
    }
  }
  colour0 = vec4(t1, uv.y, uv.y * 0.0, 1.0);
}
