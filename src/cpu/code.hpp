// A program as the executor runs it: a list of steps, each of which works on a whole batch of
// invocations. A register holds one component for every invocation, or lane, of the batch.
#pragma once

#include <array>
#include <vector>

#include "ir/module.hpp"

namespace shale::cpu {

using ir::info, ir::raw;

inline constexpr unsigned batch_size = 64;
/// A bit for each lane.
using Mask = std::uint64_t;
inline constexpr Mask all_lanes = ~Mask{0};
/// The most lanes of the processor's vectors that are used, and so what a narrow step may write.
inline constexpr unsigned widest_vector = 16;

/// In finished code, its first word among the machine's. While assembling, only a number.
enum class Register : std::uint32_t { none = ~0U };

struct Machine;
struct Step;
/// Returns the step to take next, or null at the end and at a barrier.
using Routine = const Step* (*)(const Step& step, Machine& machine);

struct Step {
  Routine routine = nullptr;
  Register to = Register::none;
  std::array<Register, 6> from{Register::none, Register::none, Register::none,
                               Register::none, Register::none, Register::none};
  /// Its Request, or the first of the masks that its branch or loop keeps.
  std::uint32_t index = 0;
  /// How many steps further on to go, if it does not go to the next.
  std::int32_t jump = 0;
  /// Its result is the same in every lane, so only the first is computed.
  bool is_narrow = false;
};

/// What a step needs beyond a few registers.
struct Request {
  const ir::Function* function;
  ir::ValueId id;
  /// Each component of each operand, and of the result.
  std::vector<Register> reads{}, writes{};
  /// Of a look-up: its texture, among the code's.
  std::uint32_t texture = 0;

  [[nodiscard]] const ir::Instruction& instruction() const { return (*function)[id]; }
};

/// Words that are reached by an offset. A pointer's first lane is its position in the code's list.
struct Space {
  enum class Kind : std::uint8_t { null, argument, storage, uniform, constant, shared, local };
  Kind kind = Kind::null;
  /// In words. Known only at a run for an argument or a storage buffer.
  std::uint32_t size = 0;
  ir::Global* uniform = nullptr;
  ir::Memory* buffer = nullptr;
  const std::uint32_t* constants = nullptr;
  bool is_written = false;
};

/// A narrow register that is set as a run starts.
struct Setting {
  enum class Source : std::uint8_t { constant, uniform, argument, element_count };
  Register to;
  Source source;
  /// The bits, a component of the uniform or of the arguments, or the buffer's space.
  std::uint32_t number;
  ir::Global* uniform = nullptr;
};

struct Code {
  Stage stage = Stage::none;
  std::vector<Setting> settings;
  /// What depends only on the settings, and runs once.
  std::vector<Step> prologue;
  std::vector<Step> steps;
  std::uint32_t first_step = 0;
  std::vector<Request> requests;
  std::vector<Space> spaces;
  std::vector<ir::Global*> textures;

  std::uint32_t register_words = 0, mask_count = 0;
  /// A register for each component. A built-in variable that is not read has none.
  std::vector<Register> inputs, outputs;
  std::array<std::vector<Register>, ir::builtin_count> builtins;

  /// The invocations of a group depend on one another, so a batch cannot mix groups.
  bool cooperates = false;
  bool prints = false, writes_images = false;
};

/// The module must be in SSA form, and must outlive the result.
Code translate(const ir::Module& module);

}  // namespace shale::cpu
