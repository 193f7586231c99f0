#include "viewer/panels.hpp"

#include <imgui.h>

#include <algorithm>
#include <iostream>

namespace viewer {

using namespace shale;

namespace {

constexpr float controls_width = 310, choices_height = 150, passes_height = 170;

void begin_panel(const char* title, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags = 0) {
  ImGui::SetNextWindowPos(position);
  ImGui::SetNextWindowSize(size);
  ImGui::Begin(
      title, nullptr,
      flags | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoCollapse);
}

void show_text(const std::string& text, bool is_error) {
  ImGui::PushStyleColor(ImGuiCol_Text,
                        is_error ? ImVec4(1, 0.45F, 0.4F, 1) : ImVec4(1, 1, 1, 0.7F));
  ImGui::TextWrapped("%s", text.c_str());
  ImGui::PopStyleColor();
}

void choose(const char* label, std::string& chosen, const std::vector<std::string>& names) {
  if (!ImGui::BeginCombo(label, chosen.c_str(), ImGuiComboFlags_HeightLarge)) return;
  for (const std::string& name : names) {
    if (ImGui::Selectable(name.c_str(), name == chosen)) chosen = name;
  }
  ImGui::EndCombo();
}

bool is_colour(const UniformInfo& uniform) {
  const std::string& name = uniform.name();
  return uniform.type() == ValueType{ScalarType::f32, 3} &&
         (name.ends_with("colour") || name.ends_with("color"));
}

/// A picker shows what the screen does, and the shaders take linear light.
bool pick_colour(const char* label, double* linear) {
  float shown[3];
  for (int i = 0; i < 3; ++i) shown[i] = static_cast<float>(std::pow(linear[i], 1 / 2.2));
  if (!ImGui::ColorEdit3(label, shown)) return false;
  for (int i = 0; i < 3; ++i) linear[i] = std::pow(double{shown[i]}, 2.2);
  return true;
}

/// Edits one scalar, vector or column.
bool edit_numbers(const UniformInfo& uniform, double* numbers) {
  const char* label = uniform.name().c_str();
  const ValueType type = uniform.type();
  if (is_colour(uniform)) return pick_colour(label, numbers);
  if (type == ValueType{ScalarType::boolean}) {
    bool on = *numbers != 0;
    const bool changed = ImGui::Checkbox(label, &on);
    *numbers = on ? 1 : 0;
    return changed;
  }
  const char* format = type.scalar == ScalarType::f32 ? "%.3f" : "%.0f";
  if (!uniform.has_range()) {
    return ImGui::DragScalarN(label, ImGuiDataType_Double, numbers, type.rows, 0.02F, nullptr,
                              nullptr, format);
  }
  const double low = uniform.low(), high = uniform.high();
  return ImGui::SliderScalarN(label, ImGuiDataType_Double, numbers, type.rows, &low, &high, format);
}

void show_uniforms(const std::vector<UniformInfo>& uniforms) {
  ImGui::PushItemWidth(165);
  int row = 0;
  for (const UniformInfo& uniform : uniforms) {
    std::vector<double> numbers = uniform.get();
    for (std::size_t first = 0; first < numbers.size(); first += uniform.type().rows) {
      ImGui::PushID(row++);
      if (edit_numbers(uniform, &numbers[first])) uniform.set(numbers);
      ImGui::PopID();
    }
  }
  ImGui::PopItemWidth();
}

void show_pose(Pose& pose, const std::vector<Animation>& animations) {
  if (animations.empty()) return;
  ImGui::Separator();
  if (ImGui::BeginCombo("pose",
                        pose.animation ? animations[*pose.animation].name.c_str() : "at rest")) {
    if (ImGui::Selectable("at rest", !pose.animation)) pose = {};
    for (std::size_t i = 0; i < animations.size(); ++i) {
      if (ImGui::Selectable(animations[i].name.c_str(), pose.animation == i)) pose = {i};
    }
    ImGui::EndCombo();
  }
  if (!pose.animation) return;
  const double start = 0, end = animations[*pose.animation].duration();
  ImGui::SliderScalar("time", ImGuiDataType_Double, &pose.seconds, &start, &end, "%.2f s");
}

void show_listing(const char* title, const std::string& text) {
  if (!ImGui::BeginTabItem(title)) return;
  ImGui::Text("%td lines", std::count(text.begin(), text.end(), '\n'));
  ImGui::SameLine();
  if (ImGui::SmallButton("Copy")) ImGui::SetClipboardText(text.c_str());
  ImGui::BeginChild(title, {}, false, ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
  ImGui::EndChild();
  ImGui::EndTabItem();
}

void steer(Orbit& orbit) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated()) {
    orbit.yaw = std::remainder(orbit.yaw - 0.4F * io.MouseDelta.x, 360.0F);
    orbit.pitch = std::clamp(orbit.pitch + 0.4F * io.MouseDelta.y, -89.0F, 89.0F);
  }
  if (ImGui::IsItemHovered()) {
    orbit.distance = std::clamp(orbit.distance * std::pow(0.9F, io.MouseWheel), 0.1F, 50.0F);
  }
}

}  // namespace

