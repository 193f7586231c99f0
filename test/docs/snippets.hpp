#pragma once

#include <map>
#include <string>

namespace shale::test {

/// A block of the docs, named by its page and its position: "language-2".
struct Snippet {
  using Body = void (*)();
  static std::map<std::string, Body>& all() {
    static std::map<std::string, Body> snippets;
    return snippets;
  }
  Snippet(const char* name, Body body) { all()[name] = body; }
};

}  // namespace shale::test
