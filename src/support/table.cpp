// Touching a fresh page costs about as much as compiling the instructions on it, so large tables
// are arranged to touch few.
#include "support/table.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <new>

namespace shale {
namespace {

/// glibc hands free memory back to the kernel once there is twice as much as the largest block
/// that it has seen freed. A compile holds several tables of this size, and the next one would
/// fault them all in again.
void keep_heap_for_tables_of(std::size_t bytes) {
  constexpr std::size_t most_that_glibc_heeds = 31 << 20;
  static std::atomic<std::size_t> kept{0};
  const std::size_t wanted = std::min(8 * bytes, most_that_glibc_heeds);
  if (2 * kept.load(std::memory_order_relaxed) > wanted) return;
  kept.store(wanted, std::memory_order_relaxed);
  void* volatile block = std::malloc(wanted);
  std::free(block);
}

/// Covers every page of the block, since a mapping that advice has split can no longer be moved.
void ask_for_huge_pages(void* block) {
  const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(block) % page;
  madvise(static_cast<char*>(block) - lead, lead + malloc_usable_size(block), MADV_HUGEPAGE);
}

}  // namespace

void* resize_block(void* block, std::size_t bytes) {
  if (bytes >= 64 << 10) keep_heap_for_tables_of(bytes);
  block = block == nullptr ? std::malloc(bytes) : std::realloc(block, bytes);
  if (block == nullptr) throw std::bad_alloc();
  if (bytes >= 4 << 20) ask_for_huge_pages(block);
  return block;
}

}  // namespace shale
