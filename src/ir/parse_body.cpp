// Reads a function's statements. Structure and limits are checked while reading, and everything
// else by the verifier afterwards, with each fault traced back to its line.
#include <algorithm>
#include <unordered_map>

#include "ir/builder.hpp"
#include "ir/parse_state.hpp"
#include "ir/verify.hpp"
#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

const OpInfo* find_operation(std::string_view name) {
  const auto* row = std::ranges::find(operation_table, name, &OpInfo::name);
  return row == std::end(operation_table) ? nullptr : row;
}

class BodyParser {
 public:
  BodyParser(ParseState& state, ParsedFunction& parsed)
      : state_(state),
        in_(state.in),
        parsed_(parsed),
        function_(*parsed.function),
        builder_(function_) {}

  void run() {
    const bool has_end = state_.version > 1;
    for (; in_.next_line() && !(has_end && is_at_boundary()); in_.end_line()) line();
    if (!open_.empty()) in_.expected("\"}\"");
    block_positions_.grown_to(builder_.block()) = in_.position();
    check_size(in_.position());
    if (has_end) in_.expect("end");
    state_.values += function_.value_count() + 1;
    parsed_.footprint.values += function_.value_count() + 1;
    parsed_.labels.grown_to(ValueId{function_.value_count()}, no_label);
    resolve_forward_references();
    function_.link();
    if (state_.purpose == Purpose::display) return;
    std::optional<Fault> fault = find_fault(function_, Form::recorded);
    if (!fault) fault = find_stage_fault(function_, state_.entry.stage);
    if (fault) {
      fail_at(fault->value == ValueId::none ? block_positions_.grown_to(fault->block)
                                            : value_positions_[fault->value],
              fault->message);
    }
    if (function_.has(Op::result) && function_.has(Op::assign)) check_calls_are_not_variables();
    if (!function_.outputs.empty()) delay_outputs();
  }

 private:
  bool is_at_boundary() { return in_.peek_word() == "end" || in_.peek_word() == "function"; }

  [[nodiscard]] bool has_effect(ValueId id) const {
    if (function_[id].op == Op::call) return callees_[function_[id].callee()]->has_effects;
    return info(function_[id].op).effect == Effect::writes;
  }

  /// A `result` knows its call as an operand, which an assignment would replace.
  void check_calls_are_not_variables() const {
    IdMap<ValueId, bool> has_results(function_.value_count());
    function_.for_each_instruction([&](ValueId id) {
      if (function_[id].op == Op::result) has_results[function_.operand(id, 0).value] = true;
    });
    function_.for_each_instruction([&](ValueId id) {
      if (function_[id].op == Op::assign && has_results[function_.operand(id, 0).value])
        fail_at(value_positions_[id], "a `result` reads this call, so assign to a copy of it");
    });
  }

