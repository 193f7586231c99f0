#include "cross/compiler.hpp"

#include "support/diagnostics.hpp"

namespace shale::translator {

Compiler::Compiler(const Module& module, spvc_backend backend)
    : context_(nullptr, spvc_context_destroy) {
  spvc_context context{};
  if (spvc_context_create(&context) != SPVC_SUCCESS) throw std::bad_alloc();
  context_.reset(context);
  const Words words = module.assemble();
  spvc_parsed_ir parsed{};
  check(spvc_context_parse_spirv(context, words.data(), words.size(), &parsed));
  check(spvc_context_create_compiler(context, backend, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP,
                                     &compiler_));
  check(spvc_compiler_create_compiler_options(compiler_, &options_));
}

void Compiler::check(spvc_result result) const {
  if (result == SPVC_SUCCESS) return;
  throw Error(concat("SPIRV-Cross cannot translate this shader: ",
                     spvc_context_get_last_error_string(context_.get())));
}

void Compiler::set(spvc_compiler_option option, unsigned value) {
  check(spvc_compiler_options_set_uint(options_, option, value));
}

std::string Compiler::compile() {
  check(spvc_compiler_install_compiler_options(compiler_, options_));
  const char* text = nullptr;
  check(spvc_compiler_compile(compiler_, &text));
  return text;
}

}  // namespace shale::translator
