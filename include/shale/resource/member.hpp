#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "shale/type.hpp"

namespace shale::resource {

/// A member of a block, of a buffer or of a struct in one, and its place in memory.
struct MemberLayout {
  /// One level of an array.
  struct Dimension {
    /// 0 for the elements of a storage buffer, whose number the shader does not fix.
    unsigned count = 0;
    /// Bytes from one element to the next.
    std::size_t stride = 0;
    bool operator==(const Dimension&) const = default;
  };

  /// As you spelt it.
  std::string name{};
  /// The name that stands for it in the shader.
  std::string identifier{};
  /// Bytes from the start of the struct that has it.
  std::size_t offset = 0;
  /// Outermost first. Empty unless it is an array, whose elements the rest then describes.
  std::vector<Dimension> dimensions{};
  /// Of a scalar, a vector or a matrix, whose columns are `matrix_stride` bytes apart.
  ValueType type{};
  /// Bytes from one column of a matrix to the next.
  std::size_t matrix_stride = 0;
  /// Of a struct: its name in the shader, and its members. Otherwise empty.
  std::string structure{};
  /// Of a struct, in their order.
  std::vector<MemberLayout> members{};

  bool operator==(const MemberLayout&) const = default;
};

}  // namespace shale::resource
