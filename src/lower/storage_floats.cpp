// Only an integer can be compared and swapped, and neither GLSL nor SPIR-V can view a member of a
// buffer as another type. So a float member that is added to atomically is declared as a uint, in a
// twin of its buffer that has the same bytes, and every access to it casts the bits.
#include <map>

#include "ir/storage_access.hpp"
#include "lower/float_atomics.hpp"
#include "lower/resources.hpp"
#include "lower/term.hpp"
#include "support/diagnostics.hpp"

namespace shale::lower {

using namespace ir;

namespace {

using Twins = std::map<const Memory*, std::shared_ptr<Memory>>;

bool adds_floats(const Instruction& it) {
  return it.op == Op::storage_atomic && it.type.scalar == ScalarType::f32;
}

void declare_as_uint(Twins& twins, const Function& function, ValueId add) {
  const std::shared_ptr<Memory>& buffer = function.buffers[function[add].buffer()];
  std::shared_ptr<Memory>& twin = twins[buffer.get()];
  if (!twin) {
    twin = std::make_shared<Memory>(*buffer);
    twin->base = buffer;
  }
  auto& member =
      const_cast<Member&>(follow_steps(function, add, twin->root, [](auto&&...) {}).member());
  if (member.type.is_matrix())
    fail(function.site(add), "an atomic addition to a matrix needs Options::float_atomics.");
  member.type.scalar = ScalarType::u32;
}

void redirect(Builder& builder, ValueId id, const std::shared_ptr<Memory>& twin) {
  Function& function = builder.function();
  function[id].index = raw(function.buffers.intern(twin));
  const Instruction it = function[id];
  if (it.op == Op::storage_length) return;
  const Type stored = follow_steps(function, id, twin->root, [](auto&&...) {}).type();
  const Term last(builder, function.operands(id).back());
  if (stored == (it.op == Op::storage_store ? last.type() : it.type)) return;
  builder.move_before(id);
  std::vector<Operand> steps(function.operands(id).begin(),
                             function.operands(id).begin() + step_count(it));
  if (it.op == Op::storage_store) {
    steps.push_back(last.bits_as(stored.scalar));
    function.set_operands(id, steps);
  } else if (it.op == Op::storage_load) {
    function.replace(id, last.with(builder.emit({it.op, stored, it.index, {}, true}, steps))
                             .bits_as(ScalarType::f32));
  } else {
    function.replace(id, add_by_swapping(builder, {Op::storage_load, uint_type, it.index, {}, true},
                                         Op::storage_atomic, std::move(steps), last));
  }
}

}  // namespace

bool swap_storage_floats(Module& module) {
  if (!module.has(Op::storage_atomic)) return false;
  Twins twins;
  for (const Function& function : module.functions()) {
    function.for_each_instruction([&](ValueId id) {
      if (adds_floats(function[id])) declare_as_uint(twins, function, id);
    });
  }
  for (Function& function : module.functions()) {
    std::vector<std::pair<ValueId, std::shared_ptr<Memory>>> accesses;
    function.for_each_instruction([&](ValueId id) {
      if (ir::info(function[id].op).rule != Rule::storage) return;
      const auto twin = twins.find(function.buffers[function[id].buffer()].get());
      if (twin != twins.end()) accesses.emplace_back(id, twin->second);
    });
    Builder builder(function);
    for (const auto& [id, twin] : accesses) redirect(builder, id, twin);
  }
  return !twins.empty();
}

}  // namespace shale::lower
