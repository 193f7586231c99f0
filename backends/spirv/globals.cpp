#include "spirv/globals.hpp"

#include "eval/bindings.hpp"

namespace shale::spirv {

using namespace ir;

namespace {

bool has_any_barrier(const ir::Module& program) {
  return program.has(Op::barrier) || program.has(Op::memory_barrier) ||
         program.has(Op::subgroup_barrier);
}

}  // namespace

Globals::Globals(Module& module, const ir::Module& program, const Layout& layout,
                 std::span<const lower::BufferUse> buffers, const target::Capabilities& has)
    : ports(module, program, layout, has.descriptor_sets),
      textures(module, layout, has.descriptor_sets, has_any_barrier(program)),
      memories(module, layout, has.descriptor_sets, has_any_barrier(program)),
      module_(module),
      layout_(layout),
      buffer_uses_(buffers),
      has_sets_(has.descriptor_sets) {
  for (std::uint32_t i = 0; i < layout.uniforms.size(); ++i)
    uniforms_[layout.uniforms[i].source.shale_data()->serial].position = i;
  if (!buffers.empty()) declare_buffers(has_any_barrier(program));
  ports.declare_outputs();
}

Word Globals::declare_block() {
  const Word block = module_.new_id();
  std::vector<Word> members;
  members.reserve(layout_.uniforms.size());
  for (const Layout::UniformEntry& entry : layout_.uniforms) {
    const auto decorate = [&](auto... decoration) {
      module_.decorations.add(spv::OpMemberDecorate, block, members.size(), decoration...);
    };
    decorate(spv::DecorationOffset, entry.offset);
    if (entry.type.is_matrix()) {
      decorate(spv::DecorationColMajor);
      decorate(spv::DecorationMatrixStride, 16);
    }
    module_.names.add(spv::OpMemberName, block, members.size());
    module_.names.extend(entry.identifier);
    const Word type = module_.type(entry.type);
    members.push_back(
        entry.array_size == 0 ? type : module_.array(type, entry.array_size, entry.array_stride));
  }
  module_.globals.add(spv::OpTypeStruct, block);
  module_.globals.extend(members);
  module_.decorate(block, spv::DecorationBlock);
  module_.name(block, layout_.block.identifier);
  const Word variable = module_.variable(spv::StorageClassUniform, block, "");
  bind(module_, variable, layout_.block, has_sets_);
  return variable;
}

Place Globals::uniform(const Global& global) {
  LooseUniform& known = uniforms_[global.serial];
  const Layout::UniformEntry& entry = layout_.uniforms[known.position];
  if (layout_.block.declared) {
    if (block_ == 0) block_ = declare_block();
    return {spv::StorageClassUniform, block_, entry.type, known.position};
  }
  if (known.variable == 0) {
    const Word type = module_.type(entry.type);
    known.variable = module_.variable(
        spv::StorageClassUniformConstant,
        entry.array_size == 0 ? type : module_.array(type, entry.array_size), entry.identifier);
    module_.decorate(known.variable, spv::DecorationLocation, entry.location);
  }
  return {spv::StorageClassUniformConstant, known.variable, entry.type};
}

void Globals::declare_buffers(bool has_barrier) {
  Word blocks[4] = {};
  for (std::size_t i = 0; i < buffer_uses_.size(); ++i) {
    const Type type = vector_type(buffer_uses_[i].scalar);
    Word& block = blocks[raw(type.scalar)];
    if (block == 0) {
      const Word words = module_.new_id();
      module_.globals.add(spv::OpTypeRuntimeArray, words, module_.type(type));
      module_.globals.add(spv::OpTypeStruct, block = module_.new_id(), words);
      module_.decorate(words, spv::DecorationArrayStride, 4);
      module_.decorate(block, spv::DecorationBufferBlock);
      module_.decorations.add(spv::OpMemberDecorate, block, 0, spv::DecorationOffset, 0);
      if (has_barrier)
        module_.decorations.add(spv::OpMemberDecorate, block, 0, spv::DecorationCoherent);
    }
    const Word variable =
        module_.variable(spv::StorageClassUniform, block, layout_.buffers[i].identifier);
    bind(module_, variable, layout_.buffers[i], has_sets_);
    if (buffers_may_alias(layout_)) module_.decorate(variable, spv::DecorationAliased);
    buffers_.push_back(variable);
  }
}

Place Globals::buffer(std::uint32_t number) const {
  const auto use = std::ranges::find(buffer_uses_, number, &lower::BufferUse::number);
  const Word variable = buffers_[static_cast<std::size_t>(use - buffer_uses_.begin())];
  return {spv::StorageClassUniform, variable, vector_type(use->scalar), 0};
}

Word Globals::declare_table(const ir::Array& array, Word type) {
  std::vector<Word> elements(array.size());
  for (std::size_t i = 0; i < elements.size(); ++i)
    elements[i] = module_.constant(array.element(i));
  const Word initial = module_.new_id();
  module_.globals.add(spv::OpConstantComposite, type, initial);
  module_.globals.extend(elements);
  return module_.variable(spv::StorageClassPrivate, type, "", initial);
}

Place Globals::array(const Function& function, ArrayId id) {
  const ir::Array& array = function.arrays[id];
  if (array.storage == ir::Storage::uniform) {
    const Global& global = *function.uniforms[array.uniform];
    return memories.holds(global) ? Place{} : uniform(global);
  }
  const Word type = module_.array(module_.type(array.type), array.size());
  if (array.storage == ir::Storage::constant) {
    Word& variable = tables_[{type, array.constants.get()}];
    if (variable == 0) variable = declare_table(array, type);
    return {spv::StorageClassPrivate, variable, array.type};
  }
  const spv::StorageClass storage =
      array.is_shared() ? spv::StorageClassWorkgroup : spv::StorageClassFunction;
  return {storage, module_.variable(storage, type, ""), array.type};
}

}  // namespace shale::spirv
