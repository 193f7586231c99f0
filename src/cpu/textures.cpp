// Look-ups and images. Those of plain 2D textures are filtered in vectors.
#include <cmath>

#include "cpu/lanes/filtering.hpp"
#include "cpu/machine.hpp"
#include "cpu/routines.hpp"

namespace shale::cpu {
namespace {

using ir::Constant;
using ir::Op;

/// The changes of an implicit look-up's coordinate, along x and y.
struct Steps {
  Steps(const Request& request, const Machine& machine)
      : type(request.function->type_of(request.function->operand(request.id, 1))) {
    const unsigned first = request.function->operand(request.id, 0).size();
    for (unsigned i = 0; i < 2U * type.rows; ++i)
      differences(machine, request.reads[first + i / 2], 1 + i % 2, false, bits[i % 2][i / 2]);
  }
  [[nodiscard]] Constant along(unsigned axis, unsigned lane) const {
    Constant step{type, {}};
    for (unsigned i = 0; i < type.rows; ++i) step.bits[i] = bits[axis][i][lane];
    return step;
  }
  ir::Type type;
  std::uint32_t bits[2][4][batch_size]{};
};

bool has_implicit_level(const Request& request, const Machine& machine) {
  return info(request.instruction().op).effect == ir::Effect::convergent &&
         machine.run.code.stage == Stage::fragment;
}

/// Calls `visit(lane, operands, dx, dy)`.
template <class Visit>
void for_each_look_up(const Request& request, const Machine& machine, Mask lanes, bool needs_steps,
                      const Visit& visit) {
  std::optional<Steps> steps;
  if (needs_steps && has_implicit_level(request, machine)) steps.emplace(request, machine);
  for_each_lane(lanes, [&](unsigned lane) {
    Constant operands[5];
    machine.read_operands(request, lane, operands);
    if (!steps) return visit(lane, operands, nullptr, nullptr);
    const Constant dx = steps->along(0, lane), dy = steps->along(1, lane);
    visit(lane, operands, &dx, &dy);
  });
}

class PlainLookUp {
 public:
  PlainLookUp(const Request& request, const Machine& machine, const eval::Texels& texels)
      : request_(request), machine_(machine), texels_(texels) {
    const auto floats = [&](Register number) { return reinterpret_cast<float*>(machine[number]); };
    std::ranges::transform(request.writes, channels_, floats);
    job_.u = floats(request.reads[2]);
    job_.v = floats(request.reads[3]);
    for (unsigned axis = 0; axis < 2; ++axis)
      job_.offset[axis] = ir::from_bits<int>(machine[request.reads[axis]][0]);
    job_.wrap[0] = texels.sampler.wrap;
    job_.wrap[1] = texels.sampler.wrap_y.value_or(texels.sampler.wrap);
    job_.filter = texels.sampler.filter;
    job_.lanes = machine.active;
  }

  bool run() {
    job_.lane_mask = texels_.sampler.mipmaps ? ~std::size_t{0} : 0;
    const Image& largest = texels_.levels[0][0];
    const unsigned count = texels_.sampler.mipmaps ? batch_size : widest_vector;
    std::fill_n(job_.width, count, static_cast<float>(largest.width()));
    std::fill_n(job_.height, count, static_cast<float>(largest.height()));
    job_.texels[0] = largest.data()->data();
    return texels_.sampler.mipmaps ? run_between_levels() : filter_level(job_, channels_);
  }

 private:
  void aim(unsigned lane, float level) {
    const Image& image = texels_.levels[static_cast<std::size_t>(level)][0];
    job_.width[lane] = static_cast<float>(image.width());
    job_.height[lane] = static_cast<float>(image.height());
    job_.texels[lane] = image.data()->data();
  }

  bool run_between_levels() {
    float levels[batch_size];
    Mask blends = 0;
    for_each_look_up(
        request_, machine_, job_.lanes, true,
        [&](unsigned lane, const Constant* operands, const Constant* dx, const Constant* dy) {
          aim(lane, levels[lane] =
                        eval::level_read(texels_, request_.instruction().op, operands, dx, dy));
          blends |= Mask{levels[lane] != std::floor(levels[lane])} << lane;
        });
    if (!filter_level(job_, channels_)) return false;
    if (blends == 0) return true;
    for_each_lane(job_.lanes = blends, [&](unsigned lane) { aim(lane, std::ceil(levels[lane])); });
    alignas(64) float coarser[4][batch_size];
    if (!filter_level(job_, std::array{+coarser[0], +coarser[1], +coarser[2], +coarser[3]}.data()))
      return false;
    for_each_lane(blends, [&](unsigned lane) {
      const float weight = levels[lane] - std::floor(levels[lane]);
      for (unsigned c = 0; c < 4; ++c)
        channels_[c][lane] = channels_[c][lane] * (1 - weight) + coarser[c][lane] * weight;
    });
    return true;
  }

  Filtering job_;
  const Request& request_;
  const Machine& machine_;
  const eval::Texels& texels_;
  float* channels_[4]{};
};

}  // namespace

const Step* use_texture(const Step& step, Machine& machine) {
  const Request& request = machine.request_of(step);
  const ir::Instruction& it = request.instruction();
  detail::TextureData& texture = detail::texture_data(*machine.run.code.textures[request.texture]);
  const std::optional<eval::Texels>& texels = machine.run.textures[request.texture];
  const bool is_plain =
      texels && texture.kind == TextureKind::d2 && ir::is_sampling(it.op) && it.op != Op::gather;
  if (is_plain && PlainLookUp(request, machine, *texels).run()) return &step + 1;

  std::unique_lock lock(machine.run.image_mutex, std::defer_lock);
  if (machine.run.code.writes_images) lock.lock();
  const bool writes = info(it.op).effect == ir::Effect::writes;
  machine.clear_idle(request);
  for_each_look_up(
      request, machine, machine.active & ~(writes ? machine.muted : 0),
      !texels || texels->sampler.mipmaps,
      [&](unsigned lane, const Constant* operands, const Constant* dx, const Constant* dy) {
        const Constant result = writes   ? eval::write_image(texture, it, operands)
                                : texels ? eval::look_up(*texels, it, operands, dx, dy)
                                         : eval::look_up(texture, it, operands, dx, dy);
        machine.write_result(request, lane, result.bits);
      });
  return &step + 1;
}

}  // namespace shale::cpu
