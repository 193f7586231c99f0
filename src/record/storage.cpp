// Storage buffers. In a recording, a place in one is the path of members to a scalar, vector or
// column, and the indices of the arrays on the way, which come as the user's code supplies them.
#include "record/storage.hpp"

#include <cstring>

#include "eval/arithmetic.hpp"
#include "record/objects.hpp"
#include "shale/resource/buffers.hpp"

namespace shale::detail {
namespace {

using ir::Cursor;

/// Gives each handle of a pattern its place. `path` leads to the object.
void place_in_storage(Recorder& recorder, Object object, Place place, StoragePath& path) {
  if (object.shape->kind == Shape::Kind::array)
    return place_in_storage(recorder, ArrayAccess::held(ArrayAccess::storage(object), 0), place,
                            path);
  if (object.shape->kind == Shape::Kind::structure) {
    for (std::uint32_t i = 0; i < object.shape->count; ++i) {
      path.members.push_back(i);
      place_in_storage(recorder, member_of(object, i), place, path);
      path.members.pop_back();
    }
    return;
  }
  place.number =
      recorder.storage_paths.try_emplace(path, ir::size_of(recorder.storage_paths)).first->second;
  if (place.number == recorder.numbered_paths.size()) recorder.numbered_paths.push_back(path);
  for (place.column = 0; place.column < object.shape->type.columns; ++place.column) {
    Handle& handle = column_of(object, place.column);
    handle = recorder.add_place(handle.type, place);
  }
}

/// Points each handle of a host object at its words.
void point_at_words(Object object, const Cursor& at, BufferData& buffer, std::size_t offset) {
  if (!is_leaf(object)) {
    for (std::uint32_t i = 0; i < object.shape->count; ++i)
      point_at_words(child_of(object, i), at.child(i), buffer, offset + at.offset_of(i));
    return;
  }
  for (unsigned c = 0; c < object.shape->type.columns; ++c) {
    Handle& handle = column_of(object, c);
    handle.kind = Handle::Kind::stored;
    handle.stored = {&buffer, (offset + at.offset_of(c)) / 4};
  }
}

/// The buffer of a place, and the steps to it.
struct Chain {
  std::uint32_t buffer;
  std::vector<ir::Operand> operands{};
};

Chain chain_to(Recorder& recorder, const Place& place, bool writes) {
  const StoragePath& path = recorder.numbered_paths[place.number];
  ir::Function& function = recorder.function;
  const ir::Memory& buffer = *function.buffers[path.buffer];
  if (writes && buffer.use == ir::Memory::Use::read_only_buffer) {
    recorder.fail(concat("this writes to the buffer ", in_quotes(buffer.name),
                         ", which is read-only.\n  Declare it without const."));
  }
  Chain chain{raw(path.buffer)};
  auto member = path.members.begin();
  auto index = place.operands.begin();
  for (Cursor at(buffer.root);
       at.level() != Cursor::Level::vector && at.level() != Cursor::Level::scalar;) {
    const std::uint32_t fixed = at.level() == Cursor::Level::structure ? *member++ : place.column;
    chain.operands.push_back(
        at.level() == Cursor::Level::array ? *index++ : function.constant(ir::int_type, fixed));
    at = at.child(fixed);
  }
  return chain;
}

/// A buffer keeps a bool as a uint.
ScalarType as_stored(ScalarType scalar) {
  return scalar == ScalarType::boolean ? ScalarType::u32 : scalar;
}

void check_plain_size(const BufferData& buffer, std::size_t element_size, CallSite site) {
  if (element_size == buffer.size) return;
  std::string members;
  for (const ir::Member& member : buffer.root.members)
    append_all(members, members.empty() ? " It has " : ", ", member.name, " at ", member.offset);
  fail(site, concat("an element of the buffer ", in_quotes(buffer.name), " takes ", buffer.size,
                    " bytes in std430, but this C++ type takes ", element_size,
                    ".\n  Pad the C++ type to match.", members, members.empty() ? "" : "."));
}

}  // namespace

ir::Operand load_from_storage(Recorder& recorder, const Place& place, ValueType type) {
  const Chain chain = chain_to(recorder, place, false);
  ir::Builder& builder = recorder.builder;
  const ValueType stored = ir::vector_type(as_stored(type.scalar), type.rows);
  return builder.convert(type.scalar,
                         builder.emit({Op::storage_load, stored, chain.buffer}, chain.operands));
}

void store_to_storage(Recorder& recorder, const Place& place, ValueType type, ir::Swizzle lanes,
                      ir::Operand value) {
  const Chain chain = chain_to(recorder, place, true);
  value = recorder.builder.convert(as_stored(type.scalar), value);
  const auto store = [&](std::initializer_list<ir::Operand> rest) {
    std::vector<ir::Operand> operands = chain.operands;
    operands.insert(operands.end(), rest);
    recorder.builder.emit({Op::storage_store, ir::no_type, chain.buffer}, operands);
  };
  if (lanes == ir::Swizzle::identity(type.rows)) return store({value});
  // Other invocations may be writing the other lanes, so those must not be stored back.
  for (unsigned i = 0; i < lanes.size(); ++i)
    store({recorder.function.constant(ir::int_type, lanes[i]), value.lane(i)});
}

Handle storage_atomic(Recorder& recorder, const Place& place, Atomic operation, ValueType type,
                      std::initializer_list<Argument> values) {
  Chain chain = chain_to(recorder, place, true);
  for (const Argument& value : values) chain.operands.push_back(recorder.read(value));
  return recorder.adopt(
      recorder.builder.emit({Op::storage_atomic, type, chain.buffer, operation}, chain.operands));
}

Handle storage_atomic_on_host(const Handle& target, Atomic operation,
                              std::initializer_list<Argument> values) {
  const ir::Constant old = host_read(target);
  const std::uint32_t bits = eval::apply_atomic(operation, target.type.scalar, old.bits[0],
                                                host_read(*values.begin()).bits[0],
                                                host_read(*std::rbegin(values)).bits[0]);
  Handle same = target;
  host_write(same, ir::Swizzle::identity(1), {target.type, {bits}});
  return host_handle(old);
}

void fail_taken_on_host(const Handle& stored) {
  fail_here(concat("this element of the buffer ", in_quotes(stored.stored.data->name),
                   " was taken outside the recording.\n  Index the buffer inside it."));
}

AnyBuffer::AnyBuffer(const Factory& element, std::string_view name, bool is_read_only,
                     std::optional<ir::BindPoint> at, CallSite site)
    : element_(&element) {
  recorder_at(site);
  using Use = ir::Memory::Use;
  data_ = std::make_shared<BufferData>(describe_memory(
      *element.shape, name, is_read_only ? Use::read_only_buffer : Use::buffer, at));
}

void* AnyBuffer::at(const Argument& index) const {
  if (Recorder* recorder = recorder_at(index.site)) {
    StoragePath path{recorder->function.buffers.intern(data())};
    const Place place{Place::Kind::storage, 1, 0, 0, {recorder->read_index(index)}};
    const Object element = make_pattern(*element_, *recorder);
    place_in_storage(*recorder, element, place, path);
    return element.address;
  }
  const std::size_t position = host_read(index).bits[0];
  const std::lock_guard lock(data_->mutex);
  std::shared_ptr<void>& element = data_->host_elements[position];
  if (!element) {
    element = {element_->create(1), element_->destroy};
    point_at_words({element_->shape, element.get()}, Cursor(data_->root).child(), *data_,
                   position * stride());
  }
  return element.get();
}

Handle AnyBuffer::size(CallSite site) const {
  Recorder* recorder = recorder_at(site);
  if (recorder == nullptr)
    return host_handle({ir::uint_type, {static_cast<std::uint32_t>(data_->element_count())}});
  return recorder->adopt(recorder->builder.emit(
      {Op::storage_length, ir::uint_type, raw(recorder->function.buffers.intern(data()))}, {}));
}

Handle AnyBuffer::pointer(CallSite site) const {
  Recorder& recorder = require_recorder(site, "a Ptr");
  const std::uint32_t packed = 4 * words_in(*element_->shape, site);
  if (packed != stride()) {
    recorder.fail(concat(
        "the buffer ", in_quotes(data_->name), " cannot become a Ptr: its elements take ", stride(),
        " bytes in std430, and ", packed, " behind a Ptr.\n  Index the buffer itself."));
  }
  return recorder.adopt(recorder.builder.emit(
      {Op::storage_pointer, UVec2::shale_type, raw(recorder.function.buffers.intern(data()))}, {}));
}

std::size_t AnyBuffer::stride() const { return data_->size; }

void AnyBuffer::resize(std::size_t count, CallSite site) const {
  if (count > ir::max_memory_bytes / stride()) {
    fail(site, concat("a buffer holds at most 1 GiB, and ", in_quotes(data_->name), " would have ",
                      count, " elements of ", stride(), " bytes."));
  }
  data_->words().resize(count * stride() / 4);
  data_->host_wrote();
}

void AnyBuffer::write(std::span<const std::byte> bytes, std::size_t element_size,
                      CallSite site) const {
  check_plain_size(*data_, element_size, site);
  // What a device holds is about to be replaced, and need not be fetched.
  if (bytes.size() <= ir::max_memory_bytes) data_->newer_copy = nullptr;
  resize(bytes.size() / element_size, site);
  write_at(0, bytes, element_size, site);
}

void AnyBuffer::write_at(std::size_t first, std::span<const std::byte> bytes,
                         std::size_t element_size, CallSite site) const {
  check_plain_size(*data_, element_size, site);
  const std::size_t count = data_->element_count();
  if (first > count || bytes.size() / element_size > count - first) {
    fail(site, concat("cannot write ", bytes.size() / element_size, " elements from ", first,
                      " on, as the buffer ", in_quotes(data_->name), " has ", count, '.'));
  }
  if (bytes.empty()) return;
  std::memcpy(&data_->words()[first * element_size / 4], bytes.data(), bytes.size());
  data_->host_wrote();
}

std::span<const std::byte> AnyBuffer::contents(std::size_t element_size, CallSite site) const {
  check_plain_size(*data_, element_size, site);
  return std::as_bytes(std::span(data_->words()));
}

}  // namespace shale::detail
