#pragma once
#include "shale/detail/hide_macros.def"

#include <memory>
#include <stdexcept>
#include <string>

#include "shale/detail/compiler.hpp"

namespace shale {

/// Every failure in Shale. The message names the cause and, where it is known, the user's line.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The caller's file and line, when left as a default argument. A function that takes one and
/// passes it on has errors reported at its caller.
struct CallSite {
  /// A tag, which callers never need to name.
  struct Here {};
  // The tag keeps a string or a number from converting to a call site by accident.
  constexpr CallSite(Here /*tag*/ = {}, const char* file_name = SHALE_CALLER_FILE,
                     int line_number = SHALE_CALLER_LINE)
      : file(file_name), line(line_number) {}

  /// As the compiler spells `__FILE__`. Null where it is not known.
  const char* file;
  /// Counted from 1.
  int line;
};

/// Any function or lambda that takes a message, or null. A copy is the same handler. It stands in
/// for std::function, whose header would add a tenth to the time that a shader's file takes.
class MessageHandler {
 public:
  MessageHandler(std::nullptr_t /*none*/ = nullptr) {}
  template <class F>
    requires(!std::is_same_v<F, MessageHandler>) && std::is_invocable_v<F&, const std::string&>
  MessageHandler(F function) {
    if constexpr (std::is_pointer_v<F> || requires { function.operator bool(); }) {
      if (!function) return;
    }
    function_ = std::make_shared<F>(std::move(function));
    call_ = [](void* stored, const std::string& text) { (*static_cast<F*>(stored))(text); };
  }

  explicit operator bool() const { return function_ != nullptr; }
  /// Does nothing if it is null.
  void operator()(const std::string& message) const {
    if (function_ != nullptr) call_(function_.get(), message);
  }

 private:
  std::shared_ptr<void> function_;
  void (*call_)(void*, const std::string&) = nullptr;
};

/// Sends warnings to `handler`, or to standard error if it is null. Returns the previous handler.
/// It is called on whichever thread records or compiles.
MessageHandler set_warning_handler(MessageHandler handler);

}  // namespace shale

#include "shale/detail/restore_macros.def"
