// Reads back what debug_print and SH_ASSERT wrote.
#include "runtime/gl/bound_program.hpp"

namespace shale::gl::detail {

void deliver_prints(const BufferData& buffer, const Shader& shader) {
  buffer.object.device().use();
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  std::uint32_t asked = 0;
  buffer.read(0, sizeof asked, &asked);
  if (asked == 0) return;
  std::vector<std::uint32_t> words(std::min<std::size_t>(asked, print_buffer_words - 1));
  buffer.read(sizeof asked, 4 * words.size(), words.data());
  const std::uint32_t none = 0;
  buffer.write(0, sizeof none, &none);

  const std::size_t lines = report_prints(shader, words);
  if (asked > words.size()) {
    report_print(concat("debug_print: the buffer overflowed after ", lines,
                        " lines, and the rest were dropped. Print from fewer invocations."));
  }
}

}  // namespace shale::gl::detail
