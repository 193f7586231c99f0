#include <algorithm>

#include "analysis/summary.hpp"
#include "ir/inline.hpp"
#include "ir/verify.hpp"
#include "record/program_data.hpp"
#include "support/diagnostics.hpp"

namespace shale {
namespace detail {

namespace {

/// Copying a function of this many values costs about as much as keeping it apart.
constexpr std::uint32_t largest_copied_at_once = 1'000;
/// Inlining recurses, so a longer chain of calls to large functions is inlined as it is recorded.
constexpr std::uint32_t tallest_deferred = 64;

bool has_shared_arrays(const ir::Function& function) {
  for (const ir::ArrayId id : function.arrays.ids()) {
    if (function.arrays[id].is_shared()) return true;
  }
  return false;
}

bool is_large(const ir::Function& function) {
  for (const ir::CalleeId id : function.callees.ids()) {
    if (function.callees[id]->name.empty()) return true;
  }
  return function.value_count() > largest_copied_at_once;
}

std::shared_ptr<ir::Function> finished(ir::Function&& function) {
  // The recorder removes copies that an assignment has made needless, and some had names.
  ir::pass_names_to_sources(function);
  function.shrink_to_fit();
  function.link();
  // Each use of a program has shared arrays of its own, which only inlining can give it.
  if (has_shared_arrays(function)) function.name.clear();
  if (!function.name.empty() || is_large(function) || function.has(Op::call))
    function.summary = analysis::summarize(function);
  // A copy has no room to spare, which counts where a program has thousands of small functions.
  if (!function.name.empty() && !is_large(function))
    return std::make_shared<ir::Function>(function);
  return std::make_shared<ir::Function>(std::move(function));
}

/// The callees with no name are counted in `sizes`.
ProgramSize size_of(const ir::Function& function, ir::FunctionMap<ProgramSize>& sizes) {
  ProgramSize size{0, function.value_count() + 1};
  function.for_each_instruction([&](ir::ValueId id) {
    size.operations += ir::info(function[id].op).cost > 0 ? 1U : 0U;
    if (function[id].op != Op::call || !function.callee_of(function[id]).name.empty()) return;
    const ProgramSize inner = sizes[&function.callee_of(function[id])];
    size.operations += inner.operations;
    size.values += inner.values;
    if (size.values > ir::max_values) {
      fail(function.site(id),
           "with its calls inlined, this program is past the limit of "
           "12,000,000 operations, copies and constants.");
    }
  });
  return size;
}

}  // namespace

bool stays_a_call(const ir::Function& callee) {
  return !callee.name.empty() || (is_large(callee) && callee.summary.height < tallest_deferred &&
                                  !has_shared_arrays(callee));
}

std::vector<ir::Operand> call_or_inline(ir::Builder& builder,
                                        const std::shared_ptr<ir::Function>& callee,
                                        ir::Operands arguments) {
  if (!stays_a_call(*callee)) return ir::Inliner(*callee, builder).call(arguments);
  if (callee->summary.call_depth >= ir::max_call_depth) {
    fail(builder.function().site(builder.location),
         "this call nests functions past the limit of 1,000 levels.");
  }
  return builder.call(callee, arguments);
}

ProgramData::ProgramData(ir::Function&& complete, ir::EntryPoint its_entry, ProgramSize total)
    : entry(its_entry),
      size(total),
      function_(finished(std::move(complete))),
      is_composed_(false) {}

ProgramData::ProgramData(std::shared_ptr<Composition> root, ir::EntryPoint entry_of_parts,
                         PortList input_ports, PortList output_ports, ProgramSize total,
                         CallSite where)
    : entry(entry_of_parts),
      size(total),
      part_{std::move(root), std::move(input_ports), std::move(output_ports)},
      is_composed_(true),
      site_(where) {
  if (size.operations > ir::max_operations || size.values > ir::max_values) {
    fail(where,
         "this composition is past the limit of 4,000,000 operations (or 12,000,000 with its "
         "copies and constants).");
  }
}

const std::shared_ptr<ir::Function>& ProgramData::shared_function() const {
  if (is_composed_) {
    std::call_once(once_, [&] {
      function_ = finished(
          flatten(*part_.composition, part_.inputs.to_vector(), part_.outputs.to_vector()));
    });
  }
  return function_;
}

const ir::Module& ProgramData::module() const {
  const std::shared_ptr<ir::Function>& main = shared_function();
  std::call_once(module_once_, [&] { module_.emplace(entry, main); });
  return *module_;
}

const ir::Module& ProgramData::shader_module() const {
  if (entry.stage == Stage::none) {
    throw Error(
        "this program has no stage, so it cannot be compiled or drawn.\n  Give it one with "
        "vertex_shader(program), fragment_shader(program) or compute_shader(size, program).");
  }
  if (is_composed_) ir::check_stage(module(), site_);
  return module();
}

const ProgramData::Part& ProgramData::part() const {
  if (!is_composed_) {
    std::call_once(once_, [&] {
      part_ = {std::make_shared<Composition>(), PortList(function_->inputs),
               PortList(function_->outputs)};
      part_.composition->function = function_;
      part_.composition->input_count = function_->inputs.size();
    });
  }
  return part_;
}

Program make_program(ir::Function&& function, ir::EntryPoint entry) {
  const ir::Module module(entry, std::move(function));
  ir::FunctionMap<ProgramSize> sizes;
  ProgramSize size;
  for (const ir::Function& each : module.functions()) {
    size = size_of(each, sizes);
    if (&each != &module.main()) sizes[&each] = size;
  }
  return Program(std::make_shared<ProgramData>(std::move(*module.shared_main()), entry, size));
}

Program make_program(ir::Module&& module) {
  for (ir::Function& function : module.functions()) {
    function.link();
    if (&function != &module.main()) function.summary = analysis::summarize(function);
  }
  return make_program(std::move(module.main()), module.entry);
}

void write_outputs(ir::Builder& builder, ir::Operands outputs) {
  for (std::uint32_t port = 0; port < outputs.size(); ++port) {
    builder.emit({Op::output, ir::no_type, port}, {outputs[port]});
  }
}

Program with_stage(const Program& program, Stage stage, std::array<unsigned, 3> group_size,
                   CallSite site) {
  const ProgramData& data = program.shale_data();
  if (data.entry.stage != Stage::none && data.entry.stage != stage) {
    fail(site,
         concat("a ", ir::stage_names[ir::raw(data.entry.stage)], " shader cannot become a ",
                ir::stage_names[ir::raw(stage)], " shader. Make the shared part with record()."));
  }
  const Program staged(std::make_shared<ProgramData>(ir::Function(data.function()),
                                                     ir::EntryPoint{stage, group_size}, data.size));
  ir::check_stage(staged.shale_data().module(), site);
  return staged;
}

namespace {

template <class Info, class Data>
std::vector<Info> list_of(const std::vector<std::shared_ptr<ir::Global>>& globals) {
  std::vector<Info> list;
  list.reserve(globals.size());
  for (const auto& global : globals) list.emplace_back(std::static_pointer_cast<Data>(global));
  return list;
}

}  // namespace
}  // namespace detail

Program::Program()
    : data_(std::make_shared<detail::ProgramData>(ir::Function(), ir::EntryPoint{},
                                                  detail::ProgramSize{0, 1})) {}
Program::Program(std::shared_ptr<const detail::ProgramData> data) : data_(std::move(data)) {}
Program::Program(const Program& other) = default;
Program& Program::operator=(const Program& other) = default;
Program::~Program() = default;

const detail::ProgramData& Program::shale_data() const { return *data_; }
Stage Program::stage() const { return data_->entry.stage; }
std::vector<Port> Program::inputs() const { return data_->part().inputs.to_vector(); }
std::vector<Port> Program::outputs() const { return data_->part().outputs.to_vector(); }
std::vector<UniformInfo> Program::uniforms() const {
  return detail::list_of<UniformInfo, detail::UniformData>(data_->module().uniforms());
}
std::vector<AnyTexture> Program::textures() const {
  return detail::list_of<AnyTexture, detail::TextureData>(data_->module().textures());
}

}  // namespace shale
