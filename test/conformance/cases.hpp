// One overload of a function or operator, and its formula from the GLSL specification.
#pragma once

#include <array>
#include <deque>
#include <limits>
#include <string>
#include <vector>

#include "shale/shale.hpp"

namespace shale::test {

/// What a formula gives where GLSL leaves the result undefined.
inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// A scalar, vector or matrix in double precision.
struct Exact {
  std::size_t rows = 1, columns = 1;
  std::vector<double> numbers;

  [[nodiscard]] double at(std::size_t c, std::size_t r) const { return numbers[c * rows + r]; }
  /// A scalar stands for every component.
  double operator[](std::size_t i) const { return numbers[numbers.size() == 1 ? 0 : i]; }
};

/// One operand in every type. A smaller type takes the first rows and columns.
struct Operand {
  Mat4 floats;
  IVec4 ints;
  UVec4 uints;
  BVec4 bools;

  template <class T>
  [[nodiscard]] T as() const {
    constexpr ScalarType scalar = T::shale_type.scalar;
    if constexpr (T::shale_type.is_matrix())
      return T(floats);
    else if constexpr (scalar == ScalarType::f32)
      return T(floats[0]);
    else if constexpr (scalar == ScalarType::i32)
      return T(ints);
    else if constexpr (scalar == ScalarType::u32)
      return T(uints);
    else
      return T(bools);
  }
};
using Operands = std::array<const Operand*, 3>;

/// The components of results, as floats.
struct Results {
  /// Gives an integer as two halves, because a float cannot hold all its bits.
  bool splits_integers = true;
  std::deque<Float> numbers{};

  template <class S, int N>
  void add(const Vec<S, N>& v) {
    if constexpr (N > 1) {
      for (int i = 0; i < N; ++i) add(v[i]);
    } else if constexpr (std::is_same_v<S, float> || std::is_same_v<S, bool>) {
      numbers.emplace_back(v);
    } else if (splits_integers) {
      numbers.emplace_back(v >> 16);
      numbers.emplace_back(v & 0xFFFF);
    } else {
      numbers.emplace_back(v);
    }
  }
  template <int C, int R>
  void add(const Mat<C, R>& m) {
    for (int c = 0; c < C; ++c) add(m[c]);
  }
};

using LaneFormula = double (*)(double a, double b, double c);
using WholeFormula = std::vector<double> (*)(const Exact& a, const Exact& b, const Exact& c);

struct Definition {
  const char* name;
  /// One of these two is set.
  LaneFormula lane = nullptr;
  WholeFormula whole = nullptr;
  bool needs_bits = false;
  /// If set, the second operand is this host number.
  double literal = undefined;
};

struct Case {
  Definition definition;
  std::vector<ValueType> operands;
  ValueType result;
  void (*run)(const Operands& operands, double literal, Results& results);
};

std::vector<Case> all_cases();

}  // namespace shale::test

SH_STRUCT(shale::test::Operand, floats, ints, uints, bools);
