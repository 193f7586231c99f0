#include "runtime/gl/upload.hpp"

#include <charconv>

namespace shale::gl::detail {
namespace {

/// Deeper than this, Mesa's software driver gives wrong results without a word.
constexpr std::uint32_t llvmpipe_nesting_limit = 78;

template <class Get, class GetLog>
std::string log_of(GLuint object, Get get, GetLog get_log) {
  GLint length = 0;
  get(object, GL_INFO_LOG_LENGTH, &length);
  std::string log(static_cast<std::size_t>(length), '\0');
  get_log(object, length, &length, log.data());
  log.resize(static_cast<std::size_t>(length));
  return log;
}

std::string quote_line(std::string_view text, std::size_t number) {
  for (std::size_t skipped = 1; skipped < number && !text.empty(); ++skipped)
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  return concat("\n  Line ", number, " of the shader: ", text.substr(0, text.find('\n')));
}

/// Drivers write "0:12(5): error" or "0(12) : error". Warnings may come first.
std::string offending_line(const std::string& text, std::string_view log) {
  const std::size_t error = std::min(log.find("error"), log.find("ERROR"));
  if (error == std::string_view::npos) return {};
  log.remove_prefix(log.rfind('\n', error) + 1);
  const std::size_t start = std::min(log.find("0:"), log.find("0("));
  std::size_t number = 0;
  if (start != std::string_view::npos)
    std::from_chars(log.data() + start + 2, log.data() + log.size(), number);
  return number == 0 ? "" : quote_line(text, number);
}

void check_compiled(GLuint shader, const std::string& text) {
  GLint is_compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
  if (is_compiled == GL_TRUE) return;
  const std::string log = log_of(shader, glGetShaderiv, glGetShaderInfoLog);
  glDeleteShader(shader);
  throw Error(concat("the driver refused a shader:\n", log, offending_line(text, log)));
}

GLuint compile_words(GLenum stage, const std::vector<std::uint32_t>& words) {
  const GLuint shader = glCreateShader(stage);
  glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V_ARB, words.data(),
                 static_cast<GLsizei>(4 * words.size()));
  glSpecializeShaderARB(shader, "main", 0, nullptr, nullptr);
  check_compiled(shader, "");
  return shader;
}

bool is_linked(GLuint program) {
  GLint status = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &status);
  return status == GL_TRUE;
}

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

struct StageLimits {
  GLenum uniform_components, textures, buffers;
};
constexpr StageLimits vertex_limits{GL_MAX_VERTEX_UNIFORM_COMPONENTS,
                                    GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS,
                                    GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS};
constexpr StageLimits fragment_limits{GL_MAX_FRAGMENT_UNIFORM_COMPONENTS,
                                      GL_MAX_TEXTURE_IMAGE_UNITS,
                                      GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS};
constexpr StageLimits compute_limits{GL_MAX_COMPUTE_UNIFORM_COMPONENTS,
                                     GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS,
                                     GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS};

