// Subgroup operations. Those that only read a ballot, or choose an invocation, are arithmetic.
#include "record/recorder.hpp"
#include "shale/builtins.hpp"

namespace shale {
namespace detail {
namespace {

constexpr std::string_view subgroup_operation = "a subgroup operation";

/// A ballot of the invocations whose numbers are less than `count`.
UVec4 ballot_below(const UInt& count) {
  const UVec4 starts(0, 32, 64, 96);
  const UVec4 width = max(count, starts) - starts;
  return select(width < 32U, (UVec4(1) << width) - 1U, ~0U);
}

UInt bits_set_below(const UVec4& ballot, const UInt& count) {
  const IVec4 counts = bitCount(ballot & ballot_below(count));
  return UInt(counts.x() + counts.y() + counts.z() + counts.w());
}

}  // namespace

Handle across_subgroup(Op op, ValueType type, std::initializer_list<Argument> operands,
                       Reduction reduction) {
  require_recorder(operands.begin()->site, subgroup_operation);
  const Argument& first = *operands.begin();
  if (op != Op::subgroup_all_equal || first.handle->type.rows == 1)
    return operate_on(op, type, operands, ir::raw(reduction));
  // SwiftShader would compare only the first lane of a vector.
  Boolean are_equal = true;
  for (std::uint8_t lane = 0; lane < first.handle->type.rows; ++lane) {
    const Handle part = read_lanes(*first.handle, {lane, 1}, first.site);
    are_equal = are_equal && Boolean(operate_on(op, type, {argument(part, first.site)}));
  }
  return are_equal.shale_handle;
}

Handle from_member(Op op, const Handle& value, long long choice, CallSite site) {
  const bool is_wide = op == Op::subgroup_broadcast;
  check_index(choice, is_wide ? ir::max_subgroup_size : 4, is_wide ? "subgroup" : "quad", site);
  return across_subgroup(op, value.type,
                         {argument(value, site), argument_as<std::uint32_t>(choice, site)});
}

Handle shuffle(Shuffle how, const Handle& value, const Argument& amount) {
  require_recorder(amount.site, subgroup_operation);
  UInt id(construct(ir::uint_type, amount));
  if (how != Shuffle::to) {
    const UInt own = subgroup_invocation_id();
    id = how == Shuffle::bit_xor ? own ^ id
         : how == Shuffle::up    ? select(id <= own, own - id, own)
                                 : select(id < subgroup_size() - own, own + id, own);
  }
  return across_subgroup(Op::subgroup_shuffle, value.type,
                         {argument(value, amount.site), argument(id.shale_handle, amount.site)});
}

}  // namespace detail

UInt subgroup_size(CallSite site) {
  return UInt(detail::read_builtin(detail::Builtin::subgroup_size, site));
}

UInt subgroup_invocation_id(CallSite site) {
  return UInt(detail::read_builtin(detail::Builtin::subgroup_invocation, site));
}

UInt subgroup_id(CallSite site) {
  return UInt(detail::read_builtin(detail::Builtin::subgroup_id, site));
}

UInt subgroup_count(CallSite site) {
  return UInt(detail::read_builtin(detail::Builtin::subgroup_count, site));
}

Boolean subgroupElect(CallSite site) {
  detail::Recorder& recorder = detail::require_recorder(site, detail::subgroup_operation);
  return Boolean(
      recorder.adopt(recorder.builder.emit({detail::Op::subgroup_elect, ir::bool_type}, {})));
}

void subgroupBarrier(CallSite site) {
  detail::require_recorder(site, detail::subgroup_operation)
      .builder.emit({detail::Op::subgroup_barrier}, {});
}

void subgroupMemoryBarrier(CallSite site) { memoryBarrier(site); }
void subgroupMemoryBarrierBuffer(CallSite site) { memoryBarrierBuffer(site); }
void subgroupMemoryBarrierImage(CallSite site) { memoryBarrierImage(site); }
void subgroupMemoryBarrierShared(CallSite site) { memoryBarrierShared(site); }

Boolean subgroupAll(detail::Arg<bool, 1> condition) {
  return Boolean(detail::across_subgroup(detail::Op::subgroup_all, ir::bool_type, {condition}));
}

Boolean subgroupAny(detail::Arg<bool, 1> condition) {
  return Boolean(detail::across_subgroup(detail::Op::subgroup_any, ir::bool_type, {condition}));
}

UVec4 subgroupBallot(detail::Arg<bool, 1> condition) {
  return UVec4(
      detail::across_subgroup(detail::Op::subgroup_ballot, UVec4::shale_type, {condition}));
}

Boolean subgroupInverseBallot(const UVec4& ballot, CallSite site) {
  return subgroupBallotBitExtract(ballot, {subgroup_invocation_id(site), site});
}

Boolean subgroupBallotBitExtract(const UVec4& ballot, detail::IntegerArg<1> id) {
  const UInt bit(detail::construct(ir::uint_type, id));
  return (ballot[bit >> 5] >> bit & 1U) != 0U;
}

UInt subgroupBallotBitCount(const UVec4& ballot, CallSite site) {
  return detail::bits_set_below(ballot, subgroup_size(site));
}

UInt subgroupBallotInclusiveBitCount(const UVec4& ballot, CallSite site) {
  return detail::bits_set_below(ballot, subgroup_invocation_id(site) + 1U);
}

UInt subgroupBallotExclusiveBitCount(const UVec4& ballot, CallSite site) {
  return detail::bits_set_below(ballot, subgroup_invocation_id(site));
}

UInt subgroupBallotFindLSB(const UVec4& ballot, CallSite site) {
  // A word with no bit gives -1, which the `|` keeps, and which is the largest of all as a UInt.
  const UVec4 found(findLSB(ballot & detail::ballot_below(subgroup_size(site))) |
                    IVec4(0, 32, 64, 96));
  return min(min(found.x(), found.y()), min(found.z(), found.w()));
}

UInt subgroupBallotFindMSB(const UVec4& ballot, CallSite site) {
  const IVec4 found =
      findMSB(ballot & detail::ballot_below(subgroup_size(site))) | IVec4(0, 32, 64, 96);
  return UInt(max(max(found.x(), found.y()), max(found.z(), found.w())));
}

UVec4 subgroup_lt_mask(CallSite site) { return detail::ballot_below(subgroup_invocation_id(site)); }

UVec4 subgroup_le_mask(CallSite site) {
  return detail::ballot_below(subgroup_invocation_id(site) + 1U);
}

UVec4 subgroup_eq_mask(CallSite site) { return subgroup_le_mask(site) ^ subgroup_lt_mask(site); }

UVec4 subgroup_gt_mask(CallSite site) {
  return detail::ballot_below(subgroup_size(site)) ^ subgroup_le_mask(site);
}

UVec4 subgroup_ge_mask(CallSite site) {
  return detail::ballot_below(subgroup_size(site)) ^ subgroup_lt_mask(site);
}

}  // namespace shale
