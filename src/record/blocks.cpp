// Declares blocks and specialization constants, which are uniforms that know where they belong.
#include "shale/resource/blocks.hpp"

#include "ir/verify.hpp"
#include "record/objects.hpp"
#include "record/program_data.hpp"
#include "record/storage.hpp"
#include "shale/resource/constants.hpp"

namespace shale::detail {
namespace {

/// Without its namespaces.
std::string struct_name(std::string_view spelling) {
  const std::size_t colon = spelling.substr(0, spelling.find('<')).rfind(':');
  return std::string(colon == std::string_view::npos ? spelling : spelling.substr(colon + 1));
}

ir::Member member_for(const Shape* shape, const char* name, bool is_in_buffer, Extents extents) {
  ir::Member member{.name = name};
  for (; shape->kind == Shape::Kind::array; shape = shape->element) {
    member.dimensions.push_back({shape->count});
    extents.push_back(shape->count);
  }
  check_extents(extents);
  if (shape->kind == Shape::Kind::pointer)
    fail_here("a block or a buffer cannot hold a Ptr. Keep an index in it instead.");
  member.type = shape->type;
  if (is_in_buffer && member.type.scalar == ScalarType::boolean)
    member.type.scalar = ScalarType::u32;
  if (shape->kind != Shape::Kind::structure) return member;
  member.structure = struct_name(shape->name);
  for (const Member& inner : std::span(shape->members, shape->count))
    member.members.push_back(member_for(inner.shape, inner.name, is_in_buffer, extents));
  return member;
}

}  // namespace

ir::Memory describe_memory(const Shape& shape, std::string_view name, ir::Memory::Use use,
                           std::optional<ir::BindPoint> at) {
  if (at && (std::min(at->set, at->slot) < 0 || std::max(at->set, at->slot) > ir::max_slot)) {
    fail_here(concat(in_quotes(name), " cannot be bound at set ", at->set, ", slot ", at->slot,
                     ". Each is from 0 to ", ir::max_slot, '.'));
  }
  const bool is_buffer = ir::is_buffer(use);
  // A buffer's own elements count as one level of arrays.
  ir::Member root = member_for(&shape, "", is_buffer, Extents(is_buffer ? 1 : 0, 1));
  if (is_buffer) {
    root.dimensions.insert(root.dimensions.begin(), ir::Member::Dimension{});
  } else if (shape.kind != Shape::Kind::structure) {
    root = {.structure = "Block", .members = {std::move(root)}};
  }
  try {
    ir::Memory memory(std::string(name), use, std::move(root));
    memory.bind_point = at;
    return memory;
  } catch (const Error& error) {
    fail_here(error.what());
  }
}

void declare_block(UniformParts& parts, Object object, std::string_view name, bool is_pushed,
                   std::optional<ir::BindPoint> at, CallSite site) {
  recorder_at(site);
  using Use = ir::Memory::Use;
  const auto block = std::make_shared<BlockData>(describe_memory(
      *object.shape, name, is_pushed ? Use::push_constants : Use::uniform_block, at));
  std::vector<UniformInfo> list;
  list.reserve(block->values.size());
  for (UniformData& value : block->values) list.emplace_back(value.shared());
  parts.adopt(object, std::move(list), object);
}

std::vector<std::byte> pack_block(const UniformParts& parts) {
  const auto& block = static_cast<const BlockData&>(*parts.list().front().shale_data()->block);
  std::vector<std::byte> bytes(block.size);
  block.pack(bytes);
  return bytes;
}

void make_spec_constant(const UniformParts& parts, int id, CallSite site) {
  if (id < 0)
    fail(site, concat("the id of a SpecConstant cannot be negative, and this is ", id, '.'));
  parts.list().front().shale_data()->constant_id = id;
}

Program with_group(const Program& program, const SpecializedGroup& group, CallSite site) {
  ir::EntryPoint entry{Stage::compute};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto& [size, constant] = group.axes[axis];
    entry.group_size[axis] = size;
    if (constant != nullptr) entry.group_constants[axis] = constant->list().front().shale_data();
  }
  entry.group_size = present_group_size(entry, site);
  const Program checked = with_stage(program, Stage::compute, entry.group_size, site);
  const ProgramData& staged = checked.shale_data();
  return Program(
      std::make_shared<ProgramData>(ir::Function(staged.function()), entry, staged.size));
}

}  // namespace shale::detail
