#include "runners/transfer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "eval/packing.hpp"
#include "eval/texture_data.hpp"
#include "ir/texture_formats.hpp"
#include "support/validate.hpp"

namespace shale::test {
namespace {

/// Each texel is the mean of the box of texels that it covers.
TextureLevel halved(const TextureLevel& level, TextureShape shape) {
  const auto half = [](int size) {
    if (size > 1 && size % 2 != 0) throw DriverError("mipmaps need sizes that are powers of two");
    return std::max(1, size / 2);
  };
  const int channels = shape.is_shadow ? 1 : 4;
  TextureLevel next{half(level.width),
                    half(level.height),
                    shape.dimensions == 3 ? half(level.layers) : level.layers,
                    {}};
  const int count = next.width * next.height * next.layers * channels;
  next.numbers.resize(static_cast<std::size_t>(count));
  const float share =
      static_cast<float>(next.numbers.size()) / static_cast<float>(level.numbers.size());
  for (int i = 0; i < std::ssize(level.numbers); ++i) {
    const int texel = i / channels;
    const int x = texel % level.width * next.width / level.width;
    const int y = texel / level.width % level.height * next.height / level.height;
    const int z = texel / level.width / level.height * next.layers / level.layers;
    const int to = ((z * next.height + y) * next.width + x) * channels + i % channels;
    next.numbers[static_cast<std::size_t>(to)] +=
        share * level.numbers[static_cast<std::size_t>(i)];
  }
  return next;
}

/// One channel of a format, between a shader's number and its bits in memory.
struct Channel {
  ir::Encoding encoding;
  unsigned bits;

  [[nodiscard]] std::uint32_t mask() const { return ~0U >> (32 - bits); }
  [[nodiscard]] bool is_as_held() const { return bits == 32 || encoding == ir::Encoding::integer; }
  [[nodiscard]] unsigned fraction() const { return bits == 16 ? 10 : bits - 5; }
  [[nodiscard]] double steps() const {
    return encoding == ir::Encoding::snorm ? mask() / 2 : mask();
  }

