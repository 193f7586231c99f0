// Neighbouring fragments may choose different textures from a table. A look-up that finds its own
// level is then undefined: in a branch on OpenGL, and on Vulkan without quadDivergentImplicitLod.
// So it is given the gradients, which are taken before anything is chosen.
#include "lower/texture_accesses.hpp"

#include <map>

#include "ir/texture_order.hpp"
#include "lower/term.hpp"
#include "support/diagnostics.hpp"

namespace shale::lower {

using namespace ir;

namespace {

/// More than the texture units of any OpenGL driver.
constexpr std::uint32_t largest_branching_table = 256;

class TextureLowering {
 public:
  TextureLowering(Function& function, Stage stage, const Capabilities& has, bool checks_bounds)
      : function_(function),
        builder_(function),
        stage_(stage),
        has_(has),
        checks_bounds_(checks_bounds) {}

  bool run() {
    std::vector<ValueId> accesses;
    function_.for_each_instruction([&](ValueId id) {
      const Instruction& it = function_[id];
      if (ir::info(it.op).rule != Rule::texture) return;
      const Global& texture = *function_.textures[it.texture()];
      const bool needs_guard =
          texture.is_image && it.op != Op::texture_size && checks_bounds_ && !it.in_bounds;
      if (needs_guard || !texture.extents.empty()) accesses.push_back(id);
    });
    for (const ValueId id : accesses) {
      access_ = function_[id];
      operands_.assign(function_.operands(id).begin(), function_.operands(id).end());
      builder_.move_before(id);
      const Global& texture = *function_.textures[access_.texture()];
      const Operand result =
          texture.is_image ? guard_image(texture.kind) : choose_from(texture, id);
      result.exists() ? function_.replace(id, result) : function_.remove(id);
    }
    return !accesses.empty();
  }

 private:
  Term term(Operand operand) { return {builder_, operand}; }
  Operand zero() {
    return access_.type == no_type ? Operand{} : function_.constant(access_.type, 0);
  }

  /// Makes the access where `condition` holds.
  Operand only_if(Operand condition, Operand otherwise) {
    builder_.begin_if(condition);
    const Operand value = builder_.emit(access_, operands_);
    builder_.begin_else();
    builder_.end_if();
    return otherwise.exists() ? builder_.emit({Op::phi, access_.type}, {value, otherwise})
                              : otherwise;
  }

  /// The position that is one past an image's last along each axis.
  Term end_of_image(TextureKind kind) {
    const Type type = vector_type(ScalarType::i32, static_cast<unsigned>(detail::size_lanes(kind)));
    const Term size = term(
        builder_.emit({Op::texture_size, type, access_.index}, {function_.constant(int_type, 0)}));
    if (!detail::is_cube(kind)) return size;
    const Term faces = detail::is_array(kind) ? size[2] * 6 : size.number(6);
    return term(builder_.vector(std::array<Operand, 3>{size[0], size[1], faces}));
  }

  Operand guard_image(TextureKind kind) {
    const Term position = term(operands_[0]);
    const Term size = end_of_image(kind);
    const Term is_below = position.as(ScalarType::u32) < size.as(ScalarType::u32);
    access_.in_bounds = true;
    return only_if(is_below.emit({Op::all, bool_type}, {is_below}), zero());
  }

  [[nodiscard]] bool is_plainly_uniform(Operand index) const {
    while (function_.op_of(index) == Op::convert || function_.op_of(index) == Op::copy)
      index = function_.operand(index.value, 0);
    return function_.op_of(index) == Op::uniform || function_.is_constant(index);
  }

  void take_gradients(TextureKind kind) {
    const auto axes = static_cast<unsigned>(detail::dimensions(kind));
    const Term point = term(operands_[1].swizzled(Swizzle::identity(axes)));
    std::vector<Operand> with_gradients{operands_[0], operands_[1]};
    for (const Op derivative : {Op::ddx, Op::ddy}) {
      const Term slope = term(builder_.emit({derivative, point.type()}, {point}));
      with_gradients.push_back(access_.op == Op::sample_bias ? slope * term(operands_[2])(Op::exp2)
                                                             : slope);
    }
    with_gradients.push_back(operands_.back());
    operands_ = std::move(with_gradients);
    access_.op = Op::sample_grad;
  }

  Operand choose_from(const Global& table, ValueId id) {
    const std::uint32_t count = table.extents[0];
    if (!has_.descriptor_kinds && count > largest_branching_table) {
      fail(function_.site(id), concat("the table ", in_quotes(table.name), " has ", count,
                                      " textures, and ", has_.title, " can take ",
                                      largest_branching_table, " at most.\n  Use spirv_vulkan."));
    }
    const Term index = term(function_.source_of(operands_.back()));
    if (stage_ == Stage::fragment && ir::info(access_.op).effect == Effect::convergent &&
        !is_plainly_uniform(index)) {
      take_gradients(table.kind);
    }
    const bool is_checked = checks_bounds_ && !access_.in_bounds;
    access_.in_bounds = true;
    if (function_.is_constant(index)) {
      operands_.back() = index;
      return function_.constant_of(index).bits[0] < count ? builder_.emit(access_, operands_)
                                                          : zero();
    }
    if (has_.descriptor_kinds) {
      if (!is_checked) return builder_.emit(access_, operands_);
      // An engine need not fill the whole table, so no other texture may stand in.
      return only_if(index.as(ScalarType::u32) < count, zero());
    }
    Operand result = zero();
    for (std::uint32_t i = 0; i < count; ++i) {
      operands_.back() = index.number(i);
      result = only_if(index.equals(i), result);
    }
    return result;
  }

  Function& function_;
  Builder builder_;
  Stage stage_;
  const Capabilities& has_;
  bool checks_bounds_;
  /// The instruction that is being replaced.
  Operation access_;
  std::vector<Operand> operands_;
};

}  // namespace

bool lower_texture_accesses(Function& function, Stage stage, const Capabilities& has,
                            bool checks_bounds) {
  return !function.textures.empty() && TextureLowering(function, stage, has, checks_bounds).run();
}

bool share_texture_bindings(Module& module, const Capabilities& has) {
  if (has.descriptor_kinds) return false;
  const auto for_each_access = [&](const auto& visit) {
    for (Function& function : module.functions()) {
      if (function.textures.empty()) continue;
      function.for_each_instruction([&](ValueId id) {
        if (ir::info(function[id].op).rule == Rule::texture) visit(function, id);
      });
    }
  };
  std::map<TextureOrder, std::shared_ptr<Global>> sampled;
  for_each_access([&](Function& function, ValueId id) {
    const std::shared_ptr<Global>& texture = function.textures[function[id].texture()];
    if (is_sampling(function[id].op)) sampled.try_emplace(order_of(*texture), texture);
  });
  bool changed = false;
  for_each_access([&](Function& function, ValueId id) {
    // OpenGL fetches a smaller level only through a sampler that has mipmaps.
    const bool needs_no_sampler =
        function[id].op == Op::texture_size ||
        (function[id].op == Op::fetch && function.is_constant(function.operand(id, 1), 0));
    if (!needs_no_sampler) return;
    const TextureOrder order = order_of(*function.textures[function[id].texture()]);
    const auto pair = sampled.lower_bound({order.first, 0});
    if (sampled.contains(order) || pair == sampled.end() || pair->first.first != order.first)
      return;
    function[id].index = raw(function.textures.intern(pair->second));
    function.touch(id);
    changed = true;
  });
  return changed;
}

}  // namespace shale::lower
