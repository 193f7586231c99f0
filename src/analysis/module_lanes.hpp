// LaneAnalysis for a whole module. A parameter may be what any caller passes, and each call may
// give what any return gives. A function is looked at again only where one of those has grown.
#pragma once

#include "analysis/calls.hpp"
#include "analysis/lane_analysis.hpp"

namespace shale::analysis {

template <class Rules>
class ModuleLanes {
 public:
  using Lanes = LaneAnalysis<Rules>;

  explicit ModuleLanes(ir::Module& module) {
    for (ir::Function& function : module.functions()) {
      list_calls(function, calls_to_);
      std::vector<ir::ValueId> inputs;
      inputs.reserve(function.inputs.size());
      for (std::uint32_t port = 0; port < function.inputs.size(); ++port)
        inputs.push_back(function.input(port).value);
      Node& node = nodes_.try_emplace(&function, function, std::move(inputs)).first->second;
      pending_.push_back(&node);
    }
    Node& main = nodes_.at(&module.main());
    typename Lanes::Sets anything;
    anything.fill(Rules::anything);
    for (const ir::ValueId input : main.inputs) main.lanes.feed(input, anything);
    while (!pending_.empty()) {
      Node& node = *pending_.back();
      pending_.pop_back();
      node.lanes.propagate([&](ir::ValueId id) { cross(node, id); });
    }
  }

  const Lanes& operator[](const ir::Function& function) const { return nodes_.at(&function).lanes; }

 private:
  using Sets = typename Lanes::Sets;
  struct Node {
    Node(const ir::Function& function, std::vector<ir::ValueId> leaves)
        : lanes(function, Lanes::Outside::as_fed),
          inputs(std::move(leaves)),
          outputs(function.outputs.size()) {}
    Lanes lanes;
    std::vector<ir::ValueId> inputs;
    std::vector<Sets> outputs;
  };

  static Sets joined(Sets sets, const Node& node, ir::Operand operand) {
    if (!ir::is_integer(node.lanes.function().type_of(operand).scalar)) return sets;
    for (unsigned lane = 0; lane < operand.size(); ++lane) sets[lane] |= node.lanes(operand, lane);
    return sets;
  }

  void feed(Node& node, ir::ValueId id, const Sets& sets) {
    if (node.lanes.feed(id, sets) && (pending_.empty() || pending_.back() != &node))
      pending_.push_back(&node);
  }

  void cross(Node& node, ir::ValueId id) {
    const ir::Function& function = node.lanes.function();
    const ir::Instruction& it = function[id];
    if (it.op == ir::Op::call) {
      Node& callee = nodes_.at(&function.callee_of(it));
      for (std::uint32_t port = 0; port < it.operand_count; ++port)
        feed(callee, callee.inputs[port], joined({}, node, function.operand(id, port)));
      return;
    }
    const Sets sets = joined(node.outputs[it.index], node, function.operand(id, 0));
    if (std::exchange(node.outputs[it.index], sets) == sets) return;
    for (const Call& call : calls_to_[&function].sites) {
      Node& caller = nodes_.at(call.caller);
      if (it.index == 0) feed(caller, call.id, sets);
      for (const ir::ValueId result : call.later_results) {
        if ((*call.caller)[result].index == it.index) feed(caller, result, sets);
      }
    }
  }

  ir::FunctionMap<Calls> calls_to_;
  ir::FunctionMap<Node> nodes_;
  std::vector<Node*> pending_;
};

}  // namespace shale::analysis
