#include "printer/credits.hpp"

namespace shale::printer {

using namespace ir;

void Credits::add(ByteRange bytes, ValueId id) {
  if (id == ValueId::none) return;
  origins_->push_back({bytes, &function_, id});
  // A phi's operands are printed on its edges.
  if (function_[id].op == Op::phi) return;
  for (const Operand operand : function_.operands(id)) add(bytes, operand);
}

void Credits::add(ByteRange bytes, BlockId id) {
  if (id == BlockId::none) return;
  const Block& block = function_[id];
  if (block.opens() || block.jump != Jump::none) origins_->push_back({bytes, &function_, id});
  if (block.exit != Exit::open_if) return;
  // The test of a case is printed as a label, and so is not inlined anywhere.
  function_.op_of(block.condition) == Op::is_case ? add(bytes, block.condition.value)
                                                  : add(bytes, block.condition);
}

void Credits::add(ByteRange bytes, Operand operand) {
  if (operand.exists() && inlining_.is_inlined(operand.value)) add(bytes, operand.value);
}

void Credits::trim() {
  if (origins_ == nullptr) return;
  for (auto it = origins_->rbegin(); it != origins_->rend() && it->bytes.end > out_.size(); ++it)
    it->bytes.end = out_.size();
}

}  // namespace shale::printer
