// What each stage allows.
#include <algorithm>

#include "ir/verify.hpp"
#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

struct Requirement {
  Stage stage = Stage::none;
  std::string_view what{};
  /// Where more than one stage would do.
  std::string_view choice{};
};

std::string_view describe_use(Op op) {
  if (is_derivative(op)) return "a derivative";
  switch (op) {
    case Op::early_tests: return "early_fragment_tests()";
    case Op::sample_bias: return "a texture look-up with a bias";
    case Op::barrier: return "barrier()";
    case Op::image_store: return "imageStore";
    default: return info(op).rule == Rule::buffer ? "a pointer" : info(op).name;
  }
}

Requirement requirement_of(const Function& function, ValueId id, Stage stage) {
  const Instruction& instruction = function[id];
  const Op op = instruction.op;
  if (op == Op::builtin && instruction.builtin() == Builtin::view_index)
    return {stage == Stage::compute ? Stage::vertex : stage, "view_index", "vertex or fragment"};
  if (op == Op::builtin || op == Op::set_builtin)
    return {info(instruction.builtin()).stage, info(instruction.builtin()).name};
  if (info(op).stage != Stage::none) return {info(op).stage, describe_use(op)};
  if (op == Op::memory_barrier && instruction.fence() == Fence::shared)
    return {Stage::compute, "memoryBarrierShared()"};
  if (op == Op::memory_barrier && instruction.fence() == Fence::group)
    return {Stage::compute, "groupMemoryBarrier()"};
  const Rule rule = info(op).rule;
  if (rule == Rule::array && function.arrays[instruction.array()].is_shared()) {
    return {Stage::compute, "a shared array"};
  }
  return {};
}

bool has_shared_array(const Function& function) {
  for (const ArrayId id : function.arrays.ids()) {
    if (function.arrays[id].is_shared()) return true;
  }
  return false;
}

std::string interface_fault(const Function& function, const EntryPoint& entry) {
  const auto is_pointer = [](const Port& port) { return port.pointee_size != 0; };
  if (entry.stage == Stage::compute) {
    if (!function.outputs.empty()) return "a compute shader returns nothing; store through a Ptr";
    const auto& [x, y, z] = entry.group_size;
    if (x == 0 || y == 0 || z == 0 || x > 1024 || y > 1024 || z > 64 || x * y * z > 1024) {
      return concat("a group cannot be ", x, " x ", y, " x ", z,
                    ": it has from 1 to 1024 invocations, and at most 64 along z. Give all three "
                    "sizes, as in {64, 1, 1}");
    }
    return {};
  }
  if (std::any_of(function.inputs.begin(), function.inputs.end(), is_pointer) ||
      std::any_of(function.outputs.begin(), function.outputs.end(), is_pointer)) {
    return "only a compute shader can take a Ptr";
  }
  if (entry.stage == Stage::vertex &&
      (function.outputs.empty() || function.outputs[0].type != vector_type(ScalarType::f32, 4))) {
    return concat(
        "a vertex shader's first output is the clip position, a Vec4, but this one gives ",
        describe(function.outputs));
  }
  for (const Port& port : function.outputs) {
    if (entry.stage == Stage::fragment && port.type.is_matrix()) {
      return concat("a fragment shader cannot write a matrix to a render target: ", describe(port));
    }
  }
  return {};
}

}  // namespace

std::optional<Fault> find_stage_fault(const Function& function, Stage stage) {
  if (stage == Stage::none) return std::nullopt;
  std::optional<Fault> fault;
  const auto require = [&](Requirement needed, BlockId block, ValueId id) {
    if (needed.stage == Stage::none || needed.stage == stage || fault) return;
    fault = {block, id,
             concat(needed.what, " needs a ",
                    needed.choice.empty() ? stage_names[raw(needed.stage)] : needed.choice,
                    " shader, and this is a ", stage_names[raw(stage)], " shader")};
  };
  const bool has_suspects = function.has_any([&](Op op) {
    return op == Op::builtin || op == Op::set_builtin || op == Op::memory_barrier ||
           info(op).stage != Stage::none ||
           (info(op).rule == Rule::array && stage != Stage::compute && has_shared_array(function));
  });
  for (const BlockId block : function.blocks()) {
    const auto read = [&](Operand operand, ValueId user) {
      if (function.op_of(operand) != Op::builtin) return;
      require(requirement_of(function, operand.value, stage), block, user);
    };
    for (const ValueId id : function.instructions(block)) {
      if (!has_suspects) break;
      if (!info(function[id].op).foldable) require(requirement_of(function, id, stage), block, id);
      for (const Operand operand : function.operands(id)) read(operand, id);
    }
    if (function[block].exit == Exit::open_if) read(function[block].condition, ValueId::none);
    if (function[block].jump == Jump::discard) {
      require({Stage::fragment, "discard()"}, block, ValueId::none);
    }
  }
  return fault;
}

void check_stage(const Module& module, CallSite site) {
  if (module.entry.stage == Stage::none) return;
  for (const Function& function : module.functions()) {
    if (const std::optional<Fault> fault = find_stage_fault(function, module.entry.stage)) {
      fail(fault->value == ValueId::none ? function.site(function[fault->block].location)
                                         : function.site(fault->value),
           fault->message);
    }
  }
  if (const std::string fault = interface_fault(module.main(), module.entry); !fault.empty())
    fail(site, fault);
}

std::string describe(const Port& port) {
  const std::string type = port.pointee_size != 0
                               ? concat("pointer to ", port.pointee_size, " bytes")
                               : std::string(type_name(port.type));
  return concat(port.flat ? "flat " : "", port.interpolation.noperspective ? "noperspective " : "",
                port.interpolation.centroid ? "centroid " : "",
                port.interpolation.per_sample ? "sample " : "", type, port.name.empty() ? "" : " ",
                port.name);
}

std::string describe(const std::vector<Port>& ports) {
  std::string list;
  for (const Port& port : ports) append_all(list, list.empty() ? "" : ", ", describe(port));
  return concat('(', list, ')');
}

}  // namespace shale::ir
