// Chooses ARB instructions for straight-line code in which everything is a float, and a bool is
// 0 or 1.
//
// A backward walk first gives a home to each value whose one user only moves or saturates it, so
// that it is computed in the result register, or in its lanes of a vector. Only the last
// instruction of a sequence writes the home, since a result register cannot be read.
#include <cfloat>
#include <cmath>
#include <unordered_map>

#include "arb/machine.hpp"
#include "ir/builder.hpp"
#include "support/diagnostics.hpp"

namespace shale::arb {
namespace {

using ir::Op;
using ir::Operand;
using ir::Swizzle;
using ir::ValueId;
using File = Place::File;
using enum Opcode;

struct Home {
  Place place{};
  bool saturates = false;
};

class Selector {
 public:
  Selector(const ir::Function& function, const lower::Entries& entries)
      : function_(function),
        entries_(entries),
        is_vertex_(entries.layout.stage == Stage::vertex),
        uses_(count_uses(function)),
        homes_(function.value_count()),
        columns_(function.value_count()) {}

  Machine run() {
    for (ir::BlockId block = function_.last_block(); block != ir::BlockId::none;
         block = function_[block].previous) {
      for (ValueId id = function_[block].last; id != ValueId::none; id = function_[id].previous)
        offer_homes(id);
    }
    for (const ir::BlockId id : function_.blocks()) {
      for (const ValueId value : function_.instructions(id)) visit(value);
      const ir::Block& block = function_[id];
      if (block.jump != ir::Jump::discard) continue;
      statement_ = id;
      const Place condition = block.parent == ir::BlockId::none
                                  ? number(1, 1)
                                  : source(function_[block.parent].condition);
      emit(KIL, {}, -condition.swizzled(Swizzle::splat(0, 4)));
    }
    return std::move(machine_);
  }

 private:
  Place temporary(unsigned lanes) {
    machine_.temporaries.push_back({lanes});
    return {File::temporary, ir::size_of(machine_.temporaries) - 1, Swizzle::identity(lanes)};
  }
  Place named(std::string name, unsigned lanes) {
    const auto [entry, is_new] = name_indices_.emplace(name, ir::size_of(machine_.names));
    if (is_new) machine_.names.push_back(std::move(name));
    return {File::named, entry->second, Swizzle::identity(lanes)};
  }
  Place number(double value, unsigned lanes) {
    return constant(ir::Constant::filled(ir::vector_type(ScalarType::f32, lanes), value));
  }

  Place constant(const ir::Constant& value) {
    const unsigned count = value.type.rows;
    Numbers numbers{{}, count}, divisors{{}, count};
    bool is_finite = true;
    for (unsigned i = 0; i < count; ++i) {
      const auto number = static_cast<float>(ir::to_number(value.type.scalar, value.bits[i]));
      is_finite &= std::isfinite(number);
      numbers.bits[i] = ir::to_bits(std::isfinite(number) ? number
                                    : std::isnan(number)  ? 0.0F
                                                          : std::copysign(1.0F, number));
      divisors.bits[i] = ir::to_bits(std::isfinite(number) ? 1.0F : 0.0F);
    }
    if (is_finite) return machine_.constant(numbers);
    // Infinity and NaN have no spelling, so they are divided out.
    const Place reciprocals = temporary(count);
    emit_scalar(RCP, {reciprocals}, machine_.constant(divisors));
    return compute(MUL, reciprocals, machine_.constant(numbers));
  }

  Place leaf(const ir::Instruction& it, unsigned column) {
    if (it.op == Op::builtin) return named("fragment.position", 4);
    if (it.op == Op::uniform) {
      const std::string& name = entries_.uniforms[it.uniform()]->identifier;
      return named(it.type.is_matrix() ? concat(name, '[', column, ']') : name, it.type.rows);
    }
    const Layout::Variable& input = entries_.layout.inputs[it.index];
    if (!it.type.is_matrix()) return named(input.identifier, it.type.rows);
    return named(concat(is_vertex_ ? "vertex.attrib[" : "fragment.texcoord[",
                        input.location + static_cast<int>(column), ']'),
                 it.type.rows);
  }

