#include "support/text.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace shale {

std::string as_utf8(std::string_view text) {
  using nlohmann::json;
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return std::string(text);
  return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace shale
