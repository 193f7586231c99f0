// Every shape that has been known to go quadratic. To add one, write a function, and give it a row
// in the table at the end.
#include "count/shapes.hpp"

#include "shale/diff.hpp"

namespace shale::bench {
namespace {

/// `body` takes the size, two values of which the optimizer knows nothing, and perhaps the target.
template <class Body>
auto as_shader(Body body) {
  return [=](int operations, [[maybe_unused]] Target target) {
    return fragment_shader([&](const Vec2& uv) {
      if constexpr (std::is_invocable_v<Body, int, Float, Float>) {
        return Vec4(body(operations, uv.x(), uv.y()));
      } else {
        return Vec4(body(operations, uv.x(), uv.y(), target));
      }
    });
  };
}

/// A loop whose count is not known. ARB needs a constant bound, so there it has at most two turns.
template <class Body>
void repeat(const Float& count, Target target, const Body& body) {
  if (target != Target::arb) {
    SH_FOR (Float i = 0, i < count, ++i) body(i);
    return;
  }
  SH_FOR (Int turn = 0, turn < 2, ++turn) {
    const Float i(turn);
    SH_IF (i >= count) SH_BREAK;
    body(i);
  }
}

Float long_chain(int operations, Float x, const Float& y) {
  for (int i = 0; i < operations / 4; ++i) x = sin(x * y + i) - y;
  return x;
}

Float many_branches(int operations, Float x, const Float& y) {
  for (int i = 0; i < operations / 5; ++i) {
    SH_IF (x > i) {
      x = sin(x) * y;
    } else {
      x = cos(x) + y;
    }
  }
  return x;
}

void nest(int depth, Float& x, const Float& y) {
  if (depth == 0) return;
  SH_IF (x > depth) {
    x = sin(x) * y;
    nest(depth - 1, x, y);
    x += y;
  }
}

Float nested(int operations, Float x, const Float& y) {
  const int depth = std::min(900, operations / 100);
  for (int i = 0; i < operations / 4 / depth; ++i) nest(depth, x, y);
  return x;
}

Float many_variables(int operations, const Float& x, const Float& y) {
  std::vector<Float> variables(static_cast<std::size_t>(operations / 4), x);
  int number = 0;
  for (Float& variable : variables)
    SH_IF (y > ++number) variable = sin(variable + number);
  Float sum;
  for (const Float& variable : variables) sum += variable;
  return sum;
}

Float many_loops(int operations, Float x, const Float& y, Target target) {
  for (int loop = 0; loop < operations / 5; ++loop) {
    repeat(y, target, [&](const Float& i) { x = sin(x) * y + i; });
  }
  return x;
}

template <int size>
Float copy_arrays(int operations, Float x, const Float& y) {
  const Int k(y);
  for (int round = 0; round < operations / (4 * size); ++round) {
    Array<Float, size> values;
    for (int i = 0; i < size; ++i) values[i] = x + i;
    const Array<Float, size> copy = values;
    x = copy[k];
  }
  return x;
}

/// The arrays grow until they hold 2,500 elements, and from then on there are more of them.
Float large_arrays(int operations, const Float& x, const Float& y) {
  return operations < 10'000 ? copy_arrays<250>(operations, x, y)
                             : copy_arrays<2500>(operations, x, y);
}

Float cascade(int operations, const Float& x, const Float& y, Target target) {
  Float known = 1;
  for (int i = 0; i < operations / 6; ++i) {
    SH_IF (known > 0) {
      known = fract(known * 1.5) + 1;
    } else {
      known = y;
    }
  }
  // Each turn passes the unknown one variable further.
  std::vector<Float> delays(static_cast<std::size_t>(operations / 6), known);
  repeat(y, target, [&](const Float& /*i*/) {
    for (std::size_t k = 0; k + 1 < delays.size(); ++k) delays[k] = abs(delays[k + 1]);
    delays.back() = x;
  });
  return delays[0];
}

/// The optimizer merges the lanes into vectors, one level after another.
Float lane_by_lane(int operations, const Float& x, const Float& y) {
  Float lanes[] = {x, y, x + y};
  for (int i = 0; i < operations / 9; ++i) {
    for (Float& lane : lanes) lane = sin(lane) * lane + y;
  }
  return length(Vec3(lanes[0], lanes[1], lanes[2]));
}

Float variables_and_breaks(int operations, const Float& x, const Float& y, Target target) {
  std::vector<Float> variables(static_cast<std::size_t>(operations / 4), x);
  repeat(y, target, [&](const Float& i) {
    for (Float& variable : variables) {
      variable = sin(variable + i);
      SH_IF (variable > y) SH_BREAK;
    }
  });
  Float sum;
  for (const Float& variable : variables) sum += variable;
  return sum;
}

/// Each loop can be unrolled only once the one before it has been.
Float loop_cursor(int operations, Float x, const Float& y) {
  Int cursor = 0;
  for (int loop = 0; loop < operations / 5; ++loop) {
    SH_WHILE (cursor < loop + 1) {
      x = sin(x) * y + y;
      ++cursor;
    }
  }
  return x;
}

Float small_loops(int operations, Float x, const Float& y) {
  for (int loop = 0; loop < operations / 5; ++loop)
    SH_FOR (Int i = 0, i < 8, ++i) x = sin(x) * y + y;
  return x;
}

Program composition(int operations, Target /*target*/) {
  const Program part = record([](const Vec2& p) { return sin(p * p.yx() + 0.5) - p; });
  Program whole = keep<Vec2>();
  for (int i = 0; i < operations / 4; ++i) whole = part << whole;
  return fragment_shader(record([](const Vec2& p) { return Vec4(p, p); }) << whole);
}

/// Each offset must be proved constant while recording.
Float offsets_from_an_array(int operations, Float x, const Float& y) {
  const Texture2D map{"map", Image(1, 1)};
  const Array<IVec2, 2> offsets{IVec2(1, 0), IVec2(0, 1)};
  for (int i = 0; i < operations / 4; ++i) {
    x = sin(textureOffset(map, Vec2(x, y), offsets[i % 2]).r()) * y;
  }
  return x;
}

using Step = Callable<Float, Float, Float>;

/// Each is called twice, and they all read one uniform.
Float many_functions(int operations, Float x, const Float& y) {
  const Uniform<Float> gain{"gain"};
  for (int i = 0; i < operations / 6; ++i) {
    const Step step =
        record("step", [&](const Float& a, const Float& b) { return sin(a * gain + i) - b; });
    x = step(step(x, y), y);
  }
  return x;
}

/// The chains grow until they are 900 deep, and from then on there are more of them.
Float deep_calls(int operations, Float x, const Float& y) {
  const int depth = std::min(900, operations / 100);
  for (int chain = 0; chain < operations / 4 / depth; ++chain) {
    Step step = record("leaf", [&](const Float& a, const Float& b) { return a * b + chain; });
    for (int level = 1; level < depth; ++level)
      step =
          record("level", [&](const Float& a, const Float& b) { return step(sin(a) * b, b) + b; });
    x = step(x, y);
  }
  return x;
}

/// Forty levels that each call the one below twice, so it could never be inlined.
Float doubling_calls(int operations, const Float& x, const Float& y) {
  constexpr int levels = 40;
  Step step = record("leaf", [](const Float& a, const Float& b) { return a * b; });
  for (int level = 0; level < levels; ++level) {
    step = record("level", [&](const Float& a, const Float& b) {
      return step(long_chain(operations / levels, step(a, b), b), b);
    });
  }
  return step(x, y);
}

/// The switches grow until they have 900 cases, and from then on there are more of them.
Float long_switches(int operations, Float x, const Float& y) {
  const int cases = std::min(900, operations / 100);
  for (int i = 0; i < operations / 4 / cases; ++i) {
    SH_SWITCH (Int(x)) {
      for (int label = 0; label < cases; ++label) {
        SH_CASE (label) {
          x = sin(x + label) * y;
        }
      }
    }
  }
  return x;
}

/// Both modes of a program that has a third each of arithmetic, branches and loops.
Float derivatives(int operations, const Float& x, const Float& y, Target target) {
  const Program f = record([&](Float a, Float b) {
    return many_loops(operations / 30,
                      many_branches(operations / 30, long_chain(operations / 30, a, b), b), b,
                      target);
  });
  using Pair = std::tuple<Float, Float>;
  const auto [by_x, by_y] = diff::gradient(f).call<Pair>(x, y);
  return std::get<1>(diff::forward(f).call<Pair>(x, y, by_x, by_y));
}

}  // namespace

const std::vector<Shape>& shapes() {
  static const std::vector<Shape> table{
      {"chain", as_shader(long_chain)},
      {"branches", as_shader(many_branches)},
      {"nesting", as_shader(nested)},
      {"variables", as_shader(many_variables)},
      {"loops", as_shader(many_loops), 20'000},
      {"arrays", as_shader(large_arrays)},
      {"cascade", as_shader(cascade), 20'000},
      {"breaks", as_shader(variables_and_breaks), 2'000},
      {"cursor", as_shader(loop_cursor)},
      {"unrolling", as_shader(small_loops), 20'000},
      {"lanes", as_shader(lane_by_lane)},
      {"composition", composition},
      {"functions", as_shader(many_functions)},
      {"calls", as_shader(deep_calls)},
      {.name = "doubling", .record = as_shader(doubling_calls), .impossible_on = {Target::arb}},
      {.name = "derivatives", .record = as_shader(derivatives), .impossible_on = {Target::arb}},
      {"switch", as_shader(long_switches)},
      {.name = "offsets",
       .record = as_shader(offsets_from_an_array),
       .impossible_on = {Target::glsl120, Target::arb}}};
  return table;
}

}  // namespace shale::bench
