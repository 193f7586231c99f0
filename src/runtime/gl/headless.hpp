#pragma once

namespace shale::gl::detail {

/// An EGL context with no surface, current from the start. Without EGL, making one is an Error.
class HeadlessContext {
 public:
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();
  void make_current() const;

 private:
  [[maybe_unused]] void* display_ = nullptr;
  [[maybe_unused]] void* context_ = nullptr;
};

}  // namespace shale::gl::detail
