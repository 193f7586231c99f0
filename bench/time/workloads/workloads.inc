// Five jobs, in what Shale and plain C++ with glm have in common. It is included once as each.

struct Settings {
  Vec3 eye, sun, albedo;
  Float radius, roughness;
};

inline Float field(const Vec3& p, const Float& radius) {
  const Float sphere = length(p - Vec3(-0.6F, 0, 0)) - radius;
  const Vec3 q = abs(p - Vec3(0.7F, -0.1F, 0)) - 0.4F;
  const Float box = length(max(q, 0.0F)) + min(max(q[0], max(q[1], q[2])), 0.0F);
  const Float h = clamp(0.5F + (box - sphere) * (0.5F / 0.3F), 0.0F, 1.0F);
  return min(mix(box, sphere, h) - 0.3F * h * (1.0F - h), p[1] + 0.5F);
}

inline Vec4 march(const Settings& with, const Vec2& uv) {
  const Vec3 ray = normalize(Vec3(uv * 2.0F - 1.0F, -1.8F));
  Float t = 0;
  SH_FOR (Int i = 0, i < 64, ++i) {
    const Float gap = field(with.eye + ray * t, with.radius);
    SH_IF (gap < 0.001F || t > 20.0F) SH_BREAK;
    t += gap;
  }
  Vec3 colour = Vec3(0.6F, 0.7F, 0.9F) - 0.4F * ray[1];
  SH_IF (t < 20.0F) {
    const Vec3 p = with.eye + ray * t;
    const auto across = [&](const Vec3& step) { return field(p + step, with.radius) - field(p - step, with.radius); };
    const Vec3 normal = normalize(Vec3(across(Vec3(0.01F, 0, 0)), across(Vec3(0, 0.01F, 0)), across(Vec3(0, 0, 0.01F))));
    colour = with.albedo * (0.15F + max(dot(normal, with.sun), 0.0F));
  }
  return Vec4(sqrt(colour), 1);
}

inline Vec4 ggx(const Settings& with, const Vec2& uv) {
  const Vec3 n = normalize(Vec3(uv * 2.0F - 1.0F, 0.8F)), v = normalize(with.eye - n);
  const Float k = (with.roughness + 1.0F) * (with.roughness + 1.0F) / 8.0F, nv = max(dot(n, v), 0.0F);
  const Float alpha = with.roughness * with.roughness, a2 = alpha * alpha;
  Vec3 sum = 0.03F * with.albedo;
  for (const float side : {-3.0F, -1.0F, 1.0F, 3.0F}) {
    const Vec3 to_light = with.sun * 4.0F + Vec3(side, 0, 2) - n, l = normalize(to_light), h = normalize(l + v);
    const Float nl = max(dot(n, l), 0.0F), nh = max(dot(n, h), 0.0F), d = nh * nh * (a2 - 1.0F) + 1.0F;
    const Float fresnel = 0.04F + 0.96F * pow(clamp(1.0F - dot(h, v), 0.0F, 1.0F), 5.0F);
    const Float specular = fresnel * a2 / (12.566371F * d * d * (nv * (1.0F - k) + k) * (nl * (1.0F - k) + k));
    sum += (with.albedo * ((1.0F - fresnel) * 0.31830988F) + specular) * (20.0F * nl / dot(to_light, to_light));
  }
  return Vec4(pow(sum / (sum + 1.0F), Vec3(1 / 2.2F)), 1);
}

inline Float perlin_octave(const Vec3& p) {
  const Vec3 cell = floor(p), f = p - cell, ease = f * f * f * (f * (f * 6.0F - 15.0F) + 10.0F);
  const auto corner = [&](unsigned x, unsigned y, unsigned z) {
    UInt hash = ((UInt(Int(cell[0])) + x) * 73856093U) ^ ((UInt(Int(cell[1])) + y) * 19349663U) ^ ((UInt(Int(cell[2])) + z) * 83492791U);
    hash = (hash ^ (hash >> 15U)) * 2246822519U;
    const auto part = [&](unsigned shift) { return Float(Int((hash >> shift) & 255U)); };
    return dot(Vec3(part(8), part(16), part(24)) * (1 / 127.5F) - 1.0F, f - Vec3(x, y, z));
  };
  const auto edge = [&](unsigned y, unsigned z) { return mix(corner(0, y, z), corner(1, y, z), ease[0]); };
  return mix(mix(edge(0, 0), edge(1, 0), ease[1]), mix(edge(0, 1), edge(1, 1), ease[1]), ease[2]);
}

inline Vec4 perlin(const Settings& with, const Vec2& uv) {
  Float sum = 0.5F;
  for (const float scale : {1.0F, 2.0F, 4.0F, 8.0F}) sum += perlin_octave(Vec3(uv * 5.0F, with.radius) * scale) * (0.5F / scale);
  return Vec4(with.albedo * sum, 1);
}

inline Vec4 blur(const Texture& source, const Settings& with, const Vec2& uv) {
  Vec4 sum(0);
  SH_FOR (Int i = -6, i <= 6, ++i) {
    const Float distance = Float(i);
    sum += (7.0F - abs(distance)) * texture(source, uv + Vec2(with.sun[0], with.sun[1]) * (0.005F * distance));
  }
  return sum * (1 / 49.0F);
}

inline Vec4 pulled(const Bodies& bodies, const Int& count, const Vec4& self) {
  Vec3 acceleration(0);
  SH_FOR (Int j = 0, j < count, ++j) {
    const Vec4 other = bodies[j];
    const Vec3 towards(other[0] - self[0], other[1] - self[1], other[2] - self[2]);
    const Float nearness = inversesqrt(dot(towards, towards) + 0.01F);
    acceleration += towards * (other[3] * nearness * nearness * nearness);
  }
  return self + Vec4(acceleration * 1e-4F, 0);
}
