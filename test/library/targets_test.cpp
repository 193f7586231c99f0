// The library gives the interpreter's results on every target.
#include "shale/noise.hpp"
#include "shale/shading.hpp"
#include "support/common.hpp"

namespace shale {
namespace {

using namespace shading;
using testing::HasSubstr;

/// `body` is given points on both sides of the origin. One shader holds many functions, because
/// the driver takes longer to start a shader than to run it.
template <class Body>
void expect_agreement(const Body& body, double tolerance, bool needs_bits = false) {
  test::use_gl();
  constexpr int size = 16;
  const Program program = fragment_shader([&](const Vec2& uv) {
    const Vec2 pixel = floor(uv * size) - size * 0.5;
    return body(Vec3(pixel * 0.37 + 0.013, 0.21 * pixel.x() - 0.17 * pixel.y() + 0.305));
  });
  const Image expected = cpu::render(program, size, size);
  for (const Target target : test::drawable_targets) {
    SCOPED_TRACE(target_name(target));
    if (needs_bits && (target == Target::arb || target == Target::glsl120)) {
      EXPECT_THAT(test::error_of([&] { compile(program, target); }),
                  HasSubstr("targets_test.cpp:"));
      continue;
    }
    const Image drawn = gl::render(program, size, size, target);
    for (int i = 0; i < size * size; ++i) {
      for (std::size_t c = 0; c < 4; ++c) {
        const double wanted = expected.data()[i][c];
        ASSERT_NEAR(drawn.data()[i][c], wanted, tolerance * (1 + std::abs(wanted)))
            << "channel " << c << " of pixel " << i;
      }
    }
  }
}

TEST(Targets, HashExactlyAlike) {
  expect_agreement(
      [](const Vec3& p) {
        const Vec3 far = floor(p) * 100003;
        return Vec4(noise::hash(far).xy(), noise::hash(far.xy()).z(), noise::hash(far.x()).w());
      },
      0);
}

TEST(Targets, RunPcgExactlyOrBlameTheCaller) {
  expect_agreement(
      [](const Vec3& p) {
        const UVec3 bits = noise::pcg(UVec3(p + 9));
        UInt state = noise::pcg(bits.x());
        return Vec4(Vec3(bits >> 8U), noise::next_random(state));
      },
      0, true);
}

TEST(Targets, AgreeOnNoise) {
  expect_agreement(
      [](const Vec3& p) {
        const noise::Worley solid = noise::worley(p), flat = noise::worley(p.xy());
        return Vec4(noise::value(p) + 2 * noise::value(p.xy()),
                    noise::perlin(p) + 2 * noise::turbulence(noise::perlin, p.xy(), 2),
                    noise::simplex(p) + 2 * noise::simplex(p.xy()),
                    solid.nearest + 2 * solid.second + solid.id + flat.second * flat.id);
      },
      1e-4);
}

TEST(Targets, AgreeOnLightsAndSurfaces) {
  const Vec3 red(0.5, 0.1, 0), grey(0.4);
  const Program point = point_light() << Vec3(1, 2, 6) << Vec3(40);
  const Program sun = directional_light() << Vec3(1, 0, -1) << Vec3(2);
  const Program spot = spot_light() << Vec3(0, 0, 6) << Vec3(0, 0, -1) << 0.2 << 0.5 << Vec3(60);
  const Program lit[] = {lambert() << red << spot,
                         phong() << red << grey << 9 << point,
                         blinn_phong() << red << grey << 30 << sun,
                         gooch() << red << grey << spot,
                         illuminate(ggx() << red << 0.5 << 0.2, {point, sun}),
                         ashikhmin_shirley()
                             << red << grey << Vec2(5, 40) << Vec3(1, 0, 0) << point};
  expect_agreement(
      [&](const Vec3& p) {
        Vec3 sum;
        for (const Program& each : lit) sum += each.call<Vec3>(p, Vec3(p.xy(), 3), Vec3(0, 1, 4));
        return Vec4(sum, 1);
      },
      1e-3);
}

TEST(Targets, AgreeOnGeometryAndColour) {
  expect_agreement(
      [](const Vec3& p) {
        const Vec3 up(0, 1, 0), normal = normalize(p);
        const Vec4 turn = slerp(quaternion(p, 1), quaternion(up, p.x()), 0.3);
        const Mat4 moved = look_at(p, Vec3(9), up) * rotation(p, p.y()) * translation(p);
        const Vec3 a = normal_matrix(moved) * quaternion_rotate(turn, bump(normal, p.zxy()));
        const Vec3 b = (perspective(1 + 0.1 * p.x(), 1.5, 1, 9) * Vec4(p, 1)).xyz();
        const Vec3 c = to_srgb(aces(p)) + from_srgb(reinhard(p));
        return Vec4(hermite(a, b, c, tangent_frame(normal)[0], 0.4), halftone(0.4, p.xy()));
      },
      1e-3);
}

TEST(Targets, AnArbVertexProgramHasAllNoiseButPerlins) {
  test::use_gl();
  const auto field = [](const Vec3& p) {
    return Vec4(noise::simplex(p), noise::value(p), noise::cell(p), noise::worley(p.xy()).second);
  };
  const Program vertex =
      vertex_shader([&](const Vec3& p) { return std::tuple{Vec4(0, 0, 0, 1), field(p)}; });
  const Program fragment = fragment_shader([](const Vec4& colour) { return colour; });
  const gl::RenderTarget target(1, 1);
  gl::Pipeline(vertex, fragment, Target::arb)
      .draw(gl::Mesh(gl::Primitive::points).add(std::vector{1.3F, -4.6F, 0.2F}), target);
  EXPECT_THAT(target.read().at(0, 0),
              testing::Pointwise(testing::FloatNear(1e-4F), field(Vec3(1.3, -4.6, 0.2)).value()));

  const Program reads_table = vertex_shader([](const Vec3& p) { return Vec4(noise::perlin(p)); });
  EXPECT_THAT(test::error_of([&] { compile(reads_table, Target::arb); }), HasSubstr("texture"));
}

}  // namespace
}  // namespace shale
