// `a`, `b` and `c` are the operands, `da`, `db` and `dc` their changes, and `y` is the result.
// At a kink, a rule follows the operand that the operation itself gives.
#include "diff/rules.hpp"

#include <numbers>

#include "lower/minors.hpp"
#include "support/diagnostics.hpp"

namespace shale::diff {
namespace {

using namespace ir;
using std::numbers::ln2;

Term reciprocal(Term x) { return x.number(1) / x; }
Term inner(Term a, Term b) { return a.size() == 1 ? a * b : a.emit({Op::dot, float_type}, {a, b}); }
Term norm(Term a) { return a.emit({Op::length, float_type}, {a}); }
Linear inner(Linear change, Term with) { return (change * with).sum(); }

/// At zero, where a length has its kink, the direction is zero too.
Linear change_of_length(Term vector, Term length, Linear change) {
  return inner(change, scaled(vector, reciprocal(length)));
}

Linear crossed(Linear change, Term with) {
  constexpr Swizzle yzx({0b00'10'01, 3}), zxy({0b01'00'10, 3});
  return change.swizzled(yzx) * with.with(Operand(with).swizzled(zxy)) -
         change.swizzled(zxy) * with.with(Operand(with).swizzled(yzx));
}

Linear change_of_smoothstep(Term low, Term high, Term x, Linear d_low, Linear d_high, Linear dx) {
  const Term per_width = reciprocal(high - low);
  const Term t = ((x - low) / (high - low))(Op::saturate);
  return (dx - d_low - (d_high - d_low) * t) * scaled(t * (-t + 1) * 6, per_width);
}

Linear change_of_refraction(Term way, Term normal, Term eta, Linear d_way, Linear d_normal,
                            Linear d_eta) {
  const Term cosine = inner(way, normal), sine_squared = -(cosine * cosine) + 1;
  const Term k = -(eta * eta * sine_squared) + 1, root = k(Op::sqrt);
  const Linear d_cosine = inner(d_way, normal) + inner(d_normal, way);
  const Linear d_root =
      (d_cosine * (eta * eta * cosine) - d_eta * (eta * sine_squared)) * reciprocal(root);
  return choose(k < 0, {},
                d_way * eta + d_eta * way - d_normal * (eta * cosine + root) -
                    (d_eta * cosine + d_cosine * eta + d_root) * normal);
}

/// In two steps, as a power of two may overflow where the product does not.
Linear times_two_to_the(Linear change, Term exponent, Term any_float) {
  const Term half = exponent >> 1;
  const Type type = vector_type(ScalarType::f32, exponent.size());
  const Term one = any_float.with(Operand(any_float.number(1)).spread(exponent.size()));
  return change * one.emit({Op::ldexp, type}, {one, half}) *
         one.emit({Op::ldexp, type}, {one, exponent - half});
}

template <class Part>
Linear gathered(unsigned lanes, const Part& part) {
  Linear all;
  for (unsigned lane = 0; lane < lanes; ++lane) all = join(all, lane, part(lane), 1);
  return all;
}

/// A matrix of changes, times a vector.
Linear times_vector(const Columns<Linear>& matrix, Term vector) {
  Linear sum;
  for (unsigned k = 0; k < vector.size(); ++k) sum = sum + matrix[k] * vector[k];
  return sum;
}
/// A matrix, times a vector of changes.
Linear times_change(Term matrix, Linear vector) {
  Linear sum;
  for (unsigned k = 0; k < matrix.type().columns; ++k) sum = sum + vector[k] * matrix.column(k);
  return sum;
}

Columns<Linear> change_of_product(Term a, Term b, const Columns<Linear>& da,
                                  const Columns<Linear>& db) {
  if (!a.type().is_matrix()) {
    return {gathered(b.type().columns,
                     [&](unsigned c) { return inner(da[0], b.column(c)) + inner(db[c], a); })};
  }
  Columns<Linear> columns;
  for (unsigned c = 0; c < b.type().columns; ++c)
    columns[c] = times_vector(da, b.column(c)) + times_change(a, db[c]);
  return columns;
}

/// By cofactors, and not through the inverse, which a singular matrix lacks.
Linear change_of_determinant(Term matrix, const Columns<Linear>& changes) {
  const std::vector<Term> columns = lower::columns_of(matrix);
  Linear sum;
  for (unsigned c = 0; c < columns.size(); ++c) {
    for (unsigned r = 0; r < columns.size(); ++r)
      sum = sum + changes[c][r] * lower::cofactor(columns, r, c);
  }
  return sum;
}

}  // namespace

void Point::refuse(std::string_view what) const {
  fail(builder.function().site(builder.location),
       concat(what,
              " has no derivative.\n  Apply diff::detach to what goes into it, if it should count "
              "as a constant."));
}

Columns<Linear> apply_rule(const Point& point) {
  const std::size_t second = point.operands.size() > 1 ? 1 : 0;
  const Term a = point.operands[0], b = point.operands[second], c = point.operands.back(),
             y = point.result;
  const Linear da = point.changes[0][0], db = point.changes[second][0],
               dc = point.changes.back()[0];
  Columns<Linear> columns;
  switch (point.operation.op) {
    case Op::copy: return point.changes[0];
    case Op::seed: return {da};
    case Op::attach: return {db};
    case Op::select: return {choose(a, db, dc)};
    case Op::vector:
      for (unsigned i = 0, lanes = 0; i < point.operands.size();
           lanes += point.operands[i++].size())
        columns[0] = join(columns[0], lanes, point.changes[i][0], point.operands[i].size());
      return columns;

    case Op::add: return {da + db};
    case Op::mul:
    case Op::scale: return {Operand(a) == Operand(b) ? da * (a + a) : da * b + db * a};
    case Op::mad:
    case Op::fma: return {da * b + db * a + dc};
    case Op::div: return {(da - db * y) * reciprocal(b)};
    case Op::mod: return {da - db * (a / b)(Op::floor)};
    case Op::fract: return {da};
    case Op::min: return {choose(b < a, db, da)};
    case Op::max: return {choose(a < b, db, da)};
    case Op::clamp: return {choose(c < a(Op::max, b), dc, choose(a < b, db, da))};
    case Op::saturate: return {choose(y.equals(a), da, {})};
    case Op::abs: return {da * a(Op::sign)};
    case Op::mix: return {da * (-c + 1) + db * c + dc * (b - a)};
    case Op::smoothstep: return {change_of_smoothstep(a, b, c, da, db, dc)};

    case Op::sqrt: return {da * (a(Op::inversesqrt) * 0.5)};
    case Op::inversesqrt: return {da * (y * y * y * -0.5)};
    case Op::pow: return {da * scaled(b, a(Op::pow, b - 1)) + db * scaled(y, a(Op::log))};
    case Op::exp: return {da * y};
    case Op::exp2: return {da * (y * ln2)};
    case Op::log: return {da * reciprocal(a)};
    case Op::log2: return {da * reciprocal(a * ln2)};
    case Op::sin: return {da * a(Op::cos)};
    case Op::cos: return {da * -a(Op::sin)};
    case Op::tan: return {da * (y * y + 1)};
    case Op::asin: return {da * ((-a + 1) * (a + 1))(Op::inversesqrt)};
    case Op::acos: return {da * -((-a + 1) * (a + 1))(Op::inversesqrt)};
    case Op::atan: return {da * reciprocal(a * a + 1)};
    case Op::atan2: return {(da * b - db * a) * reciprocal(a * a + b * b)};
    case Op::sinh: return {da * a(Op::cosh)};
    case Op::cosh: return {da * a(Op::sinh)};
    case Op::tanh: return {da * reciprocal(a(Op::cosh) * a(Op::cosh))};
    case Op::asinh: return {da * (a * a + 1)(Op::inversesqrt)};
    case Op::acosh: return {da * ((a - 1) * (a + 1))(Op::inversesqrt)};
    case Op::atanh: return {da * reciprocal((-a + 1) * (a + 1))};
    case Op::ldexp: return {times_two_to_the(da, b, a)};
    case Op::significand:
      return {times_two_to_the(
          da, -a.emit({Op::exponent, vector_type(ScalarType::i32, a.size())}, {a}), a)};

    case Op::dot: return {Operand(a) == Operand(b) ? inner(da, a + a) : (da * b + db * a).sum()};
    case Op::length: return {change_of_length(a, y, da)};
    case Op::distance: return {change_of_length(a - b, y, da - db)};
    case Op::normalize: return {(da - inner(da, y) * y) * reciprocal(norm(a))};
    case Op::cross: return {crossed(da, b) - crossed(db, a)};
    case Op::reflect: return {da - db * (inner(a, b) * 2) - (da * b + db * a).sum() * (b * 2)};
    case Op::refract: return {change_of_refraction(a, b, c, da, db, dc)};

    case Op::matrix:
      for (std::size_t i = 0; i < point.operands.size(); ++i) columns[i] = point.changes[i][0];
      return columns;
    case Op::column: return {point.changes[0][point.operation.index]};
    case Op::matmul: return change_of_product(a, b, point.changes[0], point.changes[1]);
    case Op::transpose:
      for (unsigned r = 0; r < a.size(); ++r)
        columns[r] = gathered(a.type().columns, [&](unsigned k) { return point.changes[0][k][r]; });
      return columns;
    case Op::inverse:
      for (unsigned k = 0; k < a.size(); ++k)
        columns[k] = -times_change(y, times_vector(point.changes[0], y.column(k)));
      return columns;
    case Op::determinant: return {change_of_determinant(a, point.changes[0])};

    case Op::sample:
    case Op::sample_bias:
    case Op::sample_lod:
    case Op::sample_grad: return {apply_texture_rule(point)};

    case Op::subgroup_reduce:
    case Op::subgroup_inclusive:
    case Op::subgroup_exclusive:
      if (point.operation.reduction() != Reduction::add)
        point.refuse("a subgroup's product, minimum or maximum");
      return {da.exchanged(point.operation, {})};
    case Op::subgroup_broadcast:
    case Op::subgroup_shuffle:
    case Op::quad_broadcast:
    case Op::quad_swap:
      return {da.exchanged(point.operation, b)};
      // clang-format off
    case Op::ddx: case Op::ddy: case Op::ddx_fine: case Op::ddy_fine: case Op::ddx_coarse:
    case Op::ddy_coarse: case Op::subgroup_first:
      return {da.exchanged(point.operation, {})};

    case Op::bitcast: case Op::pack: point.refuse("taking the bits of a float");

    // These are flat, or take or give no float.
    case Op::floor: case Op::ceil: case Op::trunc: case Op::round_even: case Op::sign: case Op::step:
    case Op::gather: case Op::level_ddx: case Op::level_ddy: case Op::convert: case Op::rem:
    case Op::lt: case Op::le: case Op::eq: case Op::ne: case Op::isnan: case Op::isinf: case Op::both:
    case Op::either: case Op::any: case Op::all: case Op::bit_and: case Op::bit_or: case Op::bit_xor:
    case Op::bit_not: case Op::shl: case Op::shr: case Op::bitfield_extract: case Op::bitfield_insert:
    case Op::bit_reverse: case Op::bit_count: case Op::find_lsb: case Op::find_msb: case Op::mul_high:
    case Op::exponent: case Op::unpack: case Op::subgroup_elect: case Op::subgroup_all:
    case Op::subgroup_any: case Op::subgroup_all_equal: case Op::subgroup_ballot: case Op::fetch:
    case Op::texture_size: case Op::buffer_words: case Op::bytes_to_words: case Op::storage_length:
    case Op::storage_pointer: case Op::is_case:
    // Each mode deals with these itself.
    case Op::constant: case Op::input: case Op::uniform: case Op::builtin: case Op::phi:
    case Op::assign: case Op::load: case Op::store: case Op::clear: case Op::atomic:
    case Op::buffer_load: case Op::buffer_store: case Op::buffer_atomic: case Op::storage_load:
    case Op::storage_store: case Op::storage_atomic: case Op::image_load: case Op::image_store:
    case Op::image_atomic: case Op::barrier: case Op::memory_barrier: case Op::subgroup_barrier:
    case Op::early_tests: case Op::call: case Op::result: case Op::output: case Op::set_builtin:
    case Op::print:
      break;
      // clang-format on
  }
  internal_error(concat("there is no rule for ", info(point.operation.op).name));
}

}  // namespace shale::diff
