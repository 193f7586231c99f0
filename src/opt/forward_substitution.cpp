// Folds a producer and its user together, so that a result is computed as it is wanted. A move
// disappears into the operand that reads it. An operation with one user takes over that user's
// swizzle or negation, unless its own operands would then need more of them.
#include "ir/builder.hpp"
#include "opt/pass.hpp"

namespace shale::opt {
namespace {

using namespace ir;

class ForwardSubstitution {
 public:
  ForwardSubstitution(Function& function, const Context& context)
      : function_(function), context_(context) {}

  bool run() {
    if (function_.has(Op::copy)) fold_moves();
    // Backwards, so that a swizzle travels up a whole chain at once.
    for (BlockId block = function_.last_block(); block != BlockId::none;
         block = function_[block].previous) {
      for (ValueId id = function_[block].last; id != ValueId::none; id = function_[id].previous) {
        const std::uint32_t count = function_[id].operand_count;
        for (std::uint32_t i = 0; i < count; ++i) {
          const Operand use = function_.operand(id, i);
          if (use.negated) absorb_negation(id, i);
          if (use.size() > 1 && !use.swizzle.is_prefix() &&
              use.swizzle.mask() == first_lanes(use.size()))
            absorb_swizzle(id, i);
        }
      }
    }
    return changed_;
  }

 private:
  void fold_moves() {
    function_.for_each_use([&](Operand& operand) {
      if (function_.op_of(operand) != Op::copy) return;
      context_.note(function_, operand.value, "is folded into its user");
      operand = function_.canonical(function_.source_of(operand));
      changed_ = true;
    });
  }

  void touch(ValueId producer, ValueId user) {
    if (!function_.names.empty()) function_.names[producer].clear();  // it is another value now
    function_.touch(producer);
    function_.touch(user);
    changed_ = true;
  }

  bool has_one_use(ValueId id) {
    if (uses_.empty()) uses_ = count_uses(function_);
    return uses_[id] == 1;
  }

  [[nodiscard]] bool needs_shuffle(Operand operand) const {
    return !function_.is_constant(operand) &&
           operand.swizzle != function_.whole(operand.value).swizzle;
  }

  /// For a swizzle that only changes the order of its lanes.
  void absorb_swizzle(ValueId user, std::uint32_t position) {
    const Operand use = function_.operand(user, position);
    const ValueId id = use.value;
    const Op op = function_[id].op;
    if (use.size() != function_[id].type.rows || (op != Op::vector && !info(op).lanewise)) return;
    int added = 0;
    for (const Operand operand : function_.operands(id)) {
      if (op != Op::vector)
        added += int{needs_shuffle(operand.swizzled(use.swizzle))} - int{needs_shuffle(operand)};
    }
    if (added > 1 || !has_one_use(id)) return;
    context_.note(function_, id, "computes its lanes in the order that its one user reads them");
    if (op == Op::vector) {
      Parts parts(function_);
      for (unsigned i = 0; i < use.size(); ++i)
        parts.add(lane_of_vector(function_, id, use.swizzle[i]));
      function_.rewrite(id, parts.op(), parts.list());
    } else {
      for (Operand& operand : function_.operands(id))
        operand = function_.canonical(operand.swizzled(use.swizzle));
    }
    function_.operands(user)[position].swizzle = Swizzle::identity(use.size());
    touch(id, user);
  }

  void absorb_negation(ValueId user, std::uint32_t position) {
    const ValueId id = function_.operand(user, position).value;
    const Op op = function_[id].op;
    if (op != Op::add && op != Op::mul && op != Op::eq && op != Op::ne) return;
    const std::span<Operand> operands = function_.operands(id);
    const auto is_free = [&](Operand operand) {
      return operand.negated || function_.is_constant(operand);
    };
    const auto flip = [&](Operand& operand) { operand = function_.canonical(-operand); };
    if (op == Op::add || op == Op::mul) {
      // A sum subtracts at no cost. ARB's integers are floats, so an unsigned one must not go below
      // 0.
      const bool is_subtracted =
          function_[user].op == Op::add || (function_[user].op == Op::mad && position == 2);
      if (is_subtracted || function_[id].type.scalar == ScalarType::u32 ||
          (!is_free(operands[0]) && !is_free(operands[1])))
        return;
    }
    if (!has_one_use(id)) return;
    context_.note(function_, id, "takes over its one user's negation");
    if (op == Op::mul) {
      flip(operands[is_free(operands[0]) ? 0 : 1]);
    } else if (op == Op::add) {
      flip(operands[0]);
      flip(operands[1]);
    } else {
      function_.rewrite(id, op == Op::eq ? Op::ne : Op::eq, {operands[0], operands[1]});
    }
    function_.operands(user)[position].negated = false;
    touch(id, user);
  }

  Function& function_;
  const Context& context_;
  IdMap<ValueId, std::uint32_t> uses_;
  bool changed_ = false;
};

}  // namespace

bool substitute_forward(Function& function, const Context& context) {
  return ForwardSubstitution(function, context).run();
}

}  // namespace shale::opt
