// The finished shader, line by line.
#pragma once

#include "ir/origins.hpp"

namespace shale::tool {

struct Listing {
  /// Such as "GLSL 330 core", as far as the shader tells.
  std::string language;
  /// SPIR-V is disassembled.
  std::vector<std::string> lines;
  /// Where each line begins in the shader's file.
  std::vector<std::size_t> offsets;
  /// As in ARB and SPIR-V.
  bool has_an_instruction_per_line = false;

  /// The first of the lines that some bytes are in, and the one after the last.
  [[nodiscard]] std::pair<std::size_t, std::size_t> lines_with(ir::ByteRange bytes) const;
};

Listing list_text(std::string language, std::string_view text);
/// Reads the shader of a dump.
Listing read_listing(const std::string& path);

}  // namespace shale::tool
