#include "eval/texture_data.hpp"

#include <algorithm>
#include <bit>

#include "ir/texture_text.hpp"
#include "shale/detail/handle.hpp"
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

TextureData::Level halve(const TextureData::Level& larger, bool is_volume) {
  const int depth = static_cast<int>(larger.size());
  const int width = std::max(1, larger[0].width() / 2);
  const int height = std::max(1, larger[0].height() / 2);
  const int layer_count = is_volume ? std::max(1, depth / 2) : depth;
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
          return blend(blend(from.at(u.first, v.first), from.at(u.second, v.first), u.weight),
                       blend(from.at(u.first, v.second), from.at(u.second, v.second), u.weight),
                       v.weight);
        };
        image.at(x, y) =
            is_volume ? blend(in_layer(w.first), in_layer(w.second), w.weight) : in_layer(z);
      }
    }
  }
  return smaller;
}

}  // namespace

void TextureData::set_layers(Level new_layers, CallSite site) {
  const auto refuse = [&](std::string_view reason) {
    fail(site, concat("texture ", in_quotes(name), ' ', reason));
  };
  if (new_layers.empty() || new_layers[0].width() == 0 || new_layers[0].height() == 0) {
    refuse("needs at least one texel, and its image is empty");
  }
  const Image& first = new_layers[0];
  for (const Image& layer : new_layers) {
    if (layer.width() != first.width() || layer.height() != first.height()) {
      refuse("needs images that are all of one size");
    }
  }
  if (is_cube(kind) && (new_layers.size() != 6 || first.width() != first.height())) {
    refuse("is a cube, and needs six square images");
  }
  if (dimensions(kind) < 3 && new_layers.size() != 1) refuse("takes one image");
  if (dimensions(kind) == 1 && first.height() != 1)
    refuse("is 1D, and needs an image one row high");

  const std::lock_guard lock(mutex);
  width = first.width();
  height = first.height();
  layer_count = static_cast<int>(new_layers.size());
  stored_levels.resize(1);
  stored_levels[0] = std::move(new_layers);
  host_wrote();
}

const TextureData::Level& TextureData::layers() {
  const std::lock_guard lock(mutex);
  if (newer_copy != nullptr) {
    stored_levels.resize(1);
    newer_copy->download(stored_levels[0]);
    newer_copy = nullptr;
  }
  return stored_levels[0];
}

const std::vector<TextureData::Level>& TextureData::levels() {
  const std::lock_guard lock(mutex);
  layers();
  while (static_cast<int>(stored_levels.size()) < level_count()) {
    stored_levels.push_back(halve(stored_levels.back(), kind == TextureKind::d3));
  }
  return stored_levels;
}

void TextureData::host_wrote() {
  stored_levels.resize(1);
  newer_copy = nullptr;
  version = ir::next_stamp();
}

void TextureData::device_wrote(Resident& resident) {
  newer_copy = &resident;
  version = ir::next_stamp();
}

int TextureData::level_count() const {
  if (!sampler.mipmaps) return 1;
  const int longest = std::max({width, height, kind == TextureKind::d3 ? layer_count : 1});
  return static_cast<int>(std::bit_width(static_cast<unsigned>(longest)));
}

const ir::TextureBindings& host_textures() {
  struct Host final : ir::TextureBindings {
    [[nodiscard]] Sampler sampler_of(const ir::Global& texture) const override {
      return static_cast<const TextureData&>(texture).sampler;
    }
    [[nodiscard]] const std::vector<Image>& layers_of(ir::Global& texture) const override {
      return texture_data(texture).layers();
    }
    [[nodiscard]] std::shared_ptr<ir::Global> new_texture(
        ir::Global declared, Sampler sampler, std::vector<Image> layers) const override {
      const auto data = std::make_shared<TextureData>();
      static_cast<ir::Global&>(*data) = std::move(declared);
      data->sampler = sampler;
      data->set_layers(std::move(layers), latest_site);
      return data;
    }
  };
  static const Host host;
  return host;
}

}  // namespace shale::detail
