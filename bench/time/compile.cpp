// Compile time and code size beside glslang with spirv-opt, and the cost of Shale's headers.
#include <cmath>
#include <thread>

#include "common/process.hpp"
#include "peer/peer.hpp"
#include "time/bench.hpp"

namespace shale::bench {
namespace {

/// Without names and source notes, which are opcodes 2 to 8.
double count_instructions(const std::vector<std::uint32_t>& words) {
  double count = 0;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> 16)
    count += (words[at] & 0xFFFF) < 2 || (words[at] & 0xFFFF) > 8 ? 1 : 0;
  return count;
}

void add_sample(const Sample& sample) {
  add("compile/" + sample.name, 5, [=](const Comparison& comparison) {
    comparison.record("peer instructions", count_instructions(compile_with_peer(
                                               sample.glsl, Stage::fragment, Api::opengl)));
    comparison.record("instructions",
                      count_instructions(compile(sample.record(), Target::spirv_gl).words()));
    comparison.time(
        Clock::thread,
        {{"glsl330", [&] { compile(sample.record(), Target::glsl330); }},
         {"peer", [&] { compile_with_peer(sample.glsl, Stage::fragment, Api::opengl); }},
         {"spirv_gl", [&] { compile(sample.record(), Target::spirv_gl); }}});
  });
}

double speedup(const std::string& name, const std::string& target) {
  return ratio("compile/" + name, "peer", target);
}
double relative_size(const std::string& name) {
  return figure("compile/" + name, "instructions") / figure("compile/" + name, "peer instructions");
}

void add_threads(const Sample& sample) {
  const auto compile_on = [=](std::size_t count) {
    std::vector<std::jthread> threads(count);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int i = 0; i < 800; ++i) compile(sample.record(), Target::glsl330);
      });
    }
  };
  add("threads", 9, [=](const Comparison& comparison) {
    comparison.time(Clock::wall,
                    {{"one", [&] { compile_on(1); }}, {"two", [&] { compile_on(2); }}});
  });
  add_row("Throughput of two threads over one", [] { return 2 * ratio("threads", "one", "two"); });
}

void run_compiler(const std::string& file) {
  const std::string source = SHALE_SOURCE_DIR;
  run_process({SHALE_COMPILER, "-std=c++20", "-O2", "-I" + source + "/include", "-c", "-o/dev/null",
               source + "/bench/time/compile_time/" + file + ".cpp"});
}

}  // namespace

void add_compile_benchmarks() {
  const std::vector<Sample> real = real_shaders();
  for (const Sample& sample : real) add_sample(sample);
  for (const Sample& sample : {chain(4000), branches(300)}) add_sample(sample);
  for (const std::string target : {"glsl330", "spirv_gl"}) {
    add_row("Three real shaders to " + target + ", times faster (geometric mean)", [=] {
      return std::cbrt(speedup(real[0].name, target) * speedup(real[1].name, target) *
                       speedup(real[2].name, target));
    });
    add_row("4,000-operation chain to " + target + ", times faster",
            [=] { return speedup("chain", target); });
    add_row("300 if/else pairs to " + target + ", times faster",
            [=] { return speedup("branches", target); });
  }
  for (const std::string name : {"blinn-phong", "ggx", "ray-marcher", "chain", "branches"}) {
    add_limited_row("SPIR-V instructions over spirv-opt's: " + name, 1,
                    [=] { return relative_size(name); });
  }
  add_limited_row("SPIR-V instructions over spirv-opt's: mean of the real shaders", 0.9, [=] {
    return (relative_size(real[0].name) + relative_size(real[1].name) +
            relative_size(real[2].name)) /
           3;
  });
  add_threads(real[1]);
  add("headers", 7, [](const Comparison& comparison) {
    comparison.time(Clock::wall, {{"shale", [] { run_compiler("one_shader"); }},
                                  {"standard", [] { run_compiler("standard_headers"); }}});
  });
  add_row("Compiling a file with one shader, over the standard headers",
          [] { return ratio("headers", "shale", "standard"); });
}

}  // namespace shale::bench
