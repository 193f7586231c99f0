// The noise and shading libraries. Where no formula is given, the numbers are the release's own.
#include <shale/noise.hpp>
#include <shale/shading.hpp>

#include "checks.hpp"

namespace released {

const Targets oldest_and_newest{Target::arb, Target::glsl330, Target::spirv_gl};

TEST(Noise, KeepsItsPatterns) {
  check_on(oldest_and_newest, [](Claims& is, const Float& one) {
    const Vec3 p = one * Vec3(3.14, 42, 7), q = one * Vec3(-1.3, 2.6, 0.2);
    is(noise::perlin(p), {0.13692});
    is(noise::hash(5 * one), {0.009, 0.1646, 0.7043, 0.3508});
    is(noise::hash(floor(q.xy())), {0.7327, 0.9937, 0.553, 0.2932});
    is(noise::hash(floor(q)), {0.4341, 0.657, 0.5981, 0.9712});
    is(Vec4(noise::cell(q.xy()), noise::cell(q), noise::value(q.xy()), noise::value(q)),
       {0.7327, 0.4341, -0.4787, 0.3202});
    is(Vec3(noise::perlin(q.xy()), noise::simplex(q.xy()), noise::simplex(q)),
       {-0.0219, -0.664, -0.0792});
    const noise::Worley cells = noise::worley(q.xy());
    is(Vec3(cells.nearest, cells.second, cells.id), {0.395, 0.4052, 0.2932});
    is(noise::worley(q).nearest, {0.4822});
    is(noise::fbm(noise::value, q.xy(), 2), {-0.1162});
    is(noise::turbulence([](const Vec3& at) { return at.x(); }, q, 2, 3, 0.25), {1.82});
  });
  check_on(integer_targets, [](Claims& is, const Float& one) {
    UInt state = noise::pcg(UInt(one));
    is(state & 255, {60});
    is(noise::pcg(UVec3(one, 2, 3)) & 255, {166, 76, 177});
    is(noise::next_random(state), {0.9108});
    is(noise::next_random(state), {0.9961});
  });
}

TEST(Shading, LightsShine) {
  const Program point = shading::point_light() << Vec3(0, 2, 0) << Vec3(8);
  const Program sun = shading::directional_light() << Vec3(0, -5, 0) << Vec3(1, 2, 3);
  const Program spot = shading::spot_light()
                       << Vec3(0, 2, 0) << Vec3(0, -1, 0) << 0.1 << 0.2 << Vec3(8);
  EXPECT_TRUE(holds(cpu::evaluate(point, {0, 0, 0}), {0, 1, 0, 2, 2, 2}));
  EXPECT_TRUE(holds(cpu::evaluate(sun, {4, 5, 6}), {0, 1, 0, 1, 2, 3}));
  EXPECT_TRUE(holds(cpu::evaluate(spot, {0, 0, 0}), {0, 1, 0, 2, 2, 2}));
  EXPECT_TRUE(holds(cpu::evaluate(spot, {1.5, 0, 0}), {-0.6, 0.8, 0, 0, 0, 0}));
  const Program lit = shading::illuminate(shading::lambert() << Vec3(3.14159), {point, sun});
  EXPECT_TRUE(holds(cpu::evaluate(lit, {0, 0, 0, 0, 1, 0, 0, 1, 0}), {3, 4, 5}));
}

TEST(Shading, SurfacesReflect) {
  const Vec3 diffuse(0.6, 0.3, 0.1), specular(0.3), tangent(1, 0, 0);
  const Vec2 streak(10, 4);
  check_on(oldest_and_newest, [&](Claims& is, const Float& one) {
    const shading::Directions at{
        .light = one * Vec3(0.6, 0, 0.8), .normal = Vec3(0, 0, 1), .view = Vec3(-0.48, 0.6, 0.64)};
    const auto lit = [&](const Program& surface) {
      return surface.call<Vec3>(at.light, Vec3(2), at.normal, at.view);
    };
    is(shading::lambert_brdf(diffuse * one), {0.19099, 0.09549, 0.03183});
    is(shading::phong_brdf(diffuse, specular, 8, at), {0.2711, 0.1756, 0.1119});
    is(shading::blinn_phong_brdf(diffuse, specular, 8, at), {0.2824, 0.187, 0.1233});
    is(shading::ggx_brdf(diffuse, 0.6, 0.5, at), {0.1754, 0.0905, 0.0339});
    is(shading::ashikhmin_shirley_brdf(diffuse, specular, streak, tangent, at),
       {0.228, 0.1638, 0.1211});
    is(lit(shading::phong() << diffuse << specular << 8), {0.4337, 0.281, 0.1791});
    is(lit(shading::blinn_phong() << diffuse << specular << 8), {0.4519, 0.2991, 0.1973});
    is(lit(shading::gooch() << diffuse << specular), {0.4281, 0.3, 0.2146});
    is(lit(shading::ggx() << diffuse << 0.6 << 0.5), {0.2807, 0.1448, 0.0543});
    is(lit(shading::ashikhmin_shirley() << diffuse << specular << streak << tangent),
       {0.3647, 0.2621, 0.1937});
    is(shading::fresnel(Vec3(0, 0.2, 1), 0.5 * one), {0.03125, 0.225, 1});
  });
}

TEST(Shading, TransformsAndQuaternions) {
  check_on(oldest_and_newest, [](Claims& is, const Float& one) {
    const Vec3 x(one, 0, 0), y(0, one, 0), z(0, 0, one), v(one, 2, 3);
    const Vec4 point(v, 1);
    const Float quarter = radians(90 * one);
    is(shading::translation(v) * point, {2, 4, 6, 1});
    is(shading::scaling(v) * point, {1, 4, 9, 1});
    is(shading::rotation(z, quarter) * point, {-2, 1, 3, 1});
    is(shading::look_at(5 * x, Vec3(0), y) * point, {-3, 2, -4, 1});
    is(shading::perspective(quarter, 2, 1, 3) * point, {0.5, 2, -9, -3});
    is(shading::orthographic(Vec3(0, 0, 1), Vec3(4, 8, 5)) * Vec4(1, 2, -2, 1),
       {-0.5, -0.5, -0.5, 1});
    is(shading::normal_matrix(shading::scaling(v)) * Vec3(6), {6, 3, 2});

    const Vec4 q = shading::quaternion(z, quarter);
    is(q, {0, 0, 0.70711, 0.70711});
    is(shading::quaternion_product(shading::quaternion(x, quarter), q), {0.5, -0.5, 0.5, 0.5});
    is(shading::quaternion_rotate(shading::quaternion_conjugate(q), v), {2, -1, 3});
    is(shading::quaternion_matrix(q) * v, {-2, 1, 3});
    is(shading::slerp(Vec4(0, 0, 0, 1), q, 0.5), {0, 0, 0.38268, 0.92388});

    is(shading::tangent_frame(z, x + z), {1, 0, 0, 0, 1, 0, 0, 0, 1});
    is(shading::tangent_frame(y)[2], {0, 1, 0});
    is(shading::normal_map(z, y, Vec3(0.8, 0.5, 0.9)), {0, 0.6, 0.8});
    is(shading::bump(z, 0.75 * x), {-0.6, 0, 0.8});
    is(shading::gradient([&](const Vec3& p) { return dot(p, v); }, x, 0.25), {1, 2, 3});
    is(shading::bezier(x, y, z, v, 0.5), {0.25, 0.625, 0.75});
    is(shading::hermite(x, y, v, z, 0.5), {1, 1.125, 1.375});
  });
}

TEST(Shading, Colours) {
  check_on(oldest_and_newest, [](Claims& is, const Float& one) {
    const Vec3 colour = one * Vec3(0.002, 0.5, 3);
    is(shading::to_srgb(colour), {0.02584, 0.73536, 1});
    is(shading::from_srgb(colour), {0.00015, 0.21404, 1});
    is(shading::luminance(colour), {0.57463});
    is(shading::reinhard(colour), {0.002, 0.33333, 0.75});
    is(shading::aces(colour), {0.0005, 0.61631, 0.95374});
    is(shading::halftone(0.5 * one, Vec2(0.45), 0), {0});
    is(shading::halftone(0.5 * one, Vec2(0.05, 0)), {1});
  });
}

}  // namespace released