/// A driver need not check SPIR-V against its limits, and Mesa takes minutes over too many
/// uniforms.
void check_limits(const Device& device, const Shader& shader) {
  const Layout& layout = shader.layout();
  const auto check = [&](std::size_t used, GLint limit, const char* what) {
    if (used > static_cast<std::size_t>(limit))
      throw Error(concat("this shader needs ", used, ' ', what, ", and the limit on ",
                         device.renderer, " is ", limit));
  };
  if (device.renderer.starts_with("llvmpipe")) {
    const shale::detail::Nesting nesting = nesting_of(shader);
    check(nesting.surely, llvmpipe_nesting_limit, "levels of nested control flow");
    if (nesting.at_most > llvmpipe_nesting_limit) {
      warn(shale::detail::latest_site,
           concat(
               "llvmpipe may give wrong results for this shader. It nests what follows each early "
               "return, break or continue, which makes ",
               nesting.at_most, " levels, and it handles about ", llvmpipe_nesting_limit, '.'));
    }
  }
  const StageLimits& limits = layout.stage == Stage::vertex     ? vertex_limits
                              : layout.stage == Stage::fragment ? fragment_limits
                                                                : compute_limits;
  const auto check_binding = [&](int binding, GLenum limit, const char* what) {
    check(static_cast<std::size_t>(binding) + 1, get_integer(limit), what);
  };
  if (layout.block.declared) {
    check(layout.block.size, get_integer(GL_MAX_UNIFORM_BLOCK_SIZE), "bytes in its uniform block");
    check_binding(layout.block.binding, GL_MAX_UNIFORM_BUFFER_BINDINGS, "uniform buffer bindings");
  } else {
    std::size_t components = 0;
    for (const Layout::UniformEntry& uniform : layout.uniforms)
      components += uniform.source.shale_data()->bits.size();
    check(components, get_integer(limits.uniform_components), "uniform components");
  }
  // A stage has a limit on how many it uses, and the context one on where they are bound.
  std::size_t images = 0;
  for (const Layout::TextureEntry& texture : layout.textures) {
    images += texture.storage ? 1 : 0;
    texture.storage
        ? check_binding(texture.binding, GL_MAX_IMAGE_UNITS, "image units")
        : check_binding(texture.binding, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, "texture units");
  }
  check(layout.textures.size() - images, get_integer(limits.textures), "textures");
  if (images > 0) check(images, get_integer(GL_MAX_COMPUTE_IMAGE_UNIFORMS), "images");
  if (!layout.buffers.empty()) check(layout.buffers.size(), get_integer(limits.buffers), "buffers");
  for (const Layout::BufferEntry& buffer : layout.buffers)
    check_binding(buffer.binding, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, "buffer bindings");
  for (const Layout::Variable& input : layout.inputs) {
    const bool is_vertex = layout.stage == Stage::vertex;
    check(static_cast<std::size_t>(input.location) + input.type.columns,
          is_vertex
              ? get_integer(GL_MAX_VERTEX_ATTRIBS)
              : get_integer(GL_MAX_FRAGMENT_INPUT_COMPONENTS) / (shader.words().empty() ? 1 : 4),
          "input locations");
  }
}

/// A driver may drop a SPIR-V uniform that has no effect, and give its location to a sampler.
std::set<GLint> locations_of_values(GLuint program) {
  static constexpr GLenum opaque_types[] = {
      GL_SAMPLER_1D,        GL_SAMPLER_2D,        GL_SAMPLER_3D,          GL_SAMPLER_CUBE,
      GL_SAMPLER_1D_SHADOW, GL_SAMPLER_2D_SHADOW, GL_SAMPLER_CUBE_SHADOW, GL_IMAGE_2D};
  static constexpr GLenum properties[] = {GL_TYPE, GL_LOCATION};
  GLint count = 0;
  glGetProgramInterfaceiv(program, GL_UNIFORM, GL_ACTIVE_RESOURCES, &count);
  std::set<GLint> locations;
  for (GLuint i = 0; i < static_cast<GLuint>(count); ++i) {
    GLint values[2] = {};
    glGetProgramResourceiv(program, GL_UNIFORM, i, 2, properties, 2, nullptr, values);
    if (std::ranges::count(opaque_types, static_cast<GLenum>(values[0])) == 0)
      locations.insert(values[1]);
  }
  return locations;
}

}  // namespace

GLuint compile_text(GLenum stage, const std::string& text) {
  const GLuint shader = glCreateShader(stage);
  const char* source = text.c_str();
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  check_compiled(shader, text);
  return shader;
}

void load_arb_text(GLenum stage, const std::string& text) {
  glProgramStringARB(stage, GL_PROGRAM_FORMAT_ASCII_ARB, static_cast<GLsizei>(text.size()),
                     text.data());
  const GLint position = get_integer(GL_PROGRAM_ERROR_POSITION_ARB);
  if (position < 0) return;
  glGetError();
  const std::string_view log =
      reinterpret_cast<const char*>(glGetString(GL_PROGRAM_ERROR_STRING_ARB));
  // Mesa's position falls short of the error, but its log begins with the right line.
  auto line = static_cast<std::size_t>(
                  std::ranges::count(text.substr(0, static_cast<std::size_t>(position)), '\n')) +
              1;
  if (log.starts_with("line ")) std::from_chars(log.data() + 5, log.data() + log.size(), line);
  throw Error(concat("the driver refused an ARB program: ", log, quote_line(text, line)));
}

