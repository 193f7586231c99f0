#include "eval/sampler.hpp"

#include <algorithm>
#include <cmath>

#include "eval/arithmetic.hpp"
#include "eval/texels.hpp"

namespace shale::eval {
namespace {

using ir::Constant;
using Level = detail::TextureData::Level;
using Pixel = Image::Pixel;
using Point = std::array<float, 3>;
using Position = std::array<int, 3>;

Point point_of(const Constant& numbers, int dimensions) {
  Point point{};
  for (unsigned i = 0; i < static_cast<unsigned>(dimensions); ++i) point[i] = numbers.as_float(i);
  return point;
}

Position size_of(const Level& level) {
  return {level[0].width(), level[0].height(), static_cast<int>(level.size())};
}

void add_scaled(Pixel& sum, const Pixel& texel, float weight) {
  for (std::size_t c = 0; c < 4; ++c) sum[c] += texel[c] * weight;
}

/// The axes of a cube's face: where it faces, and where its s and t grow.
struct Face {
  Point major, s, t;
};
constexpr Face faces[6] = {
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}};

float dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

std::size_t face_of(const Point& direction) {
  std::size_t axis = std::fabs(direction[1]) >= std::fabs(direction[0]) ? 1 : 0;
  if (std::fabs(direction[2]) >= std::fabs(direction[axis])) axis = 2;
  return 2 * axis + (direction[axis] < 0 ? 1 : 0);
}

Point on_face(std::size_t face, const Point& direction) {
  const float depth = dot(faces[face].major, direction);
  return {(dot(faces[face].s, direction) / depth + 1) / 2,
          (dot(faces[face].t, direction) / depth + 1) / 2, 0};
}

Point gradient_on_face(std::size_t face, const Point& direction, const Point& gradient) {
  const float depth = dot(faces[face].major, direction);
  const auto along = [&](const Point& axis) {
    return (dot(axis, gradient) - dot(axis, direction) * dot(faces[face].major, gradient) / depth) /
           (2 * depth);
  };
  return {along(faces[face].s), along(faces[face].t), 0};
}

int floor_to_int(float x) {
  return std::isnan(x) ? 0 : static_cast<int>(std::clamp(std::floor(x), -1e9F, 1e9F));
}

int wrapped(int position, int size, Wrap wrap) {
  if (wrap == Wrap::clamp) return std::clamp(position, 0, size - 1);
  const int period = wrap == Wrap::mirror ? 2 * size : size;
  const int phase = (position % period + period) % period;
  return phase < size ? phase : period - 1 - phase;
}

class Sampling {
 public:
  Sampling(const Texels& texels, const Constant& offset, const Constant& coordinate)
      : texture_(texels.holder),
        sampler_(texels.sampler),
        levels_(texels.levels),
        level_count_(texels.level_count),
        is_cube_(detail::is_cube(texture_.kind)),
        axes_(is_cube_ ? 2 : static_cast<std::size_t>(detail::dimensions(texture_.kind))),
        direction_(point_of(coordinate, detail::dimensions(texture_.kind))),
        face_(is_cube_ ? face_of(direction_) : 0),
        point_(is_cube_ ? on_face(face_, direction_) : direction_),
        reference_(coordinate.as_float(coordinate.type.rows - 1U)) {
    for (unsigned i = 0; i < axes_; ++i) offset_[i] = offset.as_int(i);
    if (!detail::is_array(texture_.kind)) return;
    const int stride = is_cube_ ? 6 : 1;
    const float layer =
        coordinate.as_float(static_cast<unsigned>(detail::dimensions(texture_.kind)));
    const int first = stride * std::clamp(floor_to_int(std::nearbyint(layer)), 0,
                                          texture_.layer_count / stride - 1);
    first_layer_ = static_cast<std::size_t>(first);
  }

  [[nodiscard]] float level_for(const Constant& dx, const Constant& dy) const {
    const Position size = size_of(levels_[0]);
    float longest = 0;
    for (const Constant* derivative : {&dx, &dy}) {
      Point step = point_of(*derivative, detail::dimensions(texture_.kind));
      if (is_cube_) step = gradient_on_face(face_, direction_, step);
      for (std::size_t i = 0; i < 3; ++i) step[i] *= static_cast<float>(size[i]);
      longest = std::max(longest, dot(step, step));
    }
    return std::log2(longest) / 2;
  }

  [[nodiscard]] float level_read(ir::Op op, const Constant* operands, const Constant* dx,
                                 const Constant* dy) const {
    if (!sampler_.mipmaps) return 0;
    const float bias = op == ir::Op::sample_bias ? operands[2].as_float(0) : 0;
    const float asked = op == ir::Op::sample_lod    ? operands[2].as_float(0)
                        : op == ir::Op::sample_grad ? level_for(operands[2], operands[3])
                        : dx == nullptr             ? 0
                                                    : level_for(*dx, *dy) + bias;
    const float level = asked > 0 ? std::min(asked, static_cast<float>(level_count_ - 1)) : 0;
    return sampler_.filter == Filter::nearest ? std::max(std::ceil(level + 0.5F) - 1, 0.0F) : level;
  }

