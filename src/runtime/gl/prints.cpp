// Reads back what debug_print and SH_ASSERT wrote.
#include "eval/printing.hpp"
#include "runtime/gl/bound_program.hpp"

namespace shale::gl::detail {

void deliver_prints(const BufferData& buffer, const ShaderData& shader) {
  buffer.object.device().use();
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  std::uint32_t asked = 0;
  buffer.read(0, sizeof asked, &asked);
  if (asked == 0) return;
  std::vector<std::uint32_t> words(std::min<std::size_t>(asked, print_buffer_words - 1));
  buffer.read(sizeof asked, 4 * words.size(), words.data());
  const std::uint32_t none = 0;
  buffer.write(0, sizeof none, &none);

  std::vector<const std::uint32_t*> records;
  for (std::size_t next = 0; next < words.size() && words[next] < shader.prints.size();) {
    const std::uint32_t* record = &words[next];
    next += lower::print_header_words;
    for (const ir::Type type : shader.prints[*record].values) next += type.rows;
    if (next <= words.size()) records.push_back(record);
  }
  // By invocation, as the order in which they ran means nothing.
  const bool has_z = shader.layout.stage == Stage::compute;
  std::ranges::sort(records, {}, [&](const std::uint32_t* record) {
    return std::tuple{has_z ? record[3] : 0, record[2], record[1], record};
  });
  for (const std::uint32_t* record : records) {
    const lower::PrintFormat& format = shader.prints[*record];
    std::vector<ir::Constant> values;
    const std::uint32_t* bits = record + lower::print_header_words;
    for (const ir::Type type : format.values) {
      values.push_back(
          ir::Constant::read(type, bits, {ir::ValueId::none, ir::Swizzle::identity(type.rows)}));
      bits += type.rows;
    }
    const CallSite site{{}, format.file.empty() ? nullptr : format.file.c_str(), format.line};
    eval::print_line(site, eval::describe_invocation(shader.layout.stage, record + 1), *format.text,
                     values);
  }
  if (asked > words.size()) {
    report_print(concat("debug_print: the buffer overflowed after ", records.size(),
                        " lines, and the rest were dropped. Print from fewer invocations."));
  }
}

}  // namespace shale::gl::detail
