// Lights, surfaces, transforms, splines and colour, on the host.
#include "shale/shading.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <random>

#include "shale/glm.hpp"
#include "support/common.hpp"

namespace shale {
namespace {

using namespace shading;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

constexpr double pi = std::numbers::pi;

#define EXPECT_CLOSE(a, b) EXPECT_THAT((a).value(), Pointwise(FloatNear(2e-5F), (b).value()))

Vec3 direction(double from_normal, double around) {
  return {sin(from_normal) * cos(around), sin(from_normal) * sin(around), cos(from_normal)};
}

struct Material {
  const char* name;
  Vec3 (*brdf)(const Directions&);
  /// The least that it should reflect of light that arrives head on.
  double head_on;
};

// As bright as their parameters allow.
const Material materials[] = {
    {"lambert", [](const Directions& /*d*/) { return lambert_brdf(Vec3(1)); }, 0.99},
    {"phong", [](const Directions& d) { return phong_brdf(Vec3(0.3), Vec3(0.7), 20, d); }, 0.99},
    {"blinn-phong", [](const Directions& d) { return blinn_phong_brdf(Vec3(0), Vec3(1), 9, d); },
     0.99},
    {"smooth metal", [](const Directions& d) { return ggx_brdf(Vec3(1), 0.35, 1, d); }, 0.97},
    {"rough metal", [](const Directions& d) { return ggx_brdf(Vec3(1), 1, 1, d); }, 0.3},
    {"smooth plastic", [](const Directions& d) { return ggx_brdf(Vec3(1), 0.35, 0, d); }, 0.9},
    {"rough plastic", [](const Directions& d) { return ggx_brdf(Vec3(1), 0.9, 0, d); }, 0.85},
    {"brushed metal",
     [](const Directions& d) {
       return ashikhmin_shirley_brdf(Vec3(0), Vec3(1), Vec2(20, 200), Vec3(1, 1, 0), d);
     },
     0.85},
    {"varnish",
     [](const Directions& d) {
       return ashikhmin_shirley_brdf(Vec3(1), Vec3(0.05), Vec2(50), Vec3(1, 0, 0), d);
     },
     0.9}};

TEST(Brdf, IsReciprocal) {
  std::mt19937 generator(11);
  std::uniform_real_distribution<double> tilt(0, 1.55), turn(0, 2 * pi);
  for (int i = 0; i < 100; ++i) {
    const std::array angles{tilt(generator), turn(generator), tilt(generator), turn(generator)};
    const Vec3 a = direction(angles[0], angles[1]), b = direction(angles[2], angles[3]);
    for (const Material& material : materials) {
      const float forward = material.brdf({a, Vec3(0, 0, 1), b}).x().value();
      const float backward = material.brdf({b, Vec3(0, 0, 1), a}).x().value();
      EXPECT_GE(forward, 0) << material.name;
      EXPECT_NEAR(forward, backward, 1e-4 * forward + 1e-9) << material.name;
    }
  }
}

/// Integrates over the halfway vector, whose small angles are where a highlight is.
double reflected_share(const Material& material, const Vec3& light) {
  constexpr int tilts = 48, turns = 32;
  double sum = 0;
  for (int i = 0; i < tilts; ++i) {
    const double root = (i + 0.5) / tilts, tilt = root * root * pi / 2;
    for (int j = 0; j < turns; ++j) {
      const Vec3 half = direction(tilt, (j + 0.5) / turns * 2 * pi), view = reflect(-light, half);
      if (view.z().value() <= 0) continue;
      const double solid_angle =
          4 * dot(view, half).value() * sin(tilt) * (root * pi / tilts) * (2 * pi / turns);
      sum += (material.brdf({light, Vec3(0, 0, 1), view}) * view.z()).x().value() * solid_angle;
    }
  }
  return sum;
}

TEST(Brdf, ReflectsNoMoreThanItReceivesAndLosesLittleHeadOn) {
  for (const Material& material : materials) {
    EXPECT_GT(reflected_share(material, direction(0, 0)), material.head_on) << material.name;
    for (const double tilt : {0.0, 0.6, 1.1, 1.45}) {
      EXPECT_LT(reflected_share(material, direction(tilt, 0.3)), 1.005)
          << material.name << " at " << tilt;
    }
  }
}

TEST(Brdf, IsFiniteInDegenerateDirections) {
  const Vec3 up(0, 0, 1), side(1, 0, 0);
  for (const Material& material : materials) {
    for (const Directions& d : {Directions{up, up, up}, Directions{side, up, -side},
                                Directions{-up, up, up}, Directions{side, side, side}}) {
      EXPECT_TRUE(std::isfinite(material.brdf(d).x().value())) << material.name;
    }
  }
  EXPECT_TRUE(std::isfinite(ggx_brdf(Vec3(1), 0, 1, {up, up, up}).x().value()));
}

TEST(Brdf, AnisotropyFollowsTheTangent) {
  const auto towards = [](double around) {
    const Directions d{direction(0.4, around), Vec3(0, 0, 1), Vec3(0, 0, 1)};
    return ashikhmin_shirley_brdf(Vec3(0), Vec3(1), Vec2(10, 500), Vec3(1, 0, 0), d).x().value();
  };
  EXPECT_GT(towards(0), 100 * towards(pi / 2));
}

std::vector<std::string> names(const std::vector<Port>& ports) {
  std::vector<std::string> result;
  result.reserve(ports.size());
  for (const Port& port : ports) result.push_back(port.name);
  return result;
}

using LightSample = std::tuple<Vec3, Vec3>;

TEST(Lights, PointTheRightWayAndFallOff) {
  const auto [light, irradiance] =
      (point_light() << Vec3(0, 3, 0) << Vec3(8)).call<LightSample>(Vec3(0, 1, 0));
  EXPECT_CLOSE(light, Vec3(0, 1, 0));
  EXPECT_CLOSE(irradiance, Vec3(2));

  const auto [sun, daylight] =
      (directional_light() << Vec3(0, -5, 0) << Vec3(3)).call<LightSample>(Vec3(7));
  EXPECT_CLOSE(sun, Vec3(0, 1, 0));
  EXPECT_CLOSE(daylight, Vec3(3));

  const auto spot = [](double inner, double angle) {
    const Program cone = spot_light() << Vec3(0) << Vec3(0, 0, 2) << inner << 0.6 << Vec3(4);
    return std::get<1>(cone.call<LightSample>(2 * direction(angle, 1))).x().value();
  };
  EXPECT_NEAR(spot(0.3, 0.29), 1, 1e-5);
  EXPECT_NEAR(spot(0.3, 0.47), 0.5, 0.1);
  EXPECT_EQ(spot(0.3, 0.61), 0);
  EXPECT_NEAR(spot(0.6, 0.59), 1, 1e-5);
}

TEST(Surfaces, ComposeWithALightAndApplyTheirBrdf) {
  const Vec3 red(0.5, 0.1, 0), grey(0.4), tangent(1, 0, 0);
  const Directions d{direction(0.5, 0), Vec3(0, 0, 1), direction(0.4, 3)};
  const Program sun = directional_light() << -d.light << Vec3(2);
  const std::pair<Program, Vec3> surfaces[] = {
      {lambert() << red, red / pi},
      {phong() << red << grey << 9, phong_brdf(red, grey, 9, d)},
      {blinn_phong() << red << grey << 9, blinn_phong_brdf(red, grey, 9, d)},
      {ggx() << red << 0.5 << 0.2, ggx_brdf(red, 0.5, 0.2, d)},
      {ashikhmin_shirley() << red << grey << Vec2(5, 9) << tangent,
       ashikhmin_shirley_brdf(red, grey, Vec2(5, 9), tangent, d)}};
  for (const auto& [surface, brdf] : surfaces) {
    const Program lit = surface << sun;
    EXPECT_THAT(names(lit.inputs()), ElementsAre("position", "normal", "view"));
    EXPECT_THAT(names(lit.outputs()), ElementsAre("colour"));
    EXPECT_CLOSE(lit.call<Vec3>(Vec3(0), 3 * d.normal, 2 * d.view), brdf * 2 * cos(0.5));
    EXPECT_CLOSE(lit.call<Vec3>(Vec3(0), -d.normal, d.view), Vec3(0));
  }
}

TEST(Surfaces, GoochRunsFromCoolToWarm) {
  const Vec3 cool(0, 0, 1), warm(1, 1, 0), up(0, 1, 0);
  const Program lit = gooch() << cool << warm << (directional_light() << -up << Vec3(4));
  EXPECT_CLOSE(lit.call<Vec3>(Vec3(0), up, up), warm);
  EXPECT_CLOSE(lit.call<Vec3>(Vec3(0), Vec3(1, 0, 0), up), Vec3(0.5));
  EXPECT_CLOSE(lit.call<Vec3>(Vec3(0), -up, up), cool);
}

TEST(Surfaces, IlluminateAddsLightsAndLeavesUnboundParameters) {
  Uniform<Vec3> lamp{"lamp", Vec3(0, 1, 0)};
  const Vec3 up(0, 1, 0);
  const Program sun = directional_light() << -up << Vec3(pi);
  const Program lit = illuminate(lambert(), {sun, point_light() << lamp << Vec3(4 * pi), sun});
  EXPECT_THAT(names(lit.inputs()), ElementsAre("position", "diffuse", "normal", "view"));
  EXPECT_CLOSE(lit.call<Vec3>(Vec3(0), Vec3(0.5), up, up), Vec3(3));
  lamp = 2 * up;
  EXPECT_CLOSE(lit.call<Vec3>(Vec3(0), Vec3(0.5), up, up), Vec3(1.5));
  EXPECT_THAT(test::error_of([] { illuminate(lambert(), {}); }), HasSubstr("at least one light"));
}

TEST(Normals, FramesAreOrthonormalAndRightHanded) {
  for (const Vec3& normal : {Vec3(1, 0, 0), Vec3(0, -1, 0), direction(2, 1)}) {
    const Mat3 frame = tangent_frame(normal);
    EXPECT_CLOSE(transpose(frame) * frame, Mat3(1));
    EXPECT_CLOSE(cross(frame[0], frame[1]), normal);
  }
}

TEST(Normals, BumpsAndMapsTiltThem) {
  const Vec3 up(0, 0, 1),
      slope = gradient([](const Vec3& p) { return p.x() + 5 * p.z(); }, Vec3(0));
  EXPECT_CLOSE(slope, Vec3(1, 0, 5));
  EXPECT_CLOSE(bump(up, slope), normalize(Vec3(-1, 0, 1)));
  EXPECT_CLOSE(normal_map(up, Vec3(0, 2, 1), Vec3(0.5, 0.5, 1)), up);
  EXPECT_CLOSE(normal_map(up, Vec3(0, 2, 1), Vec3(1, 1, 1)), normalize(Vec3(-1, 1, 1)));
}

TEST(Transforms, AgreeWithGlm) {
  const glm::vec3 a(1, 2, 3), b(-2, 0.5, 7), up(0, 1, 0);
  const glm::mat4 one(1);
  EXPECT_CLOSE(translation(a), from_glm(glm::translate(one, a)));
  EXPECT_CLOSE(scaling(a), from_glm(glm::scale(one, a)));
  EXPECT_CLOSE(rotation(a, 0.7), from_glm(glm::rotate(one, 0.7F, a)));
  EXPECT_CLOSE(look_at(a, b, up), from_glm(glm::lookAt(a, b, up)));
  EXPECT_CLOSE(perspective(0.8, 1.5, 0.5, 20), from_glm(glm::perspective(0.8F, 1.5F, 0.5F, 20.0F)));
  EXPECT_CLOSE(orthographic(a, b), from_glm(glm::ortho(a.x, b.x, a.y, b.y, a.z, b.z)));

  const Mat4 skewed = rotation(b, 1) * scaling(a);
  const Vec3 normal = normal_matrix(skewed) * Vec3(1, 1, 0), along = Mat3(skewed) * Vec3(1, -1, 4);
  EXPECT_NEAR(dot(normal, along).value(), 0, 1e-5);
}

TEST(Quaternions, AgreeWithGlm) {
  const auto as_vec = [](const glm::quat& q) { return Vec4(q.x, q.y, q.z, q.w); };
  const glm::vec3 axis(1, 2, 3), v(-2, 0.5, 1);
  const glm::quat p = glm::angleAxis(0.7F, glm::normalize(axis));
  const glm::quat q = glm::angleAxis(5.0F, glm::normalize(v));
  EXPECT_CLOSE(quaternion(axis, 0.7), as_vec(p));
  EXPECT_CLOSE(quaternion_product(as_vec(p), as_vec(q)), as_vec(p * q));
  EXPECT_CLOSE(quaternion_conjugate(as_vec(p)), as_vec(glm::inverse(p)));
  EXPECT_CLOSE(quaternion_rotate(as_vec(p), v), from_glm(p * v));
  EXPECT_CLOSE(quaternion_matrix(as_vec(q)), from_glm(glm::mat3_cast(q)));
  EXPECT_CLOSE(slerp(as_vec(p), as_vec(q), 0.3), as_vec(glm::slerp(p, q, 0.3F)));
  EXPECT_CLOSE(slerp(as_vec(p), as_vec(p), 0.3), as_vec(p));
}

TEST(Splines, MeetTheirEndsAndSlopes) {
  const Vec2 a(0, 0), b(1, 4), c(3, 4), d(8, 0);
  EXPECT_CLOSE(bezier(a, b, c, d, 0), a);
  EXPECT_CLOSE(bezier(a, b, c, d, 0.25), Vec2(62.0 / 64, 2.25));
  EXPECT_CLOSE(bezier(a, b, c, d, 1), d);
  // t^3 runs from 0 to 1, with slopes 0 and 3, and t - t^2 from 0 to 0, with slopes 1 and -1.
  EXPECT_CLOSE(hermite(a, Vec2(0, 1), Vec2(1, 0), Vec2(3, -1), 0.4), Vec2(0.064, 0.24));
}

TEST(Colour, SrgbMatchesTheStandard) {
  EXPECT_CLOSE(to_srgb(Vec3(0.002, 0.18, 0.5)), Vec3(0.02584, 0.461356, 0.735357));
  EXPECT_CLOSE(to_srgb(Vec3(-1, 0, 7)), Vec3(0, 0, 1));
  EXPECT_CLOSE(from_srgb(to_srgb(Vec3(0.001, 0.2, 0.9))), Vec3(0.001, 0.2, 0.9));
  EXPECT_NEAR(luminance(Vec3(1, 1, 0)).value(), 0.9278, 1e-6);
}

TEST(Colour, ToneMappingRisesFromZeroToOne) {
  EXPECT_CLOSE(reinhard(Vec3(1, 3, 9)), Vec3(0.5, 0.75, 0.9));
  EXPECT_NEAR(aces(Vec3(1)).x().value(), 2.54 / 3.16, 1e-6);
  for (const auto curve : {reinhard, aces}) {
    EXPECT_CLOSE(curve(Vec3(-1, 0, INFINITY)), Vec3(0, 0, 1));
    for (int i = 0; i < 60; ++i) {
      EXPECT_LT(curve(Vec3(i * 0.1)).x().value(), curve(Vec3(i * 0.1 + 0.1)).x().value());
    }
  }
}

TEST(Colour, HalftoneKeepsTheBrightness) {
  for (const double brightness : {0.0, 0.1, 0.5, 0.8, 1.0}) {
    double paper = 0;
    for (int y = 0; y < 40; ++y) {
      for (int x = 0; x < 40; ++x) paper += halftone(brightness, Vec2(x, y) / 40, 0).value();
    }
    EXPECT_NEAR(paper / 1600, brightness, brightness == 0 || brightness == 1 ? 0 : 0.015);
  }
}

}  // namespace
}  // namespace shale
