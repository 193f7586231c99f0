// Blocks and storage buffers, as the rest of the recorder sees them.
#pragma once

#include "record/recorder.hpp"

namespace shale::detail {

/// A block or a buffer of elements of this shape. Fails at the present line if it cannot be one.
ir::Memory describe_memory(const Shape& shape, std::string_view name, ir::Memory::Use use,
                           std::optional<ir::BindPoint> at);

// These take a place of the kind `storage`.
ir::Operand load_from_storage(Recorder& recorder, const Place& place, ValueType type);
void store_to_storage(Recorder& recorder, const Place& place, ValueType type, ir::Swizzle lanes,
                      ir::Operand value);
Handle storage_atomic(Recorder& recorder, const Place& place, Atomic operation, ValueType type,
                      std::initializer_list<Argument> values);

/// The same on the host, for a handle of the kind `stored`.
Handle storage_atomic_on_host(const Handle& target, Atomic operation,
                              std::initializer_list<Argument> values);
/// Fails, as an element that the host took cannot be used in a recording.
[[noreturn]] void fail_taken_on_host(const Handle& stored);

}  // namespace shale::detail
