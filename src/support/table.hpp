// The growable array that the IR and its side tables are made of. Unlike std::vector it grows and
// shrinks with realloc, so that a large one is not held twice.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

namespace shale {

template <class T>
class Table {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Table() = default;
  explicit Table(std::size_t count, const T& initial = T{}) {
    reserve(count);
    resize(count, initial);
  }
  Table(const Table& other) { *this = other; }
  Table(Table&& other) noexcept { swap(other); }
  /// Keeps any room that was reserved.
  Table& operator=(const Table& other) {
    if (this == &other) return *this;
    clear();
    reserve(other.size());
    if (!other.empty()) std::memcpy(extend(other.size()), other.begin_, other.size() * item_bytes);
    return *this;
  }
  Table& operator=(Table&& other) noexcept {
    Table(std::move(other)).swap(*this);
    return *this;
  }
  ~Table() { std::free(static_cast<void*>(begin_)); }

  T& operator[](std::size_t index) {
    assert(index < size());
    return begin_[index];
  }
  const T& operator[](std::size_t index) const {
    assert(index < size());
    return begin_[index];
  }
  T& back() { return (*this)[size() - 1]; }
  T* begin() { return begin_; }
  T* end() { return end_; }
  [[nodiscard]] const T* begin() const { return begin_; }
  [[nodiscard]] const T* end() const { return end_; }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end_ - begin_); }
  [[nodiscard]] bool empty() const { return begin_ == end_; }

  /// Adds `count` items that the caller must set, and returns the first.
  T* extend(std::size_t count) {
    if (count > static_cast<std::size_t>(limit_ - end_)) [[unlikely]]
      grow(count);
    return std::exchange(end_, end_ + count);
  }
  void push_back(T item) { *extend(1) = item; }
  T pop() {
    assert(!empty());
    return *--end_;
  }
  void clear() { end_ = begin_; }
  void resize(std::size_t count, T initial = T{}) {
    const std::size_t before = size();
    if (count > before) std::fill_n(extend(count - before), count - before, initial);
    end_ = begin_ + count;
  }
  /// A table whose size was foreseen is not doubled if it outgrows that.
  void reserve(std::size_t count) {
    if (count <= static_cast<std::size_t>(limit_ - begin_)) return;
    set_capacity(count);
    is_estimated_ = count * item_bytes > small_bytes;
  }
  void shrink_to_fit() {
    if (!empty() && static_cast<std::size_t>(limit_ - end_) * item_bytes > small_bytes)
      set_capacity(size());
  }

 private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers
  static constexpr std::size_t item_bytes = sizeof(T);
  static constexpr std::size_t small_bytes = 64 << 10;

  void swap(Table& other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
    std::swap(is_estimated_, other.is_estimated_);
  }
  [[gnu::noinline]] void grow(std::size_t count) {
    const std::size_t step = is_estimated_ ? size() / 4 : size();
    set_capacity(size() + std::max({count, step, 128 / item_bytes}));
  }
  void set_capacity(std::size_t count) {
    const std::size_t used = size();
    void* const block = std::realloc(static_cast<void*>(begin_), count * item_bytes);
    if (block == nullptr) throw std::bad_alloc();
    begin_ = static_cast<T*>(block);
    end_ = begin_ + used;
    limit_ = begin_ + count;
  }

  T* begin_ = nullptr;
  T* end_ = nullptr;
  T* limit_ = nullptr;
  bool is_estimated_ = false;
};

}  // namespace shale
