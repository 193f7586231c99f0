#include "record/recorder.hpp"

#include <atomic>

#include "analysis/summary.hpp"
#include "eval/arithmetic.hpp"
#include "eval/interpreter.hpp"
#include "record/storage.hpp"
#include "support/diagnostics.hpp"

namespace shale::detail {

using ir::Operand;
using ir::Swizzle;

constinit thread_local ThreadState thread_state;

namespace {

std::atomic<std::uint32_t> next_recording{0};

}  // namespace

Recorder::Recorder(CallSite site)
    : start(site),
      id_(next_recording.fetch_add(1, std::memory_order_relaxed)),
      region_is_open_(1, true) {
  function.reserve(128, 192, 8);
  at(site);
}

Recorder::~Recorder() {
  for (const auto& [object, destroy] : owned_) destroy(object);
}

void Recorder::look_up_file(const char* file) {
  last_file_ = file;
  for (const auto& [known, id] : known_files_) {
    last_file_id_ = id;
    if (known == file) return;
  }
  last_file_id_ = file == nullptr || is_library_file(file) ? ir::FileId::none : function.file(file);
  known_files_.emplace_back(file, last_file_id_);
}

void Recorder::fail(std::string_view message) const { shale::fail(site(), message); }

void Recorder::fail_too_large() const {
  fail(
      concat("this program is past the limit of 4,000,000 operations (or 12,000,000 with its "
             "copies and constants).\n  A C++ loop is unrolled as it is recorded; use SH_FOR or "
             "SH_WHILE for a long one."));
}

void Recorder::make_room(std::uint64_t more_operations, std::uint64_t more_values) {
  if (operations + more_operations > ir::max_operations ||
      function.value_count() + deferred_values + more_values > ir::max_values)
    fail_too_large();
  operations += static_cast<std::uint32_t>(more_operations);
}

void Recorder::fail_stale(const Handle& handle) const {
  if (handle.recorded.recording != id_) {
    fail(
        "this value belongs to another recording.\n  Pass it in as an argument, or make it a "
        "Uniform.");
  }
  std::string origin;
  if (handle.kind == Handle::Kind::variable) {
    origin = concat(" (line ", function.location(ir::ValueId{handle.recorded.id}).line(), ')');
  }
  fail(concat("this value is used outside the SH_ construct that made it", origin,
              ".\n  Declare it before the construct and assign to it inside."));
}

Operand Recorder::read_index(const Argument& index) {
  const Operand value = read(index);
  return index.scalar == ScalarType::i32 ? builder.copy(value)
                                         : builder.convert(ScalarType::i32, value);
}

Operand Recorder::read_other(const Handle& handle) {
  if (handle.kind == Handle::Kind::place) return read_place(handle);
  if (handle.kind == Handle::Kind::uniform) return read_uniform(handle.uniform);
  if (handle.kind == Handle::Kind::stored) fail_taken_on_host(handle);
  return function.constant(host_read(handle));
}

Operand Recorder::read_uniform(const Handle::UniformPart& part) {
  const Extents& extents = part.data->extents;
  if (extents.empty()) return builder.column(function.uniform(part.data->shared()), part.column);
  const ir::ArrayId array = function.uniform_array(part.data->shared());
  return builder.column(builder.emit({Op::load, part.data->type, raw(array)},
                                     function.indices_of(extents, part.element)),
                        part.column);
}

void Recorder::write(const Handle& target, Swizzle lanes, Operand value) {
  switch (target.kind) {
    case Handle::Kind::variable: break;
    case Handle::Kind::place: return write_place(target, lanes, value);
    case Handle::Kind::stored: fail_taken_on_host(target);
    case Handle::Kind::uniform:
      fail(concat(
          "a shader cannot write to the uniform ", in_quotes(target.uniform.data->name),
          ".\n  Set it on the host, outside the recording, or copy it to a local variable."));
    default:
      fail(
          "this variable was made outside the recording, so it is a constant here and cannot be "
          "written to.\n  Copy it to a local variable.");
  }
  check_live(target);
  const std::uint32_t id = target.recorded.id;
  if (id >= marks_.size()) marks_.resize(2 * std::size_t{id} + 64);
  if ((marks_[id] & relied_on) != 0 && !loops.empty()) {
    fail("this variable was used where a constant is needed, so a loop cannot change it.");
  }
  marks_[id] |= assigned;
  builder.assign({ir::ValueId{id}, lanes}, value);
}

bool Recorder::is_untouched(const Handle& target) const {
  const ir::ValueId id{target.recorded.id};
  return target.kind == Handle::Kind::variable && function[id].op == Op::copy &&
         (raw(id) >= marks_.size() || marks_[raw(id)] == 0);
}

void Recorder::initialise_with_result(const Handle& target, Operand result) {
  // A member's initialiser may have read the variable, which then cannot move.
  const ir::ValueId id{target.recorded.id};
  const auto is_read = [&] {
    constexpr unsigned farthest = 64;
    unsigned distance = 0;
    for (ir::ValueId later = function[id].next; later != ir::ValueId::none;
         later = function[later].next) {
      const auto reads = [&](Operand operand) { return operand.value == id; };
      if (++distance > farthest || std::ranges::any_of(function.operands(later), reads))
        return true;
    }
    return false;
  };
  if (!is_untouched(target) || function[id].block != builder.block() || is_read())
    return initialise(target, result);
  function.operands(id)[0] = result;
  function.move(id, builder.block());
}

void Recorder::initialise(const Handle& target, Operand value) {
  const ir::ValueId id{target.recorded.id};
  if (is_untouched(target) && ir::is_leaf(function.op_of(value))) {
    function.operands(id)[0] = value;
  } else {
    write(target, Swizzle::identity(target.type.rows), value);
  }
}

std::optional<ir::Constant> Recorder::constant_value(Operand operand, unsigned& budget) {
  if (function.is_constant(operand)) return function.constant_of(operand);
  const ir::Instruction& instruction = function[operand.value];
  if (raw(operand.value) >= marks_.size()) marks_.resize(function.value_count());
  const Op op = instruction.op;
  const bool looks_further = op == Op::load || op == Op::call || op == Op::result;
  if (budget == 0 || !(looks_further || ir::info(op).foldable) || was_assigned(operand.value))
    return std::nullopt;
  --budget;
  marks_[raw(operand.value)] |= relied_on;
  if (looks_further) {
    const std::optional<ir::Constant> whole =
        op == Op::load ? constant_element(operand.value, budget)
        : op == Op::call
            ? constant_result(operand.value, 0, budget)
            : constant_result(function.operand(operand.value, 0).value, instruction.index, budget);
    if (!whole) return std::nullopt;
    return ir::Constant::read(whole->type, whole->bits, operand);
  }
  ir::Constant operands[4];
  for (std::uint32_t i = 0; i < instruction.operand_count; ++i) {
    const std::optional<ir::Constant> value =
        constant_value(function.operand(operand.value, i), budget);
    if (!value) return std::nullopt;
    operands[i] = *value;
  }
  ir::Constant result;
  eval::evaluate(instruction, operands, instruction.operand_count, result);
  return ir::Constant::read(result.type, result.bits, operand);
}

std::optional<ir::Constant> Recorder::constant_result(ir::ValueId call, std::uint32_t port,
                                                      unsigned& budget) {
  const std::shared_ptr<ir::Function>& callee = function.callees[function[call].callee()];
  if (!analysis::is_foldable(callee->summary)) return std::nullopt;
  std::vector<ir::Constant> arguments;
  for (const Operand argument : function.operands(call)) {
    const std::optional<ir::Constant> value = constant_value(argument, budget);
    if (!value) return std::nullopt;
    arguments.push_back(*value);
  }
  return eval::fold_call(callee, arguments)[port];
}

std::optional<std::uint32_t> Recorder::known_element(ir::ValueId access, unsigned& budget) {
  const Extents& extents = function.arrays[function[access].array()].extents;
  std::uint32_t element = 0;
  for (std::uint32_t i = 0; i < extents.size(); ++i) {
    const std::optional<ir::Constant> index = constant_value(function.operand(access, i), budget);
    if (!index || index->bits[0] >= extents[i]) return std::nullopt;
    element = element * extents[i] + index->bits[0];
  }
  return element;
}

std::optional<ir::Constant> Recorder::constant_element(ir::ValueId load, unsigned& budget) {
  const ir::Instruction& wanted = function[load];
  const std::optional<std::uint32_t> element = known_element(load, budget);
  if (!element || function.arrays[wanted.array()].is_shared()) return std::nullopt;
  for (ir::ValueId write = load;;) {
    write = stores_.last_before(function, wanted.array(), *element, write);
    if (write == ir::ValueId::none || function[write].block != wanted.block) return std::nullopt;
    if (function[write].op == Op::clear) return ir::Constant{wanted.type, {}};
    const std::optional<std::uint32_t> written = known_element(write, budget);
    if (!written) return std::nullopt;
    if (written == element) return constant_value(function.operands(write).back(), budget);
  }
}

void Recorder::open_region() {
  enclosing_regions_.push_back(region_);
  region_ = ir::size_of(region_is_open_);
  region_is_open_.push_back(true);
}

void Recorder::close_region() {
  region_is_open_[region_] = false;
  region_ = enclosing_regions_.back();
  enclosing_regions_.pop_back();
}

void enter_host_file(CallSite site) {
  if (is_library_file(site.file)) {
    thread_state.library_file = site.file;
  } else {
    thread_state.host_site = site;
  }
}

Recorder& require_recorder(CallSite site, std::string_view what) {
  Recorder* recorder = recorder_at(site);
  if (recorder == nullptr) {
    fail_here(concat(what,
                     " needs a program around it, and has no meaning on the host.\n  Use it "
                     "inside record(), vertex_shader(), fragment_shader() or compute_shader()."));
  }
  return *recorder;
}

void fail_here(std::string_view message) {
  fail(thread_state.recorder != nullptr ? thread_state.recorder->site() : thread_state.host_site,
       message);
}

Suspension::Suspension() : recorder_(std::exchange(thread_state.recorder, nullptr)) {}
Suspension::~Suspension() { thread_state.recorder = static_cast<Recorder*>(recorder_); }

}  // namespace shale::detail
