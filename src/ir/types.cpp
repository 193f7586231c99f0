#include <algorithm>
#include <cmath>

#include "ir/operand.hpp"

namespace shale {

const char* type_name(ValueType type) {
  static constexpr const char* vectors[4][4] = {{"float", "vec2", "vec3", "vec4"},
                                                {"int", "ivec2", "ivec3", "ivec4"},
                                                {"uint", "uvec2", "uvec3", "uvec4"},
                                                {"bool", "bvec2", "bvec3", "bvec4"}};
  static constexpr const char* matrices[3][3] = {
      {"mat2", "mat2x3", "mat2x4"}, {"mat3x2", "mat3", "mat3x4"}, {"mat4x2", "mat4x3", "mat4"}};
  if (type.rows == 0 || type.rows > 4 || type.columns > 4) return "void";
  if (!type.is_matrix()) return vectors[ir::raw(type.scalar)][type.rows - 1];
  return type.rows == 1 ? "void" : matrices[type.columns - 2][type.rows - 2];
}

const char* type_name(TextureKind kind) {
  static constexpr const char* names[] = {"sampler1D",         "sampler2D",
                                          "sampler3D",         "samplerCube",
                                          "sampler1DShadow",   "sampler2DShadow",
                                          "samplerCubeShadow", "sampler2DArray",
                                          "samplerCubeArray",  "sampler2DArrayShadow",
                                          "sampler2DMS",       "isampler2D",
                                          "usampler2D",        "isampler3D",
                                          "usampler3D",        "isampler2DArray",
                                          "usampler2DArray"};
  return names[ir::raw(kind)];
}

namespace ir {

double to_number(ScalarType scalar, std::uint32_t bits) {
  if (scalar == ScalarType::f32) return from_bits<float>(bits);
  if (scalar == ScalarType::i32) return from_bits<std::int32_t>(bits);
  return bits;
}

std::uint32_t from_number(ScalarType scalar, double number) {
  if (scalar == ScalarType::f32) return to_bits(static_cast<float>(number));
  if (scalar == ScalarType::boolean) return number != 0 ? 1 : 0;
  // Clamped first, because C++ leaves a conversion that overflows undefined.
  if (std::isnan(number)) return 0;
  const double highest = scalar == ScalarType::i32 ? 2147483647.0 : 4294967295.0;
  return static_cast<std::uint32_t>(
      static_cast<std::int64_t>(std::clamp(number, -2147483648.0, highest)));
}

Constant Constant::filled(Type type, double number) {
  Constant result;
  result.type = type;
  std::fill_n(result.bits, type.components(), from_number(type.scalar, number));
  return result;
}

}  // namespace ir
}  // namespace shale
