struct Cascade { vec2 centre; float radius; };
layout(std140, binding = 4) uniform Sun { vec3 direction; mat4 to_sun; Cascade cascades[4]; } sun;
layout(binding = 5) uniform sampler2DArrayShadow shadows;
layout(binding = 6) uniform sampler2D mirrored;
layout(location = 0) out vec4 colour;
const vec3 sunlight = vec3(6, 2.7, 1);

float fbm(vec2 p, int octaves, float lacunarity, float gain) {
  float sum = 0.0, total = 0.0, weight = 1.0;
  [[unroll]] for (int octave = 0; octave < octaves; ++octave) {
    sum += weight * simplex(p);
    total += weight;
    weight *= gain;
    p *= lacunarity;
  }
  return sum / total;
}

vec3 dusk(vec3 way) {
  float height = max(way.y, 0.0), sunward = 0.5 + 0.5 * dot(way, sun.direction);
  vec3 horizon = mix(vec3(0.2, 0.13, 0.22), vec3(1.5, 0.48, 0.14), pow(sunward, 5.0));
  return vec3(0.008, 0.028, 0.09) + vec3(0.035, 0.05, 0.1) * exp(-3.0 * height) + horizon * exp(-7.0 * height);
}

vec3 sky(vec3 way) {
  vec2 overhead = way.xz / (abs(way.y) + 0.12) * vec2(0.55, 1.1);
  float cloud = smoothstep(0.0, 0.55, fbm(overhead + 3.0, 5, 2.2, 0.55));
  float sunward = max(dot(way, sun.direction), 0.0);
  vec3 lit = mix(vec3(0.12, 0.07, 0.12), vec3(1.3, 0.42, 0.2), pow(sunward, 6.0));
  float ridge = fbm(4.0 * way.xz, 4, 2.3, 0.5);
  float hills = 0.3 * step(way.y, 0.06 + 0.05 * ridge) + 0.3 * step(way.y, 0.025 - 0.025 * ridge);
  return mix(mix(dusk(way), lit, 0.8 * cloud), vec3(0.03, 0.03, 0.08), sqrt(hills)) +
         0.1 * pow(sunward, 150.0) * sunlight;
}

vec4 in_shadow_map(vec3 position) {
  vec4 seen = sun.to_sun * vec4(position, 1);
  vec4 at = vec4(0);
  [[unroll]] for (int layer = 3; layer >= 0; --layer) {
    vec2 p = (seen.xy - sun.cascades[layer].centre) / sun.cascades[layer].radius;
    at = max(abs(p.x), abs(p.y)) < 0.97 ? vec4(0.5 + 0.5 * p, layer, seen.z) : at;
  }
  return at;
}

vec2 spiral(int i, int count, float dither) {
  float angle = 2.4 * float(i) + 6.2832 * dither;
  return sqrt((float(i) + dither) / float(count)) * vec2(cos(angle), sin(angle));
}

float sun_share(vec3 position, vec3 normal, float dither) {
  float texel = 1.0 / float(textureSize(shadows, 0).x);
  int layer = int(in_shadow_map(position).z);
  float radius = uint(layer) < 4u ? sun.cascades[layer].radius : 0.0;
  vec4 at = in_shadow_map(position + 4.0 * radius * texel * normal);
  float share = 0.0;
  [[unroll]] for (int i = 0; i < 6; ++i) share += texture(shadows, at + vec4(1.5 * texel * spiral(i, 6, dither), 0, 0));
  return share / 6.0;
}

vec3 position_at(vec2 pixel, float depth) {
  vec2 slope = (2.0 * pixel / view.pixels - 1.0) * view.spread;
  return (view.to_world * vec4(depth * slope, -depth, 1)).xyz;
}

