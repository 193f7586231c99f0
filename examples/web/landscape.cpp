// Exports one shader as a page.
#include "web/landscape.hpp"

#include "web/command.hpp"

int main(int argc, char** argv) {
  return example::export_page(
      argc, argv, "Ridges of noise that recede into haze, in one fragment shader.",
      {.output = "landscape.html", .title = "Ridges at dusk", .width = 960, .height = 480}, {},
      [](example::Page& page, example::Size size) {
        page.show(page.pass("landscape", landscape::shader(size.aspect()), size));
      });
}
