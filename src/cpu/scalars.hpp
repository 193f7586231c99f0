// Breaks pure operations on vectors and matrices into steps on their components.
#pragma once

#include "cpu/assembler.hpp"

namespace shale::cpu {

/// One component. A swizzle takes no step, and most that read a negated value need none for that.
struct Scalar {
  Register from = Register::none;
  ScalarType type = ScalarType::f32;
  bool negated = false;

  Scalar operator-() const { return {from, type, !negated}; }
};
using Scalars = std::vector<Scalar>;

class Scalarizer {
 public:
  explicit Scalarizer(Assembler& assembler) : assembler_(assembler) {}

  /// For an operation that the table calls foldable.
  Scalars compute(const ir::Function& function, ir::ValueId id, std::span<const Scalars> operands);
  /// With any negation done.
  Register plain(Scalar x);
  /// Hands an instruction's operands to a routine that knows its meaning.
  Scalars request(Routine routine, Request request, std::span<const Scalars> operands, Rate rate,
                  unsigned result_count);

 private:
  Scalar make(Opcode opcode, ScalarType type, std::initializer_list<Scalar> operands);
  Scalar make(Opcode opcode, std::initializer_list<Scalar> operands) {
    return make(opcode, operands.begin()->type, operands);
  }
  Scalar bits(ScalarType type, std::uint32_t word) { return {assembler_.constant(word), type}; }
  Scalar real(float number) { return bits(ScalarType::f32, ir::to_bits(number)); }

  Scalar sum(Scalar a, Scalar b);
  Scalar product(Scalar a, Scalar b);
  Scalar mad(Scalar a, Scalar b, Scalar c);
  Scalar dot(const Scalars& a, const Scalars& b);
  Scalar length(const Scalars& a);
  Scalar compared(ir::Op op, Scalar a, Scalar b);
  Scalar converted(Scalar x, ScalarType type);
  // These give no register, or no scalars, for an operation that has no vector form.
  Scalar on_one_lane(ir::Op op, Scalar a, Scalar b, Scalar c);
  Scalar on_integers(ir::Op op, Scalar a, Scalar b, Scalar c);
  Scalars on_vectors(const ir::Function& function, ir::ValueId id,
                     std::span<const Scalars> operands);
  Scalars refracted(const Scalars& way, const Scalars& normal, Scalar eta);

  Assembler& assembler_;
};

}  // namespace shale::cpu
