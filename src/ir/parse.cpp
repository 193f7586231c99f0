// Reads IR text. The grammar is in docs/ir.md. Structure is checked while reading, and everything
// else by the verifier afterwards, with each fault traced back to its line.
#include <algorithm>
#include <unordered_map>

#include "ir/builder.hpp"
#include "ir/print.hpp"
#include "ir/scanner.hpp"
#include "ir/verify.hpp"
#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

std::optional<Type> accept_type(Scanner& in) {
  const std::string_view word = in.peek_word();
  for (std::uint8_t columns = 1; columns <= 4; ++columns) {
    for (std::uint8_t rows = columns == 1 ? 1 : 2; rows <= 4; ++rows) {
      for (unsigned scalar = 0; scalar < (columns == 1 ? 4U : 1U); ++scalar) {
        const Type type{static_cast<ScalarType>(scalar), rows, columns};
        if (word == type_name(type) && in.accept(word)) return type;
      }
    }
  }
  return std::nullopt;
}

Type read_type(Scanner& in) {
  const std::optional<Type> type = accept_type(in);
  if (!type) in.expected("a type");
  return *type;
}

/// A reference like "u3" to one of `count` things.
std::optional<std::uint32_t> accept_reference(Scanner& in, std::string_view prefix,
                                              std::size_t count) {
  const TextPosition start = in.position();
  const std::optional<std::uint32_t> index = in.accept_numbered(prefix);
  if (index && *index >= count) fail_at(start, concat(prefix, *index, " is not declared"));
  return index;
}

std::uint32_t read_reference(Scanner& in, std::string_view prefix, std::size_t count) {
  const std::optional<std::uint32_t> index = accept_reference(in, prefix, count);
  if (!index) in.expected(concat("a name like ", prefix, '0'));
  return *index;
}

/// The lines before "body".
class DeclarationParser {
 public:
  DeclarationParser(Scanner& in, const Bindings& bindings, EntryPoint& entry, Function& function)
      : in_(in), bindings_(bindings), entry_(entry), function_(function) {}

  void run() {
    in_.next_line();
    if (!in_.accept("shale") || !in_.accept('-') || !in_.accept("ir")) {
      in_.fail("this is not Shale IR text, which begins with \"shale-ir\" and a version");
    }
    const TextPosition start = in_.position();
    if (const std::uint32_t version = in_.number(); version != text_version) {
      fail_at(start, concat("this is version ", version,
                            " of the format, and this release reads version ", text_version));
    }
    for (in_.end_line(); in_.next_line() && !in_.accept("body"); in_.end_line()) declaration();
    in_.end_line();
  }

 private:
  void declaration() {
    enum Keyword { stage, file, input, output, uniform, texture, array, message };
    static constexpr std::string_view keywords[] = {
        "stage", "file", "input", "output", "uniform", "texture", "array", "message", "body"};
    switch (in_.one_of(keywords)) {
      case stage: read_stage(); break;
      case file:
        if (function_.files.size() == raw(FileId::none))
          in_.fail(concat("a program names at most ", raw(FileId::none), " files"));
        declare("f", function_.files.size());
        function_.files.add(in_.string());
        break;
      case input: read_port("in", function_.inputs); break;
      case output: read_port("out", function_.outputs); break;
      case uniform: read_uniform(); break;
      case texture: read_texture(); break;
      case array: read_array(); break;
      default:
        declare("m", function_.messages.size());
        function_.messages.intern(std::make_shared<const std::string>(in_.string()));
    }
  }

  void declare(std::string_view prefix, std::size_t next) { in_.expect(concat(prefix, next)); }

  void read_stage() {
    entry_.stage = static_cast<Stage>(in_.one_of(stage_names));
    if (entry_.stage != Stage::compute) return;
    for (unsigned& size : entry_.group_size) size = in_.number();
  }

