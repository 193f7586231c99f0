// The host can change a sampler at any time, so the slope of a look-up is measured through it.
// Whatever the filter and the wrap, a look-up is linear along an axis within each half of a texel,
// and within each half of a level. Two taps inside that half therefore give its exact slope.
#include "diff/rules.hpp"

namespace shale::diff {
namespace {

using namespace ir;

class Slopes {
 public:
  explicit Slopes(const Point& point)
      : point_(point),
        texture_(*point.builder.function().textures[point.operation.texture()]),
        axes_(static_cast<unsigned>(detail::dimensions(texture_.kind))),
        tap_(point.operation),
        operands_(point.operands.begin(), point.operands.end()),
        coordinate_(point.operands[1]) {}

  Linear run() {
    Linear total;
    if (tap_.op == Op::sample_lod && !point_.changes[2][0].is_zero()) total = along_levels();
    for (std::size_t i = 2; tap_.op != Op::sample_lod && i < point_.changes.size(); ++i) {
      if (!point_.changes[i][0].is_zero()) point_.refuse("a look-up's bias or gradient");
    }
    const Linear change = point_.changes[1][0].swizzled(Swizzle::identity(axes_));
    if (change.is_zero()) return total;
    if (tap_.op == Op::sample || tap_.op == Op::sample_bias) hold_level();
    const Term at = coordinate_.with(Operand(coordinate_).swizzled(Swizzle::identity(axes_)));
    if (detail::is_cube(texture_.kind)) return total + across_face(at, change);
    const Term size = texels();
    for (unsigned axis = 0; axis < axes_; ++axis) {
      const auto look_up_at = [&](Term position) { return tap_with(axis, position / size[axis]); };
      total = total + change[axis] * (slope(at[axis] * size[axis], look_up_at) * size[axis]);
    }
    return total;
  }

 private:
  /// The taps are at eighths, which a GPU's eight bits of fraction hold exactly.
  template <class Tap>
  static Term slope(Term position, const Tap& tap) {
    const Term half = (position * 2)(Op::floor) * 0.5;
    const Term low = tap(half + 0.125);
    return (tap(half + 0.375) - low) * 4;
  }

  Term tap(const std::vector<Operand>& operands) const {
    return coordinate_.with(point_.builder.emit(tap_, operands));
  }

  Term tap_with(unsigned axis, Term position) const {
    Operand lanes[4];
    for (unsigned lane = 0; lane < coordinate_.size(); ++lane)
      lanes[lane] = lane == axis ? position : coordinate_[lane];
    std::vector<Operand> moved = operands_;
    moved[1] = point_.builder.vector({lanes, coordinate_.size()});
    return tap(moved);
  }

  [[nodiscard]] Term texels() const {
    std::vector<Operand> operands{point_.builder.function().constant(int_type, 0)};
    if (!texture_.extents.empty()) operands.push_back(operands_.back());
    const Type type =
        vector_type(ScalarType::i32, static_cast<unsigned>(detail::size_lanes(texture_.kind)));
    return coordinate_.with(point_.builder.emit({Op::texture_size, type, tap_.index}, operands))
        .as(ScalarType::f32);
  }

  [[nodiscard]] Linear along_levels() const {
    return point_.changes[2][0] * slope(point_.operands[2], [&](Term level) {
             std::vector<Operand> moved = operands_;
             moved[2] = level;
             return tap(moved);
           });
  }

  /// The taps must read the level that the look-up itself does, not find their own.
  void hold_level() {
    const Operand at = Operand(coordinate_).swizzled(Swizzle::identity(axes_));
    std::vector<Operand> held{operands_[0], operands_[1]};
    for (const Op op : {Op::level_ddx, Op::level_ddy}) {
      const Term step =
          coordinate_.with(point_.builder.emit({op, vector_type(ScalarType::f32, axes_)}, {at}));
      held.push_back(tap_.op == Op::sample_bias ? step * step.with(operands_[2])(Op::exp2) : step);
    }
    if (!texture_.extents.empty()) held.push_back(operands_.back());
    operands_ = std::move(held);
    tap_.op = Op::sample_grad;
  }

  /// Over its longest component, the other two of a direction run from -1 to 1 across a face.
  [[nodiscard]] Linear across_face(Term way, Linear change) const {
    const Term extent = way(Op::abs);
    const Term is_z = extent[2] >= extent[0](Op::max, extent[1]),
               is_y = !is_z && extent[1] >= extent[0];
    const Term is_longest[] = {!is_z && !is_y, is_y, is_z};
    const Term longest = is_z.select(way[2], is_y.select(way[1], way[0])), depth = longest(Op::abs);
    const Linear growth =
        choose(is_z, change[2], choose(is_y, change[1], change[0])) * (way.number(1) / longest);
    const Term per_unit = texels()[0] * 0.5 / depth;
    Linear total;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const auto look_up_at = [&](Term position) {
        return tap_with(axis, position / per_unit - depth);
      };
      const Term along = slope((way[axis] + depth) * per_unit, look_up_at) * per_unit;
      total = total + choose(is_longest[axis], {}, change[axis] - growth * way[axis]) * along;
    }
    return total;
  }

  const Point& point_;
  const Global& texture_;
  unsigned axes_;
  Operation tap_;
  std::vector<Operand> operands_;
  Term coordinate_;
};

}  // namespace

Linear apply_texture_rule(const Point& point) { return Slopes(point).run(); }

}  // namespace shale::diff
