#include <unordered_set>

#include "compile/observer.hpp"
#include "support/common.hpp"
#include "support/validate.hpp"

namespace shale::test {
namespace {

/// Mesa runs much that other drivers refuse, so whatever a GL test compiles is validated too.
void validate_once(const Shader& shader) {
  thread_local std::unordered_set<std::string> seen;
  const std::vector<std::uint32_t>& words = shader.words();
  const std::string code =
      words.empty() ? shader.text()
                    : std::string(reinterpret_cast<const char*>(words.data()), 4 * words.size());
  if (shader.target() == Target::arb || !seen.insert(code).second) return;
  EXPECT_EQ(validate(shader), "");
}

}  // namespace

const gl::Context& use_gl() {
  // Never destroyed: Mesa's own allocations would look like leaks once it is unloaded.
  static const auto* const context = new gl::Context(gl::Context::headless());
  context->make_current();
  detail::shader_observer = validate_once;
  return *context;
}

}  // namespace shale::test