  void read_port(std::string_view prefix, std::vector<Port>& ports) {
    declare(prefix, ports.size());
    Port& port = ports.emplace_back();
    port.type = read_type(in_);
    if (in_.peek() == '"') port.name = in_.string();
    port.flat = in_.accept("flat");
    if (in_.accept("pointer")) {
      port.pointee_size = in_.number();
      if (port.type != vector_type(ScalarType::u32, 2) || port.pointee_size % 4 != 0) {
        in_.fail("a pointer is a uvec2, and its elements are a multiple of 4 bytes");
      }
    }
  }

  Extents read_extents() {
    Extents extents;
    while (in_.accept('[')) {
      extents.push_back(in_.number(max_array_elements));
      const std::uint64_t count = element_count(extents);
      if (count == 0 || count > max_array_elements || extents.size() > max_array_rank) {
        in_.fail(concat("an array has from 1 to ", max_array_elements, " elements, in at most ",
                        max_array_rank, " dimensions"));
      }
      in_.expect(']');
    }
    return extents;
  }

  std::vector<std::uint32_t> read_numbers(ScalarType scalar, std::uint64_t count) {
    in_.expect('=');
    std::vector<std::uint32_t> bits;
    while (bits.size() < count) bits.push_back(in_.literal(scalar));
    return bits;
  }

  void read_uniform() {
    declare("u", function_.uniforms.size());
    const Type type = read_type(in_);
    const Extents extents = read_extents();
    Global declared{in_.string(), type, extents};
    UniformValue value;
    if (in_.accept("range")) {
      const double low = in_.real();
      value.range = {low, in_.real()};
    }
    value.bits = read_numbers(type.scalar, element_count(extents) * type.components());
    function_.uniforms.intern(bindings_.new_uniform(std::move(declared), std::move(value)));
  }

  void read_texture() {
    declare("t", function_.textures.size());
    const auto* kind = std::ranges::find_if(
        texture_kinds, [&](TextureKind each) { return in_.accept(type_name(each)); });
    if (kind == std::end(texture_kinds)) in_.expected("a sampler type");
    Global declared{.name = in_.string(), .kind = *kind};
    Sampler sampler;
    sampler.filter = static_cast<Filter>(in_.one_of(filter_names));
    sampler.wrap = static_cast<Wrap>(in_.one_of(wrap_names));
    sampler.mipmaps = in_.accept("mipmaps");
    const TextPosition start = in_.position();
    std::vector<Image> layers(detail::is_cube(*kind) ? 6 : 1, Image(1, 1));
    if (in_.accept("size")) layers = read_texels();
    try {
      function_.textures.intern(
          bindings_.new_texture(std::move(declared), sampler, std::move(layers)));
    } catch (const Error& error) {
      fail_at(start, error.what());
    }
  }

  std::vector<Image> read_texels() {
    std::uint64_t size[3];
    for (std::uint64_t& side : size) side = in_.number(Image::max_size);
    const std::vector<std::uint32_t> bits =
        read_numbers(ScalarType::f32, size[0] * size[1] * size[2] * 4);
    std::vector<Image> layers;
    for (auto next = bits.begin(); next != bits.end();) {
      Image& layer = layers.emplace_back(static_cast<int>(size[0]), static_cast<int>(size[1]));
      for (Image::Pixel& pixel : std::span(layer.data(), size[0] * size[1])) {
        for (float& channel : pixel) channel = from_bits<float>(*next++);
      }
    }
    return layers;
  }

  void read_array() {
    declare("a", function_.arrays.size());
    Array array;
    array.storage = static_cast<Storage>(in_.one_of(storage_names));
    if (array.storage == Storage::uniform) {
      array.uniform = UniformId{read_reference(in_, "u", function_.uniforms.size())};
      array.type = function_.uniforms[array.uniform]->type;
      array.extents = function_.uniforms[array.uniform]->extents;
    } else {
      array.type = read_type(in_);
      array.extents = read_extents();
      if (array.type.is_matrix()) in_.fail("only a uniform array holds matrices");
    }
    if (array.extents.empty()) in_.fail("an array needs a size, as in float[4]");
    array.stays_whole = array.storage == Storage::local && in_.accept("whole");
    if (array.storage == Storage::constant) {
      array.constants = std::make_shared<std::vector<std::uint32_t>>(
          read_numbers(array.type.scalar, std::uint64_t{array.size()} * array.type.components()));
    }
    function_.arrays.add(array);
  }

