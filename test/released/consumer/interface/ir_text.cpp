// IR text of version 1, from the folder ir/.
#include <sstream>

#include "checks.hpp"
#include "files.hpp"

namespace released {

/// The program as it is read, written and read again, and optimized.
vector<Program> forms_of(const string& text) {
  const Program read = from_text(text);
  return {read, from_text(to_text(read)), optimize(read, {.verify = true})};
}

string ir_file(const string& name) { return contents_of(data_path("ir/" + name + ".shale")); }

/// The words after each `marker`, up to the end of its line.
vector<vector<string>> words_after(const string& marker, const string& text) {
  vector<vector<string>> lines;
  for (size_t at = text.find(marker); at != string::npos; at = text.find(marker, at)) {
    at += marker.size();
    istringstream rest(text.substr(at, text.find('\n', at) - at));
    lines.emplace_back(istream_iterator<string>(rest), istream_iterator<string>());
  }
  return lines;
}

using IrText = WithContext;

// Each is a fragment shader that reads only uniforms. Its comments give its targets and results.
TEST_F(IrText, GivesTheResultsInItsComments) {
  for (const string name : {"arithmetic", "arrays", "bits", "control", "elementary", "geometry",
                            "logic", "matrices", "textures"}) {
    SCOPED_TRACE(name);
    const string text = ir_file("values/" + name);
    Numbers expected;
    for (const vector<string>& colour : words_after("# gives", text)) {
      for (const string& number : colour) expected.push_back(stod(number));
    }
    for (const Program& program : forms_of(text)) {
      EXPECT_TRUE(are_near(cpu::evaluate(program, {}), expected));
    }
    const vector<string> targets = words_after("# runs on", text).at(0);
    for (const string& target : targets) {
      const int colours = static_cast<int>(expected.size() / 4);
      const gl::RenderTarget picture{1, 1, colours};
      // Lifting would move all the work to the host.
      gl::Pipeline(from_text(text), target_named(target), {.disabled = {"uniform-lifting"}})
          .draw(picture);
      Numbers drawn;
      for (int i = 0; i < colours; ++i) {
        for (const float number : Image::Pixel(picture.read(i).at(0, 0))) drawn.push_back(number);
      }
      EXPECT_TRUE(are_near(drawn, expected)) << target;
    }
  }
}

TEST_F(IrText, DeclaresAnInterface) {
  const string text = ir_file("declarations");
  string from_windows = "\xEF\xBB\xBF";
  for (const char c : text) from_windows += c == '\n' ? string("\r\n") : string(1, c);
  for (const Program& program : forms_of(from_windows)) {
    EXPECT_EQ(program.stage(), Stage::none);
    EXPECT_EQ(program.inputs().at(0).name, "a \"quoted\" \\ name\t");
    EXPECT_TRUE(program.inputs().at(1).flat && program.outputs().at(0).flat);
    EXPECT_EQ(program.outputs().at(0).name, "sum");
    const UniformInfo gain = program.uniforms().at(0);
    EXPECT_TRUE(gain.name() == "gain" && gain.low() == -1 && gain.high() == 2.5);
    EXPECT_EQ(program.textures().at(0).sampler(), (Sampler{Filter::linear, Wrap::mirror, true}));
    EXPECT_TRUE(holds(cpu::evaluate(program, {1, 2, 3, 1, 2, 3, 4}), {3.5, 1, 3, 2, 4, 1, 0}));
  }
  EXPECT_EQ(from_text("shale-ir 1\nbody\n").stage(), Stage::none);
  EXPECT_THROW(from_text("shale-ir 1\nbody\n  %0: float = add 1.0, 1\n"), Error);
}

TEST_F(IrText, DrawsWithTheBuiltInVariables) {
  const vector<Program> vertex = forms_of(ir_file("points")),
                        fragment = forms_of(ir_file("pixels"));
  for (size_t form = 0; form < vertex.size(); ++form) {
    const gl::RenderTarget picture{4, 4, 2};
    gl::Pipeline(vertex[form], fragment[form])
        .draw(gl::Mesh(gl::Primitive::points).add(vector<float>{-0.5, 0.5}), picture,
              {.instances = 2});
    EXPECT_TRUE(holds(picture.read(0).at(3, 0), {1, 0, 3.5, 0.75}));
    EXPECT_TRUE(holds(picture.read(1).at(3, 0), {3.5, 0.5, 1, 1}));
    EXPECT_TRUE(holds(picture.read(0).at(0, 3), {0, 1, 0.5, 0.25}));
    EXPECT_TRUE(holds(picture.read(0).at(3, 3), {0, 0, 0, 0}));
    EXPECT_FLOAT_EQ(picture.depth().image().at(3, 0)[0], 0.25F);
  }
}

TEST_F(IrText, RunsAsAKernel) {
  const vector<uint32_t> before(20, 12);
  const vector<uint32_t> after{22, 10, 12, 8,  14, 6, 10, 1,  2,  1,
                               1,  2,  20, 12, 7,  6, 5,  12, 12, 15};
  vector<string> lines;
  const MessageHandler previous =
      set_print_handler([&](const string& line) { lines.push_back(line); });
  for (const Program& kernel : forms_of(ir_file("kernel"))) {
    vector<uint32_t> interpreted = before;
    cpu::run(kernel, 4, interpreted, 76);
    EXPECT_EQ(interpreted, after);
    EXPECT_TRUE(holds(kernel.textures().at(0).image().at(0, 0), {1, 2, 3, 4}));
    for (const Target target : kernel_targets) {
      const gl::Buffer<uint32_t> buffer{before};
      gl::Kernel(kernel, target).run(4, buffer, 76);
      EXPECT_EQ(buffer.read(), after) << target_name(target);
    }
  }
  set_print_handler(previous);
  EXPECT_EQ(lines.size(), 9U);
  for (const string& line : lines) {
    EXPECT_TRUE(line.starts_with("kernel.cpp:31:") && line.ends_with("20 words")) << line;
  }
}

}  // namespace released
