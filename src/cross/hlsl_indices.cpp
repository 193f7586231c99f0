// Shale folds most constant indices itself. What is left comes from specialization constants, which
// are macros in HLSL, and from passes that were turned off.
#include <algorithm>
#include <set>

#include "cross/hlsl.hpp"

namespace shale::translator {
namespace {

/// Those of an instruction that a compiler can fold; otherwise none.
std::span<const Word> foldable_operands(const Instruction& it) {
  const std::span<const Word> words = it.words;
  if (it.op == SpvOpExtInst) return words.subspan(4);
  if (it.op == SpvOpCompositeExtract) return words.subspan(2, 1);
  if (it.op == SpvOpCompositeInsert || it.op == SpvOpVectorShuffle) return words.subspan(2, 2);
  // From there to there are the constructors, conversions, arithmetic, logic and bit operations.
  const bool is_plain = (it.op >= SpvOpCompositeConstruct && it.op <= SpvOpTranspose) ||
                        (it.op >= SpvOpConvertFToU && it.op <= SpvOpBitCount);
  return is_plain ? words.subspan(2) : words.first(0);
}

Word at_most(Module& module, Word index, Word last) {
  if (const std::optional<Word> bits = module.bits_of(index))
    return *bits <= last ? index : module.constant(module.type_of(index), last);
  const Word uint = module.integer_type(false);
  const Word number = module.as_unsigned(index);
  const Word bound = module.constant(uint, last);
  const Word is_inside =
      module.compute(SpvOpULessThan, module.type(SpvOpTypeBool), {number, bound});
  return module.compute(SpvOpSelect, uint, {is_inside, number, bound});
}

}  // namespace

void clamp_constant_indices(Module& module) {
  std::set<Word> folded;
  const auto is_known = [&](Word id) {
    return folded.contains(id) || module.global(id).op != SpvOpNop;
  };
  module.rewrite([&](Instruction& it) {
    const std::span<const Word> operands = foldable_operands(it);
    if (!operands.empty() && std::ranges::all_of(operands, is_known)) folded.insert(it.words[1]);
    if (it.op != SpvOpAccessChain) return;
    Word type = module.global(module.type_of(it.words[2])).words[2];
    for (Word& step : std::span(it.words).subspan(3)) {
      const Instruction& outer = module.global(type);
      if (outer.op == SpvOpTypeArray && is_known(step))
        step = at_most(module, step, module.bits_of(outer.words[2]).value_or(1) - 1);
      type = outer.words[outer.op == SpvOpTypeStruct ? 1 + module.bits_of(step).value_or(0) : 1];
    }
  });
}

}  // namespace shale::translator
