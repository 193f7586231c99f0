// GLSL's signatures, and the statements that it spells in its own way.
#pragma once

#include "printer/statements.hpp"

namespace shale::glsl {

class Statements final : public printer::Statements {
 public:
  using printer::Statements::Statements;

  void signature() override;
  void prologue() override;

 private:
  void declare_parameter(const printer::Parameter& parameter, std::string_view identifier,
                         Role role) override;
  bool effect(ir::ValueId id) override;
  void output(const ir::Instruction& it, ir::Operand value);
  void clear(ir::ArrayId id);
};

}  // namespace shale::glsl
