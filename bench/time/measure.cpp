// A shared machine's speed drifts by tens of percent within seconds. So the sides of a comparison
// take short turns, and a ratio is the median over the rounds of that round's ratio.
#include <ctime>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>

#include "time/bench.hpp"

namespace shale::bench {
namespace {

/// For each side, the seconds that one call took in each round.
std::map<std::string, std::vector<double>> times;
std::map<std::string, double> figures;

double now(Clock clock) {
  timespec time{};
  clock_gettime(clock == Clock::thread ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

double time_turn(const Side& side, Clock clock) {
  constexpr double shortest_turn = 0.015;
  side.run();  // the side before it has had the caches, the heap and the driver
  const double start = now(clock);
  for (long calls = 0, batch = 1;; batch += batch / 2 + 1) {
    for (long i = 0; i < batch; ++i) side.run();
    calls += batch;
    const double elapsed = now(clock) - start;
    if (elapsed >= shortest_turn) return elapsed / static_cast<double>(calls);
  }
}

double median(std::vector<double> numbers) {
  std::ranges::sort(numbers);
  return (numbers[(numbers.size() - 1) / 2] + numbers[numbers.size() / 2]) / 2;
}

}  // namespace

void Comparison::time(Clock clock, const std::vector<Side>& sides) const {
  while (state.KeepRunning()) {
    for (const Side& side : sides) times[name + '/' + side.name].push_back(time_turn(side, clock));
  }
}

void Comparison::record(const std::string& what, double value) const {
  figures[name + '/' + what] = value;
}

void add(const std::string& name, int rounds, const std::function<void(const Comparison&)>& body) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    body({name, state});
  })->Iterations(rounds);
}

double ratio(const std::string& name, const std::string& side, const std::string& other) {
  const auto found = times.find(name + '/' + side);
  if (found == times.end()) return NAN;
  std::vector<double> ratios = found->second;
  std::ranges::transform(ratios, times.at(name + '/' + other), ratios.begin(), std::divides{});
  return median(ratios);
}

double figure(const std::string& name, const std::string& what) {
  const auto found = figures.find(name + '/' + what);
  return found == figures.end() ? NAN : found->second;
}

void print_measurements() {
  for (const auto& [name, seconds] : times)
    std::printf("%-50s %12.1f us\n", name.c_str(), 1e6 * median(seconds));
  for (const auto& [name, value] : figures) std::printf("%-50s %12.0f\n", name.c_str(), value);
}

}  // namespace shale::bench
