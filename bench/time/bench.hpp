// Each file registers its benchmarks, and says which rows of the table follow from their results.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "common/samples.hpp"
#include "shale/gl.hpp"

namespace shale::bench {

enum class Clock : std::uint8_t {
  thread,  // this thread's processor time, which other load disturbs least
  wall,    // for work on other threads, in a driver, or in another process
};

struct Side {
  std::string name;
  std::function<void()> run;
};

/// One benchmark, while it runs.
struct Comparison {
  /// Gives each side a turn in each round. Call it once.
  void time(Clock clock, const std::vector<Side>& sides) const;
  /// Keeps something that is counted rather than timed.
  void record(const std::string& what, double value) const;

  std::string name;
  benchmark::State& state;
};

/// `body` sets the sides up, and times them.
void add(const std::string& name, int rounds, const std::function<void(const Comparison&)>& body);

// These are NaN for a benchmark that was not run.
/// The time of one side over another's.
double ratio(const std::string& name, const std::string& side, const std::string& other);
double figure(const std::string& name, const std::string& what);
void print_measurements();

/// A row is left out if its figure is NaN. Times have no limit, as they depend on the machine.
void add_row(const std::string& measure, const std::function<double()>& figure);
/// A row for something that is counted, and so can be held to a limit.
void add_limited_row(const std::string& measure, double most,
                     const std::function<double()>& figure);

void add_compile_benchmarks();
void add_driver_benchmarks();
void add_kernel_benchmarks();
/// These need llvmpipe to be on one thread, with no cache of shaders.
void add_executor_benchmarks();

const gl::Context& context();
/// A program from hand-written stages: each a GL shader type and its text.
unsigned link_by_hand(const std::vector<std::pair<unsigned, std::string>>& stages);

}  // namespace shale::bench
