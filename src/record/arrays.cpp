// Arrays. In a recording an array of structs is one IR array for each leaf, and an element is a
// new object whose handles are places: those of the array's pattern with one more index.
#include <algorithm>
#include <atomic>

#include "record/objects.hpp"
#include "record/storage.hpp"

namespace shale::detail {

using ir::Operand;

namespace {

class PatternMode : Suspension {
 public:
  explicit PatternMode(bool on) : before_(std::exchange(thread_state.making_pattern, on)) {}
  PatternMode(const PatternMode&) = delete;
  PatternMode& operator=(const PatternMode&) = delete;
  ~PatternMode() { thread_state.making_pattern = before_; }

 private:
  bool before_;
};

void* create(const Factory& factory, std::size_t count, bool as_pattern) {
  const PatternMode mode(as_pattern);
  return factory.create(count);
}

template <class Visit>
void for_each_handle(Object object, const Visit& visit) {
  std::size_t number = 0;
  for_each_leaf(object, number, 0,
                [&](Object leaf, std::size_t /*number*/, std::uint32_t /*element*/) {
                  for (unsigned c = 0; c < leaf.shape->type.columns; ++c) visit(column_of(leaf, c));
                });
}

/// Calls `visit(target_handle, source_handle)` for each column of two objects of one shape.
template <class Visit>
void for_each_pair(Object target, Object source, const Visit& visit) {
  if (is_leaf(target)) {
    for (unsigned c = 0; c < target.shape->type.columns; ++c)
      visit(column_of(target, c), column_of(source, c));
    return;
  }
  for (std::uint32_t i = 0; i < target.shape->count; ++i) {
    const Object from = child_of(source, i);
    for_each_pair(child_of(target, i), from, visit);
  }
}

void store(Handle& target, const Handle& value) {
  store_lanes(target, ir::Swizzle::identity(target.type.rows).selection(), value, latest_site);
}

/// The place of the array of a uniform in which `first` is the first element, `rank` levels down.
Place uniform_place(Recorder& recorder, const Handle::UniformPart& first, std::size_t rank) {
  const Extents& extents = first.data->extents;
  Place place{Place::Kind::element, static_cast<std::uint8_t>(extents.size() - rank),
              static_cast<std::uint8_t>(first.column),
              raw(recorder.function.uniform_array(first.data->shared()))};
  std::ranges::copy(recorder.function.indices_of(extents, first.element), place.operands.begin());
  return place;
}

/// The numbers of a host array, as one list for each handle of its pattern.
std::vector<std::vector<std::uint32_t>> gather_numbers(const ArrayStorage& storage,
                                                       std::uint32_t count) {
  std::vector<std::array<std::vector<std::uint32_t>, 4>> by_leaf;
  for (std::uint32_t i = 0; i < count; ++i) {
    std::size_t first = 0;
    for_each_leaf(ArrayAccess::held(storage, i), first, 0,
                  [&](Object leaf, std::size_t number, std::uint32_t) {
                    if (number >= by_leaf.size()) by_leaf.emplace_back();
                    for (unsigned c = 0; c < leaf.shape->type.columns; ++c) {
                      const Handle& handle = column_of(leaf, c);
                      by_leaf[number][c].insert(by_leaf[number][c].end(), handle.bits,
                                                handle.bits + handle.type.rows);
                    }
                  });
  }
  std::vector<std::vector<std::uint32_t>> lists;
  for (auto& columns : by_leaf) {
    for (auto& list : columns) {
      if (!list.empty()) lists.push_back(std::move(list));
    }
  }
  return lists;
}

/// Moves a place in a buffer to an element of an array that is part of the buffer's element.
void index_in_buffer(Recorder& recorder, Place& place, Operand index, std::uint32_t count,
                     std::uint32_t stride) {
  ir::Function& function = recorder.function;
  if (function.is_constant(index)) {
    place.number += function.constant_of(index).bits[0] * stride;
    return;
  }
  ir::Builder& builder = recorder.builder;
  const auto number = [&](double value) { return function.constant(ir::uint_type, value); };
  const Operand position = builder.convert(ScalarType::u32, index);
  const Operand offset = builder.lanewise(Op::mul, {position, number(stride)});
  const Operand word = builder.lanewise(Op::add, {place.operands[0].lane(1), offset});
  const Operand is_inside = builder.lanewise(Op::lt, {position, number(count)});
  const Operand parts[] = {place.operands[0].lane(0),
                           builder.lanewise(Op::select, {is_inside, word, number(0x8000'0000U)})};
  place.operands[0] = builder.vector(parts);
}

}  // namespace

void check_extents(const Extents& extents) {
  if (extents.size() > ir::max_array_rank || element_count(extents) > ir::max_array_elements) {
    fail_here("nested arrays are limited to 4 levels and to 1,000,000 elements in all.");
  }
}

Object make_pattern(const Factory& factory, Recorder& recorder) {
  void* object = create(factory, 1, true);
  recorder.own(object, factory.destroy);
  return {factory.shape, object};
}

void ArrayAccess::allocate(ArrayStorage& storage, Recorder& recorder, ir::Storage kind) {
  std::unique_ptr<void, void (*)(void*)> pattern(create(*storage.factory_, 1, true),
                                                 storage.factory_->destroy);
  Extents extents{storage.count_};
  for_each_pattern_handle({storage.factory_->shape, pattern.get()}, extents, [&](Handle& handle) {
    check_extents(extents);
    const ir::ArrayId array = recorder.function.arrays.add({kind, handle.type, extents});
    if (kind == ir::Storage::local) recorder.builder.emit({Op::clear, ir::no_type, raw(array)}, {});
    handle = recorder.add_place(handle.type, {Place::Kind::element, 0, 0, raw(array)});
  });
  storage.factory_->destroy(std::exchange(storage.objects_, pattern.release()));
  storage.is_pattern_ = true;
}

void* ArrayAccess::derive(const ArrayStorage& storage, Recorder& recorder, Operand index) {
  std::vector<Place> places;
  std::vector<std::vector<std::uint32_t>> numbers;
  std::uint64_t stamp = 0;
  Extents extents{storage.count_};
  for_each_pattern_handle(held(storage, 0), extents, [&](const Handle& first) {
    if (storage.is_pattern_) {
      places.push_back(recorder.place_of(first));
    } else if (first.kind == Handle::Kind::stored) {
      fail_taken_on_host(first);
    } else if (first.kind == Handle::Kind::uniform) {
      places.push_back(uniform_place(recorder, first.uniform, extents.size()));
    } else {
      const std::atomic_ref shared_stamp(storage.stamp_);
      if (stamp == 0) stamp = shared_stamp.load();
      if (stamp == 0) shared_stamp = stamp = next_stamp();
      std::vector<ir::ArrayId>& tables = recorder.host_tables[stamp];
      if (tables.size() == places.size()) {
        check_extents(extents);
        if (numbers.empty()) numbers = gather_numbers(storage, storage.count_);
        tables.push_back(recorder.function.constant_array(first.type, extents,
                                                          std::move(numbers[places.size()])));
      }
      places.push_back({Place::Kind::element, 0, 0, raw(tables[places.size()])});
    }
  });
  const Object element = make_pattern(*storage.factory_, recorder);
  auto place = places.begin();
  for_each_pattern_handle(element, extents, [&](Handle& handle) {
    if (place->kind == Place::Kind::buffer) {
      index_in_buffer(recorder, *place, index, storage.count_,
                      words_in(*element.shape, latest_site));
    } else {
      place->operands[place->depth++] = index;
    }
    handle = recorder.add_place(handle.type, *place++);
  });
  return element.address;
}

ArrayStorage::ArrayStorage(const Factory& factory, std::uint32_t count, CallSite site)
    : factory_(&factory), count_(count) {
  Recorder* recorder = recorder_at(site);
  if (recorder == nullptr) {
    is_pattern_ = thread_state.making_pattern;
    objects_ = factory.create(is_pattern_ ? 1 : count);
    return;
  }
  ArrayAccess::allocate(*this, *recorder, ir::Storage::local);
  // A struct may give its members other initial values than zero.
  const Object initial{factory.shape, create(factory, 1, false)};
  recorder->own(initial.address, factory.destroy);
  bool is_zero = true;
  for_each_handle(initial, [&](const Handle& handle) {
    is_zero &= std::count(handle.bits, handle.bits + 4, 0U) == 4;
  });
  try {
    for (std::uint32_t i = 0; !is_zero && i < count; ++i)
      copy_object({factory.shape, at({i, site})}, initial, site);
  } catch (...) {
    factory.destroy(objects_);
    throw;
  }
}

ArrayStorage::ArrayStorage(const ArrayStorage& other, CallSite site)
    : ArrayStorage(*other.factory_, other.count_, site) {
  assign(other);
}

ArrayStorage::~ArrayStorage() {
  factory_->destroy(objects_);
  factory_->destroy(nowhere_);
}

void ArrayStorage::assign(const ArrayStorage& other) {
  for (std::uint32_t i = 0; i < count_; ++i) {
    const HostIndex index(i, latest_site);
    void* from = other.at(index);
    copy_object({factory_->shape, at(index)}, {factory_->shape, from}, latest_site);
  }
}

void* ArrayStorage::at(HostIndex index) const {
  check_index(index.value, count_, "array", index.site);
  Recorder* recorder = recorder_at(index.site);
  if (const std::atomic_ref stamp(stamp_); recorder == nullptr && stamp != 0) stamp = 0;
  if (!is_pattern_) return ArrayAccess::held(*this, static_cast<std::size_t>(index.value)).address;
  if (thread_state.making_pattern) return objects_;
  if (recorder == nullptr) fail_here("this array is used outside the recording that made it.");
  return ArrayAccess::derive(
      *this, *recorder,
      recorder->function.constant(ir::int_type, static_cast<double>(index.value)));
}

void* ArrayStorage::at(const Argument& index) const {
  if (Recorder* recorder = recorder_at(index.site))
    return ArrayAccess::derive(*this, *recorder, recorder->read_index(index));
  const std::uint32_t position = host_read(index).bits[0];
  if (position < count_ || is_pattern_) return at(HostIndex(position % count_, index.site));
  // Threads may share a constant array.
  static std::recursive_mutex mutex;
  const std::lock_guard lock(mutex);
  if (nowhere_ == nullptr) {
    nowhere_ = factory_->create(1);
    for_each_handle({factory_->shape, nowhere_},
                    [](Handle& handle) { handle = {handle.type, Handle::Kind::nowhere, 0, {}}; });
  }
  return nowhere_;
}

void make_shared(ArrayStorage& storage, bool zeroed, CallSite site) {
  ArrayAccess::allocate(storage, require_recorder(site, "a SharedArray"),
                        zeroed ? ir::Storage::shared : ir::Storage::shared_uninitialized);
}

void copy_object(Object target, Object source, CallSite site) {
  recorder_at(site);
  for_each_pair(target, source, store);
}

Handle objects_equal(Object a, Object b) {
  Boolean same = true;
  for_each_pair(a, b, [&](const Handle& x, const Handle& y) {
    const Handle lanes = operate(Op::eq, ir::vector_type(ScalarType::boolean, x.type.rows),
                                 argument(x, latest_site), argument(y, latest_site));
    same = same && Boolean(operate(Op::all, ir::bool_type, argument(lanes, latest_site)));
  });
  return same.shale_handle;
}

void select_object(Object target, const Handle& condition, Object if_true, CallSite site) {
  for_each_pair(target, if_true, [&](Handle& to, const Handle& from) {
    store(to, operate(Op::select, to.type, argument(condition, site), argument(from, site),
                      argument(to, site)));
  });
}

}  // namespace shale::detail
