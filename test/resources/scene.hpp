// Structs with every awkward case of std140 and std430, and an engine's C++ twins of them.
#pragma once

#include <cstring>

#include "runners/on_runners.hpp"
#include "shale/resources.hpp"

namespace shale::test {

struct Light {
  Vec3 position;
  Float range;
  Vec3 colour;
};
struct Frame3D {
  Mat4 view;
  Vec3 eye;
  Float time;
  Array<Light, 2> suns;
  Mat2 turn;
  Boolean is_lit;
  Array<Float, 3> weights;
  IVec2 size;
};
struct Push {
  Mat3 basis;
  UInt first;
  Array<Vec2, 2> corners;
};
struct Particle {
  Vec2 position;
  Float mass;
  UInt hits;
};
struct Cell {
  Int count;
  Array<Light, 2> lights;
  Mat2 turn;
  Boolean is_full;
};

struct PlainLight {
  float position[3], range, colour[3], padding = 0;
};
struct PlainParticle {
  float x, y, mass;
  std::uint32_t hits;
  bool operator==(const PlainParticle&) const = default;
};

using Numbers = std::vector<double>;

inline bool has_blocks(Target target) { return is_modern(target); }

/// The 32-bit word at a byte offset.
template <class T>
T word_at(const std::vector<std::byte>& bytes, std::size_t offset) {
  T word;
  std::memcpy(&word, &bytes.at(offset), sizeof word);
  return word;
}

inline Numbers interpreted(const std::function<std::vector<Float>()>& body) {
  Numbers numbers;
  for (std::size_t i = 0, count = 1; i < count; ++i) {
    const Program one = record([&] {
      const std::vector<Float> all = body();
      count = all.size();
      return all[i];
    });
    numbers.push_back(cpu::evaluate(from_text(to_text(optimize(one))), {})[0]);
  }
  return numbers;
}

inline Numbers on_host(const std::function<std::vector<Float>()>& body) {
  Numbers numbers;
  for (const Float& number : body()) numbers.push_back(number.value());
  return numbers;
}

}  // namespace shale::test

SH_STRUCT(shale::test::Light, position, range, colour);
SH_STRUCT(shale::test::Frame3D, view, eye, time, suns, turn, is_lit, weights, size);
SH_STRUCT(shale::test::Push, basis, first, corners);
SH_STRUCT(shale::test::Particle, position, mass, hits);
SH_STRUCT(shale::test::Cell, count, lights, turn, is_full);
