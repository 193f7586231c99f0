// A page is page/page.html, the scripts beside it, and JSON that lists the steps of a frame.
#include "common/page.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

namespace example {

using namespace shale;
using nlohmann::json;

namespace {

#include "page_files.inc"

constexpr Sampler smooth{.wrap = Wrap::clamp};

/// Half floats can be filtered on every device. Whole ones cannot, but a long sum needs them.
enum class Precision : std::uint8_t { half, whole };

/// One triangle that covers the target, with no vertex data. `up` is the clip y of its last row.
Program covering_triangle(int up) {
  return vertex_shader([&] {
    const Vec2 uv = 2 * Vec2(vertex_id() & 1, vertex_id() >> 1);
    return std::tuple{Vec4((2 * uv - 1) * Vec2(1, up), 0, 1), uv};
  });
}

json words_of(std::span<const std::byte> bytes) {
  std::vector<std::uint32_t> words(bytes.size() / sizeof(std::uint32_t));
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

json describe(const Shader& shader) {
  return {{"code", shader.text()}, {"layout", json::parse(shader.layout().to_json())}};
}

json describe(const ShaderPair& pair) {
  json both = describe(pair.fragment);
  both["vertex"] = pair.vertex.text();
  return both;
}

bool has_slider(const UniformInfo& uniform) {
  return uniform.array_size() == 0 && uniform.type().columns == 1 &&
         (uniform.has_range() || uniform.type().scalar == ScalarType::boolean);
}

json describe_slider(const UniformInfo& uniform) {
  const ScalarType scalar = uniform.type().scalar;
  if (scalar == ScalarType::boolean)
    return {{"name", uniform.name()}, {"kind", "switch"}, {"value", uniform.get()}};
  return {{"name", uniform.name()},
          {"kind", scalar == ScalarType::f32 ? "real" : "whole"},
          {"value", uniform.get()},
          {"low", uniform.low()},
          {"high", uniform.high()}};
}

/// With no "<" in it, nothing in the JSON can end its script element.
std::string for_script_element(const json& data) {
  std::string text;
  for (const char c : data.dump(-1, ' ', false, json::error_handler_t::replace)) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

}  // namespace

/// The page's JSON, and which of its entries each object on the host has become.
class Page::Script {
 public:
  Script(const std::string& title, const std::string& description, Size canvas)
      : size(canvas),
        data{{"title", title},
             {"description", description},
             {"size", {canvas.width, canvas.height}},
             {"frames", 1}} {
    for (const char* list : {"shaders", "surfaces", "buffers", "sliders", "steps"})
      data[list] = json::array();
  }

  Texture2D add_surface(const std::string& name, Size extent, Precision precision) {
    Texture2D texture{name, Image(extent.width, extent.height), smooth};
    name_surface(texture, data["surfaces"].size());
    data["surfaces"].push_back({{"size", {extent.width, extent.height}},
                                {"layers", 1},
                                {"precise", precision == Precision::whole}});
    return texture;
  }

  void name_surface(const AnyTexture& texture, std::size_t surface) {
    surfaces_[texture.shale_data()] = surface;
  }

  std::size_t surface_of(const AnyTexture& texture) {
    if (!surfaces_.contains(texture.shale_data())) add_table(texture);
    return surfaces_.at(texture.shale_data());
  }

  /// `target` is a surface, or null for the canvas. Gives the layout of the step's uniforms.
  Layout add_draw(const std::string& name, const Program& fragment, const json& target) {
    // WebGPU's rows run down from clip y = 1. Surfaces are drawn upside down there, which gives
    // texture coordinates, frag_coord() and dFdy the meaning that they have on the interpreter.
    const ShaderPair wgsl =
        compile(covering_triangle(target.is_null() ? 1 : -1), fragment, Target::wgsl);
    const Layout& layout = wgsl.fragment.layout();
    json shader{{"name", name}, {"wgsl", describe(wgsl)}};
    if (layout.storage_buffers.empty()) {
      const ShaderPair glsl =
          compile(covering_triangle(1), fragment, Target::glsl_es300, {.uniform_block = true});
      require_same_resources(name, layout, glsl.fragment.layout());
      shader["glsl"] = describe(glsl);
    }
    add_step(shader, layout).update({{"target", target}, {"layer", 0}});
    return layout;
  }

  void add_copy(const Texture2D& from, const json& target) {
    name_surface(copied_, surface_of(from));
    const Program copy = fragment_shader([&](const Vec2& uv) {
      const Vec4 colour = texture(copied_, uv);
      return target.is_null() ? Vec4(colour.rgb(), 1) : colour;
    });
    add_draw({}, copy, target);
  }

  /// The step's `textures` and `buffers` are in the order of the layout's, with `Ptr`s first.
  json& add_step(const json& shader, const Layout& layout,
                 const std::vector<std::span<const std::byte>>& arguments = {}) {
    if (!layout.blocks.empty() || !layout.samplers.empty())
      throw Error("a page has no uniform blocks or separate samplers");
    json step{{"shader", index_of(shader)},
              {"blocks", json::array({words_of(layout.pack_uniforms())})}};
    for (const char* list : {"textures", "buffers", "sliders"}) step[list] = json::array();
    for (const Layout::TextureEntry& entry : layout.textures)
      step["textures"].push_back(surface_of(entry.source));
    for (const Layout::BufferEntry& entry : layout.buffers) {
      const std::span<const std::byte> bytes = arguments.at(static_cast<std::size_t>(entry.index));
      step["buffers"].push_back(buffer_for(bytes.data(), bytes));
    }
    for (const Layout::StorageEntry& entry : layout.storage_buffers) {
      const auto found = buffers_.find(entry.shale_data.get());
      if (found == buffers_.end()) throw Error("the page has not been given buffer " + entry.name);
      step["buffers"].push_back(found->second);
    }
    for (const Layout::UniformEntry& entry : layout.uniforms) {
      if (has_slider(entry.source))
        step["sliders"].push_back({{"slider", slider_for(entry.source)}, {"offset", entry.offset}});
    }
    return data["steps"].emplace_back(std::move(step));
  }

  std::size_t buffer_for(const void* owner, std::span<const std::byte> bytes) {
    const auto [entry, is_new] = buffers_.emplace(owner, buffers_.size());
    if (is_new) {
      const bool is_zero = std::ranges::all_of(bytes, [](std::byte b) { return b == std::byte{}; });
      data["buffers"].push_back(
          {{"size", bytes.size()}, {"words", is_zero ? json::array() : words_of(bytes)}});
    }
    return entry->second;
  }

  Size size;
  json data;

 private:
  /// Both APIs get the same bytes and the same list of textures.
  static void require_same_resources(const std::string& name, const Layout& a, const Layout& b) {
    const auto place = [](const Layout::UniformEntry& it) {
      return std::pair(it.source, it.offset);
    };
    const auto source = &Layout::TextureEntry::source;
    if (a.block.size != b.block.size ||
        !std::ranges::equal(a.uniforms, b.uniforms, {}, place, place) ||
        !std::ranges::equal(a.textures, b.textures, {}, source, source))
      throw Error("the WGSL and the GLSL of " + name + " differ in their resources");
  }

  /// A texture that no pass draws, such as that of Perlin noise, goes into the page.
  void add_table(const AnyTexture& texture) {
    if (texture.kind() != TextureKind::d2 || texture.sampler() != Sampler{Filter::nearest}) {
      throw Error("a page cannot hold " + texture.name() +
                  ": a texture that no pass draws must be 2D, repeating and unfiltered");
    }
    const Image image = texture.image();
    const int count = image.width() * image.height();
    name_surface(texture, data["surfaces"].size());
    data["surfaces"].push_back(
        {{"size", {image.width(), image.height()}},
         {"layers", 1},
         {"precise", true},
         {"table", words_of(std::as_bytes(std::span(image.data(), image.data() + count)))}});
  }

  std::size_t index_of(const json& shader) {
    json& shaders = data["shaders"];
    for (std::size_t i = 0; i < shaders.size(); ++i) {
      if (shaders[i]["wgsl"]["code"] == shader["wgsl"]["code"] &&
          shaders[i]["wgsl"].value("vertex", "") == shader["wgsl"].value("vertex", ""))
        return i;
    }
    shaders.push_back(shader);
    return shaders.size() - 1;
  }

  std::size_t slider_for(const UniformInfo& uniform) {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(sliders_, uniform) - sliders_.begin());
    if (index == sliders_.size()) {
      sliders_.push_back(uniform);
      data["sliders"].push_back(describe_slider(uniform));
    }
    return index;
  }

  Texture2D copied_{"picture", Image(1, 1), smooth};
  std::map<std::shared_ptr<const void>, std::size_t> surfaces_;
  std::map<const void*, std::size_t> buffers_;
  std::vector<UniformInfo> sliders_;
};

Page::Page(const std::string& title, const std::string& description, Size size)
    : script_(std::make_unique<Script>(title, description, size)) {}

Page::~Page() = default;

Texture2D Page::pass(const std::string& name, const Program& fragment, Size size) {
  Texture2D result = script_->add_surface(name, size, Precision::half);
  script_->add_draw(name, fragment, script_->surface_of(result));
  return result;
}

Texture2D Page::accumulate(const std::string& name, const Program& fragment, int count,
                           const std::function<void(int)>& prepare) {
  // Not every device can blend whole floats, so the shader adds the sum so far.
  Texture2D sum = script_->add_surface("sum", script_->size, Precision::whole);
  const Texture2D next = script_->add_surface("next", script_->size, Precision::whole);
  Uniform<Int> done{"done"};
  const Program adder = fragment_shader([&](const Vec2& uv) {
    return fragment.call<Vec4>(uv) + select(done > 0, texture(sum, uv), Vec4(0));
  });
  const Layout layout = script_->add_draw(name, adder, script_->surface_of(next));
  json blocks;
  for (int frame = 0; frame < count; ++frame) {
    done = frame;
    prepare(frame);
    blocks.push_back(words_of(layout.pack_uniforms()));
  }
  script_->data["steps"].back()["blocks"] = std::move(blocks);
  script_->data["frames"] = count;
  script_->add_copy(next, script_->surface_of(sum));
  return sum;
}

void Page::join(const std::vector<Texture2D>& faces, const TextureCube& cube) {
  // The first face's surface grows into the cube, and the others go.
  const std::size_t whole = script_->surface_of(faces.at(0));
  for (std::size_t layer = 0; layer < faces.size(); ++layer) {
    const std::size_t part = script_->surface_of(faces[layer]);
    script_->data["surfaces"][part]["layers"] = layer == 0 ? 6 : 0;
    for (json& step : script_->data["steps"]) {
      if (step.value("target", json()) == part) step.update({{"target", whole}, {"layer", layer}});
    }
  }
  script_->name_surface(cube, whole);
}

void Page::show(const Texture2D& picture, Corner corner) {
  script_->add_copy(picture, nullptr);
  script_->data["steps"].back()["viewport"] = {corner.left, corner.bottom, picture.width(),
                                               picture.height()};
}

void Page::add_buffer(const void* owner, std::span<const std::byte> bytes) {
  script_->buffer_for(owner, bytes);
}

void Page::dispatch(const std::string& name, const Program& kernel, Extent extent,
                    const std::vector<std::span<const std::byte>>& buffers) {
  const Shader shader = compile(kernel, Target::wgsl, {.debug = false});
  const Layout& layout = shader.layout();
  json& step = script_->add_step({{"name", name}, {"wgsl", describe(shader)}}, layout, buffers);
  for (std::size_t axis = 0; axis < 3; ++axis)
    step["groups"].push_back((extent.size[axis] + layout.group_size[axis] - 1) /
                             layout.group_size[axis]);
  script_->data["frames"] = nullptr;
}

void Page::save(const std::string& path) const {
  std::ofstream file(path, std::ios::binary);
  file << page_html << "<script id=\"page\" type=\"application/json\">"
       << for_script_element(script_->data) << "</script>\n<script>\n\"use strict\";\n"
       << webgpu_js << webgl2_js << controls_js << player_js << "</script>\n";
  if (!file.flush()) throw Error("cannot write " + path);
}

}  // namespace example
