// How invocations meet, and what they start with: the rules that every way of running shares.
#pragma once

#include <optional>
#include <span>

#include "ir/function.hpp"

namespace shale::eval {

/// Neighbours in a kernel's group share a subgroup. A quad of fragments has one to itself.
inline constexpr unsigned subgroup_size = 32;
/// How often loops may turn for a fragment that runs on after a discard.
inline constexpr std::uint32_t most_spare_turns = 10'000;

constexpr bool involves_subgroup(ir::Op op) {
  return ir::info(op).rule == ir::Rule::subgroup || op == ir::Op::subgroup_barrier;
}

/// Each component of a built-in variable that nothing sets.
constexpr std::uint32_t usual_bits(ir::Builtin which) {
  using enum ir::Builtin;
  if (which == sample_position) return std::bit_cast<std::uint32_t>(0.5F);
  return which == ir::Builtin::subgroup_size                ? eval::subgroup_size
         : which == front_facing || which == sample_mask_in ? 1
                                                            : 0;
}

/// Of a derivative: 1 for x and 2 for y, which is the bit in which those neighbours' numbers
/// differ.
constexpr unsigned axis_of(ir::Op op) {
  return op == ir::Op::ddx || op == ir::Op::ddx_fine || op == ir::Op::ddx_coarse ||
                 op == ir::Op::level_ddx
             ? 1
             : 2;
}
constexpr bool is_coarse(ir::Op op) { return op == ir::Op::ddx_coarse || op == ir::Op::ddy_coarse; }

/// The first of the two members of a quad whose difference is the derivative at `member`. GLSL
/// leaves it undefined where a neighbour is not `present`; the other row or column stands in.
constexpr std::optional<unsigned> lower_neighbour(unsigned present, unsigned member,
                                                  unsigned axis) {
  for (const unsigned low : {member & ~axis, (member & ~axis) ^ (3 - axis)}) {
    if ((present >> low & present >> (low | axis) & 1U) != 0) return low;
  }
  return std::nullopt;
}

/// A subgroup at one of its operations. The masks have a bit for each member.
struct Meeting {
  /// The first operand of each that is present.
  std::span<const ir::Constant> values;
  std::uint32_t present, muted;

  /// `choice` is the member's second operand.
  [[nodiscard]] ir::Constant result(const ir::Instruction& it, unsigned member,
                                    std::uint32_t choice) const;
};

[[noreturn]] void refuse_barrier(CallSite site);
[[noreturn]] void refuse_pointer(CallSite site);

}  // namespace shale::eval
