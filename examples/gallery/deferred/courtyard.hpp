// What the deferred renderer draws: arcades around a pool, a domed pavilion, and lanterns.
// Lengths are in metres. The water is the plane y = 0, and nothing is below it.
#pragma once

#include <glm/gtc/constants.hpp>
#include <glm/gtc/packing.hpp>

#include "common/scene.hpp"
#include "shale/noise.hpp"

namespace deferred {

enum class Finish : std::uint8_t { masonry, paving, marble, gold, leaves, water };

struct Vertex {
  glm::vec3 position, normal;
  std::int32_t finish;
};

/// As the shaders' `Light`, in std430.
struct Lantern {
  glm::vec3 position;
  float reach;
  /// Red, green, blue and the paper's radius, a byte each.
  std::uint32_t look;
  float power;
  float padding[2]{};
};

/// Collects triangles, each anticlockwise from outside.
class Builder {
 public:
  /// Turns an outline of (radius, height), given from the bottom, about the upright through `at`.
  void lathe(glm::vec3 at, const std::vector<glm::vec2>& outline, int sides, Finish finish) {
    const auto slope = [&](std::size_t i) {
      const glm::vec2 along = glm::normalize(outline[i + 1] - outline[i]);
      return glm::vec2(along.y, -along.x);
    };
    for (std::size_t i = 0; i + 1 < outline.size(); ++i) {
      const auto corner = [&](std::size_t row, int side) {
        const std::size_t next =
            std::min(row == i ? std::max<std::size_t>(i, 1) - 1 : row, outline.size() - 2);
        const bool is_smooth = glm::dot(slope(i), slope(next)) > 0.8F;
        const glm::vec2 n = glm::normalize(slope(i) + slope(is_smooth ? next : i)),
                        p = outline[row];
        const float angle =
            glm::two_pi<float>() * static_cast<float>(side % sides) / static_cast<float>(sides);
        const glm::vec3 out(std::sin(angle), 0, std::cos(angle)), up(0, 1, 0);
        return Vertex{at + p.x * out + p.y * up, n.x * out + n.y * up,
                      static_cast<std::int32_t>(finish)};
      };
      for (int side = 0; side < sides; ++side) {
        add({corner(i, side), corner(i, side + 1), corner(i + 1, side + 1), corner(i + 1, side)});
      }
    }
  }

  void quad(glm::vec3 a, glm::vec3 b, glm::vec3 c, glm::vec3 d, Finish finish) {
    const glm::vec3 normal = glm::normalize(glm::cross(c - a, d - b));
    const auto kind = static_cast<std::int32_t>(finish);
    add({{a, normal, kind}, {b, normal, kind}, {c, normal, kind}, {d, normal, kind}});
  }

  void box(glm::vec3 from, glm::vec3 to, Finish finish) {
    const auto corner = [&](int bits) {
      return glm::mix(glm::min(from, to), glm::max(from, to),
                      glm::bvec3(bits & 1, bits & 2, bits & 4));
    };
    for (const glm::ivec4 face : {glm::ivec4(0, 4, 6, 2),
                                  {1, 3, 7, 5},
                                  {0, 1, 5, 4},
                                  {2, 6, 7, 3},
                                  {0, 2, 3, 1},
                                  {4, 5, 7, 6}}) {
      quad(corner(face.x), corner(face.y), corner(face.z), corner(face.w), finish);
    }
  }

  /// A wall up to the height `top`, over a round arch that springs from the columns at `a` and `b`.
  void arch(glm::vec3 a, glm::vec3 b, float top, float thickness) {
    const glm::vec3 along = glm::normalize(b - a), middle = (a + b) / 2.0F;
    const glm::vec3 out = glm::cross(along, {0, 1, 0}) * thickness / 2.0F;
    const float radius = (glm::distance(a, b) - thickness) / 2;
    constexpr int stones = 14;
    glm::vec3 from = a;
    for (int i = 0; i <= stones + 1; ++i) {
      const float angle = glm::pi<float>() * static_cast<float>(i) / stones;
      const glm::vec3 to =
          i > stones
              ? b
              : middle + radius * (glm::vec3(0, std::sin(angle), 0) - std::cos(angle) * along);
      const glm::vec3 over_from(from.x, top, from.z), over_to(to.x, top, to.z);
      quad(from + out, to + out, over_to + out, over_from + out, Finish::masonry);
      quad(to - out, from - out, over_from - out, over_to - out, Finish::masonry);
      quad(from - out, to - out, to + out, from + out, Finish::masonry);
      from = to;
    }
  }

