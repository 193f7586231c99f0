// WGSL evaluates an operation on constants when it makes the shader, and one on specialization
// constants when it makes the pipeline. It then refuses an overflow, `sqrt(-1)`, `x / 0` or
// `clamp(x, 2, 1)`, even in code that never runs. A copy is printed as a variable, which it does
// not see through.
#include "ir/builder.hpp"
#include "lower/lower.hpp"

namespace shale::lower {
namespace {

using namespace ir;

class ConstantHider {
 public:
  explicit ConstantHider(Function& function) : function_(function), builder_(function) {}

  bool run() {
    function_.for_each_instruction([&](ValueId id) {
      if (function_[id].operand_count > 0) visit(id);
    });
    return changed_;
  }

 private:
  [[nodiscard]] bool is_specialized(Operand operand) const {
    const Instruction& it = function_[operand.value];
    return it.op == Op::uniform && function_.uniforms[it.uniform()]->constant_id.has_value();
  }
  [[nodiscard]] bool is_known(Operand operand) const {
    return function_.is_constant(operand) || is_specialized(operand);
  }

  /// Whether it is known early, but not to pass `test` in each lane with `other`.
  template <class Test>
  [[nodiscard]] bool may_fail(Operand operand, Operand other, const Test& test) const {
    if (!is_known(operand) || !is_known(other)) return false;
    if (is_specialized(operand) || is_specialized(other)) return true;
    const Constant a = function_.constant_of(operand);
    const Constant b = function_.constant_of(other);
    for (unsigned lane = 0; lane < operand.size(); ++lane) {
      if (!test(to_number(a.type.scalar, a.bits[lane]), to_number(b.type.scalar, b.bits[lane])))
        return true;
    }
    return false;
  }

  void hide(ValueId id, std::uint32_t position) {
    builder_.move_before(id);
    const Operand copy = builder_.copy(function_.operand(id, position));
    function_.operands(id)[position] = copy;
    function_.touch(id);
    changed_ = true;
  }

  void visit(ValueId id) {
    const Op op = function_[id].op;
    const Operands in = function_.operands(id);
    const auto hide_unless_within = [&](double low, double high) {
      if (may_fail(in.back(), in.back(),
                   [&](double a, double /*b*/) { return low <= a && a <= high; }))
        hide(id, size_of(in) - 1);
    };
    if (ir::info(op).foldable && ir::info(op).cost > 0 &&
        std::ranges::all_of(in, [&](Operand operand) { return is_known(operand); }))
      return hide_first_and_visit(id);
    switch (op) {
      case Op::mad:
        if (is_known(in[0]) && is_known(in[1])) hide(id, 0);
        return;
      case Op::div:
      case Op::rem:
        if (is_integer(function_[id].type.scalar) &&
            may_fail(in[1], in[1], [](double a, double /*b*/) { return a != 0; }))
          hide(id, 1);
        return;
      case Op::shl:
      case Op::shr: return hide_unless_within(0, 31);
      case Op::subgroup_shuffle: return hide_unless_within(0, max_subgroup_size - 1);
      case Op::sample_bias: return hide_unless_within(-16, 15.99);
      case Op::clamp:
        if (may_fail(in[1], in[2], std::less_equal())) hide(id, 1);
        return;
      case Op::smoothstep:
        if (may_fail(in[0], in[1], std::less())) hide(id, 0);
        return;
      default: return hide_specialized_indices(id);
    }
  }

  /// The rest may still be checked for themselves.
  void hide_first_and_visit(ValueId id) {
    hide(id, 0);
    visit(id);
  }

  void hide_specialized_indices(ValueId id) {
    const Rule rule = ir::info(function_[id].op).rule;
    if (rule != Rule::array && rule != Rule::buffer && rule != Rule::storage &&
        rule != Rule::bitfield)
      return;
    for (std::uint32_t i = 0; i < function_[id].operand_count; ++i) {
      if (is_specialized(function_.operand(id, i))) hide(id, i);
    }
  }

  Function& function_;
  Builder builder_;
  bool changed_ = false;
};

}  // namespace

bool hide_constant_expressions(Function& function) { return ConstantHider(function).run(); }

}  // namespace shale::lower
