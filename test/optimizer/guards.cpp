// A guard removes a bounds check when it keeps the index inside, and only then. The interpreter
// refuses an unchecked access that is outside.
#include <limits>

#include "support/common.hpp"

namespace shale::test {
namespace {

enum class Form : std::uint8_t { nested, both, otherwise, after_return, mirrored };

/// Reads `table[i + offset]` if `low <= i && i < high`. The guard says nothing of the lane beside
/// `i`, nor of a read outside it.
template <class Index>
Program guarded_read(Form form, int low, int high, int offset) {
  static const Array<Float, 4> table{10, 11, 12, 13};
  return record([&](const IVec2& pair) {
    const Vec<Index, 2> indices(pair);
    const auto i = [&] { return indices.y(); };
    const auto first = static_cast<Index>(low);
    const auto end = static_cast<Index>(high);
    Float result = -1;
    const auto read = [&] {
      result = table[i() + static_cast<Index>(offset)] + table[indices.x()];
    };
    switch (form) {
      case Form::nested:
        SH_IF (i() >= first)
          SH_IF (i() < end) read();
        break;
      case Form::both:
        SH_IF (first <= i() && i() < end) read();
        break;
      case Form::otherwise:
        SH_IF (i() < first || i() >= end) {
          result = -1;
        } else {
          read();
        }
        break;
      case Form::after_return:
        SH_IF (i() >= end) SH_RETURN(result);
        SH_IF (first > i()) SH_RETURN(result);
        read();
        break;
      case Form::mirrored:
        SH_IF (end > i() && !(i() < first)) read();
        break;
    }
    SH_IF (indices.x() == 7) read();
    return result;
  });
}

template <class Index>
void check_guard(Form form, int low, int high, int offset) {
  SCOPED_TRACE(testing::Message() << "form " << int{static_cast<std::uint8_t>(form)} << ", from "
                                  << low << " to " << high << ", plus " << offset);
  const Program program = guarded_read<Index>(form, low, high, offset);
  const Program optimized = optimize(program, {.disabled = {"branch-to-select"}});
  using Limits = std::numeric_limits<int>;
  for (const int i : {Limits::min(), -2, -1, 0, 1, 2, 3, 4, 5, 6, Limits::max()}) {
    for (const double other : {0, 7}) {
      const std::vector<double> inputs{other, static_cast<double>(i)};
      EXPECT_EQ(cpu::evaluate(optimized, inputs), cpu::evaluate(program, inputs)) << i;
    }
  }
  if (0 <= low && low < high && offset >= 0) {
    EXPECT_EQ(to_text(optimized).find("unchecked") != std::string::npos, high + offset <= 4);
  }
}

TEST(Guards, RemoveJustTheChecksThatTheyImply) {
  for (const Form form :
       {Form::nested, Form::both, Form::otherwise, Form::after_return, Form::mirrored}) {
    for (const int low : {-1, 0, 1, 3}) {
      for (const int high : {-1, 0, 1, 3, 4, 5}) {
        for (const int offset : {-1, 0, 1}) {
          check_guard<std::int32_t>(form, low, high, offset);
          check_guard<std::uint32_t>(form, low, high, offset);
        }
      }
    }
  }
}

}  // namespace
}  // namespace shale::test