  [[nodiscard]] Pixel at_level(float level) const {
    const auto finer = static_cast<std::size_t>(level);
    const float weight = level - static_cast<float>(finer);
    if (weight == 0) return filtered(levels_[finer]);
    Pixel sum{};
    add_scaled(sum, filtered(levels_[finer]), 1 - weight);
    add_scaled(sum, filtered(levels_[finer + 1]), weight);
    return sum;
  }

  [[nodiscard]] Pixel gathered(std::size_t channel) const {
    const Level& level = levels_[0];
    const auto [x, y, z] = first_texel(level, true).first;
    return {texel(level, {x, y + 1, z})[channel], texel(level, {x + 1, y + 1, z})[channel],
            texel(level, {x + 1, y, z})[channel], texel(level, {x, y, z})[channel]};
  }

 private:
  /// The lowest of the texels that are read, and the weight of the next along each axis.
  [[nodiscard]] std::pair<Position, Point> first_texel(const Level& level, bool is_linear) const {
    const Position size = size_of(level);
    Position first{};
    Point fraction{};
    for (std::size_t i = 0; i < axes_; ++i) {
      const float x = point_[i] * static_cast<float>(size[i]) - (is_linear ? 0.5F : 0.0F);
      first[i] = floor_to_int(x) + offset_[i];
      fraction[i] = x - std::floor(x);
      if (is_cube_) first[i] = std::clamp(first[i], is_linear ? -1 : 0, size[i] - 1);
    }
    return {first, fraction};
  }

  [[nodiscard]] Pixel filtered(const Level& level) const {
    const bool is_linear = sampler_.filter == Filter::linear;
    const auto [first, fraction] = first_texel(level, is_linear);
    if (!is_linear) return texel(level, first);
    Pixel sum{};
    for (unsigned corner = 0; corner < 1U << axes_; ++corner) {
      Position position = first;
      float weight = 1;
      for (std::size_t i = 0; i < axes_; ++i) {
        const bool is_far = (corner >> i & 1U) != 0;
        position[i] += is_far ? 1 : 0;
        weight *= is_far ? fraction[i] : 1 - fraction[i];
      }
      add_scaled(sum, texel(level, position), weight);
    }
    return sum;
  }

  [[nodiscard]] Pixel texel(const Level& level, Position at) const {
    if (is_cube_) return cube_texel(level, at[0], at[1]);
    const Position size = size_of(level);
    const Wrap wraps[] = {sampler_.wrap, sampler_.wrap_y.value_or(sampler_.wrap),
                          sampler_.wrap_z.value_or(sampler_.wrap)};
    for (std::size_t i = 0; i < 3; ++i) at[i] = wrapped(at[i], size[i], wraps[i]);
    return compared(level[first_layer_ + static_cast<std::size_t>(at[2])].at(at[0], at[1]));
  }

  /// A texel off an edge comes from the next face, and one off a corner is the mean of three.
  [[nodiscard]] Pixel cube_texel(const Level& level, int x, int y) const {
    const int size = level[0].width();
    const int inner_x = std::clamp(x, 0, size - 1);
    const int inner_y = std::clamp(y, 0, size - 1);
    if (x == inner_x && y == inner_y) return compared(level[first_layer_ + face_].at(x, y));
    if (x != inner_x && y != inner_y) {
      Pixel sum{};
      for (const auto& [u, v] : {std::pair{inner_x, y}, {x, inner_y}, {inner_x, inner_y}}) {
        add_scaled(sum, cube_texel(level, u, v), 1.0F / 3);
      }
      return sum;
    }
    const auto scale = static_cast<float>(size);
    Point direction = faces[face_].major;
    for (std::size_t i = 0; i < 3; ++i) {
      direction[i] += faces[face_].s[i] * (static_cast<float>(2 * x + 1) / scale - 1) +
                      faces[face_].t[i] * (static_cast<float>(2 * y + 1) / scale - 1);
    }
    const std::size_t face = face_of(direction);
    const Point point = on_face(face, direction);
    return compared(
        level[first_layer_ + face].at(wrapped(floor_to_int(point[0] * scale), size, Wrap::clamp),
                                      wrapped(floor_to_int(point[1] * scale), size, Wrap::clamp)));
  }

  [[nodiscard]] Pixel compared(const Pixel& stored) const {
    if (!detail::is_shadow(texture_.kind)) return stored;
    // OpenGL clamps a depth as it is uploaded.
    return {reference_ <= std::clamp(stored[0], 0.0F, 1.0F) ? 1.0F : 0.0F, 0, 0, 0};
  }

