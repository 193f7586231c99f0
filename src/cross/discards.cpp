// HLSL's `discard` and Metal's discard_fragment() need not end the invocation, so a loop that only
// a discard leaves would never end. Each is followed by a return. One in a function also sets a
// flag, on which its callers return in turn.
#include <set>

#include "cross/source.hpp"

namespace shale::translator {
namespace {

class DiscardRewriter {
 public:
  explicit DiscardRewriter(Module& module) : module_(module) {}

  /// Functions come after those that they call, and main is last.
  void run() {
    for (const Instruction& it : module_.code) {
      if (it.op == SpvOpFunction) main_ = it.words[1];
    }
    module_.rewrite([&](Instruction& it) { visit(it); });
    for (Instruction& it : module_.code) {
      for (std::size_t i = 3; it.op == SpvOpPhi && i < it.words.size(); i += 2) {
        if (const auto last = last_parts_.find(it.words[i]); last != last_parts_.end())
          it.words[i] = last->second;
      }
    }
  }

 private:
  void add(SpvOp op, Words words) { module_.code.push_back({op, std::move(words)}); }

  Word flag() {
    if (flag_ != 0) return flag_;
    const Word type = module_.type(SpvOpTypeBool);
    const Word pointer = module_.type(SpvOpTypePointer, {SpvStorageClassPrivate, type});
    flag_ = module_.new_id();
    module_.declare(
        {SpvOpVariable, {pointer, flag_, SpvStorageClassPrivate, module_.constant(type, 0)}});
    module_.names[flag_] = "has_discarded";
    return flag_;
  }

  Instruction early_return() {
    discarding_.insert(function_);
    if (module_.global(result_type_).op == SpvOpTypeVoid) return {SpvOpReturn};
    const Word zero = module_.new_id();
    module_.declare({SpvOpConstantNull, {result_type_, zero}});
    return {SpvOpReturnValue, {zero}};
  }

  /// Gives the label that begins the rest of the block.
  Instruction return_if_discarded() {
    const Word leave = module_.new_id();
    const Word rest = last_parts_[block_] = module_.new_id();
    const Word has_discarded = module_.compute(SpvOpLoad, module_.type(SpvOpTypeBool), {flag()});
    add(SpvOpSelectionMerge, {rest, SpvSelectionControlMaskNone});
    add(SpvOpBranchConditional, {has_discarded, leave, rest});
    add(SpvOpLabel, {leave});
    module_.code.push_back(early_return());
    return {SpvOpLabel, {rest}};
  }

  /// A loop must be declared in the first part of its header.
  void move_to_header(Instruction& loop_merge) {
    const Word body = module_.new_id();
    module_.code.insert(
        module_.code.begin() + after_phis_,
        {std::exchange(loop_merge, {}), {SpvOpBranch, {body}}, {SpvOpLabel, {body}}});
  }

  void visit(Instruction& it) {
    if (it.op == SpvOpFunction) {
      result_type_ = it.words[0];
      function_ = it.words[1];
    } else if (it.op == SpvOpLabel || it.op == SpvOpPhi) {
      if (it.op == SpvOpLabel) block_ = it.words[0];
      after_phis_ = std::ssize(module_.code) + 1;
    } else if (it.op == SpvOpKill) {
      if (function_ != main_)
        add(SpvOpStore, {flag(), module_.constant(module_.type(SpvOpTypeBool), 1)});
      add(SpvOpDemoteToHelperInvocationEXT, {});
      it = early_return();
    } else if (it.op == SpvOpFunctionCall && discarding_.contains(it.words[2])) {
      module_.code.push_back(it);
      it = return_if_discarded();
    } else if (it.op == SpvOpLoopMerge && last_parts_.contains(block_)) {
      move_to_header(it);
    }
  }

  Module& module_;
  Word main_ = 0, function_ = 0, result_type_ = 0, block_ = 0, flag_ = 0;
  std::ptrdiff_t after_phis_ = 0;
  std::set<Word> discarding_;
  /// For each block that was split, the label from which its edges now leave.
  std::map<Word, Word> last_parts_;
};

}  // namespace

void return_after_discards(Module& module) { DiscardRewriter(module).run(); }

}  // namespace shale::translator
