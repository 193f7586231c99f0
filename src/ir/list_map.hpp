#pragma once

#include "ir/ids.hpp"

namespace shale::ir {

/// A short list for each id, all in two tables, where a vector for each would cost an allocation.
template <class Id, class T>
class ListMap {
 public:
  ListMap() = default;
  explicit ListMap(std::uint32_t count) : newest_(count) {}

  void add(Id id, const T& item) {
    nodes_.push_back({item, newest_[id]});
    newest_[id] = size_of(nodes_);
  }
  /// From the newest to the oldest. `visit` must not add.
  template <class Visit>
  void for_each(Id id, const Visit& visit) {
    for (std::uint32_t at = newest_[id]; at != 0; at = nodes_[at - 1].older)
      visit(nodes_[at - 1].item);
  }
  [[nodiscard]] std::uint32_t id_count() const { return newest_.size(); }

 private:
  struct Node {
    T item;
    std::uint32_t older;
  };

  /// Places in `nodes_` count from 1, and 0 ends a list.
  IdMap<Id, std::uint32_t> newest_;
  Table<Node> nodes_;
};

}  // namespace shale::ir
