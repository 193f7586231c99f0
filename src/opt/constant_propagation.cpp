// Sparse conditional constant propagation, per component. A value that is wholly constant is
// removed. A decided branch gets a constant condition, and straightening removes the other arm.
//
// One forward sweep assumes that a loop's phis keep their first values. Where a back edge disproves
// that, a worklist settles the outermost loop before the sweep goes on. A lane goes from known to
// unknown at most once, and a phi meets one operand at a time, so the work is linear.
#include "eval/arithmetic.hpp"
#include "ir/builder.hpp"
#include "ir/list_map.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;

class ConstantPropagation {
 public:
  ConstantPropagation(Function& function, const Context& context)
      : function_(function),
        context_(context),
        cells_(function.value_count()),
        blocks_(function.block_count()) {}

  bool run() {
    blocks_[function_.entry()].is_reached = true;
    for (const BlockId block : function_.blocks()) {
      if (blocks_[block].is_reached) visit_block(block);
      const Block& it = function_[block];
      if (!lowered_.empty() && it.exit == Exit::close_loop &&
          function_[it.parent].loop == BlockId::none) {
        settle_loop(it.parent);
      }
    }
    return known_count_ > 0 && rewrite();
  }

 private:
  struct Cell {
    LaneMask known = 0;
    bool is_set = false;
    std::uint32_t offset = 0;  // of its components in `bits_`
  };
  struct BlockState {
    bool is_reached = false, is_visited = false, leaves = false;
  };
  /// An instruction's operand, or a block's condition if `user` is none.
  struct Use {
    ValueId user;
    std::uint32_t position;
  };

  /// Which lanes of an operand are known.
  [[nodiscard]] LaneMask known_lanes(Operand operand) const {
    const Instruction& source = function_[operand.value];
    const LaneMask known = source.op == Op::constant ? 0xFFFF : cells_[operand.value].known;
    if (known == 0 || source.type.is_matrix()) return known;
    LaneMask mask = 0;
    for (unsigned i = 0; i < operand.size(); ++i) {
      if (has_lane(known, operand.swizzle[i])) mask |= lane_bit(i);
    }
    return mask;
  }
  [[nodiscard]] bool is_known(Operand operand) const {
    const LaneMask all = first_lanes(function_.type_of(operand).components());
    return (known_lanes(operand) & all) == all;
  }
  [[nodiscard]] Constant value_of(Operand operand) const {
    if (function_.is_constant(operand)) return function_.constant_of(operand);
    const Cell& cell = cells_[operand.value];
    if (cell.known == 0) return {function_.type_of(operand), {}};
    return Constant::read(function_[operand.value].type, &bits_[cell.offset], operand);
  }

  void meet(ValueId id, LaneMask known, const Constant& value) {
    Cell& cell = cells_[id];
    const unsigned count = function_[id].type.components();
    if (!cell.is_set) {
      cell = {static_cast<LaneMask>(known & first_lanes(count)), true, size_of(bits_)};
      if (cell.known != 0) std::copy_n(value.bits, count, bits_.extend(count));
      known_count_ += cell.known != 0 ? 1 : 0;
      return;
    }
    known &= cell.known;
    for (unsigned i = 0; i < count; ++i) {
      if (has_lane(known, i) && bits_[cell.offset + i] != value.bits[i]) known ^= lane_bit(i);
    }
    if (std::exchange(cell.known, known) == known) return;
    known_count_ -= known == 0 ? 1 : 0;
    if (blocks_[function_[id].block].is_visited) lowered_.push_back(id);
  }

  /// Which lanes of the result follow from the known lanes of the operands.
  [[nodiscard]] LaneMask result_lanes(ValueId id) const {
    const Op op = function_[id].op;
    const Operands operands = function_.operands(id);
    LaneMask mask = 0;
    if (op == Op::vector) {
      unsigned shift = 0;
      for (const Operand part : operands)
        mask |=
            static_cast<LaneMask>(known_lanes(part) << std::exchange(shift, shift + part.size()));
      return mask;
    }
    if (op == Op::select || op == Op::both || op == Op::either) {
      const LaneMask first = known_lanes(operands[0]);
      const LaneMask second = known_lanes(operands[1]);
      for (unsigned i = 0; (first | second) != 0 && i < operands[0].size(); ++i) {
        const auto is = [&](unsigned position, bool truth) {
          return has_lane(position == 0 ? first : second, i) &&
                 (value_of(operands[position]).bits[i] != 0) == truth;
        };
        const bool decided =
            op == Op::select
                ? (is(0, true) && has_lane(second, i)) ||
                      (is(0, false) && has_lane(known_lanes(operands[2]), i))
                : is(0, op == Op::either) || is(1, op == Op::either) || has_lane(first & second, i);
        if (decided) mask |= lane_bit(i);
      }
      return mask;
    }
    const bool by_lane = info(op).lanewise || info(op).rule == Rule::convert;
    mask = 0xFFFF;
    for (const Operand operand : operands) {
      mask &= by_lane ? known_lanes(operand) : is_known(operand) ? LaneMask{0xFFFF} : LaneMask{0};
      if (mask == 0) break;
    }
    return mask;
  }

