// Functions and switches in SPIR-V, on the drivers. Each runner validates what it runs.
#include "common.hpp"
#include "support/spirv_listing.hpp"

using namespace shale;
using namespace shale::test;
using testing::ElementsAre;
using testing::ElementsAreArray;

namespace {

SHALE_ON_RUNNERS_WHERE(SpirvModules, is_spirv);

/// How many of each the module must have, so that a test cannot pass by their being optimized away.
struct Kept {
  std::size_t functions = 0, switches = 0;
};

/// Pixel n is `shade(n)`. Checks the first channel of each, with and without optimizing.
void expect_row(Runner& runner, const std::function<Float(Int)>& shade, Kept kept,
                const std::vector<double>& expected) {
  const Program program = fragment_shader([&] { return Vec4(shade(Int(frag_coord().x()))); });
  for (const int level : {0, 2}) {
    SCOPED_TRACE(level);
    Options options = without_lifting();
    options.level = level;
    options.line_info = level == 0;
    const SpirvListing listing(compile(program, runner.target(), options));
    EXPECT_EQ(listing.count(spv::OpFunction), 1 + kept.functions);
    EXPECT_EQ(listing.count(spv::OpSwitch), kept.switches);
    const int width = static_cast<int>(expected.size());
    const Frame frame = runner.draw({.fragment = program, .width = width, .options = options});
    std::vector<double> row(expected.size());
    for (int x = 0; x < width; ++x) row[static_cast<std::size_t>(x)] = frame.colours[0].at(x, 0)[0];
    EXPECT_THAT(row, ElementsAreArray(expected));
  }
}

TEST_P(SpirvModules, ReturnSeveralResultsOfEveryKindFromSeveralPlaces) {
  const auto split = record("split", [](Float x, Bool halves, Mat2 m) {
    SH_IF (halves) SH_RETURN(std::tuple{x / 2, x > 1, transpose(m), IVec2(Int(x), 7)});
    return std::tuple{x * 10, x > 2, m, IVec2(3, Int(x))};
  });
  const auto shade = [&](const Int& n) {
    const Float x(n);
    const auto [scaled, is_large, m, pair] = split(x, n % 2 == 0, Mat2(0, x, 2 * x, 1));
    Float sum = scaled + 100 * m[0].y();
    SH_IF (is_large) sum += 1000 * Float(pair.x() + pair.y());
    return sum;
  };
  expect_row(runner(), shade, {.functions = 1}, {0, 110, 9401, 6330});
}

TEST_P(SpirvModules, ShareUniformsTexturesTablesAndBuiltInsBetweenFunctions) {
  const Uniform<Float> gain{"gain", 2};
  const Uniform<Array<Float, 3>> steps{"steps", {10, 20, 30}};
  const Array<Float, 3> table{100, 300, 200};
  Image pixel(1, 1);
  pixel.data()[0] = {0.5, 0, 0, 0};
  const Texture2D map{"map", pixel};
  const auto inner = record("inner", [&](Int i) {
    return gain * steps[i] + table[i] + texture(map, Vec2(0.5)).x() + dFdx(frag_coord().x());
  });
  const auto outer = record("outer", [&](Int i) { return inner(i) + table[2 - i] * gain; });
  expect_row(runner(), [&](const Int& n) { return outer(n) + steps[n]; }, {.functions = 2},
             {531.5, 961.5, 491.5});
}

TEST_P(SpirvModules, GiveEachCallItsOwnLocalArray) {
  const auto marked = record("marked", [](Int written, Int read) {
    Array<Float, 4> marks;
    marks[written] = Float(written) + 1;
    return Float(marks[read]);
  });
  const auto shade = [&](const Int& n) {
    Float sum;
    SH_FOR (Int i = 0, i <= n, ++i) sum += marked(i, n) + marked(3 - i, i);
    return sum;
  };
  expect_row(runner(), shade, {.functions = 1}, {1, 2, 3, 4});
}

TEST_P(SpirvModules, DiscardInACallThatEndsALoop) {
  const auto checked = record("checked", [](Int i) {
    SH_IF (i == 3) discard();
    return i + 1;
  });
  const auto shade = [&](const Int& n) {
    Int i = 0;
    SH_WHILE (i <= n) i = checked(i);
    return Float(i);
  };
  expect_row(runner(), shade, {.functions = 1}, {1, 2, 3, 0, 0});
}

TEST_P(SpirvModules, PassMoreValuesThanAFunctionMayHaveParameters) {
  constexpr int count = 300;
  const auto reversed = record("reversed", [](const Array<Float, count>& in) {
    Array<Float, count> out;
    for (int i = 0; i < count; ++i) out[i] = in[count - 1 - i] * 2;
    return out;
  });
  const auto shade = [&](const Int& n) {
    Array<Float, count> values;
    for (int i = 0; i < count; ++i) values[i] = Float(n + i);
    const Array<Float, count> results = reversed(values);
    Float weighted;
    for (int i = 0; i < count; ++i) weighted += results[i] * (i % 7);
    return weighted;
  };
  std::vector<double> expected(2);
  for (int i = 0; i < count; ++i) {
    expected[0] += 2 * (count - 1 - i) * (i % 7);
    expected[1] += 2 * (count - i) * (i % 7);
  }
  expect_row(runner(), shade, {.functions = 1}, expected);
}

TEST_P(SpirvModules, RunAFunctionThatIsCalledMain) {
  const auto twice = record("main", [](Float x) { return 2 * x; });
  expect_row(runner(), [&](const Int& n) { return twice(Float(n)); }, {.functions = 1}, {0, 2});
}

TEST_P(SpirvModules, SetThePointSizeAndTheDepthInFunctions) {
  const auto enlarge = record("enlarge", [](Float pixels) { set_point_size(pixels); });
  const auto place = record("place", [](Float depth) { set_frag_depth(depth); });
  const Program vertex = vertex_shader([&](Float pixels) {
    enlarge(pixels);
    return Vec4(0, 0, 0, 1);
  });
  const Program fragment = fragment_shader([&] {
    place(floor(frag_coord().x()) / 8);
    return Vec4(1);
  });
  const Geometry point{gl::Primitive::points, 1, 1, {{{3}}}};
  if (refuses(runner(), {fragment, 1, 1, vertex, point}, {.hlsl = "point size"})) return;
  const Frame frame = runner().draw(
      {.fragment = fragment, .width = 5, .vertex = vertex, .geometry = point, .depth = 1.0F});
  EXPECT_THAT(frame.depths,
              testing::Pointwise(testing::FloatNear(1e-5F), {1.0F, 0.125F, 0.25F, 0.375F, 1.0F}));
}

TEST_P(SpirvModules, ReachBuffersAndBarriersFromFunctions) {
  const auto publish = record("publish", [](Ptr<Int> to, Int value) {
    to[local_index()] = value;
    barrier();
  });
  const auto neighbour =
      record("neighbour", [](Ptr<Int> from) { return Int(from[3 - local_index()]); });
  const Program kernel = compute_shader({4, 1, 1}, [&](Ptr<Int> scratch, Ptr<Int> out) {
    publish(scratch, 10 * Int(local_index()));
    out[local_index()] = neighbour(scratch) + 1;
  });
  std::vector<std::int32_t> scratch(4), out(4);
  runner().run({kernel, 4}, scratch, out);
  EXPECT_THAT(out, ElementsAre(31, 21, 11, 1));
}

TEST_P(SpirvModules, MergeTheVariablesThatEachCaseChanges) {
  const auto shade = [](const Int& n) {
    Vec2 v(1, 2);
    Float w = 5;
    SH_SWITCH (n - 2) {
      SH_CASE (-2) {
        v = -v.yx();
      }
      SH_CASE (-1, 3) {
        w = Float(n);
      }
      SH_CASE (0) {
      }
      SH_CASE (1) {
        discard();
      }
      SH_DEFAULT { v.y() = Float(n); }
    }
    return v.x() + 10 * v.y() + 100 * w;
  };
  expect_row(runner(), shade, {.switches = 1}, {488, 121, 521, 0, 541, 521, 561});
}

TEST_P(SpirvModules, NestSwitchesAndLoopsWithNoDefault) {
  const auto shade = [](const Int& n) {
    Float sum = 1;
    SH_FOR (Int i = 0, i <= n, ++i) {
      SH_SWITCH (UInt(i) - 1U) {
        SH_CASE (0xFFFFFFFFU) {
          SH_WHILE (sum < 50) {
            sum *= 2;
            SH_IF (sum > Float(n)) SH_BREAK;
          }
        }
        SH_CASE (1U, 2U) {
          SH_SWITCH (n) {
            SH_CASE (2) {
              sum += sqrt(sum * sum);
            }
            SH_CASE (3) {
              SH_IF (i == 3) sum += 100;
            }
          }
        }
      }
    }
    return sum;
  };
  expect_row(runner(), shade, {.switches = 2}, {2, 2, 8, 104, 8});
}

TEST_P(SpirvModules, ReturnFromEveryCase) {
  const auto price = record("price", [](Int kind) {
    SH_SWITCH (kind) {
      SH_CASE (0) {
        SH_RETURN(Float(7));
      }
      SH_CASE (2) {
        SH_RETURN(Float(kind) * 4);
      }
      SH_DEFAULT { SH_RETURN(-Float(kind)); }
    }
    return Float(99);
  });
  expect_row(runner(), [&](const Int& n) { return price(n); }, {.functions = 1, .switches = 1},
             {7, -1, 8, -3});
}

TEST_P(SpirvModules, LeaveAndContinueTheLoopAroundASwitch) {
  const auto shade = [](const Int& n) {
    Float sum;
    SH_FOR (Int i = n, i < 6, ++i) {
      SH_SWITCH (i) {
        SH_CASE (1) {
          SH_CONTINUE;
        }
        SH_CASE (3) {
          SH_BREAK;
        }
      }
      sum += Float(i) + 10;
    }
    return sum;
  };
  expect_row(runner(), shade, {}, {22, 12, 12, 0, 29});
}

TEST_P(SpirvModules, ChooseAmongMoreCasesThanIfsMayNest) {
  const auto shade = [](const Int& n) {
    Float x(n);
    SH_SWITCH (n * 33) {
      for (int label = 0; label < 100; ++label) {
        SH_CASE (label) {
          x = floor(x * label) + 1;
        }
      }
    }
    return x;
  };
  expect_row(runner(), shade, {.switches = 1}, {1, 34, 133, 298, 4});
}

void nest_switches(int depth, const Int& n, Float& x) {
  if (depth == 0) {
    SH_IF (n < 0) discard();  // so that the last switch cannot become a select
    return;
  }
  SH_SWITCH (n / depth) {
    SH_CASE (0, 1) {
      x += 1;
      nest_switches(depth - 1, n, x);
      x += 1;
    }
  }
}

TEST_P(SpirvModules, NestManySwitches) {
  const auto shade = [](const Int& n) {
    Float x;
    nest_switches(35, n * 10, x);
    return x;
  };
  expect_row(runner(), shade, {.switches = 35}, {70, 60, 50});
}

}  // namespace
