#include "kernels/runner.hpp"

#include <CLI/CLI.hpp>
#include <iostream>

namespace example {

int run_kernels(int argc, char** argv, const std::string& description,
                const std::vector<NumberFlag>& numbers, const std::vector<PathFlag>& paths,
                const std::function<void(shale::Target)>& body) {
  CLI::App parser(description);
  parser.option_defaults()->always_capture_default();
  std::string target = "glsl430";
  parser.add_option("--target", target, "What runs the kernel")
      ->check(CLI::IsMember({"glsl430", "spirv_gl"}));
  for (const NumberFlag& number : numbers) {
    parser.add_option(number.name, *number.value, number.help)
        ->check(CLI::Range(number.low, number.high));
  }
  for (const PathFlag& path : paths) {
    parser.add_option(path.name, *path.value, path.help)->required(path.value->empty());
  }
  CLI11_PARSE(parser, argc, argv);
  try {
    const shale::gl::Context context = shale::gl::Context::headless();
    body(shale::target_named(target));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}

}  // namespace example
