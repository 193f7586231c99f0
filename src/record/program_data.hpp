// What a Program holds: a function, or a composition that becomes one when it is first needed.
// Composing is then constant work, and a thousand parts are each copied once.
#pragma once

#include <mutex>

#include "ir/builder.hpp"
#include "ir/module.hpp"
#include "record/port_list.hpp"
#include "shale/program.hpp"

namespace shale::detail {

struct Composition {
  enum class Kind : std::uint8_t { function, connect, combine, wired };
  /// A value among the inputs, then `first`'s outputs, then `second`'s.
  using Wire = std::size_t;
  static constexpr Wire zero = ~Wire{0};

  Composition() = default;
  Composition(const Composition&) = delete;
  Composition& operator=(const Composition&) = delete;
  /// Takes a long chain apart without recursion.
  ~Composition();

  Kind kind = Kind::function;
  std::shared_ptr<ir::Function> function;
  std::shared_ptr<Composition> first, second;
  std::size_t input_count = 0;
  /// Only for `wired`, in which `second` may be null. A `zero` wire goes only to `first`.
  std::vector<Wire> to_first, to_second, to_outputs;
  std::vector<ValueType> zero_types;
};

/// How much of the limits a program takes, with the parts that have no name inlined.
struct ProgramSize {
  std::uint64_t operations = 0, values = 0;
};

struct ProgramData {
  /// For a function that is complete.
  ProgramData(ir::Function&& complete, ir::EntryPoint its_entry, ProgramSize total);
  ProgramData(std::shared_ptr<Composition> root, ir::EntryPoint entry_of_parts,
              PortList input_ports, PortList output_ports, ProgramSize total, CallSite where);

  /// Linked, and in recorded or SSA form. Other programs share it, so nothing may change it.
  [[nodiscard]] const std::shared_ptr<ir::Function>& shared_function() const;
  [[nodiscard]] const ir::Function& function() const { return *shared_function(); }
  [[nodiscard]] const ir::Module& module() const;
  /// The same, after checking that it has a stage and suits it.
  [[nodiscard]] const ir::Module& shader_module() const;

  /// The program as a part of a larger one.
  struct Part {
    std::shared_ptr<Composition> composition;
    PortList inputs, outputs;
  };
  [[nodiscard]] const Part& part() const;

  ir::EntryPoint entry;
  ProgramSize size;

 private:
  // One of these is given, and the other is made from it at most once.
  mutable std::shared_ptr<ir::Function> function_;
  mutable Part part_;
  bool is_composed_;
  mutable std::once_flag once_;
  // Listing every function that a program reaches is not worth it for a part of another.
  mutable std::optional<ir::Module> module_;
  mutable std::once_flag module_once_;
  CallSite site_ = latest_site;
};

/// For a function that was not recorded. Its callees must have their summaries.
Program make_program(ir::Function&& function, ir::EntryPoint entry = {});
/// The same, for a module whose functions no program shares.
Program make_program(ir::Module&& module);

/// Whether a use of a program is recorded as a call. One with no name is, if it is large, so that
/// nothing is copied until the whole is known to fit.
bool stays_a_call(const ir::Function& callee);
/// Calls a function, or inlines it if it does not stay a call.
std::vector<ir::Operand> call_or_inline(ir::Builder& builder,
                                        const std::shared_ptr<ir::Function>& callee,
                                        ir::Operands arguments);

/// Builds one function out of a composition.
ir::Function flatten(const Composition& root, std::vector<Port> inputs, std::vector<Port> outputs);

/// Writes every output, in order, at the builder's position.
void write_outputs(ir::Builder& builder, ir::Operands outputs);

}  // namespace shale::detail