  void column(glm::vec3 foot, float height, float r) {
    lathe(foot + glm::vec3(0, r, 0),
          {{1.4F * r, 0}, {1.4F * r, 0.3F * r}, {r, 0.7F * r}, {0.85F * r, height - 3 * r}}, 12,
          Finish::marble);
    lathe(foot + glm::vec3(0, height - 2 * r, 0),
          {{0.85F * r, 0}, {1.1F * r, 0.1F * r}, {r, 0.4F * r}, {1.5F * r, 1.4F * r}}, 12,
          Finish::gold);
    const glm::vec3 half(1.55F * r, 0, 1.55F * r);
    box(foot - half, foot + half + glm::vec3(0, r, 0), Finish::marble);
    box(foot - half + glm::vec3(0, height - 0.6F * r, 0), foot + half + glm::vec3(0, height, 0),
        Finish::marble);
  }

  /// An onion dome with a spire.
  void dome(glm::vec3 at, float radius) {
    std::vector<glm::vec2> outline{{0.88, 0},    {0.97, 0.18}, {1, 0.38},    {0.97, 0.58},
                                   {0.87, 0.78}, {0.7, 0.97},  {0.47, 1.13}, {0.25, 1.27},
                                   {0.1, 1.42},  {0.03, 1.6},  {0, 2.1}};
    for (glm::vec2& point : outline) point *= radius;
    lathe(at, outline, 32, Finish::gold);
  }

  [[nodiscard]] shale::gl::Mesh mesh() const {
    return shale::gl::Mesh().add(vertices_).set_indices(indices_);
  }

