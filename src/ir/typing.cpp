// The typing rules that the operation table names.
#include <algorithm>

#include "ir/verify.hpp"
#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

class TypeChecker {
 public:
  TypeChecker(const Function& function, ValueId id)
      : function_(function),
        id_(id),
        it_(function[id]),
        count_(it_.operand_count),
        result_(it_.type) {}

  [[nodiscard]] bool is_well_typed() const {
    const OpInfo& row = info(it_.op);
    if (row.rule == Rule::texture) return is_well_typed_on_texture(function_, id_);
    if (row.rule == Rule::storage) return is_well_typed_on_buffer(function_, id_);
    if (row.operand_count != variadic && count_ != static_cast<unsigned>(row.operand_count))
      return false;
    if (it_.op == Op::copy) return type(0) == result_;
    if (const auto variants = variant_names(it_.op);
        !variants.empty() && it_.index >= variants.size())
      return false;
    const bool fits = is_vector(result_) && allows(row.scalars, result_.scalar);
    const bool takes = count_ > 0 && is_vector(type(0)) && allows(row.scalars, type(0).scalar);
    switch (row.rule) {
      case Rule::leaf: return leaf();
      case Rule::phi:
      case Rule::same: return fits && all_are(result_);
      case Rule::assign: return assign();
      case Rule::vector: return fits && vector();
      case Rule::select: return fits && type(0) == mask(result_) && all_are(result_, 1);
      case Rule::convert:
        return fits && takes && type(0).rows == result_.rows && type(0) != result_;
      case Rule::compare: return takes && all_are(type(0)) && result_ == mask(type(0));
      case Rule::reduce: return takes && all_are(type(0)) && result_ == vector_type(type(0).scalar);
      case Rule::cross: return result_ == floats(3) && all_are(result_);
      case Rule::refract:
        return fits && type(0) == result_ && type(1) == result_ && type(2) == float_type;
      case Rule::matrix:
        return result_.is_matrix() && count_ == result_.columns && all_are(floats(result_.rows));
      case Rule::column:
        return type(0).is_matrix() && it_.index < type(0).columns &&
               result_ == floats(type(0).rows);
      case Rule::matmul: return product();
      case Rule::transpose:
        return type(0).is_matrix() &&
               result_ == Type{ScalarType::f32, type(0).columns, type(0).rows};
      case Rule::square:
        return type(0).is_matrix() && type(0).rows == type(0).columns &&
               result_ == (it_.op == Op::inverse ? type(0) : float_type);
      case Rule::texture:
      case Rule::storage: break;
      case Rule::bitfield:
        return fits && type(0) == result_ && type(count_ - 3) == result_ &&
               all_are(int_type, count_ - 2);
      case Rule::exponent: return takes && exponent();
      case Rule::packing: return packing();
      case Rule::subgroup: return (count_ == 0 || takes) && subgroup();
      case Rule::array: return function_.arrays.contains(it_.array()) && array();
      case Rule::buffer: return buffer(fits);
      case Rule::output: return result_ == no_type && output();
      case Rule::call: return it_.op == Op::call ? call() : later_result();
      case Rule::labels: return takes && labels();
      case Rule::statement: return result_ == no_type && (it_.op != Op::print || print());
    }
    return false;
  }

 private:
  static bool is_vector(Type type) { return type.columns == 1; }
  static Type floats(int lanes) {
    return vector_type(ScalarType::f32, static_cast<unsigned>(lanes));
  }

  static Type mask(Type of) { return vector_type(ScalarType::boolean, of.rows); }
  [[nodiscard]] Type type(unsigned i) const { return function_.type_of(function_.operand(id_, i)); }
  [[nodiscard]] bool all_are(Type wanted, unsigned first = 0) const {
    for (unsigned i = first; i < count_; ++i) {
      if (type(i) != wanted) return false;
    }
    return true;
  }

  [[nodiscard]] bool leaf() const {
    if (it_.op == Op::input) {
      return it_.index < function_.inputs.size() && function_.inputs[it_.index].type == result_;
    }
    if (it_.op == Op::uniform) {
      return function_.uniforms.contains(it_.uniform()) &&
             function_.uniforms[it_.uniform()]->extents.empty();
    }
    return it_.op == Op::constant || !info(it_.builtin()).is_output;
  }

  [[nodiscard]] bool assign() const {
    const Operand target = function_.operand(id_, 0);
    const Op defined_by = function_.op_of(target);
    return result_ == no_type && !is_leaf(defined_by) && defined_by != Op::phi && !target.negated &&
           !target.swizzle.repeats() && is_vector(type(0)) && type(0) == type(1);
  }

  [[nodiscard]] bool vector() const {
    unsigned lanes = 0;
    for (unsigned i = 0; i < count_; ++i) {
      if (!is_vector(type(i)) || type(i).scalar != result_.scalar) return false;
      lanes += type(i).rows;
    }
    return count_ > 1 && lanes == result_.rows;
  }

  [[nodiscard]] bool product() const {
    const Type a = type(0);
    const Type b = type(1);
    if (a.scalar != ScalarType::f32 || b.scalar != ScalarType::f32) return false;
    if (a.is_matrix()) return a.columns == b.rows && result_ == Type{a.scalar, a.rows, b.columns};
    return b.is_matrix() && a.rows == b.rows && result_ == floats(b.columns);
  }

  [[nodiscard]] bool exponent() const {
    const Type power = vector_type(ScalarType::i32, type(0).rows);
    return it_.op == Op::exponent ? result_ == power : result_ == type(0) && type(1) == power;
  }

