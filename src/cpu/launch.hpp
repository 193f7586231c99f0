// Covers a picture, or a kernel's groups, with batches, and spreads those over threads.
#pragma once

#include "cpu/machine.hpp"

namespace shale::cpu {

void render_tiles(const Code& code, Image& image, unsigned threads);

struct Groups {
  std::array<std::uint32_t, 3> count;
  std::array<unsigned, 3> size;
};
void run_groups(const Run& run, Groups groups, unsigned threads);

}  // namespace shale::cpu
