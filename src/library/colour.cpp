// sRGB, tone mapping and halftone.
#include "shale/shading.hpp"

namespace shale::shading {

Vec3 to_srgb(const Vec3& linear) {
  const Vec3 c = saturate(linear);
  return select(c <= 0.0031308, 12.92 * c, 1.055 * pow(c, 1 / 2.4) - 0.055);
}

Vec3 from_srgb(const Vec3& encoded) {
  const Vec3 c = saturate(encoded);
  return select(c <= 0.04045, c / 12.92, pow((c + 0.055) / 1.055, 2.4));
}

Float luminance(const Vec3& linear) { return dot(linear, Vec3(0.2126, 0.7152, 0.0722)); }

Vec3 reinhard(const Vec3& colour) {
  const Vec3 c = clamp(colour, 0, 1e9);
  return c / (1 + c);
}

Vec3 aces(const Vec3& colour) {
  // The curve has reached 1 by 8, and its square would overflow for the brightest floats.
  const Vec3 c = clamp(colour, 0, 8);
  return saturate(c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14));
}

Float halftone(const Float& brightness, const Vec2& p, const Float& angle) {
  const Float c = cos(angle), s = sin(angle);
  const Vec2 offset = fract(Mat2(c, -s, s, c) * p) - 0.5;
  // The area of the dot that just reaches this point: a disc, less what sticks out of its square.
  const Float squared = dot(offset, offset), overhang = sqrt(max(squared - 0.25, 0));
  const Float area = squared * (3.14159265 - 4 * atan(2 * overhang)) + 2 * overhang;
  return step(1 - brightness, clamp(area, 0, 0.9999));
}

}  // namespace shale::shading
