// What the parsers of declarations and of bodies share.
#pragma once

#include "ir/parse.hpp"
#include "ir/scanner.hpp"

namespace shale::ir {

/// What a call of a function takes of the limits.
struct Footprint {
  /// With the callees that have no name inlined.
  std::uint64_t values = 0;
  std::uint32_t nesting = 0;
  /// The most calls of each kind in one chain from it.
  std::uint32_t named_calls = 0, unnamed_calls = 0;
};

struct ParsedFunction {
  std::shared_ptr<Function> function = std::make_shared<Function>();
  Labels labels;
  Footprint footprint;
  /// It discards, or writes something other than its own variables, arrays and results.
  bool has_effects = false;
  TextPosition body_position;
  std::optional<TextPosition> first_shared_array;
};

/// All that has been read so far.
struct ParseState {
  Scanner in;
  const Bindings& bindings;
  Purpose purpose;
  std::uint32_t version = 0;
  EntryPoint entry{};
  std::vector<std::string> files{};
  std::vector<std::shared_ptr<Global>> uniforms{}, textures{}, hidden_textures{}, samplers{};
  std::vector<std::shared_ptr<Memory>> blocks{}, buffers{};
  /// The complete functions, and how many values they have together.
  std::vector<ParsedFunction> functions{};
  std::uint64_t values = 0;
};

/// Reads any sizes in square brackets.
Extents read_extents(Scanner& in);
/// Reads "=" and so many numbers.
std::vector<std::uint32_t> read_numbers(Scanner& in, ScalarType scalar, std::uint64_t count);
/// Reads "at", a set and a slot, if they are next.
std::optional<BindPoint> accept_bind_point(Scanner& in);

/// Reads the lines up to the first "function", and that word.
void read_module_declarations(ParseState& state);
/// Reads the lines up to "body", and that word. Version 1 has the module's among them.
void read_function_declarations(ParseState& state, ParsedFunction& parsed);
/// Reads and checks the statements up to "end", and that word. Version 1 has none.
void read_body(ParseState& state, ParsedFunction& parsed);

}  // namespace shale::ir