float openness(vec2 pixel, Surface s, float dither) {
  vec3 position = position_at(pixel, s.depth);
  float pixels_per_metre = view.pixels.y / (2.0 * view.spread.y * s.depth);
  float hidden = 0.0;
  [[unroll]] for (int i = 0; i < 10; ++i) {
    vec2 other = floor(pixel + 0.8 * pixels_per_metre * spiral(i, 10, dither)) + 0.5;
    vec3 to = position_at(other, surface_at(ivec2(other)).depth) - position;
    hidden += max(dot(to, s.normal) / (length(to) + 0.02) - 0.1, 0.0) / (1.0 + dot(to, to));
  }
  return max(1.0 - 2.6 * hidden / 10.0, 0.0);
}

vec3 reflected(Surface s, vec3 light, vec3 to_eye) {
  return ggx_brdf(s.colour, max(s.roughness, 0.15), s.metallic, light, s.normal, to_eye) *
         max(dot(s.normal, light), 0.0);
}

vec3 radiance(vec2 pixel, Surface s, vec3 to_eye, float dither) {
  vec3 position = position_at(pixel, s.depth);
  vec3 sum = s.glow * s.colour;
  vec3 head_on = mix(vec3(0.04), s.colour, s.metallic);
  vec3 glancing = fresnel(head_on, max(dot(s.normal, to_eye), 0.0));
  if (s.roughness == 0.0) {
    vec2 ripple = s.normal.xz * vec2(1, 2.5) / sqrt(s.depth);
    sum += s.colour + (0.3 + 0.7 * glancing) * textureLod(mirrored, pixel / view.pixels + ripple, 0.0).rgb;
  } else {
    sum += sun_share(position, s.normal, dither) * sunlight * reflected(s, sun.direction, to_eye);
    vec3 around = dusk(normalize(s.normal + vec3(0, 1.3, 0))) * (1.1 + 0.5 * s.normal.y);
    sum += openness(pixel, s, dither) *
           ((1.0 - s.metallic) * s.colour * around +
            mix(glancing, head_on, sqrt(s.roughness)) * dusk(reflect(-to_eye, s.normal)));
    int first = first_word(ivec2(pixel) / 16);
    for (int word = 0; word < words; ++word) {
      uint bits = uint(first + word) < uint(tiles.length()) ? tiles[first + word] : 0u;
      for (; bits != 0u; bits &= bits - 1u) {
        int index = 32 * word + findLSB(bits);
        Light light = uint(index) < uint(lights.length()) ? lights[index] : Light(vec3(0), 0.0, 0u, 0.0);
        vec3 to_light = light.position - position;
        float squared = dot(to_light, to_light), fade = 1.0 - squared / (light.reach * light.reach);
        if (fade > 0.0) {
          float strength = 0.2 * light.power * light.reach * light.reach * fade * fade / (squared + 0.3);
          sum += strength * unpackUnorm4x8(light.look).rgb * reflected(s, normalize(to_light), to_eye);
        }
      }
    }
  }
  return sum;
}

vec3 through_haze(vec3 light, vec3 eye, vec3 way, float far, float dither) {
  float reach = min(far, 50.0), lit = 0.0;
  for (int i = 0; i < 20; ++i) {
    vec3 at = eye + way * reach * (float(i) + dither) / 20.0;
    lit += step(0.0, at.y) * exp(-0.22 * abs(at.y)) * texture(shadows, in_shadow_map(at));
  }
  float forward = 0.12 / pow(1.3 - 1.1 * dot(way, sun.direction), 1.5);
  return mix(dusk(way), light, exp(-0.002 * far)) + 0.0028 * reach * lit / 20.0 * forward * sunlight;
}

void main() {
  vec2 pixel = gl_FragCoord.xy;
  float dither = fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
  Surface s = surface_at(ivec2(pixel));
  vec3 eye = position_at(pixel, 0.0), ray = position_at(pixel, 1.0) - eye, way = normalize(ray);
  vec3 light = s.depth > 0.0 ? radiance(pixel, s, -way, dither) : sky(way);
  colour = vec4(through_haze(light, eye, way, s.depth > 0.0 ? s.depth * length(ray) : 50.0, dither), 1);
}
