// A file on disk is a checksum, the whole key with the driver's name, a binary format, and the
// binary. It is used only if all of that agrees, and is put in place by a rename, so a process
// never sees half of another's.
#include "runtime/gl/program_cache.hpp"

#include <filesystem>
#include <random>

#include "support/files.hpp"

namespace shale::gl::detail {
namespace {

namespace fs = std::filesystem;

/// The code, and what the runtime tells the driver beside it.
std::string key_of(std::span<const Shader> stages) {
  std::string key;
  for (const Shader& shader : stages) {
    append_all(key, target_name(shader.target()), ' ', static_cast<int>(shader.layout().stage), ' ',
               shader.layout().block.binding);
    for (const Layout::Variable& input : shader.layout().inputs)
      append_all(key, ' ', input.location);
    for (const Layout::TextureEntry& texture : shader.layout().textures)
      append_all(key, ' ', texture.binding);
    for (const Layout::BlockEntry& block : shader.layout().blocks)
      append_all(key, ' ', block.binding);
    const std::vector<std::uint32_t>& words = shader.words();
    append_all(key, '\n',
               words.empty() ? shader.text()
                             : std::string_view(reinterpret_cast<const char*>(words.data()),
                                                4 * words.size()));
  }
  return key;
}

std::optional<ProgramBinary> read_entry(const std::string& path, std::string_view identity) {
  std::string contents;
  try {
    contents = read_file(path);
  } catch (const Error&) {
    return std::nullopt;
  }
  const std::string_view body =
      std::string_view(contents).substr(std::min(contents.size(), digest("").size()));
  ProgramBinary binary;
  if (!contents.starts_with(digest(body)) || !body.starts_with(identity) ||
      body.size() < identity.size() + sizeof binary.format)
    return std::nullopt;
  body.copy(reinterpret_cast<char*>(&binary.format), sizeof binary.format, identity.size());
  binary.bytes = body.substr(identity.size() + sizeof binary.format);
  return binary;
}

void write_entry(const std::string& path, std::string_view identity, const ProgramBinary& binary) {
  const std::string body =
      concat(identity,
             std::string_view(reinterpret_cast<const char*>(&binary.format), sizeof binary.format),
             binary.bytes);
  const std::string draft = concat(path, '.', std::random_device()(), '-', next_stamp());
  try {
    write_file(draft, digest(body) + body);
    fs::rename(to_path(draft), to_path(path));
  } catch (const std::runtime_error& error) {
    std::error_code ignored;
    fs::remove(to_path(draft), ignored);
    warn(latest_site, concat("a program was not cached: ", error.what()));
  }
}

}  // namespace

std::shared_ptr<UploadedProgram> ProgramCache::obtain(Device& device,
                                                      std::span<const Shader> stages) {
  std::string key = key_of(stages);
  if (const auto found = by_key_.find(key); found != by_key_.end()) {
    entries_.splice(entries_.begin(), entries_, found->second);
    ++device.statistics.programs_reused;
    return entries_.front().program;
  }
  auto program = std::make_shared<UploadedProgram>();
  upload(device, stages, key, *program);
  locate_uniforms(stages, *program);
  entries_.push_front({std::move(key), program});
  by_key_.emplace(entries_.front().key, entries_.begin());
  trim();
  return program;
}

void ProgramCache::upload(Device& device, std::span<const Shader> stages, const std::string& key,
                          UploadedProgram& program) const {
  const target::Language language = target::capabilities_of(stages[0].target()).language;
  if (directory_.empty() || !device.has_binaries || language != target::Language::glsl) {
    (language == target::Language::arb ? upload_arb : compile_and_link)(device, stages, program);
    ++device.statistics.programs_compiled;
    return;
  }
  const std::string identity =
      concat(device.renderer, '\n', device.version, '\n', key.size(), '\n', key);
  const std::string path = path_in(directory_, digest(identity) + ".program");
  if (const std::optional<ProgramBinary> binary = read_entry(path, identity);
      binary && load_binary(device, *binary, program)) {
    ++device.statistics.programs_read_from_disk;
    return;
  }
  compile_and_link(device, stages, program);
  ++device.statistics.programs_compiled;
  write_entry(path, identity, get_binary(program));
}

void ProgramCache::trim() {
  std::size_t idle = 0;
  for (auto entry = entries_.begin(); entries_.size() > capacity_ && entry != entries_.end();) {
    if (entry->program.use_count() > 1 || ++idle <= capacity_) {
      ++entry;
    } else {
      by_key_.erase(entry->key);
      entry = entries_.erase(entry);
    }
  }
}

void ProgramCache::set_capacity(std::size_t programs) {
  capacity_ = programs;
  trim();
}

void ProgramCache::set_directory(const std::string& path) {
  std::error_code error;
  if (!path.empty()) fs::create_directories(to_path(path), error);
  if (error)
    throw Error(concat("cannot keep programs in ", in_quotes(path), ": ", error.message()));
  directory_ = path;
}

}  // namespace shale::gl::detail
