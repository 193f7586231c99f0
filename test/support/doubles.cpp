#include "support/doubles.hpp"

#include <cmath>
#include <numeric>

#include "eval/arithmetic.hpp"
#include "eval/bindings.hpp"
#include "record/program_data.hpp"

namespace shale::test {
namespace {

using namespace ir;

struct Value {
  Type type;
  std::array<double, 16> at{};
};

double lane_of(Op op, double a, double b, double c) {
  const auto bounded = [](double x, double low, double high) {
    return std::min(std::max(x, low), high);
  };
  switch (op) {
      // clang-format off
    case Op::copy: case Op::attach: return a;
    case Op::seed: return 0;
    case Op::select: return a != 0 ? b : c;
    case Op::add: return a + b;
    case Op::mul: return a * b;
    case Op::scale: return a == 0 || b == 0 ? 0 : a * b;
    case Op::mad: case Op::fma: return a * b + c;
    case Op::div: return a / b;
    case Op::mod: return a - b * std::floor(a / b);
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::clamp: return bounded(a, b, c);
    case Op::saturate: return bounded(a, 0, 1);
    case Op::sign: return a > 0 ? 1 : a < 0 ? -1 : 0;
    case Op::round_even: return std::nearbyint(a);
    case Op::fract: return a - std::floor(a);
    case Op::mix: return a * (1 - c) + b * c;
    case Op::step: return b < a ? 0 : 1;
    case Op::smoothstep: return c = bounded((c - a) / (b - a), 0, 1), c * c * (3 - 2 * c);
    case Op::inversesqrt: return 1 / std::sqrt(a);
    case Op::pow: return std::pow(a, b);
    case Op::atan2: return std::atan2(a, b);
    case Op::ldexp: return std::ldexp(a, static_cast<int>(b));
    case Op::lt: return a < b ? 1 : 0;
    case Op::le: return a <= b ? 1 : 0;
    case Op::eq: return a == b ? 1 : 0;
    case Op::ne: return a != b ? 1 : 0;
#define SHALE_SAME(name) case Op::name: return static_cast<double>(std::name(a));
    SHALE_SAME(abs) SHALE_SAME(floor) SHALE_SAME(ceil) SHALE_SAME(trunc) SHALE_SAME(sqrt) SHALE_SAME(exp)
    SHALE_SAME(exp2) SHALE_SAME(log) SHALE_SAME(log2) SHALE_SAME(sin) SHALE_SAME(cos) SHALE_SAME(tan)
    SHALE_SAME(asin) SHALE_SAME(acos) SHALE_SAME(atan) SHALE_SAME(sinh) SHALE_SAME(cosh) SHALE_SAME(tanh)
    SHALE_SAME(asinh) SHALE_SAME(acosh) SHALE_SAME(atanh) SHALE_SAME(isnan) SHALE_SAME(isinf)
#undef SHALE_SAME
        // clang-format on
        case Op::significand: {
      int power = 0;
      return std::frexp(a, &power);
    }
    default:
      throw std::logic_error("there is no formula in doubles for " + std::string(info(op).name));
  }
}

double dot_of(const Value& a, const Value& b) {
  return std::inner_product(a.at.begin(), a.at.begin() + a.type.rows, b.at.begin(), 0.0);
}

double minor_of(const Value& m, unsigned rows, unsigned columns) {
  if (columns == 0) return 1;
  const auto c = static_cast<unsigned>(std::countr_zero(columns));
  double sum = 0, sign = -1;
  for (unsigned r = 0; r < m.type.rows; ++r) {
    if ((rows >> r & 1U) != 0)
      sum += (sign = -sign) * m.at[c * m.type.rows + r] *
             minor_of(m, rows ^ 1U << r, columns ^ 1U << c);
  }
  return sum;
}

/// One component of the result of an operation on floats.
double component(const Instruction& it, const std::vector<Value>& in, unsigned i) {
  const Value &a = in[0], &b = in[in.size() > 1 ? 1 : 0], &c = in.back();
  const unsigned n = a.type.rows, all = first_lanes(n), row = i % it.type.rows,
                 column = i / it.type.rows;
  switch (it.op) {
    case Op::vector:
    case Op::matrix: {
      const Value* part = in.data();
      for (; i >= part->type.rows; ++part) i -= part->type.rows;
      return part->at[i];
    }
    case Op::dot: return dot_of(a, b);
    case Op::length: return std::sqrt(dot_of(a, a));
    case Op::distance:
      return std::hypot(std::hypot(a.at[0] - b.at[0], a.at[1] - b.at[1]), a.at[2] - b.at[2],
                        a.at[3] - b.at[3]);
    case Op::normalize: return a.at[i] / std::sqrt(dot_of(a, a));
    case Op::cross:
      return a.at[(i + 1) % 3] * b.at[(i + 2) % 3] - a.at[(i + 2) % 3] * b.at[(i + 1) % 3];
    case Op::reflect: return a.at[i] - 2 * dot_of(a, b) * b.at[i];
    case Op::refract: {
      const double eta = c.at[0], cosine = dot_of(a, b), k = 1 - eta * eta * (1 - cosine * cosine);
      return k < 0 ? 0 : eta * a.at[i] - (eta * cosine + std::sqrt(k)) * b.at[i];
    }
    case Op::column: return a.at[it.index * n + i];
    case Op::transpose: return a.at[row * n + column];
    case Op::determinant: return minor_of(a, all, all);
    case Op::inverse:
      return ((row + column) % 2 == 0 ? 1 : -1) * minor_of(a, all ^ 1U << column, all ^ 1U << row) /
             minor_of(a, all, all);
    case Op::matmul: {
      const unsigned rows = a.type.is_matrix() ? n : 1, depth = b.type.rows;
      double sum = 0;
      for (unsigned k = 0; k < depth; ++k)
        sum += a.at[k * rows + i % rows] * b.at[i / rows * depth + k];
      return sum;
    }
    default: return lane_of(it.op, a.at[i], b.at[i], c.at[i]);
  }
}

Value from_bits_of(Type type, const std::uint32_t* bits) {
  Value value{type};
  for (unsigned i = 0; i < type.components(); ++i) value.at[i] = to_number(type.scalar, bits[i]);
  return value;
}

Value compute(const Instruction& it, const std::vector<Value>& in) {
  const bool is_on_floats =
      it.type.scalar == ScalarType::f32 || in[0].type.scalar == ScalarType::f32;
  const Rule rule = info(it.op).rule;
  Value result{it.type};
  if (is_on_floats && it.op != Op::bitcast && it.op != Op::exponent && rule != Rule::packing) {
    for (unsigned i = 0; i < it.type.components(); ++i) {
      result.at[i] = it.op != Op::convert
                         ? component(it, in, i)
                         : to_number(it.type.scalar, from_number(it.type.scalar, in[0].at[i]));
    }
    return result;
  }
  Constant numbers[4], out;
  for (std::size_t n = 0; n < in.size(); ++n) {
    numbers[n].type = in[n].type;
    for (unsigned i = 0; i < in[n].type.rows; ++i)
      numbers[n].bits[i] = from_number(in[n].type.scalar, in[n].at[i]);
  }
  eval::evaluate(it, numbers, size_of(in), out);
  return from_bits_of(it.type, out.bits);
}

class Run {
 public:
  Run(const Function& function, std::vector<Value> inputs)
      : function_(function),
        inputs_(std::move(inputs)),
        values_(function.value_count()),
        outputs_(function.outputs.size()) {}

