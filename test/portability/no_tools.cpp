// Other platforms have neither Graphviz nor the validators here. CMakeLists.txt leaves out the
// tests that need them, and any that it has missed fails with the reason.
#include <stdexcept>

#include "support/common.hpp"
#include "support/validate.hpp"

namespace shale::test {

Outcome run_command(const std::vector<std::string>& arguments) {
  throw std::logic_error("this test needs " + arguments.at(0) + ", so it is not portable");
}

std::string validate(const Shader& /*shader*/) {
  throw std::logic_error("this test needs a validator, so it is not portable");
}

}  // namespace shale::test
