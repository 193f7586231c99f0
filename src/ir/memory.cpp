#include "ir/memory.hpp"

#include <algorithm>
#include <bit>

#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

struct Room {
  std::size_t size, alignment;
};

std::size_t rounded_up(std::size_t bytes, std::size_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

/// std140 is std430 with arrays, matrices and structs aligned to at least 16 bytes.
Room place(Member& member, std::size_t least_alignment, unsigned depth) {
  if (depth > max_struct_depth)
    throw Error(concat("its structs nest more than ", max_struct_depth, " deep"));
  const auto checked = [](std::size_t bytes) {
    if (bytes > max_memory_bytes) throw Error("it takes more than 1 GiB");
    return bytes;
  };
  Room room{std::size_t{4} * member.type.rows, 4 * std::bit_ceil(std::size_t{member.type.rows})};
  if (!member.members.empty()) {
    room = {0, least_alignment};
    for (Member& inner : member.members) {
      const Room its = place(inner, least_alignment, depth + 1);
      inner.offset = rounded_up(room.size, its.alignment);
      room = {checked(inner.offset + its.size), std::max(room.alignment, its.alignment)};
    }
    room.size = rounded_up(room.size, room.alignment);
  } else if (member.type.is_matrix()) {
    member.matrix_stride = std::max(room.alignment, least_alignment);
    room = {member.matrix_stride * member.type.columns, member.matrix_stride};
  }
  for (auto dimension = member.dimensions.rbegin(); dimension != member.dimensions.rend();
       ++dimension) {
    room.alignment = std::max(room.alignment, least_alignment);
    dimension->stride = rounded_up(room.size, room.alignment);
    room.size = checked(dimension->stride * std::max(1U, dimension->count));
  }
  return room;
}

void visit_parts(const Member& member, const std::string& name, Extents extents,
                 std::vector<std::uint32_t>& path,
                 const std::function<void(const PartOfBlock&)>& visit) {
  for (const Member::Dimension& dimension : member.dimensions) extents.push_back(dimension.count);
  if (member.members.empty()) return visit({member, name, extents, path});
  for (std::uint32_t i = 0; i < member.members.size(); ++i) {
    const Member& inner = member.members[i];
    path.push_back(i);
    visit_parts(inner, inner.name.empty() ? name : concat(name, '.', inner.name), extents, path,
                visit);
    path.pop_back();
  }
}

}  // namespace

Memory::Memory(std::string its_name, Use its_use, Member its_root) try
    : Global{std::move(its_name)},
      use(its_use),
      root(std::move(its_root)),
      size(place(root, use == Use::uniform_block ? 16 : 4, 0).size) {
} catch (const Error& error) {
  throw Error(concat("this block or buffer is too large: ", error.what()));
}

const Memory::Part& Memory::part_for(const Global& uniform) const {
  // The parts were made in order.
  return *std::ranges::lower_bound(parts, uniform.serial, {},
                                   [](const Part& part) { return part.uniform->serial; });
}

Cursor::Level Cursor::level() const {
  if (depth_ < member_->dimensions.size()) return Level::array;
  if (!member_->members.empty()) return Level::structure;
  if (type_.is_matrix()) return Level::matrix;
  return type_.rows > 1 ? Level::vector : Level::scalar;
}

std::uint32_t Cursor::count() const {
  switch (level()) {
    case Level::array: return member_->dimensions[depth_].count;
    case Level::structure: return static_cast<std::uint32_t>(member_->members.size());
    case Level::matrix: return type_.columns;
    case Level::vector:
    case Level::scalar: break;
  }
  return type_.rows;
}

std::size_t Cursor::offset_of(std::uint32_t index) const {
  switch (level()) {
    case Level::array: return index * member_->dimensions[depth_].stride;
    case Level::structure: return member_->members[index].offset;
    case Level::matrix: return index * member_->matrix_stride;
    case Level::vector:
    case Level::scalar: break;
  }
  return std::size_t{4} * index;
}

Cursor Cursor::child(std::uint32_t index) const {
  Cursor inner = *this;
  switch (level()) {
    case Level::array: ++inner.depth_; break;
    case Level::structure: return Cursor(member_->members[index]);
    case Level::matrix: inner.type_.columns = 1; break;
    case Level::vector:
    case Level::scalar: inner.type_.rows = 1; break;
  }
  return inner;
}

void for_each_part(const Member& root, const std::string& name,
                   const std::function<void(const PartOfBlock&)>& visit) {
  std::vector<std::uint32_t> path;
  visit_parts(root, name, {}, path, visit);
}

bool is_tightly_packed(const Memory& buffer) {
  std::size_t bytes = 0;
  for_each_part(buffer.root, "", [&](const PartOfBlock& part) {
    bytes += std::size_t{4} * part.leaf.type.components() *
             element_count({part.extents.begin() + 1, part.extents.end()});
  });
  return bytes == buffer.size;
}

}  // namespace shale::ir
