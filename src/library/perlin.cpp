// Improved Perlin noise. Its permutation is in a texture, because an ARB fragment program would
// need a select for every element of an array.
#include "library/lattice.hpp"
#include "library/named_call.hpp"
#include "shale/noise.hpp"
#include "shale/texture.hpp"

namespace shale::noise {

namespace {

/// From Ken Perlin, "Improving Noise" (2002). Other numbers would give other published values.
constexpr std::uint8_t permutation[256] = {
    151, 160, 137, 91,  90,  15,  131, 13,  201, 95,  96,  53,  194, 233, 7,   225, 140, 36,  103,
    30,  69,  142, 8,   99,  37,  240, 21,  10,  23,  190, 6,   148, 247, 120, 234, 75,  0,   26,
    197, 62,  94,  252, 219, 203, 117, 35,  11,  32,  57,  177, 33,  88,  237, 149, 56,  87,  174,
    20,  125, 136, 171, 168, 68,  175, 74,  165, 71,  134, 139, 48,  27,  166, 77,  146, 158, 231,
    83,  111, 229, 122, 60,  211, 133, 230, 220, 105, 92,  41,  55,  46,  245, 40,  244, 102, 143,
    54,  65,  25,  63,  161, 1,   216, 80,  73,  209, 76,  132, 187, 208, 89,  18,  169, 200, 196,
    135, 130, 116, 188, 159, 86,  164, 100, 109, 198, 173, 186, 3,   64,  52,  217, 226, 250, 124,
    123, 5,   202, 38,  147, 118, 126, 255, 82,  85,  212, 207, 206, 59,  227, 47,  16,  58,  17,
    182, 189, 28,  42,  223, 183, 170, 213, 119, 248, 152, 2,   44,  154, 163, 70,  221, 153, 101,
    155, 167, 43,  172, 9,   129, 22,  39,  253, 19,  98,  108, 110, 79,  113, 224, 232, 178, 185,
    112, 104, 218, 246, 97,  228, 251, 34,  242, 193, 238, 210, 144, 12,  191, 179, 162, 241, 81,
    51,  145, 235, 249, 14,  239, 107, 49,  192, 214, 31,  181, 199, 106, 157, 184, 84,  204, 176,
    115, 121, 50,  45,  127, 4,   150, 254, 138, 236, 205, 93,  222, 114, 67,  29,  24,  72,  243,
    141, 128, 195, 78,  66,  215, 61,  156, 180};

/// Towards the 12 edges of a cube, and four of them again.
constexpr float gradients[16][3] = {
    {1, 1, 0}, {-1, 1, 0}, {1, -1, 0}, {-1, -1, 0}, {1, 0, 1}, {-1, 0, 1}, {1, 0, -1}, {-1, 0, -1},
    {0, 1, 1}, {0, -1, 1}, {0, 1, -1}, {0, -1, -1}, {1, 1, 0}, {0, -1, 1}, {-1, 1, 0}, {0, -1, -1}};

constexpr float texel = 1.0F / 256, permutation_row = 0.25F, gradient_row = 0.75F;

/// Column i holds entries i and i + 1 as texture coordinates, and above them entry i's gradient.
/// The texture repeats, which takes each sum modulo 256.
const Texture2D& table() {
  static const Texture2D texture = [] {
    Image image(256, 2);
    for (int i = 0; i < 256; ++i) {
      const auto coordinate = [](int index) {
        return (static_cast<float>(permutation[index % 256]) + 0.5F) * texel;
      };
      const float* gradient = gradients[permutation[i] % 16];
      image.at(i, 0) = {coordinate(i), coordinate(i + 1), 0, 0};
      image.at(i, 1) = {gradient[0], gradient[1], gradient[2], 0};
    }
    return Texture2D("perlin_table", image, {.filter = Filter::nearest, .wrap = Wrap::repeat});
  }();
  return texture;
}

/// The hashes of a square's corners, with x changing first. `corner` is in texture coordinates.
Vec4 corner_hashes(const Vec2& corner) {
  const auto pair_at = [](const Float& at) -> Vec2 {
    return texture(table(), Vec2(at, permutation_row)).xy();
  };
  const Vec2 columns = pair_at(corner.x() + texel / 2) + corner.y();
  return Vec4(pair_at(columns.x()), pair_at(columns.y())).xzyw();
}

/// What each corner's gradient gives at `inside`, which is measured from the first corner.
Vec4 ramps(const Vec4& hashes, const Vec3& inside) {
  Vec4 result;
  for (int corner = 0; corner < 4; ++corner) {
    const Vec3 gradient = texture(table(), Vec2(hashes[corner], gradient_row)).xyz();
    result[corner] = dot(gradient, inside - Vec3(corner & 1, corner >> 1, 0));
  }
  return result;
}

Float perlin_2d(const Vec2& p) {
  const Vec2 corner = floor(p), inside = p - corner;
  SH_NAME(p);
  SH_NAME(corner);
  SH_NAME(inside);
  return blend_corners(ramps(corner_hashes(fract(corner * texel)), Vec3(inside, 0)), fade(inside));
}

Float perlin_3d(const Vec3& p) {
  const Vec3 corner = floor(p), inside = p - corner, weight = fade(inside);
  const Vec3 wrapped = fract(corner * texel);
  const Vec4 hashes = corner_hashes(wrapped.xy()) + wrapped.z();
  const Vec4 back = ramps(hashes, inside), front = ramps(hashes + texel, inside - Vec3(0, 0, 1));
  SH_NAME(p);
  SH_NAME(corner);
  SH_NAME(inside);
  SH_NAME(weight);
  SH_NAME(hashes);
  SH_NAME(back);
  SH_NAME(front);
  return blend_corners(mix(back, front, weight.z()), weight.xy());
}

}  // namespace

Float perlin(const Vec2& p) { return detail::named_call<perlin_2d>("perlin_noise_2d", p); }
Float perlin(const Vec3& p) { return detail::named_call<perlin_3d>("perlin_noise_3d", p); }

}  // namespace shale::noise