  Scanner& in_;
  const Bindings& bindings_;
  EntryPoint& entry_;
  Function& function_;
};

class BodyParser {
 public:
  BodyParser(Scanner& in, ParsedFunction& parsed, Purpose purpose)
      : purpose_(purpose),
        in_(in),
        function_(parsed.function),
        labels_(parsed.labels),
        stage_(parsed.entry.stage),
        builder_(function_) {}

  void run() {
    for (; in_.next_line(); in_.end_line()) line();
    if (!open_.empty()) in_.expected("\"}\"");
    block_positions_.grown_to(builder_.block()) = in_.position();
    labels_.grown_to(ValueId{function_.value_count()});
    resolve_forward_references();
    function_.link();
    if (purpose_ == Purpose::display) return;
    std::optional<Fault> fault = find_fault(function_, Form::recorded);
    if (!fault) fault = find_stage_fault(function_, stage_);
    if (fault) {
      fail_at(fault->value == ValueId::none ? block_positions_.grown_to(fault->block)
                                            : value_positions_[fault->value],
              fault->message);
    }
    if (!function_.outputs.empty()) delay_outputs();
  }

 private:
  /// Text may write an output before a store or an assignment, but lowering needs outputs last.
  void delay_outputs() {
    for (const BlockId block : function_.blocks()) {
      std::vector<ValueId> outputs;
      bool is_early = false;
      for (const ValueId id : function_.instructions(block)) {
        const Op op = function_[id].op;
        if (op == Op::output) outputs.push_back(id);
        is_early |= !outputs.empty() && op != Op::output && info(op).effect == Effect::writes;
      }
      for (const ValueId id : is_early ? outputs : std::vector<ValueId>()) {
        builder_.move_before(id);
        const Operand snapshot = builder_.copy(function_.operand(id, 0));
        function_.operands(id)[0] = snapshot;
        function_.move(id, block);
      }
    }
  }

  /// An operand as written. A label may not have been defined yet.
  struct Reference {
    TextPosition position;
    Operand leaf{};
    std::uint32_t label = 0;
    Swizzle swizzle{};
    char sign = 0;
  };
  struct Forward {
    ValueId phi;
    std::uint32_t position;
    Reference reference;
  };

  void line() {
    const TextPosition start = in_.position();
    if (in_.accept('}')) return close(start);
    if (in_.accept("block")) {
      builder_.split(Exit::next);
    } else if (in_.accept("if")) {
      const Operand condition = resolve(read_reference_to_value());
      begin(Exit::open_if, start);
      function_[function_[builder_.block()].previous].condition = condition;
    } else if (in_.accept("loop")) {
      begin(Exit::open_loop, start);
    } else if (const auto index = in_.accept_one_of(jump_names)) {
      const auto jump = static_cast<Jump>(*index);
      if ((jump == Jump::break_loop || jump == Jump::continue_loop) &&
          std::find(open_.begin(), open_.end(), Exit::open_loop) == open_.end()) {
        fail_at(start, "there is no loop around this jump");
      }
      read_location();
      builder_.jump(jump);
      block_positions_.grown_to(builder_.block()) = start;
    } else {
      statement(start);
    }
  }

  void begin(Exit exit, TextPosition start) {
    // To the user's levels, a loop's test adds one, and so does inlining a part that returns early.
    constexpr std::uint32_t deepest = max_nesting + 2;
    if (open_.size() >= deepest)
      fail_at(start, concat("control flow nests at most ", deepest, " deep"));
    in_.expect('{');
    read_location();
    block_positions_.grown_to(builder_.split(exit)) = start;
    open_.push_back(exit);
  }

