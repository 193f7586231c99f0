#include "spirv/globals.hpp"

#include "eval/bindings.hpp"
#include "support/diagnostics.hpp"

namespace shale::spirv {

using namespace ir;

Globals::Globals(Module& module, const ir::Module& program, const Layout& layout,
                 std::span<const lower::BufferUse> buffers, const target::Capabilities& has)
    : module_(module), layout_(layout), buffer_uses_(buffers), is_vulkan_(has.descriptor_sets) {
  interface_.reserve(layout.inputs.size() + layout.outputs.size() + 2);
  inputs.reserve(layout.inputs.size());
  for (const Layout::Variable& port : layout.inputs)
    inputs.push_back(declare_port(spv::StorageClassInput, port));
  for (std::uint32_t i = 0; i < layout.uniforms.size(); ++i)
    resource(*layout.uniforms[i].source.shale_data()).position = i;
  declare_textures();
  if (!buffers.empty()) declare_buffers(program.has(Op::barrier));
  if (layout.stage == Stage::vertex) declare_per_vertex(program.main().outputs[0].type);
  for (const Layout::Variable& port : layout.outputs)
    outputs.push_back({spv::StorageClassOutput, declare_port(spv::StorageClassOutput, port)});
}

void Globals::declare_textures() {
  for (const Layout::TextureEntry& entry : layout_.textures) {
    const Word variable = module_.variable(
        spv::StorageClassUniformConstant,
        entry.storage ? module_.image(entry.kind, true) : module_.sampled_image(entry.kind),
        entry.identifier);
    bind(variable, entry);
    if (entry.storage)
      module_.decorations.add(spv::OpDecorate, variable, spv::DecorationNonReadable);
    resource(*entry.source.shale_data()).variable = variable;
  }
}

template <class Entry>
void Globals::bind(Word variable, const Entry& entry) {
  if (is_vulkan_)
    module_.decorations.add(spv::OpDecorate, variable, spv::DecorationDescriptorSet, entry.set);
  module_.decorations.add(spv::OpDecorate, variable, spv::DecorationBinding, entry.binding);
}

Word Globals::declare_port(spv::StorageClass storage, const Layout::Variable& port) {
  const Word id =
      interface_.emplace_back(module_.variable(storage, module_.type(port.type), port.identifier));
  module_.decorations.add(spv::OpDecorate, id, spv::DecorationLocation, port.location);
  // ARB_gl_spirv allows it only on a fragment shader's inputs.
  if (port.flat && (is_vulkan_ || storage == spv::StorageClassInput))
    module_.decorations.add(spv::OpDecorate, id, spv::DecorationFlat);
  return id;
}

Word Globals::declare_builtin(spv::StorageClass storage, Type type, spv::BuiltIn which) {
  const Word id = interface_.emplace_back(module_.variable(storage, module_.type(type), ""));
  module_.decorations.add(spv::OpDecorate, id, spv::DecorationBuiltIn, which);
  return id;
}

void Globals::declare_per_vertex(Type position) {
  const Word position_type = module_.type(position);
  const Word size = module_.type(float_type);
  const Word block = module_.new_id();
  module_.globals.add(spv::OpTypeStruct, block, position_type, size);
  module_.name(block, "gl_PerVertex");
  module_.decorations.add(spv::OpDecorate, block, spv::DecorationBlock);
  module_.decorations.add(spv::OpMemberDecorate, block, 0, spv::DecorationBuiltIn,
                          spv::BuiltInPosition);
  module_.decorations.add(spv::OpMemberDecorate, block, 1, spv::DecorationBuiltIn,
                          spv::BuiltInPointSize);
  per_vertex_ = interface_.emplace_back(module_.variable(spv::StorageClassOutput, block, ""));
  outputs.push_back({spv::StorageClassOutput, per_vertex_, 0, position});
}

spv::BuiltIn Globals::name_of(Builtin which) const {
  switch (which) {
    case Builtin::frag_coord: return spv::BuiltInFragCoord;
    case Builtin::front_facing: return spv::BuiltInFrontFacing;
    case Builtin::point_coord: return spv::BuiltInPointCoord;
    case Builtin::vertex_id: return is_vulkan_ ? spv::BuiltInVertexIndex : spv::BuiltInVertexId;
    case Builtin::instance_id:
      return is_vulkan_ ? spv::BuiltInInstanceIndex : spv::BuiltInInstanceId;
    case Builtin::global_id: return spv::BuiltInGlobalInvocationId;
    case Builtin::local_id: return spv::BuiltInLocalInvocationId;
    case Builtin::group_id: return spv::BuiltInWorkgroupId;
    case Builtin::group_count: return spv::BuiltInNumWorkgroups;
    case Builtin::local_index: return spv::BuiltInLocalInvocationIndex;
    case Builtin::frag_depth: return spv::BuiltInFragDepth;
    case Builtin::point_size: break;
    default: internal_error("this built-in variable has no SPIR-V");
  }
  return spv::BuiltInPointSize;
}

spv::ExecutionModel Globals::model_of(Stage stage) {
  switch (stage) {
    case Stage::vertex: return spv::ExecutionModelVertex;
    case Stage::fragment: return spv::ExecutionModelFragment;
    case Stage::compute: return spv::ExecutionModelGLCompute;
    case Stage::none: break;
  }
  internal_error("an entry point has no stage");
}

Globals::Storage Globals::builtin(Builtin which) {
  const Type type = info(which).type;
  if (which == Builtin::point_size) return {spv::StorageClassOutput, per_vertex_, 1, type};
  const spv::StorageClass storage =
      info(which).is_output ? spv::StorageClassOutput : spv::StorageClassInput;
  Word& id = builtins_[raw(which)];
  if (id == 0) id = declare_builtin(storage, type, name_of(which));
  return {storage, id, {}, type};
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
  module_.decorations.add(spv::OpDecorate, block, spv::DecorationBlock);
  module_.name(block, layout_.block.identifier);
  const Word variable = module_.variable(spv::StorageClassUniform, block, "");
  bind(variable, layout_.block);
  return variable;
}

Globals::Storage Globals::uniform(const Global& global) {
  Resource& known = resource(global);
  const Layout::UniformEntry& entry = layout_.uniforms[known.position];
  if (layout_.block.declared) {
    if (block_ == 0) block_ = declare_block();
    return {spv::StorageClassUniform, block_, known.position, entry.type};
  }
  if (known.variable == 0) {
    const Word type = module_.type(entry.type);
    known.variable = module_.variable(
        spv::StorageClassUniformConstant,
        entry.array_size == 0 ? type : module_.array(type, entry.array_size), entry.identifier);
    module_.decorations.add(spv::OpDecorate, known.variable, spv::DecorationLocation,
                            entry.location);
  }
  return {spv::StorageClassUniformConstant, known.variable, {}, entry.type};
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
      module_.decorations.add(spv::OpDecorate, words, spv::DecorationArrayStride, 4);
      module_.decorations.add(spv::OpDecorate, block, spv::DecorationBufferBlock);
      module_.decorations.add(spv::OpMemberDecorate, block, 0, spv::DecorationOffset, 0);
      if (has_barrier)
        module_.decorations.add(spv::OpMemberDecorate, block, 0, spv::DecorationCoherent);
    }
    const Word variable =
        module_.variable(spv::StorageClassUniform, block, layout_.buffers[i].identifier);
    bind(variable, layout_.buffers[i]);
    // Unlike GLSL, SPIR-V assumes by default that two buffers are not the same.
    if (buffer_uses_.size() > 1)
      module_.decorations.add(spv::OpDecorate, variable, spv::DecorationAliased);
    buffers_.push_back(variable);
  }
}

