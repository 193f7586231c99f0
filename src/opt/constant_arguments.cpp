// Where every caller passes the same constant in a lane of a parameter, the function reads that
// constant instead. The same goes for an element of a uniform array: an array is passed element by
// element, and a function that loads them itself need not copy it. dead-parameters does the rest.
#include "ir/builder.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;

/// What one call passes for a parameter, in terms that mean the same in any function.
struct Passed {
  /// For a matrix, all or none.
  LaneMask known = 0;
  Constant value{};
  std::shared_ptr<Global> uniform{};
  std::uint32_t element = 0;

  void meet(const Passed& other) {
    if (uniform != other.uniform || element != other.element) uniform = nullptr;
    known &= other.known;
    for (unsigned i = 0; i < value.type.components(); ++i) {
      if (value.bits[i] != other.value.bits[i])
        known = value.type.is_matrix() ? LaneMask{0} : static_cast<LaneMask>(known & ~lane_bit(i));
    }
  }
};

Passed describe_argument(const Function& caller, Operand argument) {
  argument = caller.source_of(argument);
  if (caller.is_constant(argument)) return {0xFFFF, caller.constant_of(argument)};
  Passed passed{0, {caller.type_of(argument), {}}};
  const Instruction& source = caller[argument.value];
  for (unsigned i = 0; source.op == Op::vector && i < argument.size(); ++i) {
    Operand lane = lane_of_vector(caller, argument.value, argument.swizzle[i]);
    if (!caller.is_constant(lane)) continue;
    passed.known |= lane_bit(i);
    passed.value.bits[i] = caller.constant_of(argument.negated ? -lane : lane).bits[0];
  }
  if (source.op == Op::load && caller.is_whole(argument) &&
      caller.arrays[source.array()].storage == Storage::uniform) {
    if (const std::optional<std::uint32_t> element = constant_element(caller, argument.value)) {
      passed.uniform = caller.uniforms[caller.arrays[source.array()].uniform];
      passed.element = *element;
    }
  }
  return passed;
}

}  // namespace

bool propagate_constant_arguments(Function& callee, const analysis::Calls& calls,
                                  const Context& context) {
  std::vector<Passed> parameters;
  for (const analysis::Call& call : calls.sites) {
    for (std::uint32_t port = 0; port < callee.inputs.size(); ++port) {
      const Passed passed = describe_argument(*call.caller, call.caller->operand(call.id, port));
      port < parameters.size() ? parameters[port].meet(passed) : parameters.push_back(passed);
    }
  }
  if (std::ranges::none_of(parameters,
                           [](const Passed& it) { return it.known != 0 || it.uniform; }))
    return false;

  std::vector<bool> is_read(parameters.size());
  callee.for_each_use([&](Operand operand) {
    if (callee.op_of(operand) == Op::input) is_read[callee[operand.value].index] = true;
  });
  std::vector<Operand> loads(parameters.size());
  const ValueId first = callee[callee.entry()].first;
  for (std::size_t port = 0; port < parameters.size(); ++port) {
    const Passed& passed = parameters[port];
    if (!passed.uniform || !is_read[port]) continue;
    const ArrayId array = callee.uniform_array(passed.uniform);
    const ValueId load =
        callee.create({Op::load, passed.uniform->type, raw(array)},
                      callee.indices_of(passed.uniform->extents, passed.element), {});
    callee.insert(load, callee.entry(), first);
    loads[port] = callee.whole(load);
  }

  bool changed = false;
  callee.for_each_use([&](Operand& operand) {
    if (callee.op_of(operand) != Op::input) return;
    const std::uint32_t port = callee[operand.value].index;
    const Passed& passed = parameters[port];
    if (loads[port].exists()) {
      operand = operand.through(loads[port]);
    } else if ((operand.swizzle.mask() & ~passed.known) == 0) {
      operand = callee.constant(Constant::read(passed.value.type, passed.value.bits, operand));
    } else {
      return;
    }
    changed = true;
  });
  if (changed)
    context.note(callee, callee.entry(), "its callers all pass the same for a parameter");
  return changed;
}

}  // namespace shale::opt
