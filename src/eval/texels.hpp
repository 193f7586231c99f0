// What a texel's format does to its numbers.
#pragma once

#include "ir/texture_formats.hpp"
#include "shale/image.hpp"

namespace shale::eval {

/// What a shader reads back after storing `texel`. An integer is held as its bits.
Image::Pixel rounded_texel(const ir::FormatInfo& format, Image::Pixel texel);
void round_texels(ir::TexelFormat format, Image& texels);

/// Between a user's pixels, which are sRGB-encoded or are integers' values, and texels as a shader
/// reads them. Neither rounds a float.
Image to_texels(ir::TexelFormat format, Image pixels);
Image to_pixels(ir::TexelFormat format, Image texels);

}  // namespace shale::eval