  Place source(Operand operand, unsigned column = 0) {
    const ir::Instruction& it = function_[operand.value];
    if (it.op == Op::constant) {
      ir::Constant value = function_.constant_of(operand);
      std::copy_n(value.bits + column * value.type.rows, value.type.rows, value.bits);
      return constant(value);
    }
    Place& stored = columns_[operand.value][column];
    if (stored.file == File::none) stored = leaf(it, column);
    const Place place = stored.swizzled(operand.swizzle);
    if (!operand.negated) return place;
    return it.type.scalar == ScalarType::boolean ? compute(ADD, number(1, operand.size()), -place)
                                                 : -place;
  }

  Place result(const ir::Instruction& it, unsigned lanes, unsigned column) {
    if (it.op == Op::set_builtin)
      return is_vertex_ ? named("result.pointsize", 1) : named("result.depth", 4).lane(2);
    const Layout::Variable* output = entries_.output(it.index);
    if (output == nullptr) return named("result.position", 4);
    if (is_vertex_)
      return named(concat("result.texcoord[", output->location + static_cast<int>(column), ']'),
                   lanes);
    const bool is_only = entries_.layout.outputs.size() == 1 && output->location == 0;
    return named(is_only ? "result.color" : concat("result.color[", output->location, ']'), lanes);
  }

  [[nodiscard]] bool is_alias(const ir::Instruction& it) const {
    return it.op == Op::copy || it.op == Op::column || it.op == Op::convert ||
           it.op == Op::matrix || it.op == Op::load;
  }

  /// Whether the value that `operand` reads has been told to go straight to `home`.
  [[nodiscard]] bool is_sent(Operand operand) const {
    while (function_.op_of(operand) == Op::copy && uses_[operand.value] == 1)
      operand = function_.operand(operand.value, 0);
    return uses_[operand.value] == 1 && sent_.contains(operand.value) && sent_[operand.value];
  }

  void send(Operand operand, Home home) {
    while (function_.op_of(operand) == Op::copy && uses_[operand.value] == 1)
      operand = operand.through(function_.operand(operand.value, 0));
    const ir::Instruction& it = function_[operand.value];
    if (ir::is_leaf(it.op) || is_alias(it) || uses_[operand.value] != 1 || operand.negated ||
        operand.swizzle.repeats() || operand.size() != it.type.rows) {
      return;
    }
    Swizzle inverse;
    for (unsigned lane = 0; lane < operand.size(); ++lane) {
      for (unsigned i = 0; i < operand.size(); ++i) {
        if (operand.swizzle[i] == lane) inverse.push(i);
      }
    }
    home.place = home.place.swizzled(inverse);
    if ((it.op == Op::cross || ir::info(it.op).rule == ir::Rule::texture) &&
        !home.place.lanes.is_prefix())
      return;
    homes_[operand.value] = home;
    sent_.grown_to(operand.value) = true;
  }

  const Home& home_of(ValueId id) {
    if (homes_[id].place.file == File::none) homes_[id].place = temporary(function_[id].type.rows);
    return homes_[id];
  }

  /// Calls `visit(part, home)` for each operand that an instruction only moves somewhere.
  template <class Visit>
  void for_each_move(ValueId id, const Visit& visit) {
    const ir::Instruction& it = function_[id];
    if (ir::info(it.op).rule == ir::Rule::output) {
      const Operand value = function_.operand(id, 0);
      if (!function_.type_of(value).is_matrix()) visit(value, Home{result(it, value.size(), 0)});
    } else if (it.op == Op::saturate && !is_vertex_) {
      visit(function_.operand(id, 0), Home{home_of(id).place, true});
    } else if (it.op == Op::vector) {
      const Home whole = home_of(id);
      unsigned next = 0;
      for (const Operand part : function_.operands(id)) {
        Swizzle positions;
        for (unsigned i = 0; i < part.size(); ++i) positions.push(next++);
        visit(part, Home{whole.place.swizzled(positions), whole.saturates});
      }
    }
  }

  void offer_homes(ValueId id) {
    for_each_move(id, [&](Operand part, Home home) { send(part, home); });
  }

