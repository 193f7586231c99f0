#include "runtime/gl/upload.hpp"

#include <charconv>
#include <numeric>

#include "runtime/gl/limits.hpp"

namespace shale::gl::detail {
namespace {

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

/// A driver may drop a SPIR-V uniform that has no effect, and give its location to a sampler.
std::set<GLint> locations_of_values(GLuint program) {
  static constexpr GLenum value_types[] = {
      GL_FLOAT,        GL_FLOAT_VEC2,        GL_FLOAT_VEC3,        GL_FLOAT_VEC4,
      GL_INT,          GL_INT_VEC2,          GL_INT_VEC3,          GL_INT_VEC4,
      GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4,
      GL_BOOL,         GL_BOOL_VEC2,         GL_BOOL_VEC3,         GL_BOOL_VEC4,
      GL_FLOAT_MAT2,   GL_FLOAT_MAT3,        GL_FLOAT_MAT4,        GL_FLOAT_MAT2x3,
      GL_FLOAT_MAT2x4, GL_FLOAT_MAT3x2,      GL_FLOAT_MAT3x4,      GL_FLOAT_MAT4x2,
      GL_FLOAT_MAT4x3};
  static constexpr GLenum properties[] = {GL_TYPE, GL_LOCATION};
  GLint count = 0;
  glGetProgramInterfaceiv(program, GL_UNIFORM, GL_ACTIVE_RESOURCES, &count);
  std::set<GLint> locations;
  for (GLuint i = 0; i < static_cast<GLuint>(count); ++i) {
    GLint values[2] = {};
    glGetProgramResourceiv(program, GL_UNIFORM, i, 2, properties, 2, nullptr, values);
    if (std::ranges::count(value_types, static_cast<GLenum>(values[0])) != 0)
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
  const auto place_block = [&](const std::string& block, int binding) {
    const GLuint index = has_names ? glGetUniformBlockIndex(name, block.c_str()) : GL_INVALID_INDEX;
    if (index != GL_INVALID_INDEX) glUniformBlockBinding(name, index, static_cast<GLuint>(binding));
  };
  if (const Layout::Block& block = stages[0].layout().block; block.declared)
    place_block(block.identifier, block.binding);
  for (const Shader& shader : stages) {
    for (const Layout::BlockEntry& entry : shader.layout().blocks)
      place_block(entry.block, entry.binding);
    for (const Layout::UniformEntry& entry : shader.layout().uniforms) {
      const GLint placed = is_spirv && !active.contains(entry.location) ? -1 : entry.location;
      program.uniforms.push_back(
          {has_names ? glGetUniformLocation(name, entry.identifier.c_str()) : placed});
    }
    if (!has_names || shader.layout().textures.empty()) continue;
    const Finally restore(
        [before = get_integer(GL_CURRENT_PROGRAM)] { glUseProgram(static_cast<GLuint>(before)); });
    glUseProgram(name);
    for (const Layout::TextureEntry& entry : shader.layout().textures) {
      std::vector<GLint> units(std::max(entry.array_size, 1U));
      std::iota(units.begin(), units.end(), entry.binding);
      glUniform1iv(glGetUniformLocation(name, entry.identifier.c_str()),
                   static_cast<GLsizei>(units.size()), units.data());
    }
  }
}

}  // namespace shale::gl::detail
