#include "ir/global.hpp"

#include <algorithm>
#include <atomic>

namespace shale::ir {

std::uint64_t next_stamp() {
  static std::atomic<std::uint64_t> counter{1};
  return counter.fetch_add(1, std::memory_order_relaxed);
}

std::uint64_t element_count(const Extents& extents) {
  std::uint64_t count = 1;
  for (const std::uint32_t extent : extents) count = std::min(count * extent, std::uint64_t{~0U});
  return count;
}

}  // namespace shale::ir
