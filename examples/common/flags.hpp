// The command lines that the examples share.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace example {

/// A flag of one example's own, such as `--radius`. `value` holds its default.
struct NumberFlag {
  std::string name, help;
  int* value;
  int low, high;
};

struct Flags {
  std::string target = "glsl330";
  int width = 640, height = 400;
  int supersample = 1;
  std::string output, dump, page;
};

/// Those of a program that only exports a page.
struct PageFlags {
  std::string output, title;
  int width, height;
};

/// These fill `flags`, and return an exit status if the program should stop: after --help or a
/// mistake. There is a --page if the targets include "reference", as both need full-screen passes.
std::optional<int> parse_flags(int argc, char** argv, const std::string& description,
                               const std::vector<std::string>& targets,
                               const std::vector<NumberFlag>& numbers, Flags& flags);
std::optional<int> parse_flags(int argc, char** argv, const std::string& description,
                               const std::vector<NumberFlag>& numbers, PageFlags& flags);

}  // namespace example
