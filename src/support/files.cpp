#include "support/files.hpp"

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <system_error>

#include "support/diagnostics.hpp"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#endif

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

File open_file(const std::string& path, bool writes) {
#ifdef _WIN32
  return File(_wfopen(to_path(path).c_str(), writes ? L"wb" : L"rb"));
#else
  return File(std::fopen(path.c_str(), writes ? "wb" : "rb"));
#endif
}

}  // namespace

std::filesystem::path to_path(std::string_view path) {
#ifdef _WIN32
  std::wstring wide(path.size(), L'\0');
  const auto decode = [&, size = static_cast<int>(path.size())](UINT code_page, DWORD flags) {
    return MultiByteToWideChar(code_page, flags, path.data(), size, wide.data(), size);
  };
  const int length = decode(CP_UTF8, MB_ERR_INVALID_CHARS);
  wide.resize(static_cast<std::size_t>(length != 0 ? length : decode(CP_ACP, 0)));
  return wide;
#else
  return path;
#endif
}

std::string from_path(const std::filesystem::path& path) {
#ifdef _WIN32
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
#else
  return path.string();
#endif
}

std::string path_in(std::string_view folder, std::string_view name) {
  return from_path(to_path(folder) / to_path(name));
}

std::string read_file(const std::string& path) {
  const File file = open_file(path, false);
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
  const File file = open_file(path, true);
  if (!file || std::fwrite(contents.data(), 1, contents.size(), file.get()) != contents.size() ||
      std::fflush(file.get()) != 0) {
    fail_to("write", path);
  }
}

}  // namespace shale
