// A texture that instructions name is a "t". One that is only behind a view or in a table is an
// "x", and a separate sampler is an "s". They are written in the order of their declaration, on
// which bindings depend, so the elements of tables come after them all.
#include "ir/texture_text.hpp"

#include <algorithm>
#include <map>

#include "ir/parse_state.hpp"
#include "ir/printer.hpp"
#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

class TextureWriter {
 public:
  TextureWriter(std::string& out, const TextureBindings& bindings, Texels texels)
      : out_(out), bindings_(bindings), texels_(texels) {}

  void run(const std::vector<std::shared_ptr<Global>>& textures) {
    for (const auto& texture : textures) list(*texture, 't');
    for (const auto& texture : textures) list_behind(*texture);
    std::map<char, unsigned> counts;
    for (auto& [serial, entry] : entries_) {
      entry.number = counts[entry.letter]++;
      entry.letter == 's' ? print_separate_sampler(*entry.data) : print_texture(*entry.data);
      out_ += '\n';
    }
    for (const auto& [serial, entry] : entries_) {
      if (!entry.data->extents.empty()) print_elements(*entry.data);
    }
  }

 private:
  struct Entry {
    Global* data;
    char letter;
    unsigned number = 0;
  };

  void list(Global& data, char letter) { entries_.try_emplace(data.serial, Entry{&data, letter}); }

  void list_behind(Global& texture) {
    list(texture, 'x');
    if (texture.separate_sampler) list(*texture.separate_sampler, 's');
    if (texture.base) list_behind(*texture.base);
    for (const auto& element : bindings_.elements_of(texture)) {
      if (element) list(*element, 'x');
    }
  }

  [[nodiscard]] std::string label(const Global& data) const {
    const Entry& entry = entries_.at(data.serial);
    return concat(entry.letter, entry.number);
  }

  void print_sampler(const Sampler& sampler) {
    append_all(out_, ' ', filter_names[raw(sampler.filter)], ' ', wrap_names[raw(sampler.wrap)],
               sampler.mipmaps ? " mipmaps" : "");
    for (const auto& [word, axis] :
         {std::pair{" wrap_y ", sampler.wrap_y}, {" wrap_z ", sampler.wrap_z}}) {
      if (axis.has_value()) append_all(out_, word, wrap_names[raw(axis.value_or(sampler.wrap))]);
    }
    if (sampler.anisotropy > 1) append_all(out_, " anisotropy ", sampler.anisotropy);
  }

  void print_place(const Global& data) {
    if (data.bind_point) append_all(out_, " at ", data.bind_point->set, ' ', data.bind_point->slot);
  }

  void print_separate_sampler(const Global& data) {
    append_all(out_, "sampler ", label(data), ' ', in_quotes(data.name));
    print_sampler(bindings_.state_of(data));
    print_place(data);
  }

  void print_texture(Global& data) {
    append_all(out_, "texture ", label(data), ' ');
    if (data.separate_sampler)
      return append_all(out_, label(*data.base), " with ", label(*data.separate_sampler));
    append_all(out_, data.is_image ? image_type_name(data.kind) : type_name(data.kind));
    if (!data.extents.empty()) append_all(out_, '[', data.extents[0], ']');
    append_all(out_, ' ', in_quotes(data.name));
    if (!data.is_image) print_sampler(bindings_.sampler_of(data));
    if (data.attachment) append_all(out_, " attachment ", *data.attachment);
    print_place(data);
    if (data.base)
      return append_all(out_, " shows ", label(*data.base), ' ', bindings_.level_of(data));
    if (data.format != widest_format(detail::image_type(data.kind).scalar))
      append_all(out_, " format ", info(data.format).name);
    if (texels_ == Texels::included && data.extents.empty()) print_levels(data);
  }

  void print_levels(Global& data) {
    for (const std::vector<Image>& layers : bindings_.levels_of(data)) {
      append_all(out_, " size ", layers[0].width(), ' ', layers[0].height(), ' ', layers.size(),
                 " =");
      const ScalarType scalar = info(data.format).scalar;
      for (const Image& layer : layers) {
        for (const Image::Pixel& pixel :
             std::span(layer.data(), static_cast<std::size_t>(layer.width() * layer.height()))) {
          for (const float channel : pixel) print_scalar(out_ += ' ', scalar, to_bits(channel));
        }
      }
    }
  }

  void print_elements(const Global& table) {
    const auto elements = bindings_.elements_of(table);
    for (std::size_t i = 0; i < elements.size(); ++i) {
      if (elements[i])
        append_all(out_, "element ", label(table), ' ', i, ' ', label(*elements[i]), '\n');
    }
  }

  std::string& out_;
  const TextureBindings& bindings_;
  Texels texels_;
  /// By their serials.
  std::map<std::uint64_t, Entry> entries_;
};

class TextureReader {
 public:
  explicit TextureReader(ParseState& state)
      : state_(state), in_(state.in), bindings_(state.bindings.textures()) {}

  void read_separate_sampler() {
    in_.expect(concat("s", state_.samplers.size()));
    Global declared{.name = in_.string()};
    const Sampler sampler = read_sampler();
    declared.bind_point = accept_bind_point(in_);
    state_.samplers.push_back(bindings_.new_sampler(std::move(declared), sampler));
  }

