// Kinds of fault that shader compilers have shipped, each with a small program and its right value.
#include <clocale>
#include <set>

#include "common.hpp"
#include "support/executors.hpp"

using namespace shale;
using namespace shale::test;

namespace {

struct Pair {
  Float a, life;
};

}  // namespace

SH_STRUCT(Pair, a, life);

namespace {

/// Whether loops must have a constant bound, as on ARB.
enum class Loops : std::uint8_t { free, bounded };

void repeat(Loops loops, const Int& count, const std::function<void()>& body) {
  SH_FOR (Int i = 0, i < (loops == Loops::bounded ? Int(4) : count), ++i) {
    if (loops == Loops::bounded) {
      SH_IF (i >= count) {
        SH_BREAK;
      }
    }
    body();
  }
}

void loop_while(Loops loops, const std::function<Bool()>& condition,
                const std::function<void()>& body) {
  if (loops == Loops::free) {
    SH_WHILE (condition()) {
      body();
    }
    return;
  }
  SH_FOR (Int i = 0, i < 5, ++i) {
    SH_IF (!condition()) {
      SH_BREAK;
    }
    body();
  }
}

struct Pitfall {
  const char* fault;
  double right;
  Float (*body)(Loops loops);
};

const Pitfall pitfalls[] = {
    {"a self-swizzle is taken for a copy", 21,
     [](Loops) {
       Vec3 v(number(1), 2, 3);
       v = v.yzx();
       return v.x() * 10 + v.z();
     }},
    {"a component is looked up where it is used", 4,
     [](Loops) -> Float {
       Vec2 p(number(4), 6);
       Vec2 q = p;
       p.x() = 9;
       return q.x();
     }},
    {"an expression is evaluated late", 5,
     [](Loops) {
       const Float u = number(2);
       const Float sum = u + 1;
       Float u2 = u;
       Float s = u2 + sum;
       u2 = u2 * 2;
       return s;
     }},
    {"an array copy is forwarded past a write", 1,
     [](Loops) {
       Array<Float, 2> a{number(1), 2};
       Array<Float, 2> b = a;
       a[0] = 7;
       return b[whole(0)];
     }},
    {"struct members are taken for array elements", 5,
     [](Loops) {
       const Uniform<Pair> s{"s", Pair{3, 5}};
       return Array<Float, 2>{s.a, s.life}[whole(1)];
     }},
    {"one element of a copy is computed", 5,
     [](Loops) {
       const Uniform<Array<Float, 2>> s{"s", {2, 4}};
       return Array<Float, 2>{s[0], s[1] + 1}[whole(1)];
     }},
    {"a dynamic read misses a constant-index store", 6,
     [](Loops loops) {
       Array<Float, 2> a;
       Float r;
       repeat(loops, whole(2), [&] {
         a[1] += 3;
         r = a[whole(1)];
       });
       return r;
     }},
    {"a loop variable keeps its first constant", 27,
     [](Loops loops) {
       const Float u = number(10);
       Float x = 1;
       loop_while(loops, [&] { return x < u; }, [&] { x *= 3; });
       return x;
     }},
    {"a conditional store is taken for dead", 8,
     [](Loops) {
       const Uniform<Bool> c{"c", true};
       Float r = 1;
       SH_IF (c) {
         r = number(8);
       }
       return r;
     }},
    {"merging blocks strands a phi", 3,
     [](Loops) {
       Float x = number(1);
       SH_IF (true) {
         x += 2;
       }
       return x;
     }},
    {"phis are copied one after the other", 21,
     [](Loops loops) {
       Float a = 1;
       Float b = 2;
       repeat(loops, whole(3), [&] { std::swap(a, b); });
       return a * 10 + b;
     }},
    {"a loop's condition is read once", 5,
     [](Loops loops) {
       Int x = whole(40);
       loop_while(loops, [&] { return x > 6; }, [&] { x /= 2; });
       return Float(x);
     }},
    {"continue skips the step", 4,
     [](Loops loops) {
       const Int n = whole(4);
       Int s;
       SH_FOR (Int i = 0, i < (loops == Loops::bounded ? Int(4) : n), ++i) {
         SH_IF (i == (loops == Loops::bounded ? n - 2 : Int(2))) {
           SH_CONTINUE;
         }
         s += i;
       }
       return Float(s);
     }},
    {"a swizzle of a swizzle writes other lanes", 65,
     [](Loops) {
       Vec3 v;
       v.zyx().xy() = Vec2(number(5), 6);
       return dot(v, Vec3(100, 10, 1));
     }},
    {"a register is reused while still live", 70,
     [](Loops) {
       Float s = number(1);
       Float o;
       Float r;
       SH_FOR (Int i = 0, i < 3, ++i) {
         s *= 2;
         o += s;
         r = o * 5;
       }
       return r;
     }},
    {"a target without branches drops one side", 1,
     [](Loops) {
       Float r;
       SH_IF (number(1) > 0) {
         r = 1;
       } else {
         r = 2;
       }
       return r;
     }},
    {"NaN is folded away", 2,
     [](Loops) {
       const Float u = number(0);
       const Float x = u / u;                     // NOLINT(misc-redundant-expression)
       return Float(x >= x) + 2 * Float(x != x);  // NOLINT(misc-redundant-expression)
     }},
    {"a literal loses digits, or takes the locale's comma", 1048577,
     [](Loops) { return number(2) * 0.25 + 1048576.5; }},
    {"two minus signs fuse", 3.5, [](Loops) { return number(1) - (-2.5); }},
    {"a name is reserved, repeated or not an identifier", 6,
     [](Loops) {
       return Uniform<Float>{"float", 1} + Uniform<Float>{"a b", 2} + Uniform<Float>{"a b", 3};
     }},
    {"a store to an element's member is lost", 3,
     [](Loops) {
       Array<Pair, 2> a;
       a[whole(1)].life = 3;
       return a[1].life;
     }},
    {"a host float reaches C's integer abs", 2, [](Loops) { return number(4) * abs(-0.5F); }},
};

/// Every level, and every pass turned off in turn, with and without lifting.
std::vector<Options> all_options() {
  std::vector<Options> list{{.level = 0}, {.level = 1}, {.level = 2}};
  for (const std::string& pass : pass_names()) list.push_back({.disabled = {pass}});
  for (Options options : std::vector(list)) {
    options.disabled.emplace_back("uniform-lifting");
    list.push_back(options);
  }
  return list;
}

std::string describe(const Options& options) {
  return "level " + std::to_string(options.level) + " without " +
         testing::PrintToString(options.disabled);
}

Program all_in_one(Target target) {
  return fragment_shader([&] {
    std::vector<Float> results;
    for (const Pitfall& pitfall : pitfalls)
      results.push_back(pitfall.body(target == Target::arb ? Loops::bounded : Loops::free));
    return four_per_pixel(results);
  });
}

void check_on(Runner& runner, const Program& program, const Options& options) {
  const std::vector<double> results =
      runner.draw({.fragment = program, .width = std::size(pitfalls) / 4 + 1, .options = options})
          .numbers();
  auto result = results.begin();
  for (const Pitfall& pitfall : pitfalls)
    EXPECT_EQ(*result++, pitfall.right) << pitfall.fault << ", " << describe(options);
}

TEST(Pitfalls, OnTheHostAndTheInterpreter) {
  for (const Pitfall& pitfall : pitfalls) {
    SCOPED_TRACE(pitfall.fault);
    for (const Loops loops : {Loops::free, Loops::bounded}) {
      EXPECT_EQ(pitfall.body(loops).value(), pitfall.right);
      const Program program = record([&] { return pitfall.body(loops); });
      EXPECT_EQ(cpu::evaluate(program, {}).at(0), pitfall.right);
      render_both_ways(fragment_shader([&] { return Vec4(pitfall.body(loops)); }), 1, 1);
      for (const Options& options : all_options())
        EXPECT_EQ(cpu::evaluate(optimize(program, options), {}).at(0), pitfall.right)
            << describe(options);
    }
  }
}

SHALE_ON_EVERY_RUNNER(PitfallsOn);

TEST_P(PitfallsOn, ALocaleWithADecimalComma) {
  // Starts the driver, which is not what is tested here.
  check_on(runner(), all_in_one(target()), without_lifting());
  const TemporaryFolder folder;
  const Outcome made =
      run_command({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"});
  ASSERT_EQ(made.status, 0) << made.output;
  const ScopedVariable path("LOCPATH", folder.path());
  // The named locale is set for C too.
  const struct Restore {
    std::locale before = std::locale::global(std::locale("de_DE"));
    ~Restore() { std::locale::global(before); }
  } restore;
  ASSERT_STREQ(std::localeconv()->decimal_point, ",");
  check_on(runner(), from_text(to_text(all_in_one(target()))), without_lifting());
}

TEST_P(PitfallsOn, TheDriver) {
  const Program program = all_in_one(target());
  // Many options give the same shader. OpenGL's runtime reuses its programs, but Vulkan and WebGPU
  // would compile each again.
  const bool skips_repeats = target() == Target::spirv_vulkan || target() == Target::wgsl;
  std::set<std::pair<std::string, std::vector<std::uint32_t>>> seen;
  const auto is_new = [&](const Shader& shader) {
    return seen.emplace(is_spirv(target()) ? "" : shader.text(), shader.words()).second;
  };
  for (const Options& options : all_options()) {
    if (!skips_repeats || is_new(compile(program, target(), options)))
      check_on(runner(), program, options);
  }
}

}  // namespace
