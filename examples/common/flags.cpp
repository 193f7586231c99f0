#include "common/flags.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "shale/image.hpp"

namespace example {
namespace {

std::optional<int> parse(CLI::App& parser, const std::vector<NumberFlag>& numbers, int argc,
                         char** argv) {
  for (const NumberFlag& number : numbers) {
    parser.add_option(number.name, *number.value, number.help)
        ->check(CLI::Range(number.low, number.high));
  }
  try {
    parser.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return parser.exit(error);
  }
  return std::nullopt;
}

}  // namespace

std::optional<int> parse_flags(int argc, char** argv, const std::string& description,
                               const std::vector<std::string>& targets,
                               const std::vector<NumberFlag>& numbers, Flags& flags) {
  CLI::App parser(description);
  parser.option_defaults()->always_capture_default();
  // A script can then give a default and let a later flag replace it.
  parser.option_defaults()->take_last();
  std::pair size{flags.width, flags.height};
  parser.add_option("--target", flags.target, "What runs the shaders")
      ->check(CLI::IsMember(targets));
  parser.add_option("--size", size, "The picture's size in pixels, from 1 to 16384")
      ->delimiter('x')
      ->option_text("WIDTHxHEIGHT [" + std::to_string(flags.width) + "x" +
                    std::to_string(flags.height) + "]")
      ->check(CLI::Range(1, shale::Image::max_size));
  parser.add_option("--supersample", flags.supersample, "Average N x N pixels into each one")
      ->check(CLI::Range(1, 4));
  parser.add_option("--output", flags.output, "The PNG file to write");
  parser.add_option("--dump", flags.dump, "A folder for the shaders' text and their pass graphs");
  if (std::ranges::count(targets, "reference") > 0) {
    parser
        .add_option("--page", flags.page, "An HTML file to write instead, which runs the shaders")
        ->excludes("--target", "--output", "--dump");
  }
  if (const auto status = parse(parser, numbers, argc, argv)) return status;
  std::tie(flags.width, flags.height) = size;
  return std::nullopt;
}

std::optional<int> parse_flags(int argc, char** argv, const std::string& description,
                               const std::vector<NumberFlag>& numbers, PageFlags& flags) {
  CLI::App parser("Writes an HTML file that runs this, with sliders: " + description);
  parser.option_defaults()->always_capture_default();
  parser.add_option("--output", flags.output, "The HTML file to write");
  parser.add_option("--title", flags.title, "The page's heading");
  parser.add_option("--width", flags.width, "The canvas's width")->check(CLI::Range(1, 4096));
  parser.add_option("--height", flags.height, "The canvas's height")->check(CLI::Range(1, 4096));
  return parse(parser, numbers, argc, argv);
}

}  // namespace example
