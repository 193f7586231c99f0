#pragma once

#include "tool/steps.hpp"

namespace shale::tool {

/// One self-contained page that steps through a dump.
std::string make_report(const Dump& dump, std::string_view title);

}  // namespace shale::tool
