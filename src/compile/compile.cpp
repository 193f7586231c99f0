// The order of the steps from a Program to a Shader.
#include "analysis/nesting.hpp"
#include "arb/emit.hpp"
#include "compile/unit.hpp"
#include "glsl/emit.hpp"
#include "ir/parse.hpp"
#include "ir/print.hpp"
#include "lower/float_atomics.hpp"
#include "lower/resources.hpp"
#include "lower/texture_accesses.hpp"
#include "record/program_data.hpp"
#include "spirv/emit.hpp"
#include "target/requirements.hpp"
#include "target/support.hpp"
#include "wgsl/emit.hpp"

namespace shale {
namespace detail {
namespace {

using target::Capabilities;
using target::Language;

void drop_unprintable(Unit& unit) {
  if (unit.has.compute && unit.module.entry.stage != Stage::vertex) return;
  bool has_warned = false;
  for (ir::Function& function : unit.module.functions()) {
    const ir::ValueId print = ir::remove_prints(function);
    if (print == ir::ValueId::none || std::exchange(has_warned, true)) continue;
    warn(function.site(print),
         "debug_print and SH_ASSERT are left out here: they need a fragment or compute shader on "
         "glsl430, SPIR-V or WGSL. Set Options::debug to false to silence this.");
  }
}

bool has_messages(const ir::Module& module) {
  return std::ranges::any_of(module.functions(),
                             [](const ir::Function& f) { return !f.messages.empty(); });
}

void lower_memory(Unit& unit, const Request& request) {
  ir::Module& module = unit.module;
  std::uint32_t buffer_count = unit.shader->parameters.buffer_count;
  if (has_messages(module)) {
    unit.shader->prints = lower::lower_prints(module, ++buffer_count);
    unit.runner.after("prints", module, !unit.shader->prints.empty());
  }
  const auto pointed_at = lower::number_storage_pointers(module, buffer_count);
  std::vector<std::uint32_t> strides;
  for (const Port& port : unit.shader->parameters.ports) {
    if (port.pointee_size != 0)
      strides.push_back(static_cast<std::uint32_t>(port.pointee_size / 4));
  }
  strides.resize(buffer_count, 1);
  for (const auto& buffer : pointed_at)
    strides.push_back(static_cast<std::uint32_t>(buffer->size / 4));
  const bool changed =
      lower::lower_pointers(module, strides, request.launch.empty_buffers, unit.buffers);
  if (!pointed_at.empty()) {
    lower::access_by_members(module, buffer_count, pointed_at,
                             unit.original.has(Op::bytes_to_words));
    std::erase_if(unit.buffers,
                  [&](const lower::BufferUse& use) { return use.number > buffer_count; });
  }
  unit.runner.after("pointers", module, changed || !pointed_at.empty());
}

bool has_pointers(const ir::Module& module) {
  return module.entry.stage == Stage::compute ||
         std::ranges::any_of(module.functions(), [](const ir::Function& function) {
           return function.has_any([](Op op) {
             return op == Op::storage_pointer || ir::info(op).rule == ir::Rule::buffer;
           });
         });
}

/// Takes a step of lowering in each function. Returns whether it changed any.
bool lower_each(Unit& unit, std::string_view name,
                bool (*step)(ir::Function&, const Capabilities&)) {
  return unit.runner.in_each(name, unit.module, [&](ir::Function& f) { return step(f, unit.has); });
}

void optimize_for_target(Unit& unit, const Request& request) {
  const Capabilities& has = unit.has;
  ir::Module& module = unit.module;
  opt::Runner& runner = unit.runner;
  if (!has.switches) lower_each(unit, "switches", lower::lower_switches);
  // Pointers are traced, and loops unrolled, before lifting can hide a constant in a uniform.
  if (has_pointers(module) || has_messages(module)) {
    runner.settle(module);
    lower_memory(unit, request);
  }
  if (module.has(Op::scale)) {
    // Most of them meet a constant, and become plain products.
    runner.settle(module);
    runner.in_each("scales", module, lower::expand_scales);
  }
  runner.after("interface", module, lower::lower_interface(module, has));
  if (!has.control_flow) {
    runner.settle(module);
    // Flattening can follow a loop's counter only as a value.
    runner.after("unspilling", module, opt::unspill(module.main(), runner.context));
    runner.after("flattening", module, lower::flatten(module.main(), module.entry.stage));
  }

  std::unique_ptr<opt::LiftedWork>& lifted = unit.shader->lifted;
  if ((request.for_runtime || request.options.lift_uniforms) &&
      !unit.shader->layout.invariant_position)
    lifted = std::make_unique<opt::LiftedWork>();
  runner.context.lifted = lifted.get();
  runner.context.lifts_unsigned = has.integers;
  runner.context.lifting_slots = has.lifting_slots;
  runner.context.uniform_cost = request.for_runtime ? has.uniform_cost : 0;
  runner.optimize(module);
  runner.context.lifted = nullptr;
  if (lifted && lifted->results.empty()) lifted.reset();
  if (lifted && !request.for_runtime) unit.host_uniforms = lifted->host->uniforms();
}

void legalize(Unit& unit, const Options& options) {
  const Capabilities& has = unit.has;
  ir::Module& module = unit.module;
  opt::Runner& runner = unit.runner;
  const Stage stage = module.entry.stage;
  const bool has_float_atomics = options.float_atomics && has.wide_atomics;
  if (!has.fine_cooperation && module.has(Op::memory_barrier))
    runner.in_each("fences", module, lower::drop_fences_at_barriers);
  for (const ir::Function& function : module.functions()) target::check_code(function, stage, has);
  target::check_ports(module.main(), stage, has);
  const auto expand = [&] {
    return runner.in_each("expansion", module, [&](ir::Function& function) {
      return lower::expand_operations(function, stage, has);
    });
  };
  bool changed = lower_each(unit, "array-bounds", lower::check_array_bounds);
  if (module.has(Op::storage_load) || module.has(Op::storage_store) ||
      module.has(Op::storage_atomic)) {
    changed |= runner.in_each("buffer-bounds", module, lower::check_storage_bounds);
    if (!has_float_atomics)
      changed |= runner.after("buffer-floats", module, lower::swap_storage_floats(module));
  }
  if (module.has(Op::texture_size))
    changed |= lower_each(unit, "level-sizes", lower::shift_level_sizes);
  changed |= runner.after("texture-bindings", module, lower::share_texture_bindings(module, has));
  changed |= runner.in_each("texture-accesses", module, [&](ir::Function& function) {
    return lower::lower_texture_accesses(function, stage, has, options.bounds_checks);
  });
  if (module.has(Op::atomic) || module.has(Op::buffer_atomic)) {
    changed |= runner.after("float-atomics", module,
                            lower::swap_float_atomics(module, unit.buffers, has_float_atomics));
  }
  if (stage == Stage::compute && !has.clears_shared_arrays)
    changed |= runner.after("shared-arrays", module, lower::clear_shared_arrays(module));
  if (!has.integers)
    changed |= runner.in_each("integers-to-floats", module, lower::integers_to_floats);
  changed |= lower_each(unit, "undefined-cases", lower::avoid_undefined_cases);
  changed |= expand();
  if (changed && !has.common_functions) {
    runner.optimize(module);
    // Simplifying may bring back an operation that ARB lacks.
    changed = expand();
  }
  if (changed) runner.tidy(module);
  runner.after("loop-bounds", module, lower::disguise_loop_bounds(module));
  // SPIR-V's rules of structure are hard to meet in unreachable code, so this is no option there.
  static const opt::Pass& straightening = opt::pass_named("straightening");
  if (has.language == Language::spirv && !runner.is_enabled(straightening))
    runner.run(straightening, module);
  if (module.has(ir::Op::is_case)) lower_each(unit, "switches", lower::lower_switches);
  if (has.checks_constants)
    runner.in_each("constant-expressions", module, lower::hide_constant_expressions);
  runner.end(module);
  if (has.webgl) target::check_webgl_limits(module);
}

void optimize_and_lower(Unit& unit, const Request& request) {
  optimize_for_target(unit, request);
  legalize(unit, request.options);
}

void note_builtin_outputs(const ir::Module& module, ShaderData& shader) {
  for (const ir::Function& function : module.functions()) {
    function.for_each_instruction([&](ir::ValueId id) {
      if (function[id].op != Op::set_builtin) return;
      shader.sets_point_size |= function[id].builtin() == Builtin::point_size;
      for (unsigned i = 0; i < std::size(ir::clip_distances); ++i) {
        if (function[id].builtin() == ir::clip_distances[i])
          shader.clip_distances = std::max(shader.clip_distances, i + 1);
      }
    });
  }
}

Shader emit(Unit& unit, const Request& request) {
  ShaderData& shader = *unit.shader;
  shader.target = request.target;
  if (unit.module.entry.stage == Stage::vertex && unit.module.has(Op::set_builtin))
    note_builtin_outputs(unit.module, shader);
  if (request.for_runtime) {
    // Mesa makes a chain of GLSL's switch, but not of SPIR-V's.
    const bool cases = unit.has.language == Language::glsl;
    shader.nesting = {analysis::greatest_depth(unit.module, {.cases = cases}),
                      analysis::greatest_depth(unit.module, {.cases = cases, .after_jumps = true})};
  }
  ir::Origins noted;
  ir::Origins* const origins = unit.runner.dumps() ? &noted : nullptr;
  switch (unit.has.language) {
    case Language::arb:
      shader.text = arb::emit(unit.module.main(), shader.layout, origins);
      unit.runner.save_shader("arb", shader.text, noted);
      break;
    case Language::glsl:
      target::list_requirements(unit.module, unit.has, shader.layout);
      shader.text = glsl::emit(unit.module, shader.layout, unit.buffers, unit.has, origins);
      unit.runner.save_shader("glsl", shader.text, noted);
      break;
    case Language::wgsl:
      shader.text = wgsl::emit(unit.module, shader.layout, unit.buffers, unit.has, origins);
      unit.runner.save_shader("wgsl", shader.text, noted);
      break;
    case Language::spirv:
      shader.words = spirv::emit(unit.module, shader.layout, unit.buffers, unit.has,
                                 request.options.line_info, origins);
      unit.runner.save_shader(
          "spv", {reinterpret_cast<const char*>(shader.words.data()), 4 * shader.words.size()},
          noted);
      shader.lowered = std::move(unit.module);
      break;
  }
  return Shader(std::move(unit.shader));
}

}  // namespace

Unit::Unit(const ir::Module& program, const Request& request, opt::Runner its_runner)
    : has(target::capabilities_of(request.target)),
      original(program),
      runner(std::move(its_runner)),
      module(runner.begin(
          program, has.control_flow ? opt::Runner::Calls::as_asked : opt::Runner::Calls::inlined)) {
  runner.statistics = request.statistics;
  drop_unprintable(*this);
  // What the optimizer may round differently in another program is turned off.
  shader->layout.invariant_position =
      request.options.invariant_position && module.entry.stage == Stage::vertex;
  runner.context.fast_math &= !shader->layout.invariant_position;
  module.entry.group_size = present_group_size(module.entry);
  if (!has.spec_constants && lower::fold_spec_constants(module)) runner.after("constants", module);
  runner.context.entry = module.entry;
  runner.context.has_vector_registers = has.vector_registers;
  runner.in_each("marks", module, [&](ir::Function& f) {
    return lower::drop_derivative_marks(f, module.entry.stage);
  });
  if (!request.options.bounds_checks) runner.in_each("unchecking", module, lower::trust_indices);
  if (module.entry.stage != Stage::compute) return;
  if (!has.compute) {
    throw Error(concat(has.title, " have no compute stage.\n  Use glsl430, SPIR-V or WGSL."));
  }
  shader->parameters = lower::bind_parameters(module, request.launch.is_split);
  runner.after("parameters", module);
}

std::vector<std::shared_ptr<ir::Global>> Unit::listed_uniforms() const {
  if (host_uniforms.empty()) return module.uniforms();
  std::vector<std::shared_ptr<ir::Global>> all;
  std::ranges::set_union(module.uniforms(), host_uniforms, std::back_inserter(all), {},
                         &ir::Global::serial, &ir::Global::serial);
  return all;
}

Shader compile_stage(const Program& program, const Request& request) {
  Unit unit(program.shale_data().shader_module(), request, {request.options, program.stage()});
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
  Unit first(vertex.shale_data().shader_module(), request,
             {request.options, Stage::vertex, is_alone ? Dump::never : Dump::by_stage});
  Unit second(fragment.shale_data().shader_module(), request,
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
  ir::Module module = runner.begin(program.shale_data().module());
  runner.optimize_fully(module);
  runner.end(module);
  return detail::make_program(std::move(module));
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
  return ir::print_dot(program.shale_data().module(), ir::Labelling::dense, "");
}

std::string to_text(const Program& program) {
  return ir::print_text(program.shale_data().module(), ir::Labelling::dense,
                        detail::host_bindings(), ir::Texels::included);
}

Program from_text(std::string_view text) {
  return detail::make_program(ir::parse_text(text, detail::host_bindings()).module);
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
      data_->text = ir::print_text(*data_->lowered, ir::Labelling::dense, detail::host_bindings(),
                                   ir::Texels::left_out);
    });
  }
  return data_->text;
}

}  // namespace shale
