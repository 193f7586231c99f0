// The value of each operation. The host, the constant folder and the interpreter all use this.
#pragma once

#include "ir/function.hpp"

namespace shale::eval {

/// For an operation that the table calls foldable. Never traps, whatever the operands.
void evaluate(const ir::Operation& operation, const ir::Constant* operands, unsigned count,
              ir::Constant& result);

/// The constant that an operation on constant operands gives, or no operand.
ir::Operand fold(ir::Function& function, const ir::Operation& operation, ir::Operands operands);

/// What an atomic operation leaves in memory.
std::uint32_t apply_atomic(ir::Atomic operation, ScalarType scalar, std::uint32_t old,
                           std::uint32_t first, std::uint32_t second);

}  // namespace shale::eval
