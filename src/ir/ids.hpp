// Typed indices, and the dense tables that they index.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/table.hpp"

namespace shale::ir {

enum class ValueId : std::uint32_t { none = ~0U };
enum class BlockId : std::uint32_t { none = ~0U };
enum class UniformId : std::uint32_t { none = ~0U };
enum class TextureId : std::uint32_t { none = ~0U };
enum class BufferId : std::uint32_t { none = ~0U };
enum class ArrayId : std::uint32_t { none = ~0U };
enum class MessageId : std::uint32_t { none = ~0U };
enum class CalleeId : std::uint32_t { none = ~0U };
enum class FileId : std::uint32_t { none = 1023 };

template <class Id>
  requires std::is_enum_v<Id>
constexpr std::uint32_t raw(Id id) {
  return static_cast<std::uint32_t>(id);
}

template <class Container>
constexpr std::uint32_t size_of(const Container& container) {
  return static_cast<std::uint32_t>(container.size());
}

/// The ids below a count.
template <class Id>
struct IdRange {
  struct Iterator {
    std::uint32_t index;
    Id operator*() const { return Id{index}; }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };
  std::uint32_t count;
  [[nodiscard]] Iterator begin() const { return {0}; }
  [[nodiscard]] Iterator end() const { return {count}; }
};

template <class Id, class T>
class IdMap {
 public:
  IdMap() = default;
  explicit IdMap(std::uint32_t count, const T& initial = T{}) : cells_(count, initial) {}

  T& operator[](Id id) { return cells_[raw(id)]; }
  const T& operator[](Id id) const { return cells_[raw(id)]; }
  /// Like [], but first grows the table to hold `id`.
  T& grown_to(Id id, const T& initial = T{}) {
    if (!contains(id)) cells_.resize(raw(id) + 1, initial);
    return (*this)[id];
  }
  Id add(T item) {
    const Id id{size()};
    cells_.push_back(std::move(item));
    return id;
  }
  T* extend(std::uint32_t count) { return cells_.extend(count); }
  void truncate(std::uint32_t count) {
    cells_.resize(count);
    shrink_to_fit();
  }
  void shrink_to_fit() { cells_.shrink_to_fit(); }
  void reserve(std::uint32_t count) { cells_.reserve(count); }

  [[nodiscard]] std::uint32_t size() const { return size_of(cells_); }
  [[nodiscard]] bool empty() const { return cells_.empty(); }
  [[nodiscard]] bool contains(Id id) const { return raw(id) < size(); }
  [[nodiscard]] IdRange<Id> ids() const { return {size()}; }

 private:
  std::conditional_t<std::is_trivially_copyable_v<T>, Table<T>, std::vector<T>> cells_;
};

}  // namespace shale::ir