  [[nodiscard]] std::uint32_t encode(float x) const {
    if (is_as_held()) return std::bit_cast<std::uint32_t>(x);
    if (encoding == ir::Encoding::floating) return eval::to_small_float(x, fraction());
    return static_cast<std::uint32_t>(std::lround(x * steps())) & mask();
  }
  [[nodiscard]] float decode(std::uint32_t stored) const {
    if (is_as_held()) return std::bit_cast<float>(stored);
    if (encoding == ir::Encoding::floating) return eval::from_small_float(stored, fraction());
    const double number = stored > steps() ? stored - (mask() + 1.0) : stored;
    return static_cast<float>(std::max(-1.0, number / steps()));
  }
};

/// Calls `visit(number, channel, first_bit)` for each channel that the format has, in memory order.
/// No channel crosses from one word to the next.
template <class Level, class Visit>
void for_each_channel(Level& layers, resource::TexelFormat format, const Visit& visit) {
  const ir::FormatInfo& row = ir::info(format);
  std::size_t at = 0;
  for (auto& image : layers) {
    for (int i = 0; i < image.width() * image.height(); ++i) {
      for (std::size_t c = 0; c < 4 && row.bits[c] != 0; at += row.bits[c++])
        visit(image.data()[i][c], Channel{row.encoding, row.bits[c]}, at);
    }
  }
}

}  // namespace

void require_valid(const Shader& shader) {
  if (shader.target() == Target::arb) return;
  if (const std::string fault = validate(shader); !fault.empty()) throw DriverError(fault);
}

std::vector<std::uint32_t> to_words(const std::vector<double>& numbers, ScalarType scalar) {
  std::vector<std::uint32_t> words(numbers.size());
  std::ranges::transform(numbers, words.begin(), [&](double number) {
    return scalar == ScalarType::f32
               ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
               : static_cast<std::uint32_t>(static_cast<std::int64_t>(number));
  });
  return words;
}

TextureShape shape_of(TextureKind kind) {
  const detail::ImageType type = detail::image_type(kind);
  return {type.is_cube ? 2 : type.dimensions, type.is_cube, type.is_shadow};
}

std::vector<TextureLevel> levels_of(const AnyTexture& texture) {
  detail::TextureData& holder = texture.shale_data()->holder();
  const TextureShape shape = shape_of(texture.kind());
  // Where nothing is rounded, the smaller levels are made here, to check those that Shale makes.
  const bool is_derived = holder.own_levels == 1 && holder.format == resource::TexelFormat::rgba32f;
  std::vector<TextureLevel> levels;
  for (int number = 0; number < holder.level_count(); ++number) {
    if (number > 0 && is_derived) {
      levels.push_back(halved(levels.back(), shape));
      continue;
    }
    const auto [width, height, layers] = holder.size_at(number);
    std::vector<float> numbers;
    for (const Image& image : holder.levels()[static_cast<std::size_t>(number)]) {
      for (int i = 0; i < width * height; ++i) {
        const float* texel = image.data()[i].data();
        numbers.insert(numbers.end(), texel, texel + (shape.is_shadow ? 1 : 4));
      }
    }
    levels.push_back({width, height, layers, std::move(numbers)});
  }
  return levels;
}

std::vector<SampledTexture> textures_of(const Layout::TextureEntry& entry) {
  const std::shared_ptr<detail::TextureData>& data = entry.source.shale_data();
  if (entry.array_size == 0) return {{entry.source, data->sampler_in_use()}};
  std::vector<SampledTexture> textures;
  for (std::size_t i = 0; i < entry.array_size; ++i) {
    detail::TextureData& element = data->element(i);
    textures.push_back({AnyTexture({data, &element}), data->sampler_for(element)});
  }
  return textures;
}

std::vector<std::uint32_t> packed_texels(detail::TextureData& holder, int level) {
  std::vector<std::uint32_t> words;
  for_each_channel(holder.levels()[static_cast<std::size_t>(level)], holder.format,
                   [&](float number, Channel channel, std::size_t at) {
                     words.resize(at / 32 + 1);
                     words.back() |= channel.encode(number) << at % 32;
                   });
  return words;
}

void unpack_texels(std::span<const std::byte> bytes, detail::TextureData& holder, int level) {
  for_each_channel(holder.level_to_write(level), holder.format,
                   [&](float& number, Channel channel, std::size_t at) {
                     std::uint32_t word = 0;
                     std::memcpy(&word, &bytes[at / 32 * 4], sizeof word);
                     number = channel.decode(word >> at % 32 & channel.mask());
                   });
  holder.host_wrote();
}

// A value argument is a uniform that the program did not declare, named after its parameter. One
// that the kernel does not read is not in the layout.
void set_value_argument(const Program& kernel, const Layout& layout, std::size_t index,
                        double number) {
  std::string name = kernel.inputs().at(index).name;
  if (name.empty()) name = "argument" + std::to_string(index);
  const std::vector<UniformInfo> declared = kernel.uniforms();
  for (const Layout::UniformEntry& uniform : layout.uniforms) {
    if (uniform.name == name && std::ranges::count(declared, uniform.source) == 0)
      uniform.source.set({number});
  }
}

int colour_count(const Layout& fragment) {
  int count = 1;
  for (const Layout::Variable& output : fragment.outputs)
    count = std::max(count, output.location + 1);
  return count;
}

Image colour_from(std::span<const std::byte> pixels, const Draw& draw, const Layout& fragment,
                  int location) {
  Image image(draw.width, draw.height);
  const auto output = std::ranges::find(fragment.outputs, location, &Layout::Variable::location);
  if (output == fragment.outputs.end()) return image;
  for (std::size_t i = 0; i < pixels.size() / sizeof(Image::Pixel); ++i)
    std::memcpy(&image.data()[i], &pixels[i * sizeof(Image::Pixel)],
                output->type.rows * sizeof(float));
  return image;
}

}  // namespace shale::test
