layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D source;
uniform vec2 direction;
uniform float sigma;

void main() {
  vec2 texel = direction / vec2(textureSize(source, 0));
  vec4 sum = texture(source, uv);
  float total = 1.0;
  for (int i = 1; i <= 6; ++i) {
    float weight = exp(-0.5 * float(i * i) / (sigma * sigma));
    vec2 offset = texel * float(i);
    sum += weight * (texture(source, uv + offset) + texture(source, uv - offset));
    total += 2.0 * weight;
  }
  colour = sum / total;
}
