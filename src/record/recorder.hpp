// The state of one recording, and the way from a Handle to the IR and back.
#pragma once

#include <optional>
#include <unordered_map>

#include "eval/bindings.hpp"
#include "ir/builder.hpp"
#include "record/stores.hpp"
#include "shale/program.hpp"

namespace shale::detail {

/// What a handle of the kind `place` stands for.
struct Place {
  enum class Kind : std::uint8_t { element, column, buffer, storage };
  Kind kind = Kind::element;
  /// How many of `operands` are set; for a `column`, how many columns there are.
  std::uint8_t depth = 0;
  /// The column of an element that is a matrix.
  std::uint8_t column = 0;
  /// The array; the first of the matrix's saved columns; the words after the pointer; or the
  /// StoragePath.
  std::uint32_t number = 0;
  /// The indices so far; the index of the column; or the pointer.
  std::array<ir::Operand, ir::max_array_rank> operands{};
};

/// A storage buffer, and the member to take in each struct on the way to a part of it.
struct StoragePath {
  ir::BufferId buffer;
  std::vector<std::uint32_t> members{};
  auto operator<=>(const StoragePath&) const = default;
};

class Recorder {
 public:
  explicit Recorder(CallSite site);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// Sets the line of what is recorded next, and checks the limits.
  [[gnu::always_inline]] void at(CallSite site) {
    if (site.file != last_file_) look_up_file(site.file);
    if (last_file_id_ != ir::FileId::none) {
      builder.location = {last_file_id_, static_cast<std::uint32_t>(site.line)};
    }
    if (operations > ir::max_operations || function.value_count() > ir::max_values)
      fail_too_large();
  }
  /// Counts the operations of a program that is about to be inlined, now or later, and fails first
  /// if they would not fit.
  void make_room(std::uint64_t more_operations, std::uint64_t more_values);
  [[nodiscard]] CallSite site() const { return function.site(builder.location); }
  [[noreturn]] void fail(std::string_view message) const;

  [[gnu::always_inline]] ir::Operand read(const Handle& handle) {
    if (handle.kind != Handle::Kind::variable) return read_other(handle);
    check_live(handle);
    return {ir::ValueId{handle.recorded.id}, ir::Swizzle::identity(handle.type.rows)};
  }
  [[gnu::always_inline]] ir::Operand read(const Argument& argument) {
    return argument.handle != nullptr ? read(*argument.handle)
                                      : function.scalar(argument.scalar, argument.bits);
  }
  /// An Int or UInt as an int that later assignments do not reach.
  ir::Operand read_index(const Argument& index);
  /// Stores `value` to the given lanes of `target`.
  void write(const Handle& target, ir::Swizzle lanes, ir::Operand value);
  /// Like `write`, for a variable that was just made and a value that was there before it.
  void initialise(const Handle& target, ir::Operand value);

  /// Makes a variable of an instruction that was just emitted and that nothing else stands for.
  [[nodiscard]] Handle adopt(ir::Operand result) const {
    return adopt(result, function[result.value].type);
  }
  [[nodiscard]] Handle adopt(ir::Operand result, ValueType type) const {
    return stamped(Handle::Kind::variable, type, raw(result.value));
  }
  Handle declare(ir::Operand value) { return adopt(builder.copy(value)); }

  /// The value of an operand that follows from constants alone. Relying on it is remembered, so
  /// that a loop cannot change it later.
  std::optional<ir::Constant> constant_value(ir::Operand operand, unsigned& budget);

  [[nodiscard]] bool was_assigned(ir::ValueId id) const {
    return raw(id) < marks_.size() && (marks_[raw(id)] & assigned) != 0;
  }

  /// Like `initialise`, for the result of a call, which then follows from constants if its
  /// arguments do.
  void initialise_with_result(const Handle& target, ir::Operand result);

  Handle add_place(ValueType type, const Place& place);
  const Place& place_of(const Handle& handle);
  Handle column_place(std::span<const Handle> columns, ir::Operand index);
  /// The pointer to a place in a buffer.
  ir::Operand pointer_to(const Place& place);
  /// Keeps an object that a user may refer to until the recording ends.
  void own(void* object, void (*destroy)(void*)) { owned_.emplace_back(object, destroy); }

  void leave_program(ir::Jump how) {
    builder.jump(how);
    for (OpenLoop& loop : loops) loop.can_end = true;
  }

  /// Each arm and loop body is a region, and its variables end with it.
  void open_region();
  void close_region();
  [[nodiscard]] std::size_t depth() const { return enclosing_regions_.size(); }

  ir::Function function;
  ir::Builder builder{function};
  std::uint32_t operations = 0;
  /// Of the calls that will be inlined later.
  std::uint64_t deferred_values = 0;

  struct OpenIf {
    std::uint32_t value_count, block_count;
  };
  struct OpenLoop {
    bool can_end = false;
    std::vector<ir::BlockId> continues;
    ir::BlockId step = ir::BlockId::none;
    ir::ValueId first_of_step = ir::ValueId::none;
  };
  std::vector<OpenIf> ifs;
  std::vector<OpenLoop> loops;

