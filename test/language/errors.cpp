// Each misuse names its cause and the line that ends with the marker.
#include <optional>

#include "checks.hpp"

using namespace shale;
using namespace shale::test;

namespace {

TEST(Errors, WritingToAHostValueOrAUniform) {
  Vec2 host;
  Array<Float, 2> table;
  Uniform<Float> u{"gain"};
  const Uniform<Float> other{"other"};
  Uniform<Array<Float, 2>> list{"list"};
  expect_error("outside the recording", {}, [&] {
    record([&](Vec2 x) {
      host = x;  // here
    });
  });
  expect_error("outside the recording", {}, [&] {
    record([&](Float x) {
      host.x() += x;  // here
    });
  });
  expect_error("outside the recording", {}, [&] {
    record([&](Int k) {
      table[k] = 1;  // here
    });
  });
  expect_error("outside the recording", {}, [&] {
    record([&](const Array<Float, 2>& given) {
      table = given;  // here
    });
  });
  expect_error("uniform \"gain\"", {}, [&] {
    record([&](Float x) {
      u = x;  // here
    });
  });
  expect_error("uniform \"gain\"", {}, [&] {
    record([&] {
      u = other;  // here
    });
  });
  expect_error("uniform", {}, [&] {
    record([&](Int k) {
      ++list[k];  // here
    });
  });
}

TEST(Errors, AValueOutsideWhatMadeIt) {
  std::optional<Float> leaked;
  std::optional<Bool> condition;
  std::optional<Array<Float, 2>> array;
  record([&](Float x) {
    leaked = x;
    condition = x > 0;
    array.emplace();
  });
  expect_error("outside the recording", {}, [&] {
    static_cast<void>(*leaked + 1);  // here
  });
  expect_error("outside the recording", {}, [&] {
    static_cast<void>(!*condition);  // here
  });
  expect_error("outside the recording", {}, [&] {
    Float mine;
    std::swap(mine += 1, *leaked);  // here
  });
  expect_error("outside the recording", {}, [&] {
    (*array)[0] = 1;  // here
  });
  expect_error("another recording", {}, [&] {
    record([&] {
      return sin(*leaked);  // here
    });
  });
  expect_error("another recording", {}, [] {
    record([](const Vec2& outer) {
      record([&] {
        return outer.xxy();  // here
      });
    });
  });
  expect_error("another recording", {}, [] {
    record([](Float outer) {
      record([&](Float x) {
        return x * outer;  // here
      });
    });
  });
  expect_error("outside the SH_ construct", {}, [] {
    record([](Float x) {
      std::vector<Float> list;
      SH_IF (x > 0) {
        list.push_back(x);
      }
      x = list[0];  // here
    });
  });
  expect_error("no number until the shader runs", {}, [] {
    record([](Float x) {
      return x.value();  // here
    });
  });
}

TEST(Errors, AJumpWithNothingToLeave) {
  expect_error("SH_RETURN needs a program", {}, [] {
    SH_RETURN(1);  // here
  });
  expect_error("SH_BREAK has no", {}, [] {
    SH_BREAK;  // here
  });
  expect_error("SH_CONTINUE has no", {}, [] {
    SH_WHILE (true) {
      record([] {
        SH_CONTINUE;  // here
      });
    }
  });
  expect_error("discard() needs a program", {}, [] {
    discard();  // here
  });
  expect_error("but the program returns (float)", {}, [] {
    record([](Float x, Int k) {
      Int n = 0;
      n = k;
      SH_RETURN(n);  // here
      return x;
    });
  });
}

TEST(Errors, ACppJumpOutOfAConstruct) {
  expect_error("half-built", {}, [] {
    record([](Float x) {
      SH_IF (x > 0) {  // here
        return x;
      }
      return -x;
    });
  });
  expect_error("half-built", {}, [] {
    record([](Float x) {
      SH_WHILE (x > 0) {
        SH_IF (x > 1) {  // here
          break;
        }
      }
    });
  });
  expect_error("half-built", {}, [] {
    record([](Float x) {
      SH_FOR (Int i = 0, i < 3, ++i) {  // here
        x += 1;
        break;
      }
    });
  });
}

TEST(Errors, AnExceptionPassesOn) {
  const auto body = [](Float x) {
    SH_WHILE (x > 0) {
      SH_BREAK;
      throw std::out_of_range("the user's");
    }
  };
  EXPECT_THROW(record(body), std::out_of_range);
  EXPECT_THROW(body(1), std::out_of_range);
  Float x = 1;
  x += 1;
  EXPECT_EQ(x.value(), 2);
}

TEST(Errors, ACppIndexOutside) {
  expect_error("index 3 is outside this vector", {}, [] {
    Vec3()[3] = 1;  // here
  });
  expect_error("index -1 is outside this matrix", {}, [] {
    record([](Mat2 m) {
      return m[-1];  // here
    });
  });
  expect_error("index 2 is outside this array", {}, [] {
    const Array<Float, 2> a{1, 2, 3};  // here
  });
  expect_error("outside", {}, [] {
    Image(2, 2).at(2, 0)[0] = 1;  // here
  });
}

TEST(Errors, WhatAStageLacks) {
  expect_error("needs a fragment shader", {}, [] {
    vertex_shader([](Vec4 p) {
      return dFdx(p);  // here
    });
  });
  expect_error("needs a vertex shader", {}, [] {
    const auto part = record([] {
      return Vec4(vertex_id());  // here
    });
    fragment_shader(part);
  });
  expect_error("needs a fragment shader", {}, [] {
    vertex_shader([](Vec4 p) {
      SH_IF (p.x() > 0) {
        discard();  // here
      }
      return p;
    });
  });
  expect_error("clip position", {}, [] {
    vertex_shader(keep<Vec3>());  // here
  });
  expect_error("cannot become", {}, [] {
    fragment_shader(vertex_shader(keep<Vec4>()));  // here
  });
  expect_error("needs a program", {}, [] {
    frag_coord();  // here
  });
}

TEST(Errors, AUniformThatStartsFromAShaderValue) {
  expect_error("must be a constant", {}, [] {
    record([](Int k) {
      Array<Float, 2> start{1, 2};
      start[k] = 3;
      const Uniform<Array<Float, 2>> list{"list", start};  // here
    });
  });
}

TEST(Errors, CompilingAndInterpreting) {
  const Program stageless = record([](const Float& x) { return x; });
  expect_error("no stage", {}, [&] {
    compile(stageless, Target::arb);  // here
  });
  expect_error("no pass called", {}, [&] {
    optimize(stageless, {.disabled = {"magic"}});  // here
  });
  expect_error("2 numbers", {}, [&] {
    cpu::evaluate(stageless, {1, 2});  // here
  });
  expect_error("compute_shader", {}, [&] {
    cpu::run(stageless, 1, 2.0);  // here
  });
}

TEST(Errors, Textures) {
  const Texture2D map{"map", Image(2, 2)};
  expect_error("must be a constant", {}, [&] {
    record([&](Vec2 uv, IVec2 offset) {
      return textureOffset(map, uv, offset);  // here
    });
  });
  expect_error("from -8 to 7", {}, [&] {
    textureOffset(map, Vec2(), IVec2(8, 0));  // here
  });
  expect_error("\"sky\"", {}, [] {
    const TextureCube sky{"sky", {Image(2, 2)}};  // here
  });
  expect_error("\"map\"", {}, [&] {
    map.update(Image());  // here
  });
}

TEST(Errors, AMismatchShowsBothInterfaces) {
  const Program f = name_inputs(record([](Vec2 p) { return p.x(); }), {"p"});
  expect_error("The first:  (vec2 p) -> (float)\n  The second: (vec3) -> (vec3)", {}, [&] {
    keep<Vec3>() << f;  // here
  });
  expect_error("The first:  (float p) -> (float p)\n  The second: (vec2 p)", {}, [&] {
    connect_by_name(keep<Float>("p"), f);  // here
  });
  expect_error("vertex shader and the second a fragment", {}, [] {
    vertex_shader(keep<Vec4>()) & fragment_shader(keep<Vec4>());  // here
  });
  expect_error("vec3", {}, [&] {
    f << Vec3(1);  // here
  });
  expect_error("does not fit", {}, [] {
    keep<Int>() << 0.5;  // here
  });
  expect_error("not enough inputs", {}, [] {
    Program() << 1;  // here
  });
  expect_error("no input \"q\". It is (vec2 p)", {}, [&] {
    rename_input(f, "q", "r");  // here
  });
  expect_error("listed twice", {}, [&] {
    drop_inputs(f, {"p", 0});  // here
  });
  expect_error("The call:    (float) -> (float)\n  The program: (vec2 p)", {}, [&] {
    f.call<Float>(1.5);  // here
  });
  expect_error("was float x before", {}, [] {
    record([] {
      output("x", 1.0);
      output("x", 1);  // here
    });
  });
  EXPECT_THAT(error_of([&] { cpu::evaluate(f, {1}); }), testing::HasSubstr("2 components"));
}

void nest(Float& x, int depth) {
  if (depth == 0) return;
  SH_IF (x > 0) {  // here
    x += 1;
    nest(x, depth - 1);
  }
}
constexpr CallSite before_nest{{}, __FILE__, __LINE__ - 7};

TEST(Limits, NestingStopsAtAThousand) {
  const auto nested = [](int depth) {
    return record([&](Float x) {
      nest(x, depth);
      return x;
    });
  };
  EXPECT_EQ(cpu::evaluate(nested(1000), {1}), Numbers{1001});
  expect_error("1,000", before_nest, [&] { nested(1001); });
}

TEST(Limits, ARunawayRecordingStops) {
  expect_error("4,000,000", {}, [] {
    record([](Float x) {
      for (;;) x += 1;  // here
    });
  });
  expect_error("4,000,000", {}, [] {
    record([](const Bool& c) {
      for (;;)
        SH_WHILE (c) SH_BREAK;  // here
    });
  });
  expect_error("4,000,000", {}, [] {
    Program doubled = record([](Float x) { return x + 1; });
    for (;;) doubled = doubled << doubled;  // here
  });
}

TEST(Limits, EachReturnCountsTheOutputsThatItWrites) {
  const auto with = [](int count) {
    return record([&](const Float& x) {
      for (int i = 0; i < count; ++i) {
        output("o" + std::to_string(i), x + i);
        SH_IF (x < i) SH_RETURN();
      }
    });
  };
  EXPECT_EQ(cpu::evaluate(with(3), {0.5}), (Numbers{0.5, 1.5, 0}));
  EXPECT_THAT(error_of([&] { with(2000); }),
              testing::HasSubstr("each of 2000 SH_RETURNs writes 2000 outputs"));
}

}  // namespace
