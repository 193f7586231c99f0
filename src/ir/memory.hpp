// Blocks and storage buffers: the only places where the IR knows of structs. This is also the one
// piece of code that computes std140 and std430.
#pragma once

#include <functional>
#include <span>

#include "ir/global.hpp"
#include "shale/resource/member.hpp"

namespace shale::ir {

using Member = resource::MemberLayout;

inline constexpr std::size_t max_memory_bytes = std::size_t{1} << 30;
inline constexpr unsigned max_struct_depth = 16;

struct Memory : Global {
  enum class Use : std::uint8_t { uniform_block, push_constants, buffer, read_only_buffer };
  /// A uniform of a block, and the member that leads to it in each struct on the way.
  struct Part {
    Global* uniform;
    std::vector<std::uint32_t> path;
  };

  /// Gives every member of `its_root` its place. Throws an Error if it is past the limits.
  Memory(std::string its_name, Use its_use, Member its_root);

  [[nodiscard]] const Part& part_for(const Global& uniform) const;

  Use use;
  /// A block's is a struct. A buffer's is an array, whose first dimension has no count.
  Member root;
  /// The bytes of a block, or the stride of a buffer's elements.
  std::size_t size = 0;
  /// In the order of for_each_part.
  std::vector<Part> parts;
};

constexpr bool is_buffer(Memory::Use use) {
  return use == Memory::Use::buffer || use == Memory::Use::read_only_buffer;
}

/// A position on the way from a block or a buffer down to one number.
class Cursor {
 public:
  enum class Level : std::uint8_t { array, structure, matrix, vector, scalar };

  explicit Cursor(const Member& member) : member_(&member), type_(member.type) {}

  [[nodiscard]] Level level() const;
  /// The member that it is in.
  [[nodiscard]] const Member& member() const { return *member_; }
  /// Of a matrix, a vector or a scalar.
  [[nodiscard]] ValueType type() const { return type_; }
  /// How many elements, members, columns or lanes it has. 0 for a buffer's elements.
  [[nodiscard]] std::uint32_t count() const;
  /// In bytes from its own start.
  [[nodiscard]] std::size_t offset_of(std::uint32_t index) const;
  /// Which child it is matters only for a struct.
  [[nodiscard]] Cursor child(std::uint32_t index = 0) const;

 private:
  const Member* member_;
  std::uint32_t depth_ = 0;
  ValueType type_;
};

/// A scalar, vector or matrix of a struct, with the sizes of all the arrays that it is in.
struct PartOfBlock {
  const Member& leaf;
  /// Such as "frame.suns.colour".
  const std::string& name;
  const Extents& extents;
  const std::vector<std::uint32_t>& path;
};
void for_each_part(const Member& root, const std::string& name,
                   const std::function<void(const PartOfBlock&)>& visit);

/// Whether there is no padding, as behind a Ptr.
bool is_tightly_packed(const Memory& buffer);

}  // namespace shale::ir