  void read_texture() {
    const bool is_hidden = in_.accept(concat("x", state_.hidden_textures.size()));
    if (!is_hidden) in_.expect(concat("t", state_.textures.size()));
    const Shared base = accept_texture();
    (is_hidden ? state_.hidden_textures : state_.textures)
        .push_back(base ? read_view(base) : read_declaration());
  }

  void read_element() {
    const TextPosition start = in_.position();
    const Shared table = texture();
    const std::uint32_t index = in_.number();
    const Shared element = texture();
    checked(start, [&] { bindings_.set_element(*table, index, element); });
  }

 private:
  using Shared = TextureBindings::Shared;

  template <class Action>
  static std::invoke_result_t<Action> checked(TextPosition start, Action action) {
    try {
      return action();
    } catch (const Error& error) {
      fail_at(start, error.what());
    }
  }

  Shared accept_texture() {
    if (const auto number = in_.accept_reference("t", state_.textures.size()))
      return state_.textures[*number];
    if (const auto number = in_.accept_reference("x", state_.hidden_textures.size()))
      return state_.hidden_textures[*number];
    return nullptr;
  }

  Shared texture() {
    Shared found = accept_texture();
    if (!found) in_.expected("a texture");
    return found;
  }

  Sampler read_sampler() {
    Sampler sampler;
    sampler.filter = static_cast<Filter>(in_.one_of(filter_names));
    sampler.wrap = static_cast<Wrap>(in_.one_of(wrap_names));
    sampler.mipmaps = in_.accept("mipmaps");
    if (in_.accept("wrap_y")) sampler.wrap_y = static_cast<Wrap>(in_.one_of(wrap_names));
    if (in_.accept("wrap_z")) sampler.wrap_z = static_cast<Wrap>(in_.one_of(wrap_names));
    if (in_.accept("anisotropy")) sampler.anisotropy = static_cast<int>(in_.number(0x7FFFFFFF));
    return sampler;
  }

  Shared read_view(const Shared& base) {
    const TextPosition start = in_.position();
    in_.expect("with");
    const Shared sampler = state_.samplers[in_.reference("s", state_.samplers.size())];
    Shared view = checked(start, [&] { return bindings_.view_through(base, sampler); });
    // The list of views holds them weakly, so any other owner is an earlier line.
    if (view.use_count() > 1) fail_at(start, "this texture and sampler are already paired");
    return view;
  }

  void read_type(Global& declared) {
    for (const TextureKind kind : texture_kinds) {
      declared.kind = kind;
      if (in_.accept(type_name(kind))) return;
      declared.is_image = in_.accept(image_type_name(kind));
      if (declared.is_image) return;
    }
    in_.expected("a sampler type");
  }

  TexelFormat read_format() {
    for (const FormatInfo& row : format_table) {
      if (in_.accept(row.name)) return row.format;
    }
    in_.expected("a texel format");
  }

  Shared read_declaration() {
    const TextPosition start = in_.position();
    Global declared;
    read_type(declared);
    if (in_.accept('[')) {
      declared.extents.push_back(in_.number());
      in_.expect(']');
    }
    declared.name = in_.string();
    const Sampler sampler = declared.is_image ? Sampler{} : read_sampler();
    if (in_.accept("attachment")) declared.attachment = in_.number();
    declared.bind_point = accept_bind_point(in_);
    declared.format = widest_format(detail::image_type(declared.kind).scalar);
    int level = 0;
    if (in_.accept("shows")) {
      declared.base = texture();
      level = static_cast<int>(in_.number(31));
    } else if (in_.accept("format")) {
      declared.format = read_format();
    }
    Shared made =
        checked(start, [&] { return bindings_.new_texture(std::move(declared), sampler, level); });
    if (!made->base && made->extents.empty()) read_levels(*made);
    return made;
  }

  void read_levels(Global& texture) {
    const TextPosition start = in_.position();
    std::vector<TextureBindings::Level> levels;
    while (in_.accept("size")) levels.push_back(read_level(info(texture.format).scalar));
    if (!levels.empty()) checked(start, [&] { bindings_.set_levels(texture, std::move(levels)); });
  }

  TextureBindings::Level read_level(ScalarType scalar) {
    std::uint64_t size[3];
    for (std::uint64_t& side : size) side = in_.number(Image::max_size);
    const std::vector<std::uint32_t> bits =
        read_numbers(in_, scalar, size[0] * size[1] * size[2] * 4);
    std::vector<Image> layers;
    for (auto next = bits.begin(); next != bits.end();) {
      Image& layer = layers.emplace_back(static_cast<int>(size[0]), static_cast<int>(size[1]));
      for (Image::Pixel& pixel : std::span(layer.data(), size[0] * size[1])) {
        for (float& channel : pixel) channel = from_bits<float>(*next++);
      }
    }
    return layers;
  }

  ParseState& state_;
  Scanner& in_;
  const TextureBindings& bindings_;
};

}  // namespace

void print_textures(std::string& out, const std::vector<std::shared_ptr<Global>>& textures,
                    const TextureBindings& bindings, Texels texels) {
  TextureWriter(out, bindings, texels).run(textures);
}

bool accept_texture_line(ParseState& state) {
  if (state.in.accept("texture")) {
    TextureReader(state).read_texture();
  } else if (state.in.accept("sampler")) {
    TextureReader(state).read_separate_sampler();
  } else if (state.in.accept("element")) {
    TextureReader(state).read_element();
  } else {
    return false;
  }
  return true;
}

}  // namespace shale::ir
