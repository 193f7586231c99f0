// The viewer: the files that it reads, and its window under a real X server's mouse and keys.
#include <cmath>
#include <iterator>
#include <regex>

#include "applications/harness.hpp"

namespace shale::test {
namespace {

using testing::AllOf;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Not;
using testing::Pointwise;

class Viewer : public testing::Test {
 protected:
  std::string file(const std::string& name, const std::string& contents) {
    write_text(folder / name, contents);
    return folder / name;
  }

  /// Seen from the front. The unit sphere reaches 28 pixels from the middle of 64.
  static Image view(const std::string& mesh, const char* shader, Arguments flags = {}) {
    flags.insert(flags.end(), {mesh, "--shader", shader, "--width", "64", "--height", "64", "--yaw",
                               "0", "--pitch", "0"});
    return picture_from("viewer", flags);
  }

  Outcome run(Arguments flags) {
    flags.insert(flags.end(), {"--width", "8", "--height", "8", "--output", folder / "out.png"});
    return run_command(example("viewer", flags));
  }

  TemporaryFolder folder;
};

auto shows(float red, float green, float blue) {
  return Pointwise(FloatNear(0.01F), Image::Pixel{red, green, blue, 1});
}

const std::string square_corners = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n";
const std::string square = square_corners + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

TEST_F(Viewer, ReadsOneShapeHoweverItIsWritten) {
  // An L, whose notch a fan of triangles from its first corner would cover.
  const auto corners = [](double scale, double origin) {
    std::ostringstream text;
    text.precision(17);
    for (const auto& [x, y] : {std::pair{2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}, {2, 0}}) {
      text << "v " << origin + scale * x << ' ' << origin + scale * y << ' ' << origin << '\n';
    }
    return text.str();
  };
  const std::string vertices = corners(1, 0), polygon = "f 1 2 3 4 5 6\n";
  const Image expected =
      view(file("plain.obj", vertices + "vn 0 0 1\nf 5//1 6//1 1//1\nf 5//1 1//1 2//1\n"
                                        "f 5//1 2//1 3//1\nf 5//1 3//1 4//1\n"),
           "normals");
  ASSERT_THAT(expected.at(22, 22), shows(0.5, 0.5, 1));
  ASSERT_EQ(expected.at(38, 38), expected.at(0, 0));

  file("empty.mtl", "");
  const std::pair<const char*, std::string> variants[] = {
      {"a concave polygon with no normals", vertices + polygon},
      {"negative indices, wound the other way", vertices + "f -1 -2 -3 -4 -5 -6"},
      {"a concave quad", vertices + "f 1 2 3 5\nf 5 6 1\nf 3 4 5\n"},
      {"CRLF and a byte order mark",
       "\xEF\xBB\xBF" + std::regex_replace(vertices + polygon, std::regex("\n"), "\r\n")},
      {"CR alone", std::regex_replace("# old\n" + vertices + polygon, std::regex("\n"), "\r")},
      {"an empty .mtl", "mtllib empty.mtl\n" + vertices + polygon},
      {"a missing .mtl", "mtllib absent.mtl\n" + vertices + "usemtl steel\n" + polygon},
      {"tiny", corners(1e-9, 0) + polygon},
      {"small and far away", corners(0.01, 5e6) + polygon},
      {"a stray vertex, comments and a continued line",
       vertices + "v 900 0 0 # unused\ng part\nf 1 2 3 \\\n\t4 5 6 # the L\nl 1 2\n"},
      {"indices of absent normals", vertices + "f 1//1 2//2 3//3 4//4 5//5 6//6\n"},
      {"negative and zero indices of absent lists",
       vertices + "f 1/0/-1 2/0/-1 3/0/-1 4/0/0 5/0/0 6/0/0\n"},
      {"useless normals",
       vertices + "vn 0 0 0\nvn nan nan nan\nf 1//1 2//2 3//1 4//2 5//1 6//1\n"}};
  for (const auto& [name, text] : variants) {
    EXPECT_LT(share_differing(view(file("variant.obj", text), "normals"), expected, 0.01F), 0.002)
        << name;
  }
}

TEST_F(Viewer, KeepsTheNotchOfAQuadWhoseShortDiagonalIsOutsideIt) {
  const Image dart =
      view(file("dart.obj", "v 0 0 0\nv 1 5 0\nv 2 0 0\nv 1 8 0\nf 1 2 3 4\n"), "normals");
  EXPECT_THAT(dart.at(32, 44), shows(0.5, 0.5, 1));
  EXPECT_EQ(dart.at(32, 16), dart.at(0, 0));
}

TEST_F(Viewer, ReadsAFaceWithHundredsOfCorners) {
  std::string vertices, face = "f";
  for (int i = 0; i < 300; ++i) {
    const double angle = i * 0.020943951;
    vertices +=
        "v " + std::to_string(std::cos(angle)) + ' ' + std::to_string(std::sin(angle)) + " 0\n";
    face += ' ' + std::to_string(i + 1);
  }
  EXPECT_THAT(run({file("disc.obj", vertices + face), "--shader", "normals"}).output,
              HasSubstr("298 triangles"));
}

TEST_F(Viewer, MadeUpNormalsAreSmoothExceptAtCreases) {
  const auto roof = [&](const std::string& rise) {
    const std::string ridge = "v 0 -1 " + rise + "\nv 0 1 " + rise + '\n';
    return view(file("roof.obj", square_corners + ridge + "f 1 5 6 4\nf 5 2 3 6\n"), "normals");
  };
  const Image gentle = roof("0.3"), steep = roof("1");
  EXPECT_NEAR(gentle.at(31, 32)[0], gentle.at(32, 32)[0], 0.02);
  EXPECT_LT(gentle.at(14, 32)[0], 0.4);
  EXPECT_THAT(steep.at(31, 32), shows(0.146F, 0.5, 0.854F));
  EXPECT_THAT(steep.at(32, 32), shows(0.854F, 0.5, 0.854F));
}

TEST_F(Viewer, LightsTheSideThatIsSeenEvenAtAGrazingAngle) {
  // A floor, and a speck above it that puts the eye's level just over the floor.
  const std::string floor =
      "v -1 -0.3 1\nv 1 -0.3 1\nv 1 -0.3 -1\nv -1 -0.3 -1\n"
      "v 0 0.4 0\nv 0.001 0.4 0\nv 0 0.401 0\nf 5 6 7\nvn 0 1 0\nvn 0 -1 0\n";
  const std::pair<const char*, const char*> variants[] = {
      {"wound downwards", "f 4 3 2 1\n"},
      {"normals downwards", "f 1//2 2//2 3//2 4//2\n"},
      {"wound against its normals", "f 4//1 3//1 2//1 1//1\n"},
      {"normals both ways", "f 1//1 2//2 3//2 4//1\n"}};
  for (const char* target : {"glsl330", "arb"}) {
    const auto look = [&](const std::string& face, const char* shader) {
      return view(file("floor.obj", floor + face), shader, {"--target", target});
    };
    ASSERT_THAT(look("f 4 3 2 1\n", "normals").at(32, 24), shows(0.5, 1, 0.5)) << target;
    const Image lit = look("f 1 2 3 4\n", "blinn-phong");
    EXPECT_GT(lit.at(32, 24)[1], 0.4) << target;
    for (const auto& [name, face] : variants) {
      EXPECT_EQ(share_differing(look(face, "blinn-phong"), lit, 0.01F), 0)
          << name << ", " << target;
    }
  }
}

TEST_F(Viewer, KeepsASmoothedNormalThatTurnsFromTheEye) {
  const std::string leaning = square_corners + "vn 0 0.99 0.141\nf 1//1 2//1 3//1 4//1\n";
  EXPECT_THAT(view(file("leaning.obj", leaning), "normals").at(32, 50), shows(0.5, 0.995F, 0.57F));
}

TEST_F(Viewer, WarnsOfIndicesIntoListsThatTheFileLacks) {
  const std::string stripped = file("stripped.obj", square_corners + "f 1/1/1 2/2/1 3/3/1 4/4/1\n");
  EXPECT_THAT(run({stripped, "--shader", "normals"}).output,
              AllOf(HasSubstr("warning: line 5: a face names a normal"),
                    HasSubstr("warning: line 5: a face names a texture coordinate")));
  const Image projected = view(file("bare.obj", square_corners + "f 1 2 3 4\n"), "unlit");
  EXPECT_EQ(share_differing(view(stripped, "unlit"), projected, 0.01F), 0);
}

TEST_F(Viewer, ShowsEachKindOfImageTheRightWayUp) {
  // Each is 7 x 5: one colour, with another in the 3 x 2 pixels at its top left.
  const std::string mesh = file("square.obj", square);
  const auto check = [&](const char* name, const auto& corner, const auto& rest) {
    const Image picture = view(mesh, "unlit", {"--image", std::string(DATA_DIR "/") + name});
    EXPECT_THAT(picture.at(20, 44), corner) << name;
    EXPECT_THAT(picture.at(20, 20), rest) << name;
    EXPECT_THAT(picture.at(44, 44), rest) << name;
  };
  check("grey.png", shows(0.8F, 0.8F, 0.8F), shows(0.2F, 0.2F, 0.2F));
  check("palette.png", shows(1, 0.2F, 0), shows(0, 0.4F, 0.6F));
  check("16-bit.png", shows(1, 0.2F, 0), shows(0, 0.4F, 0.6F));

  const Image projected = view(file("bare.obj", square_corners + "f 1 2 3 4\n"), "unlit",
                               {"--image", DATA_DIR "/palette.png"});
  EXPECT_THAT(projected.at(16, 48), shows(1, 0.2F, 0));
  EXPECT_THAT(projected.at(44, 20), shows(0, 0.4F, 0.6F));
}

TEST_F(Viewer, TakesItsImageFromTheMaterial) {
  const std::string mesh = file("square.obj", "mtllib paint.mtl\nusemtl paint\n" + square);
  file("paint.mtl", "newmtl paint\r\nmap_Kd maps\\paint.png\r\n");
  const Outcome absent = run({mesh, "--shader", "unlit"});
  EXPECT_EQ(absent.status, 0);
  EXPECT_THAT(absent.output, AllOf(HasSubstr("warning"), HasSubstr("paint.png")));

  std::filesystem::create_directory(folder / "maps");
  std::filesystem::copy(DATA_DIR "/palette.png", folder / "maps/paint.png");
  EXPECT_THAT(view(mesh, "unlit").at(20, 44), shows(1, 0.2F, 0));
}

TEST_F(Viewer, NamesWhatIsWrongWithAFileOrAFlag) {
  const std::pair<Arguments, const char*> mistakes[] = {
      {{folder / "absent.obj"}, "absent.obj\" as a mesh: No such file"},
      {{folder.path()}, "Is a directory"},
      {{file("empty.obj", "")}, "no faces"},
      {{DATA_DIR "/grey.png"}, "no faces"},
      {{file("comma.obj", "v 0 0 0\nv 1,5 0 0\n")}, "line 2: \"1,5\" is not a finite number"},
      {{file("nan.obj", "v nan 0 0\n")}, "line 1: \"nan\""},
      {{file("short.obj", "v 1 2\n")}, "line 1: a vertex needs 3 numbers"},
      {{file("high.obj", square_corners + "f 1 2 3 9\nf 1 2 3\n")}, "line 5: there is no vertex 9"},
      {{file("wraps.obj", square_corners + "f 1 2 4294967299\n")},
       "line 5: \"4294967299\" is not a corner"},
      {{file("empty.gltf", "")}, "it is empty"},
      {{file("low.obj", square_corners + "f 1 2 -5\n")}, "no vertex -5"},
      {{file("zero.obj", square_corners + "f 0 1 2\n")}, "numbered from 1"},
      {{file("normal.obj", square_corners + "vn 0 0 1\nf 1//1 2//1 3//2\n")},
       "line 6: there is no normal 2"},
      {{file("uv.obj", square_corners + "vt 0 0\nf 1/1 2/1 3/-2\n")}, "no texture coordinate -2"},
      {{file("cut.obj", square_corners + "f 1 2")}, "line 5: a face needs at least 3 corners"},
      {{file("line.obj", square_corners + "f 1 2 2\n")}, "none of its faces has an area"},
      {{"--image", file("cut.png", read_text(DATA_DIR "/16-bit.png").substr(0, 50))}, "cut.png"},
      {{"--shader", "velvet"}, "there are: ggx"},
      {{"--set", "shine=1"}, "roughness"},
      {{"--set", "colour=1,x,0"}, "is not a setting"},
      {{"--set", "colour=1,0"}, "colour"}};
  for (const auto& [flags, message] : mistakes) {
    const Outcome outcome = run(flags);
    EXPECT_EQ(outcome.status, 1) << message;
    EXPECT_THAT(outcome.output, HasSubstr(message));
  }
}

TEST_F(Viewer, EachLitShaderLooksTheSameOnArbAndInGlsl) {
  for (const char* shader :
       {"ggx", "blinn-phong", "brushed", "gooch", "marble", "hammered", "textured"}) {
    const auto draw = [&](const char* target) {
      return picture_from(
          "viewer", {"--shader", shader, "--target", target, "--width", "64", "--height", "64"});
    };
    const Image glsl = draw("glsl330");
    Image background(64, 64);
    std::fill_n(background.data(), 64 * 64, glsl.at(0, 0));
    EXPECT_GT(share_differing(glsl, background, 0.1F), 0.15) << shader;
    EXPECT_LT(share_differing(glsl, draw("arb"), 0.03F), 0.005) << shader;
  }
}

/// Works the viewer's window, which is at the top left of the screen.
class User {
 public:
  explicit User(const std::string& screenshot, Arguments flags = {})
      : screenshot_(screenshot), viewer_(command(screenshot, std::move(flags))) {
    xdotool({"search", "--sync", "--onlyvisible", "--name", "Shale viewer", "windowmove", "0", "0",
             "windowfocus", "--sync"});
  }

