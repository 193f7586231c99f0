// What passes between the host and a driver, in forms that every API takes.
#pragma once

#include "runners/runner.hpp"

namespace shale::test {

/// Throws what glslang or spirv-val finds, since Mesa runs much that other drivers refuse.
void require_valid(const Shader& shader);

/// The 32 bits of each number, as a shader of that type reads them.
std::vector<std::uint32_t> to_words(const std::vector<double>& numbers, ScalarType scalar);

struct TextureShape {
  /// 1, 2 or 3; a cube has 2.
  int dimensions;
  bool is_cube, is_shadow;
};
TextureShape shape_of(TextureKind kind);

struct TextureLevel {
  /// The layers are the slices of a 3D texture, the faces of a cube, or those of an array.
  int width, height, layers;
  /// Four to a texel, or one depth. An integer is there as its bits.
  std::vector<float> numbers;
};
/// Every level that the sampler uses. A texture with mipmaps must halve evenly.
std::vector<TextureLevel> levels_of(const AnyTexture& texture);

struct SampledTexture {
  AnyTexture texture;
  Sampler sampler;
};
/// The entry's texture, or those of its table.
std::vector<SampledTexture> textures_of(const Layout::TextureEntry& entry);

/// One level of a storage image as a device holds it, with no gaps between rows, and back.
std::vector<std::uint32_t> packed_texels(detail::TextureData& holder, int level);
void unpack_texels(std::span<const std::byte> bytes, detail::TextureData& holder, int level);

/// Gives a number to the kernel's input `index`.
void set_value_argument(const Program& kernel, const Layout& layout, std::size_t index,
                        double number);

/// Room for what debug_print writes. Only the GL runtime can read it.
inline constexpr std::size_t print_buffer_size = 1024;

/// One more than the highest location that a fragment shader writes.
int colour_count(const Layout& fragment);
/// The picture at one location, with zeros in the channels that the shader's output lacks.
Image colour_from(std::span<const std::byte> pixels, const Draw& draw, const Layout& fragment,
                  int location);

}  // namespace shale::test
