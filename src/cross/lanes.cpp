// SPIRV-Cross replaces a lane by assigning to the old vector. In a loop, the next turn then finds
// that changed. So a new vector is built.
#include "cross/source.hpp"

namespace shale::translator {

void rebuild_changed_vectors(Module& module) {
  module.rewrite([&](Instruction& it) {
    if (it.op != SpvOpCompositeInsert) return;
    const Word type = it.words[0], value = it.words[2], old = it.words[3], changed = it.words[4];
    Words words{type, it.words[1]};
    for (Word lane = 0; lane < module.lanes_of(type); ++lane) {
      words.push_back(lane == changed ? value
                                      : module.compute(SpvOpCompositeExtract,
                                                       module.scalar_of(type), {old, lane}));
    }
    it = {SpvOpCompositeConstruct, std::move(words)};
  });
}

}  // namespace shale::translator
