// Random programs on every runner, against the interpreter.
#include <random>

#include "random/checking.hpp"
#include "runners/on_runners.hpp"

struct Particle {
  shale::Vec3 place;
  shale::Float mass;
  shale::Vec2 spin;
};
SH_STRUCT(Particle, place, mass, spin);

namespace shale::test {
namespace {

/// How the SHALE_RANDOM_DRIVER_PROGRAMS that a runner gets are shared among the stages.
struct Shares {
  std::uint32_t fragment, vertex, compute;
};

Shares shares_on(Target target) {
  const std::uint32_t all = std::max(5U, setting("SHALE_RANDOM_DRIVER_PROGRAMS", one_in(40)));
  const std::uint32_t vertex = all / 5;
  const std::uint32_t compute = has_kernels(target) ? all / 5 : 0;
  return {all - vertex - compute, vertex, compute};
}

auto always(Dialect dialect) {
  return [dialect](std::uint32_t /*seed*/) { return dialect; };
}

bool is_exact_everywhere(const Script& script, const Numbers& inputs, int columns) {
  bool is_exact = true;
  for (int column = 0; column < columns; ++column)
    run_on_host(script, {inputs[0] + column, inputs[1], inputs[2], inputs[3], column - 1.0},
                is_exact);
  return is_exact;
}

SHALE_ON_EVERY_RUNNER(RandomDraws);

TEST_P(RandomDraws, FragmentStageAgreesWithTheInterpreter) {
  const auto check = [](const Script& script, std::uint32_t seed) -> Verdict {
    const Numbers inputs = inputs_for(seed);
    if (!is_exact_everywhere(script, inputs, width)) return std::nullopt;
    const Program shader = varied(record_fragment(script, inputs), seed);
    const Frame frame =
        runner().draw({.fragment = shader, .width = width, .options = random_options(seed)});
    return difference(runner().name(), frame.numbers(), pixels_of(cpu::render(shader, width, 1)));
  };
  for_random_programs(shares_on(target()).fragment,
                      always({Flavour::exact, look_ups_on(target(), Stage::fragment)}), check);
}

TEST_P(RandomDraws, VertexStageAgreesWithTheInterpreter) {
  const auto check = [](const Script& script, std::uint32_t seed) -> Verdict {
    const Numbers inputs = inputs_for(seed);
    if (!is_exact_everywhere(script, inputs, 3)) return std::nullopt;
    const Program program = record_script(script);
    const Program vertex = vertex_shader([&](const Float& column) {
      const auto [x, v, n] = shader_inputs(column, inputs);
      const Vec4 all = weighed(program.call<Results>(x, v, n));
      if (target() != Target::wgsl) set_point_size(1);
      return std::tuple{Vec4(0, 0, 0, 1), all.w(), Vec2(1, 2), all.xy(), all, all.z()};
    });
    const Program fragment = fragment_shader(
        [](const Float& w, const Vec2& fixed, const Vec2& xy, const Vec4& /*unread*/,
           const Float& z) { return Vec4(xy, z * fixed.x(), w); });
    const Frame frame = runner().draw({.fragment = fragment,
                                       .vertex = vertex,
                                       .geometry = {gl::Primitive::points, 1, 1, {{{2}}}},
                                       .options = random_options(seed)});
    const Numbers varyings = cpu::evaluate(vertex, {2});
    return difference(runner().name(), frame.numbers(),
                      cpu::evaluate(fragment, {varyings.begin() + 4, varyings.end()}));
  };
  for_random_programs(shares_on(target()).vertex,
                      always({Flavour::exact, look_ups_on(target(), Stage::vertex)}), check);
}

struct KernelBuffers {
  std::vector<float> a{1, -2, 3, 4, 5, -6, 7, 8, 9}, b{2, 0, -1, 3, 6};
  std::vector<float> results = std::vector<float>(result_count);