  /// The viewer answers after a frame, so this also waits for it to have seen all earlier input.
  std::string settings() {
    xdotool({"key", "F2"});
    return viewer_.read_line();
  }
  std::string act(const Arguments& action) {
    xdotool(action);
    return settings();
  }
  std::string move(int x, int y) {
    return act({"mousemove", std::to_string(x), std::to_string(y)});
  }
  std::string click(int x, int y) {
    move(x, y);
    act({"mousedown", "1"});
    return act({"mouseup", "1"});
  }
  /// Types a path into the "open" field, and gives what the viewer says of the file.
  std::string open(const std::string& path) {
    click(100, 105);
    act({"type", "--delay", "0", path});
    xdotool({"keydown", "Return"});
    std::string answer = viewer_.read_line();
    act({"keyup", "Return"});
    return answer;
  }
  Image look() {
    xdotool({"key", "F12"});
    await("wrote ");
    return Image::load(screenshot_);
  }
  /// Skips what it says before the first line that has these words.
  void await(const std::string& words) {
    while (viewer_.read_line().find(words) == std::string::npos) {
    }
  }
  int quit() {
    xdotool({"key", "F10"});
    return viewer_.wait();
  }

 private:
  static Arguments command(const std::string& screenshot, Arguments flags) {
    flags.insert(flags.end(), {"--width", "760", "--height", "520", "--screenshot", screenshot});
    return example("viewer", flags);
  }
  static void xdotool(Arguments arguments) {
    arguments.insert(arguments.begin(), {"timeout", "180", "xdotool"});
    const Outcome outcome = run_command(arguments);
    if (outcome.status != 0) throw std::runtime_error("xdotool failed: " + outcome.output);
  }

