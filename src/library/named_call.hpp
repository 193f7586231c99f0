#pragma once

#include "record/recorder.hpp"
#include "shale/program.hpp"

namespace shale::detail {

/// In a recording, calls `Body` as a shader function of this name, which is recorded once for the
/// whole process. On the host it just computes.
template <auto Body, class... Arguments>
auto named_call(const char* name, const Arguments&... arguments) {
  if (thread_state.recorder == nullptr) return Body(arguments...);
  static const auto function = record(name, Body);
  return function(arguments...);
}

}  // namespace shale::detail
