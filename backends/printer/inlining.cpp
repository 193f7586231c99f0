// A value that is used once moves into its user, unless a write, a loop or a derivative forbids it.
// When an expression outgrows a line, its widest operand becomes a statement again.
#include "printer/inlining.hpp"

namespace shale::printer {

using namespace ir;

namespace {

/// The columns that an expression may take, `depth` constructs deep. This also bounds the recursion
/// that prints it, and a browser's syntax tree, which deep nesting has nearly used up.
constexpr unsigned room_at(unsigned depth) {
  return depth > 64 ? 12 : 100 - 2 * std::min(depth, 12U);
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
    widths[raw(op)] = 0;
  widths[raw(Op::saturate)] = 15;
  widths[raw(Op::call)] = 10;
  widths[raw(Op::pack)] = widths[raw(Op::unpack)] = 15;
  return widths;
}();

/// Whether GLSL may skip one of its operands.
constexpr bool is_lazy(Op op) { return op == Op::select || op == Op::both || op == Op::either; }

}  // namespace

Operands Inlining::repeated_operands(ValueId id) const {
  const Instruction& it = function_[id];
  const Operands all = function_.operands(id);
  if (info(it.op).rule != Rule::texture) {
    const bool swaps = is_atomic(it.op) && it.atomic == Atomic::compare_swap;
    return swaps && syntax_.repeats_swaps ? all : Operands{};
  }
  const TextureKind kind = function_.textures[it.texture()]->kind;
  const bool is_split =
      syntax_.splits_coordinates ? detail::is_shadow(kind) || detail::is_array(kind) ||
                                       (detail::is_cube(kind) && !is_sampling(it.op))
      : it.op == Op::gather ? detail::is_shadow(kind)
                            : it.op == Op::sample && kind == TextureKind::shadow2d_array;
  return all.subspan(is_sampling(it.op) ? 1 : 0, is_split ? 1 : 0);
}

Inlining::Inlining(const Function& function, const Globals& globals)
    : function_(function),
      syntax_(globals.syntax),
      is_main_(globals.is_main(function)),
      checks_constants_(globals.has.checks_constants),
      values_(function.value_count()) {
  for (const ValueId id : function.value_ids()) {
    const Instruction& it = function[id];
    if (!is_leaf(it.op)) break;
    values_[id].width = it.op == Op::constant && it.type.rows > 1 ? 18 : 5;
    if (it.op == Op::constant) values_[id].traits = 0;
    if (it.op != Op::uniform) continue;
    const Global& uniform = *function.uniforms[it.uniform()];
    if (uniform.block != nullptr || globals.has.loose_uniforms == target::LooseUniforms::none)
      values_[id].width = 14;
    if (uniform.constant_id) values_[id].traits = 0;
  }
  find_uses();
  std::uint32_t writes = 0;
  unsigned depth = 1;
  for (const BlockId id : function.blocks()) {
    const unsigned room = room_at(depth);
    for (const ValueId value : function.instructions(id)) {
      if (function[value].op == Op::phi) {
        values_[value].traits |= shared;
      } else {
        choose(value, room, writes);
        if (values_[value].writes) ++writes;
      }
    }
    const Block& block = function[id];
    if (block.opens()) ++depth;
    if (block.exit == Exit::close_if || block.exit == Exit::close_loop) --depth;
  }
}

void Inlining::find_uses() {
  std::uint32_t writes = 0;
  for (const BlockId id : function_.blocks()) {
    const auto use = [&](Operand operand) -> Value& {
      Value& value = values_[operand.value];
      value.uses = value.used_in == BlockId::none ? 1 : 2;
      value.used_in = id;
      value.used_after = writes;
      return value;
    };
    for (const ValueId value : function_.instructions(id)) {
      const Instruction& it = function_[value];
      const bool is_special = !info(it.op).foldable;
      if (is_special && (it.op == Op::phi || it.op == Op::result || is_returned(it))) continue;
      for (const Operand operand : function_.operands(value)) use(operand);
      if (is_special) std::ranges::for_each(repeated_operands(value), use);
      if (it.op == Op::select && !function_.names.empty()) share_name_with_arms(value);
      if (is_special && it.op != Op::output && function_.effect_of(value) == Effect::writes) {
        values_[value].writes = true;
        ++writes;
      }
    }
    const Block& block = function_[id];
    if (block.exit == Exit::open_if) {
      use(block.condition);
    } else if (block.successors[0] != BlockId::none) {
      function_.for_each_phi(block.successors[0], [&](ValueId phi) {
        use(function_.operand(phi, block.edge_index)).traits |= shared;
      });
    } else if (const Operand result = returned_by(id); result.exists()) {
      use(result);
    }
  }
}

[[gnu::always_inline]] inline void Inlining::choose(ValueId id, unsigned room,
                                                    std::uint32_t writes) {
  const Instruction& it = function_[id];
  const Operands operands = function_.operands(id);
  unsigned width = own_widths[raw(it.op)];
  unsigned traits = 0;
  for (const Operand operand : operands) {
    width += 2U + values_[operand.value].width;
    traits |= values_[operand.value].traits;
  }
  Value& value = values_[id];
  value.reads_shared = (traits & shared) != 0;
  // A derivative must not end up in one arm of a ?:.
  if ((traits & converges) != 0 && is_lazy(it.op)) {
    for (const Operand operand : operands) {
      if ((values_[operand.value].traits & converges) != 0)
        values_[operand.value].is_inlined = false;
    }
  }
  if (it.type.rows > 1 && is_comparison(it.op)) width += 16;
  if (width > room) width = shorten(operands, width, room);

  if (it.op == Op::is_case) value.is_inlined = true;
  // A person repeats `float(i)`, and a variable for it would push a loop's test out of its head.
  if (it.op == Op::convert && value.uses > 1 && it.type.rows == 1 &&
      function_.op_of(operands[0]) == Op::phi &&
      function_.is_loop_header(function_[operands[0].value].block) &&
      name_of(function_, id).empty()) {
    value.is_inlined = true;
    value.traits |= shared;
  }
  if (value.uses != 1 || value.writes || width > room + room / 8) return;
  if (!info(it.op).foldable) {
    if (it.op == Op::result || (it.op == Op::call && function_.callee_of(it).outputs.size() > 1))
      return;
    traits |= traits_of(id);
  }
  // GLSL ES gives halves as mediump, and would go on at that precision.
  if (it.op == Op::unpack && it.packing() == Packing::half2x16) return;
  // GLSL refuses a constant expression outside its array, even in code that never runs, and WGSL
  // many more.
  if ((traits & varies) == 0 && (checks_constants_ || is_integer(it.type.scalar))) return;
  // The name of a value that feeds a phi goes to the phi's variable.
  if ((value.traits & shared) == 0 && !name_of(function_, id).empty()) return;
  if (!can_move_to_user(id, traits, writes)) return;
  value.is_inlined = true;
  value.width = static_cast<std::uint8_t>(width);
  value.traits = static_cast<std::uint8_t>(traits);
}

/// A select was once a phi, and an arm of the same name needs no variable of its own either.
void Inlining::share_name_with_arms(ValueId select) {
  const std::string_view name = name_of(function_, select);
  for (const Operand arm : function_.operands(select).subspan(1)) {
    if (!name.empty() && name_of(function_, arm.value) == name) values_[arm.value].traits |= shared;
  }
}

unsigned Inlining::shorten(Operands operands, unsigned width, unsigned room) {
  const auto saving = [&](Operand part) {
    return is_inlined(part.value) ? values_[part.value].width - 4U : 0U;
  };
  // A long list is wrapped instead, or this would be quadratic.
  for (unsigned cuts = 0; width > room && cuts < 4 && !operands.empty(); ++cuts) {
    const Operand widest = std::ranges::max(operands, {}, saving);
    if (saving(widest) <= room / 8) break;
    width -= saving(widest);
    values_[widest.value].is_inlined = false;
  }
  return width;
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

bool Inlining::can_move_to_user(ValueId id, unsigned traits, std::uint32_t writes) const {
  const Value& value = values_[id];
  const BlockId home = function_[id].block;
  if (value.used_in == home) return (traits & reads_memory) == 0 || value.used_after == writes;
  return (traits & reads_memory) == 0 && raw(value.used_in) - raw(home) <= most_blocks_moved &&
         function_[value.used_in].loop == function_[home].loop;
}

bool Inlining::has_statements(BlockId block) const {
  for (const ValueId id : function_.instructions(block)) {
    if (is_statement(id)) return true;
  }
  return false;
}

ValueId Inlining::returned_in(BlockId block) const {
  if (is_main_ || !function_[block].returns()) return ValueId::none;
  for (const ValueId id : function_.instructions(block)) {
    if (is_returned(function_[id])) return id;
  }
  return ValueId::none;
}

Operand Inlining::returned_by(BlockId block) const {
  const ValueId output = returned_in(block);
  return output == ValueId::none ? Operand{} : function_.operand(output, 0);
}

}  // namespace shale::printer