Globals::Storage Globals::buffer(std::uint32_t number) const {
  const auto use = std::ranges::find(buffer_uses_, number, &lower::BufferUse::number);
  const Word variable = buffers_[static_cast<std::size_t>(use - buffer_uses_.begin())];
  return {spv::StorageClassUniform, variable, 0, vector_type(use->scalar)};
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

Globals::Storage Globals::array(const Function& function, ArrayId id) {
  const ir::Array& array = function.arrays[id];
  if (array.storage == ir::Storage::uniform) return uniform(*function.uniforms[array.uniform]);
  const Word type = module_.array(module_.type(array.type), array.size());
  if (array.storage == ir::Storage::constant) {
    Word& variable = tables_[{type, array.constants.get()}];
    if (variable == 0) variable = declare_table(array, type);
    return {spv::StorageClassPrivate, variable, {}, array.type};
  }
  const spv::StorageClass storage =
      array.is_shared() ? spv::StorageClassWorkgroup : spv::StorageClassFunction;
  return {storage, module_.variable(storage, type, ""), {}, array.type};
}

Word Globals::pointer(const Storage& storage, Word index) {
  if (!storage.member && index == 0) return storage.variable;
  const Word member = storage.member ? module_.constant(int_type, *storage.member) : 0;
  const Word type = module_.pointer(storage.storage_class, module_.type(storage.type));
  const Word id = module_.new_id();
  module_.code.add(spv::OpAccessChain, type, id, storage.variable);
  for (const Word step : {member, index}) {
    if (step != 0) module_.code.extend({step});
  }
  return id;
}

void Globals::declare_entry_point(Word function) {
  const Stage stage = layout_.stage;
  Section& entry = module_.entry;
  entry.add(spv::OpEntryPoint, model_of(stage), function);
  entry.extend("main");
  entry.extend(interface_);
  const auto& [x, y, z] = layout_.group_size;
  if (stage == Stage::compute)
    entry.add(spv::OpExecutionMode, function, spv::ExecutionModeLocalSize, x, y, z);
  if (stage == Stage::fragment)
    entry.add(spv::OpExecutionMode, function,
              is_vulkan_ ? spv::ExecutionModeOriginUpperLeft : spv::ExecutionModeOriginLowerLeft);
  if (builtins_[raw(Builtin::frag_depth)] != 0)
    entry.add(spv::OpExecutionMode, function, spv::ExecutionModeDepthReplacing);
}

}  // namespace shale::spirv
