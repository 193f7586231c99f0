// to_hlsl, and the rule for registers.
#include "cross/hlsl.hpp"

#include "cross/compiler.hpp"
#include "support/diagnostics.hpp"

namespace shale {
namespace translator {
namespace {

/// What has no bind point is in this space, and each table has one of its own above it.
constexpr int extra_space = 999, spaces_for_set = 1000;
constexpr int push_constants_register = 0, group_count_register = 1, draw_offsets_register = 2;

/// It depends on what was declared, and never on what this permutation does with it.
Binding::Bank register_bank(const Resource& resource) {
  switch (resource.binding.kind) {
    case Binding::Kind::buffer: return resource.is_const ? Binding::Bank::t : Binding::Bank::u;
    case Binding::Kind::texture: return Binding::Bank::t;
    case Binding::Kind::image: return Binding::Bank::u;
    case Binding::Kind::sampler: return Binding::Bank::s;
    default: return Binding::Bank::b;
  }
}

Binding register_for(const Resource& resource) {
  Binding it = resource.binding;
  it.bank = register_bank(resource);
  it.index = it.slot;
  it.space = it.set;
  if (it.set >= extra_space || (resource.is_table && it.slot >= spaces_for_set)) {
    throw Error(concat(in_quotes(it.name), " is bound at set ", it.set, ", slot ", it.slot,
                       ". In HLSL a set must be below 999, and a table's slot below 1000."));
  }
  if (it.kind == Binding::Kind::push_constants) {
    it.index = push_constants_register;
    it.space = extra_space;
  } else if (resource.is_table) {
    // Its textures take a register each, and would run into the slots after it.
    it.index = 0;
    it.space = spaces_for_set * (it.set + 1) + it.slot;
  }
  return it;
}

std::vector<Binding> assign_registers(Source& source) {
  Module& module = source.module;
  std::vector<Binding> bindings;
  for (const Resource& resource : source.resources) {
    Binding it = bindings.emplace_back(register_for(resource));
    module.decorate(resource.variable, SpvDecorationDescriptorSet, {static_cast<Word>(it.space)});
    module.decorate(resource.variable, SpvDecorationBinding, {static_cast<Word>(it.index)});
    if (it.kind == Binding::Kind::buffer && !resource.is_const) {
      module.undecorate(module.global(module.type_of(resource.variable)).words[2],
                        SpvDecorationNonWritable);
    }
    if (!resource.has_own_sampler) continue;
    it.kind = Binding::Kind::sampler;
    it.bank = Binding::Bank::s;
    bindings.push_back(it);
  }
  return bindings;
}

Binding extra_register(const char* name, Binding::Kind kind, int index) {
  return {.name = name, .kind = kind, .index = index, .space = extra_space};
}

/// SPIRV-Cross wants each size to be a constant itself, and not a cast of one.
void uncast_group_size(Module& module) {
  const Word size = module.decorated(SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize);
  if (size == 0) return;
  Instruction sizes = module.global(size);
  for (Word& axis : std::span(sizes.words).subspan(2)) {
    if (module.global(axis).op == SpvOpSpecConstantOp) axis = module.global(axis).words[3];
  }
  module.declare(sizes);
}

Translation translate_to_hlsl(Source source, const HlslOptions& options) {
  Module& module = source.module;
  Translation result{Translation::Language::hlsl, "",           "main", 0,
                     assign_registers(source),    source.layout};
  clamp_constant_indices(module);
  keep_block_bytes(source);
  keep_meaning(module);
  uncast_group_size(module);
  choose_identifiers(module);
  // These two add names of their own, which choose_identifiers has kept free.
  const HlslOperations operations(source);
  prepare_signatures(source);
  result.version = operations.shader_model;

  Compiler compiler(module, SPVC_BACKEND_HLSL);
  // Below 6.2, the text is the same for each model that has the operations.
  compiler.set(SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, 61);
  compiler.set(SPVC_COMPILER_OPTION_HLSL_POINT_SIZE_COMPAT, 1);
  compiler.set(SPVC_COMPILER_OPTION_HLSL_FLATTEN_MATRIX_VERTEX_INPUT_SEMANTICS, 1);
  compiler.set(SPVC_COMPILER_OPTION_HLSL_SUPPORT_NONZERO_BASE_VERTEX_BASE_INSTANCE,
               options.draw_offsets ? 1 : 0);
  if (const Word counts = spvc_compiler_hlsl_remap_num_workgroups_builtin(compiler.handle())) {
    spvc_compiler_set_decoration(compiler.handle(), counts, SpvDecorationDescriptorSet,
                                 extra_space);
    spvc_compiler_set_decoration(compiler.handle(), counts, SpvDecorationBinding,
                                 group_count_register);
    result.bindings.push_back(
        extra_register("group_count", Binding::Kind::group_count, group_count_register));
  }
  result.text = compiler.compile();

  // The C interface cannot give this block a register.
  constexpr std::string_view offsets = "cbuffer SPIRV_Cross_VertexInfo";
  if (const std::size_t at = result.text.find(offsets); at != std::string::npos) {
    result.text.insert(at + offsets.size(),
                       concat(" : register(b", draw_offsets_register, ", space", extra_space, ')'));
    result.bindings.push_back(
        extra_register("draw_offsets", Binding::Kind::draw_offsets, draw_offsets_register));
  }
  operations.finish(result.text);
  finish_signatures(result.text, source.layout);
  return result;
}

}  // namespace
}  // namespace translator

Translation to_hlsl(const Shader& shader, const HlslOptions& options, CallSite site) try {
  return translator::translate_to_hlsl({shader, "to_hlsl"}, options);
} catch (...) {
  rethrow_at(site);
}

}  // namespace shale
