// A random program, as a tree that is played through the public interface: on the host, or into
// a recording. Keeping it as a tree is what lets a failure be shrunk.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "random/built_ins.hpp"
#include "shale/shale.hpp"

namespace shale::test {

/// What it means depends on where it stands: a statement, or an expression of some type. Any node
/// is valid anywhere, and a missing child is a leaf, so every way of cutting a tree gives a
/// program.
struct Node {
  std::uint32_t kind = 0, detail = 0;
  std::vector<Node> children{};
};

enum class Flavour : std::uint8_t {
  /// Small whole numbers and constant loop bounds, so that every target gives the very same result.
  exact,
  /// Also fractions, NaN, infinity, bit operations and unbounded loops.
  wild,
  /// Exact, with two pointers into two buffers.
  pointers,
  /// For a MemoryKernel: integers in buffers, an image and a shared array.
  memory,
  /// Also subgroup operations.
  subgroups,
};

/// What a program may use.
struct Dialect {
  Flavour flavour;
  LookUps look_ups = LookUps::all;
};

struct Script {
  Dialect dialect;
  Node body;
};

Script generate(std::uint32_t seed, Dialect dialect);
/// Cuts the tree down for as long as `fails` holds.
Script shrink(Script script, const std::function<bool(const Script&)>& fails);

using Results = std::tuple<Vec3, Vec3, Vec3, Vec3, Vec3, Vec2>;
/// All the results in four numbers.
Vec4 weighed(const Results& results);

/// Records into a fragment shader, which it may leave early or discard. Gives weighed results.
Vec4 play_in_fragment(const Script& script, const Float& x, const Vec3& v, const Int& n);
/// (Float, Vec3, Int) -> Results.
Program record_script(const Script& script);
/// Takes five numbers. Sets `is_exact` to false if a number grew too large to be sure of.
std::vector<double> run_on_host(const Script& script, const std::vector<double>& inputs,
                                bool& is_exact);
/// (Ptr<Float>, Ptr<Float>, Ptr<Float> results, Int), for one invocation.
Program record_kernel(const Script& script);

inline constexpr int result_count = 17;

}  // namespace shale::test