  [[nodiscard]] bool packing() const {
    const Type loose = floats(static_cast<int>(packed_lanes(it_.packing())));
    return it_.op == Op::pack ? type(0) == loose && result_ == uint_type
                              : type(0) == uint_type && result_ == loose;
  }

  [[nodiscard]] bool chooses_below(std::uint32_t limit) const {
    const Operand choice = function_.operand(id_, 1);
    return type(1) == uint_type && function_.is_constant(choice) &&
           function_.constant_of(choice).bits[0] < limit;
  }

  [[nodiscard]] bool subgroup() const {
    switch (it_.op) {
      case Op::subgroup_elect: return result_ == bool_type;
      case Op::subgroup_all:
      case Op::subgroup_any: return type(0) == bool_type && result_ == bool_type;
      case Op::subgroup_all_equal: return result_ == bool_type;
      case Op::subgroup_ballot:
        return type(0) == bool_type && result_ == vector_type(ScalarType::u32, 4);
      case Op::subgroup_first: return result_ == type(0);
      case Op::subgroup_broadcast: return result_ == type(0) && chooses_below(max_subgroup_size);
      case Op::subgroup_shuffle: return result_ == type(0) && type(1) == uint_type;
      case Op::quad_broadcast: return result_ == type(0) && chooses_below(4);
      case Op::quad_swap: return result_ == type(0) && chooses_below(3);
      default:
        return result_ == type(0) &&
               result_.scalar !=
                   (it_.reduction() < Reduction::bit_and ? ScalarType::boolean : ScalarType::f32);
    }
  }

  [[nodiscard]] bool is_atomic_on_result() const {
    return result_.rows == 1 &&
           (is_integer(result_.scalar) || (result_ == float_type && it_.atomic == Atomic::add));
  }

  [[nodiscard]] unsigned atomic_operands() const {
    return it_.atomic == Atomic::compare_swap ? 2 : 1;
  }

  [[nodiscard]] bool array() const {
    const Array& array = function_.arrays[it_.array()];
    if (it_.op == Op::clear) return result_ == no_type && array.storage == Storage::local;
    const unsigned values = it_.op == Op::load ? 0 : it_.op == Op::store ? 1 : atomic_operands();
    if (count_ != array.rank() + values || !all_are(array.type, array.rank())) return false;
    for (unsigned i = 0; i < array.rank(); ++i) {
      if (type(i) != int_type) return false;
    }
    if (it_.op == Op::store) return result_ == no_type && !array.is_read_only();
    return result_ == array.type &&
           (it_.op == Op::load || (array.is_shared() && is_atomic_on_result()));
  }

  [[nodiscard]] bool buffer(bool result_fits) const {
    if (count_ == 0 || type(0) != vector_type(ScalarType::u32, it_.op == Op::buffer_words ? 1 : 2))
      return false;
    if (it_.op == Op::buffer_words) return result_ == uint_type;
    if (it_.op == Op::buffer_load) return result_fits;
    if (it_.op == Op::buffer_store) {
      return result_ == no_type && is_vector(type(1)) && type(1).scalar != ScalarType::boolean;
    }
    return result_fits && is_atomic_on_result() && count_ == 1 + atomic_operands() &&
           all_are(result_, 1);
  }

  [[nodiscard]] bool output() const {
    if (it_.op == Op::set_builtin)
      return info(it_.builtin()).is_output && type(0) == info(it_.builtin()).type;
    return it_.index < function_.outputs.size() && type(0) == function_.outputs[it_.index].type;
  }

  [[nodiscard]] bool call() const {
    if (!function_.callees.contains(it_.callee())) return false;
    const Function& callee = function_.callee_of(it_);
    if (count_ != callee.inputs.size()) return false;
    for (unsigned i = 0; i < count_; ++i) {
      if (type(i) != callee.inputs[i].type) return false;
    }
    return result_ == (callee.outputs.empty() ? no_type : callee.outputs[0].type);
  }

  [[nodiscard]] bool later_result() const {
    const Operand read = function_.operand(id_, 0);
    if (function_.op_of(read) != Op::call || !function_.is_whole(read)) return false;
    const std::vector<Port>& outputs = function_.callee_of(function_[read.value]).outputs;
    return it_.index > 0 && it_.index < outputs.size() && result_ == outputs[it_.index].type;
  }

  [[nodiscard]] bool labels() const {
    const auto is_constant = [&](Operand label) { return function_.is_constant(label); };
    return count_ > 1 && result_ == bool_type && type(0).rows == 1 && all_are(type(0)) &&
           std::ranges::all_of(function_.operands(id_).subspan(1), is_constant);
  }

  [[nodiscard]] bool print() const {
    for (unsigned i = 0; i < count_; ++i) {
      if (!is_vector(type(i))) return false;
    }
    return it_.index < function_.messages.size();
  }

  const Function& function_;
  ValueId id_;
  const Instruction& it_;
  unsigned count_;
  Type result_;
};

}  // namespace

std::string type_fault(const Function& function, ValueId id) {
  if (TypeChecker(function, id).is_well_typed()) return {};
  std::string types;
  for (const Operand operand : function.operands(id)) {
    append_all(types, types.empty() ? "" : ", ", type_name(function.type_of(operand)));
  }
  if (function[id].op == Op::call && function.callees.contains(function[id].callee())) {
    const Function& callee = function.callee_of(function[id]);
    return concat("this call passes (", types, ") and expects ",
                  function[id].type == no_type ? "nothing" : type_name(function[id].type), ", but ",
                  in_quotes(callee.name), " is ", describe(callee.inputs), " -> ",
                  describe(callee.outputs));
  }
  return concat("ill-typed: ", info(function[id].op).name, " cannot take (", types, ") and give ",
                type_name(function[id].type));
}

}  // namespace shale::ir
