// A rule gives the change in a result as a linear formula in the changes of the operands. Forward
// mode computes that formula, and reverse mode its transpose, so one rule serves both.
#pragma once

#include "lower/term.hpp"

namespace shale::diff {

using lower::Term;

/// A vector that is added up a few lanes at a time. A lane that has had nothing costs nothing.
class Sum {
 public:
  /// Adds position n of `value` to lane `lanes[n]`. Those may repeat.
  void add(ir::Builder& builder, ir::Swizzle lanes, ir::Operand value);
  /// The lanes that have had something.
  [[nodiscard]] ir::Swizzle lanes() const;
  [[nodiscard]] bool is_empty() const { return lanes().size() == 0; }
  [[nodiscard]] ir::Operand read(ir::Builder& builder, ir::Swizzle lanes) const;

 private:
  std::array<ir::Operand, 4> lanes_{};
};

class Formula;

/// A vector of floats that is linear in a formula's sources. A scalar is repeated to match.
class Linear {
 public:
  /// Zero.
  Linear() = default;

  [[nodiscard]] bool is_zero() const { return formula_ == nullptr; }
  [[nodiscard]] Linear swizzled(ir::Swizzle lanes) const;
  Linear operator[](unsigned lane) const { return swizzled(ir::Swizzle::splat(lane)); }
  /// Of its lanes.
  [[nodiscard]] Linear sum() const;
  /// The same operation of the change, which must be linear and take only it, or it and `other`.
  [[nodiscard]] Linear exchanged(const ir::Operation& operation, ir::Operand other) const;

  Linear operator-() const;
  friend Linear operator+(Linear a, Linear b);
  friend Linear operator-(Linear a, Linear b) { return a + -b; }
  /// Zero times anything is zero, even infinity or NaN.
  friend Linear operator*(Linear a, Term factor);
  friend Linear choose(Term condition, Linear if_true, Linear if_false);
  /// One after the other. A zero does not know its size, so these say.
  friend Linear join(Linear a, unsigned a_lanes, Linear b, unsigned b_lanes);

 private:
  friend Formula;
  Linear(Formula* formula, std::uint32_t node) : formula_(formula), node_(node) {}
  [[nodiscard]] unsigned size() const;
  [[nodiscard]] Linear spread(unsigned lanes) const;

  Formula* formula_ = nullptr;
  std::uint32_t node_ = 0;
};

/// One for each column of a matrix, or only the first for a vector.
template <class T>
using Columns = std::array<T, 4>;

class Formula {
 public:
  explicit Formula(ir::Builder& builder) : builder_(builder) {}

  /// In forward mode `value` is the change itself.
  Linear source(unsigned lanes, ir::Operand value = {});

  /// Emits the formula. A zero gives no operand.
  Columns<ir::Operand> compute(const Columns<Linear>& results);

  /// Emits the transpose, for these weights on the results. Fails if it would need an exchange.
  void transpose(const Columns<Linear>& results, const Columns<Sum>& weights);
  /// Then, what has reached a source.
  [[nodiscard]] const Sum& adjoint_of(Linear source) const { return nodes_[source.node_].adjoint; }

 private:
  friend Linear;
  friend Linear operator+(Linear a, Linear b);
  friend Linear operator*(Linear a, Term factor);
  friend Linear choose(Term condition, Linear if_true, Linear if_false);
  friend Linear join(Linear a, unsigned a_lanes, Linear b, unsigned b_lanes);

  enum class Kind : std::uint8_t {
    source,
    negate,
    add,
    scale,
    choose,
    swizzle,
    sum,
    join,
    exchange
  };
  struct Node {
    Kind kind;
    unsigned lanes;
    Linear a{}, b{};
    /// The factor, the condition, or an exchange's other operand.
    ir::Operand other{};
    /// What a swizzle reads, or as many lanes as the first part of a join has.
    ir::Swizzle swizzle{};
    ir::Operation exchange{};
    ir::Operand value{};
    Sum adjoint{};
  };

  Linear add(const Node& node);
  ir::Operand compute(const Node& node);
  void transpose(const Node& node);

  ir::Builder& builder_;
  std::vector<Node> nodes_;
};

/// The product in which zero wins over infinity and NaN.
Term scaled(Term a, Term b);

}  // namespace shale::diff