  std::vector<Value> finish() {
    for (BlockId id = function_.entry();;) {
      for (const ValueId value : function_.instructions(id)) execute(value);
      const Block& block = function_[id];
      if (block.returns()) return outputs_;
      id =
          block.successors[block.exit == Exit::open_if && read(block.condition).at[0] == 0 ? 1 : 0];
      std::vector<std::pair<ValueId, Value>> phis;
      function_.for_each_phi(id, [&](ValueId phi) {
        phis.emplace_back(phi, read(function_.operand(phi, block.edge_index)));
      });
      for (const auto& [phi, value] : phis) values_[phi] = value;
    }
  }

 private:
  [[nodiscard]] Value read(Operand operand) const {
    const Instruction& it = function_[operand.value];
    const Value whole =
        it.op == Op::constant ? from_bits_of(it.type, function_.constant_bits(operand.value))
        : it.op == Op::uniform
            ? from_bits_of(it.type,
                           detail::uniform_data(*function_.uniforms[it.uniform()]).bits.data())
        : it.op == Op::input ? inputs_[it.index]
                             : values_[operand.value];
    if (it.type.is_matrix()) return whole;
    Value part{function_.type_of(operand)};
    const ScalarType scalar = it.type.scalar;
    for (unsigned i = 0; i < operand.size(); ++i) {
      const double x = whole.at[operand.swizzle[i]];
      part.at[i] = !operand.negated ? x
                   : scalar == ScalarType::f32
                       ? -x
                       : to_number(scalar, negate_bits(scalar, from_number(scalar, x)));
    }
    return part;
  }

