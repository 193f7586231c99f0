// The steps that take one lane at a time, through the formulas that the host uses too.
#include "cpu/machine.hpp"
#include "cpu/routines.hpp"
#include "eval/arithmetic.hpp"
#include "eval/invocations.hpp"
#include "eval/printing.hpp"

namespace shale::cpu {
namespace {

using ir::Constant;

/// A lanewise operation takes sixteen lanes as the components of one matrix.
void compute_in_sixteens(const Request& request, const Machine& machine, unsigned lanes) {
  ir::Operation operation = request.instruction();
  operation.type = {operation.type.scalar, 4, 4};
  Constant operands[3], result;
  const auto count = ir::size_of(request.reads);
  for (unsigned first = 0; first < lanes; first += 16) {
    for (unsigned i = 0; i < count; ++i) {
      operands[i].type = request.function->type_of(request.function->operand(request.id, i));
      std::copy_n(machine[request.reads[i]] + first, 16, operands[i].bits);
    }
    eval::evaluate(operation, operands, count, result);
    std::copy_n(result.bits, 16, machine[request.writes[0]] + first);
  }
}

}  // namespace

const Step* compute(const Step& step, Machine& machine) {
  const Request& request = machine.request_of(step);
  const ir::Instruction& it = request.instruction();
  if (info(it.op).lanewise) {
    compute_in_sixteens(request, machine, step.is_narrow ? 1 : batch_size);
    return &step + 1;
  }
  if (!step.is_narrow) machine.clear_idle(request);
  for_each_lane(step.is_narrow ? 1 : machine.active, [&](unsigned lane) {
    Constant operands[4], result;
    machine.read_operands(request, lane, operands);
    eval::evaluate(it, operands, it.operand_count, result);
    machine.write_result(request, lane, result.bits);
  });
  return &step + 1;
}

void differences(const Machine& machine, Register of, unsigned axis, bool is_coarse,
                 std::uint32_t* to) {
  std::fill_n(to, batch_size, 0U);
  if (machine.run.code.stage != Stage::fragment) return;
  const std::uint32_t* const values = machine[of];
  for_each_lane(machine.active, [&](unsigned lane) {
    const unsigned quad = lane & ~3U;
    const std::optional<unsigned> low = eval::lower_neighbour(
        static_cast<unsigned>(machine.active >> quad), is_coarse ? 0 : lane & 3U, axis);
    if (low)
      to[lane] = ir::to_bits(ir::from_bits<float>(values[quad | *low | axis]) -
                             ir::from_bits<float>(values[quad | *low]));
  });
}

const Step* derive(const Step& step, Machine& machine) {
  const Request& request = machine.request_of(step);
  const ir::Op op = request.instruction().op;
  for (std::size_t i = 0; i < request.writes.size(); ++i)
    differences(machine, request.reads[i], eval::axis_of(op), eval::is_coarse(op),
                machine[request.writes[i]]);
  return &step + 1;
}

const Step* exchange(const Step& step, Machine& machine) {
  const Request& request = machine.request_of(step);
  const unsigned size = machine.run.code.stage == Stage::fragment ? 4 : eval::subgroup_size;
  machine.clear_idle(request);
  for (unsigned first = 0; first < batch_size; first += size) {
    const auto waiting =
        static_cast<std::uint32_t>(machine.active >> first & first_lanes_of_batch(size));
    Constant values[eval::subgroup_size];
    std::uint32_t choices[eval::subgroup_size];
    for_each_lane(waiting, [&](unsigned member) {
      Constant operands[2]{};
      machine.read_operands(request, first + member, operands);
      values[member] = operands[0];
      choices[member] = operands[1].bits[0];
    });
    const eval::Meeting meeting{
        {values, size}, waiting, static_cast<std::uint32_t>(machine.muted >> first)};
    for_each_lane(waiting, [&](unsigned member) {
      machine.write_result(request, first + member,
                           meeting.result(request.instruction(), member, choices[member]).bits);
    });
  }
  return &step + 1;
}

const Step* print(const Step& step, Machine& machine) {
  const Request& request = machine.request_of(step);
  const Stage stage = machine.run.code.stage;
  std::vector<Constant> values(request.instruction().operand_count);
  for_each_lane(machine.active & ~machine.muted, [&](unsigned lane) {
    machine.read_operands(request, lane, values.data());
    std::uint32_t position[3];
    std::ranges::transform(std::span(request.reads).last(3), position,
                           [&](Register axis) { return machine[axis][lane]; });
    eval::print_line(request.function->site(request.id), eval::describe_invocation(stage, position),
                     *request.function->messages[request.instruction().message()], values);
  });
  return &step + 1;
}

}  // namespace shale::cpu
