// Shale's integers wrap. Metal's are C++'s, and DXC treats HLSL's in the same way, so either could
// fold `x + 1 < x` to false.
#include <set>

#include "cross/source.hpp"

namespace shale::translator {
namespace {

bool is_within(std::optional<Word> bits, std::int32_t limit) {
  return bits && static_cast<std::int32_t>(*bits) >= -limit &&
         static_cast<std::int32_t>(*bits) <= limit;
}

}  // namespace

void wrap_signed_arithmetic(Module& module) {
  // A counter that starts near zero and moves by one would need a billion turns, so it stays plain.
  std::set<std::pair<Word, Word>> counters_and_steps;
  module.rewrite([&](Instruction& it) {
    if (it.op == SpvOpPhi && it.words.size() == 6 &&
        is_within(module.bits_of(it.words[2]), 1 << 30))
      counters_and_steps.emplace(it.words[1], it.words[4]);
    const bool may_overflow = it.op == SpvOpIAdd || it.op == SpvOpISub || it.op == SpvOpIMul ||
                              it.op == SpvOpSNegate || it.op == SpvOpShiftLeftLogical;
    if (!may_overflow || !module.is_signed(it.words[0])) return;
    if (it.op == SpvOpIAdd && counters_and_steps.contains({it.words[2], it.words[1]}) &&
        is_within(module.bits_of(it.words[3]), 1))
      return;
    const Word last = module.as_unsigned(it.words.back());
    const Word type = module.type_of(last);
    const Word result = it.op == SpvOpSNegate
                            ? module.compute(SpvOpISub, type, {module.constant(type, 0), last})
                            : module.compute(it.op, type, {module.as_unsigned(it.words[2]), last});
    it = {SpvOpBitcast, {it.words[0], it.words[1], result}};
  });
}

}  // namespace shale::translator
