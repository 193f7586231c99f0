#pragma once

#include "runtime/gl/buffer.hpp"
#include "shale/gl/streams.hpp"

namespace shale::gl::detail {

/// As the compiler sees them.
std::vector<Stream> describe_streams(Streams streams);

void map_by_fragments(const Program& program, const StreamOptions& how, Streams inputs,
                      Streams outputs);

}  // namespace shale::gl::detail