 private:
  void add(std::initializer_list<Vertex> four) {
    const auto first = static_cast<std::uint32_t>(vertices_.size());
    vertices_.insert(vertices_.end(), four);
    indices_.insert(indices_.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
  }

  std::vector<Vertex> vertices_;
  std::vector<std::uint32_t> indices_;
};

inline constexpr float pool_edge = 5, arcade = 8, bay = 3.2F, kerb = 0.25F;
inline constexpr float near_end = 9.6F, far_end = -35.2F;
inline constexpr int bays = 14;
inline constexpr glm::vec3 pavilion(0, 1.15F, -42);

inline void add_arcade(Builder& scene, float side) {
  for (const float x : {side * arcade, side * (arcade + bay)}) {
    for (int i = 0; i <= bays; ++i) {
      const float z = near_end - bay * static_cast<float>(i);
      scene.column({x, kerb, z}, 3.25F, 0.21F);
      if (i < bays) scene.arch({x, 3.5F, z}, {x, 3.5F, z - bay}, 5.5F, 0.56F);
    }
  }
  for (int i = 0; i <= bays; ++i) {
    const float z = near_end - bay * static_cast<float>(i);
    scene.arch({side * arcade, 3.5F, z}, {side * (arcade + bay), 3.5F, z}, 5.5F, 0.55F);
    scene.lathe({side * arcade, 5.8F, z},
                {{0.2, 0}, {0.2, 0.2}, {0.08, 0.3}, {0.2, 0.5}, {0.2, 0.62}, {0, 1}}, 8,
                Finish::marble);
    const float height = 7.5F + 1.5F * std::sin(2.4F * static_cast<float>(i) + side);
    if (i % 3 != 1) continue;
    scene.lathe({side * 18.5F, kerb, z},
                {{0.5, 0},
                 {0.95, 0.2F * height},
                 {1, 0.5F * height},
                 {0.75, height},
                 {0.35, 1.3F * height},
                 {0, 1.45F * height}},
                10, Finish::leaves);
  }
  scene.box({side * (arcade - 0.45F), 5.5F, near_end + 0.5F},
            {side * (arcade + bay + 0.45F), 5.65F, far_end - 0.5F}, Finish::marble);
  scene.box({side * (arcade - 0.6F), 5.65F, near_end + 0.6F},
            {side * (arcade + bay + 0.6F), 5.8F, far_end - 0.6F}, Finish::marble);
  scene.box({side * (pool_edge + 0.4F), 0, 20}, {side * 300, kerb, far_end}, Finish::paving);
  scene.box({side * pool_edge, 0, 20}, {side * (pool_edge + 0.4F), kerb + 0.06F, far_end},
            Finish::marble);

  const glm::vec3 tower(side * 11, kerb, -47);
  scene.lathe(tower,
              {{1.3, 0},
               {1.1, 9},
               {1.6, 9.6},
               {1.6, 10.2},
               {0.9, 10.2},
               {0.8, 14.5},
               {1.25, 15},
               {1.25, 15.3},
               {0, 15.3}},
              16, Finish::masonry);
  scene.dome(tower + glm::vec3(0, 15.3F, 0), 1.1F);
}

inline void add_pavilion(Builder& scene) {
  for (int step = 0; step < 4; ++step) {
    const auto down = static_cast<float>(step);
    const float radius = 6 + 0.7F * down, height = pavilion.y - 0.24F * down;
    scene.lathe({0, 0, pavilion.z}, {{radius, 0}, {radius, height}, {0, height}}, 40,
                Finish::marble);
  }
  const auto foot = [](int i) {
    const float angle = glm::two_pi<float>() * (static_cast<float>(i) + 0.5F) / 10;
    return pavilion + 5.0F * glm::vec3(std::sin(angle), 0, std::cos(angle));
  };
  for (int i = 0; i < 10; ++i) {
    scene.column(foot(i), 5, 0.3F);
    scene.lathe(foot(i), {{0.45, 5}, {0.45, 7}}, 12, Finish::masonry);
    scene.arch(foot(i) + glm::vec3(0, 5, 0), foot(i + 1) + glm::vec3(0, 5, 0), pavilion.y + 7,
               0.8F);
  }
  scene.lathe(
      pavilion + glm::vec3(0, 7, 0),
      {{0, 0}, {5.5, 0}, {5.9, 0.35}, {5.9, 0.55}, {4.2, 0.7}, {4.2, 1.9}, {4.5, 2.1}, {0, 2.1}},
      40, Finish::marble);
  scene.dome(pavilion + glm::vec3(0, 9.1F, 0), 4.7F);
}

inline shale::gl::Mesh courtyard() {
  Builder scene;
  for (const float side : {-1.0F, 1.0F}) add_arcade(scene, side);
  add_pavilion(scene);
  scene.box({-300, 0, far_end}, {300, kerb, -300}, Finish::paving);
  scene.quad({-pool_edge, 0, 20}, {pool_edge, 0, 20}, {pool_edge, 0, far_end},
             {-pool_edge, 0, far_end}, Finish::water);
  return scene.mesh();
}

/// One paper lantern, of radius 1.
inline shale::gl::Mesh lantern() {
  Builder paper;
  paper.lathe({0, 0, 0},
              {{0, -1.1}, {0.6, -1.1}, {0.9, -0.4}, {1, 0.3}, {0.85, 0.9}, {0.5, 1.25}, {0, 1.35}},
              10, Finish::marble);
  return paper.mesh();
}

/// Of each eight, one hangs in an arcade, one floats, two stand by the pool, and the rest
/// rise from the pavilion.
inline std::vector<Lantern> lanterns(int count) {
  constexpr glm::vec3 papers[] = {
      {1, 0.33, 0.06}, {1, 0.45, 0.12}, {1, 0.24, 0.035}, {1, 0.1, 0.05}, {0.1, 0.65, 1}};
  std::vector<Lantern> all;
  for (int i = 0; i < count; ++i) {
    const glm::vec4 r = shale::to_glm(shale::noise::hash(shale::Float(i)));
    const int nth = i / 8;
    glm::vec3 at, paper = papers[i % 3];
    float radius = 0.17F, reach = 3.5F;
    if (i % 8 == 0) {
      const int row = nth / (2 * bays) % 2;
      at = {(nth % 2 == 0 ? -1.0F : 1.0F) * (arcade + bay * (row == 0 ? 0.5F : 0.0F)),
            3.9F + 0.3F * r.x, near_end - bay * (static_cast<float>(nth / 2 % bays) + 0.5F)};
      paper = papers[row == 0 ? 4 : 2];
      reach = 5;
    } else if (i % 8 == 1) {
      at = {(pool_edge - 0.4F) * (2 * r.x - 1), 0.13F, glm::mix(2.0F, far_end + 2, r.y)};
      paper = papers[nth % 4];
      radius = 0.085F;
      reach = 2;
    } else if (i % 8 < 4) {
      radius = 0.075F;
      at = {(i % 2 == 0 ? -1.0F : 1.0F) * (pool_edge + 0.7F + 5 * r.x * r.x), kerb + 0.1F,
            glm::mix(2.0F, far_end - 3, r.y)};
      reach = 1.8F;
    } else {
      const float flown = std::max(1.25F * r.y - 0.25F, 0.0F), spread = 3 + 22 * flown;
      at = pavilion + glm::vec3(spread * (2 * r.x - 1) + 7 * flown,
                                1 + 5 * r.z + 24 * std::sqrt(flown) * r.z + (flown > 0 ? 4.0F : 0),
                                flown > 0 ? 6 + 24 * flown * r.w : 6 * r.w - 3);
      radius = flown > 0 ? 0.15F : 0.1F;
      reach = flown > 0 ? 7 : 4;
    }
    all.push_back({at, reach, glm::packUnorm4x8(glm::vec4(paper, radius)), 0.6F + 0.8F * r.w});
  }
  return all;
}

}  // namespace deferred
