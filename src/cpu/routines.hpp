// What the steps do.
#pragma once

#include "cpu/code.hpp"

namespace shale::cpu {

/// The routines that are written in vector instructions. Each reads `from` and writes `to`, in idle
/// lanes too. A bool is 0 or 1, and `_i` and `_u` mark integers.
// clang-format off
#define SHALE_ARITHMETIC_OPCODES(X) \
  X(move) X(select) X(add) X(subtract) X(subtract_from) X(mul) X(div) X(scale) X(mad) \
  X(mul_subtract) X(subtract_product) X(dot2) X(dot3) X(length2) X(length3) X(mod) X(min) X(max) \
  X(clamp) X(saturate) X(negate) X(abs) X(sign) X(floor) X(ceil) X(trunc) X(round_even) X(fract) \
  X(mix) X(step) X(smoothstep) X(sqrt) X(inversesqrt) X(lt) X(le) X(eq) X(ne) X(add_i) \
  X(subtract_i) X(mul_i) X(min_i) X(max_i) X(min_u) X(max_u) X(abs_i) X(lt_i) X(lt_u) X(eq_i) \
  X(bit_and) X(bit_or) X(bit_xor) X(shl) X(shr_i) X(shr_u) X(from_i) X(from_u) X(to_i) X(to_u)
#define SHALE_MATHS_OPCODES(X) \
  X(pow) X(exp) X(exp2) X(log) X(log2) X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(atan2) \
  X(tanh)
// clang-format on

enum class Opcode : std::uint8_t {
#define SHALE_NAME(name) name,
  SHALE_ARITHMETIC_OPCODES(SHALE_NAME) SHALE_MATHS_OPCODES(SHALE_NAME)
#undef SHALE_NAME
  /// Gives every lane what a narrow register holds.
  spread,
  /// Only in the active lanes.
  move_active,
  /// Keeps the lanes in which `from[0]` holds, or fails to, and puts the rest in its mask. With
  /// none to keep, it jumps.
  open_if,
  open_unless,
};

/// Which operands of a wide step are narrow. Reading one costs a load, and not a load for each
/// vector.
enum class Narrow : std::uint8_t { none, second, third, second_and_third };
/// The arithmetic on two or three operands comes in those forms too.
constexpr bool takes_narrow(Opcode opcode, std::size_t operands) {
  return opcode < Opcode::pow && operands <= 3;
}

/// For the widest vectors that the processor has.
Routine routine_for(Opcode opcode, Narrow narrow = Narrow::none);
Routine maths_routine_for(Opcode opcode);

// Control flow. Each that leaves no lane active jumps to where some may be waiting.
const Step* open_else(const Step& step, Machine& machine);
const Step* close_if(const Step& step, Machine& machine);
/// A loop has two masks: the lanes that have left it, and those that wait for its next turn.
const Step* open_loop(const Step& step, Machine& machine);
const Step* repeat_loop(const Step& step, Machine& machine);
const Step* close_loop(const Step& step, Machine& machine);
/// Adds the active lanes to a mask: a `break` or a `continue`.
const Step* set_aside(const Step& step, Machine& machine);
const Step* leave(const Step& step, Machine& machine);
const Step* discard(const Step& step, Machine& machine);
/// A discard after which the lanes run on, for their neighbours' derivatives.
const Step* demote(const Step& step, Machine& machine);
/// Its index is the callee's first step.
const Step* call(const Step& step, Machine& machine);
const Step* end_function(const Step& step, Machine& machine);
const Step* barrier(const Step& step, Machine& machine);

// Memory. Each request reads a space's number, an offset in words, and then the values. If every
// lane has the same space, the step's `from[0]` is that too.
const Step* load(const Step& step, Machine& machine);
const Step* store(const Step& step, Machine& machine);
const Step* atomic(const Step& step, Machine& machine);
const Step* clear(const Step& step, Machine& machine);
const Step* count_words(const Step& step, Machine& machine);

// These read an instruction's own operands.
/// The operations that have no vector form.
const Step* compute(const Step& step, Machine& machine);
const Step* derive(const Step& step, Machine& machine);
const Step* exchange(const Step& step, Machine& machine);
const Step* use_texture(const Step& step, Machine& machine);
/// After the operands, it reads where the invocation is.
const Step* print(const Step& step, Machine& machine);

/// The change of a register across each lane's quad, as the interpreter finds it. `axis` is 1 for x
/// and 2 for y.
void differences(const Machine& machine, Register of, unsigned axis, bool is_coarse,
                 std::uint32_t* to);

}  // namespace shale::cpu
