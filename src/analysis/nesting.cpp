#include "analysis/nesting.hpp"

#include "analysis/switch_chain.hpp"

namespace shale::analysis {

using namespace ir;

IdMap<BlockId, std::uint32_t> find_depths(const Function& function) {
  IdMap<BlockId, std::uint32_t> depths(function.block_count());
  IdMap<BlockId, bool> is_later_case(function.block_count());
  for (const BlockId id : function.blocks()) {
    const Block& block = function[id];
    if (!block.opens()) continue;
    depths[id] = block.parent == BlockId::none ? 0 : depths[block.parent];
    if (is_later_case[id]) continue;
    const std::optional<SwitchChain> chain = find_switch(function, id);
    depths[id] += chain ? 2U : 1U;
    for (std::size_t i = 1; chain && i + 1 < chain->cases.size(); ++i)
      is_later_case[function[chain->cases[i].first].previous] = true;
  }
  return depths;
}

std::uint32_t greatest_depth(const Module& module) {
  FunctionMap<std::uint32_t> greatest;
  for (const Function& function : module.functions()) {
    const IdMap<BlockId, std::uint32_t> depths = find_depths(function);
    std::uint32_t deepest = 0;
    for (const BlockId id : function.blocks()) deepest = std::max(deepest, depths[id]);
    function.for_each_call([&](ValueId call) {
      const BlockId around = function[function[call].block].parent;
      deepest = std::max(deepest, (around == BlockId::none ? 0 : depths[around]) +
                                      greatest[&function.callee_of(function[call])]);
    });
    greatest[&function] = deepest;
  }
  return greatest[&module.main()];
}

}  // namespace shale::analysis