  void emit(Opcode opcode, Home home, Place a, Place b = {}, Place c = {}) {
    machine_.code.push_back({opcode, home.place, {a, b, c}, home.saturates});
    machine_.code.back().origins[0] = statement_;
    if (machine_.code.back().info().pins_target && home.place.is_temporary())
      machine_.temporaries[home.place.index].is_pinned = true;
  }
  Place compute(Opcode opcode, Place a, Place b = {}, Place c = {}) {
    const Place target = temporary(a.lanes.size());
    emit(opcode, {target}, a, b, c);
    return target;
  }
  [[nodiscard]] bool is_same(const Place& place, unsigned one, unsigned other) const {
    return place.file == File::constant
               ? machine_.bits_of(place, one) == machine_.bits_of(place, other)
               : place.lanes[one] == place.lanes[other];
  }
  /// One instruction for each distinct lane that is read.
  void emit_scalar(Opcode opcode, Home home, Place a, Place b = {}) {
    ir::LaneMask done = 0;
    for (unsigned first = 0; first < a.lanes.size(); ++first) {
      Swizzle positions;
      for (unsigned i = first; i < a.lanes.size() && !ir::has_lane(done, first); ++i) {
        if (is_same(a, i, first) && is_same(b, i, first)) positions.push(i);
      }
      done |= positions.mask();
      if (positions.size() > 0)
        emit(opcode, {home.place.swizzled(positions), home.saturates}, a.lane(first),
             b.lane(first));
    }
  }

  /// `value` where `condition` is 1, and 0 where it is 0, even if `value` is not finite there.
  Place gated(Operand value, Place condition, Place opposite) {
    const Place place = source(value);
    if (place.file == File::constant || function_.type_of(value).scalar == ScalarType::boolean)
      return compute(MUL, place, condition);
    // The limit is infinite or 0. It comes first, since MIN and MAX then drop a NaN.
    const Place reciprocal = temporary(value.size());
    emit_scalar(RCP, {reciprocal}, opposite);
    const Place limit = compute(ADD, reciprocal, number(-1, value.size()));
    return compute(MAX, -limit, compute(MIN, limit, place));
  }

  /// What CMP tests. A comparison with zero needs no instruction of its own.
  Place negative_where(Operand condition) {
    if (function_.op_of(condition) == Op::lt) {
      const Operand lower = function_.operand(condition.value, 0).swizzled(condition.swizzle);
      const Operand upper = function_.operand(condition.value, 1).swizzled(condition.swizzle);
      if (function_.is_constant(upper, 0)) return source(lower);
      if (function_.is_constant(lower, 0)) return -source(upper);
    }
    return -source(condition);
  }

  void select(Home home, Operand condition, Operand if_true, Operand if_false) {
    if (condition.negated) return select(home, -condition, if_false, if_true);
    if (!is_vertex_) {
      const Place test = negative_where(condition);
      const Place first = source(if_true);
      return emit(CMP, home, test, first, source(if_false));
    }
    const Place chosen = source(condition);
    const Place opposite = source(-condition);
    const Place first = gated(if_true, chosen, opposite);
    function_.is_constant(if_false, 0) ? emit(MOV, home, first)
                                       : emit(ADD, home, first, gated(if_false, opposite, chosen));
  }

  void dot(Home home, Place a, Place b) {
    if (a.lanes.size() == 1) return emit(MUL, home, a, b);
    if (a.lanes.size() == 2)
      return emit(MAD, home, a.lane(1), b.lane(1), compute(MUL, a.lane(0), b.lane(0)));
    emit(a.lanes.size() == 3 ? DP3 : DP4, home, a, b);
  }

  void look_up(ValueId id) {
    const ir::Instruction& it = function_[id];
    Place coordinate = source(function_.operand(id, 1));
    if (it.op == Op::sample_bias) {
      const Place joined = temporary(4);
      emit(MOV, {joined.swizzled(Swizzle::identity(coordinate.lanes.size()))}, coordinate);
      emit(MOV, {joined.lane(3)}, source(function_.operand(id, 2)));
      coordinate = joined;
    }
    emit(it.op == Op::sample ? TEX : TXB, home_of(id), coordinate);
    machine_.code.back().texture = entries_.textures[it.texture()];
  }

  void load(ValueId id) {
    const ir::Instruction& it = function_[id];
    const ir::Array& array = function_.arrays[it.array()];
    const std::string name = array.storage == ir::Storage::uniform
                                 ? entries_.uniforms[array.uniform]->identifier
                                 : concat('a', it.index);
    const Operand index = function_.source_of(function_.operand(id, 0));
    const bool is_fixed = function_.is_constant(index);
    if (!is_fixed) {
      const Place element = source(index);
      emit(ARL, {named("A0", 1)},
           it.type.is_matrix() ? compute(MUL, element, number(it.type.columns, 1)) : element);
      machine_.code.back().uses_address = true;
    }
    for (unsigned c = 0; c < it.type.columns; ++c) {
      columns_[id][c] =
          is_fixed
              ? named(concat(
                          name, '[',
                          function_.constant_of(index).bits[0] % array.size() * it.type.columns + c,
                          ']'),
                      it.type.rows)
              : compute(MOV, named(concat(name, "[A0.x + ", c, ']'), it.type.rows));
      if (!is_fixed) machine_.code.back().uses_address = true;
    }
  }

