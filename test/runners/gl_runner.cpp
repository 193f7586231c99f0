// Runs shaders through Shale's own OpenGL runtime.
#include <map>

#include "runners/drivers.hpp"
#include "runners/transfer.hpp"
#include "runtime/gl/device.hpp"
#include "support/common.hpp"

namespace shale::test {
namespace {

gl::Mesh mesh_of(const Draw& draw) {
  gl::Mesh mesh(draw.geometry.primitive);
  mesh.set_vertex_count(draw.geometry.vertices);
  const std::vector<Port> inputs = draw.vertex->inputs();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Attribute& attribute = draw.geometry.attributes.at(i);
    const auto add = [&]<class T>(std::vector<T> elements) {
      for (const double number : attribute.numbers) elements.push_back(static_cast<T>(number));
      mesh.add(elements, attribute.rate);
    };
    switch (inputs[i].type.scalar) {
      case ScalarType::f32: add(std::vector<float>{}); break;
      case ScalarType::i32: add(std::vector<std::int32_t>{}); break;
      case ScalarType::u32:
      case ScalarType::boolean: add(std::vector<std::uint32_t>{}); break;
    }
  }
  return mesh;
}

class GlRunner final : public Runner {
 public:
  explicit GlRunner(Target target) : Runner(target_name(target), target) {}

  std::vector<std::string> lacks(const Layout& layout) override {
    use_gl();
    std::vector<std::string> names = layout.extensions;
    names.insert(names.end(), layout.features.begin(), layout.features.end());
    std::erase_if(names,
                  [](const std::string& name) { return gl::detail::Device::current().has(name); });
    return names;
  }

 private:
  Redraw load(const Draw& draw) override {
    use_gl();
    const gl::Pipeline pipeline(*draw.vertex, draw.fragment, target(), draw.options);
    require_valid(pipeline.vertex());
    require_valid(pipeline.fragment());
    const int colours = colour_count(pipeline.fragment().layout());
    return [=, mesh = mesh_of(draw), picture = gl::RenderTarget(draw.width, draw.height, colours)] {
      picture.clear({0, 0, 0, 0}, draw.depth.value_or(1));
      pipeline.draw(mesh, picture,
                    {.depth_test = draw.depth.has_value(), .instances = draw.geometry.instances});
      pipeline.unbind();
      Frame frame;
      for (int i = 0; i < colours; ++i) frame.colours.push_back(picture.read(i));
      if (!draw.depth) return frame;
      const Image depths = picture.depth().image();
      for (int i = 0; i < draw.width * draw.height; ++i)
        frame.depths.push_back(depths.data()[i][0]);
      return frame;
    };
  }

  /// Kernel::run needs its arguments' types when it is compiled, so this makes the calls it makes.
  void run_kernel(const Launch& launch, const std::vector<LaunchArgument>& arguments) override {
    use_gl();
    const gl::Kernel kernel(launch.kernel, target(), launch.options);
    require_valid(kernel.shader());
    std::map<std::byte*, gl::detail::Elements> buffers;
    std::vector<detail::KernelArgument> list;
    for (const LaunchArgument& argument : arguments) {
      const auto* host = std::get_if<HostBuffer>(&argument);
      if (host == nullptr) {
        list.push_back({.number = std::get<double>(argument)});
        continue;
      }
      const std::size_t count = host->bytes.size() / host->element_size;
      std::byte* const bytes = host->bytes.data();
      if (!buffers.contains(bytes))
        buffers.emplace(bytes, gl::detail::make_buffer(bytes, count, host->element_size));
      list.push_back({buffers.at(bytes).buffer.get(), count, host->element_size, true});
    }
    gl::detail::launch(kernel.shale_data(), launch.extent, list);
    for (const auto& [bytes, elements] : buffers) gl::detail::read(elements, bytes);
  }
};

}  // namespace

std::unique_ptr<Runner> make_gl_runner(Target target) { return std::make_unique<GlRunner>(target); }

}  // namespace shale::test