  /// Text may write an output before a store or an assignment, but lowering needs outputs last.
  void delay_outputs() {
    for (const BlockId block : function_.blocks()) {
      std::vector<ValueId> outputs;
      bool is_early = false;
      for (const ValueId id : function_.instructions(block)) {
        const Op op = function_[id].op;
        if (op == Op::output) outputs.push_back(id);
        is_early |= !outputs.empty() && op != Op::output && has_effect(id);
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
      parsed_.has_effects |= jump == Jump::discard;
      block_positions_.grown_to(builder_.block()) = start;
    } else {
      statement(start);
    }
  }

  /// Counts `levels` of control flow inside those that are open.
  void count_nesting(std::uint32_t levels, TextPosition start) {
    // To the user's levels, a loop's test adds one, and so does inlining a part that returns early.
    constexpr std::uint32_t deepest = max_nesting + 2;
    const std::uint32_t depth = size_of(open_) + levels;
    if (depth > deepest) {
      fail_at(start, concat("control flow nests at most ", deepest,
                            " deep, with that of the functions that have no name"));
    }
    parsed_.footprint.nesting = std::max(parsed_.footprint.nesting, depth);
  }

  void check_size(TextPosition start) const {
    if (state_.values + function_.value_count() > max_values)
      fail_at(start, concat("a program has at most ", max_values, " statements and constants"));
    if (parsed_.footprint.values + function_.value_count() > max_values) {
      fail_at(start, concat("a function has at most ", max_values,
                            " statements and constants, once those with no name are inlined"));
    }
  }

  void count_call(const ParsedFunction& callee, TextPosition start) {
    const Footprint& inner = callee.footprint;
    Footprint& own = parsed_.footprint;
    const bool is_inlined = callee.function->name.empty();
    own.named_calls = std::max(own.named_calls, inner.named_calls + (is_inlined ? 0 : 1));
    own.unnamed_calls = std::max(own.unnamed_calls, inner.unnamed_calls + (is_inlined ? 1 : 0));
    if (std::max(own.named_calls, own.unnamed_calls) > max_call_depth)
      fail_at(start, concat("calls nest at most ", max_call_depth, " deep"));
    if (!is_inlined) return;
    own.values += inner.values;
    count_nesting(inner.nesting, start);
  }

  CalleeId read_callee() {
    const TextPosition start = in_.position();
    const std::optional<std::uint32_t> number = in_.accept_numbered("fn");
    if (!number) in_.expected("a name like fn0");
    if (*number == state_.functions.size())
      fail_at(start, concat("fn", *number, " calls itself, and a shader cannot recurse"));
    if (*number > state_.functions.size()) {
      fail_at(start, concat("fn", *number,
                            " is not declared: a function calls only those that come before it"));
    }
    const ParsedFunction& callee = state_.functions[*number];
    count_call(callee, start);
    const CalleeId id = function_.callees.intern(callee.function);
    callees_.grown_to(id) = &callee;
    return id;
  }

  void begin(Exit exit, TextPosition start) {
    count_nesting(1, start);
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
    const TextPosition start = in_.position();
    const auto [entry, is_new] = files_.try_emplace(in_.reference("f", state_.files.size()));
    if (is_new) entry->second = function_.file(state_.files[entry->first]);
    if (entry->second == FileId::none)
      fail_at(start, concat("a function names at most ", raw(FileId::none), " files"));
    in_.expect(':');
    builder_.location = {entry->second, in_.number(Location::max_line)};
  }

  std::optional<Builtin> accept_builtin() {
    for (unsigned i = 0; i < builtin_count; ++i) {
      if (in_.accept(builtin_table[i].name)) return static_cast<Builtin>(i);
    }
    return std::nullopt;
  }

  /// Reads the operation's name and what it names.
  void read_operation(Operation& it) {
    const OpInfo* row = find_operation(in_.peek_word());
    if (row == nullptr) in_.expected("an operation");
    in_.accept(row->name);
    it.op = static_cast<Op>(row - operation_table);
    it.in_bounds = (row->rule == Rule::array || row->rule == Rule::buffer ||
                    row->rule == Rule::storage || row->rule == Rule::texture) &&
                   in_.accept("unchecked");
    if (is_atomic(it.op)) it.atomic = static_cast<Atomic>(in_.one_of(atomic_names));
    if (row->rule == Rule::buffer && state_.purpose == Purpose::display)
      it.index = in_.accept_numbered("buffer").value_or(0);
    if (row->rule == Rule::array) {
      it.index = in_.reference("a", function_.arrays.size());
    } else if (row->rule == Rule::texture) {
      it.index = raw(
          function_.textures.intern(state_.textures[in_.reference("t", state_.textures.size())]));
    } else if (row->rule == Rule::storage) {
      it.index =
          raw(function_.buffers.intern(state_.buffers[in_.reference("b", state_.buffers.size())]));
    } else if (!variant_names(it.op).empty()) {
      it.index = static_cast<std::uint32_t>(in_.one_of(variant_names(it.op)));
    } else if (it.op == Op::output) {
      it.index = in_.reference("out", function_.outputs.size());
    } else if (it.op == Op::print) {
      it.index = in_.reference("m", function_.messages.size());
    } else if (it.op == Op::column) {
      it.index = in_.number(3);
    } else if (it.op == Op::set_builtin) {
      const std::optional<Builtin> builtin = accept_builtin();
      if (!builtin) in_.expected("a built-in output, such as frag_depth or point_size");
      it.index = raw(*builtin);
    } else if (it.op == Op::call) {
      it.index = raw(read_callee());
    } else if (it.op == Op::result) {
      it.index = in_.number();
    }
  }

  void statement(TextPosition start) {
    Operation operation;
    std::optional<std::uint32_t> label;
    std::optional<std::string> name;
    if (in_.accept('%')) {
      label = in_.number();
      if (values_.contains(*label)) fail_at(start, concat('%', *label, " is defined twice"));
      in_.expect(':');
      if (find_operation(in_.peek_word()) == nullptr) {
        operation.type = in_.type();
        if (in_.peek() == '"') name = in_.string();
        in_.expect('=');
      }
    }
    read_operation(operation);
    bool needs_comma = has_subject_before_comma(operation.op);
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
    if (label) values_.emplace(parsed_.labels.grown_to(id, no_label) = *label, id);
    if (name) function_.names.emplace(id, std::move(*name));
    const bool is_private = operation.op == Op::assign || operation.op == Op::output ||
                            info(operation.op).rule == Rule::array;
    parsed_.has_effects |= !is_private && has_effect(id);
    check_size(start);
  }

  std::optional<Constant> accept_constant() {
    Constant constant{};
    if (const std::optional<ScalarType> scalar = in_.peek_literal()) {
      constant.type = vector_type(*scalar);
      constant.bits[0] = in_.literal(*scalar);
      return constant;
    }
    const std::optional<Type> type = in_.accept_type();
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
    } else if (const auto port = in_.accept_reference("in", function_.inputs.size())) {
      reference.leaf = function_.input(*port);
    } else if (const auto uniform = in_.accept_reference("u", state_.uniforms.size())) {
      reference.leaf = function_.uniform(state_.uniforms[*uniform]);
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
      if (function_[found->second].type == no_type)
        fail_at(reference.position, concat('%', reference.label, " has no value"));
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

  ParseState& state_;
  Scanner& in_;
  ParsedFunction& parsed_;
  Function& function_;
  Builder builder_;
  std::vector<Exit> open_;
  std::unordered_map<std::uint32_t, ValueId> values_;
  std::unordered_map<std::uint32_t, FileId> files_;
  IdMap<CalleeId, const ParsedFunction*> callees_;
  std::vector<Forward> forward_;
  IdMap<ValueId, TextPosition> value_positions_;
  IdMap<BlockId, TextPosition> block_positions_;
};

}  // namespace

void read_body(ParseState& state, ParsedFunction& parsed) { BodyParser(state, parsed).run(); }

}  // namespace shale::ir