  void read_table(ValueId load) {
    const ir::Array& table = function_.arrays[function_[load].array()];
    std::size_t element = 0;
    bool is_inside = true;
    for (std::uint32_t i = 0; i < table.rank(); ++i) {
      const Operand index = function_.operand(load, i);
      if (!is_known(index)) return meet(load, 0, {});
      const std::uint32_t number = value_of(index).bits[0];
      is_inside &= number < table.extents[i];
      element = element * table.extents[i] + number;
    }
    meet(load, 0xFFFF, is_inside ? table.element(element) : Constant{table.type, {}});
  }

  /// The quick test that most instructions pass.
  [[nodiscard]] bool is_plainly_unknown(ValueId id) const {
    const Op op = function_[id].op;
    if (op == Op::vector || op == Op::both || op == Op::either || op == Op::load ||
        op == Op::is_case)
      return false;
    if (!info(op).foldable) return true;
    const auto is_unknown = [&](Operand operand) {
      return cells_[operand.value].known == 0 && !function_.is_constant(operand);
    };
    const Operands operands = function_.operands(id);
    return is_unknown(operands[0]) || (op != Op::select && is_unknown(operands.back()));
  }

  void evaluate(ValueId id) {
    const Instruction& it = function_[id];
    if (cells_[id].is_set && cells_[id].known == 0) return;
    if (it.op == Op::load && function_.arrays[it.array()].storage == Storage::constant)
      return read_table(id);
    if (it.op == Op::is_case) {
      const Operand selector = function_.operand(id, 0);
      const bool matches = is_case(function_, id, value_of(selector).bits[0]);
      return meet(id, known_lanes(selector), {bool_type, {matches ? 1U : 0U}});
    }
    const LaneMask known = info(it.op).foldable ? result_lanes(id) : 0;
    if (known == 0) return meet(id, 0, {});
    Constant operands[4];
    Constant result;
    for (std::uint32_t i = 0; i < it.operand_count; ++i)
      operands[i] = value_of(function_.operand(id, i));
    eval::evaluate(it, operands, it.operand_count, result);
    meet(id, known, result);
  }

  void meet_operand(ValueId phi, std::uint32_t position) {
    const Operand operand = function_.operand(phi, position);
    meet(phi, known_lanes(operand), value_of(operand));
  }

  void reach(BlockId block) {
    if (!std::exchange(blocks_[block].is_reached, true) && function_[block].order < swept_)
      pending_blocks_.push_back(block);
  }

  void follow_condition(BlockId id) {
    const Block& block = function_[id];
    const bool is_decided = is_known(block.condition);
    const bool truth = is_decided && value_of(block.condition).bits[0] != 0;
    if (!is_decided || truth) reach(block.successors[0]);
    if (!is_decided || !truth) reach(block.successors[1]);
  }

  void visit_block(BlockId id) {
    for (const ValueId value : function_.instructions(id)) {
      if (function_[value].op == Op::phi) continue;
      if (is_plainly_unknown(value)) {
        cells_[value].is_set = true;
      } else {
        evaluate(value);
      }
    }
    blocks_[id].is_visited = true;
    const Block& block = function_[id];
    if (block.exit == Exit::open_if) return follow_condition(id);
    if (block.successors[0] == BlockId::none) return;
    blocks_[id].leaves = true;
    function_.for_each_phi(block.successors[0],
                           [&](ValueId phi) { meet_operand(phi, block.edge_index); });
    reach(block.successors[0]);
  }

