// Runs shaders in WebGL 2. One page lasts for the whole process; webgl.js is its side of the work.
#include <bit>
#include <cmath>
#include <utility>

#include "runners/browser.hpp"
#include "runners/drivers.hpp"
#include "runners/transfer.hpp"

namespace shale::test {
namespace {

using Json = nlohmann::json;

/// Data crosses as 32-bit words, since JSON has no NaN or infinity.
template <class T>
Json words_json(const std::vector<T>& data) {
  std::vector<std::uint32_t> words(data.size() * sizeof(T) / sizeof(std::uint32_t));
  std::ranges::copy(std::as_bytes(std::span(data)),
                    std::as_writable_bytes(std::span(words)).begin());
  return words;
}

const char* gl_constant(gl::Primitive primitive) {
  switch (primitive) {
    case gl::Primitive::triangles: return "TRIANGLES";
    case gl::Primitive::triangle_strip: return "TRIANGLE_STRIP";
    case gl::Primitive::lines: return "LINES";
    case gl::Primitive::points: return "POINTS";
  }
  throw DriverError("unknown primitive");
}

const char* gl_constant(Wrap wrap) {
  switch (wrap) {
    case Wrap::repeat: return "REPEAT";
    case Wrap::clamp: return "CLAMP_TO_EDGE";
    case Wrap::mirror: return "MIRRORED_REPEAT";
  }
  throw DriverError("unknown wrapping");
}

Json texture_json(const SampledTexture& sampled) {
  const auto& [texture, sampler] = sampled;
  Json levels;
  for (const TextureLevel& level : levels_of(texture)) {
    levels.push_back({{"width", level.width},
                      {"height", level.height},
                      {"layers", level.layers},
                      {"words", words_json(level.numbers)}});
  }
  return {{"filter",
           {{"plain", sampler.filter == Filter::linear ? "LINEAR" : "NEAREST"},
            {"mipmaps", sampler.mipmaps}}},
          {"wraps",
           {gl_constant(sampler.wrap), gl_constant(sampler.wrap_y.value_or(sampler.wrap)),
            gl_constant(sampler.wrap_z.value_or(sampler.wrap))}},
          {"levels", std::move(levels)}};
}

/// The layout's own JSON, and the data that it does not hold.
Json stage_json(const Layout& layout) {
  Json stage{{"layout", layout.to_json()}};
  for (const Layout::TextureEntry& texture : layout.textures) {
    for (const SampledTexture& each : textures_of(texture))
      stage["textures"][texture.identifier].push_back(texture_json(each));
  }
  for (const Layout::BlockEntry& block : layout.blocks)
    stage["blocks"][block.identifier] = words_json(block.pack());
  if (layout.block.declared) stage["block"] = words_json(layout.pack_uniforms());
  for (const Layout::UniformEntry& uniform : layout.uniforms) {
    const std::vector<double> numbers = uniform.source.get();
    if (std::ranges::any_of(numbers, [](double number) { return !std::isfinite(number); }))
      stage["notFinite"][uniform.identifier] = to_words(numbers, ScalarType::f32);
  }
  return stage;
}

Json draw_json(const Draw& draw, const ShaderPair& shaders) {
  Json attributes = Json::object();
  for (const Layout::Variable& input : shaders.vertex.layout().inputs) {
    const Attribute& attribute = draw.geometry.attributes.at(static_cast<std::size_t>(input.index));
    attributes[input.identifier] = {{"words", to_words(attribute.numbers, input.type.scalar)},
                                    {"divisor", attribute.rate == gl::Rate::per_instance ? 1 : 0}};
  }
  return {{"vertex",
           {{"source", shaders.vertex.text()}, {"layout", shaders.vertex.layout().to_json()}}},
          {"fragment",
           {{"source", shaders.fragment.text()}, {"layout", shaders.fragment.layout().to_json()}}},
          {"width", draw.width},
          {"height", draw.height},
          {"colours", colour_count(shaders.fragment.layout())},
          {"depth", draw.depth ? Json(*draw.depth) : Json()},
          {"primitive", gl_constant(draw.geometry.primitive)},
          {"vertices", draw.geometry.vertices},
          {"instances", draw.geometry.instances},
          {"attributes", std::move(attributes)}};
}

Frame frame_from(const Json& result, const Draw& draw, const Layout& fragment) {
  using Words = std::vector<std::uint32_t>;
  Frame frame;
  for (const Json& colour : result.at("colours")) {
    const auto words = colour.get<Words>();
    const int location = static_cast<int>(frame.colours.size());
    frame.colours.push_back(colour_from(std::as_bytes(std::span(words)), draw, fragment, location));
  }
  for (const std::uint32_t word : result.at("depths").get<Words>())
    frame.depths.push_back(std::bit_cast<float>(word));
  return frame;
}

class WebGlRunner final : public Runner {
 public:
  explicit WebGlRunner(std::string program)
      : Runner("webgl", Target::glsl_es300), program_(std::move(program)) {}

 private:
  Redraw load(const Draw& draw) override {
    const ShaderPair shaders = compile(*draw.vertex, draw.fragment, target(), draw.options);
    require_valid(shaders.vertex);
    require_valid(shaders.fragment);
    return [=, this, number = ++draws_] {
      std::string script;
      if (std::exchange(loaded_, 0) != number)
        script = "load(" + draw_json(draw, shaders).dump() + ");";
      const Json stages{stage_json(shaders.vertex.layout()), stage_json(shaders.fragment.layout())};
      const Json result = page().evaluate(script + "draw(" + stages.dump() + ")");
      loaded_ = number;
      return frame_from(result, draw, shaders.fragment.layout());
    };
  }

  void run_kernel(const Launch& /*launch*/,
                  const std::vector<LaunchArgument>& /*arguments*/) override {
    throw DriverError("WebGL has no kernels");
  }

  Browser& page() {
    if (!browser_) {
      auto browser = std::make_unique<Browser>(program_);
      browser->evaluate(read_text(SHALE_SOURCE_DIR "/test/runners/webgl.js"));
      browser_ = std::move(browser);
    }
    return *browser_;
  }

  std::string program_;
  std::unique_ptr<Browser> browser_;
  /// Draws are numbered from 1. The page holds one at a time.
  int draws_ = 0, loaded_ = 0;
};

}  // namespace

std::unique_ptr<Runner> make_webgl_runner(std::string browser) {
  return std::make_unique<WebGlRunner>(std::move(browser));
}

}  // namespace shale::test
