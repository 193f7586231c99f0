// Reads and writes handles outside a recording.
#include "record/recorder.hpp"
#include "support/diagnostics.hpp"

namespace shale::detail {
namespace {

/// Null for what lies outside a storage buffer.
std::uint32_t* storage_of(const Handle& handle) {
  if (handle.kind == Handle::Kind::variable || handle.kind == Handle::Kind::place) {
    fail_here(thread_state.recorder != nullptr
                  ? "a recorded value has no number until the shader runs, so C++ cannot read it.\n"
                    "  Use SH_IF or select() to act on it, or debug_print to see it."
                  : "this value is used outside the recording that made it.\n  Return it from the "
                    "program instead.");
  }
  if (handle.kind == Handle::Kind::stored) {
    std::vector<std::uint32_t>& words = handle.stored.data->words();
    return handle.stored.word < words.size() ? &words[handle.stored.word] : nullptr;
  }
  if (handle.kind != Handle::Kind::uniform) return const_cast<std::uint32_t*>(handle.bits);
  const auto& [data, element, column] = handle.uniform;
  return &data->bits[std::size_t{element} * data->type.components() +
                     std::size_t{column} * data->type.rows];
}

}  // namespace

ir::Constant host_read(const Handle& handle) {
  ir::Constant value;
  value.type = handle.type;
  const std::uint32_t* bits = storage_of(handle);
  for (unsigned i = 0; i < handle.type.rows; ++i) value.bits[i] = bits != nullptr ? bits[i] : 0;
  // A buffer's bool is any number but zero.
  if (handle.kind == Handle::Kind::stored && handle.type.scalar == ScalarType::boolean) {
    for (unsigned i = 0; i < handle.type.rows; ++i) value.bits[i] = std::min(value.bits[i], 1U);
  }
  return value;
}

ir::Constant host_read(const Argument& argument) {
  if (argument.handle != nullptr) return host_read(*argument.handle);
  return {ir::vector_type(argument.scalar), {argument.bits}};
}

void host_write(Handle& target, ir::Swizzle lanes, const ir::Constant& value) {
  std::uint32_t* bits = storage_of(target);
  const bool is_skipped =
      thread_state.jump != ThreadState::Pending::none &&
      (target.kind != Handle::Kind::host || target.made_during != thread_state.jump_number);
  if (target.kind == Handle::Kind::nowhere || bits == nullptr || is_skipped) return;
  bool changed = false;
  for (unsigned i = 0; i < lanes.size(); ++i)
    changed |= std::exchange(bits[lanes[i]], value.bits[i]) != value.bits[i];
  if (changed && target.kind == Handle::Kind::uniform) target.uniform.data->touch();
  if (changed && target.kind == Handle::Kind::stored) target.stored.data->host_wrote();
}

Handle host_handle(const ir::Constant& value) {
  Handle handle{value.type, Handle::Kind::host, thread_state.jump_number, {}};
  for (unsigned i = 0; i < value.type.rows; ++i) handle.bits[i] = value.bits[i];
  return handle;
}

ir::Constant known_value(const Handle& handle, std::string_view what) {
  Recorder* recorder = thread_state.recorder;
  if (recorder == nullptr ||
      (handle.kind != Handle::Kind::variable && handle.kind != Handle::Kind::place)) {
    return host_read(handle);
  }
  unsigned budget = 500;  // bounds the recursion
  const std::optional<ir::Constant> value =
      recorder->constant_value(recorder->read(handle), budget);
  if (!value) fail_here(concat(what, " must be a constant, and this is computed by the shader."));
  return *value;
}

void host_bits(const Handle& handle, std::uint32_t* bits, CallSite site) {
  recorder_at(site);
  std::copy_n(host_read(handle).bits, handle.type.rows, bits);
}

}  // namespace shale::detail
