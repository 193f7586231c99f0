#include "ir/texture_text.hpp"

#include <algorithm>

#include "ir/parse_state.hpp"
#include "ir/printer.hpp"
#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

void print_texture(std::string& out, std::size_t number, Global& data,
                   const TextureBindings& bindings, Texels texels) {
  const Sampler sampler = bindings.sampler_of(data);
  append_all(out, "texture t", number, ' ', type_name(data.kind), ' ', in_quotes(data.name), ' ',
             filter_names[raw(sampler.filter)], ' ', wrap_names[raw(sampler.wrap)],
             sampler.mipmaps ? " mipmaps" : "");
  if (texels == Texels::included) {
    const std::vector<Image>& layers = bindings.layers_of(data);
    append_all(out, " size ", layers[0].width(), ' ', layers[0].height(), ' ', layers.size(), " =");
    for (const Image& layer : layers) {
      for (const Image::Pixel& pixel :
           std::span(layer.data(), static_cast<std::size_t>(layer.width() * layer.height()))) {
        for (const float channel : pixel)
          print_scalar(out += ' ', ScalarType::f32, to_bits(channel));
      }
    }
  }
  out += '\n';
}

std::vector<Image> read_texels(Scanner& in) {
  std::uint64_t size[3];
  for (std::uint64_t& side : size) side = in.number(Image::max_size);
  const std::vector<std::uint32_t> bits =
      read_numbers(in, ScalarType::f32, size[0] * size[1] * size[2] * 4);
  std::vector<Image> layers;
  for (auto next = bits.begin(); next != bits.end();) {
    Image& layer = layers.emplace_back(static_cast<int>(size[0]), static_cast<int>(size[1]));
    for (Image::Pixel& pixel : std::span(layer.data(), size[0] * size[1])) {
      for (float& channel : pixel) channel = from_bits<float>(*next++);
    }
  }
  return layers;
}

void read_texture(ParseState& state) {
  Scanner& in = state.in;
  in.expect(concat("t", state.textures.size()));
  const auto* kind = std::ranges::find_if(
      texture_kinds, [&](TextureKind each) { return in.accept(type_name(each)); });
  if (kind == std::end(texture_kinds)) in.expected("a sampler type");
  Global declared{.name = in.string(), .kind = *kind};
  Sampler sampler;
  sampler.filter = static_cast<Filter>(in.one_of(filter_names));
  sampler.wrap = static_cast<Wrap>(in.one_of(wrap_names));
  sampler.mipmaps = in.accept("mipmaps");
  const TextPosition start = in.position();
  std::vector<Image> layers(detail::is_cube(*kind) ? 6 : 1, Image(1, 1));
  if (in.accept("size")) layers = read_texels(in);
  try {
    state.textures.push_back(
        state.bindings.textures().new_texture(std::move(declared), sampler, std::move(layers)));
  } catch (const Error& error) {
    fail_at(start, error.what());
  }
}

}  // namespace

void print_textures(std::string& out, const std::vector<std::shared_ptr<Global>>& textures,
                    const TextureBindings& bindings, Texels texels) {
  for (std::size_t i = 0; i < textures.size(); ++i)
    print_texture(out, i, *textures[i], bindings, texels);
}

bool accept_texture_line(ParseState& state) {
  if (!state.in.accept("texture")) return false;
  read_texture(state);
  return true;
}

}  // namespace shale::ir
