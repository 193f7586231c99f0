#include "analysis/nesting.hpp"

#include "analysis/switch_chain.hpp"

namespace shale::analysis {

using namespace ir;

IdMap<BlockId, std::uint32_t> find_depths(const Function& function, Nests nests) {
  IdMap<BlockId, std::uint32_t> depths(function.block_count());
  IdMap<BlockId, bool> is_later_case(function.block_count());
  const auto jumps = [&](BlockId last) {
    return function[last].jump != Jump::none && function[last].jump != Jump::discard;
  };
  for (const BlockId id : function.blocks()) {
    const Block& block = function[id];
    if (block.exit == Exit::next) depths[block.next] = depths[id];
    if (!block.opens()) continue;
    depths[block.merge] = depths[id];
    depths[block.next] = depths[id] + (is_later_case[id] && !nests.cases ? 0 : 1);
    if (block.exit == Exit::open_loop) continue;
    if (const auto chain = is_later_case[id] ? std::nullopt : find_switch(function, id)) {
      ++depths[block.next];
      for (std::size_t i = 1; i + 1 < chain->cases.size(); ++i)
        is_later_case[function[chain->cases[i].first].previous] = true;
    }
    depths[block.else_block()] = depths[block.next];
    if (nests.after_jumps &&
        (jumps(function[block.else_block()].previous) || jumps(function[block.merge].previous))) {
      ++depths[block.merge];
    }
  }
  return depths;
}

std::uint32_t greatest_depth(const Module& module, Nests nests) {
  FunctionMap<std::uint32_t> greatest;
  for (const Function& function : module.functions()) {
    const IdMap<BlockId, std::uint32_t> depths = find_depths(function, nests);
    std::uint32_t deepest = 0;
    for (const BlockId id : function.blocks()) deepest = std::max(deepest, depths[id]);
    function.for_each_call([&](ValueId call) {
      deepest = std::max(
          deepest, depths[function[call].block] + greatest[&function.callee_of(function[call])]);
    });
    greatest[&function] = deepest;
  }
  return greatest[&module.main()];
}

}  // namespace shale::analysis
