// Any text is either refused with an Error, or is a program that round-trips and optimizes.
#include <cstdlib>

#include "shale/compile.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  shale::Program program;
  try {
    program = shale::from_text({data, size});
  } catch (const shale::Error&) {
    return 0;
  }
  const std::string text = to_text(program);
  if (to_text(shale::from_text(text)) != text) std::abort();
  optimize(program, {.verify = true});
  return 0;
}