  std::string screenshot_;
  Process viewer_;
};

Image picture_in(const Image& window) { return crop(window, 320, 130, 250, 260); }
Image code_in(const Image& window) { return crop(window, 590, 30, 150, 410); }

TEST_F(Viewer, AnswersTheMouseAndTheKeyboard) {
  const VirtualDisplay display;
  User user(folder / "window.png");
  Image before = user.look();
  // Gives the shares of the picture and of the code that the last action changed.
  const auto changes = [&] {
    const Image after = user.look();
    const std::pair shares{share_differing(picture_in(before), picture_in(after), 0.02F),
                           share_differing(code_in(before), code_in(after), 0.02F)};
    before = after;
    return shares;
  };
  using testing::Gt, testing::Lt, testing::Pair;
  const auto picture_only = Pair(Gt(0.02), 0);
  const auto code_only = Pair(Lt(0.002), Gt(0.01));

  user.move(440, 260);
  user.act({"mousedown", "1"});
  user.move(490, 285);
  EXPECT_THAT(user.act({"mouseup", "1"}), HasSubstr("--yaw 0 --pitch 25 --distance 3.6 "));
  EXPECT_THAT(user.act({"click", "4"}), HasSubstr("--distance 3.24 "));
  EXPECT_THAT(changes(), picture_only);

  constexpr int first_uniform = 186, row = 23;
  EXPECT_THAT(user.click(170, first_uniform + 4 * row), HasSubstr("roughness=1 "));
  EXPECT_THAT(changes(), picture_only);

  // The swatch opens a picker, where the top left is white.
  user.click(164, first_uniform + 3 * row);
  EXPECT_THAT(user.click(175, first_uniform + 3 * row + 50), Not(HasSubstr(" colour=0.6,")));
  user.click(300, 140);
  EXPECT_THAT(changes(), picture_only);

  user.click(100, 59);
  EXPECT_THAT(user.click(100, 84), HasSubstr("--target arb "));
  EXPECT_THAT(changes(), code_only);

  EXPECT_THAT(user.click(16, 386), HasSubstr("--disable " + pass_names()[0]));
  EXPECT_THAT(user.click(16, 386), Not(HasSubstr("--disable")));
  EXPECT_THAT(user.click(20, 82), HasSubstr("--level 0 "));
  EXPECT_THAT(changes(), code_only);

  user.click(100, 36);
  const std::string flags = user.click(100, 61 + 17 * 3);
  EXPECT_THAT(flags, AllOf(HasSubstr("--shader gooch "), HasSubstr("outline=1")));
  EXPECT_THAT(changes(), Pair(Gt(0.1), Gt(0.01)));

  // The flags that it printed bring back the picture that it shows.
  std::istringstream words(flags + " --width 270 --height 520");
  const Image again = picture_from("viewer", {std::istream_iterator<std::string>(words), {}});
  EXPECT_LT(share_differing(crop(again, 10, 130, 250, 260), picture_in(before), 0.1F), 0.06);

  EXPECT_THAT(user.open(file("broken.obj", "f 1 2 3\n")),
              HasSubstr("line 1: there is no vertex 3"));
  EXPECT_THAT(changes(), Pair(0, 0));
  EXPECT_EQ(user.open(file("square.obj", square)), "2 triangles");
  EXPECT_THAT(changes(), picture_only);

  // A triangle under two materials, and an animation that shrinks it.
  const float numbers[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0, 2, 0.2F, 0.2F, 0.2F};
  file("parts.bin", std::string(reinterpret_cast<const char*>(numbers), sizeof numbers));
  EXPECT_EQ(user.open(file("parts.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0},
                               {"attributes": {"POSITION": 0}, "material": 1}]}],
    "materials": [{"emissiveFactor": [0, 1, 0]}, {"extensions": {"KHR_materials_unlit": {}}}],
    "animations": [{"samplers": [{"input": 1, "output": 2}],
                    "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}],
    "accessors": [
      {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 1, "type": "SCALAR"},
      {"bufferView": 0, "byteOffset": 40, "componentType": 5126, "count": 1, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 52}],
    "buffers": [{"uri": "parts.bin", "byteLength": 52}]})")),
            "2 triangles");
  EXPECT_THAT(user.settings(), HasSubstr("--shader gltf "));
  EXPECT_THAT(changes(), Pair(Gt(0.1), Gt(0.01)));
  user.click(640, 36);
  user.click(640, 61 + 17);
  EXPECT_THAT(changes(), code_only);
  constexpr int pose = first_uniform + 3 * row + 4;
  user.click(100, pose);
  EXPECT_THAT(user.click(100, pose + 25 + 17), HasSubstr("--animation 0 --time 0 "));
  EXPECT_THAT(changes(), picture_only);
  EXPECT_THAT(user.click(150, pose + row), HasSubstr("--time 1."));
  EXPECT_EQ(user.quit(), 0);
}

TEST_F(Viewer, RebuildsAWatchedFileAndSurvivesEachKindOfFailure) {
  const std::string path = folder / "my material; $(exit).cpp";
  // As an editor that saves by renaming does.
  const auto save = [&](const std::string& statement, const std::string& colour,
                        const char* green = "0") {
    std::filesystem::rename(
        file("draft",
             "#include <csignal>\n#include <shale/shale.hpp>\nusing namespace shale;\nProgram "
             "material() {\n" +
                 statement + "\nUniform<Float> gain{\"gain\", 0}, green{\"green\", " + green +
                 "};\n"
                 "return record([&](Vec3, Vec3, Vec3, Vec2) { return " +
                 colour + "; });\n}\n"),
        path);
  };
  save("", "Vec3(gain, green, 0)");
  const VirtualDisplay display;
  User user(folder / "window.png",
            {file("square.obj", square), "--watch", path, "--set", "gain=1"});
  const auto middle = [&] { return user.look().at(445, 260); };
  user.await("rebuilt");
  EXPECT_THAT(middle(), shows(1, 0, 0));
  save("", "Vec3(0, green, gain)", "1");
  user.await("rebuilt");
  EXPECT_THAT(middle(), shows(0, 1, 1));

  const std::pair<const char*, const char*> failures[] = {
      {"misspelt();", "material; $(exit).cpp:5"},
      {"throw std::runtime_error(\"no luck\");", "no luck"},
      {"std::raise(SIGABRT);", "material() crashed"},
      {"for (volatile bool on = true; on;) {}", "did not finish"},
      {"return record([](Int n) { return n; });", "error: "}};
  for (const auto& [statement, message] : failures) {
    save(statement, "Vec3(gain)");
    user.await(message);
    EXPECT_THAT(middle(), shows(0, 1, 1)) << statement;
  }
  save("", "Vec3(gain, 0, gain)");
  user.await("rebuilt");
  EXPECT_THAT(middle(), shows(1, 0, 1));
  EXPECT_EQ(user.quit(), 0);
}

TEST_F(Viewer, WatchesFromAnInstall) {
  const std::string prefix = folder / "an install";
  const std::string build = SHALE_BIN_DIR "/..";
  ASSERT_EQ(run_command({"cmake", "--install", build, "--prefix", prefix}).status, 0);
  const auto draw = [&](const std::string& source) {
    return run_command({prefix + "/bin/shale-viewer", file("square.obj", square), "--watch",
                        file("a.cpp",
                             "#include <shale/noise.hpp>\n#include <shale/shale.hpp>\nusing "
                             "namespace shale;\n" +
                                 source),
                        "--width", "8", "--height", "8", "--output", folder / "out.png"})
        .output;
  };
  ASSERT_THAT(draw("Program material() { return record([](Vec3 p, Vec3, Vec3, Vec2) { return "
                   "Vec3(0, 2 + noise::worley(p).nearest, 0); }); }"),
              HasSubstr("wrote"));
  EXPECT_THAT(Image::load(folder / "out.png").at(4, 4), shows(0, 1, 0));
  EXPECT_THAT(draw("Program paint();"), HasSubstr("must define shale::Program material()"));
}

}  // namespace
}  // namespace shale::test