  const detail::TextureData& texture_;
  Sampler sampler_;
  const std::vector<Level>& levels_;
  int level_count_;
  bool is_cube_;
  std::size_t axes_;
  Point direction_;
  std::size_t face_;
  Point point_;
  float reference_;
  Position offset_{};
  std::size_t first_layer_ = 0;
};

/// The position of a texel of `level`, or none if it is outside.
std::optional<Position> inside(const Level& level, const Constant& position) {
  Position at{};
  for (unsigned i = 0; i < position.type.rows; ++i) {
    at[i] = position.as_int(i);
    if (at[i] < 0 || at[i] >= size_of(level)[i]) return std::nullopt;
  }
  return at;
}

Pixel fetch(const Texels& texels, const Constant& position, int level_or_sample) {
  const bool has_samples = detail::image_type(texels.holder.kind).is_multisampled;
  const int count = has_samples ? static_cast<int>(texels.levels[0].size()) : texels.level_count;
  if (level_or_sample < 0 || level_or_sample >= count) return {};
  const auto number = static_cast<std::size_t>(level_or_sample);
  const Level& level = texels.levels[has_samples ? 0 : number];
  const std::optional<Position> at = inside(level, position);
  if (!at) return {};
  return level[has_samples ? number : static_cast<std::size_t>((*at)[2])].at((*at)[0], (*at)[1]);
}

Constant size_asked(const detail::TextureData& view, const detail::TextureData& holder,
                    ir::Type type, int level) {
  const bool has_one_level = view.is_image || detail::image_type(view.kind).is_multisampled;
  Position size = holder.size_at(has_one_level ? view.level : level);
  if (detail::is_cube(view.kind)) size[2] /= 6;
  Constant result{type, {}};
  for (unsigned i = 0; i < type.rows; ++i) result.bits[i] = ir::to_bits(size[i]);
  return result;
}

detail::TextureData& holder_of(detail::TextureData& texture, std::uint32_t index) {
  return texture.extents.empty() ? texture.holder() : texture.element(index);
}

}  // namespace

Texels::Texels(detail::TextureData& named, std::uint32_t index)
    : Texels(named, holder_of(named, index)) {}
Texels::Texels(detail::TextureData& named, detail::TextureData& its_holder)
    : view(named),
      holder(its_holder),
      sampler(named.sampler_for(holder)),
      levels(its_holder.levels()),
      level_count(holder.level_count()) {}

float level_read(const Texels& texels, ir::Op op, const Constant* operands, const Constant* dx,
                 const Constant* dy) {
  return Sampling(texels, operands[0], operands[1]).level_read(op, operands, dx, dy);
}

Constant look_up(const Texels& texels, const ir::Operation& operation, const Constant* operands,
                 const Constant* dx, const Constant* dy) {
  const ir::Op op = operation.op;
  if (op == ir::Op::texture_size)
    return size_asked(texels.view, texels.holder, operation.type, operands[0].as_int(0));
  Pixel texel;
  if (ir::is_sampling(op)) {
    const Sampling sampling(texels, operands[0], operands[1]);
    texel = op == ir::Op::gather ? sampling.gathered(operands[2].bits[0] & 3U)
                                 : sampling.at_level(sampling.level_read(op, operands, dx, dy));
  } else {
    texel = fetch(texels, operands[0],
                  op == ir::Op::image_load ? texels.view.level : operands[1].as_int(0));
  }
  Constant result{operation.type, {}};
  for (unsigned i = 0; i < result.type.rows; ++i) result.bits[i] = ir::to_bits(texel[i]);
  return result;
}

Constant look_up(detail::TextureData& texture, const ir::Operation& operation,
                 const Constant* operands, const Constant* dx, const Constant* dy) {
  const std::uint32_t index =
      texture.extents.empty() ? 0 : operands[ir::info(operation.op).operand_count].bits[0];
  if (!texture.extents.empty() && index >= texture.extents[0]) return {operation.type, {}};
  detail::TextureData& holder = holder_of(texture, index);
  // A size must not fetch the texels from a device.
  if (operation.op == ir::Op::texture_size)
    return size_asked(texture, holder, operation.type, operands[0].as_int(0));
  std::unique_lock lock(holder.mutex, std::defer_lock);
  if (!ir::is_sampling(operation.op)) lock.lock();
  return look_up(Texels(texture, holder), operation, operands, dx, dy);
}

Constant write_image(detail::TextureData& image, const ir::Operation& operation,
                     const Constant* operands) {
  Constant old{operation.type, {}};
  detail::TextureData& holder = image.holder();
  const std::lock_guard lock(holder.mutex);
  if (image.level > 0 && image.level >= holder.level_count()) return old;
  Level& level = holder.level_to_write(image.level);
  const std::optional<Position> at = inside(level, operands[0]);
  if (!at) return old;
  Pixel& pixel = level[static_cast<std::size_t>((*at)[2])].at((*at)[0], (*at)[1]);
  if (operation.op == ir::Op::image_store) {
    for (unsigned c = 0; c < 4; ++c) pixel[c] = operands[1].as_float(c);
    pixel = rounded_texel(ir::info(holder.format), pixel);
  } else {
    const Constant& last = operands[operation.atomic == ir::Atomic::compare_swap ? 2 : 1];
    old.bits[0] = ir::to_bits(pixel[0]);
    pixel[0] = ir::from_bits<float>(apply_atomic(operation.atomic, operation.type.scalar,
                                                 old.bits[0], operands[1].bits[0], last.bits[0]));
  }
  holder.host_wrote();
  return old;
}

}  // namespace shale::eval
