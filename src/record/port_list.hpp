#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "shale/program.hpp"

namespace shale::detail {

/// An immutable list of ports that is joined and cut in logarithmic time, so that a long
/// composition does not copy its whole interface at every step.
class PortList {
 public:
  PortList() = default;
  explicit PortList(const std::vector<Port>& ports);

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::vector<Port> to_vector() const;
  /// The first `count` ports, and the rest.
  [[nodiscard]] std::pair<PortList, PortList> split(std::size_t count) const;
  friend PortList operator+(const PortList& a, const PortList& b);

 private:
  struct Node;
  PortList(const PortList& left, const Port& port, const PortList& right);
  void append_to(std::vector<Port>& ports) const;

  std::shared_ptr<const Node> root_;
};

}  // namespace shale::detail
