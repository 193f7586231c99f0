#include <algorithm>

#include "ir/verify.hpp"
#include "record/program_data.hpp"
#include "support/diagnostics.hpp"

namespace shale {
namespace detail {

ProgramData::ProgramData(ir::Function&& complete, std::uint64_t operations)
    : stage(complete.stage),
      group_size(complete.group_size),
      size{operations, complete.value_count() + 1},
      is_composed_(false) {
  complete.shrink_to_fit();
  complete.link();
  function_ = std::make_shared<ir::Function>(std::move(complete));
}

ProgramData::ProgramData(std::shared_ptr<Composition> root, Stage stage_of_parts,
                         std::array<unsigned, 3> group, PortList input_ports, PortList output_ports,
                         ProgramSize total, CallSite where)
    : stage(stage_of_parts),
      group_size(group),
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

const ir::Function& ProgramData::function() const {
  if (is_composed_) {
    std::call_once(once_, [&] {
      const ir::Interface interface{stage, group_size, part_.inputs.to_vector(),
                                    part_.outputs.to_vector()};
      function_ = std::make_shared<ir::Function>(flatten(*part_.composition, interface));
    });
  }
  return *function_;
}

const ir::Function& ProgramData::shader_function() const {
  if (stage == Stage::none) {
    throw Error(
        "this program has no stage, so it cannot be compiled or drawn.\n  Give it one with "
        "vertex_shader(program), fragment_shader(program) or compute_shader(size, program).");
  }
  if (is_composed_) ir::check_stage(function(), site_);
  return function();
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

Program make_program(ir::Function&& function) {
  std::uint64_t operations = 0;
  function.for_each_instruction(
      [&](ir::ValueId id) { operations += ir::info(function[id].op).cost > 0 ? 1U : 0U; });
  return Program(std::make_shared<ProgramData>(std::move(function), operations));
}

void write_outputs(ir::Builder& builder, ir::Operands outputs) {
  for (std::uint32_t port = 0; port < outputs.size(); ++port) {
    builder.emit({Op::output, ir::no_type, port}, {outputs[port]});
  }
}

Program with_stage(const Program& program, Stage stage, std::array<unsigned, 3> group_size,
                   CallSite site) {
  const ProgramData& data = program.shale_data();
  if (data.stage != Stage::none && data.stage != stage) {
    fail(site,
         concat("a ", ir::stage_names[ir::raw(data.stage)], " shader cannot become a ",
                ir::stage_names[ir::raw(stage)], " shader. Make the shared part with record()."));
  }
  ir::Function function = data.function();
  function.stage = stage;
  function.group_size = group_size;
  ir::check_stage(function, site);
  return Program(std::make_shared<ProgramData>(std::move(function), data.size.operations));
}

namespace {

template <class Info, class Data, class Table>
std::vector<Info> as_declared(const Table& table) {
  std::vector<Info> list;
  for (const auto id : table.ids()) list.emplace_back(std::static_pointer_cast<Data>(table[id]));
  std::sort(list.begin(), list.end(), [](const Info& a, const Info& b) {
    return a.shale_data()->serial < b.shale_data()->serial;
  });
  return list;
}

}  // namespace
}  // namespace detail

Program::Program() : data_(std::make_shared<detail::ProgramData>(ir::Function(), 0)) {}
Program::Program(std::shared_ptr<const detail::ProgramData> data) : data_(std::move(data)) {}
Program::Program(const Program& other) = default;
Program& Program::operator=(const Program& other) = default;
Program::~Program() = default;

const detail::ProgramData& Program::shale_data() const { return *data_; }
Stage Program::stage() const { return data_->stage; }
std::vector<Port> Program::inputs() const { return data_->part().inputs.to_vector(); }
std::vector<Port> Program::outputs() const { return data_->part().outputs.to_vector(); }
std::vector<UniformInfo> Program::uniforms() const {
  return detail::as_declared<UniformInfo, detail::UniformData>(data_->function().uniforms);
}
std::vector<AnyTexture> Program::textures() const {
  return detail::as_declared<AnyTexture, detail::TextureData>(data_->function().textures);
}

}  // namespace shale
