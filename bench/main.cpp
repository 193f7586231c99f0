// Runs the benchmarks several times over, interleaved, and prints the table from the best of each.
#include <cmath>
#include <cstdio>
#include <map>

#include "bench.hpp"

namespace shale::bench {
namespace {

struct Row {
  std::string measure;
  Goal goal;
  double target;
  std::function<double()> figure;
};
std::vector<Row> rows;
std::map<std::string, Clock> clocks;
std::map<std::pair<std::string, std::string>, double> results;

class Collector : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const std::string& name = run.run_name.function_name;
      const auto keep = [&](const std::string& counter, double value) {
        double& best = results.try_emplace({name, counter}, value).first->second;
        best = std::min(best, value);
      };
      keep("",
           (clocks[name] == Clock::wall ? run.real_accumulated_time : run.cpu_accumulated_time) /
               static_cast<double>(run.iterations));
      for (const auto& [counter, value] : run.counters) keep(counter, value);
    }
  }
};

void print_table() {
  for (const auto& [key, value] : results) {
    std::printf("%-44s %12.1f %s\n", key.first.c_str(), key.second.empty() ? value * 1e6 : value,
                key.second.empty() ? "us" : key.second.c_str());
  }
  std::printf("\n| Measure | Figure | Target | |\n|---|---|---|---|\n");
  for (const Row& row : rows) {
    const double figure = row.figure();
    if (std::isnan(figure)) continue;
    const bool is_met = row.goal == Goal::at_least ? figure >= row.target : figure <= row.target;
    std::printf("| %s | %.3g | %s %g | %s |\n", row.measure.c_str(), figure,
                row.goal == Goal::at_least ? "at least" : "at most", row.target,
                is_met ? "met" : "missed");
  }
}

}  // namespace

benchmark::internal::Benchmark* add(const std::string& name, Clock clock,
                                    const std::function<void(benchmark::State&)>& body) {
  clocks[name] = clock;
  benchmark::internal::Benchmark* added = benchmark::RegisterBenchmark(name.c_str(), body);
  return clock == Clock::wall ? added->UseRealTime() : added;
}

double result(const std::string& name, const std::string& counter) {
  const auto found = results.find({name, counter});
  return found == results.end() ? NAN : found->second;
}

void add_row(const std::string& measure, Goal goal, double target,
             const std::function<double()>& figure) {
  rows.push_back({measure, goal, target, figure});
}

}  // namespace shale::bench

int main(int argc, char** argv) {
  using namespace shale::bench;
  std::string defaults[] = {"--benchmark_repetitions=5", "--benchmark_min_time=0.1",
                            "--benchmark_enable_random_interleaving=true"};
  std::vector<char*> arguments{argv[0], defaults[0].data(), defaults[1].data(), defaults[2].data()};
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;
  add_compile_benchmarks();
  add_scaling_benchmarks();
  add_driver_benchmarks();
  add_kernel_benchmarks();
  std::fprintf(stderr, "Running on %s. The whole set takes a few minutes.\n",
               context().renderer().c_str());
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector);
  print_table();
}
