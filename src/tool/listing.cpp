#include "tool/listing.hpp"

#include <cstring>
#include <spirv-tools/libspirv.hpp>

#include "support/diagnostics.hpp"
#include "support/files.hpp"

namespace shale::tool {
namespace {

Listing disassemble(const std::string& path, std::string_view bytes) {
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), 4 * words.size());
  std::string text;
  if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
           .Disassemble(
               words, &text,
               SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES))
    throw Error(concat(in_quotes(path), " is not valid SPIR-V"));

  constexpr std::size_t header_words = 5;
  std::vector<std::size_t> offsets;
  for (std::size_t at = header_words; at < words.size(); at += words[at] >> 16)
    offsets.push_back(4 * at);
  Listing listing = list_text("SPIR-V", text);
  // Only a name can take several lines, and the names come before all of the code.
  offsets.insert(offsets.begin(), listing.lines.size() - offsets.size(), 0);
  listing.offsets = std::move(offsets);
  listing.has_an_instruction_per_line = true;
  return listing;
}

}  // namespace

std::pair<std::size_t, std::size_t> Listing::lines_with(ir::ByteRange bytes) const {
  const auto begun_before = [&](std::size_t end) {
    return static_cast<std::size_t>(std::ranges::lower_bound(offsets, end) - offsets.begin());
  };
  return {std::max<std::size_t>(begun_before(bytes.begin + 1), 1) - 1, begun_before(bytes.end)};
}

Listing list_text(std::string language, std::string_view text) {
  Listing listing{std::move(language), {}, {}};
  for (std::size_t at = 0; at < text.size(); at += listing.lines.back().size() + 1) {
    listing.offsets.push_back(at);
    listing.lines.emplace_back(text.substr(at, text.find('\n', at) - at));
  }
  return listing;
}

Listing read_listing(const std::string& path) {
  const std::string text = read_file(path);
  if (path.ends_with(".spv")) return disassemble(path, text);
  if (path.ends_with(".wgsl")) return list_text("WGSL", text);
  if (path.ends_with(".glsl")) {
    const std::size_t version = std::string_view("#version").size();
    return list_text(concat("GLSL", text.substr(version, text.find('\n') - version)), text);
  }
  Listing listing = list_text("ARB", text);
  listing.has_an_instruction_per_line = true;
  return listing;
}

}  // namespace shale::tool
