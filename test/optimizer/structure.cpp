// The graph, swizzles, the verifier and renumbering.
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/dominator_tree.hpp>
#include <random>

#include "analysis/dominators.hpp"
#include "ir/graph.hpp"
#include "ir/print.hpp"
#include "ir/verify.hpp"
#include "record/program_data.hpp"
#include "support/common.hpp"

namespace shale::test {
namespace {

using ir::BlockId;
using testing::HasSubstr;

Program loop_with_dead_tail() {
  return record([](Float x) {
    SH_WHILE (x < 9) {
      SH_IF (x > 3) {
        SH_BREAK;
        x = 0;
      }
      x += 1;
    }
    return x;
  });
}

struct Visits : boost::default_bfs_visitor {
  void discover_vertex(BlockId /*block*/, const ir::Function& /*graph*/) const { ++*count; }
  std::size_t* count;
};

TEST(Graph, BoostAlgorithmsWalkIt) {
  const Program program = loop_with_dead_tail();
  const ir::Function& graph = program.shale_data().function();
  std::size_t reached = 0;
  boost::breadth_first_search(graph, graph.entry(), boost::visitor(Visits{{}, &reached}));
  EXPECT_EQ(reached, num_vertices(graph) - 1);
}

TEST(Graph, DominatorsIgnoreUnreachablePredecessors) {
  const Program program = loop_with_dead_tail();
  const ir::Function& function = program.shale_data().function();
  const analysis::Dominators dominators(function);
  const BlockId header = function[function.entry()].next;
  const BlockId latch = function.predecessors(header)[1];
  const BlockId dead = function.predecessors(latch)[0];
  EXPECT_EQ(dominators.immediate(function.last_block()), header);
  EXPECT_EQ(dominators.immediate(latch), function.predecessors(latch)[1]);
  EXPECT_TRUE(dominators.dominates(header, latch));
  EXPECT_FALSE(dominators.dominates(latch, function.last_block()));
  EXPECT_FALSE(dominators.dominates(header, dead));
}

void record_random_flow(std::mt19937& random, Float& x, int depth, bool in_loop) {
  for (auto count = random() % 4; count > 0; --count) {
    const auto choice = random() % (depth == 0 ? 3 : 9);
    if (choice == 0 && in_loop) SH_BREAK;
    if (choice == 1 && in_loop) SH_CONTINUE;
    if (choice == 2 && random() % 3 == 0) SH_RETURN(x);
    if (choice == 3)
      SH_WHILE (x < 9) record_random_flow(random, x, depth - 1, true);
    if (choice < 4) continue;
    SH_IF (x > 1) {
      x += 1;
      record_random_flow(random, x, depth - 1, in_loop);
    } else {
      record_random_flow(random, x, depth - 1, in_loop);
    }
  }
}

TEST(Graph, DominatorsAgreeWithBoosts) {
  std::size_t largest = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    std::mt19937 random(seed);
    const Program program = record([&](Float x) {
      record_random_flow(random, x, 5, false);
      return x;
    });
    const ir::Function& function = program.shale_data().function();
    const std::size_t count = num_vertices(function);
    if (count > 1000) continue;  // Boost's recurses once for each block
    largest = std::max(largest, count);
    const ir::BlockOrder order{&function};
    const auto by_order = [&](auto& table) {
      return boost::make_iterator_property_map(table.begin(), order);
    };
    // Its shorter form starts these numbers at 0, which makes an unreachable block look visited.
    std::vector<std::size_t> numbers(count, std::numeric_limits<std::size_t>::max());
    std::vector<BlockId> parents(count, BlockId::none);
    std::vector<BlockId> by_number = parents;
    std::vector<BlockId> immediate = parents;
    boost::lengauer_tarjan_dominator_tree(function, function.entry(), order, by_order(numbers),
                                          by_order(parents), by_number, by_order(immediate));
    const analysis::Dominators dominators(function);
    for (const BlockId block : function.blocks())
      ASSERT_EQ(dominators.immediate(block), immediate[function[block].order]) << "seed " << seed;
  }
  EXPECT_GT(largest, 500);
}

TEST(Graph, DominatorsOfAHugeLoopDoNotOverflowTheStack) {
  const Program program = record([](Float x) {
    SH_WHILE (x < 9) {
      for (int i = 0; i < 100'000; ++i)
        SH_IF (x > i) x = -x;
    }
    return x;
  });
  const ir::Function& function = program.shale_data().function();
  EXPECT_TRUE(analysis::Dominators(function).dominates(function[function.entry()].next,
                                                       function.last_block()));
}

TEST(Swizzles, AgreeWithTheirLanesOneByOne) {
  std::vector<ir::Swizzle> all(1);
  for (std::size_t shorter = 0; all[shorter].size() < 4; ++shorter) {
    for (unsigned lane = 0; lane < 4; ++lane)
      all.emplace_back(ir::Swizzle(all[shorter])).push(lane);
  }
  ASSERT_EQ(all.size(), 1 + 4 + 16 + 64 + 256);
  for (const ir::Swizzle inner : all) {
    ir::LaneMask mask = 0;
    bool is_prefix = true;
    for (unsigned i = 0; i < inner.size(); ++i) {
      mask |= ir::lane_bit(inner[i]);
      is_prefix &= inner[i] == i;
    }
    ASSERT_EQ(inner.mask(), mask);
    ASSERT_EQ(inner.is_prefix(), is_prefix);
    for (const ir::Swizzle outer : all) {
      if (outer.mask() > ir::first_lanes(inner.size())) continue;
      ir::Swizzle expected;
      for (unsigned i = 0; i < outer.size(); ++i) expected.push(inner[outer[i]]);
      ASSERT_EQ(inner.then(outer), expected);
    }
  }
}

TEST(Verifier, BlamesTheStepThatBrokeARule) {
  const Program program = optimize(loop_with_dead_tail());
  ir::Function function = program.shale_data().function();
  function.remove(function[function[function.entry()].next].first);
  EXPECT_THAT(error_of([&] { ir::verify(function, ir::Form::ssa, "my-pass"); }),
              testing::AllOf(HasSubstr("my-pass"), HasSubstr("not visible")));
}

TEST(Renumbering, IsDenseAndInBlockOrder) {
  const Program program = optimize(loop_with_dead_tail());
  const ir::Function& function = program.shale_data().function();
  std::uint32_t next = function.value_count() - function.instruction_count();
  for (std::uint32_t leaf = 0; leaf < next; ++leaf)
    EXPECT_TRUE(ir::is_leaf(function[ir::ValueId{leaf}].op));
  function.for_each_instruction([&](ir::ValueId id) { EXPECT_EQ(ir::raw(id), next++); });
}

TEST(Renumbering, HidesTheOrderInWhichOperandsWereEvaluated) {
  const auto text = [](bool sine_first) {
    const auto shade = [&](const Float& x) {
      const Float first = sine_first ? sin(x) : cos(x);
      const Float second = sine_first ? cos(x) : sin(x);
      return Vec4(sine_first ? first / second : second / first);
    };
    return compile(fragment_shader(shade), Target::arb).text();
  };
  EXPECT_EQ(text(true), text(false));
}

TEST(Renumbering, HidesTheOrderInWhichCallsWereMade) {
  const auto above = record("above", [](const Float& x) { return sin(x) + x; });
  const auto below = record("below", [](const Float& x) { return cos(x) + x; });
  const auto text = [&](bool above_first) {
    const auto shade = [&](const Float& x) {
      const Float first = above_first ? above(x) : below(x);
      const Float second = above_first ? below(x) : above(x);
      return Vec4(above_first ? first / second : second / first);
    };
    return compile(fragment_shader(shade), Target::glsl330).text();
  };
  EXPECT_EQ(text(true), text(false));
}

}  // namespace
}  // namespace shale::test