  void list_use(Operand operand, ValueId user, std::uint32_t position) {
    // A value that is unknown already can change no further, unless its users have yet to hear.
    const Cell& cell = cells_[operand.value];
    const Op op = function_.op_of(operand);
    if ((cell.is_set && cell.known == 0 && op != Op::phi) || is_leaf(op)) return;
    uses_.add(operand.value, {user, position});
  }
  void list_uses(ValueId user) {
    for (std::uint32_t i = 0; i < function_[user].operand_count; ++i)
      list_use(function_.operand(user, i), user, i);
  }

  /// Only the loop's own values can change, and nothing but its merge's phis has read them outside.
  void settle_loop(BlockId opener) {
    if (uses_.id_count() == 0) uses_ = ListMap<ValueId, Use>(function_.value_count());
    const BlockId merge = function_[opener].merge;
    for (BlockId block = function_[opener].next; block != merge; block = function_[block].next) {
      for (const ValueId id : function_.instructions(block)) list_uses(id);
      if (function_[block].exit == Exit::open_if)
        list_use(function_[block].condition, ValueId::none, raw(block));
    }
    function_.for_each_phi(merge, [&](ValueId phi) { list_uses(phi); });

    swept_ = function_[merge].order;
    for (std::size_t done = 0; done < lowered_.size() || !pending_blocks_.empty();) {
      if (done == lowered_.size()) {
        visit_block(pending_blocks_.pop());
        continue;
      }
      uses_.for_each(lowered_[done++], [&](const Use& use) { revisit(use); });
    }
    lowered_.clear();
  }

  void revisit(const Use& use) {
    if (use.user == ValueId::none) {
      if (blocks_[BlockId{use.position}].is_visited) follow_condition(BlockId{use.position});
      return;
    }
    const BlockId block = function_[use.user].block;
    if (function_[use.user].op != Op::phi) {
      if (blocks_[block].is_visited) evaluate(use.user);
    } else if (blocks_[function_.predecessors(block)[use.position]].leaves) {
      meet_operand(use.user, use.position);
    }
  }

  /// Constants made from here on have no cells, and are not looked at again.
  template <class User>
  void substitute(Operand& operand, User user) {
    if (cells_[operand.value].known == 0 || !is_known(operand)) return;
    context_.note(function_, user, '%', raw(operand.value),
                  " is a constant on every path that can run");
    operand = function_.constant(value_of(operand));
    if constexpr (std::is_same_v<User, ValueId>) function_.touch(user);
    changed_ = true;
  }

  void rewrite_vector(ValueId id) {
    const auto is_fixed = [&](Operand part) {
      return !function_.is_constant(part) && known_lanes(part) != 0;
    };
    if (std::ranges::none_of(function_.operands(id), is_fixed)) return;
    Parts parts(function_);
    for (const Operand part : function_.operands(id)) {
      for (unsigned i = 0; i < part.size(); ++i) {
        Operand lane = part.lane(i);
        substitute(lane, id);
        parts.add(lane);
      }
    }
    function_.rewrite(id, parts.op(), parts.list());
  }

  /// Blocks that cannot run are included, as they may read a value that goes.
  bool rewrite() {
    for (const BlockId block : function_.blocks()) {
      for (const ValueId id : function_.instructions(block)) {
        if (cells_[id].known != 0 && is_known(function_.whole(id))) {
          context_.note(function_, id, "is a constant");
          function_.remove(id);
          changed_ = true;
        } else if (function_[id].op == Op::vector) {
          rewrite_vector(id);
        } else {
          for (Operand& operand : function_.operands(id)) substitute(operand, id);
        }
      }
      if (function_[block].exit == Exit::open_if) substitute(function_[block].condition, block);
    }
    return changed_;
  }

  Function& function_;
  const Context& context_;
  IdMap<ValueId, Cell> cells_;
  IdMap<BlockId, BlockState> blocks_;
  Table<std::uint32_t> bits_;
  std::uint32_t known_count_ = 0;  // of cells with a known lane
  /// Values that lost known lanes after their users had seen them.
  Table<ValueId> lowered_;
  ListMap<ValueId, Use> uses_;
  /// The sweep will not come back to blocks before this order, so those go on the worklist.
  std::uint32_t swept_ = 0;
  Table<BlockId> pending_blocks_;
  bool changed_ = false;
};

}  // namespace

bool propagate_constants(Function& function, const Context& context) {
  return ConstantPropagation(function, context).run();
}

}  // namespace shale::opt
