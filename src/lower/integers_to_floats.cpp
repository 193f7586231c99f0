// Holds integers in floats, which are exact below 2^24. First everything is retyped in place, and
// then the operations that mean something else on floats are rebuilt.
#include "lower/lower.hpp"
#include "lower/term.hpp"

namespace shale::lower {
namespace {

using namespace ir;

bool retype(Type& type) { return is_integer(type.scalar) && (type.scalar = ScalarType::f32, true); }

std::uint32_t as_float(ScalarType scalar, std::uint32_t bits) {
  return to_bits(static_cast<float>(to_number(scalar, bits)));
}

/// `x - 1u` is recorded as `x + 4294967295u`, but `min(x, 4294967295u)` means what it says. So an
/// unsigned constant counts as negative just where it ends up added to something.
class Subtrahends {
 public:
  explicit Subtrahends(const Function& function)
      : function_(function), is_read_as_it_is_(function.value_count()) {
    function.for_each_instruction([&](ValueId id) {
      if (!only_moves(id)) mark_operands(id);
    });
    while (!marked_.empty()) mark_operands(marked_.pop());
  }

  [[nodiscard]] bool are_operands_of(ValueId id) const {
    if (only_moves(id)) return !is_read_as_it_is_[id];
    return function_[id].op == Op::mul ||
           (function_[id].op == Op::add &&
            std::ranges::none_of(function_.operands(id), &Operand::negated));
  }

 private:
  [[nodiscard]] bool only_moves(ValueId id) const {
    const Op op = function_[id].op;
    return op == Op::copy || op == Op::vector || op == Op::select || op == Op::phi;
  }
  void mark_operands(ValueId id) {
    if (are_operands_of(id)) return;
    for (const Operand operand : function_.operands(id)) {
      if (only_moves(operand.value) && !std::exchange(is_read_as_it_is_[operand.value], true))
        marked_.push_back(operand.value);
    }
  }

  const Function& function_;
  IdMap<ValueId, bool> is_read_as_it_is_;
  Table<ValueId> marked_;
};

/// C++'s quotient. A reciprocal is not exact, so the first guess may be off by one either way.
Term quotient(Term a, Term b) {
  const Term x = a(Op::abs);
  const Term y = b(Op::abs);
  const Term guess = (x / y)(Op::floor);
  const Term rest = x - guess * y;
  const Term whole = guess + (rest >= y).as(ScalarType::f32) - (rest < 0).as(ScalarType::f32);
  return whole * ((a * b < 0).as(ScalarType::f32) * -2 + 1);
}

Operand float_leaf(Function& function, Operand operand, bool is_subtrahend) {
  Instruction leaf = function[operand.value];
  if (leaf.op != Op::constant) {
    retype(leaf.type);
    return operand.through(function.leaf(leaf.op, leaf.type, leaf.index));
  }
  Constant numbers = function.constant_of(operand);
  for (std::uint32_t& bits : std::span(numbers.bits, operand.size()))
    bits = as_float(is_subtrahend ? ScalarType::i32 : numbers.type.scalar, bits);
  retype(numbers.type);
  return function.constant(numbers);
}

void retype_declarations(Function& function) {
  for (Port& port : function.inputs) retype(port.type);
  for (Port& port : function.outputs) retype(port.type);
  for (const ArrayId id : function.arrays.ids()) {
    ir::Array& array = function.arrays[id];
    const ScalarType scalar = array.type.scalar;
    if (!retype(array.type) || array.storage != Storage::constant) continue;
    std::vector<std::uint32_t> bits = *array.constants;
    for (std::uint32_t& number : bits) number = as_float(scalar, number);
    array.constants = std::make_shared<std::vector<std::uint32_t>>(std::move(bits));
  }
}

}  // namespace

bool integers_to_floats(Function& function) {
  struct Repair {
    ValueId id;
    bool truncates;
  };
  std::vector<Repair> repairs;
  function.for_each_instruction([&](ValueId id) {
    const Instruction& it = function[id];
    const bool divides = (it.op == Op::div || it.op == Op::rem) && is_integer(it.type.scalar);
    if (divides || it.op == Op::convert || it.op == Op::load || it.op == Op::store) {
      repairs.push_back(
          {id, is_integer(it.type.scalar) &&
                   function.type_of(function.operand(id, 0)).scalar == ScalarType::f32});
    }
  });
  bool changed = false;
  const Subtrahends subtrahends(function);
  function.for_each_instruction([&](ValueId id) {
    changed |= retype(function[id].type);
    const bool has_offset = ir::info(function[id].op).rule == Rule::texture;
    const bool is_subtrahend = subtrahends.are_operands_of(id);
    for (Operand& operand : function.operands(id).subspan(has_offset ? 1 : 0)) {
      if (!is_leaf(function.op_of(operand)) || !is_integer(function.type_of(operand).scalar))
        continue;
      operand = float_leaf(function, operand, is_subtrahend);
      changed = true;
    }
  });
  retype_declarations(function);

  Builder builder(function);
  for (const auto [id, truncates] : repairs) {
    builder.move_before(id);
    const Op op = function[id].op;
    const Term a(builder, function.operand(id, 0));
    if (op == Op::div || op == Op::rem) {
      const Term b(builder, function.operand(id, 1));
      function.replace(id, op == Op::div ? quotient(a, b) : a - quotient(a, b) * b);
    } else if (op != Op::convert) {
      const Operand index = a.as(ScalarType::i32);
      function.operands(id)[0] = index;
    } else if (a.type() == function[id].type) {
      function.rewrite(id, truncates ? Op::trunc : Op::copy, {a});
    }
  }
  return changed;
}

}  // namespace shale::lower
