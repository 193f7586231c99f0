#include <malloc.h>

#include <cstdlib>
#include <new>

#include "bench.hpp"

namespace shale::bench {
namespace {
thread_local AllocationMeter* meter = nullptr;
}

AllocationMeter::AllocationMeter() { meter = this; }
AllocationMeter::~AllocationMeter() { meter = nullptr; }

}  // namespace shale::bench

// Not inlined, or g++ takes the pairing of new with free for a mistake.
[[gnu::noinline]] void* operator new(std::size_t size) {
  void* block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  if (auto* meter = shale::bench::meter) {
    ++meter->count;
    meter->peak_bytes = std::max(meter->peak_bytes,
                                 meter->bytes += static_cast<long long>(malloc_usable_size(block)));
  }
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  if (auto* meter = shale::bench::meter)
    meter->bytes -= static_cast<long long>(malloc_usable_size(block));
  std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
