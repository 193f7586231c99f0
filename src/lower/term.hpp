// Lets a lowering write its formulas as formulas. Constants fold as they go.
#pragma once

#include "eval/arithmetic.hpp"
#include "ir/builder.hpp"

namespace shale::lower {

/// An operand, and the builder that its operators emit to.
class Term {
 public:
  Term(ir::Builder& builder, ir::Operand operand) : builder_(&builder), operand_(operand) {}

  operator ir::Operand() const { return function().canonical(operand_); }
  [[nodiscard]] ir::Type type() const { return function().type_of(operand_); }
  [[nodiscard]] unsigned size() const { return operand_.size(); }
  [[nodiscard]] Term operator[](unsigned lane) const { return with(operand_.lane(lane)); }
  [[nodiscard]] Term with(ir::Operand other) const { return {*builder_, other}; }
  /// A scalar constant of this term's scalar type.
  [[nodiscard]] Term number(double value) const {
    return with(function().constant(ir::vector_type(type().scalar), value));
  }
  [[nodiscard]] Term as(ScalarType scalar) const {
    return scalar == type().scalar
               ? *this
               : emit({ir::Op::convert, ir::vector_type(scalar, size())}, {*this});
  }
  [[nodiscard]] Term bits_as(ScalarType scalar) const {
    if (type().scalar != ScalarType::f32 && scalar != ScalarType::f32) return as(scalar);
    return scalar == type().scalar
               ? *this
               : emit({ir::Op::bitcast, ir::vector_type(scalar, size())}, {*this});
  }
  [[nodiscard]] Term column(unsigned index) const {
    if (!type().is_matrix()) return *this;
    if (function().op_of(operand_) == ir::Op::matrix)
      return with(function().operand(operand_.value, index));
    return emit({ir::Op::column, ir::vector_type(ScalarType::f32, size()), index}, {*this});
  }
  [[nodiscard]] Term emit(const ir::Operation& operation,
                          std::initializer_list<ir::Operand> operands) const {
    const ir::Operand folded = eval::fold(function(), operation, ir::Operands(operands));
    return with(folded.exists() ? folded : builder_->emit(operation, operands));
  }

  /// A lanewise operation on this and further terms or numbers.
  template <class... Rest>
  Term operator()(ir::Op op, Rest... rest) const {
    const std::array<Term, 1 + sizeof...(Rest)> terms{*this, term(rest)...};
    unsigned lanes = 1;
    for (const Term& each : terms) lanes = std::max(lanes, each.size());
    const ScalarType scalar =
        ir::info(op).rule == ir::Rule::compare ? ScalarType::boolean : terms.back().type().scalar;
    return std::apply(
        [&](const auto&... each) {
          return emit({op, ir::vector_type(scalar, lanes)}, {ir::Operand(each).spread(lanes)...});
        },
        terms);
  }

  Term operator-() const { return with(-operand_); }
  Term operator!() const { return -*this; }
  // clang-format off
  template <class T> Term operator+(T b) const { return (*this)(ir::Op::add, b); }
  template <class T> Term operator-(T b) const { return (*this)(ir::Op::add, -term(b)); }
  template <class T> Term operator*(T b) const { return (*this)(ir::Op::mul, b); }
  template <class T> Term operator/(T b) const { return (*this)(ir::Op::div, b); }
  template <class T> Term operator<(T b) const { return (*this)(ir::Op::lt, b); }
  template <class T> Term operator<=(T b) const { return (*this)(ir::Op::le, b); }
  template <class T> Term operator>(T b) const { return term(b) < *this; }
  template <class T> Term operator>=(T b) const { return term(b) <= *this; }
  template <class T> [[nodiscard]] Term equals(T b) const { return (*this)(ir::Op::eq, b); }
  template <class T> Term operator&(T b) const { return (*this)(ir::Op::bit_and, b); }
  template <class T> Term operator|(T b) const { return (*this)(ir::Op::bit_or, b); }
  template <class T> Term operator<<(T b) const { return (*this)(ir::Op::shl, b); }
  template <class T> Term operator>>(T b) const { return (*this)(ir::Op::shr, b); }
  // clang-format on
  Term operator~() const { return (*this)(ir::Op::bit_not); }
  Term operator&&(Term b) const { return joined(b, ir::Op::both, 1); }
  Term operator||(Term b) const { return joined(b, ir::Op::either, 0); }
  [[nodiscard]] bool is(double value) const { return function().is_constant(operand_, value); }

  /// This is the condition.
  [[nodiscard]] Term select(Term if_true, Term if_false) const {
    const unsigned lanes = std::max({size(), if_true.size(), if_false.size()});
    if (is(1) || ir::Operand(if_true) == ir::Operand(if_false))
      return with(ir::Operand(if_true).spread(lanes));
    return is(0) ? with(ir::Operand(if_false).spread(lanes))
                 : (*this)(ir::Op::select, if_true, if_false);
  }

 private:
  [[nodiscard]] ir::Function& function() const { return builder_->function(); }
  [[nodiscard]] Term term(double value) const { return number(value); }
  [[nodiscard]] static Term term(Term other) { return other; }
  [[nodiscard]] Term joined(Term b, ir::Op op, double neutral) const {
    if (size() == b.size() && (is(neutral) || b.is(1 - neutral))) return b;
    if (size() == b.size() && (b.is(neutral) || is(1 - neutral))) return *this;
    return (*this)(op, b);
  }

  ir::Builder* builder_;
  ir::Operand operand_;
};

/// Replaces each input with an operand, or leaves it where there is none.
void replace_inputs(ir::Function& function, const std::vector<ir::Operand>& replacements);

/// Positions a builder before all the code of its function.
void move_to_start(ir::Builder& builder);

/// `value` where `condition` holds and zero elsewhere, for vectors and matrices.
ir::Operand zero_unless(ir::Builder& builder, Term condition, Term value);

}  // namespace shale::lower
