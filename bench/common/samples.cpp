// The shaders that are measured. Each shades a sphere or a scene from `uv` alone, so that the same
// text serves for compile time, size and frame time.
#include "common/samples.hpp"

namespace shale::bench {
namespace {

constexpr const char* preamble = R"(
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
vec3 surface_normal() { return normalize(vec3(uv * 2.0 - 1.0, 0.8)); }
)";

Vec3 surface_normal(const Vec2& uv) { return normalize(Vec3(uv * 2 - 1, 0.8)); }

Sample blinn_phong() {
  const Uniform<Vec3> light{"light", Vec3(2, 3, 4)};
  const Uniform<Vec3> eye{"eye", Vec3(0, 0, 5)};
  const Uniform<Vec3> albedo{"albedo", Vec3(0.8, 0.3, 0.2)};
  const Uniform<Float> shininess{"shininess", 40};
  const auto shade = [=](const Vec2& uv) {
    const Vec3 n = surface_normal(uv);
    const Vec3 l = normalize(light - n);
    const Vec3 h = normalize(l + normalize(eye - n));
    const Float diffuse = max(dot(n, l), 0);
    Float specular = 0;
    SH_IF (diffuse > 0) specular = pow(max(dot(n, h), 0), shininess);
    return Vec4(albedo * (0.1 + diffuse) + specular, 1);
  };
  return {"blinn-phong", [=] { return fragment_shader(shade); }, std::string(preamble) + R"(
layout(location = 0) uniform vec3 light;
layout(location = 1) uniform vec3 eye;
layout(location = 2) uniform vec3 albedo;
layout(location = 3) uniform float shininess;
void main() {
  vec3 n = surface_normal();
  vec3 l = normalize(light - n);
  vec3 h = normalize(l + normalize(eye - n));
  float diffuse = max(dot(n, l), 0.0);
  float specular = 0.0;
  if (diffuse > 0.0) specular = pow(max(dot(n, h), 0.0), shininess);
  colour = vec4(albedo * (0.1 + diffuse) + specular, 1.0);
})"};
}

Float ggx_distribution(const Float& nh, const Float& alpha) {
  const Float a2 = alpha * alpha;
  const Float d = nh * nh * (a2 - 1) + 1;
  return a2 / (3.14159265 * d * d);
}
Float smith(const Float& cosine, const Float& k) { return cosine / (cosine * (1 - k) + k); }
Vec3 fresnel(const Float& cosine, const Vec3& f0) {
  return f0 + (1 - f0) * pow(saturate(1 - cosine), 5);
}

Sample ggx() {
  const Uniform<Array<Vec3, 4>> positions{
      "positions", {Vec3(3, 3, 4), Vec3(-3, 3, 4), Vec3(3, -3, 4), Vec3(-3, -3, 4)}};
  const Uniform<Array<Vec3, 4>> powers{"powers",
                                       {Vec3(30, 20, 10), Vec3(10, 20, 30), Vec3(20), Vec3(5)}};
  const Uniform<Vec3> eye{"eye", Vec3(0, 0, 5)};
  const Uniform<Vec3> albedo{"albedo", Vec3(0.8, 0.3, 0.2)};
  const Uniform<Float> roughness{"roughness", 0.4};
  const Uniform<Float> metallic{"metallic", 0.2};
  const auto shade = [=](const Vec2& uv) {
    const Vec3 n = surface_normal(uv);
    const Vec3 v = normalize(eye - n);
    const Vec3 f0 = mix(Vec3(0.04), albedo, metallic);
    const Float k = (roughness + 1) * (roughness + 1) / 8;
    const Float nv = max(dot(n, v), 0);
    Vec3 sum = 0.03 * albedo;
    SH_FOR (Int i = 0, i < 4, ++i) {
      const Vec3 to_light = positions[i] - n;
      const Vec3 l = normalize(to_light);
      const Vec3 h = normalize(l + v);
      const Float nl = max(dot(n, l), 0);
      const Vec3 f = fresnel(max(dot(h, v), 0), f0);
      const Float d = ggx_distribution(max(dot(n, h), 0), roughness * roughness);
      const Vec3 specular = f * (d * smith(nv, k) * smith(nl, k) / (4 * nv * nl + 0.0001));
      const Vec3 diffuse = (1 - f) * (1 - metallic) * albedo / 3.14159265;
      sum += (diffuse + specular) * powers[i] * (nl / dot(to_light, to_light));
    }
    return Vec4(pow(sum / (sum + 1), 1 / 2.2), 1);
  };
  return {"ggx", [=] { return fragment_shader(shade); }, std::string(preamble) + R"(
layout(location = 0) uniform vec3 positions[4];
layout(location = 4) uniform vec3 powers[4];
layout(location = 8) uniform vec3 eye;
layout(location = 9) uniform vec3 albedo;
layout(location = 10) uniform float roughness;
layout(location = 11) uniform float metallic;
float ggx_distribution(float nh, float alpha) {
  float a2 = alpha * alpha;
  float d = nh * nh * (a2 - 1.0) + 1.0;
  return a2 / (3.14159265 * d * d);
}
float smith(float cosine, float k) { return cosine / (cosine * (1.0 - k) + k); }
vec3 fresnel(float cosine, vec3 f0) { return f0 + (1.0 - f0) * pow(clamp(1.0 - cosine, 0.0, 1.0), 5.0); }
void main() {
  vec3 n = surface_normal();
  vec3 v = normalize(eye - n);
  vec3 f0 = mix(vec3(0.04), albedo, metallic);
  float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
  float nv = max(dot(n, v), 0.0);
  vec3 sum = 0.03 * albedo;
  for (int i = 0; i < 4; ++i) {
    vec3 to_light = positions[i] - n;
    vec3 l = normalize(to_light);
    vec3 h = normalize(l + v);
    float nl = max(dot(n, l), 0.0);
    vec3 f = fresnel(max(dot(h, v), 0.0), f0);
    float d = ggx_distribution(max(dot(n, h), 0.0), roughness * roughness);
    vec3 specular = f * (d * smith(nv, k) * smith(nl, k) / (4.0 * nv * nl + 0.0001));
    vec3 diffuse = (1.0 - f) * (1.0 - metallic) * albedo / 3.14159265;
    sum += (diffuse + specular) * powers[i] * (nl / dot(to_light, to_light));
  }
  colour = vec4(pow(sum / (sum + 1.0), vec3(1.0 / 2.2)), 1.0);
})"};
}

Sample ray_marcher() {
  const Uniform<Vec3> eye{"eye", Vec3(0, 0.5, 3)};
  const Uniform<Vec3> sun{"sun", Vec3(0.48, 0.8, 0.36)};
  const Uniform<Float> radius{"radius", 0.5};
  const auto shade = [=](const Vec2& uv) {
    const Vec3 ray = normalize(Vec3(uv * 2 - 1, -1.8));
    Float t = 0;
    SH_FOR (Int i = 0, i < 64, ++i) {
      const Float d = distance_field(eye + ray * t, radius);
      SH_IF (d < 0.001 || t > 20) SH_BREAK;
      t += d;
    }
    Vec3 shaded = Vec3(0.6, 0.7, 0.9) - 0.4 * ray.y();
    SH_IF (t < 20) {
      const Vec3 p = eye + ray * t;
      const Vec2 e(0.001, 0);
      const Vec3 n = normalize(
          Vec3(distance_field(p + e.xyy(), radius) - distance_field(p - e.xyy(), radius),
               distance_field(p + e.yxy(), radius) - distance_field(p - e.yxy(), radius),
               distance_field(p + e.yyx(), radius) - distance_field(p - e.yyx(), radius)));
      Float lit = 1;
      Float s = 0.02;
      SH_FOR (Int i = 0, i < 24, ++i) {
        const Float d = distance_field(p + sun * s, radius);
        lit = min(lit, 8 * d / s);
        s += clamp(d, 0.02, 0.3);
        SH_IF (lit < 0.001) SH_BREAK;
      }
      shaded = Vec3(0.9, 0.7, 0.5) * (0.15 + max(dot(n, sun), 0) * saturate(lit));
    }
    return Vec4(sqrt(shaded), 1);
  };
  return {"ray-marcher", [=] { return fragment_shader(shade); }, std::string(preamble) + R"(
layout(location = 0) uniform vec3 eye;
layout(location = 1) uniform vec3 sun;
layout(location = 2) uniform float radius;
float scene(vec3 p) {
  float sphere = length(p - vec3(-0.6, 0.0, 0.0)) - radius;
  vec3 q = abs(p - vec3(0.7, -0.1, 0.0)) - 0.4;
  float box = length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0);
  float h = clamp(0.5 + 0.5 * (box - sphere) / 0.3, 0.0, 1.0);
  return min(mix(box, sphere, h) - 0.3 * h * (1.0 - h), p.y + 0.5);
}
void main() {
  vec3 ray = normalize(vec3(uv * 2.0 - 1.0, -1.8));
  float t = 0.0;
  for (int i = 0; i < 64; ++i) {
    float d = scene(eye + ray * t);
    if (d < 0.001 || t > 20.0) break;
    t += d;
  }
  vec3 shaded = vec3(0.6, 0.7, 0.9) - 0.4 * ray.y;
  if (t < 20.0) {
    vec3 p = eye + ray * t;
    vec2 e = vec2(0.001, 0.0);
    vec3 n = normalize(vec3(scene(p + e.xyy) - scene(p - e.xyy), scene(p + e.yxy) - scene(p - e.yxy),
                            scene(p + e.yyx) - scene(p - e.yyx)));
    float lit = 1.0;
    float s = 0.02;
    for (int i = 0; i < 24; ++i) {
      float d = scene(p + sun * s);
      lit = min(lit, 8.0 * d / s);
      s += clamp(d, 0.02, 0.3);
      if (lit < 0.001) break;
    }
    shaded = vec3(0.9, 0.7, 0.5) * (0.15 + max(dot(n, sun), 0.0) * clamp(lit, 0.0, 1.0));
  }
  colour = vec4(sqrt(shaded), 1.0);
})"};
}

}  // namespace

