// Determinants, written out.
#pragma once

#include "lower/term.hpp"

namespace shale::lower {

inline std::vector<Term> columns_of(Term matrix) {
  std::vector<Term> columns;
  for (unsigned c = 0; c < matrix.type().columns; ++c) columns.push_back(matrix.column(c));
  return columns;
}

/// The determinant of the rows and columns that the masks keep.
inline Term minor_of(const std::vector<Term>& columns, unsigned rows, unsigned kept_columns) {
  const auto c = static_cast<unsigned>(std::countr_zero(kept_columns));
  std::optional<Term> sum;
  bool is_subtracted = false;
  for (unsigned r = 0; r < columns.size(); ++r) {
    if ((rows >> r & 1U) == 0) continue;
    if (std::has_single_bit(rows)) return columns[c][r];
    const Term part = columns[c][r] * minor_of(columns, rows ^ 1U << r, kept_columns ^ 1U << c);
    sum = !sum ? part : is_subtracted ? *sum - part : *sum + part;
    is_subtracted = !is_subtracted;
  }
  return *sum;
}

inline Term cofactor(const std::vector<Term>& columns, unsigned row, unsigned column) {
  const unsigned all = ir::first_lanes(ir::size_of(columns));
  const Term minor = minor_of(columns, all ^ 1U << row, all ^ 1U << column);
  return (row + column) % 2 == 0 ? minor : -minor;
}

}  // namespace shale::lower
