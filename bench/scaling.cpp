// How time and memory grow with the program, in every shape that has been known to go quadratic.
#include "bench.hpp"
#include "record/program_data.hpp"

namespace shale::bench {
namespace {

constexpr int sizes[] = {10'000, 100'000, 1'000'000};

struct Shape {
  const char* name;
  /// Records about this many operations, not counting its SH_ constructs.
  std::function<Program(int operations)> record;
};

template <class Body>
Shape shape(const char* name, Body body) {
  return {name, [=](int operations) {
            return fragment_shader(
                [&](const Vec2& uv) { return Vec4(body(operations, uv.x(), uv.y())); });
          }};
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

Float many_loops(int operations, Float x, const Float& y) {
  for (int loop = 0; loop < operations / 5; ++loop)
    SH_FOR (Float i = 0, i < y, ++i) x = sin(x) * y + i;
  return x;
}

Float large_arrays(int operations, Float x, const Float& y) {
  constexpr int size = 2500;
  const Int k(y);
  for (int round = 0; round < operations / (4 * size); ++round) {
    Array<Float, size> values;
    for (int i = 0; i < size; ++i) values[i] = x + i;
    const Array<Float, size> copy = values;
    x = copy[k];
  }
  return x;
}

Float cascade(int operations, const Float& x, const Float& y) {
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
  SH_FOR (Float i = 0, i < y, ++i) {
    for (std::size_t k = 0; k + 1 < delays.size(); ++k) delays[k] = abs(delays[k + 1]);
    delays.back() = x;
  }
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

Float variables_and_breaks(int operations, const Float& x, const Float& y) {
  std::vector<Float> variables(static_cast<std::size_t>(operations / 4), x);
  SH_FOR (Float i = 0, i < y, ++i) {
    for (Float& variable : variables) {
      variable = sin(variable + i);
      SH_IF (variable > y) SH_BREAK;
    }
  }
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

Program composition(int operations) {
  const Program part = record([](const Vec2& p) { return sin(p * p.yx() + 0.5) - p; });
  Program whole = keep<Vec2>();
  for (int i = 0; i < operations / 4; ++i) whole = part << whole;
  return fragment_shader(record([](const Vec2& p) { return Vec4(p, p); }) << whole);
}

/// Arithmetic, SH_ constructs and jumps, as the limit on a program counts them, and array accesses.
double operations_in(const Program& program) {
  const ir::Function& function = program.shale_data().function();
  auto count = static_cast<double>(program.shale_data().size.operations);
  function.for_each_instruction(
      [&](ir::ValueId id) { count += ir::info(function[id].op).rule == ir::Rule::array ? 1 : 0; });
  return count;
}

void add_shape(const Shape& shape, Target target) {
  const std::string name = std::string("scaling/") + shape.name + '/' + target_name(target);
  add(name, 3, [=](const Comparison& comparison) {
    std::vector<Side> sides;
    for (const int size : sizes)
      sides.push_back({std::to_string(size), [=] { compile(shape.record(size), target); }});
    comparison.time(Clock::thread, sides);
    double most = 0;
    double most_without_constructs = 0;
    for (const int size : sizes) {
      const AllocationMeter meter;
      const Program program = shape.record(size);
      compile(program, target);
      const auto bytes = static_cast<double>(meter.peak_bytes);
      most = std::max(most, bytes / operations_in(program));
      most_without_constructs = std::max(most_without_constructs, bytes / size);
    }
    comparison.record("bytes for each operation", most);
    comparison.record("bytes, not counting constructs", most_without_constructs);
  });
  const std::string title = std::string(shape.name) + " to " + target_name(target);
  add_row(title + ": time for 100,000 operations over 10,000", Goal::at_most, 15,
          [=] { return ratio(name, "100000", "10000"); });
  add_row(title + ": time for 1,000,000 over 100,000", Goal::at_most, 15,
          [=] { return ratio(name, "1000000", "100000"); });
  add_row(title + ": peak bytes for each operation, at the worst size", Goal::at_most, 400,
          [=] { return figure(name, "bytes for each operation"); });
}

}  // namespace

void add_scaling_benchmarks() {
  const Shape shapes[] = {shape("chain",
                                [](int operations, Float x, const Float& y) {
                                  for (int i = 0; i < operations / 4; ++i) x = sin(x * y + i) - y;
                                  return x;
                                }),
                          shape("branches",
                                [](int operations, Float x, const Float& y) {
                                  for (int i = 0; i < operations / 5; ++i)
                                    SH_IF (x > i)
                                      x = sin(x) * y;
                                    else
                                      x = cos(x) + y;
                                  return x;
                                }),
                          shape("nesting", nested),
                          shape("variables", many_variables),
                          shape("loops", many_loops),
                          shape("arrays", large_arrays),
                          shape("cascade", cascade),
                          shape("breaks", variables_and_breaks),
                          shape("cursor", loop_cursor),
                          shape("unrolling", small_loops),
                          shape("lanes", lane_by_lane),
                          {"composition", composition}};
  for (const Target target : {Target::glsl330, Target::spirv_gl}) {
    for (const Shape& each : shapes) add_shape(each, target);
  }
}

}  // namespace shale::bench
