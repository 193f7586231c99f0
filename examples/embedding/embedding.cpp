// Shale inside an application that owns its window, context, framebuffer, vertex arrays and draw
// calls. Shale supplies one material; the backdrop is the application's own GLSL.
#include <GL/glew.h>
#include <GLFW/glfw3.h>

#include <cstddef>

#include "common/app.hpp"
#include "common/scene.hpp"

using namespace shale;

namespace {

struct Material {
  Uniform<Mat4> model{"model"}, view_projection{"view_projection"};
  Uniform<Vec3> eye{"eye"}, paint{"paint"};

  [[nodiscard]] Program vertex() const {
    const Program place = vertex_shader([&](Vec3 position, Vec3 normal) {
      const Vec4 world = model * Vec4(position, 1);
      return std::tuple{view_projection * world, Mat3(model) * normal, eye - world.xyz()};
    });
    return name_inputs(place, {"position", "normal"});
  }

  [[nodiscard]] Program fragment() const {
    return fragment_shader([&](Vec3 normal, Vec3 to_eye) {
      const Vec3 n = normalize(normal), v = normalize(to_eye), l = normalize(Vec3(-2, 3, 2));
      const Vec3 sky = mix(Vec3(0.03, 0.03, 0.05), Vec3(0.3, 0.36, 0.5), 0.5 + 0.5 * n.y());
      const Float rim = pow(1 - saturate(dot(n, v)), 4);
      const Float highlight = pow(saturate(dot(n, normalize(l + v))), 90);
      const Vec3 colour = paint * (0.5 * sky + 0.85 * saturate(dot(n, l))) + rim * sky + highlight;
      return Vec4(pow(colour, 1 / 2.2), 1);
    });
  }
};

GLuint backdrop_program() {
  const auto attach = [program = glCreateProgram()](GLenum stage, const char* source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    return program;
  };
  attach(GL_VERTEX_SHADER, R"(#version 330
    out vec2 p;
    void main() { p = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1; gl_Position = vec4(p, 0.99999, 1); })");
  const GLuint program = attach(GL_FRAGMENT_SHADER, R"(#version 330
    in vec2 p;
    out vec4 colour;
    void main() { colour = vec4(vec3(0.2, 0.22, 0.28) * exp(-0.6 * dot(p, p)), 1); })");
  glLinkProgram(program);
  return program;
}

/// Binds a vertex array for `geometry`, with its attributes where the layout wants them.
void upload(const example::Geometry& geometry, const Layout& layout) {
  GLuint array = 0, buffers[2] = {};
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  glGenBuffers(2, buffers);
  const auto fill = [](GLenum kind, GLuint buffer, const auto& elements) {
    glBindBuffer(kind, buffer);
    glBufferData(kind, static_cast<GLsizeiptr>(elements.size() * sizeof elements[0]),
                 elements.data(), GL_STATIC_DRAW);
  };
  fill(GL_ARRAY_BUFFER, buffers[0], geometry.vertices);
  fill(GL_ELEMENT_ARRAY_BUFFER, buffers[1], geometry.indices);
  for (const Layout::Variable& input : layout.inputs) {
    const std::size_t offset = input.name == "position" ? offsetof(example::Vertex, position)
                                                        : offsetof(example::Vertex, normal);
    const auto location = static_cast<GLuint>(input.location);
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, input.type.rows, GL_FLOAT, GL_FALSE, sizeof(example::Vertex),
                          reinterpret_cast<const void*>(offset));
  }
}

/// A hidden window's own pixels are undefined, so the frame goes to a framebuffer object.
void bind_new_framebuffer(int width, int height) {
  GLuint framebuffer = 0, storage[2] = {};
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glGenRenderbuffers(2, storage);
  const auto attach = [&](GLuint buffer, GLenum format, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
  };
  attach(storage[0], GL_RGBA8, GL_COLOR_ATTACHMENT0);
  attach(storage[1], GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
}

Image run(const example::App& app, GLFWwindow* window, int seconds) {
  const gl::Context context = gl::Context::current();
  Material material;
  const gl::Pipeline pipeline = app.pipeline("material", material.vertex(), material.fragment());
  const GLuint backdrop = backdrop_program();
  const example::Geometry knot = example::knot();
  upload(knot, pipeline.vertex().layout());
  glEnable(GL_DEPTH_TEST);

  const auto draw_frame = [&](int width, int height, float time) {
    glViewport(0, 0, width, height);
    glClear(GL_DEPTH_BUFFER_BIT);
    const example::Camera camera{.eye = {0, 0.8, 6.4}};
    material.eye = camera.eye;
    material.view_projection = camera.view_projection(app.aspect());
    const glm::vec3 paints[] = {{0.8, 0.1, 0.06}, {0.9, 0.55, 0.08}, {0.04, 0.35, 0.7}};
    for (int i = 0; i < 3; ++i) {
      const auto side = static_cast<float>(i - 1);
      material.model = example::placed({2 * side, 0, 0}, 0.95F, 40 * (time - side));
      material.paint = paints[i];
      pipeline.bind();  // uploads the two uniforms that changed
      glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(knot.indices.size()), GL_UNSIGNED_INT,
                     nullptr);
    }
    pipeline.unbind();
    glUseProgram(backdrop);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  };

  glfwSetTime(0);
  while (glfwGetTime() < seconds && glfwWindowShouldClose(window) == 0) {
    int width = 0, height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    draw_frame(width, height, static_cast<float>(glfwGetTime()));
    glfwSwapBuffers(window);
    glfwPollEvents();
  }

  Image picture(app.width(), app.height());
  bind_new_framebuffer(app.width(), app.height());
  draw_frame(app.width(), app.height(), 0);
  glReadPixels(0, 0, app.width(), app.height(), GL_RGBA, GL_FLOAT, picture.data());
  if (const GLenum error = glGetError()) throw Error("OpenGL error " + std::to_string(error));
  return picture;
}

[[noreturn]] void fail_to_open() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  throw Error(std::string("cannot open a window (with no display, use xvfb-run): ") +
              (reason != nullptr ? reason : "no reason given"));
}

}  // namespace

int main(int argc, char** argv) {
  example::App app("embedding", "Uses Shale inside an application that owns its window and draws.",
                   example::Kind::own_context);
  int seconds = 0;
  app.add_flag("--seconds", seconds, 0, 3600, "Show the window and animate for this long first");
  // There is no glfwTerminate: it unloads the driver, whose own allocations then look like leaks.
  return app.run(argc, argv, [&] {
    if (glfwInit() == 0) fail_to_open();
    glfwWindowHint(GLFW_VISIBLE, seconds > 0 ? GLFW_TRUE : GLFW_FALSE);
    GLFWwindow* window = glfwCreateWindow(app.width(), app.height(), "Shale", nullptr, nullptr);
    if (window == nullptr) fail_to_open();
    glfwMakeContextCurrent(window);
    glewInit();
    if (!GLEW_VERSION_3_3) throw Error("this example needs OpenGL 3.3");
    return run(app, window, seconds);
  });
}
