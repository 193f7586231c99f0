// What a program that exports a page does around it: flags and errors.
#pragma once

#include <iostream>

#include "common/flags.hpp"
#include "common/page.hpp"

namespace example {

/// `flags` holds the defaults, and `fill` adds the steps. Returns the exit status.
inline int export_page(int argc, char** argv, const std::string& description, PageFlags flags,
                       const std::vector<NumberFlag>& numbers,
                       const std::function<void(Page&, Size)>& fill) {
  if (const auto status = parse_flags(argc, argv, description, numbers, flags)) return *status;
  try {
    const Size size{flags.width, flags.height};
    Page page(flags.title, description, size);
    fill(page, size);
    page.save(flags.output);
    std::cout << "wrote " << flags.output << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}

}  // namespace example
