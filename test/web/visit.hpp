// A live page in Chromium, used as its reader would use it. All visits share one browser.
#pragma once

#include "runners/browser.hpp"

namespace shale::test {

enum class WebApi : std::uint8_t { webgpu, webgl2 };

class Visit {
 public:
  explicit Visit(const std::string& file) : Visit(file, WebApi::webgpu) {}
  /// For `webgl2`, the page is in a browser that has no WebGPU. The window is 360 pixels wide.
  Visit(const std::string& file, WebApi api, const std::string& query = {});
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  /// The test fails if anything has reached the console.
  ~Visit();

  nlohmann::json evaluate(const std::string& script);
  // These wait until the page has nothing more to draw.
  std::string text_of(const std::string& selector);
  Image picture();

  /// Until a page has been drawn, the mouse cannot find what has only just come into view.
  void await_drawing();
  void resize(int width, int height);
  /// Leaves for another page, and comes back as the Back button does.
  void leave_and_go_back();
  /// Presses the mouse at the middle of an element, moves it, and lets go.
  void drag(const std::string& selector, int right, int down);
  void type(const std::string& text);
  void set_slider(const std::string& name, double value);
  void click(const std::string& selector);
  /// By its name in the DOM, and its number on Windows.
  void press(const std::string& key, int code);

 private:
  void settle();

  Browser& browser_;
};

/// For the programs that make pages.
void run_or_throw(const std::vector<std::string>& command);
void expect_no_sideways_scrolling(Visit& visit);

}  // namespace shale::test