  void alias(ValueId id) {
    const ir::Instruction& it = function_[id];
    if (it.op == Op::load) return load(id);
    if (it.op == Op::copy && is_sent(function_.whole(id))) return;
    for (unsigned c = 0; c < it.type.columns; ++c) {
      columns_[id][c] = it.op == Op::matrix
                            ? source(function_.operand(id, c))
                            : source(function_.operand(id, 0), it.op == Op::column ? it.index : c);
    }
  }

  void visit(ValueId id) {
    statement_ = id;
    const ir::Instruction& it = function_[id];
    if (is_alias(it)) return alias(id);
    if (it.type != ir::no_type) columns_[id][0] = home_of(id).place;
    const ir::Operands in = function_.operands(id);
    if (ir::info(it.op).rule == ir::Rule::texture) return look_up(id);
    if (it.op == Op::select) return select(home_of(id), in[0], in[1], in[2]);
    if (it.op == Op::output && function_.type_of(in[0]).is_matrix()) {
      for (unsigned c = 0; c < function_.type_of(in[0]).columns; ++c) {
        const Place column = source(in[0], c);
        emit(MOV, {result(it, in[0].size(), c)}, column);
      }
    } else if (it.type == ir::no_type || it.op == Op::vector ||
               (it.op == Op::saturate && !is_vertex_)) {
      for_each_move(id, [&](Operand part, Home home) {
        if (!is_sent(part)) emit(MOV, home, source(part));
      });
    } else {
      std::array<Place, 3> sources{};
      for (std::size_t i = it.op == Op::div ? 1 : 0; i < in.size(); ++i) sources[i] = source(in[i]);
      arithmetic(it.op, home_of(id), sources[0], sources[1], sources[2]);
    }
  }

  void arithmetic(Op op, Home home, Place a, Place b, Place c) {
    switch (op) {
      case Op::add: return emit(ADD, home, a, b);
      case Op::mul:
      case Op::both: return emit(MUL, home, a, b);
      case Op::mad: return emit(MAD, home, a, b, c);
      case Op::min: return emit(MIN, home, a, b);
      case Op::max:
      case Op::either: return emit(MAX, home, a, b);
      case Op::saturate: {
        const Place positive = compute(MAX, a, number(0, a.lanes.size()));
        return emit(MIN, home, positive, number(1, a.lanes.size()));
      }
      case Op::abs: return emit(ABS, home, a);
      case Op::floor: return emit(FLR, home, a);
      case Op::fract: return emit(FRC, home, a);
      case Op::mix: return emit(LRP, home, c, b, a);
      case Op::lt: return emit(SLT, home, a, b);
      case Op::le: return emit(SGE, home, b, a);
      case Op::div: return emit_scalar(RCP, home, b);  // lowering has made the numerator 1
      case Op::inversesqrt: return emit_scalar(RSQ, home, a);
      case Op::exp2: return emit_scalar(EX2, home, a);
      case Op::log2: return emit_scalar(LG2, home, a);
      case Op::pow: return emit_scalar(POW, home, a, b);
      case Op::sin: return emit_scalar(SIN, home, a);
      case Op::cos: return emit_scalar(COS, home, a);
      case Op::dot: return dot(home, a, b);
      case Op::cross: return emit(XPD, home, a, b);
      default: internal_error(concat(ir::info(op).name, " was not lowered for ARB"));
    }
  }

  const ir::Function& function_;
  const lower::Entries& entries_;
  bool is_vertex_;
  ir::IdMap<ValueId, std::uint32_t> uses_;
  ir::IdMap<ValueId, Home> homes_;
  ir::IdMap<ValueId, bool> sent_;
  /// Where each value can be read.
  ir::IdMap<ValueId, std::array<Place, 4>> columns_;
  std::unordered_map<std::string, std::uint32_t> name_indices_;
  Machine machine_;
  /// The one that instructions are being selected for.
  ir::StatementId statement_;
};

}  // namespace

Machine select_instructions(const ir::Function& function, const lower::Entries& entries) {
  return Selector(function, entries).run();
}

}  // namespace shale::arb
