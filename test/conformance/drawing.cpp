// Odd sizes and seams of textures, derivatives and the stages' interfaces on the driver, and what a
// target must refuse.
#include "common.hpp"
#include "support/executors.hpp"

using namespace shale;
using namespace shale::test;

namespace {

/// The least that a target must have.
enum Needs : std::uint8_t { nothing, glsl, modern };

bool has(Target target, Needs needs) {
  return needs == nothing || is_modern(target) || (needs == glsl && target != Target::arb);
}

constexpr Sampler with_levels{.mipmaps = true};
const Texture2D plane{"plane", noise(8, 8, 1)[0], with_levels};
const Texture2D blocks{"blocks", noise(5, 3, 1)[0], {Filter::nearest, Wrap::mirror}};
const Texture2D clamped{"clamped", noise(3, 5, 1)[0], {Filter::linear, Wrap::clamp}};
const TextureCube cube{"cube", noise(4, 4, 6), with_levels};
const TextureCube plain_cube{"plain cube", noise(4, 4, 6)};
const ShadowTextureCube shadow_cube{"shadow cube", noise(4, 4, 6), {Filter::nearest}};

/// Off the texels' edges, and outside 0 to 1. Its step is one texel of `plane`.
Vec2 wide(const Vec2& uv) { return 2 * uv - 0.47; }
/// Covers all six faces.
Vec3 direction(const Vec2& uv) {
  const Vec2 angle = uv * Vec2(6.2, 3.1);
  return {cos(angle.x()) * sin(angle.y()), sin(angle.x()) * sin(angle.y()), cos(angle.y())};
}
IVec2 texel(const Vec2& uv) { return IVec2(uv * 4); }

struct Picture {
  const char* code;
  Needs needs;
  Vec4 (*shade)(Vec2 uv);
};
#define PICTURE(needs, ...) \
  {#__VA_ARGS__, needs, []([[maybe_unused]] Vec2 uv) { return Vec4(__VA_ARGS__); }}

const Picture pictures[] = {
    PICTURE(nothing, texture(plane, 2 * wide(uv))),
    PICTURE(nothing, texture(blocks, wide(uv))),
    PICTURE(nothing, texture(clamped, wide(uv))),
    PICTURE(nothing, textureProj(clamped, Vec3(uv, 1 + uv.x()))),
    PICTURE(nothing, texture(plain_cube, direction(uv))),
    PICTURE(modern, texture(shadow_cube, Vec4(direction(uv), 0.501))),
    PICTURE(modern, textureLod(cube, direction(uv), 1)),
    PICTURE(modern, textureGrad(cube, direction(uv), Vec3(0.01), Vec3(0.01))),
    PICTURE(modern, textureSize(blocks, 0), textureSize(cube, 1)),
    PICTURE(glsl, dFdx(uv* uv), dFdy(uv* uv)),
    PICTURE(glsl, fwidth(Vec3(uv, uv.x() - 3 * uv.y())), front_facing()),
    PICTURE(nothing, frag_coord().xy(), uv),
    PICTURE(modern, texel(uv) & 1, texel(uv) << 2),
    PICTURE(modern, floatBitsToInt(frag_coord().x()) / 65536),
};

constexpr int side = 16;

double largest_difference(const Image& a, const Image& b) {
  double largest = 0;
  for (int i = 0; i < a.width() * a.height(); ++i) {
    for (std::size_t c = 0; c < 4; ++c) {
      const double difference = std::fabs(a.data()[i][c] - b.data()[i][c]);
      if (std::isnan(difference) || difference > largest) largest = difference;
    }
  }
  return largest;
}

SHALE_ON_EVERY_RUNNER(Drawing);

TEST_P(Drawing, MatchesTheInterpreterOrIsRefused) {
  std::vector<const Picture*> drawable;
  for (const Picture& picture : pictures) {
    if (has(target(), picture.needs)) {
      drawable.push_back(&picture);
    } else {
      expect_refusal(fragment_shader(picture.shade), target(), picture.code);
    }
  }
  Uniform<Float> chosen{"chosen"};
  const Program all = fragment_shader([&](Vec2 uv) {
    Vec4 shown;
    for (std::size_t n = 0; n < drawable.size(); ++n)
      shown = select(chosen >= n, drawable[n]->shade(uv), shown);
    return shown;
  });
  const Runner::Redraw draw = runner().prepare({all, side, side});
  for (const Picture* picture : drawable) {
    const Image expected = render_both_ways(fragment_shader(picture->shade), side, side);
    // OpenGL asks for only eight bits in a filter's weights.
    EXPECT_LT(largest_difference(draw().colours[0], expected), 0.01) << picture->code;
    chosen += 1;
  }
}

const Attribute covering_triangle{{-1, -1, 3, -1, -1, 3}};

void expect_pixel(const Image& image, int x, const Image::Pixel& expected) {
  EXPECT_THAT(image.at(x, 0), testing::Pointwise(testing::FloatNear(1e-5F), expected))
      << "at x = " << x;
}

TEST_P(Drawing, WritesSeveralTargetsAndDepth) {
  const Program vertex =
      vertex_shader([](Vec2 p) { return std::tuple{Vec4(p, 0, 1), p * 0.5 + 0.5}; });
  const Program fragment = fragment_shader([](Vec2 uv) {
    SH_IF (uv.x() > 0.75) {
      discard();
    }
    SH_IF (uv.x() > 0.25) {
      set_frag_depth(uv.x());
    }
    return std::tuple{Vec4(uv, -1, 2), Vec4(3, 4, uv * 8)};
  });
  const Frame frame = runner().draw({.fragment = fragment,
                                     .width = 4,
                                     .vertex = vertex,
                                     .geometry = {.attributes = {covering_triangle}},
                                     .depth = 0.55F});
  // The first keeps the triangle's depth of 0.5, the third is too deep, and the last is discarded.
  for (int x = 0; x < 4; ++x) {
    const float u = (static_cast<float>(x) + 0.5F) / 4;
    expect_pixel(frame.colours.at(0), x, x < 2 ? Image::Pixel{u, 0.5, -1, 2} : Image::Pixel{});
    expect_pixel(frame.colours.at(1), x, x < 2 ? Image::Pixel{3, 4, 8 * u, 4} : Image::Pixel{});
  }
  EXPECT_THAT(frame.depths,
              testing::Pointwise(testing::FloatNear(1e-5F), {0.5F, 0.375F, 0.55F, 0.55F}));
}

TEST(GlRuntime, SamplesWhatItHasDrawn) {
  use_gl();
  for (const Target target : drawable_targets) {
    const gl::RenderTarget drawn(4, 1, 2);
    gl::Pipeline(fragment_shader([](Vec2 uv) { return std::tuple{Vec4(0), Vec4(3, 4, uv * 8)}; }),
                 target)
        .draw(drawn);
    const Program reader = fragment_shader([&](Vec2 uv) { return texture(drawn.colour(1), uv); });
    expect_pixel(gl::render(reader, 4, 1, target), 1, {3, 4, 3, 4});
  }
}

TEST_P(Drawing, HasFlatVaryingsAndInstancesOrRefusesThem) {
  const Program vertex = vertex_shader([](Vec2 p, Float tag) {
    // Each instance covers the target from its own pixel rightwards.
    const Vec2 position(p.x() + Float(instance_id()), p.y());
    return std::tuple{Vec4(position, 0, 1), Flat(p.y() + tag), vertex_id(), instance_id() > 0,
                      p.y()};
  });
  const Program fragment =
      fragment_shader([](Flat<Float> flat, Int corner, Bool is_later, Float smooth) {
        return Vec4(flat, corner, is_later, smooth);
      });
  if (!is_modern(target())) {
    expect_refusal(vertex_shader([] { return Vec4(vertex_id()); }), target(), "vertex_id");
    expect_refusal(vertex_shader([] { return Vec4(instance_id()); }), target(), "instance_id");
    expect_refusal(fragment_shader([](Flat<Float> x) { return Vec4(x); }), target(), "Flat");
    return;
  }
  const Geometry twice{.instances = 2,
                       .attributes = {covering_triangle, {{10, 20}, gl::Rate::per_instance}}};
  const Frame frame =
      runner().draw({.fragment = fragment, .width = 2, .vertex = vertex, .geometry = twice});
  // A flat varying comes from the last vertex.
  expect_pixel(frame.colours[0], 0, {13, 2, 0, 0});
  expect_pixel(frame.colours[0], 1, {23, 2, 1, 0});
}

TEST_P(Drawing, SamplesAndLoopsInAVertexShaderOrRefusesTo) {
  const Uniform<Int> count{"count", 3};
  const auto sampling =
      record([](Vec2 p) { return std::tuple{Vec4(p, 0, 1), texture(clamped, p * 0 + 0.3)}; });
  const auto looping = record([&](Vec4 p) {
    SH_FOR (Int i = 0, i < count, ++i) {
      p *= 2;
    }
    return p;
  });
  if (target() == Target::arb) {
    expect_refusal(vertex_shader(sampling), target(), "a vertex texture");
    expect_refusal(fragment_shader(looping), target(), "a loop with no bound");
    expect_refusal(fragment_shader([] { return Vec4(front_facing()); }), target(), "front_facing");
    return;
  }
  const Program vertex = vertex_shader((keep<Vec4>() & looping) << sampling);
  const Frame frame = runner().draw({.fragment = fragment_shader(keep<Vec4>()),
                                     .vertex = vertex,
                                     .geometry = {.attributes = {covering_triangle}}});
  EXPECT_THAT(
      frame.colours[0].at(0, 0),
      testing::Pointwise(testing::FloatNear(0.05F), (8 * texture(clamped, Vec2(0.3))).value()));
}

}  // namespace
