#include "web/visit.hpp"

namespace shale::test {
namespace {

Browser& shared_browser() {
  static Browser browser("chromium");
  return browser;
}

std::string element(const std::string& selector) {
  return "document.querySelector(" + nlohmann::json(selector).dump() + ")";
}

}  // namespace

Visit::Visit(const std::string& file, WebApi api, const std::string& query)
    : browser_(shared_browser()) {
  resize(360, 640);
  browser_.command("Page.enable");
  const nlohmann::json script =
      browser_.command("Page.addScriptToEvaluateOnNewDocument",
                       {{"source", api == WebApi::webgl2 ? "delete Navigator.prototype.gpu" : ""}});
  browser_.open(file, query);
  browser_.command("Page.removeScriptToEvaluateOnNewDocument", script);
}

Visit::~Visit() { EXPECT_THAT(browser_.take_console(), testing::IsEmpty()); }

nlohmann::json Visit::evaluate(const std::string& script) { return browser_.evaluate(script); }

void Visit::settle() {
  evaluate(R"((async () => {
    while (document.querySelector("[aria-busy=true]")) await new Promise(go => setTimeout(go, 10));
  })())");
}

std::string Visit::text_of(const std::string& selector) {
  settle();
  return evaluate(element(selector) + ".textContent");
}

Image Visit::picture() {
  EXPECT_EQ(text_of("#problem"), "");
  const nlohmann::json canvas = evaluate(R"((() => {
    const canvas = document.querySelector("canvas"), {width, height} = canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d", {willReadFrequently: true});
    copy.drawImage(canvas, 0, 0);
    return {width, height, bytes: Array.from(copy.getImageData(0, 0, width, height).data)};
  })())");
  Image image(canvas.at("width").get<int>(), canvas.at("height").get<int>());
  auto byte = canvas.at("bytes").begin();
  for (int y = image.height() - 1; y >= 0; --y) {
    for (int x = 0; x < image.width(); ++x) {
      for (float& channel : image.at(x, y)) channel = (byte++)->get<float>() / 255;
    }
  }
  return image;
}

void Visit::await_drawing() {
  evaluate("new Promise(go => requestAnimationFrame(() => requestAnimationFrame(() => go())))");
}

void Visit::resize(int width, int height) {
  browser_.command(
      "Emulation.setDeviceMetricsOverride",
      {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

void Visit::leave_and_go_back() {
  const TemporaryFolder folder;
  write_text(folder / "other.html", "<!doctype html><link rel=icon href=data:,>");
  browser_.open(folder / "other.html");
  browser_.go_back();
}

void Visit::drag(const std::string& selector, int right, int down) {
  await_drawing();
  const nlohmann::json box = evaluate(element(selector) + ".getBoundingClientRect().toJSON()");
  const double x = box.at("x").get<double>() + box.at("width").get<double>() / 2;
  const double y = box.at("y").get<double>() + box.at("height").get<double>() / 2;
  const auto send = [&](const char* type, double share) {
    browser_.command("Input.dispatchMouseEvent", {{"type", type},
                                                  {"x", x + share * right},
                                                  {"y", y + share * down},
                                                  {"button", "left"},
                                                  {"buttons", 1},
                                                  {"clickCount", 1}});
  };
  send("mousePressed", 0);
  send("mouseMoved", 0.5);
  send("mouseMoved", 1);
  send("mouseReleased", 1);
}

void Visit::type(const std::string& text) {
  browser_.command("Input.insertText", {{"text", text}});
}

void Visit::set_slider(const std::string& name, double value) {
  evaluate("Object.assign(" + element("[name='" + name + "']") +
           ", {value: " + std::to_string(value) + "}).dispatchEvent(new Event('input'))");
}

void Visit::click(const std::string& selector) { evaluate(element(selector) + ".click()"); }

void Visit::press(const std::string& key, int code) {
  for (const char* type : {"keyDown", "keyUp"}) {
    browser_.command("Input.dispatchKeyEvent",
                     {{"type", type}, {"key", key}, {"windowsVirtualKeyCode", code}});
  }
}

void run_or_throw(const std::vector<std::string>& command) {
  const Outcome outcome = run_command(command);
  if (outcome.status != 0) throw std::runtime_error(command[0] + ": " + outcome.output);
}

void expect_no_sideways_scrolling(Visit& visit) {
  EXPECT_EQ(visit.evaluate("document.documentElement.scrollWidth - "
                           "document.documentElement.clientWidth"),
            0);
}

}  // namespace shale::test
