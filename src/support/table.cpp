// Touching a fresh page costs about as much as compiling the instructions on it, so with glibc
// large tables are arranged to touch few.
#include "support/table.hpp"

#include <atomic>
#include <cstdint>
#include <new>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace shale {
namespace {

constexpr std::size_t huge_bytes = 4 << 20;
/// glibc gives anything over 32 MiB a mapping of its own.
constexpr std::size_t largest_on_heap = 31 << 20;

/// glibc hands free memory back to the kernel once there is twice as much as the largest block
/// that it has seen freed. A compile holds several tables of this size, and the next one would
/// fault them all in again.
void keep_heap_for_tables_of(std::size_t bytes) {
  static std::atomic<std::size_t> kept{0};
  const std::size_t wanted = std::min(8 * bytes, largest_on_heap);
  if (2 * kept.load(std::memory_order_relaxed) > wanted) return;
  kept.store(wanted, std::memory_order_relaxed);
  void* volatile block = std::malloc(wanted);
  std::free(block);
}

}  // namespace

void ask_for_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef __GLIBC__
  if (bytes < huge_bytes) return;
  const std::size_t lead =
      reinterpret_cast<std::uintptr_t>(block) % static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  madvise(static_cast<char*>(block) - lead, lead + bytes, MADV_HUGEPAGE);
#endif
}

void* resize_block(void* block, std::size_t used, std::size_t bytes) {
  if (bytes >= 64 << 10) keep_heap_for_tables_of(bytes);
  // realloc remaps only the largest blocks. Others it would copy before the advice is given.
  const bool is_copied = bytes >= huge_bytes && bytes > used && used < largest_on_heap;
  void* resized = block == nullptr || is_copied ? std::malloc(bytes) : std::realloc(block, bytes);
  if (resized == nullptr) throw std::bad_alloc();
#ifdef __GLIBC__
  // To its very end, since a mapping that advice has split can no longer be remapped.
  if (bytes >= huge_bytes) ask_for_huge_pages(resized, malloc_usable_size(resized));
#endif
  if (is_copied && block != nullptr) {
    std::memcpy(resized, block, used);
    std::free(block);
  }
  return resized;
}

}  // namespace shale
