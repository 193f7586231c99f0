#include "count/memory.hpp"

#include "common/allocations.hpp"
#include "record/program_data.hpp"

namespace shale::bench {
namespace {

/// Arithmetic, SH_ constructs and jumps, as the limit on a program counts them, and array accesses.
double operations_in(const Program& program) {
  const ir::Module& module = program.shale_data().module();
  auto count = static_cast<double>(program.shale_data().size.operations);
  for (const ir::Function& function : module.functions()) {
    // A program's own count leaves out its named functions.
    const bool is_counted = &function == &module.main();
    function.for_each_instruction([&](ir::ValueId id) {
      const auto& row = ir::info(function[id].op);
      count += row.rule == ir::Rule::array || (!is_counted && row.cost > 0) ? 1 : 0;
    });
  }
  return count;
}

}  // namespace

double bytes_for_each_operation(const Shape& shape, int size, Target target) {
  const AllocationMeter meter;
  const Program program = shape.record(size, target);
  compile(program, target);
  const auto bytes = static_cast<double>(meter.peak_bytes);
  return bytes / operations_in(program);
}

}  // namespace shale::bench
