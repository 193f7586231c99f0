#pragma once

#include "shale/gl/streams.hpp"

namespace shale::gl::detail {

/// Where a port's numbers lie: in which stream, and at which word of its element.
struct StreamField {
  std::size_t stream;
  std::uint32_t word;
};

/// Shares the ports out among the streams, or throws an error that shows both.
std::vector<StreamField> match_fields(const std::vector<Port>& ports, Streams streams,
                                      const char* side);

void map_by_fragments(const Program& program, const StreamOptions& how, Streams inputs,
                      Streams outputs);

}  // namespace shale::gl::detail
