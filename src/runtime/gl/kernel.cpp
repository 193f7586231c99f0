#include "shale/gl/kernel.hpp"

#include <map>

#include "runtime/gl/bound_program.hpp"

namespace shale::gl {
namespace detail {

class KernelData {
  Program source_;
  Target target_;
  Options options_;
  std::map<LaunchForm, BoundProgram> variants_;

  [[nodiscard]] Shader compile_variant(LaunchForm form) const {
    return compile_for_launch(source_, target_, options_, form);
  }

 public:
  KernelData(Device& device, const Program& kernel, Target target, const Options& options)
      : source_(kernel), target_(target), options_(options), whole(device, {compile_variant({})}) {
    for (GLuint axis = 0; axis < 3; ++axis)
      glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, &most_groups[axis]);
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &most_bytes);
  }

  /// Only a launch that must be split, or that has an empty buffer, pays for that.
  BoundProgram& program_for(Groups groups, std::span<const KernelArgument> arguments) {
    LaunchForm form{.is_split =
                        !std::ranges::equal(groups, most_groups, std::less_equal<std::int64_t>())};
    std::uint64_t bit = 1;
    for (const KernelArgument& argument : arguments) {
      if (argument.is_buffer) bit <<= 1;
      if (argument.is_buffer && argument.count == 0) form.empty_buffers |= bit;
    }
    if (form == LaunchForm{}) return whole;
    if (const auto found = variants_.find(form); found != variants_.end()) return found->second;
    return variants_.try_emplace(form, whole.device(), std::vector{compile_variant(form)})
        .first->second;
  }

  BoundProgram whole;
  GLint most_groups[3] = {};
  GLint64 most_bytes = 0;
  LaunchArguments arguments;
};

namespace {

void set_arguments(KernelData& kernel, const Shader& shader,
                   std::span<const KernelArgument> arguments) {
  kernel.arguments.set(shader, arguments);
  for (const Layout::BufferEntry& entry : shader.layout().buffers) {
    if (entry.index < 0) continue;
    const KernelArgument* argument = &kernel.arguments.buffer_for(entry);
    const auto& buffer = *static_cast<const BufferData*>(argument->buffer);
    if (buffer.size > static_cast<std::size_t>(kernel.most_bytes)) {
      throw Error(concat("argument ", argument - arguments.data() + 1,
                         " of the kernel is a buffer of ", buffer.size,
                         " bytes, and the driver's limit (GL_MAX_SHADER_STORAGE_BLOCK_SIZE) is ",
                         kernel.most_bytes, ".\n  Split it into several."));
    }
    buffer.bind_as_storage(entry.binding);
  }
}

}  // namespace

void launch(KernelData& kernel, Extent extent, std::span<const KernelArgument> arguments) try {
  kernel.whole.device().use();
  const Groups groups = groups_for(kernel.whole.stages()[0], extent);
  BoundProgram& program = kernel.program_for(groups, arguments);
  const Shader& shader = program.stages()[0];
  set_arguments(kernel, shader, arguments);
  program.bind();
  const auto step = [&](std::size_t axis, std::uint32_t first) {
    return std::min(groups[axis] - first, static_cast<std::uint32_t>(kernel.most_groups[axis]));
  };
  for (std::uint32_t z = 0; z < groups[2]; z += step(2, z)) {
    for (std::uint32_t y = 0; y < groups[1]; y += step(1, y)) {
      for (std::uint32_t x = 0; x < groups[0]; x += step(0, x)) {
        if (select_part(shader, {x, y, z}, groups)) program.upload_uniforms();
        glDispatchCompute(step(0, x), step(1, y), step(2, z));
      }
    }
  }
  program.after_run();
} catch (...) {
  rethrow_at(extent.shale_site);
}

}  // namespace detail

Kernel::Kernel(const Program& program, Target target, const Options& options, CallSite site) try {
  detail::Device& device = detail::Device::current();
  if (program.stage() != Stage::compute)
    throw Error("a gl::Kernel needs a program made by compute_shader()");
  device.require(target);
  data_ = std::make_shared<detail::KernelData>(device, program, target, options);
} catch (...) {
  rethrow_at(site);
}

const Shader& Kernel::shader() const { return data_->whole.stages()[0]; }

}  // namespace shale::gl
