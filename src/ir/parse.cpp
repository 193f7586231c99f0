#include "ir/parse.hpp"

#include "ir/parse_state.hpp"
#include "ir/verify.hpp"
#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

std::uint32_t read_version(Scanner& in) {
  in.next_line();
  if (!in.accept("shale") || !in.accept('-') || !in.accept("ir"))
    in.fail("this is not Shale IR text, which begins with \"shale-ir\" and a version");
  const TextPosition start = in.position();
  const std::uint32_t version = in.number();
  if (version == 0 || version > text_version) {
    fail_at(start, concat("this is version ", version,
                          " of the format, and this release reads versions 1 to ", text_version));
  }
  in.end_line();
  return version;
}

void read_function(ParseState& state, std::string name) {
  ParsedFunction parsed;
  parsed.function->name = std::move(name);
  read_function_declarations(state, parsed);
  state.in.end_line();
  read_body(state, parsed);
  state.in.end_line();
  state.functions.push_back(std::move(parsed));
}

void read_functions(ParseState& state) {
  Scanner& in = state.in;
  read_module_declarations(state);
  while (true) {
    in.expect(concat("fn", state.functions.size()));
    std::string name = in.peek() == '"' ? in.string() : "";
    in.end_line();
    read_function(state, std::move(name));
    if (!in.next_line()) return;
    in.expect("function");
    if (const std::optional<TextPosition> shared = state.functions.back().first_shared_array)
      fail_at(*shared, "only the main function, which is the last, has shared arrays");
  }
}

void check_interface(const EntryPoint& entry, const ParsedFunction& main) try {
  Function bare;
  static_cast<Interface&>(bare) = *main.function;
  check_stage(Module(entry, std::move(bare)), detail::latest_site);
} catch (const Error& error) {
  fail_at(main.body_position, error.what());
}

}  // namespace

ParsedModule parse_text(std::string_view text, const Bindings& bindings, Purpose purpose) {
  ParseState state{Scanner(text), bindings, purpose};
  state.version = read_version(state.in);
  state.version == 1 ? read_function(state, "") : read_functions(state);
  check_interface(state.entry, state.functions.back());

  // The program lists even those that nothing reads.
  const std::shared_ptr<Function>& main = state.functions.back().function;
  for (const auto& uniform : state.uniforms) main->uniforms.intern(uniform);
  for (const auto& texture : state.textures) main->textures.intern(texture);
  for (const auto& buffer : state.buffers) main->buffers.intern(buffer);

  ParsedModule result{Module(state.entry, main), {}, {}};
  for (ParsedFunction& parsed : state.functions) {
    result.labels.emplace(parsed.function.get(), std::move(parsed.labels));
    result.numbers.emplace(parsed.function.get(), size_of(result.numbers));
  }
  return result;
}

}  // namespace shale::ir
