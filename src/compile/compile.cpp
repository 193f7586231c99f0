// The order of the steps from a Program to a Shader.
#include "arb/emit.hpp"
#include "compile/unit.hpp"
#include "glsl/emit.hpp"
#include "ir/inline.hpp"
#include "ir/print.hpp"
#include "record/program_data.hpp"
#include "spirv/emit.hpp"
#include "target/support.hpp"

namespace shale {
namespace detail {
namespace {

using target::Capabilities;
using target::Language;

void drop_unprintable(Unit& unit) {
  if (unit.has.compute && unit.function.stage != Stage::vertex) return;
  if (const ir::ValueId print = ir::remove_prints(unit.function); print != ir::ValueId::none) {
    warn(unit.function.site(print),
         "debug_print and SH_ASSERT are left out here: they need a fragment or compute shader on "
         "glsl430 "
         "or SPIR-V. Set Options::debug to false to silence this.");
  }
}

void lower_memory(Unit& unit, const Request& request) {
  ir::Function& function = unit.function;
  std::uint32_t buffer_count = unit.shader->parameters.buffer_count;
  if (!function.messages.empty()) {
    unit.shader->prints = lower::lower_prints(function, ++buffer_count);
    unit.runner.after("prints", function, !unit.shader->prints.empty());
  }
  unit.runner.after(
      "pointers", function,
      lower::lower_pointers(function, buffer_count, request.launch.empty_buffers, unit.buffers));
}

void optimize_and_lower(Unit& unit, const Request& request) {
  const Capabilities& has = unit.has;
  ir::Function& function = unit.function;
  opt::Runner& runner = unit.runner;
  // Pointers are traced, and loops unrolled, before lifting can hide a constant in a uniform.
  if (function.stage == Stage::compute || !function.messages.empty()) {
    runner.settle(function);
    lower_memory(unit, request);
  }
  runner.after("interface", function, lower::lower_interface(function, has));
  if (!has.control_flow) {
    runner.settle(function);
    // Flattening can follow a loop's counter only as a value.
    runner.after("unspilling", function, opt::unspill(function, runner.context));
    runner.after("flattening", function, lower::flatten(function));
  }

  std::unique_ptr<opt::LiftedWork>& lifted = unit.shader->lifted;
  if (request.for_runtime) lifted = std::make_unique<opt::LiftedWork>();
  runner.context.lifted = lifted.get();
  runner.context.lifts_unsigned = has.integers;
  runner.context.lifting_slots = has.lifting_slots;
  runner.context.uniform_cost = has.uniform_cost;
  runner.optimize(function);
  runner.context.lifted = nullptr;
  if (lifted && lifted->results.empty()) lifted.reset();

  target::check_code(function, function.stage, has);
  target::check_ports(function, function.stage, has);
  bool changed = runner.after("array-bounds", function, lower::check_array_bounds(function, has));
  if (function.stage == Stage::compute)
    changed |= runner.after("shared-arrays", function, lower::clear_shared_arrays(function));
  if (!has.integers)
    changed |= runner.after("integers-to-floats", function, lower::integers_to_floats(function));
  changed |= runner.after("undefined-cases", function, lower::avoid_undefined_cases(function, has));
  changed |= runner.after("expansion", function, lower::expand_operations(function, has));
  if (changed && !has.common_functions) {
    runner.optimize(function);
    // Simplifying may bring back an operation that ARB lacks.
    changed = runner.after("expansion", function, lower::expand_operations(function, has));
  }
  if (changed) runner.tidy(function);
  runner.after("loop-bounds", function, lower::disguise_loop_bounds(function));
  // SPIR-V's rules of structure are hard to meet in unreachable code, so this is no option there.
  static const opt::Pass& straightening = opt::pass_named("straightening");
  if (has.language == Language::spirv && !runner.is_enabled(straightening))
    runner.run(straightening, function);
  runner.end(function);
  if (has.webgl) target::check_webgl_limits(function);
}

Shader emit(Unit& unit, const Request& request) {
  ShaderData& shader = *unit.shader;
  shader.target = request.target;
  shader.sets_point_size =
      unit.function.stage == Stage::vertex && unit.function.has(ir::Op::set_builtin);
  if (request.for_runtime) shader.nesting = ir::nesting_depth(unit.function);
  switch (unit.has.language) {
    case Language::arb:
      shader.text = arb::emit(unit.function, shader.layout);
      unit.runner.save_shader("arb", shader.text);
      break;
    case Language::glsl:
      shader.text = glsl::emit(unit.function, shader.layout, unit.buffers, unit.has);
      unit.runner.save_shader("glsl", shader.text);
      break;
    case Language::spirv:
      shader.words = spirv::emit(unit.function, shader.layout, unit.buffers, unit.has,
                                 request.options.line_info);
      unit.runner.save_shader(
          "spv", {reinterpret_cast<const char*>(shader.words.data()), 4 * shader.words.size()});
      shader.lowered = std::move(unit.function);
      break;
  }
  return Shader(std::move(unit.shader));
}

}  // namespace

Unit::Unit(const ir::Function& program, const Request& request, opt::Runner its_runner)
    : has(target::capabilities_of(request.target)),
      original(program),
      runner(std::move(its_runner)),
      function(runner.begin(program)) {
  runner.statistics = request.statistics;
  drop_unprintable(*this);
  if (function.stage != Stage::compute) return;
  if (!has.compute) {
    throw Error(concat(has.title, " have no compute stage.\n  Use glsl430 or SPIR-V."));
  }
  shader->parameters = lower::bind_parameters(function, request.launch.is_split);
  runner.after("parameters", function);
}

Shader compile_stage(const Program& program, const Request& request) {
  Unit unit(program.shale_data().shader_function(), request, {request.options, program.stage()});
  optimize_and_lower(unit, request);
  lay_out(std::array{&unit}, unit.has, request.options);
  return emit(unit, request);
}

ShaderPair compile_stages(const Program& vertex, const Program& fragment, const Request& request) {
  if (vertex.stage() != Stage::vertex || fragment.stage() != Stage::fragment) {
    throw Error(concat(
        "a pipeline needs a vertex shader and then a fragment shader, but the stages given are ",
        ir::stage_names[ir::raw(vertex.stage())], " and ",
        ir::stage_names[ir::raw(fragment.stage())],
        ".\n  Give a program its stage with vertex_shader() or fragment_shader()."));
  }
  using Dump = opt::Runner::Dump;
  const bool is_alone = request.hides_vertex_stage;
  Unit first(vertex.shale_data().shader_function(), request,
             {request.options, Stage::vertex, is_alone ? Dump::never : Dump::by_stage});
  Unit second(fragment.shale_data().shader_function(), request,
              {request.options, Stage::fragment, is_alone ? Dump::directly : Dump::by_stage});
  link_varyings(first, second, first.has);
  optimize_and_lower(first, request);
  optimize_and_lower(second, request);
  lay_out(std::array{&first, &second}, first.has, request.options);
  return {emit(first, request), emit(second, request)};
}

}  // namespace detail

Program optimize(const Program& program, const Options& options, CallSite site) try {
  opt::Runner runner(options, program.stage());
  ir::Function function = runner.begin(program.shale_data().function());
  runner.optimize_fully(function);
  runner.end(function);
  return detail::make_program(std::move(function));
} catch (...) {
  rethrow_at(site);
}

Shader compile(const Program& program, Target target, const Options& options, CallSite site) try {
  return detail::compile_stage(program, {target, options});
} catch (...) {
  rethrow_at(site);
}

ShaderPair compile(const Program& vertex, const Program& fragment, Target target,
                   const Options& options, CallSite site) try {
  return detail::compile_stages(vertex, fragment, {target, options});
} catch (...) {
  rethrow_at(site);
}

std::vector<std::string> pass_names() {
  std::vector<std::string> names;
  for (const opt::Pass& pass : opt::pass_table()) names.emplace_back(pass.name);
  return names;
}

std::string to_dot(const Program& program) {
  const ir::Function& function = program.shale_data().function();
  return ir::print_dot(function, ir::dense_labels(function), "");
}

std::string to_text(const Program& program) {
  const ir::Function& function = program.shale_data().function();
  return ir::print_text(function, ir::dense_labels(function), detail::host_bindings(),
                        ir::Texels::included);
}

Program from_text(std::string_view text) {
  return detail::make_program(std::move(ir::parse_text(text, detail::host_bindings()).function));
}

Shader::Shader(std::shared_ptr<const detail::ShaderData> data) : data_(std::move(data)) {}
Shader::Shader(const Shader& other) = default;
Shader& Shader::operator=(const Shader& other) = default;
Shader::~Shader() = default;

Target Shader::target() const { return data_->target; }
const std::vector<std::uint32_t>& Shader::words() const& { return data_->words; }
const Layout& Shader::layout() const& { return data_->layout; }

std::string Shader::text() const&& { return text(); }
std::vector<std::uint32_t> Shader::words() const&& { return words(); }
Layout Shader::layout() const&& { return layout(); }

const std::string& Shader::text() const& {
  if (data_->lowered) {
    std::call_once(data_->text_once, [&] {
      data_->text = ir::print_text(*data_->lowered, ir::dense_labels(*data_->lowered),
                                   detail::host_bindings(), ir::Texels::left_out);
    });
  }
  return data_->text;
}

}  // namespace shale
