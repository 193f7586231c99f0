// Makes a linked Function a Boost.Graph graph, without copying it. The vertices are BlockIds.
#pragma once

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/iterator/iterator_facade.hpp>
#include <boost/property_map/property_map.hpp>

#include "ir/function.hpp"

namespace shale::ir {

struct Edge {
  BlockId from = BlockId::none, to = BlockId::none;
  bool operator==(const Edge&) const = default;
};

class BlockIterator
    : public boost::iterator_facade<BlockIterator, BlockId, boost::forward_traversal_tag, BlockId> {
 public:
  BlockIterator() = default;
  BlockIterator(const Function& function, BlockId block) : function_(&function), block_(block) {}
  [[nodiscard]] BlockId dereference() const { return block_; }
  void increment() { block_ = (*function_)[block_].next; }
  [[nodiscard]] bool equal(const BlockIterator& other) const { return block_ == other.block_; }

 private:
  const Function* function_ = nullptr;
  BlockId block_ = BlockId::none;
};

/// Walks the edges between one block and an array of its neighbours.
template <bool Outgoing>
class EdgeIterator : public boost::iterator_facade<EdgeIterator<Outgoing>, Edge,
                                                   boost::forward_traversal_tag, Edge> {
 public:
  EdgeIterator() = default;
  EdgeIterator(BlockId block, const BlockId* neighbour) : block_(block), neighbour_(neighbour) {}
  [[nodiscard]] Edge dereference() const {
    return Outgoing ? Edge{block_, *neighbour_} : Edge{*neighbour_, block_};
  }
  void increment() { ++neighbour_; }
  [[nodiscard]] bool equal(const EdgeIterator& other) const {
    return neighbour_ == other.neighbour_;
  }

 private:
  BlockId block_ = BlockId::none;
  const BlockId* neighbour_ = nullptr;
};

/// Numbers the blocks densely, by their order.
struct BlockOrder {
  using key_type = BlockId;
  using value_type = std::size_t;
  using reference = std::size_t;
  using category = boost::readable_property_map_tag;
  friend std::size_t get(BlockOrder map, BlockId block) { return (*map.function)[block].order; }
  const Function* function;
};

inline std::pair<BlockIterator, BlockIterator> vertices(const Function& f) {
  return {{f, f.entry()}, {f, BlockId::none}};
}
inline std::size_t num_vertices(const Function& f) { return f[f.entry()].scope_end + 1; }
inline BlockId source(Edge edge, const Function& /*f*/) { return edge.from; }
inline BlockId target(Edge edge, const Function& /*f*/) { return edge.to; }
inline std::size_t out_degree(BlockId block, const Function& f) {
  if (f[block].successors[0] == BlockId::none) return 0;
  return f[block].successors[1] == BlockId::none ? 1 : 2;
}
inline std::size_t in_degree(BlockId block, const Function& f) {
  return f[block].predecessor_count;
}
inline std::size_t degree(BlockId block, const Function& f) {
  return in_degree(block, f) + out_degree(block, f);
}
inline std::pair<EdgeIterator<true>, EdgeIterator<true>> out_edges(BlockId block,
                                                                   const Function& f) {
  const BlockId* first = f[block].successors;
  return {{block, first}, {block, first + out_degree(block, f)}};
}
inline std::pair<EdgeIterator<false>, EdgeIterator<false>> in_edges(BlockId block,
                                                                    const Function& f) {
  const BlockId* first = f.predecessors(block).data();
  return {{block, first}, {block, first + in_degree(block, f)}};
}
inline BlockOrder get(boost::vertex_index_t /*tag*/, const Function& f) { return {&f}; }

}  // namespace shale::ir

template <>
struct boost::graph_traits<shale::ir::Function> {
  struct traversal_category : bidirectional_graph_tag, vertex_list_graph_tag {};
  using vertex_descriptor = shale::ir::BlockId;
  using edge_descriptor = shale::ir::Edge;
  using directed_category = bidirectional_tag;
  using edge_parallel_category = disallow_parallel_edge_tag;
  using vertex_iterator = shale::ir::BlockIterator;
  using out_edge_iterator = shale::ir::EdgeIterator<true>;
  using in_edge_iterator = shale::ir::EdgeIterator<false>;
  using adjacency_iterator = void;
  using edge_iterator = void;
  using vertices_size_type = std::size_t;
  using edges_size_type = std::size_t;
  using degree_size_type = std::size_t;
  static vertex_descriptor null_vertex() { return vertex_descriptor::none; }
};

template <>
struct boost::property_map<shale::ir::Function, boost::vertex_index_t> {
  using type = shale::ir::BlockOrder;
  using const_type = type;
};
