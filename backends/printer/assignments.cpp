// The statements that change a variable which is already there: `x = y`, `x += y`, `++x`, `x.y =
// z`.
#include "printer/statements.hpp"
#include "support/diagnostics.hpp"

namespace shale::printer {

using namespace ir;

namespace {

const char* compound_symbol(Op op) {
  switch (op) {
    case Op::mul: return " *= ";
    case Op::div: return " /= ";
    case Op::rem: return " %= ";
    case Op::bit_and: return " &= ";
    case Op::bit_or: return " |= ";
    case Op::bit_xor: return " ^= ";
    case Op::shl: return " <<= ";
    case Op::shr: return " >>= ";
    default: return nullptr;
  }
}

}  // namespace

bool Statements::reads(Operand operand, Place place) const {
  if (place.store == ValueId::none) {
    return operand.of(variables_.variable_of(operand.value)) ==
           place.lanes.of(variables_.variable_of(place.lanes.value));
  }
  const Instruction& load = function_[operand.value];
  const Instruction& store = function_[place.store];
  const Op reading = store.op == Op::store          ? Op::load
                     : store.op == Op::buffer_store ? Op::buffer_load
                                                    : Op::storage_load;
  return load.op == reading && load.index == store.index && inlining_.is_inlined(operand.value) &&
         function_.is_whole(operand) &&
         std::ranges::equal(function_.operands(operand.value),
                            function_.operands(place.store).first(store.operand_count - 1U));
}

void Statements::print_place(Place place) {
  if (place.store != ValueId::none) return print.element(place.store);
  locals_.print(place.lanes.value);
  if (function_.is_whole(place.lanes)) return;
  out_ += '.';
  for (unsigned i = 0; i < place.lanes.size(); ++i) out_ += "xyzw"[place.lanes.swizzle[i]];
}

void Statements::assign(Place place, Operand source) {
  if (inlining_.is_inlined(source.value) && function_.is_whole(source))
    return update(place, source.value);
  print_place(place);
  out_ += " = ";
  print.operand(source);
}

void Statements::update(ValueId variable, ValueId id) {
  update(Place{function_.whole(variable)}, id);
}

void Statements::update(Place place, ValueId id) {
  if (function_[id].op == Op::vector ? update_lanes(place, id) : compound(place, id)) return;
  print_place(place);
  out_ += " = ";
  print.value(id);
}

/// Prints nothing, and returns false, unless all but one of the vector's parts are there already.
bool Statements::update_lanes(Place place, ValueId vector) {
  if (place.store != ValueId::none || !function_.is_whole(place.lanes)) return false;
  Place changed;
  Operand source;
  unsigned offset = 0;
  for (const Operand part : function_.operands(vector)) {
    const auto mask = static_cast<LaneMask>(first_lanes(part.size()) << offset);
    const Place lanes{place.lanes.swizzled(Swizzle::of(mask))};
    offset += part.size();
    if (reads(part, lanes)) continue;
    if (source.exists() || (part.size() > 1 && !globals_.syntax.c_statements)) return false;
    changed = lanes;
    source = part;
  }
  if (source.exists()) assign(changed, source);
  return source.exists();
}

/// Prints nothing, and returns false, unless the instruction applies an operator to the place.
bool Statements::compound(Place place, ValueId id) {
  const Op op = function_[id].op;
  const Operands in = function_.operands(id);
  if (op == Op::mad) {
    if (!reads(in[2], place)) return false;
    Operand a = in[0];
    Operand b = in[1];
    print_place(place);
    out_ += print.take_sign(a, b) ? " -= " : " += ";
    print.product(a, b, Binding::choice);
    return true;
  }
  const char* symbol = compound_symbol(op);
  const Syntax& syntax = globals_.syntax;
  if (op != Op::add && symbol == nullptr) return false;
  if ((op == Op::shl || op == Op::shr) && !syntax.c_operators) return false;
  const bool is_first = reads(in[0], place);
  if (!is_first && !(info(op).commutative && reads(in[1], place))) return false;
  Operand other = in[is_first ? 1 : 0];
  if (op == Op::add) {
    const bool subtracts = print.is_negative(other);
    if (subtracts) other = -other;
    symbol = subtracts ? " -= " : " += ";
    if (other.size() == 1 && is_integer(function_[id].type.scalar) &&
        function_.is_constant(other, 1)) {
      if (!syntax.c_statements) print_place(place);
      out_ += subtracts ? "--" : "++";
      if (syntax.c_statements) print_place(place);
      return true;
    }
  }
  print_place(place);
  out_ += symbol;
  syntax.c_operators || !is_bit_operation(op) ? print.scalar_or_vector(other)
                                              : print.operand(other);
  return true;
}

// A move waits until no other needs its variable's old value. Where all that are left wait for
// each other, as in a swap, one puts its value in a temporary, and is finished last.
void Statements::moves(std::span<const Move> all, BlockId block) {
  const auto print_move = [&](const Move& move) {
    begin_line();
    assign({function_.whole(move.phi)}, move.source);
    out_.end_line(";");
    plan.credits.give(out_.line_start(), move.phi, move.source);
  };
  if (all.size() <= 1) return all.empty() ? void() : print_move(all[0]);

  struct Target {
    ValueId variable;
    std::uint32_t move;
  };
  struct State {
    std::uint32_t readers = 0;
    bool is_done = false;
  };
  Table<Target> targets;
  for (std::uint32_t i = 0; i < all.size(); ++i)
    targets.push_back({variables_.variable_of(all[i].phi), i});
  std::ranges::sort(targets, {}, &Target::variable);
  const auto for_each_blocked = [&](std::uint32_t reader, const auto& visit) {
    inlining_.for_each_read(all[reader].source, [&](ValueId value) {
      const ValueId variable = variables_.variable_of(value);
      const Target* found = std::ranges::lower_bound(targets, variable, {}, &Target::variable);
      if (found != targets.end() && found->variable == variable && found->move != reader)
        visit(found->move);
    });
  };
  Table<State> states(all.size());
  for (std::uint32_t i = 0; i < all.size(); ++i)
    for_each_blocked(i, [&](std::uint32_t move) { ++states[move].readers; });

  Table<std::uint32_t> ready;
  const auto release = [&](std::uint32_t reader) {
    states[reader].is_done = true;
    for_each_blocked(reader, [&](std::uint32_t move) {
      if (--states[move].readers == 0 && !states[move].is_done) ready.push_back(move);
    });
  };
  for (std::uint32_t i = size_of(all); i-- > 0;) {
    if (states[i].readers == 0) ready.push_back(i);
  }
  std::vector<std::pair<ValueId, std::string>> waiting;
  for (std::uint32_t stuck = 0; stuck < all.size();) {
    if (!ready.empty()) {
      const std::uint32_t next = ready.pop();
      print_move(all[next]);
      release(next);
    } else if (states[stuck].is_done) {
      ++stuck;
    } else {
      const auto [phi, source] = all[stuck];
      begin_line();
      waiting.emplace_back(
          phi, locals_.declare_temporary(function_[phi].type, locals_.scope_from(block)));
      out_ += " = ";
      print.operand(source);
      out_.end_line(";");
      plan.credits.give(out_.line_start(), phi, source);
      release(stuck);
    }
  }
  for (const auto& [phi, temporary] : waiting) {
    begin_line();
    locals_.print(phi);
    append_all(out_, " = ", temporary);
    out_.end_line(";");
    plan.credits.give(out_.line_start(), phi);
  }
}

}  // namespace shale::printer
