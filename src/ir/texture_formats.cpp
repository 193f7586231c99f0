#include "ir/texture_formats.hpp"

#include "support/diagnostics.hpp"

namespace shale::ir {

const FormatInfo& info(TexelFormat format) {
  for (const FormatInfo& row : format_table) {
    if (row.format == format) return row;
  }
  throw Error(concat("there is no texel format with the number ", static_cast<int>(format)));
}

std::string image_type_name(TextureKind kind) {
  constexpr std::string_view word = "sampler";
  std::string name = type_name(kind);
  return name.replace(name.find(word), word.size(), "image");
}

}  // namespace shale::ir
