// Mesa 22 takes the constant in `min(x, 9)` for a loop's bound wherever a counter is compared with
// it, and cuts the loop short by that. It is right only if a smaller bound ends the loop sooner, so
// for `i >= min(x, 9)` the comparison is given a form that Mesa leaves alone. Mesa inlines
// first, so the counter, the minimum and the comparison may each be in a different function.
#include <boost/range/adaptor/reversed.hpp>
#include <cfloat>
#include <set>

#include "lower/lower.hpp"
#include "lower/term.hpp"

namespace shale::lower {
namespace {

using namespace ir;

/// What the callers of a function do with it.
struct Uses {
  /// The parameters for which one passes a counter, or what may be a minimum.
  std::set<std::uint32_t> counters, minima;
  /// A result decides whether a loop ends.
  bool ends_a_loop = false;
};

class LoopBounds {
 public:
  LoopBounds(Function& function, FunctionMap<Uses>& uses)
      : function_(function), builder_(function), uses_(uses), own_(uses[&function]) {}

  bool run() {
    function_.for_each_call([&](ValueId call) {
      Uses& uses = uses_[&function_.callee_of(function_[call])];
      for (std::uint32_t port = 0; port < function_[call].operand_count; ++port) {
        if (is_counter(function_.operand(call, port))) uses.counters.insert(port);
        if (may_be_minimum(function_.operand(call, port), false)) uses.minima.insert(port);
      }
    });
    if (own_.ends_a_loop) visit_results();
    for (const BlockId id : function_.blocks()) {
      const Block& arm = function_[id];
      if (arm.jump != Jump::break_loop || arm.parent == arm.loop) continue;
      const Block& opener = function_[arm.parent];
      const bool is_else = arm.order >= function_[opener.else_block()].order;
      visit(is_else ? -opener.condition : opener.condition, 2);
    }
    return changed_;
  }

 private:
  void visit_results() {
    std::vector<Operand> truths;
    function_.for_each_instruction([&](ValueId id) {
      if (function_[id].op == Op::output &&
          function_.type_of(function_.operand(id, 0)) == bool_type)
        truths.push_back(function_.operand(id, 0));
    });
    for (const Operand truth : truths) {
      visit(truth, 2);
      visit(-truth, 2);
    }
  }

  [[nodiscard]] bool is_parameter_among(Operand x, const std::set<std::uint32_t>& ports) const {
    return function_.op_of(x) == Op::input && ports.contains(function_[x.value].index);
  }

  /// `leaves` is true where the loop ends. Looks through `depth` levels of && and ||.
  void visit(Operand leaves, unsigned depth) {
    leaves = function_.source_of(leaves);
    const ValueId test = leaves.value;
    const Op op = function_[test].op;
    if ((op == Op::both || op == Op::either) && depth > 0) {
      for (const std::uint32_t side : {0U, 1U}) {
        const Operand part = function_.operand(test, side);
        visit(leaves.negated ? -part : part, depth - 1);
      }
    }
    if (op == Op::call || op == Op::result) {
      const ValueId call = op == Op::call ? test : function_.operand(test, 0).value;
      uses_[&function_.callee_of(function_[call])].ends_a_loop = true;
    }
    const bool is_ordered = op == Op::lt || op == Op::le;
    if (!is_ordered && op != Op::eq && op != Op::ne) return;
    for (const std::uint32_t side : {0U, 1U}) {
      const bool ends_sooner_if_smaller = is_ordered && (side == 0) != leaves.negated;
      if (is_counter(function_.operand(test, 1 - side)) &&
          may_be_minimum(function_.operand(test, side), ends_sooner_if_smaller))
        return disguise(test, side);
    }
  }

  [[nodiscard]] Operand unconverted(Operand x) const {
    x = function_.source_of(x);
    return function_.op_of(x) == Op::convert ? function_.source_of(function_.operand(x.value, 0))
                                             : x;
  }

  [[nodiscard]] bool is_header_phi(Operand x) const {
    x = unconverted(x);
    return is_parameter_among(x, own_.counters) ||
           (function_.op_of(x) == Op::phi && function_.is_loop_header(function_[x.value].block));
  }
  [[nodiscard]] bool is_counter(Operand x) const {
    x = unconverted(x);
    return is_header_phi(x) || ((function_.op_of(x) == Op::add || function_.op_of(x) == Op::call) &&
                                std::ranges::any_of(function_.operands(x.value), [&](Operand part) {
                                  return is_header_phi(part);
                                }));
  }

  [[nodiscard]] bool may_be_minimum(Operand bound, bool ends_sooner_if_smaller) const {
    const ScalarType compared = function_.type_of(bound).scalar;
    const Operand source = unconverted(bound);
    const ScalarType own = function_.type_of(source).scalar;
    // A negative minimum is huge when it is compared as unsigned.
    const bool changes_order = compared == ScalarType::u32 && own == ScalarType::i32;
    if (compared == ScalarType::boolean || (ends_sooner_if_smaller && !changes_order)) return false;
    const Op op = function_.op_of(source);
    if (op == Op::min || op == Op::clamp || op == Op::call || op == Op::result ||
        is_parameter_among(source, own_.minima)) {
      return true;
    }
    // Mesa makes a minimum of `x < 9 ? x : 9`.
    return (op == Op::select || (op == Op::phi && !is_header_phi(source))) &&
           std::ranges::any_of(function_.operands(source.value), [&](Operand part) {
             return function_.is_constant(function_.source_of(part));
           });
  }

  void disguise(ValueId test, std::uint32_t bound_side) {
    builder_.move_before(test);
    Term sides[] = {{builder_, function_.operand(test, 0)}, {builder_, function_.operand(test, 1)}};
    if (is_integer(sides[0].type().scalar)) {
      // Inverting every bit reverses the order.
      function_.rewrite(test, function_[test].op, {sides[1](Op::bit_not), sides[0](Op::bit_not)});
    } else {
      sides[bound_side] = sides[bound_side](Op::max, -FLT_MAX);
      function_.rewrite(test, function_[test].op, {sides[0], sides[1]});
    }
    changed_ = true;
  }

  Function& function_;
  Builder builder_;
  FunctionMap<Uses>& uses_;
  const Uses& own_;
  bool changed_ = false;
};

}  // namespace

bool disguise_loop_bounds(Module& module) {
  if (std::ranges::none_of(module.functions(), &Function::has_loops)) return false;
  FunctionMap<Uses> uses;
  bool changed = false;
  for (Function& function : boost::adaptors::reverse(module.functions()))
    changed |= LoopBounds(function, uses).run();
  return changed;
}

}  // namespace shale::lower
