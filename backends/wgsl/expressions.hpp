// The operations that WGSL spells in its own way.
#pragma once

#include "printer/expressions.hpp"
#include "wgsl/globals.hpp"

namespace shale::wgsl {

using printer::Binding;

class Expressions final : public printer::Expressions {
 public:
  Expressions(printer::Plan& plan, const Globals& globals)
      : printer::Expressions(plan), shader_(globals) {}

  /// An integer, converted if it is signed.
  void as_unsigned(ir::Operand number, Binding needed = Binding::choice);

 private:
  void leaf(const ir::Instruction& it) override;
  void operation(ir::ValueId id, Binding needed) override;
  /// Undoes what its declaration had to do to its type.
  void read_uniform(const ir::Global& global, ir::Operands indices);
  void load(ir::ValueId id);
  void atomic(ir::ValueId id);
  void shift(ir::ValueId id, Binding needed);
  void choice(ir::ValueId id);
  void bit_field(ir::ValueId id);

  // In look_ups.cpp.
  void look_up(ir::ValueId id);
  void sample(ir::ValueId id, const Layout::TextureEntry& entry);
  void size(ir::ValueId id, const Layout::TextureEntry& entry);
  /// After a comma. One lane becomes two, with `second`.
  void axes(ir::Operand vector, unsigned count, std::string_view second);

  const Globals& shader_;
};

}  // namespace shale::wgsl
