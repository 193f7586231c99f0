#include "support/files.hpp"

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <system_error>

#include "support/diagnostics.hpp"

namespace shale {
namespace {

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

[[noreturn]] void fail_to(const char* verb, const std::string& path) {
  const std::string reason = std::generic_category().message(errno);
  throw Error(concat("cannot ", verb, ' ', in_quotes(path), ": ", reason));
}

}  // namespace

std::string read_file(const std::string& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail_to("read", path);
  std::string contents;
  char chunk[1 << 14];
  while (const std::size_t count = std::fread(chunk, 1, sizeof chunk, file.get())) {
    contents.append(chunk, count);
  }
  if (std::ferror(file.get()) != 0) fail_to("read", path);
  return contents;
}

std::string digest(std::string_view bytes) {
  std::uint64_t hash = 0xCBF2'9CE4'8422'2325ULL;
  for (const char byte : bytes)
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100'0000'01B3ULL;
  std::string digits;
  for (; digits.size() < 16; hash >>= 4) digits += "0123456789abcdef"[hash & 15];
  return digits;
}

void write_file(const std::string& path, std::string_view contents) {
  const File file(std::fopen(path.c_str(), "wb"));
  if (!file || std::fwrite(contents.data(), 1, contents.size(), file.get()) != contents.size() ||
      std::fflush(file.get()) != 0) {
    fail_to("write", path);
  }
}

}  // namespace shale
