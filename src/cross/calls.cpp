// SPIRV-Cross prints a call that writes nothing where its result is used. That may be after a store
// to an image that it reads, or in a branch that its derivative or subgroup operation was not in.
// A store to a variable is printed where it stands.
#include "cross/source.hpp"

namespace shale::translator {

void keep_calls_in_place(Module& module) {
  // A function's variables go after its first label.
  std::ptrdiff_t body = 0;
  std::vector<Instruction> variables;
  module.rewrite([&](Instruction& it) {
    if (it.op == SpvOpLabel && body == 0) body = std::ssize(module.code) + 1;
    if (it.op == SpvOpFunctionEnd) {
      module.code.insert(module.code.begin() + std::exchange(body, 0), variables.begin(),
                         variables.end());
      variables.clear();
    }
    if (it.op != SpvOpFunctionCall || module.global(it.words[0]).op == SpvOpTypeVoid) return;
    const Word type = it.words[0], result = it.words[1], variable = module.new_id();
    const Word pointer = module.type(SpvOpTypePointer, {SpvStorageClassFunction, type});
    variables.push_back({SpvOpVariable, {pointer, variable, SpvStorageClassFunction}});
    if (auto name = module.names.extract(result)) module.names[variable] = std::move(name.mapped());
    const Word returned =
        module.compute(SpvOpFunctionCall, type, Words(it.words.begin() + 2, it.words.end()));
    module.code.push_back({SpvOpStore, {variable, returned}});
    it = {SpvOpLoad, {type, result, variable}};
  });
}

}  // namespace shale::translator
