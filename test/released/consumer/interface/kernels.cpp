// Compute shaders, pointers and streams.
#include "checks.hpp"

namespace released {

/// Runs `kernel`, which takes one buffer, on the interpreter and on each target.
template <class T>
void check_kernel(const Program& kernel, Extent extent, const vector<T>& before,
                  const vector<T>& after) {
  vector<T> interpreted = before;
  cpu::run(kernel, extent, interpreted);
  EXPECT_EQ(interpreted, after);
  for (const Target target : kernel_targets) {
    const gl::Buffer<T> buffer{before};
    gl::Kernel(kernel, target).run(extent, buffer);
    EXPECT_EQ(buffer.read(), after) << target_name(target);
  }
}

using Kernels = WithContext;

TEST_F(Kernels, TakeBuffersAndValues) {
  const Program saxpy =
      compute_shader({2, 1, 1}, [](Ptr<const Float> x, Ptr<Float> y, Float a, Vec2 b) {
        const UInt i = global_id().x();
        SH_IF (i >= y.size()) SH_RETURN();
        y[i] += a * x[i] + b.y();
      });
  EXPECT_EQ(saxpy.inputs()[0].pointee_size, 4U);
  const gl::Buffer<float> x{vector<float>{1, 2, 3}}, y(3);
  y.view(1, 1).write({100});
  const gl::Kernel kernel{saxpy};
  kernel.run(3, x, y, 2, Vec2(0, 10));
  EXPECT_EQ(y.read(), (vector<float>{12, 114, 16}));
  EXPECT_EQ(kernel.shader().target(), Target::glsl430);
}

TEST_F(Kernels, KnowWhereTheyAre) {
  const Program kernel = compute_shader({2, 2, 1}, [](Ptr<UVec3> out) {
    SH_IF (all(global_id() == UVec3(5, 2, 1))) {
      out[0] = local_id();
      out[1] = group_id();
      out[2] = group_count();
      out[3].x() = local_index();
    }
  });
  const Extent extent{7, 3, 2};
  EXPECT_EQ(extent.size, (array<size_t, 3>{7, 3, 2}));
  check_kernel<array<uint32_t, 3>>(kernel, extent, {{}, {}, {}, {}},
                                   {{1, 0, 0}, {2, 1, 1}, {4, 2, 2}, {1, 0, 0}});
}

TEST_F(Kernels, ShareArraysWithinAGroup) {
  const Program reverse_and_count = compute_shader({4, 1, 1}, [](Ptr<Int> data) {
    SharedArray<Int, 4> tile{Uninitialized{}};
    SharedArray<Int, 1> total;
    tile[local_index()] = data[global_id().x()];
    atomicAdd(total[0], 25);
    barrier();
    data[global_id().x()] = tile[3 - local_index()] + total[0];
  });
  check_kernel<int32_t>(reverse_and_count, 8, {1, 2, 3, 4, 5, 6, 7, 8},
                        {104, 103, 102, 101, 108, 107, 106, 105});
}

TEST_F(Kernels, HaveAtomics) {
  const Program kernel = compute_shader({1, 1, 1}, [](Ptr<Int> p) {
    atomicAdd(p[0], 10);
    atomicMin(p[1], -10);
    atomicMax(p[2], 20);
    atomicAnd(p[3], 10);
    atomicOr(p[4], 10);
    atomicXor(p[5], 10);
    const Int old = atomicExchange(p[6], 10);
    atomicCompSwap(p[7], old, 1);
    atomicCompSwap(p[8], 5, 1);
  });
  check_kernel(kernel, 1, vector<int32_t>(9, 12), {22, -10, 20, 8, 14, 6, 10, 1, 12});
}

TEST_F(Kernels, HavePointersAndAddresses) {
  const Program kernel = compute_shader({1, 1, 1}, [](Ptr<Int> begin) {
    const auto digits = [](const BVec3& b) { return Int(dot(Vec3(b), Vec3(100, 10, 1))); };
    Ptr<Int> p;
    p = begin + *begin;
    *p++ = 7;
    p += 2;
    p -= 1;
    *--p = 8;
    ++p;
    p--;
    const Ptr<const Int> reader = 1 + begin;
    begin[3] = (p - begin) + 10 * Int((p - 1).size());
    begin[4] = digits(BVec3(p == begin, p != begin, p < begin));
    begin[5] = digits(BVec3(p <= begin + 2, p > begin, begin >= p));
    begin[100] = 99;

    const Address start = address_of(begin);
    Address address;
    address = 4 + start + 24;
    address += 8;
    address -= 4;
    pointer_to<IVec2>(address - 8)->x() = address - start;
    pointer_to<Int>(address)[-1] = *reader + reader[100];
    begin[8] = digits(BVec3(address == start, address != start, address < start));
    begin[9] = digits(BVec3(address <= start + 32, address > start, start >= address));
  });
  check_kernel(kernel, 1, vector<int32_t>(10, 1), {1, 7, 8, 92, 10, 110, 32, 7, 10, 110});
}

TEST_F(Kernels, StoreToImages) {
  for (const Target target : kernel_targets) {
    const Texture2D image{"image", Image(2, 2)};
    const Program kernel = compute_shader(
        {4, 4, 1}, [&] { imageStore(image, IVec2(global_id()), Vec4(global_id(), 7)); });
    gl::Kernel(kernel, target, {.level = 1}).run({2, 2});
    EXPECT_TRUE(holds(image.image().at(1, 0), {1, 0, 0, 7})) << target_name(target);
  }
}

using Streams = WithContext;

TEST_F(Streams, MapOnEveryTarget) {
  const gl::Buffer<float> numbers{vector<float>{1, 2, 3, 5}};
  const gl::View<float> even = numbers.view(0, 2, 2), odd = numbers.view(1, 2, 2);
  const Program add = record([](Float a, Float b) { return a + b; });
  EXPECT_EQ(even.size(), 2U);
  for (const Target target : drawing_targets) {
    EXPECT_EQ(gl::map<float>(add, target, even, odd).read(), (vector<float>{3, 8}))
        << target_name(target);
  }
  const auto [halves, wholes] =
      gl::map<float, int32_t>(record([](Float x) { return tuple{x / 2, Int(x)}; }), odd);
  EXPECT_EQ(halves.read(), (vector<float>{1, 2.5}));
  EXPECT_EQ(wholes.read(), (vector<int32_t>{2, 5}));

  const gl::StreamOptions how{Target::spirv_gl, {.level = 0}};
  EXPECT_TRUE(how.target == Target::spirv_gl && how.options.level == 0);
  gl::map_into(even, add, even, odd);
  gl::map_into(odd, add, how, odd, odd);
  EXPECT_EQ(numbers.read(), (vector<float>{3, 4, 8, 10}));
}

TEST_F(Streams, GatherScatterAndReduce) {
  const gl::Buffer<float> source{vector<float>{1, 2, 3}}, target(3);
  const gl::Buffer<int32_t> indices{vector<int32_t>{2, 9, 0}};
  EXPECT_EQ(gl::gather(source, indices).read(), (vector<float>{3, 0, 1}));
  gl::scatter(source.view(0, 2), indices.view(0, 2), target);
  EXPECT_EQ(target.read(), (vector<float>{0, 0, 1}));
  EXPECT_EQ(gl::reduce(record([](Float a, Float b) { return a + b; }), source), 6);
  EXPECT_EQ(gl::reduce(lose<Float>() & keep<Float>(), source, Target::spirv_gl), 3);
}

}  // namespace released
