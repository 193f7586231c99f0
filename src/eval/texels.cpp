#include "eval/texels.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "eval/packing.hpp"

namespace shale::eval {
namespace {

using ir::Encoding;

std::span<Image::Pixel> pixels_in(Image& image) {
  return {image.data(),
          static_cast<std::size_t>(image.width()) * static_cast<std::size_t>(image.height())};
}

double from_srgb(double x) { return x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4); }
double to_srgb(double x) {
  return x < 0.0031308 ? x * 12.92 : 1.055 * std::pow(x, 1 / 2.4) - 0.055;
}

/// To the nearest of `steps` equal steps between 0 and 1.
double stepped(double x, double lowest, double steps) {
  return std::isnan(x) ? 0 : std::round(std::clamp(x, lowest, 1.0) * steps) / steps;
}

float small_float(float x, unsigned bits) {
  if (bits == 16) return from_small_float(to_small_float(x, 10), 10);
  // Those of 10 and 11 bits have no sign, and a finite number stays finite.
  const unsigned fraction = bits - 5;
  if (x <= 0) return 0;
  if (std::isfinite(x)) x = std::min(x, from_small_float((31U << fraction) - 1, fraction));
  return from_small_float(to_small_float(x, fraction), fraction);
}

float rounded_channel(const ir::FormatInfo& format, std::size_t channel, float x) {
  const unsigned bits = format.bits[channel];
  if (bits == 0) return ir::from_bits<float>(ir::from_number(format.scalar, channel == 3 ? 1 : 0));
  if (bits == 32) return format.is_depth ? std::clamp(x, 0.0F, 1.0F) : x;
  const std::uint32_t highest = (1U << bits) - 1;
  switch (format.encoding) {
    case Encoding::floating: return small_float(x, bits);
    case Encoding::integer: return ir::from_bits<float>(std::min(ir::to_bits(x), highest));
    case Encoding::snorm: return static_cast<float>(stepped(x, -1, highest >> 1));
    case Encoding::srgb:
      if (channel < 3) return static_cast<float>(from_srgb(stepped(to_srgb(x), 0, highest)));
      break;
    case Encoding::unorm: break;
  }
  return static_cast<float>(stepped(x, 0, highest));
}

}  // namespace

Image::Pixel rounded_texel(const ir::FormatInfo& format, Image::Pixel texel) {
  for (std::size_t c = 0; c < 4; ++c) texel[c] = rounded_channel(format, c, texel[c]);
  return texel;
}

void round_texels(ir::TexelFormat format, Image& texels) {
  const ir::FormatInfo& row = ir::info(format);
  if (row.bits[3] == 32) return;
  for (Image::Pixel& texel : pixels_in(texels)) texel = rounded_texel(row, texel);
}

Image to_texels(ir::TexelFormat format, Image pixels) {
  const ir::FormatInfo& row = ir::info(format);
  if (row.encoding != Encoding::integer && row.encoding != Encoding::srgb) return pixels;
  for (Image::Pixel& pixel : pixels_in(pixels)) {
    if (row.encoding == Encoding::srgb) {
      for (float& x : std::span(pixel).first(3)) x = static_cast<float>(from_srgb(x));
      continue;
    }
    for (float& x : pixel) {
      const float whole = std::round(row.scalar == ScalarType::u32 ? std::max(x, 0.0F) : x);
      x = ir::from_bits<float>(ir::from_number(row.scalar, whole));
    }
  }
  return pixels;
}

Image to_pixels(ir::TexelFormat format, Image texels) {
  const ir::FormatInfo& row = ir::info(format);
  if (row.encoding != Encoding::integer && row.encoding != Encoding::srgb) return texels;
  for (Image::Pixel& texel : pixels_in(texels)) {
    if (row.encoding == Encoding::srgb) {
      for (float& x : std::span(texel).first(3))
        x = static_cast<float>(stepped(to_srgb(x), 0, 255));
      continue;
    }
    for (float& x : texel) x = static_cast<float>(ir::to_number(row.scalar, ir::to_bits(x)));
  }
  return texels;
}

}  // namespace shale::eval
