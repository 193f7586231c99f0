// What a Program holds: a function, or a composition that becomes one when it is first needed.
// Composing is then constant work, and a thousand parts are each copied once.
#pragma once

#include <mutex>

#include "ir/builder.hpp"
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
  std::shared_ptr<const ir::Function> function;
  std::shared_ptr<Composition> first, second;
  std::size_t input_count = 0;
  /// Only for `wired`, in which `second` may be null. A `zero` wire goes only to `first`.
  std::vector<Wire> to_first, to_second, to_outputs;
  std::vector<ValueType> zero_types;
};

/// How much of the limits a program takes.
struct ProgramSize {
  std::uint64_t operations = 0, values = 0;
};

struct ProgramData {
  /// For a function that is complete and that suits its stage.
  ProgramData(ir::Function&& complete, std::uint64_t operations);
  ProgramData(std::shared_ptr<Composition> root, Stage stage_of_parts,
              std::array<unsigned, 3> group, PortList input_ports, PortList output_ports,
              ProgramSize total, CallSite where);

  /// Linked, and in recorded or SSA form.
  [[nodiscard]] const ir::Function& function() const;
  /// The same, after checking that it has a stage and suits it.
  [[nodiscard]] const ir::Function& shader_function() const;

  /// The program as a part of a larger one.
  struct Part {
    std::shared_ptr<Composition> composition;
    PortList inputs, outputs;
  };
  [[nodiscard]] const Part& part() const;

  Stage stage;
  std::array<unsigned, 3> group_size;
  ProgramSize size;

 private:
  // One of these is given, and the other is made from it at most once.
  mutable std::shared_ptr<const ir::Function> function_;
  mutable Part part_;
  bool is_composed_;
  mutable std::once_flag once_;
  CallSite site_ = latest_site;
};

Program make_program(ir::Function&& function);

/// Builds one function out of a composition.
ir::Function flatten(const Composition& root, const ir::Interface& interface);

/// Writes every output, in order, at the builder's position.
void write_outputs(ir::Builder& builder, ir::Operands outputs);

}  // namespace shale::detail