  void access(ValueId id, const std::vector<Value>& in) {
    const Instruction& it = function_[id];
    const ir::Array& array = function_.arrays[it.array()];
    if (it.op == Op::clear) return arrays_[it.array()].clear();
    values_[id] = {array.type};
    std::size_t element = 0;
    for (std::uint32_t i = 0; i < array.rank(); ++i) {
      if (in[i].at[0] < 0 || in[i].at[0] >= array.extents[i]) return;
      element = element * array.extents[i] + static_cast<std::size_t>(in[i].at[0]);
    }
    if (it.op == Op::store) {
      arrays_[it.array()][element] = in.back();
    } else if (array.is_read_only()) {
      const auto& bits = array.constants
                             ? *array.constants
                             : detail::uniform_data(*function_.uniforms[array.uniform]).bits;
      values_[id] = from_bits_of(array.type, &bits[element * array.type.components()]);
    } else {
      values_[id].at = arrays_[it.array()][element].at;
    }
  }

  void execute(ValueId id) {
    const Instruction& it = function_[id];
    if (it.op == Op::phi || it.op == Op::print) return;
    std::vector<Value> in;
    for (const Operand operand : function_.operands(id)) in.push_back(read(operand));
    if (info(it.op).rule == Rule::array) return access(id, in);
    switch (it.op) {
      case Op::output: outputs_[it.index] = in[0]; break;
      case Op::result: values_[id] = results_[function_.operand(id, 0).value][it.index]; break;
      case Op::is_case:
        values_[id] = {
            bool_type,
            {is_case(function_, id, from_number(in[0].type.scalar, in[0].at[0])) ? 1.0 : 0.0}};
        break;
      case Op::call:
        results_[id] = Run(function_.callee_of(it), in).finish();
        if (it.type != no_type) values_[id] = results_[id][0];
        break;
      case Op::assign: {
        const Operand target = function_.operand(id, 0);
        for (unsigned i = 0; i < target.size(); ++i)
          values_[target.value].at[target.swizzle[i]] = in[1].at[i];
        break;
      }
      default: values_[id] = compute(it, in);
    }
  }

  const Function& function_;
  std::vector<Value> inputs_;
  IdMap<ValueId, Value> values_;
  std::vector<Value> outputs_;
  std::map<ArrayId, std::map<std::size_t, Value>> arrays_;
  std::map<ValueId, std::vector<Value>> results_;
};

}  // namespace

std::vector<double> evaluate_in_doubles(const Program& program, const std::vector<double>& inputs) {
  const Function& function = program.shale_data().function();
  std::vector<Value> arguments;
  std::size_t next = 0;
  for (const Port& port : function.inputs) {
    arguments.push_back({port.type});
    for (unsigned i = 0; i < port.type.components(); ++i)
      arguments.back().at[i] = inputs.at(next++);
  }
  std::vector<double> numbers;
  for (const Value& output : Run(function, arguments).finish())
    numbers.insert(numbers.end(), output.at.begin(), output.at.begin() + output.type.components());
  return numbers;
}

}  // namespace shale::test
