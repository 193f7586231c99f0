// Notes which statements of the IR each piece of text was printed from.
#pragma once

#include "ir/origins.hpp"
#include "printer/inlining.hpp"
#include "printer/text.hpp"

namespace shale::printer {

class Credits {
 public:
  /// With null for `origins`, nothing is noted.
  Credits(const Text& out, const ir::Function& function, const Inlining& inlining,
          ir::Origins* origins)
      : out_(out), function_(function), inlining_(inlining), origins_(origins) {}

  /// The text from `start` to here comes from each of `parts` that exists: an instruction, the end
  /// of a block, or an operand. What is inlined in one shares the credit.
  template <class... Parts>
  void give(std::size_t start, Parts... parts) {
    if (origins_ != nullptr) [[unlikely]]
      (add({start, out_.size()}, parts), ...);
  }
  /// Follows the joining of two lines, which shortens the text.
  void trim();

 private:
  void add(ir::ByteRange bytes, ir::ValueId id);
  void add(ir::ByteRange bytes, ir::BlockId id);
  void add(ir::ByteRange bytes, ir::Operand operand);

  const Text& out_;
  const ir::Function& function_;
  const Inlining& inlining_;
  ir::Origins* origins_;
};

}  // namespace shale::printer
