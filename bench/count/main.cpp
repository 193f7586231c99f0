// shale-count: prints the instructions that compiling takes, and how they and memory grow.
#include <algorithm>
#include <cstdio>
#include <utility>

#include "common/samples.hpp"
#include "count/callgrind.hpp"
#include "count/memory.hpp"

namespace shale::bench {
namespace {

constexpr double most_growth = 12, most_bytes = 400, most_wgsl_over_glsl = 1.3;
constexpr Target modern_targets[] = {Target::glsl330, Target::spirv_gl};
/// What the real shaders took on those at c32c673, built by g++ 12 on x86-64.
constexpr double released_counts[][3] = {{113'579, 372'093, 1'105'503},
                                         {116'331, 371'338, 1'106'271}};
constexpr double most_over_released = 0.8;
constexpr Target all_targets[] = {Target::glsl330, Target::spirv_gl, Target::glsl120, Target::arb};
constexpr int memory_sizes[] = {10'000, 100'000, 1'000'000};
/// Begins the arguments with which this program runs itself under callgrind.
constexpr const char* worker_flag = "--under-callgrind";

template <class Range, class T>
bool contains(const Range& range, const T& value) {
  return std::ranges::find(range, value) != std::end(range);
}

std::array<int, 3> counted_sizes(const Shape& shape, Target target) {
  const int largest = target == Target::arb ? shape.largest_on_arb : 100'000;
  return {largest / 100, largest / 10, largest};
}

/// Each starts with a compile that is not counted, which pays for loading and for static tables.
void work_under_callgrind(const std::string& name, Target target) {
  for (const Sample& sample : real_shaders()) {
    if (sample.name != name) continue;
    compile(sample.record(), target);
    shale_counted([&] { compile(sample.record(), target); });
    // With no passes to run, what is left is lowering and emitting.
    const Program optimized = optimize(sample.record());
    shale_counted([&] { compile(optimized, target, {.level = 0}); });
  }
  for (const Shape& shape : shapes()) {
    if (shape.name != name) continue;
    const std::array<int, 3> sizes = counted_sizes(shape, target);
    compile(shape.record(sizes[0], target), target);
    for (const int size : sizes)
      shale_counted([&] { compile(shape.record(size, target), target); });
  }
}

std::vector<double> counts_of(const std::string& name, Target target) {
  return count_instructions(name + '-' + target_name(target),
                            {worker_flag, name, target_name(target)});
}

/// What the command line asks for. Naming no program chooses them all, and likewise for targets.
class Choice {
 public:
  explicit Choice(const std::vector<std::string>& words) {
    std::vector<std::string> programs{"shaders", "shapes"}, targets;
    for (const Sample& sample : real_shaders()) programs.push_back(sample.name);
    for (const Shape& shape : shapes()) programs.emplace_back(shape.name);
    for (const Target target : all_targets) targets.emplace_back(target_name(target));
    targets.emplace_back(target_name(Target::wgsl));
    for (const std::string& word : words) {
      if (contains(programs, word)) {
        programs_.push_back(word);
      } else if (contains(targets, word)) {
        targets_.push_back(word);
      } else {
        throw Error("give any of these programs:" + listed(programs) +
                    "\nand any of these targets:" + listed(targets));
      }
    }
  }

  [[nodiscard]] bool has(const std::string& group, const std::string& name, Target target) const {
    return (programs_.empty() || contains(programs_, group) || contains(programs_, name)) &&
           (targets_.empty() || contains(targets_, target_name(target)));
  }

 private:
  static std::string listed(const std::vector<std::string>& names) {
    std::string list;
    for (const std::string& name : names) list += ' ' + name;
    return list;
  }

