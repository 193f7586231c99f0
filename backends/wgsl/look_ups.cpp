// The calls that read textures, and read and write images. A coordinate that is printed in parts
// here must be one that printer/inlining.cpp keeps in a variable.
#include "support/diagnostics.hpp"
#include "wgsl/expressions.hpp"
#include "wgsl/resources.hpp"

namespace shale::wgsl {

using namespace ir;

namespace {

/// Only a fragment shader can find a level, and elsewhere the first is meant.
const char* sampling_function(Op op, bool is_shadow, Stage stage) {
  if (op == Op::gather) return is_shadow ? "textureGatherCompare" : "textureGather";
  const bool finds_level = op == Op::sample && stage == Stage::fragment;
  if (is_shadow) return finds_level ? "textureSampleCompare" : "textureSampleCompareLevel";
  return finds_level             ? "textureSample"
         : op == Op::sample_bias ? "textureSampleBias"
         : op == Op::sample_grad ? "textureSampleGrad"
                                 : "textureSampleLevel";
}

}  // namespace

void Expressions::axes(Operand vector, unsigned count, std::string_view second) {
  out_ += ", ";
  if (count == 1) append_all(out_, spelled(vector_type(function_.type_of(vector).scalar, 2)), '(');
  operand(vector.swizzled(Swizzle::identity(count)));
  if (count == 1) append_all(out_, ", ", second, ')');
}

void Expressions::sample(ValueId id, const Layout::TextureEntry& entry) {
  const Op op = function_[id].op;
  const Operands in = function_.operands(id);
  const Global& texture = *function_.textures[function_[id].texture()];
  const detail::ImageType type = detail::image_type(entry.kind);
  const auto count = static_cast<unsigned>(type.dimensions);
  const Stage stage = globals_.layout.stage;
  append_all(out_, sampling_function(op, type.is_shadow, stage), '(');
  if (op == Op::gather && !type.is_shadow)
    append_all(out_, function_.constant_of(in[2]).bits[0], ", ");
  append_all(out_, entry.identifier, ", ");
  if (!texture.separate_sampler) append_all(out_, entry.identifier, own_sampler_suffix);
  for (const Layout::SamplerEntry& sampler : globals_.layout.samplers) {
    if (sampler.shale_data == texture.separate_sampler) out_ += sampler.identifier;
  }
  axes(in[1], count, "0.5");
  if (type.is_array) {
    out_ += ", i32(";
    call("round", std::array{in[1].lane(count)});
    out_ += ')';
  }
  if (type.is_shadow) {
    more_arguments(std::array{in[1].lane(in[1].size() - 1)});
  } else if (op == Op::sample_grad) {
    for (const Operand gradient : in.subspan(2)) axes(gradient, count, "0.0");
  } else if (op == Op::sample) {
    if (stage != Stage::fragment) out_ += ", 0.0";
  } else if (op != Op::gather) {
    more_arguments(in.subspan(2));
  }
  if (!function_.is_constant(in[0], 0)) axes(in[0], count, "0");
  out_ += ')';
}

void Expressions::size(ValueId id, const Layout::TextureEntry& entry) {
  const detail::ImageType type = detail::image_type(entry.kind);
  append_all(out_, spelled(function_[id].type), type.is_array ? "(vec3u(" : "(",
             "textureDimensions(", entry.identifier);
  if (!entry.storage && !type.is_multisampled) more_arguments(function_.operands(id));
  out_ += type.dimensions == 1 ? ").x" : ")";
  if (type.is_array)
    append_all(out_, ", textureNumLayers(", entry.identifier,
               type.is_cube && entry.storage ? ") / 6)" : "))");
  out_ += ')';
}

void Expressions::look_up(ValueId id) {
  const Instruction& it = function_[id];
  const Global& texture = *function_.textures[it.texture()];
  const Layout::TextureEntry& entry = *lower::Entries::find(
      globals_.layout.textures, texture.separate_sampler ? *texture.base : texture);
  if (is_sampling(it.op)) return sample(id, entry);
  if (it.op == Op::texture_size) return size(id, entry);
  if (it.op == Op::image_atomic) internal_error("WGSL has no atomics on images");
  const Operands in = function_.operands(id);
  const bool has_layer = detail::is_array(entry.kind) || detail::is_cube(entry.kind);
  append_all(out_, it.op == Op::image_store ? "textureStore(" : "textureLoad(", entry.identifier);
  axes(in[0], has_layer ? 2 : in[0].size(), "0");
  if (has_layer) more_arguments(std::array{in[0].lane(2)});
  more_arguments(in.subspan(1));
  out_ += ')';
}

}  // namespace shale::wgsl
