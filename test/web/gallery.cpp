// The gallery's page, and where its links lead.
#include "web/visit.hpp"

namespace shale::test {
namespace {

TEST(GalleryPage, LeadsToReportsListingsAndLivePagesOnAPhone) {
  const TemporaryFolder folder;
  const std::string out = folder / "the gallery";
  std::filesystem::create_directories(out + "/live");
  const std::string rings = SHALE_BIN_DIR "/example-rings";
  run_or_throw({rings, "--page", out + "/live/rings.html"});
  const std::string script = SHALE_SOURCE_DIR "/scripts/gallery";
  run_or_throw({script, SHALE_BIN_DIR, out, "rings", "blinn_phong"});

  Visit index(out + "/index.html");
  expect_no_sideways_scrolling(index);
  EXPECT_EQ(
      index.evaluate(
          "[...document.querySelectorAll('li a')].every(it => it.getClientRects().length == 1)"),
      true);
  const auto link = [&](const std::string& selector, const std::string& text) {
    return out + '/' +
           index
               .evaluate("[...document.querySelectorAll('" + selector +
                         "')].find(it => it.textContent.includes('" + text +
                         "')).getAttribute('href')")
               .get<std::string>();
  };
  EXPECT_EQ(link("figcaption a", "live"), out + "/live/rings.html?gallery");
  const std::string picture = link("figure > a", ""), source = link("figcaption a", "C++"),
                    shader = link("figcaption a", "shader"), pass = link("section a", "dead-code");

  EXPECT_EQ(Visit(picture).evaluate("document.title"), "lit/fragment, ARB - Shale");
  {
    Visit visit(pass.substr(0, pass.rfind('#')), WebApi::webgpu,
                '?' + pass.substr(pass.rfind('#')));
    EXPECT_THAT(visit.text_of("#heading"), testing::EndsWith("dead-code"));
    EXPECT_THAT(visit.text_of(".line.removed.shown"), testing::HasSubstr(" = "));
  }
  EXPECT_EQ(Visit(shader).text_of("ol li"), "!!ARBfp1.0\n");
  Visit listing(source);
  EXPECT_EQ(listing.evaluate("document.title"), "blinn_phong.cpp - Shale");
  EXPECT_EQ(listing.evaluate(
                "[...document.querySelectorAll('ol li')].map(it => it.textContent).join('')"),
            read_text(SHALE_SOURCE_DIR "/examples/gallery/blinn_phong.cpp"));
  expect_no_sideways_scrolling(listing);
}

}  // namespace
}  // namespace shale::test
