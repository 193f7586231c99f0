#include "spirv/memories.hpp"

#include "eval/bindings.hpp"
#include "support/diagnostics.hpp"

namespace shale::spirv {

using namespace ir;

namespace {

spv::StorageClass class_of(const Layout::BlockEntry& entry) {
  return entry.push_constants ? spv::StorageClassPushConstant : spv::StorageClassUniform;
}

}  // namespace

bool buffers_may_alias(const Layout& layout) {
  return layout.buffers.size() + layout.storage_buffers.size() > 1 &&
         (!layout.buffers.empty() ||
          std::ranges::any_of(layout.storage_buffers, &Layout::StorageEntry::written));
}

Memories::Memories(Module& module, const Layout& layout, bool has_sets, bool has_barrier)
    : module_(module), has_sets_(has_sets) {
  for (const Layout::BlockEntry& entry : layout.blocks) declare(entry);
  const bool is_aliased = buffers_may_alias(layout);
  for (const Layout::StorageEntry& entry : layout.storage_buffers)
    declare(entry, is_aliased, has_barrier);
  for (const Layout::ConstantEntry& entry : layout.spec_constants) declare(entry);
  if (std::ranges::max(layout.group_size_ids) >= 0) declare_group_size(layout);
}

Word Memories::type_of(const Member& member) {
  Word type = 0;
  if (member.members.empty()) {
    type = module_.type(member.type);
  } else {
    Word& known = structs_[member.structure];
    if (known == 0) known = declare_struct(member.structure, member.members);
    type = known;
  }
  for (auto it = member.dimensions.rbegin(); it != member.dimensions.rend(); ++it) {
    if (it->count != 0) {
      type = module_.array(type, it->count, it->stride);
      continue;
    }
    const Word element = std::exchange(type, module_.new_id());
    module_.globals.add(spv::OpTypeRuntimeArray, type, element);
    module_.decorate(type, spv::DecorationArrayStride, it->stride);
  }
  return type;
}

Word Memories::declare_struct(std::string_view name, std::span<const Member> members) {
  constexpr std::size_t most_members = 16'383;
  if (members.size() > most_members) {
    throw Error(concat("SPIR-V limits a struct to 16,383 members, and ", in_quotes(name), " has ",
                       members.size()));
  }
  const Word id = module_.new_id();
  module_.name(id, name);
  std::vector<Word> types;
  types.reserve(members.size());
  for (const Member& member : members) {
    const auto decorate = [&](auto... decoration) {
      module_.decorations.add(spv::OpMemberDecorate, id, types.size(), decoration...);
    };
    decorate(spv::DecorationOffset, member.offset);
    if (member.members.empty() && member.type.is_matrix()) {
      decorate(spv::DecorationColMajor);
      decorate(spv::DecorationMatrixStride, member.matrix_stride);
    }
    module_.names.add(spv::OpMemberName, id, types.size());
    module_.names.extend(member.identifier);
    types.push_back(type_of(member));
  }
  module_.globals.add(spv::OpTypeStruct, id);
  module_.globals.extend(types);
  return id;
}

void Memories::declare(const Layout::BlockEntry& entry) {
  const Word type = declare_struct(entry.block, entry.members);
  module_.decorate(type, spv::DecorationBlock);
  const Word variable = module_.variable(class_of(entry), type, entry.identifier);
  if (!entry.push_constants) bind(module_, variable, entry, has_sets_);
  blocks_[entry.shale_data.get()] = {variable, &entry};
}

void Memories::declare(const Layout::StorageEntry& entry, bool is_aliased, bool has_barrier) {
  const Word elements = type_of(entry.elements);
  const Word type = module_.new_id();
  const auto decorate = [&](auto... decoration) {
    module_.decorations.add(spv::OpMemberDecorate, type, 0, decoration...);
  };
  module_.globals.add(spv::OpTypeStruct, type, elements);
  module_.name(type, entry.block);
  module_.names.add(spv::OpMemberName, type, 0);
  module_.names.extend(entry.identifier);
  module_.decorate(type, spv::DecorationBufferBlock);
  decorate(spv::DecorationOffset, 0);
  if (entry.elements.members.empty() && entry.elements.type.is_matrix()) {
    decorate(spv::DecorationColMajor);
    decorate(spv::DecorationMatrixStride, entry.elements.matrix_stride);
  }
  // Without this, even a stage that only reads needs the device's feature for stores.
  if (!entry.written) decorate(spv::DecorationNonWritable);
  if (entry.written && has_barrier) decorate(spv::DecorationCoherent);
  const Word variable = module_.variable(spv::StorageClassUniform, type, "");
  bind(module_, variable, entry, has_sets_);
  if (is_aliased) module_.decorate(variable, spv::DecorationAliased);
  buffers_[entry.shale_data.get()] = {variable, &entry.elements};
}

void Memories::declare(const Layout::ConstantEntry& entry) {
  const detail::UniformData& source = *entry.source.shale_data();
  const Word type = module_.type(source.type);
  const Word id = constants_[&source] = module_.new_id();
  if (source.type == bool_type) {
    module_.globals.add(source.bits[0] != 0 ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse,
                        type, id);
  } else {
    module_.globals.add(spv::OpSpecConstant, type, id, source.bits[0]);
  }
  module_.decorate(id, spv::DecorationSpecId, entry.id);
  module_.name(id, entry.identifier);
}

void Memories::declare_group_size(const Layout& layout) {
  Word sizes[3];
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (layout.group_size_ids[axis] < 0) {
      sizes[axis] = module_.constant(uint_type, layout.group_size[axis]);
      continue;
    }
    const auto entry =
        std::ranges::find(layout.spec_constants, static_cast<unsigned>(layout.group_size_ids[axis]),
                          &Layout::ConstantEntry::id);
    if (entry == layout.spec_constants.end()) internal_error("a group size's constant is unlisted");
    sizes[axis] = constant(*entry->source.shale_data());
    if (entry->source.shale_data()->type == uint_type) continue;
    // A shader's constants cannot be bit-cast, but a sum may have either sign.
    const Word zero = module_.constant(uint_type, 0);
    const Word as_int = std::exchange(sizes[axis], module_.new_id());
    module_.globals.add(spv::OpSpecConstantOp, module_.type(uint_type), sizes[axis], spv::OpIAdd,
                        as_int, zero);
  }
  const Word type = module_.type(vector_type(ScalarType::u32, 3));
  const Word id = module_.new_id();
  module_.globals.add(spv::OpSpecConstantComposite, type, id, sizes[0], sizes[1], sizes[2]);
  module_.decorate(id, spv::DecorationBuiltIn, spv::BuiltInWorkgroupSize);
}

Word Memories::constant(const Global& uniform) const {
  const auto found = constants_.find(&uniform);
  return found == constants_.end() ? 0 : found->second;
}

Pointer Memories::point(const Global& uniform, std::span<const Word> indices) {
  const DeclaredBlock& block = blocks_.at(uniform.block);
  Place place{class_of(*block.entry), block.variable};
  const std::vector<Member>* members = &block.entry->members;
  std::vector<Word> steps;
  for (const std::uint32_t number : uniform.block->part_for(uniform).path) {
    const Member& member = (*members)[number];
    const std::size_t rank = member.dimensions.size();
    if (indices.size() < rank) internal_error("an array in a block has lost a dimension");
    steps.push_back(module_.constant(int_type, number));
    for (const Word index : indices.first(rank)) steps.push_back(index);
    indices = indices.subspan(rank);
    members = &member.members;
    place.type = member.type;
  }
  return place.point(module_, steps);
}

Memories::Buffer Memories::buffer(Memory& declared) const {
  return buffers_.at(&detail::buffer_data(declared));
}

}  // namespace shale::spirv
