// As much of shale::gl as the gallery uses, with no driver. Nothing is drawn. Each pipeline and
// kernel is compiled for every target, and written to the current folder.
#include "shale/generate.hpp"
#include "shale/gl.hpp"
#include "support/diagnostics.hpp"
#include "support/dump_folder.hpp"

namespace shale::gl {
namespace detail {

class ContextOwner {};
struct MeshData {};
class KernelData {};

class PipelineData {
 public:
  ShaderPair stages;
};

class TargetData {
 public:
  int width, height;
  Texture2D colour{"colour", Image(width, height)};
  ShadowTexture2D depth{"depth"};
};

Elements make_buffer(const void* /*data*/, std::size_t count, std::size_t element_size, CallSite) {
  return {.buffer = {}, .element_size = element_size, .count = count};
}
void launch(KernelData&, Extent, std::span<const KernelArgument>) {}

}  // namespace detail

namespace {

/// Returns the shader for `chosen`, which must compile. What another target refuses leaves no file.
template <class... Programs>
auto write_for_every_target(Target chosen, const Options& options, const Programs&... stages) {
  static unsigned count = 0;
  ShaderBundle bundle;
  for (int number = 0; number <= static_cast<int>(Target::wgsl); ++number) {
    const auto target = static_cast<Target>(number);
    try {
      bundle.add(target_name(target), compile(stages..., target, options));
    } catch (const Error&) {
      if (target == chosen || target == Target::spirv_vulkan) throw;
    }
  }
  bundle.write_files(three_digits(count++));
  return compile(stages..., chosen, options);
}

}  // namespace

Pipeline::Pipeline(const Program& vertex, const Program& fragment, Target target,
                   const Options& options, CallSite)
    : data_(std::make_shared<detail::PipelineData>(
          detail::PipelineData{write_for_every_target(target, options, vertex, fragment)})) {}
Pipeline::Pipeline(const Program& fragment, Target target, const Options& options, CallSite) {
  const Shader shader = write_for_every_target(target, options, fragment);
  data_ = std::make_shared<detail::PipelineData>(detail::PipelineData{{shader, shader}});
}
const Shader& Pipeline::vertex() const { return data_->stages.vertex; }
const Shader& Pipeline::fragment() const { return data_->stages.fragment; }
void Pipeline::draw(const Mesh&, const RenderTarget&, const DrawState&, CallSite) const {}
void Pipeline::draw(const RenderTarget&, Blend, CallSite) const {}

Kernel::Kernel(const Program& program, Target target, const Options& options, CallSite)
    : data_(std::make_shared<detail::KernelData>()) {
  write_for_every_target(target, options, program);
}

Context::Context(std::shared_ptr<detail::ContextOwner> owner) : owner_(std::move(owner)) {}
Context Context::headless() { return Context(std::make_shared<detail::ContextOwner>()); }
void Context::finish() const {}

Mesh::Mesh(Primitive) {}
Mesh& Mesh::add_elements(const detail::Elements&, detail::Numbers, Rate) { return *this; }
Mesh& Mesh::set_indices(const std::vector<std::uint32_t>&) { return *this; }

RenderTarget::RenderTarget(int width, int height, int /*colours*/, CallSite)
    : data_(std::make_shared<detail::TargetData>(detail::TargetData{width, height})) {}
RenderTarget::RenderTarget(int width, int height, const TargetFormats&, CallSite)
    : RenderTarget(width, height) {}
RenderTarget RenderTarget::onto(const std::vector<Attachment>&, const std::optional<Attachment>&,
                                CallSite) {
  return {1, 1};
}
const Texture2D& RenderTarget::colour(int, CallSite) const { return data_->colour; }
const ShadowTexture2D& RenderTarget::depth() const { return data_->depth; }
void RenderTarget::clear(Image::Pixel, float) const {}
Image RenderTarget::read(int, CallSite) const { return {data_->width, data_->height}; }

void allocate(const AnyTexture&, resource::TexelFormat, int, int, int, int, CallSite) {}

}  // namespace shale::gl
