// The calls that read textures, and read and write images. A coordinate that is printed twice here
// must be one that inlining.cpp keeps in a variable.
#include "glsl/expressions.hpp"
#include "glsl/spellings.hpp"
#include "support/diagnostics.hpp"

namespace shale::glsl {

using namespace ir;

namespace {

/// GLSL 1.20 has a function for each kind of sampler: shadow2D for a sampler2DShadow.
std::string old_look_up_name(TextureKind kind) {
  return concat(detail::is_shadow(kind) ? "shadow" : "texture",
                detail::is_cube(kind) ? "Cube" : concat(detail::dimensions(kind), 'D'));
}

Operand leading_lanes(Operand operand, unsigned count) {
  return operand.swizzled(Swizzle::identity(count));
}

}  // namespace

void Expressions::gather(TextureKind kind, std::string_view texture, Operands in) {
  const bool has_offset = !function_.is_constant(in[0], 0);
  append_all(out_, "textureGather", has_offset ? "Offset(" : "(", texture);
  if (detail::is_shadow(kind)) {
    const unsigned last = in[1].size() - 1;
    more_arguments(std::array{leading_lanes(in[1], last), in[1].lane(last)});
  } else {
    more_arguments(in.subspan(1, 1));
  }
  if (has_offset) more_arguments(in.first(1));
  if (!function_.is_constant(in[2], 0)) more_arguments(in.subspan(2, 1));
  out_ += ')';
}

void Expressions::sample(Op op, TextureKind kind, std::string_view texture, Operands in) {
  const bool has_offset = !function_.is_constant(in[0], 0);
  // An array of shadows has no textureLod, and textureOffset only from GLSL 4.40.
  const bool makes_gradients = kind == TextureKind::shadow2d_array &&
                               (op == Op::sample_lod || (op == Op::sample && has_offset));
  append_all(out_, globals_.has.later_look_ups ? "texture" : old_look_up_name(kind),
             op == Op::sample_grad || makes_gradients ? "Grad"
             : op == Op::sample_lod                   ? "Lod"
                                                      : "",
             has_offset ? "Offset(" : "(", texture);
  more_arguments(in.subspan(1, 1));
  if (!makes_gradients) {
    if (op != Op::sample_bias) more_arguments(in.subspan(2));
  } else if (op == Op::sample && globals_.layout.stage == Stage::fragment) {
    for (const char* derivative : {"dFdx", "dFdy"}) {
      out_ += ", ";
      call(derivative, std::array{leading_lanes(in[1], 2)});
    }
  } else {
    out_ += ", vec2(0.0), vec2(0.0)";
  }
  if (has_offset) more_arguments(in.first(1));
  if (op == Op::sample_bias) more_arguments(in.subspan(2));
  out_ += !globals_.has.later_look_ups && detail::is_shadow(kind) ? ").x" : ")";
}

void Expressions::look_up(ValueId id) {
  const Instruction& it = function_[id];
  const Layout::TextureEntry& entry = globals_.texture(function_, it.texture());
  Operands in = function_.operands(id);
  std::string_view texture = entry.identifier;
  std::string chosen;
  if (entry.array_size > 0) {
    const Operand index = function_.source_of(in.back());
    if (!function_.is_constant(index)) internal_error("a table's index was not made a constant");
    const std::uint32_t number = function_.constant_of(index).bits[0];
    texture = chosen = concat(texture, '[', number < entry.array_size ? number : 0, ']');
    in = in.first(in.size() - 1);
  }
  if (it.op == Op::gather) return gather(entry.kind, texture, in);
  if (is_sampling(it.op)) return sample(it.op, entry.kind, texture, in);
  switch (it.op) {
    case Op::fetch: out_ += "texelFetch"; break;
    case Op::texture_size:
      out_ += entry.storage ? "imageSize" : "textureSize";
      if (entry.storage || detail::image_type(entry.kind).is_multisampled) in = {};
      break;
    case Op::image_load: out_ += "imageLoad"; break;
    case Op::image_store: out_ += "imageStore"; break;
    case Op::image_atomic: append_all(out_, "imageAtomic", atomic_name(it.atomic)); break;
    default: internal_error(concat(info(it.op).name, " was not lowered for GLSL"));
  }
  append_all(out_, '(', texture);
  more_arguments(in);
  out_ += ')';
}

}  // namespace shale::glsl
