// Frame time beside hand-written GLSL, and the cost of a draw beside the raw GL calls.
#include <GL/glew.h>

#include <cmath>

#include "common/allocations.hpp"
#include "time/bench.hpp"

namespace shale::bench {
namespace {

constexpr int frame_size = 256;

constexpr const char* covering_shader = R"(#version 430
layout(location = 0) in vec2 corner;
layout(location = 0) out vec2 uv;
void main() { uv = corner; gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0); })";

/// Binds a framebuffer and a covering triangle, as an application with its own draw calls would.
struct Canvas {
  explicit Canvas(int size) : target(size, size), corners(std::vector<float>{0, 0, 2, 0, 0, 2}) {
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           gl::gl_name(target.colour()), 0);
    glViewport(0, 0, size, size);
    glBindBuffer(GL_ARRAY_BUFFER, corners.gl_name());
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
  }
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas() { glDeleteFramebuffers(1, &framebuffer); }

  gl::RenderTarget target;
  gl::Buffer<float> corners;
  GLuint framebuffer = 0;
};

GLuint hand_written(const Sample& sample) {
  const GLuint program = link_by_hand(
      {{GL_VERTEX_SHADER, covering_shader}, {GL_FRAGMENT_SHADER, "#version 430\n" + sample.glsl}});
  glUseProgram(program);
  for (const UniformInfo& uniform : sample.record().uniforms()) {
    std::vector<float> numbers;
    for (const double number : uniform.get()) numbers.push_back(static_cast<float>(number));
    const GLint location = glGetUniformLocation(program, uniform.name().c_str());
    const auto count = static_cast<GLsizei>(numbers.size() / uniform.type().components());
    if (uniform.type().is_matrix()) {
      glUniformMatrix4fv(location, count, GL_FALSE, numbers.data());
    } else {
      std::array{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv}[uniform.type().rows - 1U](
          location, count, numbers.data());
    }
  }
  return program;
}

/// A ratio means nothing unless both sides draw the same picture.
void check_picture(const Image& drawn, const Sample& sample) {
  const Image expected = gl::render(sample.record(), frame_size, frame_size, Target::glsl430);
  double error = 0;
  for (int i = 0; i < frame_size * frame_size; ++i)
    error += std::abs(drawn.data()[i][0] - expected.data()[i][0]);
  if (!(error < 0.001 * frame_size * frame_size))
    throw Error("the two versions of " + sample.name + " draw different pictures");
}

void add_frames(const Sample& sample) {
  add("frame/" + sample.name, 25, [=](const Comparison& comparison) {
    const gl::Pipeline pipeline(sample.record(), Target::glsl430);
    const GLuint program = hand_written(sample);
    const auto draw = [&](bool by_hand) {
      by_hand ? glUseProgram(program) : pipeline.bind();
      glDrawArrays(GL_TRIANGLES, 0, 3);
      glFinish();
    };
    for (const bool by_hand : {false, true}) {
      const Canvas canvas(frame_size);
      draw(by_hand);
      check_picture(canvas.target.read(), sample);
    }
    const Canvas canvas(frame_size);
    comparison.time(Clock::wall, {{"shale", [&] { draw(false); }}, {"hand", [&] { draw(true); }}});
    glDeleteProgram(program);
  });
}

void add_draws() {
  add("draw", 15, [](const Comparison& comparison) {
    Uniform<Float> level{"level"};
    const gl::Pipeline pipeline(fragment_shader([&](const Vec2& uv) { return Vec4(uv, level, 1); }),
                                Target::glsl430);
    const GLuint program = link_by_hand({{GL_VERTEX_SHADER, pipeline.vertex().text()},
                                         {GL_FRAGMENT_SHADER, pipeline.fragment().text()}});
    const GLint location = glGetUniformLocation(program, "level");
    const Canvas canvas(4);
    float number = 0;
    const auto raw = [&] {
      glUseProgram(program);
      glUniform1f(location, ++number);
      glDrawArrays(GL_TRIANGLES, 0, 3);
    };
    const auto shale = [&] {
      level = ++number;
      pipeline.bind();
      glDrawArrays(GL_TRIANGLES, 0, 3);
    };
    comparison.time(Clock::thread, {{"raw", raw}, {"shale", shale}});
    {
      const AllocationMeter meter;
      for (int i = 0; i < 1000; ++i) shale();
      comparison.record("allocations", static_cast<double>(meter.count));
    }
    glFinish();
    glDeleteProgram(program);
  });
  add_row("Set a uniform, bind and draw, over the raw calls",
          [] { return ratio("draw", "shale", "raw"); });
  add_limited_row("Allocations in doing so", 0, [] { return figure("draw", "allocations"); });
}

}  // namespace

const gl::Context& context() {
  static const gl::Context headless = gl::Context::headless();
  return headless;
}

unsigned link_by_hand(const std::vector<std::pair<unsigned, std::string>>& stages) {
  const GLuint program = glCreateProgram();
  for (const auto& [type, text] : stages) {
    const GLuint shader = glCreateShader(type);
    const char* source = text.c_str();
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint is_linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
  if (is_linked == GL_FALSE)
    throw Error("a hand-written shader does not link:\n" + stages.back().second);
  return program;
}

void add_driver_benchmarks() {
  for (const Sample& sample : real_shaders()) {
    add_frames(sample);
    add_row("Frame time over hand-written: " + sample.name,
            [=] { return ratio("frame/" + sample.name, "shale", "hand"); });
  }
  add_frames(uniform_heavy_shader());
  add_row("Frames heavy in uniform-only work, times faster",
          [] { return ratio("frame/uniform-heavy", "hand", "shale"); });
  add_draws();
}

}  // namespace shale::bench