void Panels::open(const std::string& path) {
  report([&] {
    const bool is_mesh = is_obj(path) || is_gltf(path);
    std::string note = is_mesh ? scene_.load_mesh(path) : scene_.load_image(path);
    if (is_gltf(path)) scene_.choice.shader = own_materials;
    if (!is_mesh) scene_.choice.shader = "textured";
    return note;
  });
}

void Panels::adopt(const Watcher::Result& build) {
  report([&] { return scene_.load_material(build.material_or_throw()); });
}

void Panels::report(const std::function<std::string()>& load) {
  try {
    note_ = load();
    note_is_error_ = false;
    drawn_.clear();
  } catch (const Error& error) {
    note_ = std::string("error: ") + error.what() + '\n';
    note_is_error_ = true;
  }
  std::cout << note_ << std::flush;
}

void Panels::show() {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const float code_width = std::floor(0.4F * (size.x - controls_width));
  const float picture_width = size.x - controls_width - code_width;

  begin_panel("Shader", {0, 0}, {controls_width, choices_height});
  show_choices();
  ImGui::End();

  begin_panel("Uniforms", {0, choices_height},
              {controls_width, size.y - choices_height - passes_height});
  show_uniforms(scene_.uniforms());
  show_pose(scene_.pose, scene_.animations());
  ImGui::End();

  begin_panel("Passes", {0, size.y - passes_height}, {controls_width, passes_height});
  show_passes();
  ImGui::End();

  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  begin_panel("Picture", {controls_width, 0}, {picture_width, size.y},
              ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  show_picture();
  ImGui::End();

  begin_panel("Generated code", {size.x - code_width, 0}, {code_width, size.y});
  show_code();
  ImGui::End();
}

void Panels::show_choices() {
  choose("shader", scene_.choice.shader, scene_.shader_names());
  choose("target", scene_.choice.target, target_names);
  ImGui::SliderInt("level", &scene_.choice.level, 0, 2, "%d", ImGuiSliderFlags_AlwaysClamp);
  if (ImGui::InputTextWithHint(
          "open", "OBJ, glTF or an image", path_.data(), path_.size(),
          ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll)) {
    open(path_.data());
  }
  show_text("F2 print flags  F12 screenshot  F10 quit", false);
}

void Panels::show_passes() {
  std::vector<std::string>& disabled = scene_.choice.disabled;
  for (const std::string& pass : pass_names()) {
    bool enabled = std::find(disabled.begin(), disabled.end(), pass) == disabled.end();
    if (!ImGui::Checkbox(pass.c_str(), &enabled)) continue;
    std::erase(disabled, pass);
    if (!enabled) disabled.push_back(pass);
  }
}

void Panels::show_picture() {
  const ImVec2 size = ImGui::GetWindowSize(), corner = ImGui::GetWindowPos();
  ImGui::InvisibleButton("orbit", size);
  steer(scene_.orbit);

  // Twice the size, and filtered down, smooths the edges. It waits until a drag has ended.
  const float scale = ImGui::IsAnyItemActive() ? 1.0F : 2.0F;
  const auto width = static_cast<int>(scale * size.x), height = static_cast<int>(scale * size.y);
  if (!picture_ || picture_->width() != width || picture_->height() != height) {
    picture_.emplace(width, height);
    drawn_.clear();
  }
  if (drawn_ != scene_.settings()) scene_.draw(*picture_);
  drawn_ = scene_.settings();
  const std::uintptr_t texture = gl::gl_name(picture_->colour());
  ImGui::GetWindowDrawList()->AddImage(reinterpret_cast<ImTextureID>(texture), corner,
                                       {corner.x + size.x, corner.y + size.y}, {0, 1}, {1, 0});
  ImGui::SetCursorPos({8, 8});
  show_text(note_, note_is_error_);
}

void Panels::show_code() {
  const std::map<std::string, gl::Pipeline>& shaders = scene_.shaders();
  if (shaders.empty()) return show_text(scene_.refusal(), true);
  if (!shaders.contains(listed_)) listed_ = shaders.begin()->first;
  if (shaders.size() > 1) {
    std::vector<std::string> names;
    for (const auto& [name, pipeline] : shaders) names.push_back(name);
    choose("material", listed_, names);
  }
  const gl::Pipeline& pipeline = shaders.at(listed_);
  if (!ImGui::BeginTabBar("stages")) return;
  show_listing("Fragment", pipeline.fragment().text());
  show_listing("Vertex", pipeline.vertex().text());
  show_listing("Layout", pipeline.fragment().layout().to_json());
  ImGui::EndTabBar();
}

}  // namespace viewer
