// The instructions by which invocations work together: subgroup operations and barriers.
#include "spirv/instructions.hpp"
#include "spirv/spelling.hpp"
#include "support/diagnostics.hpp"

namespace shale::spirv {

using namespace ir;

namespace {

struct SubgroupSpelling {
  spv::Op opcode;
  spv::Capability capability;
  std::optional<spv::GroupOperation> span{};
};

SubgroupSpelling subgroup_spelling(const Instruction& it) {
  using enum spv::Op;
  using enum spv::Capability;
  const auto combining = [&](spv::GroupOperation span) {
    return SubgroupSpelling{reduction_opcode(it.reduction(), it.type.scalar),
                            CapabilityGroupNonUniformArithmetic, span};
  };
  switch (it.op) {
    case Op::subgroup_elect: return {OpGroupNonUniformElect, CapabilityGroupNonUniform};
    case Op::subgroup_all: return {OpGroupNonUniformAll, CapabilityGroupNonUniformVote};
    case Op::subgroup_any: return {OpGroupNonUniformAny, CapabilityGroupNonUniformVote};
    case Op::subgroup_all_equal: return {OpGroupNonUniformAllEqual, CapabilityGroupNonUniformVote};
    case Op::subgroup_ballot: return {OpGroupNonUniformBallot, CapabilityGroupNonUniformBallot};
    case Op::subgroup_first:
      return {OpGroupNonUniformBroadcastFirst, CapabilityGroupNonUniformBallot};
    case Op::subgroup_broadcast:
      return {OpGroupNonUniformBroadcast, CapabilityGroupNonUniformBallot};
    case Op::subgroup_shuffle: return {OpGroupNonUniformShuffle, CapabilityGroupNonUniformShuffle};
    case Op::quad_broadcast: return {OpGroupNonUniformQuadBroadcast, CapabilityGroupNonUniformQuad};
    case Op::quad_swap: return {OpGroupNonUniformQuadSwap, CapabilityGroupNonUniformQuad};
    case Op::subgroup_reduce: return combining(spv::GroupOperationReduce);
    case Op::subgroup_inclusive: return combining(spv::GroupOperationInclusiveScan);
    case Op::subgroup_exclusive: return combining(spv::GroupOperationExclusiveScan);
    default: internal_error(concat(info(it.op).name, " was not lowered for SPIR-V"));
  }
}

constexpr Word buffer_memory = spv::MemorySemanticsUniformMemoryMask;
constexpr Word image_memory = spv::MemorySemanticsImageMemoryMask;
constexpr Word shared_memory = spv::MemorySemanticsWorkgroupMemoryMask;
constexpr Word all_memory = buffer_memory | image_memory | shared_memory;

Word memory_of(Fence fence) {
  switch (fence) {
    case Fence::buffer: return buffer_memory;
    case Fence::image: return image_memory;
    case Fence::shared: return shared_memory;
    case Fence::all:
    case Fence::group: break;
  }
  return all_memory;
}

}  // namespace

Word Instructions::across_subgroup(ValueId id) {
  const Instruction& it = function_[id];
  const SubgroupSpelling spelling = subgroup_spelling(it);
  module_.require(spv::CapabilityGroupNonUniform);
  module_.require(spelling.capability);
  std::vector<Word> words{module_.constant(uint_type, spv::ScopeSubgroup)};
  if (spelling.span) words.push_back(*spelling.span);
  for (const Operand read : function_.operands(id)) words.push_back(operand(read));
  const Word result = emit(spelling.opcode, it.type);
  module_.code.extend(words);
  return result;
}

void Instructions::barrier(const Instruction& it) {
  const auto ordering = [&](Word memory) {
    return module_.constant(uint_type, spv::MemorySemanticsAcquireReleaseMask | memory);
  };
  if (it.op == Op::memory_barrier) {
    const Word scope = module_.constant(
        uint_type, it.fence() == Fence::group ? spv::ScopeWorkgroup : spv::ScopeDevice);
    return module_.code.add(spv::OpMemoryBarrier, scope, ordering(memory_of(it.fence())));
  }
  if (it.op != Op::barrier && it.op != Op::subgroup_barrier)
    internal_error(concat(info(it.op).name, " was not lowered for SPIR-V"));
  if (it.op == Op::subgroup_barrier) module_.require(spv::CapabilityGroupNonUniform);
  const Word scope =
      module_.constant(uint_type, it.op == Op::barrier ? spv::ScopeWorkgroup : spv::ScopeSubgroup);
  module_.code.add(
      spv::OpControlBarrier, scope, scope,
      ordering(globals_.textures.has_storage_image() ? all_memory : buffer_memory | shared_memory));
}

}  // namespace shale::spirv
