#pragma once

namespace shale::bench {

/// Counts what this thread allocates for as long as it lives.
class AllocationMeter {
 public:
  AllocationMeter();
  AllocationMeter(const AllocationMeter&) = delete;
  AllocationMeter& operator=(const AllocationMeter&) = delete;
  ~AllocationMeter();
  long long count = 0, bytes = 0, peak_bytes = 0;
};

}  // namespace shale::bench
