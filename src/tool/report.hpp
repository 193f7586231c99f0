#pragma once

#include <optional>

#include "tool/listing.hpp"

namespace shale::tool {

struct ReportRequest {
  /// One program's dump.
  std::string folder;
  std::string title;
  bool shows_source = true;
  /// False for a dump that was only now made from IR text, which may be older than the C++.
  bool trusts_digests = true;
  /// HLSL or Metal, to show in place of the SPIR-V that it was made from.
  std::optional<Listing> translation{};
};

/// One self-contained page that steps through a dump.
std::string make_report(const ReportRequest& request);

}  // namespace shale::tool
