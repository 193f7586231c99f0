#include "runtime/gl/bound_program.hpp"
#include "runtime/gl/mesh.hpp"
#include "runtime/gl/render_target.hpp"

namespace shale::gl {
namespace detail {

class PipelineData {
 public:
  PipelineData(const Program& vertex, const Program& fragment, Target target,
               const Options& options, bool is_pass)
      : program(Device::current(), compile_for_device(vertex, fragment, target, options, is_pass)),
        attributes(vertex.inputs()) {
    // One triangle covers the target, so that no seam runs across it.
    if (is_pass) cover.emplace().add(std::vector<float>{0, 0, 2, 0, 0, 2});
  }

  BoundProgram program;
  std::vector<Port> attributes;
  std::optional<Mesh> cover;

 private:
  static std::vector<Shader> compile_for_device(const Program& vertex, const Program& fragment,
                                                Target target, const Options& options,
                                                bool is_pass) {
    Device::current().require(target);
    const ShaderPair pair = compile_for_drawing(vertex, fragment, target, options, is_pass);
    return {pair.vertex, pair.fragment};
  }
};

namespace {

const Program& covering_shader() {
  static const Program shader = vertex_shader(
      [](const Vec2& corner) { return std::tuple{Vec4(corner * 2 - 1, 0, 1), corner}; });
  return shader;
}

/// Returns a bit for each colour that the shader writes. A target of depth alone ignores them all.
unsigned check_outputs(const BoundProgram& program, const Framebuffer& target) {
  unsigned written = 0;
  if (target.colours.empty()) return written;
  for (const Layout::Variable& output : program.stages()[1].layout().outputs) {
    if (output.location >= std::ssize(target.colours)) {
      throw Error(concat("the fragment shader writes colour ", output.location,
                         ", but the render target has only ", target.colours.size()));
    }
    const ir::FormatInfo& format =
        ir::info(target.colours[static_cast<std::size_t>(output.location)].copy->storage().format);
    if (output.type.scalar != format.scalar) {
      throw Error(concat("colour ", output.location, " of the gl::RenderTarget holds ",
                         type_name(ValueType{format.scalar}), "s (", format.name,
                         "), but the fragment shader's output ", output.index, " is ",
                         type_name(output.type),
                         ".\n  Convert it, or give the target another format."));
    }
    written |= 1U << output.location;
  }
  return written;
}

void check_feedback(const BoundProgram& program, const Framebuffer& target,
                    const DrawState& state) {
  const auto user_of = [&](const Framebuffer::Slot& slot) {
    return program.resources().user_of(slot.resolved ? *slot.resolved->shale_data() : *slot.data);
  };
  const auto refuse = [](const Layout::TextureEntry* user) {
    if (user == nullptr) return;
    throw Error(concat("this draw would both read and write the texture ", in_quotes(user->name),
                       ".\n  Draw to a second render target."));
  };
  for (const Framebuffer::Slot& slot : target.colours) refuse(user_of(slot));
  const Layout::TextureEntry* user = target.depth ? user_of(*target.depth) : nullptr;
  if (user == nullptr) return;
  // OpenGL 4.5 lets a draw read a depth that it only tests against.
  if (state.depth_write || state.stencil || state.back_stencil ||
      !target.device().has_texture_barrier)
    refuse(user);
  glTextureBarrier();
}

bool framebuffer_has_stencil() {
  GLint type = GL_NONE;
  glGetFramebufferAttachmentParameteriv(
      GL_DRAW_FRAMEBUFFER,
      get_integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0 ? GL_STENCIL : GL_STENCIL_ATTACHMENT,
      GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &type);
  return type != GL_NONE;
}

/// The setting that reads this output's alpha, or null.
const char* reader_of_alpha(const DrawState& state, const Layout::Variable& output) {
  if (state.alpha_to_coverage && output.location == 0) return "alpha_to_coverage";
  if (!state.blending) return state.blend == Blend::alpha ? "Blend::alpha" : nullptr;
  for (const BlendFactor factor :
       {state.blending->colour.source, state.blending->colour.destination}) {
    if (factor == BlendFactor::source_alpha || factor == BlendFactor::one_minus_source_alpha ||
        factor == BlendFactor::source_alpha_saturate)
      return "this blending";
  }
  return nullptr;
}

void draw(PipelineData& pipeline, const Mesh& mesh, const DrawState& state,
          const Framebuffer* target) {
  BoundProgram& program = pipeline.program;
  const Surface surface = target != nullptr ? target->surface() : Surface{};
  if ((state.stencil || state.back_stencil) &&
      !(target != nullptr ? surface.has_stencil : framebuffer_has_stencil())) {
    throw Error(
        "this draw has a stencil test, but its target has no stencil.\n  Give the target the depth "
        "format depth24_stencil8.");
  }
  ScopedState scoped(program.device());
  scoped.apply(state, target != nullptr ? &surface : nullptr);
  if (mesh.shale_data().primitive == Primitive::points)
    scoped.size_points(sets_point_size(program.stages()[0]));
  const GLuint planes = clip_distance_count(program.stages()[0]);
  if (target != nullptr || planes > 0) scoped.clip(planes);
  if (target != nullptr) {
    for (const Shader& stage : program.stages()) scoped.isolate_units(stage.layout());
  }
  // Channels that an output lacks would get undefined values.
  for (const Layout::Variable& output : program.stages()[1].layout().outputs) {
    const unsigned lanes = output.type.rows;
    if (lanes == 4) continue;
    if (const char* reader = reader_of_alpha(state, output)) {
      throw Error(concat(reader, " needs an alpha, but the fragment shader's output ", output.index,
                         " is ", type_name(output.type)));
    }
    if (target != nullptr && !target->colours.empty())
      scoped.mask_colour(static_cast<GLuint>(output.location), state.colour_mask, lanes);
  }
  draw_mesh(program.device(), mesh.shale_data(), pipeline.attributes,
            program.stages()[0].layout().inputs, state.instances);
  program.after_run();
}

}  // namespace
}  // namespace detail

Pipeline::Pipeline(const Program& vertex, const Program& fragment, Target target,
                   const Options& options, CallSite site) try
    : data_(std::make_shared<detail::PipelineData>(vertex, fragment, target, options, false)) {
} catch (...) {
  rethrow_at(site);
}

Pipeline::Pipeline(const Program& fragment, Target target, const Options& options,
                   CallSite site) try
    : data_(std::make_shared<detail::PipelineData>(detail::covering_shader(), fragment, target,
                                                   options, true)) {
} catch (...) {
  rethrow_at(site);
}

void Pipeline::bind() const {
  data_->program.bind();
  data_->program.expect_run();
}

void Pipeline::unbind() const { data_->program.unbind(); }
void Pipeline::flush_prints() const { data_->program.flush_prints(); }
const Shader& Pipeline::vertex() const { return data_->program.stages()[0]; }
const Shader& Pipeline::fragment() const { return data_->program.stages()[1]; }

void Pipeline::draw(const Mesh& mesh, const RenderTarget& target, const DrawState& state,
                    CallSite site) const try {
  detail::Framebuffer& data = target.shale_data();
  const detail::ScopedBinding binding = data.bind();
  data.update();
  const unsigned colours = detail::check_outputs(data_->program, data);
  detail::check_feedback(data_->program, data, state);
  data_->program.bind();
  const bool writes_depth =
      (state.depth_test && state.depth_write) || state.stencil || state.back_stencil;
  data.select(colours | (writes_depth ? detail::Framebuffer::depth_bit : 0));
  detail::draw(*data_, mesh, state, &data);
} catch (...) {
  rethrow_at(site);
}

void Pipeline::draw(const Mesh& mesh, const DrawState& state, CallSite site) const try {
  data_->program.bind();
  if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw Error(
        "there is no framebuffer to draw to, as in a headless context.\n  Pass a "
        "gl::RenderTarget.");
  }
  detail::draw(*data_, mesh, state, nullptr);
} catch (...) {
  rethrow_at(site);
}

void Pipeline::draw(const RenderTarget& target, Blend blend, CallSite site) const {
  draw(target, DrawState{.depth_test = false, .blend = blend}, site);
}

void Pipeline::draw(const RenderTarget& target, const DrawState& state, CallSite site) const try {
  if (!data_->cover) throw Error("this pipeline has its own vertex shader, so draw() needs a mesh");
  draw(*data_->cover, target, state);
} catch (...) {
  rethrow_at(site);
}

Image render(const Program& fragment, int width, int height, Target target, const Options& options,
             CallSite site) try {
  detail::check_pass(fragment);
  const Pipeline pass(fragment, target, options);
  if (width == 0 || height == 0) return {width, height, site};
  const RenderTarget result(width, height);
  pass.draw(result);
  pass.unbind();
  return result.read();
} catch (...) {
  rethrow_at(site);
}

}  // namespace shale::gl
