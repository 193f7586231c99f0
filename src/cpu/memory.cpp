// Loads, stores and atomics. Outside its space a load gives zero and a store does nothing.
#include <atomic>
#include <cstring>

#include "cpu/machine.hpp"
#include "cpu/routines.hpp"
#include "eval/arithmetic.hpp"
#include "eval/invocations.hpp"

namespace shale::cpu {
namespace {

/// The words may be a user's floats, which C++ lets only a copy of bytes reach.
void copy_words(std::uint32_t* to, const std::uint32_t* from, std::size_t count = 1) {
  std::memcpy(to, from, 4 * count);
}

class Access {
 public:
  Access(const Step& step, const Machine& machine)
      : request(machine.request_of(step)),
        machine_(machine),
        spaces_(machine[request.reads[0]]),
        offsets_(request.reads.size() > 1 ? machine[request.reads[1]] : nullptr),
        common_(step.from[0] != Register::none ? &checked(spaces_[0]) : nullptr) {}

  [[nodiscard]] const Memory& memory(unsigned lane) const {
    return common_ != nullptr ? *common_ : checked(spaces_[lane]);
  }

  /// Null if it is outside.
  [[nodiscard]] std::uint32_t* element(unsigned lane, std::size_t words) const {
    const Memory& in = memory(lane);
    return offsets_[lane] + words <= in.size
               ? in.words + std::size_t{in.lane_stride} * lane + offsets_[lane]
               : nullptr;
  }

  /// The first of the elements, if every lane has the one after its neighbour's.
  [[nodiscard]] std::uint32_t* row(Mask lanes, std::size_t words) const {
    if (lanes != all_lanes || common_ == nullptr || common_->lane_stride != 0) return nullptr;
    std::uint32_t differs = 0;
    for (std::uint32_t lane = 0, expected = offsets_[0]; lane < batch_size;
         ++lane, expected += static_cast<std::uint32_t>(words))
      differs |= offsets_[lane] ^ expected;
    return differs == 0 ? element(0, batch_size * words) : nullptr;
  }

  const Request& request;

 private:
  [[nodiscard]] const Memory& checked(std::uint32_t number) const {
    const std::vector<Space>& spaces = machine_.run.code.spaces;
    const bool is_sound =
        number < spaces.size() && (spaces[number].kind == Space::Kind::argument ||
                                   spaces[number].kind == Space::Kind::storage ||
                                   info(request.instruction().op).rule == ir::Rule::array);
    if (!is_sound) eval::refuse_pointer(request.function->site(request.id));
    return machine_.memories[number];
  }

  const Machine& machine_;
  const std::uint32_t *spaces_, *offsets_;
  const Memory* common_;
};

/// Calls `visit` with each component's register and number. Most elements have one to four.
template <class Visit>
void with_components(const Machine& machine, std::span<const Register> registers,
                     const Visit& visit) {
  std::uint32_t* components[16];
  std::ranges::transform(registers, components, [&](Register number) { return machine[number]; });
  switch (registers.size()) {
    case 1: return visit(components, std::integral_constant<std::size_t, 1>());
    case 4: return visit(components, std::integral_constant<std::size_t, 4>());
    default: return visit(components, registers.size());
  }
}

}  // namespace

const Step* load(const Step& step, Machine& machine) {
  const Access access(step, machine);
  if (!step.is_narrow) machine.clear_idle(access.request);
  with_components(machine, access.request.writes, [&](std::uint32_t* const* to, auto words) {
    static constexpr std::uint32_t zeros[16] = {};
    const auto take = [&](unsigned lane, const std::uint32_t* element) {
      for (std::size_t i = 0; i < words; ++i)
        copy_words(to[i] + lane, (element != nullptr ? element : zeros) + i);
    };
    if (step.is_narrow) return take(0, access.element(0, words));
    const std::uint32_t* const row = access.row(machine.active, words);
    if (row == nullptr)
      return for_each_lane(machine.active,
                           [&](unsigned lane) { take(lane, access.element(lane, words)); });
    if (words == 1) return copy_words(to[0], row, batch_size);
    for (unsigned lane = 0; lane < batch_size; ++lane) take(lane, row + lane * words);
  });
  return &step + 1;
}

const Step* store(const Step& step, Machine& machine) {
  const Access access(step, machine);
  const Mask lanes =
      machine.active & ~(access.request.instruction().op == ir::Op::store ? 0 : machine.muted);
  with_components(machine, std::span(access.request.reads).subspan(2),
                  [&](std::uint32_t* const* from, auto words) {
                    std::uint32_t* const row = access.row(lanes, words);
                    if (row != nullptr && words == 1) return copy_words(row, from[0], batch_size);
                    for_each_lane(lanes, [&](unsigned lane) {
                      std::uint32_t* const element =
                          row != nullptr ? row + lane * words : access.element(lane, words);
                      for (std::size_t i = 0; element != nullptr && i < words; ++i)
                        copy_words(element + i, from[i] + lane);
                    });
                  });
  return &step + 1;
}

const Step* atomic(const Step& step, Machine& machine) {
  const Access access(step, machine);
  const Request& request = access.request;
  const ir::Instruction& it = request.instruction();
  std::uint32_t* const results = machine[request.writes[0]];
  std::fill_n(results, batch_size, 0U);
  for_each_lane(
      machine.active & ~(it.op == ir::Op::atomic ? 0 : machine.muted), [&](unsigned lane) {
        std::uint32_t* const element = access.element(lane, 1);
        if (element == nullptr) return;
        const auto changed = [&](std::uint32_t old) {
          return eval::apply_atomic(it.atomic, it.type.scalar, old, machine[request.reads[2]][lane],
                                    machine[request.reads.back()][lane]);
        };
        if (it.op == ir::Op::atomic) {
          // One thread runs all of a group, so its arrays need no lock.
          results[lane] = std::exchange(*element, changed(*element));
          return;
        }
        const std::atomic_ref word(*element);
        results[lane] = word.load();
        while (!word.compare_exchange_weak(results[lane], changed(results[lane]))) {
        }
      });
  return &step + 1;
}

const Step* clear(const Step& step, Machine& machine) {
  const Memory& memory = Access(step, machine).memory(0);
  for_each_lane(machine.active, [&](unsigned lane) {
    std::fill_n(memory.words + std::size_t{memory.lane_stride} * lane, memory.size, 0U);
  });
  return &step + 1;
}

const Step* count_words(const Step& step, Machine& machine) {
  const Access access(step, machine);
  if (!step.is_narrow) machine.clear_idle(access.request);
  for_each_lane(step.is_narrow ? 1 : machine.active, [&](unsigned lane) {
    machine.write_result(access.request, lane, &access.memory(lane).size);
  });
  return &step + 1;
}

}  // namespace shale::cpu
