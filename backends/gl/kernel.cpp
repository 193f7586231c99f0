#include "shale/gl/kernel.hpp"

#include "gl/bound_program.hpp"
#include "record/run.hpp"

namespace shale::gl {
namespace detail {

class KernelData {
 public:
  KernelData(Device& device, const Shader& shader) : program(device, {shader}) {
    for (GLuint axis = 0; axis < 3; ++axis)
      glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, &most_groups[axis]);
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &most_bytes);
  }

  BoundProgram program;
  GLint most_groups[3] = {};
  GLint64 most_bytes = 0;
  std::vector<std::uint32_t> components;
  std::vector<const KernelArgument*> buffers;
};

namespace {

void set_arguments(KernelData& kernel, std::span<const KernelArgument> arguments) {
  const ShaderData& shader = kernel.program.stages()[0].shale_data();
  const std::vector<Port>& ports = shader.parameters.ports;
  flatten_arguments(ports, arguments, kernel.components);
  kernel.buffers.assign(ports.size(), nullptr);
  std::span<const std::uint32_t> rest = kernel.components;
  const KernelArgument* next_buffer = arguments.data();
  for (std::size_t port = 0; port < ports.size();
       rest = rest.subspan(ports[port++].type.components())) {
    if (const auto& value = shader.parameters.values[port]) {
      value->assign(rest.first(value->bits.size()));
      continue;
    }
    while (!next_buffer->is_buffer) ++next_buffer;
    kernel.buffers[port] = next_buffer++;
  }
  for (const Layout::BufferEntry& entry : shader.layout.buffers) {
    if (entry.index < 0) continue;
    const KernelArgument* argument = kernel.buffers[static_cast<std::size_t>(entry.index)];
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

void launch(KernelData& kernel, Extent extent, std::span<const KernelArgument> arguments) {
  kernel.program.device().use();
  const ShaderData& shader = kernel.program.stages()[0].shale_data();
  const std::array<std::uint32_t, 3> groups = count_groups(extent, shader.layout.group_size);
  set_arguments(kernel, arguments);
  shader.parameters.group_count->assign(groups);
  kernel.program.bind();
  const auto step = [&](std::size_t axis, std::uint32_t first) {
    return std::min(groups[axis] - first, static_cast<std::uint32_t>(kernel.most_groups[axis]));
  };
  for (std::uint32_t z = 0; z < groups[2]; z += step(2, z)) {
    for (std::uint32_t y = 0; y < groups[1]; y += step(1, y)) {
      for (std::uint32_t x = 0; x < groups[0]; x += step(0, x)) {
        shader.parameters.first_group->assign(std::array{x, y, z});
        kernel.program.upload_uniforms();
        glDispatchCompute(step(0, x), step(1, y), step(2, z));
      }
    }
  }
  // What comes next may be a draw, a read or the application's own code.
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  kernel.program.after_run();
}

}  // namespace detail

Kernel::Kernel(const Program& program, Target target, const Options& options) {
  detail::Device& device = detail::Device::current();
  if (program.stage() != Stage::compute)
    throw Error("a gl::Kernel needs a program made by compute_shader()");
  device.require(target);
  data_ = std::make_shared<detail::KernelData>(
      device, detail::compile_stage(program, {target, detail::without_block(options), true}));
}

const Shader& Kernel::shader() const { return data_->program.stages()[0]; }

}  // namespace shale::gl
