#include "ir/dominators.hpp"

#include <pthread.h>

#include <boost/graph/dominator_tree.hpp>
#include <limits>

#include "ir/graph.hpp"
#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

struct Job {
  const Function& function;
  std::vector<BlockId> immediate;  // by block order
  bool done = false;
};

void solve(Job& job) {
  const Function& function = job.function;
  const std::size_t count = num_vertices(function);
  const BlockOrder order{&function};
  const auto by_order = [&](auto& table) {
    return boost::make_iterator_property_map(table.begin(), order);
  };
  // Boost's shorter form starts these numbers at 0, which makes an unreachable block look visited.
  std::vector<std::size_t> numbers(count, std::numeric_limits<std::size_t>::max());
  std::vector<BlockId> parents(count, BlockId::none);
  std::vector<BlockId> by_number(count, BlockId::none);
  job.immediate.assign(count, BlockId::none);
  boost::lengauer_tarjan_dominator_tree(function, function.entry(), order, by_order(numbers),
                                        by_order(parents), by_number, by_order(job.immediate));
  job.done = true;
}

/// Boost's path compression recurses once for each block of a chain.
void solve_on_large_stack(Job& job) {
  constexpr std::size_t bytes_for_each_block = 1024;
  const auto run = [](void* argument) -> void* {
    try {
      solve(*static_cast<Job*>(argument));
    } catch (const std::bad_alloc&) {
      static_cast<Job*>(argument)->done = false;
    }
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes,
                            (num_vertices(job.function) + 1024) * bytes_for_each_block);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, run, &job) == 0) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  if (!job.done) throw Error("out of memory while finding the dominators of a large program");
}

}  // namespace

Dominators::Dominators(const Function& function) : nodes_(function.block_count()) {
  constexpr std::size_t blocks_safe_on_any_stack = 1000;
  Job job{function, {}};
  (num_vertices(function) <= blocks_safe_on_any_stack ? solve : solve_on_large_stack)(job);

  // A dominator comes earlier in the list, so sizes add up backwards and positions forwards.
  BlockId last = function.entry();
  for (const BlockId block : function.blocks()) {
    nodes_[last = block].parent = job.immediate[function[block].order];
  }
  for (BlockId block = last; block != function.entry(); block = function[block].previous) {
    Node& node = nodes_[block];
    if (node.parent == BlockId::none) continue;
    node.position = nodes_[node.parent].size + 1;  // from its parent's, for now
    nodes_[node.parent].size += ++node.size;
  }
  ++nodes_[function.entry()].size;
  for (const BlockId block : function.blocks()) {
    Node& node = nodes_[block];
    if (node.parent != BlockId::none) node.position += nodes_[node.parent].position;
  }
}

}  // namespace shale::ir
