#pragma once
#include "shale/detail/hide_macros.def"

#include <cstdint>
#include <string>

namespace shale {

/// The type of one component.
enum class ScalarType : std::uint8_t { f32, i32, u32, boolean };

/// The type of a scalar, vector or matrix, as run-time data.
struct ValueType {
  /// The type of each component.
  ScalarType scalar = ScalarType::f32;
  /// The size of a vector, or of a matrix's column; 1 for a scalar.
  std::uint8_t rows = 1;
  /// 1 unless it is a matrix.
  std::uint8_t columns = 1;

  /// Rows times columns.
  [[nodiscard]] constexpr unsigned components() const { return unsigned{rows} * columns; }
  /// Whether it has several columns.
  [[nodiscard]] constexpr bool is_matrix() const { return columns > 1; }
  friend constexpr bool operator==(ValueType, ValueType) = default;
};

namespace resource {

/// How a varying that is not flat is interpolated.
struct Interpolation {
  /// Linear on the screen.
  bool noperspective = false;
  /// Where in the pixel: inside the primitive, or at each sample. The latter wins.
  bool centroid = false, per_sample = false;

  bool operator==(const Interpolation&) const = default;
};

}  // namespace resource

/// One input or output. A struct or an array makes one for each scalar, vector or matrix in it.
struct Port {
  /// Empty for a C++ parameter or result that has not been given one.
  std::string name;
  /// For a `Ptr`, that of the pointer itself.
  ValueType type;
  /// As a varying, it is not interpolated.
  bool flat = false;
  /// For a `Ptr`, the size of an element in bytes; otherwise 0.
  std::uint32_t pointee_size = 0;
  /// How it is interpolated otherwise.
  resource::Interpolation interpolation{};
  /// For a `Ptr` whose elements hold no float, and so have no derivative. It tells no ports apart.
  bool points_to_integers = false;

  bool operator==(const Port& other) const {
    return name == other.name && type == other.type && flat == other.flat &&
           pointee_size == other.pointee_size && interpolation == other.interpolation;
  }
};

/// Where in a pipeline a program runs. One from `record` has `none`, and can be a part of any.
enum class Stage : std::uint8_t { none, vertex, fragment, compute };

/// A texture's shape and what a look-up gives. `d2` is GLSL's sampler2D.
enum class TextureKind : std::uint8_t {
  d1,
  d2,
  d3,
  cube,
  shadow1d,
  shadow2d,
  shadow_cube,
  d2_array,
  cube_array,
  shadow2d_array,
  d2_multisample,
  int2d,
  uint2d,
  int3d,
  uint3d,
  int2d_array,
  uint2d_array
};

/// The GLSL spelling: "vec3", "mat2x4", "sampler2D".
const char* type_name(ValueType type);
const char* type_name(TextureKind kind);

}  // namespace shale

#include "shale/detail/restore_macros.def"