Float distance_field(const Vec3& p, const Float& radius) {
  const Float sphere = length(p - Vec3(-0.6, 0, 0)) - radius;
  const Vec3 q = abs(p - Vec3(0.7, -0.1, 0)) - 0.4;
  const Float box = length(max(q, 0)) + min(max(q.x(), max(q.y(), q.z())), 0);
  const Float h = saturate(0.5 + 0.5 * (box - sphere) / 0.3);
  return min(mix(box, sphere, h) - 0.3 * h * (1 - h), p.y() + 0.5);
}

std::vector<Sample> real_shaders() { return {blinn_phong(), ggx(), ray_marcher()}; }

Sample uniform_heavy_shader() {
  const Uniform<Mat4> projection{"projection",
                                 Mat4(1.2, 0, 0, 0, 0, 1.2, 0, 0, 0, 0, -1.1, -1, 0, 0, -0.2, 0)};
  const Uniform<Mat4> view{"view", Mat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.5, -1, -3, 1)};
  const Uniform<Mat4> model{"model", Mat4(2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1)};
  const Uniform<Vec2> angles{"angles", Vec2(0.7, 0.4)};
  const auto shade = [=](const Vec2& uv) {
    const Vec4 far = inverse(projection * view * model) * Vec4(uv * 2 - 1, 1, 1);
    const Vec3 sun(cos(angles.x()) * cos(angles.y()), sin(angles.y()),
                   sin(angles.x()) * cos(angles.y()));
    const Vec3 tint = exp(-Vec3(0.1, 0.3, 0.7) / max(sun.y(), 0.05));
    return Vec4(tint * max(dot(normalize(far.xyz() / far.w()), sun), 0.1), 1);
  };
  return {"uniform-heavy", [=] { return fragment_shader(shade); }, std::string(preamble) + R"(
uniform mat4 projection, view, model;
uniform vec2 angles;
void main() {
  vec4 far = inverse(projection * view * model) * vec4(uv * 2.0 - 1.0, 1.0, 1.0);
  vec3 sun = vec3(cos(angles.x) * cos(angles.y), sin(angles.y), sin(angles.x) * cos(angles.y));
  vec3 tint = exp(-vec3(0.1, 0.3, 0.7) / max(sun.y, 0.05));
  colour = vec4(tint * max(dot(normalize(far.xyz / far.w), sun), 0.1), 1.0);
})"};
}

