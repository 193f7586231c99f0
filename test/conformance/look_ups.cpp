// Every texture function on every kind of texture, against the specification's formulas. Each
// probe is one 2x2 quad of look-ups.
#include <random>

#include "common.hpp"
#include "support/executors.hpp"
#include "texture_formulas.hpp"

using namespace shale;
using namespace shale::test;

/// What the look-ups of one quad take.
struct Probe {
  Vec3 origin, dx, dy;
  Float reference, divisor, level;
  IVec3 position;
  Int whole_level;
};
SH_STRUCT(Probe, origin, dx, dy, reference, divisor, level, position, whole_level);

namespace {

enum class Mode : std::uint8_t { implicit, bias, lod, gradient, fetch, size };
constexpr std::array texel_offset{-8, 7, 1};

struct LookUp {
  std::string name;
  Mode mode;
  bool has_offset;
  /// `at` is the coordinate of one pixel.
  std::function<Vec4(const Probe& probe, const Vec3& at)> call;
};

/// One kind of texture, and all that can be asked of it.
struct Subject {
  AnyTexture texture;
  ExactTexture exact;
  int axes;
  std::vector<LookUp> look_ups{};
};

template <int N>
Vec4 padded(const Vec<std::int32_t, N>& size) {
  if constexpr (N == 1) {
    return {size, 1, 1, 0};
  } else {
    return {size.xy(), N == 3 ? size[N - 1] : Int(1), 0};
  }
}

template <TextureKind K>
Subject subject(const std::vector<Image>& layers) {
  using T = Texture<K>;
  using Coordinate = T::Coordinate;
  using Position = T::Position;
  constexpr int axes = Position::shale_lanes;
  constexpr int lanes = Coordinate::shale_lanes;
  static constexpr bool is_cube = K == TextureKind::cube || K == TextureKind::shadow_cube;
  static constexpr bool is_shadow = std::is_same_v<typename T::Texel, Float>;
  const T t = [&] {
    if constexpr (axes == 3) {
      return T("map", layers);
    } else {
      return T("map", layers[0]);
    }
  }();
  Subject all{t, {layers, is_cube, is_shadow}, axes};
  const Position offset(IVec3(texel_offset[0], texel_offset[1], texel_offset[2]));
  const auto plain = [](const Probe& probe, const Vec3& at) {
    return Coordinate(is_shadow && !is_cube ? Vec4(at.xy(), probe.reference, 0)
                                            : Vec4(at, probe.reference));
  };

#define ADD(mode, has_offset, ...)                                 \
  all.look_ups.push_back({#__VA_ARGS__, Mode::mode, has_offset,    \
                          [=]([[maybe_unused]] const Probe& probe, \
                              [[maybe_unused]] const Vec3& at) { return Vec4(__VA_ARGS__); }})
#define GRADIENTS typename T::Gradient(probe.dx), typename T::Gradient(probe.dy)
#define ADD_SAMPLING(Proj, Offset, p, ...)                                                   \
  ADD(implicit, sizeof #Offset > 1, texture##Proj##Offset(t, p __VA_OPT__(, ) __VA_ARGS__)); \
  ADD(bias, sizeof #Offset > 1,                                                              \
      texture##Proj##Offset(t, p __VA_OPT__(, ) __VA_ARGS__, probe.level));                  \
  ADD(lod, sizeof #Offset > 1,                                                               \
      texture##Proj##Lod##Offset(t, p, probe.level __VA_OPT__(, ) __VA_ARGS__));             \
  ADD(gradient, sizeof #Offset > 1,                                                          \
      texture##Proj##Grad##Offset(t, p, GRADIENTS __VA_OPT__(, ) __VA_ARGS__))

  ADD_SAMPLING(, , plain(probe, at));
  ADD(size, false, padded(textureSize(t, probe.whole_level)));
  if constexpr (!is_cube) {
    const auto tight = [=](const Probe& probe, const Vec3& at) {
      return Vec<float, lanes + 1>(plain(probe, at), 1) * probe.divisor;
    };
    ADD_SAMPLING(, Offset, plain(probe, at), offset);
    ADD_SAMPLING(Proj, , tight(probe, at));
    ADD_SAMPLING(Proj, Offset, tight(probe, at), offset);
    if constexpr (lanes < 3) {
      // The lanes between the coordinate and the divisor are ignored.
      const auto roomy = [=](const Probe& probe, const Vec3& at) {
        return Vec4(plain(probe, at), Vec<float, 3 - lanes>(9), 1) * probe.divisor;
      };
      ADD_SAMPLING(Proj, , roomy(probe, at));
      ADD_SAMPLING(Proj, Offset, roomy(probe, at), offset);
    }
    if constexpr (!is_shadow) {
      ADD(fetch, false, texelFetch(t, Position(probe.position), probe.whole_level));
      ADD(fetch, true,
          texelFetchOffset(t, Position(probe.position) - offset, probe.whole_level, offset));
    }
  }
#undef ADD
#undef GRADIENTS
#undef ADD_SAMPLING
  return all;
}

std::vector<Subject> all_subjects() {
  using enum TextureKind;
  return {subject<d1>(noise(16, 1, 1)),          subject<d2>(noise(16, 8, 1)),
          subject<d3>(noise(16, 8, 8)),          subject<cube>(noise(16, 16, 6)),
          subject<shadow1d>(noise(16, 1, 1)),    subject<shadow2d>(noise(16, 8, 1)),
          subject<shadow_cube>(noise(16, 16, 6))};
}

/// Drivers may estimate a step's length and its logarithm, so steps are a power of two texels along
/// an axis. No pixel falls on a texel's edge, and no depth equals the reference.
Probe make_probe(const Subject& subject, int number) {
  std::mt19937 random(static_cast<unsigned>(number));
  const auto below = [&](unsigned count) { return static_cast<int>(random() % count); };
  const std::array<int, 3> size = subject.exact.size(0);
  const double texels = std::exp2(number % 4 - 1);
  Probe probe;
  if (subject.exact.is_cube) {
    const int major = number / 2 % 3;
    for (int axis = 0; axis < 3; ++axis) probe.origin[axis] = (2 * below(32) - 47) / 64.0;
    probe.origin[major] = number % 2 == 0 ? 2 : -2;
    probe.dx[(major + 1) % 3] = 4 * texels / size[0];
    probe.dy[(major + 2) % 3] = 2 * texels / size[0];
  } else {
    for (int axis = 0; axis < subject.axes; ++axis)
      probe.origin[axis] = (2 * below(256) - 191) / 128.0;
    for (const int which : {0, 1}) {
      const int axis = (number / 2 + which) % subject.axes;
      (which == 0 ? probe.dx : probe.dy)[axis] =
          (which == number % 2 ? texels : -texels / 2) / size.at(static_cast<std::size_t>(axis));
    }
  }
  probe.reference = (below(64) + 96 + 1 / 3.0) / 256;
  probe.divisor = std::array{2.0, -0.5, 1.5}.at(random() % 3);
  probe.level =
      std::array{0.0, 1.0, 0.25, -1.0, 1.75, 9.0, 0.75}.at(static_cast<unsigned>(number) % 7);
  probe.whole_level = subject.exact.sampler.mipmaps ? number % 3 : 0;
  for (int axis = 0; axis < subject.axes; ++axis) probe.position[axis] = below(2);
  return probe;
}

Vec3 coordinate_at(const Probe& probe, const Vec2& pixel) {
  return probe.origin + pixel.x() * probe.dx + pixel.y() * probe.dy;
}

Triple triple(const Vec3& v) { return {v.value()[0], v.value()[1], v.value()[2]}; }

std::optional<Colour> expected_colour(const ExactTexture& texture, const LookUp& look_up,
                                      const Probe& probe, const Vec2& pixel, bool has_neighbours) {
  if (look_up.mode == Mode::fetch)
    return texture.texel(probe.position.value(), probe.whole_level.value());
  if (look_up.mode == Mode::size) {
    const auto [width, height, depth] = texture.size(probe.whole_level.value());
    return Colour{1.0 * width, 1.0 * height, 1.0 * depth, 0};
  }
  const Triple at = triple(coordinate_at(probe, pixel));
  double level = texture.level_of(triple(probe.origin), triple(probe.dx), triple(probe.dy));
  if (look_up.mode == Mode::bias) level += probe.level.value();
  if (look_up.mode == Mode::lod) level = probe.level.value();
  if (look_up.mode <= Mode::bias && !has_neighbours) level = 0;
  return texture.sample(at, probe.reference.value(), level,
                        look_up.has_offset ? texel_offset : std::array{0, 0, 0});
}

/// Each filter, wrapping and choice of levels.
constexpr Sampler samplers[] = {{Filter::linear, Wrap::repeat, true},
                                {Filter::nearest, Wrap::mirror, true},
                                {Filter::linear, Wrap::clamp, false}};

struct Sampling {
  double tolerance = 1e-5;
  bool has_neighbours = true;
  /// Also accepts what `ExactTexture::repeats_offset` gives.
  bool is_swiftshader = false;
};

/// `draw` gives the quads of all the look-ups, side by side.
void check_look_ups(Subject& subject, Sampling machine,
                    const std::function<Image(const Probe&)>& draw) {
  for (const Sampler sampler : samplers) {
    subject.texture.set_sampler(subject.exact.sampler = sampler);
    ExactTexture faulty = subject.exact;
    faulty.repeats_offset = true;
    std::vector<int> compared(subject.look_ups.size());
    std::vector<std::string> failures(subject.look_ups.size());
    for (int number = 0; number < 12; ++number) {
      const Probe probe = make_probe(subject, number);
      const Image quads = draw(probe);
      for (int i = 0; i < 4 * std::ssize(subject.look_ups); ++i) {
        const auto n = static_cast<std::size_t>(i / 4);
        const auto colour_of = [&](const ExactTexture& texture) {
          return expected_colour(texture, subject.look_ups[n], probe, Vec2(i % 2, i / 2 % 2),
                                 machine.has_neighbours);
        };
        const std::optional<Colour> expected = colour_of(subject.exact);
        if (!expected) continue;
        ++compared[n];
        const Image::Pixel& got = quads.at(i / 4 * 2 + i % 2, i / 2 % 2);
        const auto is_near = [&](const Colour& colour) {
          return std::ranges::equal(got, colour, [&](double a, double b) {
            return std::fabs(a - b) <= machine.tolerance;
          });
        };
        if (is_near(*expected) || (machine.is_swiftshader && is_near(*colour_of(faulty)))) continue;
        failures[n] = "probe " + std::to_string(number) + " gave " + testing::PrintToString(got) +
                      " for " + testing::PrintToString(*expected);
      }
    }
    for (std::size_t n = 0; n < subject.look_ups.size(); ++n) {
      EXPECT_TRUE(failures[n].empty() && compared[n] >= 24)
          << subject.look_ups[n].name << " on " << type_name(subject.texture.kind())
          << " with sampler " << static_cast<int>(sampler.wrap) << ": " << failures[n] << " ("
          << compared[n] << " compared)";
    }
  }
}

Image side_by_side(const Subject& subject, const std::function<Image(const LookUp&)>& quad_of) {
  Image quads(2 * static_cast<int>(subject.look_ups.size()), 2);
  int left = 0;
  for (const LookUp& look_up : subject.look_ups) {
    const Image quad = quad_of(look_up);
    for (int i = 0; i < 4; ++i) quads.at(left + i % 2, i / 2) = quad.data()[i];
    left += 2;
  }
  return quads;
}

Program quad_shader(const LookUp& look_up, const Probe& probe) {
  return fragment_shader(
      [&] { return look_up.call(probe, coordinate_at(probe, floor(frag_coord().xy()))); });
}

TEST(LookUps, OnTheHost) {
  for (Subject& subject : all_subjects()) {
    check_look_ups(subject, {.has_neighbours = false}, [&](const Probe& probe) {
      return side_by_side(subject, [&](const LookUp& look_up) {
        Image quad(2, 2);
        for (int i = 0; i < 4; ++i)
          quad.data()[i] = look_up.call(probe, coordinate_at(probe, Vec2(i % 2, i / 2))).value();
        return quad;
      });
    });
  }
}

/// The probe is made of constants here, so the folder works on all but the look-up itself.
TEST(LookUps, OnTheInterpreter) {
  for (Subject& subject : all_subjects()) {
    for (const int level : {0, 2}) {
      check_look_ups(subject, {}, [&](const Probe& probe) {
        return side_by_side(subject, [&](const LookUp& look_up) {
          return render_both_ways(optimize(quad_shader(look_up, probe), {.level = level}), 2, 2);
        });
      });
    }
  }
}

TEST(Interpreter, CarriesOnAfterALookUpInAKernel) {
  const Texture2D map{"map", noise(1, 1, 1)[0]};
  const Program kernel = compute_shader({1, 1, 1}, [&](Ptr<Float> out) {
    out[0] = texture(map, Vec2(0.5)).x();
    out[1] = 5;
  });
  std::vector<float> out(2);
  run_both_ways(kernel, 1, out);
  EXPECT_THAT(out, testing::ElementsAre(map.image().at(0, 0)[0], 5));
}

/// As in the table of docs/targets.md.
bool is_supported(Target target, TextureKind kind, const LookUp& look_up) {
  if (target == Target::glsl_es300 && (kind == TextureKind::d1 || kind == TextureKind::shadow1d))
    return false;
  if (kind == TextureKind::shadow_cube)
    return is_spirv(target) || (is_modern(target) && look_up.mode != Mode::lod);
  return is_modern(target) || (look_up.mode <= Mode::bias && !look_up.has_offset);
}

SHALE_ON_EVERY_RUNNER(LookUpsOn);

TEST_P(LookUpsOn, TheDriver) {
  // Chromium draws with it too.
  const bool is_swiftshader =
      runner().name() == "swiftshader" || runner().name().starts_with("web");
  Uniform<Probe> probe{"probe"};
  for (Subject& subject : all_subjects()) {
    std::erase_if(subject.look_ups, [&](const LookUp& look_up) {
      const bool picks_level = look_up.mode >= Mode::bias && look_up.mode < Mode::fetch;
      if (picks_level && detail::is_shadow(subject.texture.kind()) &&
          refuses(runner(), {quad_shader(look_up, probe)}, {"shadow texture", "shadow texture"}))
        return true;
      if (is_supported(target(), subject.texture.kind(), look_up)) return false;
      expect_refusal(quad_shader(look_up, probe), target(), look_up.name);
      return true;
    });
    if (subject.look_ups.empty()) continue;
    const Program all = fragment_shader([&] {
      const Vec3 at = coordinate_at(probe, mod(floor(frag_coord().xy()), 2));
      Vec4 shown;
      for (std::size_t n = 0; n < subject.look_ups.size(); ++n)
        shown = select(frag_coord().x() > 2 * n, subject.look_ups[n].call(probe, at), shown);
      return shown;
    });
    const Runner::Redraw draw =
        runner().prepare({.fragment = all,
                          .width = 2 * static_cast<int>(subject.look_ups.size()),
                          .height = 2,
                          .options = without_lifting()});
    // OpenGL asks for only eight bits in a filter's weights.
    check_look_ups(subject, {.tolerance = 0.01, .is_swiftshader = is_swiftshader},
                   [&](const Probe& values) {
                     probe = values;
                     return draw().colours[0];
                   });
  }
}

}  // namespace
