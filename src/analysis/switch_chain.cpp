#include "analysis/switch_chain.hpp"

#include <unordered_set>

namespace shale::analysis {
namespace {

using namespace ir;

/// Whether the else arm that `opener` begins is nothing but one more test of the same selector.
bool continues_chain(const Function& function, BlockId opener, Operand selector) {
  const ValueId test = case_test_of(function, opener);
  if (test == ValueId::none || function.operand(test, 0) != selector ||
      function[opener].first != function[opener].last) {
    return false;
  }
  const BlockId merge = function[opener].merge;
  const Jump jump = function[merge].jump;
  return function[merge].exit == Exit::close_if &&
         function.first_after_phis(merge) == ValueId::none &&
         (jump == Jump::none || jump == Jump::unreachable);
}

/// What each of `values`, as seen at the start of `merge`, is on the edge from `from`.
std::vector<Operand> on_edge(const Function& function, std::vector<Operand> values, BlockId from,
                             BlockId merge) {
  for (Operand& value : values) {
    if (function.op_of(value) == Op::phi && function[value.value].block == merge)
      value = value.through(function.operand(value.value, function[from].edge_index));
  }
  return values;
}

}  // namespace

ValueId case_test_of(const Function& function, BlockId block) {
  const Operand condition = function[block].condition;
  const bool is_test = function[block].exit == Exit::open_if && !condition.negated &&
                       function.op_of(condition) == Op::is_case &&
                       function[condition.value].block == block;
  return is_test ? condition.value : ValueId::none;
}

std::optional<SwitchChain> find_switch(const Function& function, BlockId opener) {
  if (case_test_of(function, opener) == ValueId::none) return std::nullopt;
  SwitchChain chain{
      function.operand(function[opener].condition.value, 0), {}, function[opener].merge};
  std::unordered_set<std::uint32_t> seen;
  // The values of the outermost phis, in terms of those after the present if.
  std::vector<Operand> values;
  function.for_each_phi(chain.merge, [&](ValueId phi) { values.push_back(function.whole(phi)); });
  bool is_connected = true;
  for (;;) {
    const Block& block = function[opener];
    const auto arm = [&](BlockId first, BlockId last) {
      SwitchChain::Case it{{}, first, last, is_connected && function[last].jump == Jump::none};
      if (it.reaches_merge) it.incoming = on_edge(function, values, last, block.merge);
      return it;
    };
    const auto labels_of = [&](BlockId tester) {
      std::vector<std::uint32_t> labels;
      for (const Operand label : function.operands(function[tester].condition.value).subspan(1))
        labels.push_back(function.constant_of(label).bits[0]);
      return labels;
    };
    SwitchChain::Case& taken =
        chain.cases.emplace_back(arm(block.next, function[block.else_block()].previous));
    for (const std::uint32_t label : labels_of(opener)) {
      if (seen.insert(label).second) taken.labels.push_back(label);
    }
    SwitchChain::Case rest = arm(block.else_block(), function[block.merge].previous);
    opener = rest.first;
    if (!continues_chain(function, opener, chain.selector) ||
        std::ranges::any_of(labels_of(opener), [&](auto label) { return seen.contains(label); })) {
      chain.cases.push_back(std::move(rest));
      return chain;
    }
    is_connected = rest.reaches_merge;
    values = std::move(rest.incoming);
  }
}

}  // namespace shale::analysis
