// Each operation is built in the order of the interpreter's formula, so that it rounds the same.
#include "cpu/scalars.hpp"

#include <numeric>

namespace shale::cpu {

using ir::Op;
using enum ScalarType;

Register Scalarizer::plain(Scalar x) {
  if (!x.negated) return x.from;
  if (x.type == f32) return assembler_.emit_once(Opcode::negate, x.from);
  return assembler_.emit(x.type == boolean ? Opcode::bit_xor : Opcode::subtract_i,
                         {assembler_.constant(x.type == boolean ? 1 : 0), x.from});
}

Scalar Scalarizer::make(Opcode opcode, ScalarType type, std::initializer_list<Scalar> operands) {
  Register registers[6];
  std::ranges::transform(operands, registers, [&](Scalar x) { return plain(x); });
  return {assembler_.emit(opcode, std::span(registers, operands.size())), type};
}

Scalar Scalarizer::sum(Scalar a, Scalar b) {
  if (a.negated && !b.negated) std::swap(a, b);
  // Only a later operand can be narrow.
  if (b.negated && a.type == f32 && assembler_.rate_of(a.from) != Rate::lane)
    return make(Opcode::subtract_from, {-b, a});
  if (b.negated) return make(a.type == f32 ? Opcode::subtract : Opcode::subtract_i, {a, -b});
  return make(a.type == f32 ? Opcode::add : Opcode::add_i, {a, b});
}

Scalar Scalarizer::product(Scalar a, Scalar b) {
  Scalar result =
      make(a.type == f32 ? Opcode::mul : Opcode::mul_i, {{a.from, a.type}, {b.from, b.type}});
  result.negated = a.negated != b.negated;
  return result;
}

Scalar Scalarizer::mad(Scalar a, Scalar b, Scalar c) {
  if (assembler_.rate_of(std::array{a.from, b.from}) < assembler_.rate_of(c.from))
    return sum(product(a, b), c);
  if (a.negated != b.negated) return make(Opcode::subtract_product, {{a.from}, {b.from}, c});
  return make(c.negated ? Opcode::mul_subtract : Opcode::mad, {{a.from}, {b.from}, {c.from}});
}

Scalar Scalarizer::dot(const Scalars& a, const Scalars& b) {
  if (a.size() == 1) return product(a[0], b[0]);
  if (a.size() == 2) return make(Opcode::dot2, {a[0], b[0], a[1], b[1]});
  const Scalar three = make(Opcode::dot3, {a[0], b[0], a[1], b[1], a[2], b[2]});
  return a.size() == 3 ? three : mad(a[3], b[3], three);
}

Scalar Scalarizer::length(const Scalars& a) {
  switch (a.size()) {
    case 1: return make(Opcode::abs, {{a[0].from}});
    case 2: return make(Opcode::length2, {{a[0].from}, {a[1].from}});
    case 3: return make(Opcode::length3, {{a[0].from}, {a[1].from}, {a[2].from}});
    default: return make(Opcode::sqrt, {dot(a, a)});
  }
}

Scalar Scalarizer::compared(Op op, Scalar a, Scalar b) {
  if (a.type == f32)
    return make(op == Op::lt   ? Opcode::lt
                : op == Op::le ? Opcode::le
                : op == Op::eq ? Opcode::eq
                               : Opcode::ne,
                boolean, {a, b});
  if (op == Op::le) return -compared(Op::lt, b, a);
  if (op == Op::ne) return -compared(Op::eq, a, b);
  return make(op == Op::eq    ? Opcode::eq_i
              : a.type == i32 ? Opcode::lt_i
                              : Opcode::lt_u,
              boolean, {a, b});
}

Scalar Scalarizer::converted(Scalar x, ScalarType type) {
  if (x.type == type) return x;
  if (type == boolean) return compared(Op::ne, x, bits(x.type, 0));
  if (type == f32) return make(x.type == u32 ? Opcode::from_u : Opcode::from_i, f32, {x});
  return x.type == f32 ? make(type == u32 ? Opcode::to_u : Opcode::to_i, type, {x})
                       : Scalar{plain(x), type};
}

Scalar Scalarizer::on_integers(Op op, Scalar a, Scalar b, Scalar c) {
  const bool is_signed = a.type == i32;
  switch (op) {
    case Op::min: return make(is_signed ? Opcode::min_i : Opcode::min_u, {a, b});
    case Op::max: return make(is_signed ? Opcode::max_i : Opcode::max_u, {a, b});
    case Op::clamp: return on_integers(Op::min, on_integers(Op::max, a, b, b), c, c);
    case Op::abs: return make(Opcode::abs_i, {a});
    case Op::sign: return on_integers(Op::clamp, a, bits(i32, ~0U), bits(i32, 1));
    case Op::both:
    case Op::bit_and: return make(Opcode::bit_and, {a, b});
    case Op::either:
    case Op::bit_or: return make(Opcode::bit_or, {a, b});
    case Op::bit_xor: return make(Opcode::bit_xor, {a, b});
    case Op::bit_not: return make(Opcode::bit_xor, {a, bits(a.type, ~0U)});
    case Op::shl: return make(Opcode::shl, {a, b});
    case Op::shr: return make(is_signed ? Opcode::shr_i : Opcode::shr_u, {a, b});
    case Op::bytes_to_words: return make(Opcode::shr_i, {a, bits(u32, 2)});
    default: return {};
  }
}

Scalar Scalarizer::on_one_lane(Op op, Scalar a, Scalar b, Scalar c) {
  if (op == Op::copy || op == Op::attach) return a;
  if (op == Op::select)
    return a.negated ? make(Opcode::select, b.type, {-a, c, b})
                     : make(Opcode::select, b.type, {a, b, c});
  if (op == Op::add) return sum(a, b);
  if (op == Op::mul) return product(a, b);
  if (ir::is_comparison(op)) return compared(op, a, b);
  if (a.type != f32) return on_integers(op, a, b, c);
  switch (op) {
    case Op::seed: return real(0);
    case Op::mad: return mad(a, b, c);
    case Op::abs: return length({a});
    case Op::isnan: return compared(Op::ne, a, a);
    case Op::isinf:
      return compared(Op::eq, length({a}), real(std::numeric_limits<float>::infinity()));
      // clang-format off
#define SHALE_SAME(name, ...) case Op::name: return make(Opcode::name, {__VA_ARGS__});
    SHALE_SAME(div, a, b) SHALE_SAME(scale, a, b) SHALE_SAME(mod, a, b) SHALE_SAME(min, a, b)
    SHALE_SAME(max, a, b) SHALE_SAME(step, a, b) SHALE_SAME(pow, a, b) SHALE_SAME(atan2, a, b)
    SHALE_SAME(clamp, a, b, c) SHALE_SAME(mix, a, b, c) SHALE_SAME(smoothstep, a, b, c)
    SHALE_SAME(saturate, a) SHALE_SAME(sign, a) SHALE_SAME(floor, a) SHALE_SAME(ceil, a)
    SHALE_SAME(trunc, a) SHALE_SAME(round_even, a) SHALE_SAME(fract, a) SHALE_SAME(sqrt, a)
    SHALE_SAME(inversesqrt, a) SHALE_SAME(exp, a) SHALE_SAME(exp2, a) SHALE_SAME(log, a)
    SHALE_SAME(log2, a) SHALE_SAME(sin, a) SHALE_SAME(cos, a) SHALE_SAME(tan, a) SHALE_SAME(asin, a)
    SHALE_SAME(acos, a) SHALE_SAME(atan, a) SHALE_SAME(tanh, a)
#undef SHALE_SAME
    default: return {};
      // clang-format on
  }
}

Scalars Scalarizer::refracted(const Scalars& way, const Scalars& normal, Scalar eta) {
  const Scalar cosine = dot(way, normal),
               k = mad(-product(eta, eta), mad(-cosine, cosine, real(1)), real(1));
  const Scalar bend = mad(eta, cosine, make(Opcode::sqrt, {k})),
               is_reflected = compared(Op::lt, k, real(0));
  Scalars result;
  for (std::size_t i = 0; i < way.size(); ++i)
    result.push_back(on_one_lane(Op::select, is_reflected, real(0),
                                 mad(eta, way[i], -product(bend, normal[i]))));
  return result;
}

Scalars Scalarizer::on_vectors(const ir::Function& function, ir::ValueId id,
                               std::span<const Scalars> operands) {
  const ir::Instruction& it = function[id];
  const Scalars &a = operands.front(), &b = operands.back();
  const unsigned rows = it.type.rows;
  const auto each = [](std::size_t count, const auto& component) {
    Scalars result;
    for (unsigned i = 0; i < count; ++i) result.push_back(component(i));
    return result;
  };
  const auto of_result = [&](const auto& component) {
    return each(it.type.components(), component);
  };
  switch (it.op) {
    case Op::copy: return a;
    case Op::vector:
    case Op::matrix: {
      Scalars all;
      for (const Scalars& part : operands) all.insert(all.end(), part.begin(), part.end());
      return all;
    }
    case Op::bitcast:
      return of_result([&](unsigned i) { return Scalar{plain(a[i]), it.type.scalar}; });
    case Op::convert: return of_result([&](unsigned i) { return converted(a[i], it.type.scalar); });
    case Op::any:
    case Op::all:
      return {std::accumulate(a.begin() + 1, a.end(), a[0], [&](Scalar x, Scalar y) {
        return on_integers(it.op == Op::any ? Op::either : Op::both, x, y, y);
      })};
    case Op::dot: return {dot(a, b)};
    case Op::length: return {length(a)};
    case Op::distance:
      return {length(each(a.size(), [&](unsigned i) { return sum(a[i], -b[i]); }))};
    case Op::normalize:
      return of_result(
          [&, size = length(a)](unsigned i) { return make(Opcode::div, {a[i], size}); });
    case Op::cross:
      return of_result([&](unsigned i) {
        return mad(a[(i + 1) % 3], b[(i + 2) % 3], -product(a[(i + 2) % 3], b[(i + 1) % 3]));
      });
    case Op::reflect:
      return of_result(
          [&, twice = product(real(2), dot(a, b))](unsigned i) { return mad(-twice, b[i], a[i]); });
    case Op::refract: return refracted(a, operands[1], b[0]);
    case Op::column: return of_result([&](unsigned i) { return a[it.index * rows + i]; });
    case Op::transpose:
      return of_result([&](unsigned i) { return a[i % rows * it.type.columns + i / rows]; });
    case Op::matmul: {
      const unsigned depth = function.operand(id, 1).size(), height = ir::size_of(a) / depth;
      return of_result([&](unsigned i) {
        return dot(each(depth, [&](unsigned k) { return a[k * height + i % height]; }),
                   each(depth, [&](unsigned k) { return b[i / height * depth + k]; }));
      });
    }
    default: return {};
  }
}

Scalars Scalarizer::request(Routine routine, Request request, std::span<const Scalars> operands,
                            Rate rate, unsigned result_count) {
  const ScalarType type = request.instruction().type.scalar;
  for (const Scalars& operand : operands) {
    for (const Scalar x : operand)
      request.reads.push_back(rate == Rate::lane ? assembler_.wide(plain(x)) : plain(x));
  }
  Scalars results;
  for (const Register number : assembler_.emit({routine}, std::move(request), rate, result_count))
    results.push_back({number, type});
  return results;
}

Scalars Scalarizer::compute(const ir::Function& function, ir::ValueId id,
                            std::span<const Scalars> operands) {
  const auto by_formula = [&](std::span<const Scalars> parts, unsigned result_count) {
    Rate rate = Rate::run;
    for (const Scalars& part : parts) {
      for (const Scalar x : part) rate = std::max(rate, assembler_.rate_of(x.from));
    }
    return request(cpu::compute, {&function, id}, parts, rate, result_count);
  };
  const ir::Instruction& it = function[id];
  Scalars results = on_vectors(function, id, operands);
  if (!results.empty()) return results;
  if (!info(it.op).lanewise) return by_formula(operands, it.type.components());
  for (unsigned i = 0; i < it.type.components(); ++i) {
    const Scalar a = operands[0][i], b = operands[operands.size() > 1 ? 1 : 0][i],
                 c = operands.back()[i];
    const Scalar result = on_one_lane(it.op, a, b, c);
    results.push_back(
        result.from != Register::none
            ? result
            : by_formula(std::span<const Scalars>(
                             std::array<Scalars, 3>{Scalars{a}, Scalars{b}, Scalars{c}})
                             .first(operands.size()),
                         1)[0]);
  }
  return results;
}

}  // namespace shale::cpu
