// Operations among the invocations that a GPU runs in step, as in GL_KHR_shader_subgroup. Each
// involves the invocations that reach it together. Include <shale/builtins.hpp>.
#pragma once
#include "shale/detail/hide_macros.def"

#include "shale/functions.hpp"

namespace shale {

namespace detail {

Handle across_subgroup(Op op, ValueType type, std::initializer_list<Argument> operands,
                       Reduction reduction = {});
/// From the invocation that `op` and a constant choose.
Handle from_member(Op op, const Handle& value, long long choice, CallSite site);

enum class Shuffle : std::uint8_t { to, bit_xor, up, down };
Handle shuffle(Shuffle how, const Handle& value, const Argument& amount);

template <class S>
concept BitLane = !FloatLane<S>;

}  // namespace detail

/// How many invocations a subgroup has room for: a power of two, at most 128.
UInt subgroup_size(CallSite site = {});
/// This invocation's number in its subgroup.
UInt subgroup_invocation_id(CallSite site = {});
/// In a kernel: this subgroup's number in its group.
UInt subgroup_id(CallSite site = {});
/// In a kernel: how many subgroups a group has.
UInt subgroup_count(CallSite site = {});

/// Whether this is the lowest-numbered of the invocations here.
Boolean subgroupElect(CallSite site = {});
/// Waits for the invocations here, whose earlier writes are then visible to each other.
void subgroupBarrier(CallSite site = {});
/// At least `memoryBarrier`, as far as this subgroup can tell.
void subgroupMemoryBarrier(CallSite site = {});
/// At least `memoryBarrierBuffer`, as far as this subgroup can tell.
void subgroupMemoryBarrierBuffer(CallSite site = {});
/// At least `memoryBarrierImage`, as far as this subgroup can tell.
void subgroupMemoryBarrierImage(CallSite site = {});
/// At least `memoryBarrierShared`, as far as this subgroup can tell.
void subgroupMemoryBarrierShared(CallSite site = {});

/// Whether it holds in every invocation here.
Boolean subgroupAll(detail::Arg<bool, 1> condition);
/// Whether it holds in some invocation here.
Boolean subgroupAny(detail::Arg<bool, 1> condition);
/// Whether every invocation here has the same value.
template <class S, int N>
Boolean subgroupAllEqual(const Vec<S, N>& value, CallSite site = {}) {
  return Boolean(detail::across_subgroup(detail::Op::subgroup_all_equal, Boolean::shale_type,
                                         {detail::argument(value.shale_handle, site)}));
}

/// A bit for each invocation here in which it holds, starting from the lowest bit of x.
UVec4 subgroupBallot(detail::Arg<bool, 1> condition);
/// This invocation's bit.
Boolean subgroupInverseBallot(const UVec4& ballot, CallSite site = {});
/// The bit of invocation `id`.
Boolean subgroupBallotBitExtract(const UVec4& ballot, detail::IntegerArg<1> id);
/// How many bits are set. Here and below, those past `subgroup_size()` count as clear.
UInt subgroupBallotBitCount(const UVec4& ballot, CallSite site = {});
/// How many bits are set up to and including this invocation's.
UInt subgroupBallotInclusiveBitCount(const UVec4& ballot, CallSite site = {});
/// How many bits are set below this invocation's.
UInt subgroupBallotExclusiveBitCount(const UVec4& ballot, CallSite site = {});
/// The number of the lowest bit that is set, or 0xFFFFFFFF.
UInt subgroupBallotFindLSB(const UVec4& ballot, CallSite site = {});
/// The number of the highest bit that is set, or 0xFFFFFFFF.
UInt subgroupBallotFindMSB(const UVec4& ballot, CallSite site = {});
/// A ballot of this invocation alone.
UVec4 subgroup_eq_mask(CallSite site = {});
/// A ballot of the invocations whose numbers are less than this one's.
UVec4 subgroup_lt_mask(CallSite site = {});
/// A ballot of the invocations up to and including this one.
UVec4 subgroup_le_mask(CallSite site = {});
/// A ballot of the invocations whose numbers are greater than this one's.
UVec4 subgroup_gt_mask(CallSite site = {});
/// A ballot of this invocation and those after it.
UVec4 subgroup_ge_mask(CallSite site = {});

/// The value in the lowest-numbered of the invocations here.
template <class S, int N>
Vec<S, N> subgroupBroadcastFirst(const Vec<S, N>& value, CallSite site = {}) {
  return Vec<S, N>(detail::across_subgroup(detail::Op::subgroup_first, Vec<S, N>::shale_type,
                                           {detail::argument(value.shale_handle, site)}));
}

// What the next nine read from an invocation that is not here is up to the device.
/// The value in invocation `id`, a C++ integer.
template <class S, int N>
Vec<S, N> subgroupBroadcast(const Vec<S, N>& value, detail::HostIndex id) {
  return Vec<S, N>(
      detail::from_member(detail::Op::subgroup_broadcast, value.shale_handle, id.value, id.site));
}

#define SHALE_SHUFFLE(name, how)                                                         \
  template <class S, int N>                                                              \
  Vec<S, N> name(const Vec<S, N>& value, detail::IntegerArg<1> amount) {                 \
    return Vec<S, N>(detail::shuffle(detail::Shuffle::how, value.shale_handle, amount)); \
  }
/// The value in invocation `amount`.
SHALE_SHUFFLE(subgroupShuffle, to)
/// The value in the invocation whose number is this one's with the bits of `amount` flipped.
SHALE_SHUFFLE(subgroupShuffleXor, bit_xor)
/// The value in the invocation `amount` below, or this one's own if the subgroup has none there.
SHALE_SHUFFLE(subgroupShuffleUp, up)
/// The value in the invocation `amount` above, or this one's own if the subgroup has none there.
SHALE_SHUFFLE(subgroupShuffleDown, down)
#undef SHALE_SHUFFLE

/// The value in member `id` of this invocation's four, a C++ integer from 0 to 3.
template <class S, int N>
Vec<S, N> subgroupQuadBroadcast(const Vec<S, N>& value, detail::HostIndex id) {
  return Vec<S, N>(
      detail::from_member(detail::Op::quad_broadcast, value.shale_handle, id.value, id.site));
}

#define SHALE_QUAD_SWAP(name, direction)                                                  \
  template <class S, int N>                                                               \
  Vec<S, N> name(const Vec<S, N>& value, CallSite site = {}) {                            \
    return Vec<S, N>(                                                                     \
        detail::from_member(detail::Op::quad_swap, value.shale_handle, direction, site)); \
  }
/// The value in the neighbour that is across the quad in this direction.
SHALE_QUAD_SWAP(subgroupQuadSwapHorizontal, 0)
SHALE_QUAD_SWAP(subgroupQuadSwapVertical, 1)
SHALE_QUAD_SWAP(subgroupQuadSwapDiagonal, 2)
#undef SHALE_QUAD_SWAP

// clang-format off
#define SHALE_COMBINING(name, op, reduction, Lane)                                           \
  template <detail::Lane S, int N>                                                           \
  Vec<S, N> name(const Vec<S, N>& value, CallSite site = {}) {                               \
    return Vec<S, N>(detail::across_subgroup(detail::Op::op, Vec<S, N>::shale_type,          \
        {detail::argument(value.shale_handle, site)}, detail::Reduction::reduction));        \
  }                                                                                          \
  template <class S, int N> requires(!detail::Lane<S>)                                       \
  mistake::arguments_need_a_suitable_component_type_and_one_size_or_scalars name(const Vec<S, N>&) = delete;
#define SHALE_ARITHMETIC(Name, reduction, Lane)                                              \
  SHALE_COMBINING(subgroup##Name, subgroup_reduce, reduction, Lane)                          \
  SHALE_COMBINING(subgroupInclusive##Name, subgroup_inclusive, reduction, Lane)              \
  SHALE_COMBINING(subgroupExclusive##Name, subgroup_exclusive, reduction, Lane)
/// subgroupAdd combines the values of all the invocations here, subgroupInclusiveAdd those up to
/// this one, and subgroupExclusiveAdd those below it. Likewise for the other six.
SHALE_ARITHMETIC(Add, add, NumberLane)
SHALE_ARITHMETIC(Mul, mul, NumberLane)
SHALE_ARITHMETIC(Min, min, NumberLane)
SHALE_ARITHMETIC(Max, max, NumberLane)
SHALE_ARITHMETIC(And, bit_and, BitLane)
SHALE_ARITHMETIC(Or, bit_or, BitLane)
SHALE_ARITHMETIC(Xor, bit_xor, BitLane)
#undef SHALE_ARITHMETIC
#undef SHALE_COMBINING
// clang-format on

}  // namespace shale

#include "shale/detail/restore_macros.def"
