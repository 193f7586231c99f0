// Exports passes and kernels as one HTML file, which runs them on WebGPU or WebGL 2. The page has a
// slider for each uniform with a range. Other uniforms keep the values that they had at each step.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "common/size.hpp"
#include "shale/resources.hpp"
#include "shale/shale.hpp"

namespace example {

class Page {
 public:
  Page(const std::string& title, const std::string& description, Size size);
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  ~Page();

  // These give textures that stand for the page's own, for later passes to read. They are blank
  // on the host.

  /// Draws a full-screen pass.
  shale::Texture2D pass(const std::string& name, const shale::Program& fragment, Size size);
  /// Adds up `count` draws, one in each frame. `prepare` sets the uniforms for each, from 0.
  shale::Texture2D accumulate(const std::string& name, const shale::Program& fragment, int count,
                              const std::function<void(int)>& prepare);

  /// Makes six passes draw the faces of a cube instead, which `cube` then stands for.
  void join(const std::vector<shale::Texture2D>& faces, const shale::TextureCube& cube);
  /// Puts the result of a pass on the canvas.
  void show(const shale::Texture2D& picture, Corner corner = {0, 0});

  /// Gives the page a copy of a buffer that its steps use. `Plain` is as for `StorageBuffer::read`.
  template <class Plain, class T>
  void add_buffer(const shale::StorageBuffer<T>& buffer) {
    const std::vector<Plain> elements = buffer.template read<Plain>();
    add_buffer(buffer.shale_data().get(), std::as_bytes(std::span(elements)));
  }

  /// Runs a kernel in every frame, without end; the page then needs WebGPU. As for `cpu::run`, pass
  /// a vector for each `Ptr`. A vector is one buffer in all the steps that are given it.
  template <class... Elements>
  void run(const std::string& name, const shale::Program& kernel, shale::Extent extent,
           const std::vector<Elements>&... buffers) {
    dispatch(name, kernel, extent, {std::as_bytes(std::span(buffers))...});
  }

  void save(const std::string& path) const;

 private:
  void add_buffer(const void* owner, std::span<const std::byte> bytes);
  void dispatch(const std::string& name, const shale::Program& kernel, shale::Extent extent,
                const std::vector<std::span<const std::byte>>& buffers);

  class Script;
  std::unique_ptr<Script> script_;
};

}  // namespace example
