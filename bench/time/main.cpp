// Runs the benchmarks several times over, and prints the table.
#include <cmath>
#include <cstdio>
#include <optional>

#include "time/bench.hpp"

namespace shale::bench {
namespace {

struct Row {
  std::string measure;
  std::optional<double> most;
  std::function<double()> figure;
};
std::vector<Row> rows;

/// Google Benchmark would print the time of a whole round, which says nothing.
class Progress : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override { std::fputc('.', stderr); }
};

void print_table() {
  std::printf("\n| Measure | Figure | Target |\n|---|---|---|\n");
  for (const Row& row : rows) {
    const double value = row.figure();
    if (std::isnan(value)) continue;
    std::printf("| %s | %.3g |", row.measure.c_str(), value);
    if (row.most) std::printf(" at most %g: %s", *row.most, value <= *row.most ? "met" : "missed");
    std::printf(" |\n");
  }
}

}  // namespace

void add_row(const std::string& measure, const std::function<double()>& figure) {
  rows.push_back({measure, std::nullopt, figure});
}

void add_limited_row(const std::string& measure, double most,
                     const std::function<double()>& figure) {
  rows.push_back({measure, most, figure});
}

}  // namespace shale::bench

int main(int argc, char** argv) {
  using namespace shale::bench;
  std::string repetitions = "--benchmark_repetitions=3";
  std::vector<char*> arguments{argv[0], repetitions.data()};
  const bool is_of_executor = argc > 1 && argv[1] == std::string_view("cpu");
  arguments.insert(arguments.end(), argv + (is_of_executor ? 2 : 1), argv + argc);
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;
  if (is_of_executor) {
    setenv("LP_NUM_THREADS", "1", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    add_executor_benchmarks();
  } else {
    add_compile_benchmarks();
    add_driver_benchmarks();
    add_kernel_benchmarks();
  }
  std::fprintf(stderr, "Running on %s. The whole set takes a few minutes.\n",
               context().renderer().c_str());
  Progress progress;
  benchmark::RunSpecifiedBenchmarks(&progress);
  std::fputc('\n', stderr);
  print_measurements();
  print_table();
}
