// Random programs on the executor, against the interpreter. Every lane has inputs of its own.
#include "random/checking.hpp"
#include "random/memory_kernel.hpp"
#include "shale/diff.hpp"
#include "support/executors.hpp"

namespace shale::test {
namespace {

/// The first fault that any instruction set shows.
std::string on_each_set(const std::function<std::string()>& check) {
  std::string fault;
  with_each_instruction_set([&] { fault = fault.empty() ? check() : fault; });
  return fault;
}

/// The last digits of these are the executor's own, and a random program may magnify them.
bool has_approximations(const Program& program) {
  const std::string text = to_text(program);
  return std::ranges::any_of(
      std::array{"sin", "cos", "tan", "asin", "acos", "atan", "tanh", "exp", "exp2", "log", "log2",
                 "pow"},
      [&](const std::string& name) { return text.find("= " + name + ' ') != std::string::npos; });
}

Numbers all_of(const Image& image) {
  Numbers numbers;
  for (int i = 0; i < image.width() * image.height(); ++i)
    numbers.insert(numbers.end(), image.data()[i].begin(), image.data()[i].end());
  return numbers;
}

bool is_differentiated(std::uint32_t seed) { return seed % 8 == 1; }

TEST(RandomExecutor, PicturesAgreeWithTheInterpreter) {
  const auto dialect = [](std::uint32_t seed) {
    return Dialect{seed % 3 == 0 ? Flavour::wild : Flavour::exact,
                   is_differentiated(seed) ? LookUps::none : LookUps::all};
  };
  for_random_programs(one_in(6), dialect, [](const Script& script, std::uint32_t seed) -> Verdict {
    const Numbers inputs = inputs_for(seed);
    const Program recorded = fragment_shader([&] {
      const Vec2 pixel = floor(frag_coord().xy());
      auto [x, v, n] = shader_inputs(mod(pixel.x(), 5), inputs);
      v.y() += pixel.y();
      if (!is_differentiated(seed)) return play_in_fragment(script, x, v, n);
      const Program body = record_script(script);
      const Program sum = record([&](Float a, Vec3 b, Int c) {
        return dot(weighed(body.call<Results>(a, b, c)), Vec4(1));
      });
      const auto [by_x, by_v] = diff::gradient(sum).call<std::tuple<Float, Vec3>>(x, v, n);
      return Vec4(by_v, by_x);
    });
    // Optimizing may change a NaN or the sign of a zero, so both run the same program.
    const Program shader = optimize(varied(recorded, seed), random_options(seed));
    if ((script.dialect.flavour == Flavour::wild || is_differentiated(seed)) &&
        has_approximations(shader))
      return std::nullopt;
    const int columns = seed % 10 == 0 ? 9 : 3, rows = seed % 10 == 0 ? 8 : 2;
    const Numbers expected = all_of(cpu::render(shader, columns, rows));
    return on_each_set([&] {
      return difference("the executor",
                        all_of(cpu::Executor(shader, {.level = 0}).render(columns, rows)),
                        expected);
    });
  });
}

TEST(RandomExecutor, PointersAgreeWithTheInterpreter) {
  const auto dialect = [](std::uint32_t /*seed*/) { return Dialect{Flavour::pointers}; };
  for_random_programs(one_in(30), dialect, [](const Script& script, std::uint32_t seed) -> Verdict {
    const Program kernel = varied(record_kernel(script), seed);
    const auto results_of = [&](const auto& run) {
      std::vector<float> a{1, -2, 3, 4, 5, -6, 7, 8, 9}, b{2, 0, -1, 3, 6}, results(result_count);
      run(a, seed % 3 == 0 ? a : b, results, static_cast<int>(inputs_for(seed)[4]));
      a.insert(a.end(), b.begin(), b.end());
      a.insert(a.end(), results.begin(), results.end());
      return Numbers(a.begin(), a.end());
    };
    const Numbers expected =
        results_of([&](auto&&... arguments) { cpu::run(kernel, 1, arguments...); });
    if (std::ranges::any_of(expected, [](double number) { return std::abs(number) > 1e6; }))
      return std::nullopt;
    return on_each_set([&] {
      const cpu::Executor executor(kernel, random_options(seed));
      return difference("the executor",
                        results_of([&](auto&&... arguments) { executor.run(1, arguments...); }),
                        expected);
    });
  });
}

TEST(RandomExecutor, MemoryAndSubgroupsAgreeWithTheInterpreter) {
  const auto dialect = [](std::uint32_t /*seed*/) { return Dialect{Flavour::subgroups}; };
  for_random_programs(one_in(30), dialect, [](const Script& script, std::uint32_t seed) -> Verdict {
    MemoryKernel kernel(script);
    kernel.resources.block = 5;
    const Numbers expected = kernel.results_of([&](std::vector<int>& argument) {
      cpu::run(kernel.program(), MemoryKernel::invocations, argument);
    });
    return on_each_set([&] {
      const cpu::Executor executor(kernel.program(), random_options(seed));
      return difference("the executor", kernel.results_of([&](std::vector<int>& argument) {
        executor.run(MemoryKernel::invocations, argument);
      }),
                        expected);
    });
  });
}

}  // namespace
}  // namespace shale::test