void upload_arb(Device& device, std::span<const Shader> stages, UploadedProgram& program) {
  for (const Shader& shader : stages) {
    const bool is_vertex = shader.layout().stage == Stage::vertex;
    const GLenum stage = is_vertex ? GL_VERTEX_PROGRAM_ARB : GL_FRAGMENT_PROGRAM_ARB;
    check_arb_limits(stage, shader.layout());
    GLint before = 0;
    glGetProgramivARB(stage, GL_PROGRAM_BINDING_ARB, &before);
    const Finally restore([&] { glBindProgramARB(stage, static_cast<GLuint>(before)); });
    glBindProgramARB(stage, (is_vertex ? program.object : program.arb_fragment)
                                .emplace(device, ObjectKind::arb_program)
                                .name());
    load_arb_text(stage, shader.text());
  }
}

void compile_and_link(Device& device, std::span<const Shader> stages, UploadedProgram& program) {
  const GLuint name = program.object.emplace(device, ObjectKind::program).name();
  for (const Shader& shader : stages) {
    check_limits(device, shader);
    const Layout& layout = shader.layout();
    const GLenum stage = layout.stage == Stage::vertex     ? GL_VERTEX_SHADER
                         : layout.stage == Stage::fragment ? GL_FRAGMENT_SHADER
                                                           : GL_COMPUTE_SHADER;
    const GLuint object = shader.words().empty() ? compile_text(stage, shader.text())
                                                 : compile_words(stage, shader.words());
    glAttachShader(name, object);
    glDeleteShader(object);  // it goes with the program
    if (target::capabilities_of(shader.target()).locations || layout.stage != Stage::vertex)
      continue;
    for (const Layout::Variable& input : layout.inputs)
      glBindAttribLocation(name, static_cast<GLuint>(input.location), input.identifier.c_str());
  }
  if (device.has_binaries) glProgramParameteri(name, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
  glLinkProgram(name);
  if (!is_linked(name))
    throw Error(concat("the driver refused to link a program:\n",
                       log_of(name, glGetProgramiv, glGetProgramInfoLog)));
}

bool load_binary(Device& device, const ProgramBinary& binary, UploadedProgram& program) {
  std::vector<GLint> formats(static_cast<std::size_t>(get_integer(GL_NUM_PROGRAM_BINARY_FORMATS)));
  glGetIntegerv(GL_PROGRAM_BINARY_FORMATS, formats.data());
  if (std::ranges::count(formats, static_cast<GLint>(binary.format)) == 0) return false;
  const GLuint name = program.object.emplace(device, ObjectKind::program).name();
  glProgramBinary(name, binary.format, binary.bytes.data(),
                  static_cast<GLsizei>(binary.bytes.size()));
  return is_linked(name);
}

ProgramBinary get_binary(const UploadedProgram& program) {
  GLint length = 0;
  glGetProgramiv(program.object->name(), GL_PROGRAM_BINARY_LENGTH, &length);
  ProgramBinary binary{0, std::string(static_cast<std::size_t>(length), '\0')};
  glGetProgramBinary(program.object->name(), length, nullptr, &binary.format, binary.bytes.data());
  return binary;
}

void locate_uniforms(std::span<const Shader> stages, UploadedProgram& program) {
  const target::Capabilities& has = target::capabilities_of(stages[0].target());
  const bool has_names = has.language == target::Language::glsl;
  const GLuint name = program.object->name();
  const bool is_spirv = has.language == target::Language::spirv;
  const std::set<GLint> active = is_spirv ? locations_of_values(name) : std::set<GLint>();
  if (const Layout::Block& block = stages[0].layout().block; block.declared && has_names) {
    const GLuint index = glGetUniformBlockIndex(name, block.identifier.c_str());
    if (index != GL_INVALID_INDEX)
      glUniformBlockBinding(name, index, static_cast<GLuint>(block.binding));
  }
  for (const Shader& shader : stages) {
    for (const Layout::UniformEntry& entry : shader.layout().uniforms) {
      const GLint placed = is_spirv && !active.contains(entry.location) ? -1 : entry.location;
      program.uniforms.push_back(
          {has_names ? glGetUniformLocation(name, entry.identifier.c_str()) : placed});
    }
    if (!has_names || shader.layout().textures.empty()) continue;
    const Finally restore(
        [before = get_integer(GL_CURRENT_PROGRAM)] { glUseProgram(static_cast<GLuint>(before)); });
    glUseProgram(name);
    for (const Layout::TextureEntry& entry : shader.layout().textures)
      glUniform1i(glGetUniformLocation(name, entry.identifier.c_str()), entry.binding);
  }
}

}  // namespace shale::gl::detail
