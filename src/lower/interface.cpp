#include <set>

#include "lower/lower.hpp"
#include "lower/term.hpp"

namespace shale::lower {

using namespace ir;

namespace {

/// Those that need a value. The clip distances are one array, which has no gaps.
std::set<Builtin> builtin_outputs(const Module& module, const Capabilities& has) {
  std::set<Builtin> written;
  if (module.entry.stage == Stage::vertex && has.points && !has.default_point_size)
    written.insert(Builtin::point_size);
  for (const Function& function : module.functions()) {
    if (!function.has(Op::set_builtin)) continue;
    function.for_each_instruction([&](ValueId id) {
      if (function[id].op != Op::set_builtin) return;
      written.insert(function[id].builtin());
      const Builtin* const plane = std::ranges::find(clip_distances, function[id].builtin());
      if (plane != std::end(clip_distances)) written.insert(std::begin(clip_distances), plane);
    });
  }
  return written;
}

Operand usual_value(Function& function, Builtin output) {
  if (output == Builtin::frag_depth) return function.builtin(Builtin::frag_coord).lane(2);
  return function.constant(ir::info(output).type, output == Builtin::point_size    ? 1
                                                  : output == Builtin::sample_mask ? -1
                                                                                   : 0);
}

}  // namespace

bool lower_interface(Module& module, const Capabilities& has) {
  Function& function = module.main();
  Builder builder(function);
  bool changed = false;
  const auto start = [&] {
    move_to_start(builder);
    changed = true;
  };
  const auto is_bool = [](const Port& port) { return port.type.scalar == ScalarType::boolean; };

  if (std::ranges::any_of(function.inputs, is_bool)) {
    // The conversions get their operands last, or replace_inputs would replace those too.
    start();
    std::vector<Operand> conversions(function.inputs.size());
    for (std::uint32_t port = 0; port < conversions.size(); ++port) {
      Type& type = function.inputs[port].type;
      if (type.scalar != ScalarType::boolean) continue;
      conversions[port] = builder.emit({Op::convert, type}, {function.constant(type, 0)});
      type.scalar = ScalarType::u32;
    }
    replace_inputs(function, conversions);
    for (std::uint32_t port = 0; port < conversions.size(); ++port) {
      if (conversions[port].exists())
        function.rewrite(conversions[port].value, Op::convert, {function.input(port)});
    }
  }

  const bool has_bool_output = has.integers && std::ranges::any_of(function.outputs, is_bool);
  const auto visit = [&](ValueId id) {
    if (function[id].op != Op::output || !is_bool(function.outputs[function[id].index])) return;
    builder.move_before(id);
    const Operand number = builder.convert(ScalarType::u32, function.operand(id, 0));
    function.operands(id)[0] = number;
  };
  if (has_bool_output) function.for_each_instruction(visit);
  for (Port& port : function.outputs) {
    if (has_bool_output && is_bool(port)) port.type.scalar = ScalarType::u32;
  }

  const std::set<Builtin> written = builtin_outputs(module, has);
  if (!written.empty()) start();
  for (const Builtin output : written)
    builder.emit({Op::set_builtin, no_type, raw(output)}, {usual_value(function, output)});
  return changed || has_bool_output;
}

}  // namespace shale::lower
