// dead-parameters and dead-results: removes the inputs of a function that it does not read, and the
// outputs that no caller reads. A vector that is only partly read loses its other lanes, so that
// whoever computed them need not.
#include "ir/builder.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;

/// What becomes of each port of a list.
class Pruning {
 public:
  Pruning(const std::vector<Port>& ports, const std::vector<LaneMask>& lanes_read, bool narrows) {
    for (std::size_t old = 0; old < ports.size(); ++old) {
      Port port = ports[old];
      const LaneMask all = first_lanes(port.type.rows);
      const bool stays_whole = !narrows || port.type.is_matrix() || port.pointee_size != 0;
      const LaneMask lanes = lanes_read[old] != 0 && stays_whole ? all : lanes_read[old];
      fates_.push_back({size_of(kept), lanes});
      changes |= lanes != all;
      port.type.rows = static_cast<std::uint8_t>(std::popcount(lanes));
      if (lanes != 0) kept.push_back(std::move(port));
    }
  }

  [[nodiscard]] bool keeps(std::uint32_t old) const { return fates_[old].lanes != 0; }
  [[nodiscard]] std::uint32_t position(std::uint32_t old) const { return fates_[old].position; }
  /// The lanes that are left.
  [[nodiscard]] Swizzle lanes(std::uint32_t old) const { return Swizzle::of(fates_[old].lanes); }
  /// `narrow` as if it had all its `rows` again. A lane that has gone is read by nobody.
  [[nodiscard]] Operand widened(Operand narrow, std::uint32_t old, unsigned rows) const {
    const LaneMask left = fates_[old].lanes;
    Swizzle swizzle;
    for (unsigned lane = 0; lane < rows; ++lane) {
      const auto rank = static_cast<unsigned>(std::popcount(unsigned{left} & first_lanes(lane)));
      swizzle.push(has_lane(left, lane) ? rank : 0);
    }
    return narrow.swizzled(swizzle);
  }

  std::vector<Port> kept;
  bool changes = false;

 private:
  struct Fate {
    std::uint32_t position;
    LaneMask lanes;
  };
  std::vector<Fate> fates_;
};

/// A `p` of which only y is left is `p.y`.
std::string narrowed_name(std::string name, Swizzle lanes, unsigned rows) {
  if (name.empty() || lanes.size() == rows) return name;
  name += '.';
  for (unsigned i = 0; i < lanes.size(); ++i) name += "xyzw"[lanes[i]];
  return name;
}

/// Leaves are known by their ports' numbers, so their names must move with those.
void rename_parameters(Function& callee, const std::vector<Port>& old_ports,
                       const Pruning& pruning) {
  std::vector<std::string> names(old_ports.size());
  std::erase_if(callee.names, [&](const auto& entry) {
    const Instruction& it = callee[entry.first];
    if (it.op == Op::input && it.index < names.size()) names[it.index] = entry.second;
    return it.op == Op::input;
  });
  for (std::uint32_t old = 0; old < old_ports.size(); ++old) {
    if (!pruning.keeps(old)) continue;
    const auto narrowed = [&](std::string name) {
      return narrowed_name(std::move(name), pruning.lanes(old), old_ports[old].type.rows);
    };
    callee.inputs[pruning.position(old)].name = narrowed(old_ports[old].name);
    if (!names[old].empty())
      callee.names[callee.input(pruning.position(old)).value] = narrowed(names[old]);
  }
}

/// The old call and its results become copies, since their readers may be anywhere in the caller.
void call_anew(const analysis::Call& call, const Pruning& pruning) {
  Function& caller = *call.caller;
  Builder builder(caller);
  builder.move_before(call.id);
  const Operands old_arguments = caller.operands(call.id);
  const std::vector<Operand> results =
      builder.call(caller.callees[caller[call.id].callee()],
                   std::vector<Operand>(old_arguments.begin(), old_arguments.end()));
  const auto redirect = [&](ValueId id, std::uint32_t old) {
    if (!pruning.keeps(old)) return caller.remove(id);
    caller.replace(id, pruning.widened(results[pruning.position(old)], old, caller[id].type.rows));
  };
  for (const ValueId result : call.later_results) redirect(result, caller[result].index);
  redirect(call.id, 0);
}

}  // namespace

bool remove_dead_parameters(Function& callee, const analysis::Calls& calls,
                            const Context& context) {
  std::vector<LaneMask> lanes_read(callee.inputs.size());
  callee.for_each_use([&](Operand operand) {
    if (callee.op_of(operand) == Op::input)
      lanes_read[callee[operand.value].index] |= operand.swizzle.mask();
  });
  const Pruning pruning(callee.inputs, lanes_read, context.narrows_vectors);
  if (!pruning.changes) return false;
  context.note(callee, callee.entry(), "it does not read all of its parameters");
  pass_names_to_sources(callee);
  const std::vector<Port> old_ports = std::exchange(callee.inputs, pruning.kept);
  rename_parameters(callee, old_ports, pruning);
  callee.for_each_use([&](Operand& operand) {
    if (callee.op_of(operand) != Op::input) return;
    const std::uint32_t old = callee[operand.value].index;
    operand = operand.through(
        pruning.widened(callee.input(pruning.position(old)), old, old_ports[old].type.rows));
  });
  std::vector<Operand> arguments;
  for (const analysis::Call& call : calls.sites) {
    arguments.clear();
    for (std::uint32_t old = 0; old < old_ports.size(); ++old) {
      const Operand argument = call.caller->operand(call.id, old);
      if (pruning.keeps(old))
        arguments.push_back(call.caller->canonical(argument.swizzled(pruning.lanes(old))));
    }
    call.caller->set_operands(call.id, arguments);
  }
  return true;
}

bool remove_dead_results(Function& callee, const analysis::Calls& calls, const Context& context) {
  const Pruning pruning(callee.outputs, calls.lanes_read, context.narrows_vectors);
  if (!pruning.changes) return false;
  context.note(callee, callee.entry(), "its callers do not read all of its results");
  callee.outputs = pruning.kept;
  callee.for_each_instruction([&](ValueId id) {
    if (callee[id].op != Op::output) return;
    const std::uint32_t old = callee[id].index;
    if (!pruning.keeps(old)) return callee.remove(id);
    callee[id].index = pruning.position(old);
    const Operand value = callee.canonical(callee.operand(id, 0).swizzled(pruning.lanes(old)));
    callee.set_operands(id, {&value, 1});
  });
  for (const analysis::Call& call : calls.sites) call_anew(call, pruning);
  return true;
}

}  // namespace shale::opt
