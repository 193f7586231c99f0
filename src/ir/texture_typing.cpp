// The types that operations on textures and images take and give.
#include <algorithm>

#include "ir/verify.hpp"

namespace shale::ir {
namespace {

class TextureChecker {
 public:
  TextureChecker(const Function& function, ValueId id)
      : function_(function),
        id_(id),
        it_(function[id]),
        count_(it_.operand_count),
        result_(it_.type) {}

  [[nodiscard]] bool has_valid_offset(TextureKind kind) const {
    const Operand offset = function_.operand(id_, 0);
    if (!function_.is_constant(offset) || type(0) != ints(detail::dimensions(kind))) return false;
    const Constant texels = function_.constant_of(offset);
    const int limit = detail::is_cube(kind) ? 0 : 7;
    return std::all_of(texels.bits, texels.bits + texels.type.rows, [&](std::uint32_t bits) {
      const auto texel = from_bits<std::int32_t>(bits);
      return texel <= limit && texel >= (limit == 0 ? 0 : -8);
    });
  }

  [[nodiscard]] bool texture() const {
    const TextureKind kind = function_.textures[it_.texture()]->kind;
    const int dimensions = detail::dimensions(kind);
    if (it_.op == Op::texture_size) {
      return type(0) == int_type && result_ == ints(detail::is_cube(kind) ? 2 : dimensions);
    }
    if (it_.op == Op::image_store) {
      return kind == TextureKind::d2 && result_ == no_type && type(0) == ints(2) &&
             type(1) == floats(4);
    }
    if (result_ != floats(detail::is_shadow(kind) ? 1 : 4)) return false;
    if (it_.op == Op::fetch) {
      return detail::has_texels(kind) && type(0) == ints(dimensions) && type(1) == int_type;
    }
    return has_valid_offset(kind) && type(1) == floats(detail::coordinate_lanes(kind)) &&
           all_are(floats(it_.op == Op::sample_grad ? dimensions : 1), 2);
  }

 private:
  static Type floats(int lanes) {
    return vector_type(ScalarType::f32, static_cast<unsigned>(lanes));
  }
  static Type ints(int lanes) { return vector_type(ScalarType::i32, static_cast<unsigned>(lanes)); }
  [[nodiscard]] Type type(unsigned i) const { return function_.type_of(function_.operand(id_, i)); }
  [[nodiscard]] bool all_are(Type wanted, unsigned first) const {
    for (unsigned i = first; i < count_; ++i) {
      if (type(i) != wanted) return false;
    }
    return true;
  }

  const Function& function_;
  ValueId id_;
  const Instruction& it_;
  unsigned count_;
  Type result_;
};

}  // namespace

bool is_well_typed_on_texture(const Function& function, ValueId id) {
  const Instruction& it = function[id];
  return function.textures.contains(it.texture()) &&
         static_cast<int>(it.operand_count) == info(it.op).operand_count &&
         TextureChecker(function, id).texture();
}

}  // namespace shale::ir
