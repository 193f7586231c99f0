#include <random>

#include "random/script.hpp"

namespace shale::test {
namespace {

/// Children come at random, so that expressions and bodies have every size.
Node grow(std::mt19937& random, int depth, int& budget) {
  Node node{static_cast<std::uint32_t>(random()), static_cast<std::uint32_t>(random())};
  const auto count = depth == 0 ? 0 : random() % 5;
  for (unsigned i = 0; i < count && budget > 0; ++i)
    node.children.push_back(grow(random, depth - 1, --budget));
  return node;
}

bool shrink_below(Node& node, const std::function<bool()>& still_fails) {
  bool shrank = false;
  const auto attempt = [&](Node smaller) {
    std::swap(node, smaller);
    const bool is_kept = still_fails();
    if (!is_kept) node = std::move(smaller);
    return shrank |= is_kept, is_kept;
  };
  for (std::size_t i = node.children.size(); i-- > 0;) {
    Node without = node;
    without.children.erase(without.children.begin() + static_cast<std::ptrdiff_t>(i));
    if (attempt(node.children[i])) return true;
    attempt(without);
  }
  for (Node& child : node.children) shrank |= shrink_below(child, still_fails);
  return shrank;
}

}  // namespace

Script generate(std::uint32_t seed, Dialect dialect) {
  std::mt19937 random(seed);
  Script script{dialect, {}};
  for (auto count = 2 + random() % 7; count > 0; --count) {
    int budget = 30;
    script.body.children.push_back(grow(random, 1 + static_cast<int>(random() % 5), budget));
  }
  return script;
}

Script shrink(Script script, const std::function<bool(const Script&)>& fails) {
  while (shrink_below(script.body, [&] { return fails(script); })) {
  }
  return script;
}

}  // namespace shale::test
