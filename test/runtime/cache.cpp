// The cache of uploaded programs, in memory and on disk.
#include <GL/glew.h>

#include <future>

#include "support/common.hpp"

namespace shale::test {
namespace {

/// Draws the programs `first` to `last`, each of its own red, in a new context. Returns how many
/// the driver compiled.
std::uint64_t compilations(const std::string& folder, int first, int last) {
  const gl::Context context = gl::Context::headless();
  context.set_cache_directory(folder);
  for (int red = first; red <= last; ++red)
    EXPECT_EQ(gl::render(fragment_shader([=] { return Vec4(red); }), 1, 1).at(0, 0)[0], red);
  return context.statistics().programs_compiled;
}

TEST(Cache, EqualProgramsShareAnUploadButNotTheirUniforms) {
  const gl::Context context = gl::Context::headless();
  const auto make = [](float red) {
    return gl::Pipeline(fragment_shader([&] { return Vec4(Uniform<Float>{"red", red}); }));
  };
  const gl::Pipeline pipelines[] = {make(1), make(2)};
  EXPECT_EQ(context.statistics().programs_compiled, 1);
  const gl::RenderTarget result(1, 1);
  for (const int which : {0, 1, 0}) {
    pipelines[which].draw(result);
    EXPECT_EQ(result.read().at(0, 0)[0], which + 1);
  }
}

TEST(Cache, DamagedEntriesOnDiskAreRebuilt) {
  const TemporaryFolder folder;
  EXPECT_EQ(compilations(folder.path(), 1, 1), 1);
  EXPECT_EQ(compilations(folder.path(), 1, 1), 0);
  const std::string path = std::filesystem::directory_iterator(folder.path())->path();
  const std::string whole = read_text(path);
  std::filesystem::remove(path);
  EXPECT_EQ(compilations(folder.path(), 2, 2), 1);
  const std::string foreign = read_text(std::filesystem::directory_iterator(folder.path())->path());
  for (const std::string& damaged : {whole.substr(0, whole.size() / 2), std::string(),
                                     whole.substr(0, whole.size() - 1) + "?", foreign}) {
    write_text(path, damaged);
    EXPECT_EQ(compilations(folder.path(), 1, 1), 1);
  }
  EXPECT_EQ(compilations(folder.path(), 1, 1), 0);
}

TEST(Cache, TwoProcessesShareAFolder) {
  constexpr int count = 20;
  constexpr const char* variable = "SHALE_TEST_SHARED_CACHE";
  if (const char* shared = std::getenv(variable)) {
    EXPECT_LE(compilations(shared, 1, count), count);
    return;
  }
  const TemporaryFolder folder;
  const ScopedVariable tell_children(variable, folder.path());
  const auto child = [] {
    return run_command({SHALE_BIN_DIR "/test-runtime", "--gtest_filter=Cache.TwoProcesses*"});
  };
  std::future<Outcome> first = std::async(std::launch::async, child);
  for (const Outcome& outcome : {child(), first.get()}) {
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    EXPECT_THAT(outcome.output, testing::Not(testing::HasSubstr("not cached")));
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), count);
  EXPECT_EQ(compilations(folder.path(), 1, count), 0);
}

TEST(Cache, TenThousandObjectsLeaveNothingBehind) {
  const gl::Context context = gl::Context::headless();
  context.set_cache_capacity(2);
  for (int i = 0; i < 10'000; ++i) {
    const Texture2D map{"map", Image(1, 1)};
    const gl::Buffer<float> buffer(4);
    gl::Pipeline(fragment_shader([&](const Vec2& uv) {
      return texture(map, uv) * (i / 1000);
    })).bind();
  }
  glUseProgram(0);
  EXPECT_EQ(context.statistics().programs_compiled, 10);
  EXPECT_LE(context.statistics().live_objects, 3);
  int known_to_the_driver = 0;
  for (GLuint name = 1; name < 30'000; ++name)
    known_to_the_driver +=
        glIsBuffer(name) + glIsTexture(name) + glIsProgram(name) + glIsShader(name);
  EXPECT_LE(known_to_the_driver, 3 * 3);  // a program and its two shaders
}

}  // namespace
}  // namespace shale::test