  void close(TextPosition start) {
    if (open_.empty()) fail_at(start, "this \"}\" closes nothing");
    if (open_.back() == Exit::open_if) {
      builder_.begin_else();
      open_.back() = Exit::open_else;
      if (in_.accept("else")) return in_.expect('{');
    }
    builder_.split(open_.back() == Exit::open_loop ? Exit::close_loop : Exit::close_if);
    open_.pop_back();
  }

  void read_location() {
    builder_.location = {};
    if (!in_.accept('@')) return;
    const FileId file{read_reference(in_, "f", function_.files.size())};
    in_.expect(':');
    builder_.location = {file, in_.number(Location::max_line)};
  }

  std::optional<Builtin> accept_builtin() {
    for (unsigned i = 0; i < builtin_count; ++i) {
      if (in_.accept(builtin_table[i].name)) return static_cast<Builtin>(i);
    }
    return std::nullopt;
  }

  /// Reads the operation's name and what it names. Returns whether a comma comes before operands.
  bool read_operation(Operation& it) {
    const auto* row =
        std::find_if(std::begin(operation_table), std::end(operation_table),
                     [word = in_.peek_word()](const OpInfo& entry) { return entry.name == word; });
    if (row == std::end(operation_table)) in_.expected("an operation");
    in_.accept(row->name);
    it.op = static_cast<Op>(row - operation_table);
    it.in_bounds =
        (row->rule == Rule::array || row->rule == Rule::buffer) && in_.accept("unchecked");
    if (it.op == Op::atomic || it.op == Op::buffer_atomic)
      it.atomic = static_cast<Atomic>(in_.one_of(atomic_names));
    if (row->rule == Rule::buffer && purpose_ == Purpose::display)
      it.index = in_.accept_numbered("buffer").value_or(0);
    if (row->rule == Rule::array) {
      it.index = read_reference(in_, "a", function_.arrays.size());
    } else if (row->rule == Rule::texture) {
      it.index = read_reference(in_, "t", function_.textures.size());
    } else if (it.op == Op::output) {
      it.index = read_reference(in_, "out", function_.outputs.size());
    } else if (it.op == Op::print) {
      it.index = read_reference(in_, "m", function_.messages.size());
    } else if (it.op == Op::column) {
      it.index = in_.number(3);
    } else if (it.op == Op::set_builtin) {
      const std::optional<Builtin> builtin = accept_builtin();
      if (!builtin) in_.expected("frag_depth or point_size");
      it.index = raw(*builtin);
    } else {
      return false;
    }
    return true;
  }

  void statement(TextPosition start) {
    if (function_.value_count() >= max_values) {
      fail_at(start, concat("a program has at most ", max_values, " statements and constants"));
    }
    Operation operation;
    std::optional<std::uint32_t> label;
    if (in_.accept('%')) {
      label = in_.number();
      if (values_.contains(*label)) fail_at(start, concat('%', *label, " is defined twice"));
      in_.expect(':');
      operation.type = read_type(in_);
      in_.expect('=');
    }
    bool needs_comma = read_operation(operation);
    std::vector<Reference> references;
    while (!in_.at_line_end() && in_.peek() != '@') {
      if (std::exchange(needs_comma, true)) in_.expect(',');
      references.push_back(read_reference_to_value());
    }
    read_location();
    std::vector<Operand> operands(references.size());
    const bool is_phi = operation.op == Op::phi;
    if (!is_phi)
      std::transform(references.begin(), references.end(), operands.begin(),
                     [&](const Reference& r) { return resolve(r); });
    const ValueId id = builder_.emit(operation, operands).value;
    for (std::uint32_t i = 0; is_phi && i < references.size(); ++i)
      forward_.push_back({id, i, references[i]});
    value_positions_.grown_to(id) = start;
    if (label) values_.emplace(labels_.grown_to(id) = *label, id);
  }

