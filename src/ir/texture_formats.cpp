#include "ir/texture_formats.hpp"

#include "support/diagnostics.hpp"

namespace shale::ir {

const FormatInfo& info(TexelFormat format) {
  for (const FormatInfo& row : format_table) {
    if (row.format == format) return row;
  }
  throw Error(concat("there is no texel format with the number ", static_cast<int>(format)));
}

}  // namespace shale::ir
