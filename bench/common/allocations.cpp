// Meters the C++ heap, and Shale's own calls to the C heap, which the linker sends here.
#include "common/allocations.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace shale::bench {
namespace {

thread_local AllocationMeter* meter = nullptr;

void* counted(void* block) {
  if (meter == nullptr) return block;
  ++meter->count;
  meter->bytes += static_cast<long long>(malloc_usable_size(block));
  meter->peak_bytes = std::max(meter->peak_bytes, meter->bytes);
  return block;
}

void* uncounted(void* block) {
  if (meter != nullptr) meter->bytes -= static_cast<long long>(malloc_usable_size(block));
  return block;
}

}  // namespace

AllocationMeter::AllocationMeter() { meter = this; }
AllocationMeter::~AllocationMeter() { meter = nullptr; }

extern "C" {
void* __real_malloc(std::size_t size);
void* __real_realloc(void* block, std::size_t size);
void __real_free(void* block);
void* __wrap_malloc(std::size_t size) { return counted(__real_malloc(size)); }
void* __wrap_realloc(void* block, std::size_t size) {
  return counted(__real_realloc(uncounted(block), size));
}
void __wrap_free(void* block) { __real_free(uncounted(block)); }
}

}  // namespace shale::bench

// Not inlined, or g++ takes the pairing of new with free for a mistake.
[[gnu::noinline]] void* operator new(std::size_t size) {
  void* block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
