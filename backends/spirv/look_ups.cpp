// The instructions that use textures and images.
#include "spirv/instructions.hpp"
#include "support/diagnostics.hpp"

namespace shale::spirv {

using namespace ir;

namespace {

/// Whether a value is plainly the same in every invocation of a draw. `budget` bounds the search.
bool is_same_everywhere(const Function& function, Operand value, int& budget) {
  const Instruction& it = function[value.value];
  if (it.op == Op::constant || it.op == Op::uniform) return true;
  const bool follows_from_operands =
      info(it.op).foldable || (it.op == Op::load && function.arrays[it.array()].is_read_only());
  --budget;
  return follows_from_operands && budget > 0 &&
         std::ranges::all_of(function.operands(value.value), [&](Operand each) {
           return is_same_everywhere(function, each, budget);
         });
}

spv::Op sampling_opcode(Op op, bool compares) {
  if (op == Op::gather) return compares ? spv::OpImageDrefGather : spv::OpImageGather;
  if (op == Op::sample_lod || op == Op::sample_grad)
    return compares ? spv::OpImageSampleDrefExplicitLod : spv::OpImageSampleExplicitLod;
  return compares ? spv::OpImageSampleDrefImplicitLod : spv::OpImageSampleImplicitLod;
}

}  // namespace

Textures::Choice Instructions::choose(Operand index) {
  const Word id = operand(index);
  if (function_.is_constant(index)) return {id};
  module_.require(spv::CapabilitySampledImageArrayDynamicIndexing);
  int budget = 64;
  if (is_same_everywhere(function_, index, budget)) return {id};
  module_.require(spv::CapabilityShaderNonUniform);
  module_.require(spv::CapabilitySampledImageArrayNonUniformIndexing);
  // A copy, as other look-ups may share the index and an id takes a decoration once.
  const Word copy = emit(spv::OpCopyObject, function_.type_of(index), id);
  module_.decorate(copy, spv::DecorationNonUniform);
  return {copy, true};
}

Word Instructions::sample(ValueId id, Operands in, Word sampled_image) {
  const Instruction& it = function_[id];
  const bool compares = detail::is_shadow(function_.textures[it.texture()]->kind);
  // The coordinate, and then what the mask lists.
  std::vector<Word> words;
  for (const Operand read : in.subspan(1, it.op == Op::gather ? 1 : in.size() - 1))
    words.push_back(operand(read));
  // Only a fragment has neighbours to take a level from.
  const Op op = it.op == Op::sample && globals_.stage() != Stage::fragment ? Op::sample_lod : it.op;
  if (op != it.op) words.push_back(module_.constant(float_type, 0));
  Word mask = op == Op::sample_bias   ? spv::ImageOperandsBiasMask
              : op == Op::sample_lod  ? spv::ImageOperandsLodMask
              : op == Op::sample_grad ? spv::ImageOperandsGradMask
                                      : spv::ImageOperandsMaskNone;
  if (!function_.is_constant(in[0], 0)) {
    mask |= spv::ImageOperandsConstOffsetMask;
    words.push_back(operand(in[0]));
  }
  if (mask != 0) words.insert(words.begin() + 1, mask);
  if (compares || op == Op::gather)
    words.insert(words.begin() + 1, operand(compares ? in[1].lane(in[1].size() - 1) : in[2]));
  const Word result = emit(sampling_opcode(op, compares), it.type, sampled_image);
  module_.code.extend(words);
  return result;
}

Word Instructions::look_up(ValueId id) {
  const Instruction& it = function_[id];
  const Global& texture = *function_.textures[it.texture()];
  Textures& textures = globals_.textures;
  Operands in = function_.operands(id);
  Textures::Choice choice;
  if (!texture.extents.empty()) {
    choice = choose(in.back());
    in = in.first(in.size() - 1);
  }
  if (is_sampling(it.op)) return sample(id, in, textures.sampled_image(texture, choice));
  if (it.op == Op::image_atomic) {
    const Word texel = textures.point_at_texel(texture, operand(in[0]));
    return atomic(id, texel, in.subspan(1), operand(in.back()));
  }

  const Layout::TextureEntry& entry = textures.entry(texture);
  const bool is_multisampled = detail::image_type(texture.kind).is_multisampled;
  const Word image = textures.image(texture, choice);
  if (entry.attachment >= 0) {
    if (it.op != Op::fetch)
      fail(function_.site(id), "Vulkan can only read an input attachment at its own fragment");
    const Word here = module_.constant(vector_type(ScalarType::i32, 2), 0);
    return is_multisampled ? emit(spv::OpImageRead, it.type, image, here,
                                  spv::ImageOperandsSampleMask, operand(in[1]))
                           : emit(spv::OpImageRead, it.type, image, here);
  }
  if (it.op == Op::texture_size) {
    module_.require(spv::CapabilityImageQuery);
    return entry.storage || is_multisampled
               ? emit(spv::OpImageQuerySize, it.type, image)
               : emit(spv::OpImageQuerySizeLod, it.type, image, operand(in[0]));
  }
  const Word position = operand(in[0]);
  switch (it.op) {
    case Op::image_load: return emit(spv::OpImageRead, it.type, image, position);
    case Op::image_store:
      module_.code.add(spv::OpImageWrite, image, position, operand(in[1]));
      return 0;
    case Op::fetch:
      return emit(spv::OpImageFetch, it.type, image, position,
                  is_multisampled ? spv::ImageOperandsSampleMask : spv::ImageOperandsLodMask,
                  operand(in[1]));
    default: internal_error(concat(info(it.op).name, " was not lowered for SPIR-V"));
  }
}

}  // namespace shale::spirv