  std::optional<Constant> accept_constant() {
    Constant constant{};
    if (const std::optional<ScalarType> scalar = in_.peek_literal()) {
      constant.type = vector_type(*scalar);
      constant.bits[0] = in_.literal(*scalar);
      return constant;
    }
    const std::optional<Type> type = accept_type(in_);
    if (!type) return std::nullopt;
    constant.type = *type;
    in_.expect('(');
    std::fill_n(constant.bits, type->components(), in_.literal(type->scalar));
    const bool lists_all = type->is_matrix() || in_.peek() == ',';
    for (unsigned i = 1; lists_all && i < type->components(); ++i) {
      in_.expect(',');
      constant.bits[i] = in_.literal(type->scalar);
    }
    in_.expect(')');
    return constant;
  }

  Reference read_reference_to_value() {
    Reference reference{in_.position()};
    if (const std::optional<Constant> constant = accept_constant()) {
      reference.leaf = function_.constant(*constant);
      return reference;
    }
    if (const char sign = in_.peek(); (sign == '-' || sign == '!') && in_.accept(sign))
      reference.sign = sign;
    if (in_.accept('%')) {
      reference.label = in_.number();
    } else if (const auto port = accept_reference(in_, "in", function_.inputs.size())) {
      reference.leaf = function_.input(*port);
    } else if (const auto uniform = accept_reference(in_, "u", function_.uniforms.size())) {
      reference.leaf = function_.uniform(function_.uniforms[UniformId{*uniform}]);
    } else if (const auto builtin = accept_builtin()) {
      reference.leaf = function_.builtin(*builtin);
    } else {
      in_.expected("an operand");
    }
    if (in_.accept('.')) {
      const std::string_view letters = in_.peek_word();
      static constexpr std::string_view alphabets[] = {"xyzw", "rgba", "stpq"};
      const auto* alphabet = std::ranges::find_if(alphabets, [&](std::string_view lanes) {
        return letters.find_first_not_of(lanes) == std::string_view::npos;
      });
      if (letters.empty() || letters.size() > 4 || alphabet == std::end(alphabets))
        in_.expected("up to four letters of xyzw, rgba or stpq");
      for (const char letter : letters)
        reference.swizzle.push(static_cast<unsigned>(alphabet->find(letter)));
      in_.accept(letters);
    }
    return reference;
  }

  [[nodiscard]] Operand resolve(const Reference& reference) const {
    Operand operand = reference.leaf;
    if (!operand.exists()) {
      const auto found = values_.find(reference.label);
      if (found == values_.end())
        fail_at(reference.position, concat('%', reference.label, " is not defined"));
      operand = function_.whole(found->second);
    }
    if (reference.swizzle.size() != 0) operand.swizzle = reference.swizzle;
    const bool is_bool = function_[operand.value].type.scalar == ScalarType::boolean;
    if (reference.sign != 0 && (reference.sign == '!') != is_bool) {
      fail_at(reference.position, "\"!\" negates a bool, and \"-\" a number");
    }
    return reference.sign != 0 ? -operand : operand;
  }

  void resolve_forward_references() {
    for (const Forward& forward : forward_) {
      function_.operands(forward.phi)[forward.position] = resolve(forward.reference);
    }
  }

  Purpose purpose_;
  Scanner& in_;
  Function& function_;
  Labels& labels_;
  Stage stage_;
  Builder builder_;
  std::vector<Exit> open_;
  std::unordered_map<std::uint32_t, ValueId> values_;
  std::vector<Forward> forward_;
  IdMap<ValueId, TextPosition> value_positions_;
  IdMap<BlockId, TextPosition> block_positions_;
};

}  // namespace

ParsedFunction parse_text(std::string_view text, const Bindings& bindings, Purpose purpose) {
  ParsedFunction parsed;
  Scanner in(text);
  DeclarationParser(in, bindings, parsed.entry, parsed.function).run();
  const TextPosition end_of_declarations = in.position();
  try {
    check_stage(Module(parsed.entry, Function(parsed.function)), detail::latest_site);
  } catch (const Error& error) {
    fail_at(end_of_declarations, error.what());
  }
  BodyParser(in, parsed, purpose).run();
  return parsed;
}

}  // namespace shale::ir
