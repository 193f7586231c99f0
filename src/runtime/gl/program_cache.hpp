// Keeps the driver from compiling the same program twice: in memory, and if asked, on disk.
#pragma once

#include <list>
#include <unordered_map>

#include "runtime/gl/upload.hpp"

namespace shale::gl::detail {

class ProgramCache {
 public:
  /// The uploaded program for these stages, made only if there is no equal one.
  std::shared_ptr<UploadedProgram> obtain(Device& device, std::span<const Shader> stages);
  void set_capacity(std::size_t programs);
  void set_directory(const std::string& path);

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<UploadedProgram> program;
  };
  void upload(Device& device, std::span<const Shader> stages, const std::string& key,
              UploadedProgram& program) const;
  void trim();

  /// The most recently used first.
  std::list<Entry> entries_;
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key_;
  std::size_t capacity_ = 64;
  std::string directory_;
};

}  // namespace shale::gl::detail
