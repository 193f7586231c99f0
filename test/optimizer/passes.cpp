// Each file in cases/ is IR text with two comments: the passes to run, and the body that results.
#include <set>
#include <sstream>

#include "opt/runner.hpp"
#include "record/program_data.hpp"
#include "support/common.hpp"

namespace shale::test {
namespace {

std::string after(const std::string& marker, const std::string& text) {
  return text.substr(text.find(marker) + marker.size());
}

TEST(Passes, TurnEachCaseIntoItsExpectedText) {
  std::set<std::string> exercised{"uniform-lifting", "varying-elimination",
                                  "varying-packing"};  // in test/runtime
  for (const auto& entry :
       std::filesystem::directory_iterator(SHALE_SOURCE_DIR "/test/optimizer/cases")) {
    SCOPED_TRACE(entry.path());
    const std::string text = read_text(entry.path().string());
    const Program before = from_text(text);
    opt::Runner runner({}, Stage::none);
    ir::Module module = runner.begin(before.shale_data().module());
    const std::string list = after("# passes: ", text);
    std::istringstream names(list.substr(0, list.find('\n')));
    for (std::string name; std::getline(names, name, ',');) {
      if (runner.run(opt::pass_named(name), module)) exercised.insert(name);
    }
    runner.end(module);
    const Program result = detail::make_program(std::move(module));
    std::string expected = after("# after:\n", text);
    std::erase(expected, '#');
    EXPECT_EQ(after("body\n", to_text(result)), expected + "end\n");
    for (const double first : {-1.0, 0.0, 1.0}) {
      std::vector<double> inputs;
      for (const Port& port : before.inputs()) {
        for (unsigned i = 0; i < port.type.components(); ++i)
          inputs.push_back(first + static_cast<double>(inputs.size()));
      }
      EXPECT_EQ(cpu::evaluate(result, inputs), cpu::evaluate(before, inputs));
    }
  }
  EXPECT_THAT(pass_names(), testing::UnorderedElementsAreArray(exercised));
}

}  // namespace
}  // namespace shale::test
