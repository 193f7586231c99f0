// What WGSL's declarations and its code must agree on: which memory is atomic, and which built-in
// variables each function is passed.
#pragma once

#include <bitset>
#include <set>

#include "printer/globals.hpp"
#include "wgsl/spellings.hpp"

namespace shale::wgsl {

class Builtins {
 public:
  void add(ir::Builtin builtin) { bits_.set(ir::raw(builtin)); }
  void add(const Builtins& more) { bits_ |= more.bits_; }
  [[nodiscard]] bool has(ir::Builtin builtin) const { return bits_.test(ir::raw(builtin)); }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (unsigned i = 0; bits_.any() && i < ir::builtin_count; ++i) {
      if (bits_.test(i)) visit(static_cast<ir::Builtin>(i));
    }
  }

 private:
  std::bitset<ir::builtin_count> bits_;
};

/// The variable that the main function returns.
inline constexpr std::string_view outputs_instance = "output";

class Globals : public printer::Globals {
 public:
  Globals(const ir::Module& its_module, const Layout& its_layout,
          std::span<const lower::BufferUse> its_buffers, const target::Capabilities& target);

  /// By it or by what it calls. They are parameters, since WGSL would take the value of a global
  /// variable to differ between invocations, and refuse a barrier that depends on it.
  [[nodiscard]] const Builtins& read_in(const ir::Function& function) const {
    return read_.at(&function);
  }
  Builtins written;
  /// Then the outputs are a global variable.
  bool callee_writes_builtin = false;
  [[nodiscard]] bool has_outputs() const {
    return layout.stage == Stage::vertex || !layout.outputs.empty() || writes_builtins_;
  }

  /// What an atomic operation touches must be declared so, and read and written by calls.
  [[nodiscard]] bool is_atomic(const ir::Function& function, ir::ValueId access) const;
  [[nodiscard]] bool is_atomic(const ir::Member& member) const {
    return members_.contains(&member);
  }
  [[nodiscard]] bool is_atomic(const lower::BufferUse& buffer) const {
    return buffers_.contains(buffer.number);
  }
  [[nodiscard]] bool is_atomic(ir::ArrayId shared) const { return arrays_.contains(shared); }

  /// A constant array with an infinity or a NaN is declared as its bits.
  [[nodiscard]] bool holds_bits(const ir::Array& array) const {
    return odd_tables_.contains(array.constants.get()) && array.type.scalar == ScalarType::f32;
  }
  bool needs_float_from_bits = false;

 private:
  void note_leaves(const ir::Function& function);
  void note_instruction(const ir::Function& function, ir::ValueId id);
  [[nodiscard]] ir::Cursor end_of(const ir::Function& function, ir::ValueId access) const;

  ir::FunctionMap<Builtins> read_;
  bool writes_builtins_ = false;
  std::set<const ir::Member*> members_;
  std::set<std::uint32_t> buffers_;
  std::set<ir::ArrayId> arrays_;
  std::set<const std::vector<std::uint32_t>*> odd_tables_;
};

/// By std140 an array's elements and a matrix's columns are 16 bytes apart, and WGSL has no way to
/// say so of small ones. They are declared with four lanes.
constexpr bool is_widened(ir::Type type, bool is_in_array) {
  return type.rows <= 2 && (is_in_array || type.is_matrix());
}
/// The function that gives a matrix of two rows from such a one.
std::string narrowing_function(ir::Type matrix);

}  // namespace shale::wgsl
