#include "cpu/assembler.hpp"

#include <queue>

namespace shale::cpu {
namespace {

/// In its first two operands.
bool commutes(Opcode opcode) {
  using enum Opcode;
  constexpr Opcode all[] = {add, mul,   scale, mad,  mul_subtract, subtract_product, eq,
                            ne,  add_i, mul_i, eq_i, bit_and,      bit_or,           bit_xor};
  return std::ranges::count(all, opcode) > 0;
}

const Step* pause(const Step& step, Machine& /*machine*/) { return &step + 1; }

/// A pause now and then bounds the stack. See take_next.
void add_to(std::vector<Step>& steps, const Step& step) {
  steps.push_back(step);
  if (steps.size() % 128 == 0) steps.push_back({pause});
}

}  // namespace

Rate Assembler::rate_of(std::span<const Register> all) const {
  Rate rate = Rate::run;
  for (const Register number : all) rate = std::max(rate, rate_of(number));
  return rate;
}

Register Assembler::temporary(Rate rate) {
  return temporaries_.emplace_back(values_.add({rate, false, 0, position(), position()}));
}

Register Assembler::fixed(Rate rate) {
  return values_.add(
      {rate, true,
       std::exchange(fixed_words_,
                     fixed_words_ + (rate == Rate::lane ? batch_size : widest_vector))});
}

Register Assembler::constant(std::uint32_t bits) {
  const auto [entry, is_new] = constants_.try_emplace(bits);
  if (is_new) entry->second = setting(Setting::Source::constant, bits);
  return entry->second;
}

Register Assembler::setting(Setting::Source source, std::uint32_t number, ir::Global* uniform) {
  code_.settings.push_back({fixed(Rate::run), source, number, uniform});
  return code_.settings.back().to;
}

Register Assembler::wide(Register number) {
  return rate_of(number) == Rate::lane ? number : emit_once(Opcode::spread, number);
}

Register Assembler::emit_once(Opcode opcode, Register operand) {
  const Memo memo{opcode, operand};
  if (const auto found = known_.find(memo); found != known_.end()) return found->second;
  if (rate_of(operand) != Rate::run) scopes_.back().push_back(memo);
  return known_[memo] = emit(opcode, {operand});
}

Register Assembler::emit(Opcode opcode, std::span<const Register> operands) {
  const Rate rate = rate_of(operands);
  Step step{.is_narrow = rate != Rate::lane};
  std::ranges::copy(operands, step.from.begin());
  if (commutes(opcode) && rate_of(step.from[0]) != Rate::lane)
    std::swap(step.from[0], step.from[1]);
  unsigned narrow = 0;
  for (std::size_t i = 0; i < operands.size() && !step.is_narrow; ++i) {
    if (i > 0 && rate_of(step.from[i]) != Rate::lane && takes_narrow(opcode, operands.size())) {
      narrow |= 1U << (i - 1);
    } else {
      step.from[i] = wide(step.from[i]);
    }
  }
  step.routine = routine_for(opcode, static_cast<Narrow>(narrow));
  step.to = result(opcode == Opcode::spread ? Rate::lane : rate, rate == Rate::run);
  rate == Rate::run ? add_to(code_.prologue, step) : void(append(step));
  return step.to;
}

std::vector<Register> Assembler::emit(Step step, Request request, Rate rate,
                                      unsigned result_count) {
  step.index = ir::size_of(code_.requests);
  step.is_narrow = rate != Rate::lane;
  for (unsigned i = 0; i < result_count; ++i)
    request.writes.push_back(result(rate, rate == Rate::run));
  // A routine may write one result before it has read every operand.
  for (const auto* list : {&request.reads, &request.writes}) {
    for (const Register number : *list) touch(number, position() + 1);
  }
  rate == Rate::run ? add_to(code_.prologue, step) : void(append(step));
  return code_.requests.emplace_back(std::move(request)).writes;
}

std::uint32_t Assembler::append(const Step& step) {
  touch(step.to, position() + 1);
  for (const Register number : step.from) touch(number, position());
  const std::uint32_t at = position();
  add_to(code_.steps, step);
  return at;
}

void Assembler::touch(Register number, std::uint32_t until) {
  if (number == Register::none) return;
  Value& value = values_[number];
  value.last_step = std::max(value.last_step, until);
  const auto entered = std::ranges::upper_bound(
      open_loops_, value.first_step, {}, [&](std::uint32_t loop) { return loops_[loop].begin; });
  if (entered != open_loops_.end()) value.loop = *entered;
}

void Assembler::end_scope() {
  for (const Memo& memo : scopes_.back()) known_.erase(memo);
  scopes_.pop_back();
}

void Assembler::begin_loop() {
  open_loops_.push_back(ir::size_of(loops_));
  loops_.push_back({position(), 0});
}

void Assembler::end_loop() {
  loops_[open_loops_.back()].end = position();
  open_loops_.pop_back();
}

std::uint32_t Assembler::end_function(std::uint32_t first) {
  using Use = std::pair<std::uint32_t, std::uint32_t>;  // its last step, and a slot
  std::priority_queue<Use, std::vector<Use>, std::greater<>> in_use;
  // The last to be freed is the likeliest to be in the cache.
  std::vector<std::uint32_t> free;
  std::uint32_t end = first;
  for (const Register number : std::exchange(temporaries_, {})) {
    Value& value = values_[number];
    for (; !in_use.empty() && in_use.top().first <= value.first_step; in_use.pop())
      free.push_back(in_use.top().second);
    if (free.empty()) free.push_back(end++);
    value.place = free.back();
    free.pop_back();
    in_use.emplace(std::max(value.last_step, value.loop == no_loop ? 0 : loops_[value.loop].end),
                   value.place);
  }
  slot_count_ = std::max(slot_count_, end);
  return end;
}

void Assembler::finish() {
  code_.prologue.push_back({cpu::end_function});
  code_.register_words = fixed_words_ + slot_count_ * batch_size;
  const auto place = [&](Register& number) {
    if (number == Register::none) return;
    const Value& value = values_[number];
    number = Register{value.is_fixed ? value.place : fixed_words_ + value.place * batch_size};
  };
  const auto place_all = [&](auto& list) { std::ranges::for_each(list, place); };
  for (auto* steps : {&code_.prologue, &code_.steps}) {
    for (Step& step : *steps) {
      place(step.to);
      place_all(step.from);
    }
  }
  for (Request& request : code_.requests) {
    place_all(request.reads);
    place_all(request.writes);
  }
  for (Setting& each : code_.settings) place(each.to);
  place_all(code_.inputs);
  place_all(code_.outputs);
  std::ranges::for_each(code_.builtins, place_all);
}

}  // namespace shale::cpu
