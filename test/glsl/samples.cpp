#include "glsl/samples.hpp"

#include "shale/noise.hpp"

namespace shale::test {
namespace {

Float counted_loop(Float x, Float y) {
  SH_NAME(x);
  SH_FOR (Int i = 0, i < Int(y), ++i) {
    SH_IF (i == 1) SH_CONTINUE;
    x += Float(i * i);
    SH_IF (x > 40) SH_BREAK;
  }
  return x;
}

Float plain_loops(Float x, Float y) {
  SH_NAME(x);
  SH_WHILE (x > 1) x *= 0.25;
  SH_DO_WHILE (x < y) x += 1.5;
  return x;
}

Float chain(Float x, Float y) {
  Float z;
  SH_NAME(z);
  SH_IF (x < 0)
    z = sqrt(exp(y));
  else SH_IF (x < 3)
    z = sqrt(exp(x));
  else SH_IF (x < 9)
    z = sqrt(log(x));
  else
    z = sqrt(log(y));
  return z;
}

Float swap(Float x, Float y) {
  Float old;
  SH_FOR (Int i = Int(y), i > 0, --i) {
    old = x;
    x = y;
    y = old;
  }
  return 100 * x + 10 * y + old;
}

Float old_value_outlives_new(Float x, Float y) {
  SH_NAME(x);
  x = x * y;
  const Float before = x;
  SH_WHILE (x < 50) x = abs(x) + 7;
  return x * before + before;
}

Float nested_sums(Float x, Float y) {
  Float sum = x;
  SH_NAME(sum);
  SH_FOR (Int i = 0, i < Int(y), ++i) {
    SH_FOR (Int j = 0, j < i, ++j) {
      SH_IF (Float(j) > x) sum += 1;
    }
    SH_IF (sum > 4) sum = sqrt(sum) + log(sum);
  }
  return sum;
}

/// The loop's result is the value from before the step, which is still needed at the break.
Float break_before_store(Float x, Float y) {
  SH_NAME(x);
  SH_WHILE (x < 1000) {
    const Float next = abs(x) * 2 + 1;
    SH_IF (next > 5 * y) SH_BREAK;
    x = next;
  }
  return x;
}

Float search(Float x, Float y) {
  Float found = -1;
  SH_NAME(found);
  SH_FOR (Float t = 0, t < y, t += 0.5) {
    SH_IF (t * t > x) {
      found = t;
      SH_BREAK;
    }
  }
  return found;
}

Float signs(Float x, Float y) {
  const Vec3 p = Vec3(x, y, x * y) - Vec3(1, -2, 0);
  return dot(p, -Vec3(0, 1, 3)) - x * y * (x + 1);
}

Float early_return(Float x, Float y) {
  const auto root = record("root", [](Float square, Float limit) {
    SH_NAME(square);
    SH_NAME(limit);
    SH_FOR (Int i = 0, Float(i) < limit, ++i) {
      SH_IF (Float(i * i) > square) SH_RETURN(Float(i));
    }
    return -limit;
  });
  return root(x, y) + 10 * root(y, x);
}

Float several_results(Float x, Float y) {
  const auto split = record("split", [](Float a, Float b) {
    SH_NAME(a);
    SH_NAME(b);
    return std::tuple{a + b, Vec2(a * b, a - b)};
  });
  const auto [sum, rest] = split(x, y);
  const auto [other, more] = split(y, sum);
  return other * rest.x() + rest.y() * more.x() + more.y();
}

Float many_parameters(Float x, Float y) {
  using Many = Array<Float, 300>;
  const auto scale = record("scale", [](Many all, Float by) {
    for (int i = 0; i < 300; ++i) all[i] = all[i] * by;
    return all;
  });
  Many all;
  for (int i = 0; i < 300; ++i) all[i] = x + i;
  all = scale(scale(all, y), x);
  Float sum;
  for (int i = 0; i < 300; ++i) sum += i % 2 == 0 ? all[i] : -all[i];
  return sum + all[7];
}

Float hostile_names(Float x, Float y) {
  for (const char* name : {"sin", "sin", "main", "t1", "a0", "gl_x", "", "x__y", "9", "colour0",
                           "i", "varying0", "\xC3*/\n#error", "vec3", "half", "half_2"}) {
    const auto function = record(name, [&](Float a) {
      const Float b = name_value(a * 0.5, name);
      return name_value(b + abs(b), name) - name_value(floor(b), "floor");
    });
    x = name_value(function(x) + function(y), name);
  }
  SH_FOR (Int i = 0, i < Int(y), ++i) x += Float(i);
  return x;
}

Float cases(Float x, Float y) {
  Float z = 1;
  SH_NAME(z);
  SH_SWITCH (Int(x)) {
    SH_CASE (-2) z = sqrt(exp(y));
    SH_CASE (2, 7) {
      SH_WHILE (z < y) z *= 3;
    }
    SH_CASE (0) z = pow(log(y), x + 1);
  }
  return z;
}

Float library(Float x, Float y) {
  return noise::simplex(Vec2(x, y)) + noise::simplex(Vec2(y, x) * 0.25);
}

}  // namespace

const std::vector<Sample>& samples() {
  static const std::vector<Sample> all = {
      {"counted_loop",
       counted_loop,
       {"for (int i = 0; i < ", "; ++i) {", "if (i == 1) continue;", "x += float(i * i);",
        "if (x > 40.0) break;"},
       {"i + 1"}},
      {"plain_loops",
       plain_loops,
       {"while (x > 1.0) {", "x *= 0.25;", "do {", "x += 1.5;", "} while (x < "},
       {"true"}},
      {"chain", chain, {"} else if (", "z = sqrt(log("}, {"t1", "z_2"}},
      {"swap", swap, {"i > 0; --i) {"}},
      {"old_value_outlives_new", old_value_outlives_new, {"float x_2 = x;"}},
      {"nested_sums", nested_sums, {"for (int j = 0; j < i; ++j) {"}, {"sum_2", "t1 = float("}},
      {"break_before_store", break_before_store, {"while (x < 1000.0) {"}},
      {"search", search, {"float found = -1.0;", "for (float "}, {"while"}},
      {"signs", signs, {" - vec3(1.0, -2.0, 0.0)"}, {"-0.0", "+ -"}},
      {"early_return",
       early_return,
       {"float root(float square, float limit) {", ") return float(i);", "return -limit;"},
       {"bool"}},
      {"several_results", several_results, {"float split(float a, float b, out vec2 result2) {"}},
      {"many_parameters", many_parameters, {"float scale(float "}},
      {"hostile_names", hostile_names, {"float sin_(", "float sin_2("}},
      {"cases",
       cases,
       {"switch (", "case -2:", "case 2:\n    case 7:", "z *= 3.0;"},
       {"if (", "?"}},
      {"library", library, {"float simplex_noise_2d(vec2 p) {"}, {"simplex_noise_2d_2"}},
  };
  return all;
}

}  // namespace shale::test