Sample chain(int operations) {
  std::string glsl = std::string(preamble) + "void main() {\n  float x = uv.x, y = uv.y;\n";
  for (int i = 0; i < operations / 4; ++i)
    glsl += "  x = sin(x * y + " + std::to_string(i % 97) + ".5) - y;\n";
  const auto shade = [=](const Vec2& uv) {
    Float x = uv.x();
    const Float y = uv.y();
    for (int i = 0; i < operations / 4; ++i) x = sin(x * y + (i % 97 + 0.5)) - y;
    return Vec4(x);
  };
  return {"chain", [=] { return fragment_shader(shade); }, glsl + "  colour = vec4(x);\n}"};
}

Sample branches(int pairs) {
  std::string glsl = std::string(preamble) + "void main() {\n  float x = uv.x, y = uv.y;\n";
  for (int i = 0; i < pairs; ++i)
    glsl += "  if (x > " + std::to_string(i % 97) + ".5) x = sin(x) * y; else x = cos(x) + y;\n";
  const auto shade = [=](const Vec2& uv) {
    Float x = uv.x();
    const Float y = uv.y();
    for (int i = 0; i < pairs; ++i) {
      SH_IF (x > i % 97 + 0.5) {
        x = sin(x) * y;
      } else {
        x = cos(x) + y;
      }
    }
    return Vec4(x);
  };
  return {"branches", [=] { return fragment_shader(shade); }, glsl + "  colour = vec4(x);\n}"};
}

}  // namespace shale::bench