  [[nodiscard]] Numbers all() const {
    Numbers numbers;
    for (const std::vector<float>& buffer : {a, b, results})
      numbers.insert(numbers.end(), buffer.begin(), buffer.end());
    return numbers;
  }
};

SHALE_ON_RUNNERS_WHERE(RandomKernels, has_kernels);

TEST_P(RandomKernels, PointersAgreeWithTheInterpreter) {
  const auto check = [](const Script& script, std::uint32_t seed) -> Verdict {
    const Program kernel = varied(record_kernel(script), seed);
    // WebGPU refuses to bind one buffer twice if either is written.
    const bool is_aliased = seed % 3 == 0 && target() != Target::wgsl;
    const int n = static_cast<int>(inputs_for(seed)[4]);
    KernelBuffers host;
    cpu::run(kernel, 1, host.a, is_aliased ? host.a : host.b, host.results, n);
    if (std::ranges::any_of(host.all(), [](double number) { return std::abs(number) > 1e6; }))
      return std::nullopt;
    KernelBuffers device;
    runner().run({kernel, 1, random_options(seed)}, device.a, is_aliased ? device.a : device.b,
                 device.results, n);
    return difference(runner().name(), device.all(), host.all());
  };
  for_random_programs(shares_on(target()).compute, always({Flavour::pointers}), check);
}

/// Reads and writes members and whole elements, in runs, inside and outside two buffers.
Program shuffling_kernel(std::uint32_t seed) {
  return compute_shader({1, 1, 1}, [&](Ptr<Particle> a, Ptr<Particle> b, Int n) {
    std::mt19937 random(seed);
    Particle held{Vec3(1, 2, 3), 4, Vec2(5, 6)};
    const auto access = [&](Particle& element) {
      for (auto steps = 1 + random() % 3; steps > 0; --steps) {
        switch (random() % 6) {
          case 0: held = element; break;
          case 1: element = held; break;
          case 2: held.spin += element.place.zx(); break;
          case 3: element.mass = held.spin.y() + 1; break;
          case 4: element.place.y() = element.spin.x() - held.mass; break;
          default: held.place = element.place.yzx();
        }
      }
    };
    for (int step = 0; step < 8; ++step) {
      const Ptr<Particle> buffer = random() % 2 == 0 ? a : b;
      const Int near = n + (static_cast<int>(random() % 7) - 3);
      switch (random() % 6) {
        case 0: access(buffer[near]); break;
        case 1: access(buffer[UInt(near)]); break;
        // Times the six words of an element, this would wrap around to the start.
        case 2: access(buffer[UInt(near) + 0x8000'0000U]); break;
        case 3: access((buffer + 1)[near]); break;
        case 4:
          SH_IF (UInt(near) < a.size()) access(buffer[UInt(near)]);
          break;
        default: SH_FOR (UInt i = 0, i < b.size() && held.mass < 50, ++i) access(buffer[i]);
      }
    }
    a[0] = held;
  });
}

TEST_P(RandomKernels, ElementsAgreeWithTheInterpreter) {
  using Plain = std::array<float, 6>;
  const std::uint32_t first = setting("SHALE_RANDOM_SEED", 0);
  for (std::uint32_t seed = first; seed < first + shares_on(target()).compute; ++seed) {
    const Program kernel = shuffling_kernel(seed);
    const bool is_aliased = seed % 3 == 0 && target() != Target::wgsl;
    std::vector<Plain> a(3), b(2);
    float next = 0;
    for (std::vector<Plain>* buffer : {&a, &b}) {
      for (Plain& element : *buffer) std::ranges::generate(element, [&] { return ++next; });
    }
    std::vector<Plain> host_a = a, host_b = b;
    cpu::run(kernel, 1, host_a, is_aliased ? host_a : host_b, 1);
    runner().run({kernel, 1, random_options(seed)}, a, is_aliased ? a : b, 1);
    ASSERT_EQ(std::tie(a, b), std::tie(host_a, host_b)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace shale::test
