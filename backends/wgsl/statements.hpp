// WGSL's signatures, and the statements that it spells in its own way.
#pragma once

#include "printer/statements.hpp"
#include "wgsl/expressions.hpp"

namespace shale::wgsl {

class Statements final : public printer::Statements {
 public:
  Statements(printer::Plan& its_plan, Expressions& expressions, const Globals& globals)
      : printer::Statements(its_plan, expressions), expressions_(expressions), shader_(globals) {}

  void signature() override;
  void prologue() override;
  [[nodiscard]] std::string_view main_result() const override {
    return shader_.is_main(function_) && shader_.has_outputs() ? outputs_instance : "";
  }

 private:
  void declare_parameter(const printer::Parameter& parameter, std::string_view identifier,
                         Role role) override;
  bool effect(ir::ValueId id) override;
  void output(ir::ValueId id);
  void set_builtin(ir::Builtin builtin, ir::Operand value);
  void barrier();
  void compare_and_swap(ir::ValueId id);

  Expressions& expressions_;
  const Globals& shader_;
};

}  // namespace shale::wgsl
