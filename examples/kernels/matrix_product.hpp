// A matrix product in which a group shares one square tile of each factor at a time.
#pragma once

#include "shale/shale.hpp"

namespace matrix_product {

using namespace shale;

inline constexpr unsigned side = 16;

/// c (rows x columns) = a (rows x inner) * b (inner x columns), each stored row after row.
/// Run it over {columns, rows}.
inline Program kernel() {
  return compute_shader({side, side, 1}, [](Ptr<Float> a, Ptr<Float> b, Ptr<Float> c, UInt rows,
                                            UInt inner, UInt columns) {
    SharedArray<Float, side * side> a_tile{Uninitialized{}}, b_tile{Uninitialized{}};
    const UInt x = local_id().x(), y = local_id().y();
    const UInt column = global_id().x(), row = global_id().y();
    Float sum;
    SH_FOR (UInt first = 0, first < inner, first += side) {
      // Past the end of a row of a comes its next row. Past b's last row a read gives zero.
      a_tile[local_index()] = select(first + x < inner, a[row * inner + first + x], 0);
      b_tile[local_index()] = b[(first + y) * columns + column];
      barrier();
      for (unsigned k = 0; k < side; ++k) sum += a_tile[y * side + k] * b_tile[k * side + x];
      barrier();
    }
    SH_IF (row < rows && column < columns) {
      c[row * columns + column] = sum;
    }
  });
}

}  // namespace matrix_product