  std::vector<std::string> programs_, targets_;
};

/// Returns whether the target is met.
bool print_shaders(const Choice& choice) {
  const char* heading =
      "\n| Shader | Target | Instructions | Over c32c673's | |\n|---|---|---|---|---|\n";
  const std::vector<Sample> samples = real_shaders();
  bool all_are_met = true;
  for (std::size_t t = 0; t < std::size(modern_targets); ++t) {
    const Target target = modern_targets[t];
    double sum = 0, released_sum = 0;
    std::size_t counted = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (!choice.has("shaders", samples[i].name, target)) continue;
      const double count = counts_of(samples[i].name, target).at(0);
      std::printf("%s| %s | %s | %.0f | %.3f | |\n", std::exchange(heading, ""),
                  samples[i].name.c_str(), target_name(target), count,
                  count / released_counts[t][i]);
      sum += count;
      released_sum += released_counts[t][i];
      ++counted;
    }
    if (counted < samples.size()) continue;
    const bool is_met = sum <= most_over_released * released_sum;
    std::printf("| all three | %s | %.0f | %.3f | %s |\n", target_name(target), sum,
                sum / released_sum, is_met ? "met" : "missed");
    all_are_met = all_are_met && is_met;
  }
  return all_are_met;
}

/// Returns whether the target is met.
bool print_emission(const Choice& choice) {
  const char* heading =
      "\n| Shader | Emitting GLSL | Emitting WGSL | Ratio | |\n|---|---|---|---|---|\n";
  bool all_are_met = true;
  for (const Sample& sample : real_shaders()) {
    if (!choice.has("shaders", sample.name, Target::wgsl)) continue;
    const double glsl = counts_of(sample.name, Target::glsl330).at(1);
    const double wgsl = counts_of(sample.name, Target::wgsl).at(1);
    const bool is_met = wgsl / glsl <= most_wgsl_over_glsl;
    std::printf("%s| %s | %.0f | %.0f | %.2f | %s |\n", std::exchange(heading, ""),
                sample.name.c_str(), glsl, wgsl, wgsl / glsl, is_met ? "met" : "missed");
    all_are_met = all_are_met && is_met;
  }
  return all_are_met;
}

/// Returns whether the shape meets its targets.
bool print_growth(const Shape& shape, Target target) {
  if (contains(shape.impossible_on, target)) {
    std::printf("| %s | %s | | | | | cannot be expressed |\n", shape.name, target_name(target));
    return true;
  }
  const int largest = counted_sizes(shape, target).back();
  const std::vector<double> counts = counts_of(shape.name, target);
  const double first = counts.at(1) / counts.at(0), second = counts.at(2) / counts.at(1);
  std::printf("| %s | %s | %d | %.0f | %.2f, %.2f |", shape.name, target_name(target), largest,
              counts.at(2) / largest, first, second);
  double bytes = 0;
  if (contains(modern_targets, target)) {
    for (const int size : memory_sizes) {
      bytes = std::max(bytes, bytes_for_each_operation(shape, size, target));
    }
    std::printf(" %.0f", bytes);
  }
  const bool is_met = std::max(first, second) <= most_growth && bytes <= most_bytes;
  std::printf(" | %s |\n", is_met ? "met" : "missed");
  return is_met;
}

bool print_shapes(const Choice& choice) {
  const char* heading =
      "\n| Shape | Target | Largest size | Instructions over size | Growth, each step "
      "| Bytes for each operation | |\n|---|---|---|---|---|---|---|\n";
  bool all_are_met = true;
  for (const Shape& shape : shapes()) {
    for (const Target target : all_targets) {
      if (!choice.has("shapes", shape.name, target)) continue;
      std::fputs(std::exchange(heading, ""), stdout);
      std::fflush(stdout);
      all_are_met = print_growth(shape, target) && all_are_met;
    }
  }
  return all_are_met;
}

}  // namespace
}  // namespace shale::bench

int main(int argc, char** argv) try {
  using namespace shale::bench;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 3 && words[0] == worker_flag) {
    work_under_callgrind(words[1], shale::target_named(words[2]));
    return 0;
  }
  const Choice choice(words);
  const bool compiles_quickly = print_shaders(choice);
  const bool emits_quickly = print_emission(choice);
  return print_shapes(choice) && emits_quickly && compiles_quickly ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "shale-count: %s\n", error.what());
  return 2;
}
