// The operations that GLSL spells in its own way.
#pragma once

#include "printer/expressions.hpp"

namespace shale::glsl {

using printer::Binding;

class Expressions final : public printer::Expressions {
 public:
  using printer::Expressions::Expressions;

 private:
  void leaf(const ir::Instruction& it) override;
  void operation(ir::ValueId id, Binding needed) override;
  void choice(ir::ValueId id, Binding needed);
  /// Calls a function that gives ints, and converts them to the instruction's type.
  void call_for_ints(std::string_view name, ir::ValueId id);
  void atomic(ir::ValueId id);

  // In look_ups.cpp.
  void look_up(ir::ValueId id);
  void sample(ir::Op op, TextureKind kind, std::string_view texture, ir::Operands in);
  void gather(TextureKind kind, std::string_view texture, ir::Operands in);
};

/// GLSL ES declares gl_PointCoord as mediump, and would do arithmetic on it at that precision.
inline constexpr std::string_view precise_point_coord = "t0";

}  // namespace shale::glsl
