// shale-opt: optimizes IR text, compiles it, and reports on what the passes did.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <filesystem>

#include "compile/shader_data.hpp"
#include "record/program_data.hpp"
#include "support/files.hpp"
#include "tool/report.hpp"
#include "tool/translate.hpp"

namespace shale::tool {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::string input, output = "-", emit = "text", report;
  std::vector<std::string> passes;
  Options options;
  bool prints_layout = false, prints_statistics = false, traces = false, leaves_out_source = false;
};

std::string describe_passes() {
  std::string text = "Passes, in the order that they run, with the level that turns each on:\n";
  for (const opt::Pass& pass : opt::pass_table()) {
    append_all(text, "  ", pass.name, std::string(28 - pass.name.size(), ' '), pass.level, "  ",
               pass.summary, '\n');
  }
  return text +
         "\nExamples:\n"
         "  shale-opt blur.shale --emit glsl330 --stats\n"
         "  shale-opt blur.shale --passes copy-propagation,dead-code --trace\n"
         "  SHALE_DUMP=dumps ./my-app && shale-opt dumps/1234-000-fragment --report blur.html\n"
         "shale::to_text(program) writes the input.";
}

void declare(CLI::App& app, Arguments& arguments) {
  std::vector<std::string> forms{"text", "dot"};
  for (const target::Capabilities& row : target::all_targets()) forms.emplace_back(row.name);
  forms.insert(forms.end(), {"hlsl", "msl"});
  Options& options = arguments.options;
  app.set_version_flag("--version", SHALE_VERSION);
  app.add_option("input", arguments.input,
                 "A file of IR text, - for standard input, or with --report a dump folder")
      ->required();
  app.add_option("-o,--output", arguments.output, "Where the result goes; - is standard output")
      ->capture_default_str();
  app.add_option("-e,--emit,--target", arguments.emit, "IR text, a graph, or a shader for a target")
      ->check(CLI::IsMember(forms))
      ->capture_default_str();
  CLI::Option* level =
      app.add_option("-O,--level", options.level, "0 does nothing, 1 cleans up, 2 runs every pass")
          ->check(CLI::Range(0, 2))
          ->capture_default_str();
  app.add_option("-p,--passes", arguments.passes, "Runs just these, once each and in this order")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->excludes(level);
  app.add_option("-d,--disable", options.disabled, "Skips these passes")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_flag("--fast-math", options.fast_math,
               "Allows rewrites that may change rounding, NaN or infinity");
  app.add_flag("--inline-functions", options.inline_functions, "Copies each function to its calls");
  app.add_flag("--line-info", options.line_info, "Puts C++ lines in SPIR-V");
  app.add_flag("--layout", arguments.prints_layout,
               "Gives the shader's layout as JSON in place of the shader");
  app.add_flag("--stats", arguments.prints_statistics,
               "Prints sizes, and each pass's runs and time, to standard error");
  app.add_flag("--trace", arguments.traces,
               "Prints what each pass does, and why, to standard error");
  app.add_flag("--verify", options.verify, "Checks the program after every pass");
  app.add_option("--dump", options.dump_dir, "Writes a Graphviz file for each step to this folder");
  CLI::Option* report =
      app.add_option("--report", arguments.report,
                     "Writes an HTML page that links the C++, each pass's work and the shader");
  app.add_flag("--no-source", arguments.leaves_out_source,
               "Leaves the text of the C++ out of the report")
      ->needs(report);
  app.footer(describe_passes());
}

Program read_program(const std::string& path) {
  const std::string text = read_file(path == "-" ? "/dev/stdin" : path);
  try {
    return from_text(text);
  } catch (const Error& error) {
    throw Error(concat(path == "-" ? "standard input" : path, ": ", error.what()));
  }
}

Program run_passes(const Program& program, const Arguments& arguments,
                   std::vector<opt::PassStatistics>& statistics) {
  opt::Runner runner(arguments.options, program.stage());
  runner.statistics = &statistics;
  ir::Module module = runner.begin(program.shale_data().module());
  if (arguments.passes.empty()) runner.optimize_fully(module);
  for (const std::string& name : arguments.passes) {
    const opt::Pass& pass = opt::pass_named(name);
    if (pass.when == opt::Pass::When::pipeline)
      throw Error(concat(name, " works on two stages together, so it cannot run on one program"));
    runner.run(pass, module);
  }
  runner.end(module);
  return detail::make_program(std::move(module));
}

void print_statistics(const std::vector<opt::PassStatistics>& statistics,
                      const std::string& sizes) {
  std::fprintf(stderr, "%-28s %5s %8s %10s\n", "pass", "runs", "changed", "time (us)");
  for (const opt::PassStatistics& pass : statistics) {
    if (pass.runs > 0)
      std::fprintf(stderr, "%-28s %5u %8u %10.1f\n", std::string(pass.name).c_str(), pass.runs,
                   pass.changes, pass.seconds * 1e6);
  }
  std::fprintf(stderr, "%s\n", sizes.c_str());
}

