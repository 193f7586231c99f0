#include "tool/steps.hpp"

#include <filesystem>

#include "eval/bindings.hpp"
#include "opt/pass.hpp"
#include "support/diagnostics.hpp"

namespace shale::tool {
namespace {

namespace fs = std::filesystem;

// clang-format off
constexpr std::pair<std::string_view, std::string_view> other_steps[] = {
  {"recorded",             "the program as the C++ recorded it"},
  {"inlining",             "copies functions to their calls"},
  {"ssa",                  "replaces assignments with new values, and with phis where paths meet"},
  {"differentiation",      "adds the code that computes derivatives"},
  {"constants",            "gives specialization constants their present values"},
  {"marks",                "removes what was recorded only for differentiating"},
  {"unchecking",           "trusts every index, as bounds checks are off"},
  {"parameters",           "turns a kernel's parameters into buffers and uniforms"},
  {"switches",             "makes comparisons of a switch that the target cannot print"},
  {"prints",               "turns prints and assertions into stores to a buffer"},
  {"pointers",             "traces each pointer to its buffers"},
  {"scales",               "spells out the products of derivatives in which zero wins"},
  {"interface",            "gives inputs and outputs the forms that the target allows"},
  {"unspilling",           "makes values again of variables that were kept in memory"},
  {"flattening",           "unrolls every loop and turns branches into selects, as ARB has neither"},
  {"fences",               "removes memory barriers that a barrier makes needless"},
  {"array-bounds",         "keeps each index inside its array"},
  {"buffer-bounds",        "keeps each access inside its buffer"},
  {"buffer-floats",        "builds atomics on a buffer's floats from those on integers"},
  {"level-sizes",          "works out the size of a mip level from that of level 0"},
  {"texture-bindings",     "gives textures the bindings that the target has for them"},
  {"texture-accesses",     "gives look-ups and image accesses the forms that the target has"},
  {"float-atomics",        "builds atomics on floats from those on integers"},
  {"shared-arrays",        "clears shared arrays as the group starts"},
  {"integers-to-floats",   "computes integers as floats, as the target has none"},
  {"undefined-cases",      "guards the operations whose edge cases drivers disagree on"},
  {"expansion",            "builds the operations that the target lacks from those that it has"},
  {"loop-bounds",          "rewrites loop tests from which Mesa would guess a wrong count"},
  {"constant-expressions", "hides constants that WGSL would compute with, and then refuse"},
};
// clang-format on

}  // namespace

DumpFiles open_dump(const std::string& folder) {
  if (!fs::exists(fs::path(folder) / "000-recorded.dot")) {
    std::string hint;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (fs::exists(entry.path() / "000-recorded.dot"))
        append_all(hint, hint.empty() ? " Choose one of:" : "", "\n  ", entry.path().string());
    }
    throw Error(concat(in_quotes(folder),
                       " is not one program's dump, as it has no 000-recorded.dot.", hint));
  }
  DumpFiles files = find_dump(folder);
  if (files.steps.empty()) {
    throw Error(
        concat(in_quotes(folder), " is not a dump, as its 000-recorded.dot has no IR text"));
  }
  for (unsigned number = 0; const std::string& step : files.steps) {
    const std::string wanted = three_digits(number++);
    if (!fs::path(step).filename().string().starts_with(wanted + '-')) {
      throw Error(concat(in_quotes(folder), " is not a whole dump: ", in_quotes(step),
                         " stands where step ", wanted,
                         " should. A step is missing or damaged, or is from another dump."));
    }
  }
  return files;
}

Step read_step(const std::string& path) {
  const std::string text = text_in_step_file(path);
  try {
    return {fs::path(path).stem(),
            ir::parse_text(text, detail::host_bindings(), ir::Purpose::display),
            ir::parse_remarks(text)};
  } catch (const Error& error) {
    throw Error(concat(path, ": ", error.what()));
  }
}

std::string_view summary_of_step(std::string_view name) {
  for (const opt::Pass& pass : opt::pass_table()) {
    if (pass.name == name) return pass.summary;
  }
  for (const auto& [step, summary] : other_steps) {
    if (step == name) return summary;
  }
  return {};
}

}  // namespace shale::tool
