// Kernels, pointers, streams and prints, on the driver and the interpreter.
#include <numeric>

#include "support/common.hpp"
#include "support/validate.hpp"

struct Particle {
  shale::Vec3 position;
  shale::Array<shale::Float, 2> weights;
  shale::Int age;
};
SH_STRUCT(Particle, position, weights, age);

namespace shale::test {
namespace {

using Floats = std::vector<float>;
using Pointer = Ptr<Float>;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Runs a kernel on one buffer everywhere, at levels 0 and 2, and gives the result that all share.
template <class T>
std::vector<T> run_everywhere(const Program& kernel, Extent extent, const std::vector<T>& initial) {
  use_gl();
  std::vector<T> expected = initial;
  cpu::run(kernel, extent, expected);
  for (const int level : {0, 2}) {
    EXPECT_EQ(validate(compile(kernel, Target::spirv_vulkan, {.level = level})), "");
    for (const Target target : {Target::glsl430, Target::spirv_gl}) {
      const gl::Buffer<T> buffer(initial);
      const gl::Kernel uploaded(kernel, target, {.level = level});
      EXPECT_EQ(validate(uploaded.shader()), "");
      uploaded.run(extent, buffer);
      EXPECT_EQ(buffer.read(), expected) << target_name(target) << " at level " << level;
    }
  }
  return expected;
}

template <class Body>
Program single(Body body) {
  return compute_shader({1, 1, 1}, body);
}

TEST(Kernels, StructsAreLaidOutAsInCpp) {
  struct Plain {
    float x, y, z, first, second;
    int age;
    bool operator==(const Plain&) const = default;
  };
  const Program kernel = compute_shader({4, 1, 1}, [](const Ptr<Particle>& all) {
    const Ptr<Particle> p = all + global_id().x();
    p->position.zx() += p->weights[p->age];
    ++p->age;
  });
  EXPECT_THAT(run_everywhere<Plain>(kernel, 2, {{1, 2, 3, 10, 20, 1}, {4, 5, 6, 30, 40, 2}}),
              ElementsAre(Plain{21, 2, 23, 10, 20, 2}, Plain{4, 5, 6, 30, 40, 3}));
}

TEST(Kernels, SharedArraysStartAtZeroAndAtomicsCount) {
  const Program kernel = compute_shader({8, 2, 1}, [](const Ptr<Int>& out) {
    SharedArray<Int, 40> counts;
    atomicAdd(counts[local_index() % 3 * 19], 1);
    atomicAdd(counts[Int(local_index()) - 100], 1);
    barrier();
    SH_IF (local_index() < 3) atomicAdd(out[local_index()], counts[local_index() * 19]);
    atomicMin(out[3], -Int(global_id().y()));
    atomicCompSwap(out[4], 7, Int(group_count().y()));
  });
  EXPECT_THAT(run_everywhere<int>(kernel, {8, 5}, {0, 0, 0, 0, 7}), ElementsAre(18, 15, 15, -5, 3));
}

TEST(Pointers, BehaveAsInCpp) {
  const Program kernel = single([](const Pointer& base) {
    const Pointer p = base + 3;
    const Pointer q = base + 1;
    base[0] = Float(p - q);
    base[1] =
        Float(p.size()) + base[Int(-1)] + pointer_to<Vec2>(address_of(base))[Int(INT32_MIN)].x();
    base[2] = Float(*pointer_to<UInt>(address_of(p) + 4) >> 23);
    for (const int wild : {5, -1, INT32_MAX}) base[Int(wild)] = 9;
    Float sum;
    SH_FOR (Address a = address_of(p), a < address_of(base + 5), a += 4)
      sum += *pointer_to<Float>(a);
    *p = sum;
  });
  EXPECT_THAT(run_everywhere<float>(kernel, 1, {7, 7, 7, 5, 2}), ElementsAre(2, 2, 128, 7, 2));
}

TEST(Pointers, MayBeToConst) {
  const Program kernel = single([](const Pointer& out) {
    const Ptr<const Float> in = out + 1;
    out[0] = in[0] + pointer_to<const Vec2>(address_of(in + 1))->y() + Float(in.size());
  });
  EXPECT_THAT(run_everywhere<float>(kernel, 1, {0, 10, 20, 300}), ElementsAre(313, 10, 20, 300));
  const Program copy = single([](const Ptr<const Float>& in, const Pointer& out) { *out = *in; });
  Floats from{7};
  Floats to{0};
  cpu::run(copy, 1, from, to);
  EXPECT_THAT(to, ElementsAre(7));
}

TEST(Pointers, EvidentStridesLeaveNoDivision) {
  const auto text = [](bool by_bytes) {
    return compile(single([&](const Pointer& x, const Pointer& unused, const Int& i) {
                     (void)(address_of(unused) + 4);
                     x[0] = by_bytes ? *pointer_to<Float>(address_of(x) + 4 * i) : x[i];
                   }),
                   Target::glsl430)
        .text();
  };
  EXPECT_EQ(text(true), text(false));
  EXPECT_EQ(count_of("std430", text(true)), 1);
}

TEST(Pointers, PingPongWorksEvenOnOneBuffer) {
  use_gl();
  const auto step = record([](const Pointer& from, const Pointer& to) {
    *to = *from + from[1];
    return to;
  });
  const gl::Kernel kernel(single([&](Pointer a, Pointer b, const Int& turns) {
    SH_FOR (Int i = 0, i < turns, ++i) b = std::exchange(a, step(a, b));
  }));
  const gl::Buffer<float> x(Floats{1, 10});
  const gl::Buffer<float> y(Floats{0, 100});
  kernel.run(1, x, y, 3);
  EXPECT_THAT((Floats{x.read()[0], y.read()[0]}), ElementsAre(111, 121));
  kernel.run(1, x, x, 2);
  EXPECT_EQ(x.read()[0], 131);
}

TEST(Pointers, BadAddressesAreErrorsAtTheirLine) {
  const auto error = [](auto body) {
    return error_of([&] { compile(single(body), Target::glsl430); });
  };
  const auto at = [](int line) { return HasSubstr("kernels.cpp:" + std::to_string(line) + ": "); };
  const int line = __LINE__;
  const auto null = [](const Pointer& x) { *x = *Pointer(); };
  const auto odd = [](const Pointer& x, Int i) {
    pointer_to<Float>(address_of(x) + 4 * i + 2)[0] = 1;
  };
  EXPECT_THAT(error(null), AllOf(at(line + 1), HasSubstr("no buffer behind it")));
  EXPECT_THAT(error(odd), HasSubstr("never a multiple of 4"));
}

TEST(Kernels, LongLaunchesAreSplitAndEmptyBuffersWork) {
  use_gl();
  const gl::Kernel kernel(single([](const Ptr<UInt>& out) {
    out[global_id().x()] = group_id().x() + group_count().x() + out.size();
  }));
  const gl::Buffer<std::uint32_t> out(70'000);
  kernel.run(70'000, out);
  EXPECT_EQ(out.read()[69'999], 69'999 + 2 * 70'000);
  const gl::Buffer<std::uint32_t> empty(std::vector<std::uint32_t>{});
  kernel.run(2, empty);
  EXPECT_TRUE(empty.read().empty());
}

TEST(Kernels, WrongArgumentsAreNamed) {
  use_gl();
  const gl::Kernel kernel(single([](const Ptr<Vec2>& p, const Int& n) { p[n] = Vec2(1); }));
  const gl::Buffer<std::array<float, 2>> pairs(1);
  EXPECT_THAT(error_of([&] { kernel.run(1, pairs); }),
              HasSubstr("argument 2 of the kernel, int, is missing"));
  EXPECT_THAT(error_of([&] { kernel.run(1, gl::Buffer<float>(2), 0); }),
              HasSubstr("argument 1 of the kernel should be"));
  EXPECT_THAT(error_of([&] { kernel.run(1, pairs, 0.5); }),
              HasSubstr("argument 2 of the kernel should be int"));
  EXPECT_THAT(error_of([] { gl::Buffer<float>(std::size_t{1} << 40); }),
              HasSubstr("limit of 2 GiB"));
}

TEST(Kernels, StoreToImages) {
  use_gl();
  const Texture2D image{"image", Image(2, 2)};
  const Program kernel = compute_shader({4, 4, 1}, [&](const Float& z) {
    imageStore(image, IVec2(global_id()), Vec4(global_id().xy(), z, 1));
  });
  for (const Target target : {Target::glsl430, Target::spirv_gl}) {
    gl::Kernel(kernel, target).run({2, 2}, static_cast<int>(target));
    EXPECT_THAT(image.image().at(1, 0), ElementsAre(1, 0, static_cast<int>(target), 1));
  }
  cpu::run(kernel, {2, 2}, 9);
  EXPECT_THAT(image.image().at(0, 1), ElementsAre(0, 1, 9, 1));
}

TEST(Streams, MapTakesViewsAndGivesSeveralOutputsOnEveryTarget) {
  use_gl();
  const gl::Buffer<float> numbers(Floats{1, 2, 3, 4, 5, 6});
  const Program program =
      (keep<Float>() & record([](const Float& x) { return Vec2(x, -x); }))
      << record([](const Float& a, const Float& b) { return std::tuple{a + b, a * b}; });
  for (const Target target : drawable_targets) {
    const auto [sums, products] = gl::map<float, std::array<float, 2>>(
        program, target, numbers.view(0, 3, 2), numbers.view(1, 3, 2));
    EXPECT_THAT(sums.read(), ElementsAre(3, 7, 11));
    EXPECT_THAT(products.read()[2], ElementsAre(30, -30));
  }
  EXPECT_THAT(error_of([&] { gl::map<float>(program, numbers); }), HasSubstr("do not fill"));
  EXPECT_THAT(
      error_of([&] { gl::map_into(numbers.view(1, 3), keep<Float>(), numbers.view(0, 3)); }),
      HasSubstr("also reads"));
  EXPECT_THAT(error_of([&] { (void)numbers.view(1, 3, 3); }), HasSubstr("does not fit"));
}

TEST(Streams, MapIsRightOverTenMillionElements) {
  use_gl();
  Floats numbers(10'000'000);
  std::iota(numbers.begin(), numbers.end(), 0.0F);
  const Floats result =
      gl::map<float>(record([](const Float& x) { return 7 - x; }), gl::Buffer<float>(numbers))
          .read();
  EXPECT_TRUE(
      std::ranges::equal(result, numbers, [](float mapped, float x) { return mapped == 7 - x; }));
}

TEST(Streams, GatherScatterAndReduce) {
  use_gl();
  const gl::Buffer<float> numbers(Floats{10, 20, 30});
  const gl::Buffer<int> indices(std::vector<int>{2, -1, 0});
  EXPECT_THAT(gl::gather(numbers, indices).read(), ElementsAre(30, 0, 10));
  const gl::Buffer<float> target(3);
  gl::scatter(numbers, indices, target);
  EXPECT_THAT(target.read(), ElementsAre(30, 0, 10));
  // Composing affine maps is associative but not commutative, so it shows the order.
  using Affine = std::array<std::uint32_t, 2>;
  std::vector<Affine> maps;
  Affine expected{1, 0};
  for (std::uint32_t i = 0; i < 2500; ++i) {
    maps.push_back({2 * i + 3, i});
    expected = {expected[0] * (2 * i + 3), expected[1] * (2 * i + 3) + i};
  }
  EXPECT_EQ(
      gl::reduce(record([](const UVec2& f, const UVec2& g) { return f * g.x() + UVec2(0, g.y()); }),
                 gl::Buffer<Affine>(maps)),
      expected);
}

std::vector<std::string> printed_by(const std::function<void()>& action) {
  static std::vector<std::string> lines;
  set_print_handler(
      [](const std::string& line) { lines.push_back(line.substr(line.rfind('/') + 1)); });
  action();
  set_print_handler(nullptr);
  return std::exchange(lines, {});
}

TEST(Prints, AreTheSameOnTheInterpreterAndTheDriver) {
  use_gl();
  const auto square = [](const Float& x) {
    debug_print("x = {}, {}", x, IVec2(-1, 2) > 0);
    SH_ASSERT(x < 3);
    return x * x;
  };
  const std::string place = "kernels.cpp:" + std::to_string(__LINE__ - 4);
  EXPECT_THAT(printed_by([&] { square(1.5); }),
              ElementsAre(place + ": host: x = 1.5, (false, true)"));
  const Program kernel = compute_shader(
      {2, 1, 1}, [&](const Pointer& p) { p[global_id().x()] = square(p[global_id().x()]); });
  Floats numbers{2, 3};
  const gl::Buffer<float> buffer(numbers);
  const std::vector<std::string> lines = printed_by([&] { cpu::run(kernel, 2, numbers); });
  ASSERT_THAT(lines, ElementsAre(place + ": invocation (0, 0, 0): x = 2, (false, true)", testing::_,
                                 HasSubstr("(1, 0, 0): assertion failed: x < 3")));
  EXPECT_EQ(printed_by([&] { gl::Kernel(kernel).run(2, buffer); }), lines);
  EXPECT_THAT(buffer.read(), ElementsAre(4, 9));

  const Program shader = fragment_shader([&] { return Vec4(square(frag_coord().x())); });
  EXPECT_THAT(printed_by([&] { gl::render(shader, 5, 3, Target::glsl430); }),
              testing::UnorderedElementsAreArray(printed_by([&] { cpu::render(shader, 5, 3); })));
  EXPECT_THAT(printed_by([&] { gl::render(shader, 200, 200, Target::glsl430); }).back(),
              HasSubstr("overflowed"));
  const Program silent = fragment_shader([&] { return Vec4(frag_coord().x() * frag_coord().x()); });
  EXPECT_EQ(compile(shader, Target::glsl430, {.debug = false}).text(),
            compile(silent, Target::glsl430).text());
}

}  // namespace
}  // namespace shale::test
