// What the translation to HLSL rewrites, and the other suites do not reach, on the driver.
#include "common.hpp"

struct Tight {
  shale::Float first;
  shale::Vec3 direction;
  shale::Array<shale::Int, 3> counts;
  shale::Float after;
  shale::Mat2 turn;
  shale::Bool is_on;
};
SH_STRUCT(Tight, first, direction, counts, after, turn, is_on);

namespace shale::test {
namespace {

SHALE_ON_RUNNERS_WHERE(ThroughHlsl, is_hlsl);

TEST_P(ThroughHlsl, BlocksKeepTheirBytes) {
  const Tight value{1, Vec3(2, 3, 4), {-5, 6, 7}, 8, Mat2(9, 10, 11, 12), true};
  UniformBlock<Tight> with_offsets{"with offsets"};
  UniformBlock<Array<Tight, 2>> in_std140{"in std140"};
  PushConstants<Tight> in_std430{"in std430"};
  with_offsets = value;
  in_std140[1] = value;
  in_std430 = value;
  const Uniform<Int> one{"one", 1};
  const auto expect_value = [&](const auto& read) {
    const auto members = [&] {
      const Tight& it = read();
      return std::vector<Float>{
          it.first, it.direction.z(), Float(it.counts[0]), Float(it.counts[one + 1]),
          it.after, it.turn[0].y(),   it.turn[1].x(),      Float(it.is_on)};
    };
    EXPECT_THAT(runner().evaluate(members), ElementsAre(1, 4, -5, 7, 8, 10, 11, 1));
  };
  expect_value([&]() -> const Tight& { return with_offsets; });
  expect_value([&]() -> Tight { return in_std140[one]; });
  expect_value([&]() -> const Tight& { return in_std430; });
}

TEST_P(ThroughHlsl, ACallIsNotMovedPastAStoreOrIntoABranch) {
  const StorageImage2D image{"image", TexelFormat::r32f, 1, 1};
  const auto read = record("read", [&](const Int& x) { return imageLoad(image, {x, 0}).x(); });
  const auto count = record("count", [](const Int& each) { return subgroupAdd(each); });
  const Program kernel = compute_shader({4, 1, 1}, [&](const Ptr<Float>& out, const Int& zero) {
    const Int all = count(zero + 1);
    SH_IF (local_index() == 0U) {
      const Float before = read(zero);
      imageStore(image, {0, 0}, Vec4(7));
      out[0] = before;
      out[1] = Float(all);
    }
  });
  std::vector<float> out(2, -1);
  runner().run({kernel, 4}, out, 0);
  EXPECT_THAT(out, ElementsAre(0, 4));
}

TEST_P(ThroughHlsl, ChangingACopyInALoopLeavesTheVector) {
  const Uniform<Vec3> given{"given", Vec3(1, 2, 4)};
  const Uniform<Int> turns{"turns", 3};
  const auto body = [&] {
    const Vec3 doubled = given * 2;
    Float sum = 0;
    SH_FOR (Int i = 0, i < turns, ++i) {
      Vec3 copy = doubled;
      copy.y() += 1;
      sum += dot(copy, copy);
    }
    return std::vector{sum};
  };
  EXPECT_THAT(runner().evaluate(body, {.level = 0}), ElementsAre(3 * (4 + 25 + 64)));
}

TEST_P(ThroughHlsl, NoNameHidesAnother) {
  UniformBlock<Tight> frame{"frame"};
  frame.after = 2;
  const Uniform<Float> x{"x", 0.25};
  const auto body = [&] {
    Float sum = x;
    for (const char* name :
         {"frame_after", "uniforms_x", "frac", "float2", "lerp", "matrix", "mul", "gl_FragCoord",
          "frag_main", "shale_frexp", "RWTexture2D", "1 + é", "_"}) {
      sum = record(name, [](const Float& a) { return a + 1; })(sum);
      name_value(sum, name);
      sum += 0 * min(sum, 1);
    }
    return std::vector<Float>{sum * frame.after + x, fract(sum), mix(sum, 0, x)};
  };
  EXPECT_THAT(runner().evaluate(body), ElementsAre(26.75, 0.25, 9.9375));
}

TEST_P(ThroughHlsl, ADiscardInALoopsTestEndsTheShader) {
  const auto goes_on = record("goes_on", [](const Float& x) {
    SH_IF (x == 4) discard();
    return x < 6;
  });
  const Program shader = fragment_shader([&] {
    Float x = floor(frag_coord().x());
    SH_WHILE (goes_on(x)) x += 2;
    return Vec4(x);
  });
  EXPECT_THAT(runner().draw({shader, 2}).numbers(), ElementsAre(0, 0, 0, 0, 7, 7, 7, 7));
}

TEST_P(ThroughHlsl, ASpecializedIndexMayBeOutside) {
  SpecConstant<Int> index{"index", 5, 0};
  const auto body = [&] {
    Array<Float, 3> a{1, 2, 3};
    a[index - 1] = 9;
    return std::vector<Float>{a[Int(frag_coord().x()) + 2], a[index]};
  };
  EXPECT_THAT(runner().evaluate(body), ElementsAre(3, 0));
  index = 3;
  EXPECT_THAT(runner().evaluate(body), ElementsAre(9, 0));
}

TEST_P(ThroughHlsl, CountsOfBitsAreSigned) {
  const Uniform<Int> zero{"zero", 0};
  const auto body = [&] {
    return std::vector{Float(findLSB(zero)), Float(findMSB(zero)), Float(bitCount(zero + 3) - 5),
                       Float(bitfieldReverse(zero + 1) >> 31)};
  };
  EXPECT_THAT(runner().evaluate(body), ElementsAre(-1, -1, -3, -1));
}

TEST_P(ThroughHlsl, WavesWorkTogether) {
  const Program kernel = compute_shader({4, 1, 1}, [](const Ptr<Int>& out) {
    const Int n(local_index());
    const Int results[] = {subgroupAdd(n),
                           subgroupInclusiveAdd(n),
                           subgroupExclusiveMul(n + 2),
                           subgroupMin(n - 2),
                           subgroupOr(-n),
                           subgroupShuffle(n, UInt(3 - n)),
                           Int(subgroupAllEqual(IVec2(7, n))),
                           Int(subgroupBallot(n > 1).x())};
    subgroupBarrier();
    SH_IF (n == 2) {
      for (int i = 0; i < 8; ++i) out[i] = results[i];
    }
  });
  std::vector<int> out(8);
  runner().run({kernel, 4}, out);
  EXPECT_THAT(out, ElementsAre(6, 3, 6, -2, -1, 1, 0, 12));
}

TEST_P(ThroughHlsl, TheGroupsCountAndASignedSizeArrive) {
  SpecConstant<Int> width{"width", 2, 0};
  const Program kernel = compute_shader({width, 1, 1}, [](const Ptr<UInt>& out) {
    out[global_id().x()] = 10 * group_count().x() + local_id().x();
  });
  std::vector<unsigned> out(6);
  runner().run({kernel, 6}, out);
  EXPECT_THAT(out, ElementsAre(30, 31, 30, 31, 30, 31));
}

}  // namespace
}  // namespace shale::test
