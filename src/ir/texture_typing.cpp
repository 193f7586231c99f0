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
        texture_(*function.textures[it_.texture()]),
        kind_(texture_.kind),
        count_(own_operands(it_)),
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

  [[nodiscard]] bool is_well_typed() const {
    const bool is_table = !texture_.extents.empty();
    if (it_.operand_count != count_ + (is_table ? 1 : 0)) return false;
    if (is_table && type(count_) != int_type) return false;
    if (it_.op == Op::texture_size)
      return !texture_.attachment && type(0) == int_type &&
             result_ == ints(detail::size_lanes(kind_));
    if (info(it_.op).space == Space::image) return !is_table && accesses_image();
    if (texture_.is_image) return false;
    if (it_.op == Op::fetch) {
      return detail::has_texels(kind_) && result_ == texel(4) && type(0) == position() &&
             type(1) == int_type;
    }
    return samples();
  }

 private:
  [[nodiscard]] bool accesses_image() const {
    const bool is_plain_2d = kind_ == TextureKind::d2 && !texture_.base && !texture_.attachment;
    if (type(0) != position()) return false;
    if (it_.op == Op::image_store)
      return (texture_.is_image || is_plain_2d) && result_ == no_type && type(1) == texel(4);
    if (!texture_.is_image) return false;
    if (it_.op == Op::image_load) return result_ == texel(4);
    return has_atomics(texture_.format) && result_ == texel(1) && all_are(result_, 1);
  }

  [[nodiscard]] bool samples() const {
    const detail::ImageType image = detail::image_type(kind_);
    if (image.is_multisampled || texture_.attachment || !has_valid_offset(kind_) ||
        type(1) != floats(detail::coordinate_lanes(kind_))) {
      return false;
    }
    if (it_.op != Op::gather) {
      return result_ == texel(image.is_shadow ? 1 : 4) &&
             all_are(floats(it_.op == Op::sample_grad ? image.dimensions : 1), 2);
    }
    const Operand channel = function_.operand(id_, 2);
    return (image.dimensions == 2 || image.is_cube) && result_ == texel(4) && type(2) == int_type &&
           function_.is_constant(channel) &&
           function_.constant_of(channel).bits[0] < (image.is_shadow ? 1U : 4U);
  }

  static unsigned own_operands(const Instruction& it) {
    if (it.op == Op::image_atomic) return it.atomic == Atomic::compare_swap ? 3 : 2;
    return static_cast<unsigned>(info(it.op).operand_count);
  }
  [[nodiscard]] Type texel(unsigned lanes) const {
    return vector_type(detail::image_type(kind_).scalar, lanes);
  }
  [[nodiscard]] Type position() const { return ints(detail::position_lanes(kind_)); }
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
  const Global& texture_;
  TextureKind kind_;
  /// Without a table's index.
  unsigned count_;
  Type result_;
};

}  // namespace

bool is_well_typed_on_texture(const Function& function, ValueId id) {
  const Instruction& it = function[id];
  return function.textures.contains(it.texture()) && TextureChecker(function, id).is_well_typed();
}

}  // namespace shale::ir
