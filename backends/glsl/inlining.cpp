// A value that is used once moves into its user, unless a write, a loop or a derivative forbids it.
// When an expression outgrows a line, its widest operand becomes a statement again.
#include "glsl/inlining.hpp"

namespace shale::glsl {

using namespace ir;

namespace {

/// The columns that an expression may take, `depth` constructs deep. This also bounds the recursion
/// that prints it, and a browser's syntax tree, which deep nesting has nearly used up.
constexpr unsigned room_at(unsigned depth) {
  return depth > 64 ? 15 : 96 - 2 * std::min(depth, 12U);
}

/// A value that moved further could end up much deeper than it was measured for.
constexpr unsigned most_blocks_moved = 24;

/// The columns that an operation takes besides its operands.
constexpr auto own_widths = [] {
  std::array<std::uint8_t, std::size(operation_table)> widths{};
  for (std::size_t op = 0; op < widths.size(); ++op) {
    const OpInfo& row = operation_table[op];
    widths[op] = static_cast<std::uint8_t>(row.name.size() + (row.rule == Rule::texture ? 12 : 0));
  }
  for (const Op op : {Op::copy, Op::add, Op::mul, Op::mad, Op::div, Op::select, Op::lt, Op::le,
                      Op::both, Op::either, Op::bit_and, Op::bit_or, Op::bit_xor})
    widths[raw(op)] = 1;
  widths[raw(Op::saturate)] = 15;
  widths[raw(Op::call)] = 10;
  return widths;
}();

/// Whether GLSL may skip one of its operands.
constexpr bool is_lazy(Op op) { return op == Op::select || op == Op::both || op == Op::either; }

}  // namespace

Inlining::Inlining(const Function& function, bool is_main)
    : function_(function), is_main_(is_main), values_(function.value_count()) {
  find_uses();
  std::uint32_t writes = 0;
  unsigned depth = 1;
  for (const BlockId id : function.blocks()) {
    const unsigned room = room_at(depth);
    for (const ValueId value : function.instructions(id)) {
      if (function[value].op == Op::phi || function[value].op == Op::result) continue;
      choose(value, room, writes);
      if (changes_memory(value)) ++writes;
    }
    const Block& block = function[id];
    if (block.opens()) ++depth;
    if (block.exit == Exit::close_if || block.exit == Exit::close_loop) --depth;
  }
}

bool Inlining::changes_memory(ValueId id) const {
  return function_.effect_of(id) == Effect::writes && function_[id].op != Op::output;
}

void Inlining::find_uses() {
  std::uint32_t writes = 0;
  for (const BlockId id : function_.blocks()) {
    const auto use = [&](Operand operand) -> Value& {
      Value& value = values_[operand.value];
      value.uses = value.uses == 0 ? 1 : 2;
      value.used_in = id;
      value.used_after = writes;
      return value;
    };
    for (const ValueId value : function_.instructions(id)) {
      const Instruction& it = function_[value];
      if (it.op == Op::phi || it.op == Op::result || is_returned(it)) continue;
      for (const Operand operand : function_.operands(value)) use(operand);
      if (changes_memory(value)) ++writes;
    }
    const Block& block = function_[id];
    if (block.exit == Exit::open_if) {
      use(block.condition);
    } else if (block.successors[0] != BlockId::none) {
      function_.for_each_phi(block.successors[0], [&](ValueId phi) {
        use(function_.operand(phi, block.edge_index)).feeds_phi = true;
      });
    } else if (const Operand result = returned_by(id); result.exists()) {
      use(result);
    }
  }
}

unsigned Inlining::width_of(Operand operand) const {
  const Instruction& it = function_[operand.value];
  if (it.op == Op::constant) return operand.swizzle.is_splat() ? 5 : 4 + 6 * operand.size();
  const unsigned inlined = values_[operand.value].width;
  return (inlined > 0 ? inlined : is_leaf(it.op) ? 7 : 4) + (operand.size() < it.type.rows ? 3 : 0);
}

void Inlining::choose(ValueId id, unsigned room, std::uint32_t writes) {
  const Instruction& it = function_[id];
  Value& value = values_[id];
  if (it.op == Op::is_case) {
    value.width = 1;
    return;
  }
  const Operands operands = function_.operands(id);
  unsigned width = own_widths[raw(it.op)];
  if (is_comparison(it.op) && it.type.rows > 1) width += 16;
  unsigned traits = 0;
  for (const Operand operand : operands) {
    Value& part = values_[operand.value];
    // A derivative must not end up in one arm of a ?:.
    if ((part.traits & converges) != 0 && is_lazy(it.op)) part.width = 0;
    width += 2 + width_of(operand);
    traits |= part.width > 0 ? part.traits : function_.is_constant(operand) ? 0U : unsigned{varies};
  }
  // A long list is wrapped instead, or this would be quadratic.
  for (unsigned cuts = 0; width > room && cuts < 4 && !operands.empty(); ++cuts) {
    const Operand widest =
        std::ranges::max(operands, {}, [&](Operand part) { return values_[part.value].width; });
    if (values_[widest.value].width <= room / 6) break;
    width -= std::exchange(values_[widest.value].width, 0) - 4U;
  }

  if (value.uses != 1 || width > room + room / 4) return;
  if (!info(it.op).foldable) {
    if (function_.effect_of(id) == Effect::writes) return;
    if (it.op == Op::call && function_.callee_of(it).outputs.size() > 1) return;
    traits |= traits_of(id);
  }
  // GLSL refuses a constant expression outside its array, even in code that never runs.
  if ((traits & varies) == 0 && is_integer(it.type.scalar)) return;
  // The name of a value that feeds a phi goes to the phi's variable.
  if (!value.feeds_phi && !name_of(function_, id).empty()) return;
  value.traits = static_cast<std::uint8_t>(traits);
  if (can_move_to_user(id, writes)) value.width = static_cast<std::uint8_t>(width);
}

unsigned Inlining::traits_of(ValueId id) const {
  const Instruction& it = function_[id];
  const Effect effect = function_.effect_of(id);
  if (it.op == Op::load) {
    const ir::Array& array = function_.arrays[it.array()];
    if (array.is_read_only()) return array.storage == Storage::constant ? 0U : unsigned{varies};
  }
  // A derivative must not pass a write either, since that may be a call that discards.
  if (effect == Effect::convergent) return varies | reads_memory | converges;
  return effect == Effect::reads ? varies | reads_memory : unsigned{varies};
}

bool Inlining::can_move_to_user(ValueId id, std::uint32_t writes) const {
  const Value& value = values_[id];
  const BlockId home = function_[id].block;
  if (value.used_in == home)
    return (value.traits & reads_memory) == 0 || value.used_after == writes;
  return (value.traits & (reads_memory | converges)) == 0 &&
         raw(value.used_in) - raw(home) <= most_blocks_moved &&
         function_[value.used_in].loop == function_[home].loop;
}

bool Inlining::has_statements(BlockId block) const {
  for (const ValueId id : function_.instructions(block)) {
    if (is_statement(id)) return true;
  }
  return false;
}

Operand Inlining::returned_by(BlockId block) const {
  if (is_main_ || !function_[block].returns()) return {};
  for (const ValueId id : function_.instructions(block)) {
    if (is_returned(function_[id])) return function_.operand(id, 0);
  }
  return {};
}

}  // namespace shale::glsl
