#include "spirv/globals.hpp"

#include "support/diagnostics.hpp"

namespace shale::spirv {

using namespace ir;

Globals::Globals(Module& module, const Function& function, const lower::Entries& entries,
                 const target::Capabilities& has)
    : uniforms(function.uniforms.size()),
      arrays(function.arrays.size()),
      textures(function.textures.size()),
      module_(module),
      function_(function),
      entries_(entries),
      is_vulkan_(has.descriptor_sets) {
  const Layout& layout = entries.layout;
  interface_.reserve(layout.inputs.size() + layout.outputs.size() + 2);
  inputs.reserve(layout.inputs.size());
  for (const Layout::Variable& port : layout.inputs)
    inputs.push_back(declare_port(spv::StorageClassInput, port));
  declare_uniforms();
  for (const TextureId id : function.textures.ids()) {
    const Layout::TextureEntry& entry = *entries.textures[id];
    textures[id] = module.variable(
        spv::StorageClassUniformConstant,
        entry.storage ? module.image(entry.kind, true) : module.sampled_image(entry.kind),
        entry.identifier);
    bind(textures[id], entry);
    if (entry.storage)
      module.decorations.add(spv::OpDecorate, textures[id], spv::DecorationNonReadable);
  }
  declare_buffers();
  declare_arrays();
  // After the local arrays, which must come first in their block.
  if (entries.layout.stage == Stage::vertex) declare_per_vertex();
  for (const Layout::Variable& port : layout.outputs)
    outputs.push_back(declare_port(spv::StorageClassOutput, port));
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

void Globals::declare_per_vertex() {
  const Word position = module_.type(function_.outputs[0].type);
  const Word size = module_.type(float_type);
  const Word block = module_.new_id();
  module_.globals.add(spv::OpTypeStruct, block, position, size);
  module_.name(block, "gl_PerVertex");
  module_.decorations.add(spv::OpDecorate, block, spv::DecorationBlock);
  module_.decorations.add(spv::OpMemberDecorate, block, 0, spv::DecorationBuiltIn,
                          spv::BuiltInPosition);
  module_.decorations.add(spv::OpMemberDecorate, block, 1, spv::DecorationBuiltIn,
                          spv::BuiltInPointSize);
  const Word variable =
      interface_.emplace_back(module_.variable(spv::StorageClassOutput, block, ""));
  outputs.push_back(pointer({spv::StorageClassOutput, variable, 0, function_.outputs[0].type}));
  if (function_.has(Op::set_builtin))
    builtins_[raw(Builtin::point_size)] =
        pointer({spv::StorageClassOutput, variable, 1, float_type});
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

Word Globals::builtin(Builtin which) {
  Word& id = builtins_[raw(which)];
  if (id == 0)
    id = declare_builtin(info(which).is_output ? spv::StorageClassOutput : spv::StorageClassInput,
                         info(which).type, name_of(which));
  return id;
}

Word Globals::declare_block() {
  const Layout& layout = entries_.layout;
  const Word block = module_.new_id();
  std::vector<Word> members;
  members.reserve(layout.uniforms.size());
  for (const Layout::UniformEntry& entry : layout.uniforms) {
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
  module_.name(block, layout.block.identifier);
  const Word variable = module_.variable(spv::StorageClassUniform, block, "");
  bind(variable, layout.block);
  return variable;
}

void Globals::declare_uniforms() {
  const Word block = entries_.layout.block.declared && !uniforms.empty() ? declare_block() : 0;
  for (const UniformId id : uniforms.ids()) {
    const Layout::UniformEntry& entry = *entries_.uniforms[id];
    if (block != 0) {
      uniforms[id] = {spv::StorageClassUniform, block,
                      static_cast<std::uint32_t>(&entry - entries_.layout.uniforms.data()),
                      entry.type};
      continue;
    }
    const Word type = module_.type(entry.type);
    const Word variable = module_.variable(
        spv::StorageClassUniformConstant,
        entry.array_size == 0 ? type : module_.array(type, entry.array_size), entry.identifier);
    module_.decorations.add(spv::OpDecorate, variable, spv::DecorationLocation, entry.location);
    uniforms[id] = {spv::StorageClassUniformConstant, variable, {}, entry.type};
  }
}

void Globals::declare_buffers() {
  const bool has_barrier = function_.has(Op::barrier);
  Word blocks[4] = {};
  for (std::size_t i = 0; i < entries_.buffers.size(); ++i) {
    const Type type = vector_type(entries_.buffers[i].scalar);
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
        module_.variable(spv::StorageClassUniform, block, entries_.layout.buffers[i].identifier);
    bind(variable, entries_.layout.buffers[i]);
    // Unlike GLSL, SPIR-V assumes by default that two buffers are not the same.
    if (entries_.buffers.size() > 1)
      module_.decorations.add(spv::OpDecorate, variable, spv::DecorationAliased);
    buffers.push_back({spv::StorageClassUniform, variable, 0, type});
  }
}

void Globals::declare_arrays() {
  for (const ArrayId id : arrays.ids()) {
    const ir::Array& array = function_.arrays[id];
    if (array.storage == ir::Storage::uniform) {
      arrays[id] = uniforms[array.uniform];
      continue;
    }
    const Word type = module_.array(module_.type(array.type), array.size());
    Word initial = 0;
    if (array.storage == ir::Storage::constant) {
      std::vector<Word> elements;
      for (std::size_t i = 0; i < array.size(); ++i)
        elements.push_back(module_.constant(array.element(i)));
      module_.globals.add(spv::OpConstantComposite, type, initial = module_.new_id());
      module_.globals.extend(elements);
    }
    const spv::StorageClass storage = array.is_shared() ? spv::StorageClassWorkgroup
                                      : initial != 0    ? spv::StorageClassPrivate
                                                        : spv::StorageClassFunction;
    arrays[id] = {storage, module_.variable(storage, type, "", initial), {}, array.type};
  }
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
  const Stage stage = entries_.layout.stage;
  Section& entry = module_.entry;
  entry.add(spv::OpEntryPoint, model_of(stage), function);
  entry.extend("main");
  entry.extend(interface_);
  const auto& [x, y, z] = entries_.layout.group_size;
  if (stage == Stage::compute)
    entry.add(spv::OpExecutionMode, function, spv::ExecutionModeLocalSize, x, y, z);
  if (stage == Stage::fragment)
    entry.add(spv::OpExecutionMode, function,
              is_vulkan_ ? spv::ExecutionModeOriginUpperLeft : spv::ExecutionModeOriginLowerLeft);
  if (builtins_[raw(Builtin::frag_depth)] != 0)
    entry.add(spv::OpExecutionMode, function, spv::ExecutionModeDepthReplacing);
}

}  // namespace shale::spirv
