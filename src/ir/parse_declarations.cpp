// Reads the lines of IR text that are not in a body.
#include <algorithm>

#include "ir/memory_text.hpp"
#include "ir/parse_state.hpp"
#include "ir/texture_text.hpp"
#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

class DeclarationParser {
 public:
  explicit DeclarationParser(ParseState& state) : state_(state), in_(state.in) {}

  bool accept_for_module() {
    if (in_.accept("stage")) {
      read_stage();
    } else if (in_.accept("file")) {
      declare("f", state_.files.size());
      state_.files.push_back(in_.string());
    } else if (in_.accept("uniform")) {
      read_uniform();
    } else if (state_.version > 1 && in_.accept("group")) {
      read_group_constant();
    } else {
      return accept_texture_line(state_) || accept_memory_line(state_);
    }
    return true;
  }

  bool accept_for_function(ParsedFunction& parsed) {
    Function& function = *parsed.function;
    if (in_.accept("input")) {
      read_input(function);
    } else if (in_.accept("output")) {
      read_port("out", function.outputs);
    } else if (in_.accept("array")) {
      read_array(parsed);
    } else if (in_.accept("message")) {
      declare("m", function.messages.size());
      function.messages.intern(std::make_shared<const std::string>(in_.string()));
    } else {
      return false;
    }
    return true;
  }

 private:
  void declare(std::string_view prefix, std::size_t next) { in_.expect(concat(prefix, next)); }

  void read_stage() {
    state_.entry.stage = static_cast<Stage>(in_.one_of(stage_names));
    if (state_.entry.stage != Stage::compute) return;
    for (unsigned& size : state_.entry.group_size) size = in_.number();
  }

  void read_port(std::string_view prefix, std::vector<Port>& ports) {
    declare(prefix, ports.size());
    Port& port = ports.emplace_back();
    port.type = in_.type();
    if (in_.peek() == '"') port.name = in_.string();
    port.flat = in_.accept("flat");
    port.interpolation.noperspective = in_.accept("noperspective");
    port.interpolation.centroid = in_.accept("centroid");
    port.interpolation.per_sample = in_.accept("sample");
    if (in_.accept("pointer")) {
      port.pointee_size = in_.number();
      port.points_to_integers = in_.accept("integers");
      if (port.type != vector_type(ScalarType::u32, 2) || port.pointee_size % 4 != 0) {
        in_.fail("a pointer is a uvec2, and its elements are a multiple of 4 bytes");
      }
    }
  }

  void read_input(Function& function) {
    read_port("in", function.inputs);
    if (in_.accept("as"))
      function.names[function.input(size_of(function.inputs) - 1).value] = in_.string();
  }

  void read_group_constant() {
    std::shared_ptr<Global>& constant = state_.entry.group_constants[in_.number(2)];
    constant = state_.uniforms[in_.reference("u", state_.uniforms.size())];
    if (state_.entry.stage != Stage::compute || !constant->constant_id ||
        !is_integer(constant->type.scalar))
      in_.fail("only a kernel has a group, and only an integer constant can size it");
  }

  void read_range(UniformValue& value) {
    if (!in_.accept("range")) return;
    const double low = in_.real();
    value.range = {low, in_.real()};
  }

  void read_part_of_block() {
    const std::shared_ptr<Memory>& block = state_.blocks[in_.reference("k", state_.blocks.size())];
    const std::uint32_t part = in_.number(size_of(block->parts) - 1);
    UniformValue value = state_.bindings.value_of(*block->parts[part].uniform);
    read_range(value);
    state_.uniforms.push_back(state_.bindings.set_part(block, part, std::move(value)));
  }

  void read_uniform() {
    declare("u", state_.uniforms.size());
    if (in_.accept("in")) return read_part_of_block();
    const Type type = in_.type();
    const Extents extents = read_extents(in_);
    Global declared{in_.string(), type, extents};
    if (in_.accept("constant")) {
      declared.constant_id = in_.number(~0U >> 1);
      if (type.components() != 1 || !extents.empty())
        in_.fail("a specialization constant is a scalar");
    }
    UniformValue value;
    read_range(value);
    value.bits = read_numbers(in_, type.scalar, element_count(extents) * type.components());
    state_.uniforms.push_back(state_.bindings.new_uniform(std::move(declared), std::move(value)));
  }

  void read_array(ParsedFunction& parsed) {
    Function& function = *parsed.function;
    declare("a", function.arrays.size());
    Array array;
    const TextPosition start = in_.position();
    array.storage = static_cast<Storage>(in_.one_of(storage_names));
    if (array.is_shared() && !parsed.first_shared_array) parsed.first_shared_array = start;
    if (array.storage == Storage::uniform) {
      array.uniform =
          function.uniforms.intern(state_.uniforms[in_.reference("u", state_.uniforms.size())]);
      array.type = function.uniforms[array.uniform]->type;
      array.extents = function.uniforms[array.uniform]->extents;
    } else {
      array.type = in_.type();
      array.extents = read_extents(in_);
      if (array.type.is_matrix()) in_.fail("only a uniform array holds matrices");
    }
    if (array.extents.empty()) in_.fail("an array needs a size, as in float[4]");
    array.stays_whole = array.storage == Storage::local && in_.accept("whole");
    if (array.storage == Storage::constant) {
      array.constants = std::make_shared<std::vector<std::uint32_t>>(read_numbers(
          in_, array.type.scalar, std::uint64_t{array.size()} * array.type.components()));
    }
    function.arrays.add(array);
  }

  ParseState& state_;
  Scanner& in_;
};

}  // namespace

Extents read_extents(Scanner& in) {
  Extents extents;
  while (in.accept('[')) {
    extents.push_back(in.number(max_array_elements));
    const std::uint64_t count = element_count(extents);
    if (count == 0 || count > max_array_elements || extents.size() > max_array_rank) {
      in.fail(concat("an array has from 1 to ", max_array_elements, " elements, in at most ",
                     max_array_rank, " dimensions"));
    }
    in.expect(']');
  }
  return extents;
}

std::vector<std::uint32_t> read_numbers(Scanner& in, ScalarType scalar, std::uint64_t count) {
  in.expect('=');
  std::vector<std::uint32_t> bits;
  while (bits.size() < count) bits.push_back(in.literal(scalar));
  return bits;
}

std::optional<BindPoint> accept_bind_point(Scanner& in) {
  if (!in.accept("at")) return std::nullopt;
  const auto set = static_cast<int>(in.number(max_slot));
  return BindPoint{set, static_cast<int>(in.number(max_slot))};
}

void read_module_declarations(ParseState& state) {
  DeclarationParser parser(state);
  Scanner& in = state.in;
  while (in.next_line() && parser.accept_for_module()) in.end_line();
  if (!in.accept("function")) in.expected("one of stage, file, uniform, texture, function");
}

void read_function_declarations(ParseState& state, ParsedFunction& parsed) {
  DeclarationParser parser(state);
  Scanner& in = state.in;
  const bool is_mixed = state.version == 1;
  while (in.next_line() &&
         (parser.accept_for_function(parsed) || (is_mixed && parser.accept_for_module()))) {
    in.end_line();
  }
  parsed.body_position = in.position();
  if (in.accept("body") || (is_mixed && !in.next_line())) return;
  in.expected(is_mixed ? "one of stage, file, input, output, uniform, texture, array, message, body"
                       : "one of input, output, array, message, body");
}

}  // namespace shale::ir
