// The resources of some stages, described in WebGPU's terms for webgpu.js.
#pragma once

#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <span>

#include "runners/runner.hpp"

namespace shale::test::webgpu {

/// Data crosses to the page as hexadecimal text, since JSON has no NaN or infinity.
std::string to_hex(std::span<const std::byte> bytes);
template <class T>
std::string to_hex(const std::vector<T>& data) {
  return to_hex(std::as_bytes(std::span(data)));
}
std::vector<std::byte> from_hex(const nlohmann::json& text);

class Bindings {
 public:
  /// `arguments` are a kernel's.
  explicit Bindings(std::vector<LaunchArgument> arguments = {})
      : arguments_(std::move(arguments)) {}

  void add(const Layout& stage);
  /// Gives the job its `resources`, and the `entries` that bind them.
  void describe(nlohmann::json& job) const;
  /// Takes the contents of the resources that were written, from the page's answer.
  void read_back(const nlohmann::json& answer) const;

 private:
  using Receiver = std::function<void(std::span<const std::byte>)>;
  /// What a resource copies on the host: an address, and a storage image's level or else -1.
  using Origin = std::pair<const void*, int>;

  std::size_t add_resource(nlohmann::json description);
  std::size_t resource_for(Origin origin, const std::function<nlohmann::json()>& describe);
  void bind(int set, int binding, std::size_t resource, nlohmann::json layout);

  void add_uniforms(int set, int binding, const std::vector<std::byte>& bytes);
  void add_storage(int set, int binding, Origin origin, std::span<const std::byte> bytes,
                   std::size_t stride, Receiver if_written);
  void add_sampler(int set, int binding, const Sampler& sampler, bool compares);
  void add_texture(const Layout::TextureEntry& entry);
  void add_image(const Layout::TextureEntry& entry);
  void add_buffer(const Layout::BufferEntry& entry);
  void add_buffer(const Layout::StorageEntry& entry);

  std::vector<LaunchArgument> arguments_;
  Stage stage_ = Stage::none;
  nlohmann::json resources_ = nlohmann::json::array();
  std::map<Origin, std::size_t> origins_;
  std::map<std::size_t, Receiver> receivers_;
  /// By set and binding.
  std::map<std::pair<int, int>, nlohmann::json> entries_;
};

}  // namespace shale::test::webgpu
