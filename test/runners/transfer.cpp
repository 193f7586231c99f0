#include "runners/transfer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "eval/texture_data.hpp"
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
