#include "diff/linear.hpp"

#include "support/diagnostics.hpp"

namespace shale::diff {

using namespace ir;

Term scaled(Term a, Term b) {
  const unsigned lanes = std::max(a.size(), b.size());
  if (a.is(1) || b.is(1)) return a.with(Operand(a.is(1) ? b : a).spread(lanes));
  return a(Op::scale, b);
}

void Sum::add(Builder& builder, Swizzle lanes, Operand value) {
  // Each round adds to a lane at most once.
  for (LaneMask left = first_lanes(lanes.size()); left != 0;) {
    Swizzle positions, targets;
    for (unsigned n = 0; n < lanes.size(); ++n) {
      if (!has_lane(left, n) || has_lane(targets.mask(), lanes[n])) continue;
      left ^= lane_bit(n);
      if (lanes_[lanes[n]].exists()) {
        positions.push(n);
        targets.push(lanes[n]);
      } else {
        lanes_[lanes[n]] = value.lane(n);
      }
    }
    if (targets.size() == 0) continue;
    const Operand total =
        Term(builder, read(builder, targets)) + Term(builder, value.swizzled(positions));
    for (unsigned n = 0; n < targets.size(); ++n) lanes_[targets[n]] = total.lane(n);
  }
}

Swizzle Sum::lanes() const {
  Swizzle present;
  for (unsigned lane = 0; lane < lanes_.size(); ++lane) {
    if (lanes_[lane].exists()) present.push(lane);
  }
  return present;
}

Operand Sum::read(Builder& builder, Swizzle lanes) const {
  Operand parts[4];
  for (unsigned n = 0; n < lanes.size(); ++n)
    parts[n] =
        lanes_[lanes[n]].exists() ? lanes_[lanes[n]] : builder.function().constant(float_type, 0);
  return builder.vector({parts, lanes.size()});
}

unsigned Linear::size() const { return is_zero() ? 1 : formula_->nodes_[node_].lanes; }

Linear Linear::spread(unsigned lanes) const {
  return size() == lanes ? *this : swizzled(Swizzle::splat(0, lanes));
}

Linear Linear::swizzled(Swizzle lanes) const {
  if (is_zero() || lanes == Swizzle::identity(size())) return *this;
  return formula_->add(
      {.kind = Formula::Kind::swizzle, .lanes = lanes.size(), .a = *this, .swizzle = lanes});
}

Linear Linear::sum() const {
  return size() == 1 ? *this : formula_->add({Formula::Kind::sum, 1, *this});
}

Linear Linear::exchanged(const Operation& operation, Operand other) const {
  if (is_zero()) return {};
  return formula_->add({Formula::Kind::exchange, size(), *this, {}, other, {}, operation});
}

Linear Linear::operator-() const {
  return is_zero() ? *this : formula_->add({Formula::Kind::negate, size(), *this});
}

Linear operator+(Linear a, Linear b) {
  if (a.is_zero() || b.is_zero()) return a.is_zero() ? b : a;
  const unsigned lanes = std::max(a.size(), b.size());
  return a.formula_->add({Formula::Kind::add, lanes, a.spread(lanes), b.spread(lanes)});
}

Linear operator*(Linear a, Term factor) {
  if (a.is_zero() || factor.is(0)) return {};
  const unsigned lanes = std::max(a.size(), factor.size());
  return a.formula_->add(
      {Formula::Kind::scale, lanes, a.spread(lanes), {}, Operand(factor).spread(lanes)});
}

Linear choose(Term condition, Linear if_true, Linear if_false) {
  Formula* const formula = if_true.is_zero() ? if_false.formula_ : if_true.formula_;
  if (formula == nullptr) return {};
  const unsigned lanes = std::max({condition.size(), if_true.size(), if_false.size()});
  return formula->add({Formula::Kind::choose, lanes, if_true.spread(lanes), if_false.spread(lanes),
                       Operand(condition).spread(lanes)});
}

Linear join(Linear a, unsigned a_lanes, Linear b, unsigned b_lanes) {
  Formula* const formula = a.is_zero() ? b.formula_ : a.formula_;
  if (formula == nullptr || a_lanes == 0) return b;
  return formula->add(
      {Formula::Kind::join, a_lanes + b_lanes, a, b, {}, Swizzle::identity(a_lanes)});
}

Linear Formula::add(const Node& node) {
  nodes_.push_back(node);
  return {this, size_of(nodes_) - 1};
}

Linear Formula::source(unsigned lanes, Operand value) {
  return add({.kind = Kind::source, .lanes = lanes, .value = value});
}

Operand Formula::compute(const Node& node) {
  const auto term = [&](Linear part, unsigned lanes) {
    return Term(builder_, part.is_zero()
                              ? builder_.function().constant(vector_type(ScalarType::f32, lanes), 0)
                              : nodes_[part.node_].value);
  };
  const Term a = term(node.a, node.kind == Kind::join ? node.swizzle.size() : node.lanes);
  switch (node.kind) {
    case Kind::source: break;
    case Kind::negate: return -a;
    case Kind::add: return a + term(node.b, node.lanes);
    case Kind::scale: return scaled(a, a.with(node.other));
    case Kind::choose: return a.with(node.other).select(a, term(node.b, node.lanes));
    case Kind::swizzle: return Operand(a).swizzled(node.swizzle);
    case Kind::sum: {
      Term total = a[0];
      for (unsigned lane = 1; lane < a.size(); ++lane) total = total + a[lane];
      return total;
    }
    case Kind::join:
      return builder_.vector(std::array<Operand, 2>{a, term(node.b, node.lanes - a.size())});
    case Kind::exchange:
      return builder_.emit(
          node.exchange,
          Operands(std::array<Operand, 2>{a, node.other}).first(node.other.exists() ? 2 : 1));
  }
  return node.value;
}

Columns<Operand> Formula::compute(const Columns<Linear>& results) {
  for (Node& node : nodes_) node.value = compute(node);
  Columns<Operand> values;
  for (std::size_t c = 0; c < results.size(); ++c) {
    if (!results[c].is_zero()) values[c] = nodes_[results[c].node_].value;
  }
  return values;
}

void Formula::transpose(const Node& node) {
  const Swizzle lanes = node.adjoint.lanes();
  const auto pass = [&](Linear to, Swizzle where, const auto& value) {
    if (!to.is_zero() && where.size() > 0) nodes_[to.node_].adjoint.add(builder_, where, value());
  };
  const auto weight = [&] { return Term(builder_, node.adjoint.read(builder_, lanes)); };
  const auto other = [&] { return Term(builder_, node.other.swizzled(lanes)); };
  const auto zero = [&] { return Term(builder_, builder_.function().constant(float_type, 0)); };
  switch (node.kind) {
    case Kind::source: return;
    case Kind::negate: return pass(node.a, lanes, [&] { return -weight(); });
    case Kind::add: pass(node.a, lanes, weight); return pass(node.b, lanes, weight);
    case Kind::scale: return pass(node.a, lanes, [&] { return scaled(weight(), other()); });
    case Kind::choose:
      pass(node.a, lanes, [&] { return other().select(weight(), zero()); });
      return pass(node.b, lanes, [&] { return other().select(zero(), weight()); });
    case Kind::swizzle: return pass(node.a, node.swizzle.then(lanes), weight);
    case Kind::sum:
      return pass(node.a, Swizzle::identity(node.a.size()),
                  [&] { return Operand(weight()).spread(node.a.size()); });
    case Kind::join: {
      const LaneMask first = node.swizzle.mask(),
                     second = lanes.mask() & static_cast<LaneMask>(~first);
      const Swizzle head = Swizzle::of(lanes.mask() & first);
      pass(node.a, head, [&] { return node.adjoint.read(builder_, head); });
      return pass(node.b, Swizzle::of(static_cast<LaneMask>(second >> node.swizzle.size())),
                  [&] { return node.adjoint.read(builder_, Swizzle::of(second)); });
    }
    case Kind::exchange:
      fail(builder_.function().site(builder_.location),
           concat("reverse mode cannot go back through ", info(node.exchange.op).name,
                  ", which reads other invocations' values.\n  Use diff::forward, or diff::detach "
                  "its argument."));
  }
}

void Formula::transpose(const Columns<Linear>& results, const Columns<Sum>& weights) {
  for (std::size_t c = 0; c < results.size(); ++c) {
    const Swizzle lanes = weights[c].lanes();
    if (!results[c].is_zero() && lanes.size() > 0)
      nodes_[results[c].node_].adjoint.add(builder_, lanes, weights[c].read(builder_, lanes));
  }
  for (std::size_t i = nodes_.size(); i-- > 0;) {
    if (!nodes_[i].adjoint.is_empty()) transpose(nodes_[i]);
  }
}

}  // namespace shale::diff
