// What WebGPU would refuse, Shale refuses first, with the user's line.
#include "wgsl/common.hpp"

namespace shale::test {
namespace {

std::string line_of(CallSite site) { return "refusals.cpp:" + std::to_string(site.line); }

using KernelBody = std::function<void(const Ptr<Int>& in, const Ptr<Int>& out, const Int& count)>;

Program kernel_of(const KernelBody& body) {
  return compute_shader({4, 1, 1}, [&](const Ptr<Int>& in, const Ptr<Int>& out, const Int& count) {
    out[local_index()] = 1;
    body(in, out, count);
    out[4 + local_index()] = out[local_index() ^ 1U];
  });
}

/// For a body on one line.
void expect_divergent(const KernelBody& body, CallSite site = {}) {
  for (const int level : {0, 2}) {
    EXPECT_THAT(refusal_of(kernel_of(body), {.level = level}),
                testing::AllOf(HasSubstr("barrier"), HasSubstr(line_of(site))));
  }
}

// clang-format off
TEST(WgslBarriers, ThatOnlySomeMayReachAreErrorsAtTheirLine) {
  expect_divergent([](auto, auto, auto) { SH_IF (local_index() == 0U) barrier(); });
  expect_divergent([](auto, auto, auto n) { SH_IF (Int(global_id().x()) < n) barrier(); });
  expect_divergent([](auto, auto out, auto) { SH_IF (out[9] > 0) barrier(); });
  expect_divergent([](auto, auto, auto) { SH_FOR (UInt i = 0U, i < local_index(), ++i) barrier(); });
  expect_divergent([](auto, auto, auto n) { SH_FOR (Int i = 0, i < n, ++i) { barrier(); SH_IF (i == Int(local_index())) SH_BREAK; } });
  expect_divergent([](auto, auto out, auto) { SH_IF (atomicAdd(out[9], 1) > 0) barrier(); });
  const auto meet_if = record("meet_if", [](const Bool& does) { SH_IF (does) barrier(); });
  expect_divergent([&](auto, auto, auto n) { meet_if(n > 0); meet_if(local_index() == 0U); });
}
// clang-format on

TEST(WgslBarriers, ThatAllReachSatisfyTint) {
  const Uniform<Int> turns{"turns", 2};
  const auto meet_if = record("meet_if", [](const Bool& does) {
    SH_IF (does) barrier();
  });
  const Program kernel = kernel_of([&](const Ptr<Int>& in, const Ptr<Int>& out, const Int& count) {
    SH_IF (local_index() == 0U) out[8] = 2;
    barrier();
    SH_IF (in[group_id().x()] > count) barrier();
    SH_FOR (Int i = 0, i < turns, ++i) {
      SH_FOR (UInt j = 0U, j < local_index(), ++j) out[9] += 1;
      meet_if(i < count);
      SH_IF (i == count) SH_BREAK;
      barrier();
    }
    meet_if(group_count().x() > 1U);
  });
  for (const int level : {0, 2}) judged(kernel, {.level = level});
}

Program nested(int depth) {
  const std::function<void(Float&, int)> nest = [&](Float& x, int left) {
    if (left == 0) return;
    SH_IF (x > left) {
      x = sin(x) * 99;
      SH_IF (x == 3) discard();
      nest(x, left - 1);
    }
  };
  return fragment_shader([&](const Vec2& uv) {
    Float x = uv.x();
    nest(x, depth - 1);
    return Vec4(x);
  });
}

TEST(WgslLimits, NestingIsRefusedBeforeTintWould) {
  judged(nested(61), {.level = 0});
  EXPECT_THAT(refusal_of(nested(62), {.level = 0}), HasSubstr("nested more than 61"));
}

TEST(WgslLimits, WhatItLacksIsNamed) {
  const auto expect = [](const char* what, const std::function<void()>& use, CallSite site = {}) {
    EXPECT_THAT(refusal_of(fragment_shader([&] { return use(), Vec4(); })),
                testing::AllOf(HasSubstr(what), HasSubstr(line_of(site))));
  };
  const TextureTable<Texture2D> table{"table", 2};
  const StorageBuffer<Float> sink{"sink"};
  expect("tables of textures", [&] { sink[0] = texture(table[1], Vec2(0)).x(); });
  expect("layer ids", [&] { sink[0] = Float(layer_id()); });
  expect("view index", [&] { sink[0] = Float(view_index()); });
  expect("helper invocation", [&] { sink[0] = Float(helper_invocation()); });
  expect("memory barriers", [&] { memoryBarrier(); });
  expect("Add and Mul", [&] { sink[0] = subgroupInclusiveMin(sink[1]); });
  EXPECT_THAT(refusal_of(vertex_shader([&](const Vec4& p) { return sink[0] = p.x(), p; })),
              HasSubstr("in the vertex stage"));
}

}  // namespace
}  // namespace shale::test