  struct Return {
    ir::BlockId block;
    ir::Location location;
    std::vector<Port> ports;
    std::vector<ir::Operand> values;
    std::vector<bool> is_literal;
  };
  struct NamedOutput {
    Port port;
    std::array<ir::Operand, 4> columns;
  };
  std::vector<Return> returns;
  std::vector<NamedOutput> named_outputs;
  std::unordered_map<std::string, std::size_t> named_output_index;

  /// The tables made of each host array, by the stamp of its contents.
  std::unordered_map<std::uint64_t, std::vector<ir::ArrayId>> host_tables;

  std::map<StoragePath, std::uint32_t> storage_paths;
  std::vector<StoragePath> numbered_paths;

  /// An error that a destructor found and could not throw.
  std::string deferred_error;
  const CallSite start;

 private:
  enum Mark : std::uint8_t { assigned = 1, relied_on = 2 };

  void look_up_file(const char* file);
  [[noreturn]] void fail_too_large() const;
  [[gnu::always_inline]] void check_live(const Handle& handle) const {
    if (handle.recorded.recording != id_ || !region_is_open_[handle.recorded.region])
      fail_stale(handle);
  }
  [[noreturn]] void fail_stale(const Handle& handle) const;
  [[nodiscard]] Handle stamped(Handle::Kind kind, ValueType type, std::uint32_t id) const {
    Handle handle{type, kind, 0, {}};
    handle.recorded = {id, region_, id_};
    return handle;
  }
  /// The constant that `load` reads, if its own block stored it.
  std::optional<ir::Constant> constant_element(ir::ValueId load, unsigned& budget);
  std::optional<ir::Constant> constant_result(ir::ValueId call, std::uint32_t port,
                                              unsigned& budget);
  [[nodiscard]] bool is_untouched(const Handle& target) const;
  std::optional<std::uint32_t> known_element(ir::ValueId access, unsigned& budget);
  ir::Operand read_other(const Handle& handle);
  ir::Operand read_uniform(const Handle::UniformPart& part);
  ir::Operand read_place(const Handle& handle);
  void write_place(const Handle& target, ir::Swizzle lanes, ir::Operand value);
  ir::Operand is_column(ir::Operand index, unsigned column);

  std::uint32_t id_;
  std::uint32_t region_ = 0;
  std::vector<std::uint32_t> enclosing_regions_;
  Table<bool> region_is_open_;
  Table<std::uint8_t> marks_;
  StoreIndex stores_;
  std::vector<Place> places_;
  std::vector<Handle> saved_columns_;
  std::vector<std::pair<void*, void (*)(void*)>> owned_;
  const char* last_file_ = nullptr;
  ir::FileId last_file_id_ = ir::FileId::none;
  std::vector<std::pair<const char*, ir::FileId>> known_files_;
};

/// What a thread is doing.
struct ThreadState {
  Recorder* recorder = nullptr;
  /// On the host a jump cannot leave the hidden `for`, so until its loop is reached, writes to
  /// what was there before the jump are dropped. What is made meanwhile, a static for one, is
  /// right.
  enum class Pending : std::uint8_t { none, break_loop, continue_loop } jump = Pending::none;
  /// Tells the jump that is pending from all others, on any thread.
  std::uint32_t jump_number = 0;
  std::uint32_t host_loops = 0;
  /// The SH_SWITCH that an SH_CASE would belong to.
  struct SwitchState* open_switch = nullptr;
  /// Arrays made now get one element, which stands for all of them.
  bool making_pattern = false;
  CallSite host_site = latest_site;
  /// The last file that was found not to be the user's.
  const char* library_file = nullptr;
};
extern constinit thread_local ThreadState thread_state;

void enter_host_file(CallSite site);

/// The recording under way, moved to `site`; null on the host.
[[gnu::always_inline]] inline Recorder* recorder_at(CallSite site) {
  Recorder* recorder = thread_state.recorder;
  if (recorder != nullptr) {
    recorder->at(site);
  } else if (site.file == thread_state.host_site.file) {
    thread_state.host_site.line = site.line;
  } else if (site.file != nullptr && site.file != thread_state.library_file) {
    enter_host_file(site);
  }
  return recorder;
}

/// Like recorder_at, for something that has no meaning on the host.
Recorder& require_recorder(CallSite site, std::string_view what);
/// Fails at the line of the last operation, recorded or not.
[[noreturn]] void fail_here(std::string_view message);

ir::Constant host_read(const Handle& handle);
ir::Constant host_read(const Argument& argument);
void host_write(Handle& target, ir::Swizzle lanes, const ir::Constant& value);
Handle host_handle(const ir::Constant& value);
/// The numbers of a host value or a uniform, or of a recorded value that follows from constants.
ir::Constant known_value(const Handle& handle, std::string_view what);

}  // namespace shale::detail
