// Runs shaders in WebGPU. One page lasts for the whole process; webgpu.js is its side of the work.
#include <cstring>

#include "runners/browser.hpp"
#include "runners/drivers.hpp"
#include "runners/tint.hpp"
#include "runners/transfer.hpp"
#include "runners/webgpu_bindings.hpp"

namespace shale::test {
namespace webgpu {
namespace {

using Json = nlohmann::json;

/// WebGPU's first row is at clip y = 1, and its depths start at clip z = 0. The flip reverses the
/// winding, which the pipeline allows for.
Program with_gl_conventions(const Program& vertex) {
  const Program convert =
      record([](const Vec4& p) { return Vec4(p.x(), -p.y(), (p.z() + p.w()) * 0.5, p.w()); });
  return name_outputs(convert, {vertex.outputs().at(0).name}) << vertex;
}

/// A flat varying comes from a primitive's first vertex in WebGPU, and from its last in OpenGL.
/// These indices make a list of the same primitives, wound the same way, with the last one first.
std::vector<std::uint32_t> last_vertex_first(const Geometry& geometry) {
  std::vector<std::uint32_t> indices;
  for (std::uint32_t i = 0; i < geometry.vertices; ++i) {
    switch (geometry.primitive) {
      case gl::Primitive::points: indices.push_back(i); break;
      case gl::Primitive::lines:
        if (i % 2 == 1) indices.insert(indices.end(), {i, i - 1});
        break;
      case gl::Primitive::triangles:
        if (i % 3 == 2) indices.insert(indices.end(), {i, i - 2, i - 1});
        break;
      case gl::Primitive::triangle_strip:
        if (i >= 2) indices.insert(indices.end(), {i, i - 2 + i % 2, i - 1 - i % 2});
        break;
    }
  }
  return indices;
}

const char* list_topology(gl::Primitive primitive) {
  return primitive == gl::Primitive::points  ? "point-list"
         : primitive == gl::Primitive::lines ? "line-list"
                                             : "triangle-list";
}

Json stage_job(const Shader& shader) {
  Json constants = Json::object();
  for (const Layout::ConstantEntry& entry : shader.layout().spec_constants)
    constants[std::to_string(entry.id)] = entry.source.get().at(0);
  return {{"code", shader.text()},
          {"constants", std::move(constants)},
          {"features", shader.layout().features}};
}

/// The attributes of one rate share a buffer, since a device has fewer buffers than locations.
Json vertex_stream(const Geometry& geometry, const Layout& vertex, gl::Rate rate) {
  const bool is_per_vertex = rate == gl::Rate::per_vertex;
  std::vector<std::vector<std::uint32_t>> records(is_per_vertex ? geometry.vertices
                                                                : geometry.instances);
  Json attributes = Json::array();
  std::size_t stride = 0;
  for (const Layout::Variable& input : vertex.inputs) {
    const Attribute& attribute = geometry.attributes.at(static_cast<std::size_t>(input.index));
    if (attribute.rate != rate) continue;
    const ValueType type = input.type;
    const std::string scalar = type.scalar == ScalarType::f32   ? "float32"
                               : type.scalar == ScalarType::i32 ? "sint32"
                                                                : "uint32";
    for (int column = 0; column < type.columns; ++column, stride += std::size_t{4} * type.rows) {
      attributes.push_back(
          {{"shaderLocation", input.location + column},
           {"offset", stride},
           {"format", type.rows == 1 ? scalar : scalar + 'x' + std::to_string(type.rows)}});
    }
    const std::vector<std::uint32_t> words = to_words(attribute.numbers, type.scalar);
    for (std::size_t i = 0; i < records.size() * type.components(); ++i)
      records[i / type.components()].push_back(words.at(i));
  }
  std::string bytes;
  for (const std::vector<std::uint32_t>& each : records) bytes += to_hex(each);
  return {{"bytes", std::move(bytes)},
          {"layout",
           {{"arrayStride", stride},
            {"stepMode", is_per_vertex ? "vertex" : "instance"},
            {"attributes", std::move(attributes)}}}};
}

/// By location. A target may not have more channels than the shader's output.
Json colour_targets(const Layout& fragment) {
  Json targets = Json::array();
  for (const Layout::Variable& output : fragment.outputs) {
    const ValueType type = output.type;
    const std::string channels = type.rows == 1 ? "r" : type.rows == 2 ? "rg" : "rgba";
    const char* const scalar = type.scalar == ScalarType::f32   ? "32float"
                               : type.scalar == ScalarType::i32 ? "32sint"
                                                                : "32uint";
    targets[static_cast<std::size_t>(output.location)] = {{"format", channels + scalar},
                                                          {"texelSize", 4 * channels.size()}};
  }
  return targets;
}

Json draw_job(const Draw& draw, const ShaderPair& shaders) {
  const Layout& vertex = shaders.vertex.layout();
  return {{"stages", {stage_job(shaders.vertex), stage_job(shaders.fragment)}},
          {"size", {draw.width, draw.height, 1}},
          {"targets", colour_targets(shaders.fragment.layout())},
          {"depth", draw.depth ? Json(*draw.depth) : Json()},
          {"topology", list_topology(draw.geometry.primitive)},
          {"indices", to_hex(last_vertex_first(draw.geometry))},
          {"instances", draw.geometry.instances},
          {"streams",
           {vertex_stream(draw.geometry, vertex, gl::Rate::per_vertex),
            vertex_stream(draw.geometry, vertex, gl::Rate::per_instance)}}};
}

Frame frame_of(const Json& answer, const Draw& draw, const Layout& layout) {
  Frame frame{
      std::vector(static_cast<std::size_t>(colour_count(layout)), Image(draw.width, draw.height))};
  const auto pixels = static_cast<std::size_t>(draw.width) * static_cast<std::size_t>(draw.height);
  for (const Layout::Variable& output : layout.outputs) {
    const auto location = static_cast<std::size_t>(output.location);
    const std::vector<std::byte> bytes = from_hex(answer.at("colours").at(location));
    // The shader may declare more channels than the program has.
    const ValueType type = draw.fragment.outputs().at(static_cast<std::size_t>(output.index)).type;
    for (std::size_t i = 0; i < pixels; ++i) {
      std::memcpy(&frame.colours[location].data()[i], &bytes[i * bytes.size() / pixels],
                  type.rows * sizeof(float));
    }
  }
  if (draw.depth) {
    frame.depths.resize(pixels);
    std::memcpy(frame.depths.data(), from_hex(answer.at("depths")).data(), pixels * sizeof(float));
  }
  return frame;
}

class WebGpuRunner final : public Runner {
 public:
  explicit WebGpuRunner(std::string program)
      : Runner("webgpu", Target::wgsl), program_(std::move(program)) {}

