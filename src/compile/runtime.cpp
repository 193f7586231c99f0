#include "compile/runtime.hpp"

#include "compile/shader_data.hpp"
#include "eval/interpreter.hpp"
#include "eval/printing.hpp"
#include "record/run.hpp"

namespace shale::detail {

ShaderPair compile_for_drawing(const Program& vertex, const Program& fragment, Target target,
                               const Options& options, bool is_pass) {
  return compile_stages(
      vertex, fragment,
      {.target = target, .options = options, .for_runtime = true, .hides_vertex_stage = is_pass});
}

Shader compile_for_launch(const Program& kernel, Target target, const Options& options,
                          LaunchForm form) {
  return compile_stage(kernel,
                       {.target = target, .options = options, .for_runtime = true, .launch = form});
}

struct DerivedUniforms::State {
  explicit State(const opt::LiftedWork& lifted)
      : work(lifted), interpreter(*lifted.host), versions(lifted.host->main().uniforms.size()) {}
  const opt::LiftedWork& work;
  eval::Interpreter interpreter;
  eval::Invocation invocation;
  std::vector<std::uint64_t> versions;
};

DerivedUniforms::DerivedUniforms(const Shader& shader) {
  if (const auto& lifted = shader.shale_data().lifted) state_ = std::make_shared<State>(*lifted);
}

void DerivedUniforms::recompute() {
  auto& [work, interpreter, invocation, versions] = *state_;
  bool is_stale = false;
  for (const ir::UniformId id : work.host->main().uniforms.ids()) {
    const std::uint64_t version = uniform_data(*work.host->main().uniforms[id]).version;
    is_stale |= std::exchange(versions[ir::raw(id)], version) != version;
  }
  if (!is_stale) return;
  interpreter.load_uniforms();
  interpreter.start(invocation);
  interpreter.run_alone(invocation);
  const std::span<const std::uint32_t> outputs = interpreter.outputs(invocation);
  for (const std::shared_ptr<UniformData>& result : work.results)
    result->assign(outputs.subspan(result->formula_offset, result->bits.size()));
}

Nesting nesting_of(const Shader& shader) { return shader.shale_data().nesting; }
bool sets_point_size(const Shader& shader) { return shader.shale_data().sets_point_size; }
unsigned clip_distance_count(const Shader& shader) { return shader.shale_data().clip_distances; }
void check_pass(const Program& program) { check_renderable(program); }
std::string describe_port(const Port& port) { return ir::describe(port); }
std::string describe_ports(const std::vector<Port>& ports) { return ir::describe(ports); }

std::size_t report_prints(const Shader& printing, std::span<const std::uint32_t> words) {
  const ShaderData& shader = printing.shale_data();
  std::vector<const std::uint32_t*> records;
  for (std::size_t next = 0; next < words.size() && words[next] < shader.prints.size();) {
    const std::uint32_t* record = &words[next];
    next += lower::print_header_words;
    for (const ir::Type type : shader.prints[*record].values) next += type.rows;
    if (next <= words.size()) records.push_back(record);
  }
  // By invocation, as the order in which they ran means nothing.
  const bool has_z = shader.layout.stage == Stage::compute;
  std::ranges::sort(records, {}, [&](const std::uint32_t* record) {
    return std::tuple{has_z ? record[3] : 0, record[2], record[1], record};
  });
  for (const std::uint32_t* record : records) {
    const lower::PrintFormat& format = shader.prints[*record];
    std::vector<ir::Constant> values;
    const std::uint32_t* bits = record + lower::print_header_words;
    for (const ir::Type type : format.values) {
      values.push_back(
          ir::Constant::read(type, bits, {ir::ValueId::none, ir::Swizzle::identity(type.rows)}));
      bits += type.rows;
    }
    const CallSite site{{}, format.file.empty() ? nullptr : format.file.c_str(), format.line};
    eval::print_line(site, eval::describe_invocation(shader.layout.stage, record + 1), *format.text,
                     values);
  }
  return records.size();
}

void LaunchArguments::set(const Shader& kernel, std::span<const KernelArgument> arguments) {
  const lower::KernelParameters& parameters = kernel.shale_data().parameters;
  const std::vector<Port>& ports = parameters.ports;
  flatten_arguments(ports, arguments, components_);
  buffers_.assign(ports.size(), nullptr);
  std::span<const std::uint32_t> rest = components_;
  const KernelArgument* next_buffer = arguments.data();
  for (std::size_t port = 0; port < ports.size();
       rest = rest.subspan(ports[port++].type.components())) {
    if (const auto& value = parameters.values[port]) {
      value->assign(rest.first(value->bits.size()));
      continue;
    }
    while (!next_buffer->is_buffer) ++next_buffer;
    buffers_[port] = next_buffer++;
  }
}

Groups groups_for(const Shader& kernel, Extent extent) {
  return count_groups(extent, kernel.layout().group_size);
}

bool select_part(const Shader& kernel, Groups first, Groups all) {
  const lower::KernelParameters& parameters = kernel.shale_data().parameters;
  if (!parameters.first_group) return false;
  parameters.first_group->assign(first);
  parameters.group_count->assign(all);
  return true;
}

}  // namespace shale::detail
