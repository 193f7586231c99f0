// Printing and asserting inside a shader.
#pragma once

#include "shale/program.hpp"

namespace shale {

namespace detail {

struct Format {
  Format(const char* format, CallSite where = {}) : text(format), site(where) {}
  Format(const std::string& format, CallSite where = {}) : text(format), site(where) {}
  std::string_view text;
  CallSite site;
};

void print(const Format& format, Objects values);
void check(const Arg<bool, 1>& condition, const char* spelling);

}  // namespace detail

/// Reports a line with the invocation and the C++ location. Each `{}` takes one value.
template <class... T>
void debug_print(detail::Format format, const T&... values) {
  detail::print(format, {detail::object_of(detail::as_shader_value(values, format.site))...});
}

/// Sends printed lines to `handler`, or to standard error if it is null. Returns the previous one.
MessageHandler set_print_handler(MessageHandler handler);

}  // namespace shale

/// Reports a line, as debug_print does, where the condition is false. The shader carries on.
#define SH_ASSERT(...) ::shale::detail::check((__VA_ARGS__), #__VA_ARGS__)
