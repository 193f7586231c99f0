#include "eval/texture_data.hpp"

#include <algorithm>
#include <bit>

#include "eval/texels.hpp"
#include "eval/texture_declarations.hpp"
#include "support/diagnostics.hpp"

namespace shale::detail {
namespace {

/// Where a texel of a smaller level lies in the larger one: two neighbours and the second's weight.
struct Footprint {
  int first, second;
  float weight;
};

Footprint footprint(int position, int smaller_size, int larger_size) {
  const float centre = (static_cast<float>(position) + 0.5F) * static_cast<float>(larger_size) /
                           static_cast<float>(smaller_size) -
                       0.5F;
  const int first = static_cast<int>(centre);
  return {first, std::min(first + 1, larger_size - 1), centre - static_cast<float>(first)};
}

Image::Pixel blend(Image::Pixel a, const Image::Pixel& b, float weight) {
  for (std::size_t c = 0; c < 4; ++c) a[c] += (b[c] - a[c]) * weight;
  return a;
}

TextureData::Level halve(const TextureData::Level& larger, std::array<int, 3> size, bool blends) {
  const auto [width, height, layer_count] = size;
  const int depth = static_cast<int>(larger.size());
  TextureData::Level smaller;
  for (int z = 0; z < layer_count; ++z) {
    Image& image = smaller.emplace_back(width, height);
    const Footprint w = footprint(z, layer_count, depth);
    for (int y = 0; y < height; ++y) {
      const Footprint v = footprint(y, height, larger[0].height());
      for (int x = 0; x < width; ++x) {
        const Footprint u = footprint(x, width, larger[0].width());
        const auto in_layer = [&](int layer) {
          const Image& from = larger[static_cast<std::size_t>(layer)];
          if (!blends) return from.at(u.first, v.first);
          return blend(blend(from.at(u.first, v.first), from.at(u.second, v.first), u.weight),
                       blend(from.at(u.first, v.second), from.at(u.second, v.second), u.weight),
                       v.weight);
        };
        image.at(x, y) = layer_count == depth ? in_layer(z)
                         : blends ? blend(in_layer(w.first), in_layer(w.second), w.weight)
                                  : in_layer(w.first);
      }
    }
  }
  return smaller;
}

std::array<int, 3> halved(TextureKind kind, std::array<int, 3> size, int times) {
  const bool is_volume = dimensions(kind) == 3 && !is_cube(kind);
  for (std::size_t axis = 0; axis < (is_volume ? 3 : 2); ++axis)
    size[axis] = std::max(1, size[axis] >> (times & 31));
  return size;
}

int most_levels(TextureKind kind, std::array<int, 3> size) {
  if (image_type(kind).is_multisampled) return 1;
  int count = 1;
  while (halved(kind, size, count) != halved(kind, size, count - 1)) ++count;
  return count;
}

std::string size_text(std::array<int, 3> size) {
  return concat(size[0], " x ", size[1], size[2] == 1 ? "" : concat(" x ", size[2]));
}

std::array<int, 3> measured(const TextureData& texture, const TextureData::Level& layers,
                            CallSite site) {
  if (layers.empty() || layers[0].width() == 0 || layers[0].height() == 0)
    texture.refuse(site, "needs at least one texel, and its image is empty");
  for (const Image& layer : layers) {
    if (layer.width() != layers[0].width() || layer.height() != layers[0].height())
      texture.refuse(site, "needs images that are all of one size");
  }
  return {layers[0].width(), layers[0].height(), static_cast<int>(layers.size())};
}

void check_size(const TextureData& texture, std::array<int, 3> size, CallSite site) {
  const auto [width, height, layers] = size;
  const ImageType type = image_type(texture.kind);
  if (type.is_cube && !type.is_array && (layers != 6 || width != height))
    texture.refuse(site, "is a cube, and needs six square images");
  if (type.is_cube && (layers % 6 != 0 || width != height)) {
    texture.refuse(
        site, concat("needs six square images for each cube, and these are ", size_text(size)));
  }
  if (!has_layers(texture.kind) && layers != 1) texture.refuse(site, "takes one image");
  if (type.dimensions == 1 && height != 1)
    texture.refuse(site, "is 1D, and needs an image one row high");
  if (type.is_multisampled && (layers > 64 || !std::has_single_bit(static_cast<unsigned>(layers))))
    texture.refuse(site, concat("cannot have ", layers, " samples: use a power of two up to 64"));
}

}  // namespace

TextureData::TextureData(ir::Global declared) : Global(std::move(declared)) {
  layer_count = is_cube(kind) ? 6 : 1;
  stored_levels.emplace_back(static_cast<std::size_t>(layer_count), Image(1, 1));
  for (Image& layer : stored_levels[0]) eval::round_texels(format, layer);
}

void TextureData::refuse(CallSite site, std::string_view reason) const {
  fail(site, concat(is_image ? "image " : "texture ", in_quotes(name), ' ', reason));
}

void TextureData::set_levels(std::vector<Level> new_levels, CallSite site) {
  if (new_levels.empty()) refuse(site, "needs at least one level");
  const std::array size = measured(*this, new_levels[0], site);
  check_size(*this, size, site);
  const int count = static_cast<int>(new_levels.size());
  if (const int most = is_image ? 1 : most_levels(kind, size); count > most)
    refuse(site, concat("is ", size_text(size), ", so it can have ", most, " levels, not ", count));
  for (int number = 0; Level & layers : new_levels) {
    const std::array wanted = halved(kind, size, number);
    if (const std::array found = measured(*this, layers, site); found != wanted) {
      refuse(site, concat("needs level ", number, " to be ", size_text(wanted), ", and it is ",
                          size_text(found)));
    }
    for (Image& layer : layers) eval::round_texels(format, layer);
    ++number;
  }

  const std::lock_guard lock(mutex);
  width = size[0];
  height = size[1];
  layer_count = size[2];
  samples = image_type(kind).is_multisampled ? layer_count : 1;
  own_levels = count;
  stored_levels = std::move(new_levels);
  host_wrote();
  if (has_level_images) keep_levels();
}

void TextureData::allocate(ir::TexelFormat new_format, std::array<int, 3> size, CallSite site) {
  check_format(*this, new_format, site);
  if (std::ranges::min(size) < 1 || std::ranges::max(size) > Image::max_size) {
    refuse(site, concat("cannot be ", size_text(size), ": each side must be from 1 to ",
                        Image::max_size));
  }
  // The host holds every texel as four floats.
  constexpr std::int64_t most_texels = std::int64_t{Image::max_size} * Image::max_size;
  if (std::int64_t{size[0]} * size[1] * size[2] > most_texels)
    refuse(site, concat("cannot be ", size_text(size), ": the most is ", most_texels, " texels"));
  check_size(*this, size, site);
  std::vector<Level> zeros(1);
  for (int layer = 0; layer < size[2]; ++layer) zeros[0].emplace_back(size[0], size[1], site);
  format = new_format;
  set_levels(std::move(zeros), site);
}

const TextureData::Level& TextureData::layers() {
  const std::lock_guard lock(mutex);
  if (newer_copy != nullptr) {
    stored_levels.resize(static_cast<std::size_t>(own_levels));
    for (int number = 0; Level & each : stored_levels) newer_copy->download(number++, each);
    newer_copy = nullptr;
  }
  return stored_levels[0];
}

const std::vector<TextureData::Level>& TextureData::levels() {
  const std::lock_guard lock(mutex);
  layers();
  const bool blends = image_type(kind).scalar == ScalarType::f32;
  for (auto next = static_cast<int>(stored_levels.size()); next < level_count(); ++next) {
    stored_levels.push_back(halve(stored_levels.back(), size_at(next), blends));
    for (Image& layer : stored_levels.back()) eval::round_texels(format, layer);
  }
  return stored_levels;
}

TextureData::Level& TextureData::level_to_write(int number) {
  layers();
  if (number >= own_levels) keep_levels();
  return stored_levels.at(static_cast<std::size_t>(number));
}

void TextureData::keep_levels() {
  const std::lock_guard lock(mutex);
  if (own_levels == level_count()) return;
  levels();
  own_levels = level_count();
  host_wrote();
}

void TextureData::host_wrote() {
  stored_levels.resize(static_cast<std::size_t>(own_levels));
  patches.clear();
  newer_copy = nullptr;
  version = ir::next_stamp();
}

void TextureData::host_wrote(Patch patch) {
  // A copy that is further behind than this is replaced whole.
  constexpr std::size_t most_patches = 64;
  std::vector<Patch> earlier = std::move(patches);
  if (earlier.size() == most_patches) earlier.erase(earlier.begin());
  patch.version_before = version;
  earlier.push_back(patch);
  host_wrote();
  patches = std::move(earlier);
}

std::optional<std::span<const TextureData::Patch>> TextureData::patches_since(
    std::uint64_t copied) const {
  const auto first = std::ranges::find(patches, copied, &Patch::version_before);
  if (first == patches.end() && copied != version) return std::nullopt;
  return std::span<const Patch>(first, patches.end());
}

void TextureData::device_wrote(Resident& resident) {
  patches.clear();
  newer_copy = &resident;
  version = ir::next_stamp();
}

int TextureData::level_count() const {
  if (own_levels > 1 || is_image) return own_levels;
  const std::lock_guard lock(mutex);
  const auto wants_levels = [](const std::weak_ptr<SamplerData>& reader) {
    const std::shared_ptr<SamplerData> state = reader.lock();
    return state && state->sampler.mipmaps;
  };
  if (!sampler.mipmaps && std::ranges::none_of(readers, wants_levels)) return 1;
  return most_levels(kind, {width, height, layer_count});
}

std::array<int, 3> TextureData::size_at(int number) const {
  return halved(kind, {width, height, layer_count}, number);
}

TextureData& TextureData::element(std::size_t index) {
  const TextureData& table = holder();
  const std::shared_ptr<TextureData>& found = table.elements.at(index);
  return found ? *found : *table.blank;
}

Sampler TextureData::sampler_in_use() const {
  Sampler state =
      separate_sampler ? static_cast<const SamplerData&>(*separate_sampler).sampler : sampler;
  if (image_type(kind).scalar != ScalarType::f32) state.filter = Filter::nearest;
  return state;
}

}  // namespace shale::detail
