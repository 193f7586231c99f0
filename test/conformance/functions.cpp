// Runs every case on the same rows of operands, in each way that a program can run.
#include <map>
#include <random>
#include <span>
#include <sstream>

#include "cases.hpp"
#include "common.hpp"
#include "precision.hpp"
#include "support/executors.hpp"

using namespace shale;
using namespace shale::test;

namespace {

using Numbers = std::vector<double>;
using Row = std::array<Operand, 3>;
using Cases = std::span<const Case>;

constexpr float floats[] = {0,     1,    -1,     0.5,   -0.5, 0.25,  1.5,    2.5,
                            -2.5,  2,    3,      -3.75, 0.1F, -0.7F, 0.999F, 7.3F,
                            1e-3F, -6.5, -1e-5F, 0,     4,    0.3F,  -2,     -1.5};
/// The first 24 are exact on every target.
constexpr int ints[] = {0,          1,           -1,          2,   -2,
                        3,          -7,          7,           31,  100,
                        -100,       4095,        -4095,       6,   49,
                        5,          16,          21,          -21, 41,
                        1'000'003,  16'777'215,  -16'777'215, 82,  -2147483647 - 1,
                        2147483647, 0x1234'5678, -0x765'4321, -1,  1,
                        16'777'217, -3};
constexpr std::size_t small_rows = 24;
/// For functions of one float, in the last rows.
constexpr float extremes[] = {50,         -50, 100,  -100,   1000000.5,   8388609,
                              -8388607.5, 1e9, -1e9, 1e-20F, 0.49999997F, -0.99999994F};
constexpr std::size_t first_extreme_row = 2 * small_rows;

/// The first operand goes through every number in every lane. The others are random, or equal it.
std::vector<Row> make_rows() {
  std::mt19937 random(1);
  std::vector<Row> rows(2 * small_rows);
  for (std::size_t n = 0; n < rows.size(); ++n) {
    const bool is_small = n < small_rows;
    for (std::size_t position = 0; position < 3; ++position) {
      Operand& operand = rows[n][position];
      for (std::size_t i = 0; i < 16; ++i) {
        const std::size_t pick = position == 0 && i < 4 ? n + 5 * i : random();
        operand.floats[i / 4][i % 4] = floats[pick % std::size(floats)];
        if (i >= 4) continue;
        const int whole = ints[is_small ? pick % small_rows
                                        : std::size(ints) - 1 - pick % 24 % (n % 2 == 0 ? 8 : 24)];
        operand.ints[i] = whole;
        operand.uints[i] = is_small ? std::abs(whole) : whole;
        operand.bools[i] = random() % 2 == 0;
      }
    }
    if (n % 7 == 0) rows[n][1] = rows[n][0];
  }
  for (const float number : extremes) {
    rows.push_back(Row(rows[1]));
    rows.back()[0].floats[0] = Vec4(number);
  }
  return rows;
}

const std::vector<Row> rows = make_rows();
const std::vector<Case> cases = all_cases();

Exact exact(const Operand& operand, ValueType type) {
  Exact value{type.rows, type.columns, {}};
  const std::array<float, 16> matrix = operand.floats.value();
  for (std::size_t i = 0; i < type.components(); ++i) {
    double number = matrix[i / type.rows * 4 + i % type.rows];
    if (type.scalar == ScalarType::i32) number = operand.ints.value()[i];
    if (type.scalar == ScalarType::u32) number = operand.uints.value()[i];
    if (type.scalar == ScalarType::boolean) number = operand.bools.value()[i] ? 1 : 0;
    value.numbers.push_back(number);
  }
  return value;
}

std::array<Exact, 3> exact_operands(const Case& c, const Row& row) {
  std::array<Exact, 3> operands;
  operands.fill({1, 1, {c.definition.literal}});
  for (std::size_t i = 0; i < c.operands.size(); ++i) operands[i] = exact(row[i], c.operands[i]);
  return operands;
}

/// Worked out once, for all the tests.
const Numbers& expected_of(const Case& c, std::size_t row) {
  static std::map<std::pair<const Case*, std::size_t>, Numbers> known;
  Numbers& numbers = known[{&c, row}];
  if (!numbers.empty()) return numbers;
  const auto [x, y, z] = exact_operands(c, rows[row]);
  if (c.definition.whole != nullptr) return numbers = c.definition.whole(x, y, z);
  for (std::size_t i = 0; i < c.result.components(); ++i)
    numbers.push_back(c.definition.lane(x[i], y[i], z[i]));
  return numbers;
}

std::string describe(const Case& c, std::size_t row) {
  std::ostringstream text;
  text.precision(10);
  text << c.definition.name;
  const std::array<Exact, 3> operands = exact_operands(c, rows[row]);
  for (std::size_t i = 0; i < c.operands.size(); ++i)
    text << ' ' << type_name(c.operands[i]) << testing::PrintToString(operands[i].numbers);
  if (!std::isnan(c.definition.literal)) text << ' ' << c.definition.literal;
  return text.str();
}

/// No driver keeps its digits in the sine of a huge angle, or in a sum of terms that cancel.
bool takes_extremes(const Case& c) {
  const std::string_view name = c.definition.name;
  return c.operands.size() == 1 && name != "shale::sin" && name != "shale::cos" &&
         name != "shale::tan" && c.definition.lane != nullptr;
}

struct Machine {
  bool has_integers = true;
  bool is_driver = false;

