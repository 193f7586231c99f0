// Which statements each part of a finished shader came from. Emitters note that only for a dump.
#pragma once

#include "ir/function.hpp"

namespace shale::ir {

/// An instruction, or the `if`, `loop` or jump that ends a block. The default is neither.
class StatementId {
 public:
  StatementId() = default;
  StatementId(ValueId value) : bits_(raw(value)) {}
  StatementId(BlockId block) : bits_(raw(block) | block_flag) {}

  [[nodiscard]] bool exists() const { return bits_ != raw(ValueId::none); }
  [[nodiscard]] bool ends_block() const { return (bits_ & block_flag) != 0; }
  [[nodiscard]] ValueId value() const { return ValueId{bits_}; }
  [[nodiscard]] BlockId block() const { return BlockId{bits_ & ~block_flag}; }
  auto operator<=>(const StatementId&) const = default;

 private:
  static constexpr std::uint32_t block_flag = 1U << 31;
  std::uint32_t bits_ = raw(ValueId::none);
};

/// Of a shader's text, or of its SPIR-V.
struct ByteRange {
  std::size_t begin = 0, end = 0;
};

struct Origin {
  ByteRange bytes;
  const Function* function;
  StatementId statement;
};

/// A range may have several origins, and a statement several ranges.
using Origins = std::vector<Origin>;

}  // namespace shale::ir
