// The state of one batch as it runs.
#pragma once

#include <bit>
#include <memory>
#include <mutex>

#include "cpu/code.hpp"
#include "eval/sampler.hpp"

namespace shale::cpu {

/// Where a space is, for one machine.
struct Memory {
  std::uint32_t* words = nullptr;
  std::uint32_t size = 0;
  /// From one lane's copy to the next. Zero where they share one.
  std::uint32_t lane_stride = 0;
};

/// What the machines of one run share.
struct Run {
  /// `arguments` are a kernel's components, whose pointers count `buffers` from 1.
  explicit Run(const Code& its_code, std::vector<std::uint32_t> its_arguments = {},
               const std::vector<Memory>& buffers = {});
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  /// Tells the storage buffers that they have been written.
  ~Run();

  const Code& code;
  std::vector<std::uint32_t> arguments;
  std::vector<Memory> memories;
  /// For each of the code's textures. None for a table, or if a store may change the levels.
  std::vector<std::optional<eval::Texels>> textures;
  /// Held over every use of a texture, by a program that writes to an image.
  mutable std::mutex image_mutex;
};

template <class Visit>
void for_each_lane(Mask lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}
constexpr Mask first_lanes_of_batch(std::uint64_t count) {
  return count >= batch_size ? all_lanes : (Mask{1} << count) - 1;
}

struct Machine {
  /// Runs the prologue. `shared` is the group's memory, of `shared_words(code)`.
  explicit Machine(const Run& its_run, std::uint32_t* shared = nullptr);

  [[nodiscard]] std::uint32_t* operator[](Register number) const { return registers + raw(number); }
  [[nodiscard]] const Request& request_of(const Step& step) const {
    return run.code.requests[step.index];
  }
  /// One lane's operands. There must be room for them all.
  void read_operands(const Request& request, unsigned lane, ir::Constant* operands) const;
  void write_result(const Request& request, unsigned lane, const std::uint32_t* bits) const;
  /// Zeroes a step's results if it will pass over some lanes, which must not hold stale numbers.
  void clear_idle(const Request& request) const;

  void start(Mask lanes, Mask helpers);
  /// Runs to the end, or until `waiting` is set.
  void proceed();

  std::uint32_t* registers = nullptr;
  /// The lanes that the next step is for.
  Mask active = 0;
  /// Those that run only for their neighbours, and must leave no trace.
  Mask muted = 0;
  Mask discarded = 0;
  /// Those that have stopped for good, and do not come back from a call.
  Mask ended = 0;
  std::vector<Mask> masks;
  struct Call {
    const Step* step;
    Mask lanes;
  };
  std::vector<Call> calls;
  /// The barrier that it is at.
  const Step* waiting = nullptr;
  /// How often loops may still turn for discarded lanes alone.
  std::uint32_t spare_turns = 0;

  const Run& run;
  std::vector<Memory> memories;

 private:
  struct alignas(64) Line {
    std::uint32_t words[widest_vector];
  };
  std::vector<Line> lines_;
  /// Not zeroed, so that a lane that never runs takes no pages.
  std::vector<std::unique_ptr<std::uint32_t[]>> local_arrays_;
};

/// Ends a routine with a jump to the next, which the processor predicts better than a return to
/// one loop. A compiler may make it a call, so the assembler limits how many come in a row.
inline const Step* take_next(const Step& step, Machine& machine) {
  const Step& next = *(&step + 1);
  return next.routine(next, machine);
}

std::size_t shared_words(const Code& code);

}  // namespace shale::cpu
