#include "runtime/gl/limits.hpp"

namespace shale::gl::detail {
namespace {

/// Deeper than this, Mesa's software driver gives wrong results without a word.
constexpr std::uint32_t llvmpipe_nesting_limit = 78;

struct StageLimits {
  GLenum uniform_components, textures, buffers, blocks, images;
};

StageLimits limits_of(Stage stage) {
  if (stage == Stage::vertex) {
    return {GL_MAX_VERTEX_UNIFORM_COMPONENTS, GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS,
            GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS, GL_MAX_VERTEX_UNIFORM_BLOCKS,
            GL_MAX_VERTEX_IMAGE_UNIFORMS};
  }
  if (stage == Stage::fragment) {
    return {GL_MAX_FRAGMENT_UNIFORM_COMPONENTS, GL_MAX_TEXTURE_IMAGE_UNITS,
            GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS, GL_MAX_FRAGMENT_UNIFORM_BLOCKS,
            GL_MAX_FRAGMENT_IMAGE_UNIFORMS};
  }
  return {GL_MAX_COMPUTE_UNIFORM_COMPONENTS, GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS,
          GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, GL_MAX_COMPUTE_UNIFORM_BLOCKS,
          GL_MAX_COMPUTE_IMAGE_UNIFORMS};
}

/// A stage has a limit on how many of a resource it uses, and the context one on where they are
/// bound.
class LimitChecker {
 public:
  LimitChecker(const Device& device, const Shader& shader)
      : device_(device),
        shader_(shader),
        layout_(shader.layout()),
        limits_(limits_of(layout_.stage)) {}

  void check_nesting() const {
    if (!device_.renderer.starts_with("llvmpipe")) return;
    const Nesting nesting = nesting_of(shader_);
    check_against(nesting.surely, llvmpipe_nesting_limit, "levels of nested control flow");
    if (nesting.at_most <= llvmpipe_nesting_limit) return;
    warn(latest_site,
         concat("llvmpipe may give wrong results for this shader. It nests what follows each early "
                "return, break or continue, which makes ",
                nesting.at_most, " levels, and it handles about ", llvmpipe_nesting_limit, '.'));
  }

  void check_uniforms() const {
    if (layout_.block.declared) {
      check(layout_.block.size, GL_MAX_UNIFORM_BLOCK_SIZE, "bytes in its uniform block");
      check(end_of(layout_.block.binding), GL_MAX_UNIFORM_BUFFER_BINDINGS,
            "uniform buffer bindings");
    } else {
      std::size_t components = 0;
      for (const Layout::UniformEntry& uniform : layout_.uniforms)
        components += uniform.source.shale_data()->bits.size();
      check(components, limits_.uniform_components, "uniform components");
    }
    for (const Layout::BlockEntry& block : layout_.blocks) {
      check(block.size, GL_MAX_UNIFORM_BLOCK_SIZE, "bytes in a uniform block", block.name);
      check(end_of(block.binding), GL_MAX_UNIFORM_BUFFER_BINDINGS, "uniform buffer bindings",
            block.name);
    }
    check(layout_.blocks.size() + (layout_.block.declared ? 1 : 0), limits_.blocks,
          "uniform blocks");
  }

  void check_textures() const {
    std::size_t textures = 0;
    std::size_t images = 0;
    for (const Layout::TextureEntry& texture : layout_.textures) {
      const unsigned count = std::max(texture.array_size, 1U);
      (texture.storage ? images : textures) += count;
      check(end_of(texture.binding, count),
            texture.storage ? GL_MAX_IMAGE_UNITS : GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS,
            texture.storage ? "image units" : "texture units", texture.name);
    }
    check(textures, limits_.textures, "textures");
    check(images, limits_.images, "images");
  }

  void check_buffers() const {
    check(layout_.buffers.size() + layout_.storage_buffers.size(), limits_.buffers, "buffers");
    for (const Layout::BufferEntry& buffer : layout_.buffers)
      check(end_of(buffer.binding), GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, "buffer bindings",
            buffer.name);
    for (const Layout::StorageEntry& buffer : layout_.storage_buffers)
      check(end_of(buffer.binding), GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, "buffer bindings",
            buffer.name);
  }

  void check_inputs() const {
    for (const Layout::Variable& input : layout_.inputs) {
      check_against(end_of(input.location, input.type.columns),
                    layout_.stage == Stage::vertex ? get_integer(GL_MAX_VERTEX_ATTRIBS)
                                                   : get_integer(GL_MAX_FRAGMENT_INPUT_COMPONENTS) /
                                                         (shader_.words().empty() ? 1 : 4),
                    "input locations");
    }
  }

 private:
  static std::size_t end_of(int first, unsigned count = 1) {
    return static_cast<std::size_t>(first) + count;
  }

  /// A context may not know a limit on something that the shader does not use.
  void check(std::size_t used, GLenum limit, const char* what,
             std::string_view resource = {}) const {
    if (used > 0) check_against(used, get_integer(limit), what, resource);
  }

  void check_against(std::size_t used, GLint limit, const char* what,
                     std::string_view resource = {}) const {
    if (used <= static_cast<std::size_t>(limit)) return;
    throw Error(concat("this shader needs ", used, ' ', what,
                       resource.empty() ? "" : " for " + in_quotes(resource), ", and the limit on ",
                       device_.renderer, " is ", limit));
  }

  const Device& device_;
  const Shader& shader_;
  const Layout& layout_;
  StageLimits limits_;
};

}  // namespace

void check_arb_limits(GLenum stage, const Layout& layout) {
  const auto check = [&](int used, GLenum query, const char* what) {
    GLint limit = 0;
    glGetProgramivARB(stage, query, &limit);
    if (used <= limit) return;
    throw Error(concat("this ARB ", stage == GL_VERTEX_PROGRAM_ARB ? "vertex" : "fragment",
                       " program needs ", used, ' ', what, ", and the driver's limit is ", limit,
                       ".\n  Simplify it, or use a GLSL target."));
  };
  check(layout.arb.instructions, GL_MAX_PROGRAM_INSTRUCTIONS_ARB, "instructions");
  check(layout.arb.temporaries, GL_MAX_PROGRAM_TEMPORARIES_ARB, "temporaries");
  check(layout.arb.parameters, GL_MAX_PROGRAM_PARAMETERS_ARB, "parameters");
  if (stage == GL_VERTEX_PROGRAM_ARB) return;
  check(layout.arb.texture_instructions, GL_MAX_PROGRAM_TEX_INSTRUCTIONS_ARB,
        "texture instructions");
  check(layout.arb.indirections, GL_MAX_PROGRAM_TEX_INDIRECTIONS_ARB, "texture indirections");
}

void check_limits(const Device& device, const Shader& shader) {
  for (const std::string& extension : shader.layout().extensions)
    device.require(extension, "this shader");
  for (const std::string& version : shader.layout().features)
    device.require(version, "this shader");
  const LimitChecker checker(device, shader);
  checker.check_nesting();
  checker.check_uniforms();
  checker.check_textures();
  checker.check_buffers();
  checker.check_inputs();
}

}  // namespace shale::gl::detail
