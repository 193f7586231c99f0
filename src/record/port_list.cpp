// A randomized binary tree: joining picks a root with a chance in proportion to its size.
#include "record/port_list.hpp"

#include <random>

namespace shale::detail {

struct PortList::Node {
  PortList left;
  Port port;
  PortList right;
  std::size_t size;
};

PortList::PortList(const PortList& left, const Port& port, const PortList& right)
    : root_(std::make_shared<Node>(Node{left, port, right, left.size() + 1 + right.size()})) {}

PortList::PortList(const std::vector<Port>& ports) {
  for (const Port& port : ports) *this = *this + PortList({}, port, {});
}

std::size_t PortList::size() const { return root_ ? root_->size : 0; }

void PortList::append_to(std::vector<Port>& ports) const {
  if (!root_) return;
  root_->left.append_to(ports);
  ports.push_back(root_->port);
  root_->right.append_to(ports);
}

std::vector<Port> PortList::to_vector() const {
  std::vector<Port> ports;
  ports.reserve(size());
  append_to(ports);
  return ports;
}

std::pair<PortList, PortList> PortList::split(std::size_t count) const {
  if (count == 0) return {{}, *this};
  if (count >= size()) return {*this, {}};
  if (count <= root_->left.size()) {
    const auto [first, rest] = root_->left.split(count);
    return {first, {rest, root_->port, root_->right}};
  }
  const auto [first, rest] = root_->right.split(count - root_->left.size() - 1);
  return {{root_->left, root_->port, first}, rest};
}

PortList operator+(const PortList& a, const PortList& b) {
  if (!a.root_ || !b.root_) return a.root_ ? a : b;
  thread_local std::minstd_rand random;
  if (random() % (a.size() + b.size()) < a.size())
    return {a.root_->left, a.root_->port, a.root_->right + b};
  return {a + b.root_->left, b.root_->port, b.root_->right};
}

}  // namespace shale::detail
