layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
uniform float time;
uniform float scale;

void main() {
  vec3 point = vec3(uv * scale, 0.3 * time);
  float sum = 0.0, total = 0.0, weight = 1.0;
  [[unroll]] for (int octave = 0; octave < 4; ++octave) {
    sum += weight * simplex(point);
    total += weight;
    weight *= 0.5;
    point *= 2.0;
  }
  colour = vec4(mix(vec3(0.1, 0.3, 0.7), vec3(1), smoothstep(-0.2, 0.6, sum / total)), 1);
}
