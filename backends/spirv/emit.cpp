// Writes each function after those that it calls, and then the entry point.
#include "spirv/emit.hpp"

#include "spirv/blocks.hpp"
#include "spirv/requirements.hpp"

namespace shale::spirv {

std::vector<std::uint32_t> emit(const ir::Module& program, Layout& layout,
                                std::span<const lower::BufferUse> buffers,
                                const target::Capabilities& has, bool with_lines,
                                ir::Origins* origins) {
  Module module;
  module.code.words.reserve(64 + 8 * std::size_t{program.main().value_count()});
  Globals globals(module, program, layout, buffers, has);
  Signatures signatures;
  const auto write_body = [&](const ir::Function& function) {
    const Word label = module.new_id();
    module.code.add(spv::OpLabel, label);
    Instructions instructions(module, function, globals, signatures);
    write_blocks(module, function, instructions, label, with_lines, origins);
    module.code.add(spv::OpFunctionEnd);
    instructions.write_names();
  };

  for (const ir::Function& function : program.functions()) {
    if (&function == &program.main()) break;
    const Signature& signature = signatures.try_emplace(&function, module, function).first->second;
    module.name(signature.id, function.name);
    signature.begin(module);
    write_body(function);
  }

  // The inputs and outputs of main are variables.
  const Word nothing = module.void_type();
  const Word main = module.new_id();
  module.name(main, "main");
  module.code.add(spv::OpFunction, nothing, main, spv::FunctionControlMaskNone,
                  module.function_type(nothing, {}));
  write_body(program.main());
  globals.ports.declare_entry_point(main);
  list_requirements(module, has, layout);
  std::vector<Word> words = module.finish();
  if (origins == nullptr) return words;
  const std::size_t before_code = sizeof(Word) * (words.size() - module.code.words.size());
  for (ir::Origin& it : *origins)
    it.bytes = {before_code + it.bytes.begin, before_code + it.bytes.end};
  return words;
}

}  // namespace shale::spirv