std::string describe_size(const Program& program) {
  const ir::Module& module = program.shale_data().module();
  std::size_t instructions = 0;
  std::size_t blocks = 0;
  for (const ir::Function& function : module.functions()) {
    instructions += function.instruction_count();
    blocks += function.block_count();
  }
  return concat(
      instructions, " instructions in ", blocks, " blocks",
      module.function_count() > 1 ? concat(" of ", module.function_count(), " functions") : "");
}

std::string describe_size(const Shader& shader) {
  if (!shader.words().empty()) return concat(shader.words().size(), " words");
  const Layout::ArbUsage& arb = shader.layout().arb;
  if (arb.instructions == 0) return concat(shader.text().size(), " bytes");
  return concat(arb.instructions, " instructions, ", arb.temporaries, " temporaries, ",
                arb.parameters, " parameters, ", arb.indirections, " indirections");
}

std::string code_of(const Shader& shader) {
  const std::vector<std::uint32_t>& words = shader.words();
  if (words.empty()) return shader.text();
  return {reinterpret_cast<const char*>(words.data()), 4 * words.size()};
}

std::string transform(Program program, const Arguments& arguments) {
  std::vector<opt::PassStatistics> statistics;
  std::string sizes = concat("before: ", describe_size(program), "\nafter:  ");
  std::string result;
  const bool is_ir = arguments.emit == "text" || arguments.emit == "dot";
  if (is_ir && arguments.prints_layout)
    throw Error("--layout needs a target, as in --emit glsl330");
  if (is_ir || !arguments.passes.empty()) program = run_passes(program, arguments, statistics);
  if (is_ir) {
    result = arguments.emit == "text" ? to_text(program) : to_dot(program);
    sizes += describe_size(program);
  } else {
    // After chosen passes only lowering is left, and the dump stays theirs.
    Options options = arguments.options;
    if (!arguments.passes.empty())
      options = {.level = 0,
                 .verify = options.verify,
                 .line_info = options.line_info,
                 .inline_functions = options.inline_functions};
    const bool is_translated = arguments.emit == "hlsl" || arguments.emit == "msl";
    const Target target = is_translated ? Target::spirv_vulkan : target_named(arguments.emit);
    const Shader shader = detail::compile_stage(
        program, {.target = target, .options = options, .statistics = &statistics});
    if (is_translated) {
      const Translation translation = translate(shader, arguments.emit);
      result = arguments.prints_layout ? translation.to_json() : translation.text;
      sizes += concat(translation.text.size(), " bytes");
    } else {
      result = arguments.prints_layout ? shader.layout().to_json() : code_of(shader);
      sizes += describe_size(shader);
    }
  }
  if (arguments.prints_statistics) print_statistics(statistics, sizes);
  return result;
}

/// A folder for a dump that only the report needs.
struct Scratch {
  Scratch() {
    if (mkdtemp(path.data()) == nullptr)
      throw Error(concat("cannot make the folder ", in_quotes(path)));
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  std::string path = fs::temp_directory_path() / "shale-report-XXXXXX";
};

/// Each stage of a pair has a folder that is named only after the stage.
std::string title_of(const fs::path& input) {
  const fs::path path = (fs::absolute(input) / "").lexically_normal().parent_path(),
                 name = path.filename();
  return name == "vertex" || name == "fragment" ? path.parent_path().filename() / name : name;
}

void run(Arguments arguments, const CLI::App& app) {
  ReportRequest report{arguments.input, title_of(arguments.input), !arguments.leaves_out_source};
  if (fs::is_directory(arguments.input)) {
    if (arguments.report.empty())
      throw Error(concat(in_quotes(arguments.input),
                         " is a folder. To view a dump, add --report out.html"));
    return write_file(arguments.report, make_report(report));
  }
  const Program program = read_program(arguments.input);
  if (arguments.traces)
    arguments.options.trace = [](const std::string& line) {
      std::fprintf(stderr, "%s\n", line.c_str());
    };
  std::optional<Scratch> scratch;
  if (!arguments.report.empty()) {
    if (arguments.options.dump_dir.empty()) arguments.options.dump_dir = scratch.emplace().path;
    if (app.count("--emit") == 0 && program.stage() != Stage::none)
      arguments.emit = program.stage() == Stage::compute ? "glsl430" : "glsl330";
  }
  const std::string result = transform(program, arguments);
  if (!arguments.report.empty()) {
    report.folder = arguments.options.dump_dir;
    report.trusts_digests = false;
    if (arguments.emit == "hlsl" || arguments.emit == "msl")
      report.translation = list_text(arguments.emit == "hlsl" ? "HLSL" : "Metal", result);
    write_file(arguments.report, make_report(report));
  }
  if (arguments.output != "-") return write_file(arguments.output, result);
  if (arguments.report.empty() &&
      (std::fwrite(result.data(), 1, result.size(), stdout) != result.size() ||
       std::fflush(stdout) != 0)) {
    throw Error("cannot write to standard output");
  }
}

}  // namespace
}  // namespace shale::tool

int main(int argc, char** argv) {
  CLI::App app(
      "Optimizes a Shale program in IR text, compiles it for a target, or reports on its passes.",
      "shale-opt");
  shale::tool::Arguments arguments;
  shale::tool::declare(app, arguments);
  CLI11_PARSE(app, argc, argv);
  try {
    shale::tool::run(arguments, app);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "shale-opt: %s\n", error.what());
    return 1;
  }
}
