// Suites whose tests run once on each runner.
#pragma once

#include "runners/runner.hpp"
#include "support/common.hpp"

namespace shale::test {

// What a target has, as in docs/targets.md. The tests say so themselves, and do not ask the
// library.

/// False where integers are floats, and GLSL 1.30's functions are missing.
inline bool is_modern(Target target) { return target != Target::arb && target != Target::glsl120; }
inline bool is_spirv(Target target) {
  return target == Target::spirv_gl || target == Target::spirv_vulkan;
}
inline bool has_kernels(Target target) {
  return target == Target::glsl430 || target == Target::wgsl || is_spirv(target);
}
inline bool has_tables(Target target) { return is_modern(target) && target != Target::wgsl; }
inline bool any_target(Target /*target*/) { return true; }

inline std::vector<Runner*> runners_where(bool (*suits)(Target)) {
  std::vector<Runner*> runners = all_runners();
  std::erase_if(runners, [&](const Runner* runner) { return !suits(runner->target()); });
  return runners;
}

/// For what depends on the device, and not only on the target.
inline std::vector<Runner*> runners_where(bool (*suits)(const Runner&)) {
  std::vector<Runner*> runners = all_runners();
  std::erase_if(runners, [&](const Runner* runner) { return !suits(*runner); });
  return runners;
}

/// Its target is spirv_vulkan, but it has only what docs/cross.md says that HLSL has.
inline bool is_hlsl(const Runner& runner) { return runner.name() == "hlsl"; }

/// Words of the error with which HLSL or WGSL refuses something. Null if it does not.
struct Refusals {
  const char* hlsl = nullptr;
  const char* wgsl = nullptr;
};

/// Whether one of them applies to this runner. If so, the attempt must fail with it.
inline bool refuses(const Runner& runner, Refusals refusals, const std::function<void()>& attempt) {
  const char* const why = is_hlsl(runner)                   ? refusals.hlsl
                          : runner.target() == Target::wgsl ? refusals.wgsl
                                                            : nullptr;
  if (why != nullptr) {
    EXPECT_THAT(error_of(attempt), testing::HasSubstr(why));
  }
  return why != nullptr;
}
inline bool refuses(Runner& runner, const Draw& draw, Refusals refusals) {
  return refuses(runner, refusals, [&] { runner.draw(draw); });
}

/// With an index that is not a constant.
inline bool indexes_tables(const Runner& runner) {
  return has_tables(runner.target()) && runner.name() != "lavapipe" && !is_hlsl(runner);
}

inline void PrintTo(Runner* runner, std::ostream* out) { *out << runner->name(); }

class OnRunner : public testing::TestWithParam<Runner*> {
 protected:
  static Runner& runner() { return *GetParam(); }
  static Target target() { return runner().target(); }
};

}  // namespace shale::test

/// Declares a suite for the runners that `suits`, by target or by device. Each TEST_P of it is
/// named Suite.Test/runner, and can call `runner()` and `target()`.
#define SHALE_ON_RUNNERS_WHERE(Suite, suits)                                              \
  using Suite = shale::test::OnRunner;                                                    \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(shale::test::runners_where(suits)), \
                           testing::PrintToStringParamName())
#define SHALE_ON_EVERY_RUNNER(Suite) SHALE_ON_RUNNERS_WHERE(Suite, shale::test::any_target)
