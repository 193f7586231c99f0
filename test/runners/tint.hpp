// Has Tint, which is Chromium's compiler, judge WGSL without running it.
#pragma once

#include <string>

namespace shale::test {

/// Its errors and warnings, followed by the text; or nothing. It may enable any feature that the
/// `webgpu` runner has.
std::string tint_complaints(const std::string& wgsl);

}  // namespace shale::test
