// Exports kernels as a page, which needs WebGPU.
#include "web/galaxy.hpp"

#include "web/command.hpp"

int main(int argc, char** argv) {
  int stars = 4096;
  return example::export_page(
      argc, argv, "Two galaxies collide. A kernel pulls every star towards every other.",
      {.output = "galaxy.html", .title = "Galaxies", .width = 960, .height = 600},
      {{"--stars", "How many stars", &stars, 4, 32'768}},
      [&](example::Page& page, example::Size size) {
        galaxy::Encounter encounter(stars, size.width, size.height);
        page.add_buffer<std::uint32_t>(encounter.light());
        encounter.advance([&](const auto&... step) { page.run(step...); });
        page.show(page.pass("develop", encounter.develop(), size));
      });
}