  [[nodiscard]] bool runs(const Case& c) const { return has_integers || !c.definition.needs_bits; }
  [[nodiscard]] double tolerance(const Case& c, double expected) const {
    return is_driver ? driver_tolerance(c.definition.name, expected)
                     : 1e-5 * std::fmax(1, std::fabs(expected));
  }
  [[nodiscard]] std::deque<Float> run(Cases batch, const Operand& a, const Operand& b,
                                      const Operand& c) const {
    Results results{has_integers};
    for (const Case& one : batch) {
      if (runs(one)) one.run({&a, &b, &c}, one.definition.literal, results);
    }
    return std::move(results.numbers);
  }
};

/// Checks `results_for(row)` on every row. Reports one failure for each function.
void check(Cases batch, Machine machine, const std::function<Numbers(const Row&)>& results_for) {
  std::map<std::string, std::string> failures;
  std::vector<int> comparisons(batch.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!machine.has_integers && row >= small_rows && row < first_extreme_row) continue;
    const Numbers results = results_for(rows[row]);
    std::size_t next = 0;
    for (std::size_t n = 0; n < batch.size(); ++n) {
      const Case& c = batch[n];
      if (!machine.runs(c)) continue;
      const ScalarType scalar = c.result.scalar;
      const bool is_integer = scalar == ScalarType::i32 || scalar == ScalarType::u32;
      for (double expected : expected_of(c, row)) {
        double got = results.at(next++);
        if (is_integer && machine.has_integers) got = got * 65536 + results.at(next++);
        if (!(std::fabs(expected) < 1e38)) continue;
        if (row >= first_extreme_row && !takes_extremes(c)) continue;
        if (is_integer) {
          const auto bits = static_cast<std::uint32_t>(static_cast<std::int64_t>(expected));
          const double wrapped =
              scalar == ScalarType::u32 ? bits : 1.0 * static_cast<std::int32_t>(bits);
          if (!machine.has_integers && std::fmax(std::fabs(wrapped), std::fabs(expected)) >= 0x1p24)
            continue;
          expected = wrapped;
        }
        ++comparisons[n];
        const double allowed = scalar == ScalarType::f32 ? machine.tolerance(c, expected) : 0;
        if (std::fabs(got - expected) <= allowed) continue;
        failures.emplace(c.definition.name, describe(c, row) + " gave " + std::to_string(got) +
                                                " for " + std::to_string(expected));
      }
    }
  }
  for (const auto& [name, failure] : failures) ADD_FAILURE() << failure;
  for (std::size_t n = 0; n < batch.size(); ++n) {
    if (machine.runs(batch[n]) && comparisons[n] == 0)
      ADD_FAILURE() << describe(batch[n], 0) << " was never checked";
  }
}

Program with_outputs(const Operand& a, const Operand& b, const Operand& c) {
  return record([&] {
    for (const Float& number : Machine{}.run(cases, a, b, c)) output("", number);
  });
}

struct Uniforms {
  Uniform<Operand> a{"a"}, b{"b"}, c{"c"};
  void set(const Row& row) { a = row[0], b = row[1], c = row[2]; }
};

TEST(Functions, OnTheHost) {
  check(cases, {}, [](const Row& row) {
    Numbers numbers;
    for (const Float& number : Machine{}.run(cases, row[0], row[1], row[2]))
      numbers.push_back(number.value());
    return numbers;
  });
}

TEST(Functions, OnTheInterpreter) {
  Uniforms in;
  const Program recorded = with_outputs(in.a, in.b, in.c);
  for (const Program& program : {recorded, optimize(recorded)}) {
    check(cases, {}, [&](const Row& row) {
      in.set(row);
      return cpu::evaluate(program, {});
    });
  }
}

TEST(Functions, OnTheExecutor) {
  Uniforms in;
  std::size_t count = 0;
  const Program kernel = compute_shader({1, 1, 1}, [&](Ptr<Float> out) {
    // So that the work is not done once for all lanes.
    Operand a, b, c;
    SH_IF (global_id().x() == 0U)
      std::tie(a, b, c) = std::tuple<Operand, Operand, Operand>(in.a, in.b, in.c);
    for (const Float& number : Machine{}.run(cases, a, b, c)) out[count++] = number;
  });
  with_each_instruction_set([&] {
    const cpu::Executor executor{kernel, {.level = 0}};
    check(cases, {}, [&](const Row& row) {
      in.set(row);
      std::vector<float> numbers(count);
      executor.run(1, numbers);
      return Numbers(numbers.begin(), numbers.end());
    });
  });
}

TEST(Functions, InTheConstantFolder) {
  check(cases, {}, [](const Row& row) {
    const Program folded = optimize(with_outputs(row[0], row[1], row[2]));
    // Every instruction but an output defines a value, so none may be left.
    EXPECT_EQ(count_of(" = ", to_text(folded)), 0U);
    return cpu::evaluate(folded, {});
  });
}

SHALE_ON_EVERY_RUNNER(FunctionsOn);

TEST_P(FunctionsOn, TheDriver) {
  const Machine machine{is_modern(target()), true};
  Uniforms in;
  // The driver's compiler takes time in the square of a shader's size.
  constexpr std::size_t batch_size = 64;
  for (std::size_t first = 0; first < cases.size(); first += batch_size) {
    const Cases batch = Cases(cases).subspan(first, std::min(batch_size, cases.size() - first));
    int width = 0;
    const Program shader = fragment_shader([&] {
      const std::deque<Float> numbers = machine.run(batch, in.a, in.b, in.c);
      width = static_cast<int>(numbers.size() / 4 + 1);
      return four_per_pixel({numbers.begin(), numbers.end()});
    });
    const Runner::Redraw draw =
        runner().prepare({.fragment = shader, .width = width, .options = without_lifting()});
    check(batch, machine, [&](const Row& row) {
      in.set(row);
      return draw().numbers();
    });
  }
}

}  // namespace