  std::vector<std::string> lacks(const Layout& layout) override {
    if (layout.features.empty() && layout.extensions.empty()) return {};
    return call("lacked", {{"features", layout.features}, {"extensions", layout.extensions}});
  }

  /// Calls a function of webgpu.js.
  Json call(const std::string& function, const Json& argument) {
    if (!browser_) {
      auto browser = std::make_unique<Browser>(program_);
      browser->open(SHALE_SOURCE_DIR "/test/runners/webgpu.html");
      browser_ = std::move(browser);
    }
    return browser_->evaluate(function + "(" + argument.dump() + ")");
  }

 private:
  Redraw load(const Draw& draw) override {
    const ShaderPair shaders =
        compile(with_gl_conventions(*draw.vertex), draw.fragment, target(), draw.options);
    require_support(shaders.vertex.layout());
    require_support(shaders.fragment.layout());
    return [=, this] {
      Bindings bindings;
      bindings.add(shaders.vertex.layout());
      bindings.add(shaders.fragment.layout());
      return frame_of(perform("draw", draw_job(draw, shaders), bindings), draw,
                      shaders.fragment.layout());
    };
  }

  void run_kernel(const Launch& launch, const std::vector<LaunchArgument>& arguments) override {
    const Shader shader = compile(launch.kernel, target(), launch.options);
    const Layout& layout = shader.layout();
    require_support(layout);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (const auto* number = std::get_if<double>(&arguments[i]))
        set_value_argument(launch.kernel, layout, i, *number);
    }
    Bindings bindings(arguments);
    bindings.add(layout);
    Json groups;
    for (std::size_t axis = 0; axis < 3; ++axis)
      groups.push_back((launch.extent.size[axis] + layout.group_size[axis] - 1) /
                       layout.group_size[axis]);
    perform("dispatch", {{"stages", Json::array({stage_job(shader)})}, {"groups", groups}},
            bindings);
  }

  void require_support(const Layout& layout) {
    const std::vector<std::string> lacked = lacks(layout);
    if (!lacked.empty()) throw DeviceLacks("the device lacks " + lacked[0]);
  }

  Json perform(const std::string& function, Json job, const Bindings& bindings) {
    bindings.describe(job);
    Json answer = call(function, job);
    bindings.read_back(answer);
    return answer;
  }

  std::string program_;
  std::unique_ptr<Browser> browser_;
};

}  // namespace
}  // namespace webgpu

std::unique_ptr<Runner> make_webgpu_runner(std::string browser) {
  return std::make_unique<webgpu::WebGpuRunner>(std::move(browser));
}

std::string tint_complaints(const std::string& wgsl) {
  const auto runner = std::ranges::find(all_runners(), Target::wgsl, &Runner::target);
  return dynamic_cast<webgpu::WebGpuRunner&>(**runner).call("complaints", wgsl);
}

}  // namespace shale::test
