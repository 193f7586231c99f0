// A kernel's buffers, and the mirror of each that holds its changes or its adjoints.
#pragma once

#include <functional>

#include "ir/builder.hpp"

namespace shale::diff {

inline bool is_pointer(const Port& port) { return port.pointee_size != 0; }
inline bool is_real(ir::Type type) { return type.rows > 0 && type.scalar == ScalarType::f32; }

class Buffers {
 public:
  /// Bit n is the nth pointer among the inputs, from 1. Bit 0 is any other memory.
  using Set = std::uint64_t;

  /// For a function that has no mirrors.
  Buffers() = default;
  /// Traces each access of a kernel, whose callees must make none.
  explicit Buffers(const ir::Function& kernel);

  [[nodiscard]] Set reached_by(ir::ValueId access) const {
    return reached_.contains(access) ? reached_[access] : 1;
  }
  [[nodiscard]] bool may_have_mirror(ir::ValueId access) const {
    return (reached_by(access) & mirrored_) != 0;
  }
  [[nodiscard]] bool has_mirror(ir::ValueId access) const {
    return (reached_by(access) & ~mirrored_) == 0;
  }
  [[nodiscard]] bool is_mirrored(std::uint32_t port) const { return mirrors_.contains(port); }

  /// Says that the derivative's input `mirror` goes with its input `port`.
  void set_mirror(std::uint32_t port, std::uint32_t mirror) { mirrors_.at(port) = mirror; }
  /// Where `pointer` points to in its buffer's mirror. If it has none, that is outside any buffer.
  ir::Operand mirror_of(ir::Builder& builder, ir::ValueId access, ir::Operand pointer) const;

 private:
  ir::IdMap<ir::ValueId, Set> reached_;
  Set mirrored_ = 0;
  /// The input of each pointer.
  std::vector<std::uint32_t> ports_;
  std::map<std::uint32_t, std::uint32_t> mirrors_;
};

/// Whether all of `lanes` words from `pointer` on are inside its buffer.
ir::Operand is_inside(ir::Builder& builder, ir::Operand pointer, unsigned lanes);

/// Reverse mode makes none of a function's writes. This refuses one whose results would then
/// change, and has an invocation that reads back its own element keep that in variables.
void do_without_writes(ir::Function& function, const Buffers& buffers);

}  // namespace shale::diff
