// The reference interpreter. It runs recorded and SSA form alike.
//
// An invocation runs until it ends or needs its neighbours: at a derivative, a sample with an
// implicit level, a subgroup operation or a barrier. The functions that run quads and groups then
// bring them together.
#pragma once

#include <span>

#include "eval/bindings.hpp"
#include "eval/invocations.hpp"
#include "ir/module.hpp"

namespace shale::eval {

/// Where a function's values lie in an invocation's memory. There is no recursion, so one place for
/// each will do. A shared array's offset is in the memory of the group.
struct Frame {
  const ir::Function* function = nullptr;
  std::size_t inputs = 0;
  /// One for each output, and one for their end.
  std::vector<std::size_t> outputs{};
  /// A call has room for all of its results.
  ir::IdMap<ir::ValueId, std::size_t> values{};
  ir::IdMap<ir::ArrayId, std::size_t> arrays{};
  ir::IdMap<ir::CalleeId, const Frame*> callees{};
  /// How often each loop has turned since it was entered. Only where subgroups need it.
  ir::IdMap<ir::BlockId, std::size_t> turns{};
};

/// An instruction that is about to run, or a call that is under way.
struct CodePoint {
  const Frame* frame = nullptr;
  ir::ValueId next{};
  bool operator==(const CodePoint&) const = default;
};

/// The state of one run of a module.
struct Invocation : CodePoint {
  enum class State : std::uint8_t { running, waiting, finished, discarded };

  [[nodiscard]] const ir::Function& function() const { return *frame->function; }
  [[nodiscard]] std::uint32_t* value(ir::ValueId id) { return memory.data() + frame->values[id]; }
  [[nodiscard]] const std::uint32_t* value(ir::ValueId id) const {
    return memory.data() + frame->values[id];
  }

  std::vector<std::uint32_t> memory;
  ir::BlockId block{};
  /// Outermost first.
  std::vector<CodePoint> calls;
  /// Where it waits, with the turns of its loops: less is earlier. Only where subgroups need it.
  std::vector<std::size_t> progress;
  State state = State::finished;
  /// It runs only for its neighbours' derivatives, and prints nothing.
  bool is_helper = false;
  /// Set once it runs where its program would not, as after discard(). Its loops may then never
  /// end, so it is dropped after this many more turns.
  std::optional<std::uint32_t> spare_turns;
};

class Interpreter {
 public:
  /// The functions must be linked, and must outlive this.
  explicit Interpreter(const ir::Module& module);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter() = default;

  /// Takes the uniforms' present values, for the invocations started from now on.
  void load_uniforms();
  void start(Invocation& invocation) const;
  /// Every component of every input, or of every output, in order.
  std::span<std::uint32_t> inputs(Invocation& invocation) const;
  std::span<std::uint32_t> outputs(Invocation& invocation) const;
  std::uint32_t* builtin(Invocation& invocation, ir::Builtin which) const;

  /// Lets an invocation that has been started run with no effect, no error and no endless loop.
  static void mute(Invocation& invocation) { invocation.spare_turns = most_spare_turns; }

  /// Runs to the end. Derivatives are zero.
  void run_alone(Invocation& invocation);
  /// Runs a 2 x 2 block of fragments, bottom row first.
  void run_quad(std::span<Invocation, 4> quad);
  /// Runs whole groups of a kernel. `arguments` are its inputs, with pointers into `buffers`.
  void run_groups(std::array<std::uint32_t, 3> group_count,
                  std::span<const std::uint32_t> arguments,
                  std::span<const std::span<std::uint32_t>> buffers);

  /// An Error is thrown once loops have turned this many times in all.
  std::uint64_t turns_left = ~std::uint64_t{0};

 private:
  std::size_t allocate(std::size_t words) {
    return std::exchange(memory_size_, memory_size_ + words);
  }
  /// What must have a value before the run starts.
  void lay_out_leaves(Frame& frame);
  void lay_out_values(Frame& frame);

  void run(Invocation& invocation);
  static void call(Invocation& invocation);
  static void return_from_call(Invocation& invocation);
  /// Past any derivative or look-up, which has no neighbours here.
  void run_to_meeting(Invocation& invocation);
  void run_to_barrier(std::span<Invocation> subgroup);
  static void note_progress(Invocation& invocation);
  /// Executes the subgroup operation at which the invocations with these bits wait.
  static void exchange(std::span<Invocation> subgroup, std::uint32_t waiting);
  void run_group(std::span<Invocation> group);
  void follow_edge(Invocation& invocation);
  void enter(Invocation& invocation, ir::BlockId target, std::uint32_t edge);
  /// Lets a discarded fragment run on, for its neighbours' derivatives.
  void revive(Invocation& fragment);
  void execute(Invocation& invocation, ir::ValueId id);
  void execute_together(std::span<Invocation, 4> quad, unsigned members, unsigned member);
  void access_array(Invocation& invocation, ir::ValueId id);
  void access_buffer(Invocation& invocation, ir::ValueId id);
  void access_storage(Invocation& invocation, ir::ValueId id);
  /// It runs only for its neighbours, and must leave no trace.
  static bool is_mute(const Invocation& invocation) {
    return invocation.is_helper || invocation.spare_turns;
  }
  void access_memory(Invocation& invocation, ir::ValueId id, std::uint32_t* element,
                     unsigned first_value);
  void print(Invocation& invocation, ir::ValueId id) const;

  [[nodiscard]] static ir::Constant read(const Invocation& invocation, ir::Operand operand);
  static void read_operands(const Invocation& invocation, ir::ValueId id, ir::Constant* values);
  static void write(Invocation& invocation, ir::ValueId id, const std::uint32_t* bits);

  ir::EntryPoint entry_;
  bool has_barriers_, has_subgroups_;
  /// The main function's is last.
  std::vector<Frame> frames_;
  std::size_t builtin_offsets_[ir::builtin_count] = {};
  std::size_t memory_size_ = 0;
  /// The start of a new invocation's memory: built-ins, inputs, outputs, leaves and arrays.
  std::vector<std::uint32_t> initial_;
  std::vector<std::pair<ir::Global*, std::size_t>> uniform_leaves_;
  std::vector<std::uint32_t> shared_, phi_values_;
  std::span<const std::span<std::uint32_t>> buffers_;
  std::vector<detail::BufferData*> pointed_at_;
};

/// Every component of every output of a module that reads only uniforms.
std::vector<std::uint32_t> evaluate_formula(const ir::Module& formula);

/// The results of a function that analysis::is_foldable, for constant arguments.
std::vector<ir::Constant> fold_call(const std::shared_ptr<ir::Function>& callee,
                                    std::span<const ir::Constant> arguments);

}  // namespace shale::eval
