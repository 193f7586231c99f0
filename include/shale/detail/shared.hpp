#pragma once

#include <memory>

namespace shale::detail {

[[noreturn]] void fail_moved_from();

/// What the copies of a public object share. Using one that was moved from is an Error.
template <class T>
class Shared {
 public:
  Shared() = default;
  Shared(std::shared_ptr<T> data) : data_(std::move(data)) {}

  [[nodiscard]] const std::shared_ptr<T>& pointer() const {
    if (data_ == nullptr) fail_moved_from();
    return data_;
  }
  [[nodiscard]] T* get() const { return pointer().get(); }
  T* operator->() const { return get(); }
  T& operator*() const { return *get(); }
  bool operator==(const Shared& other) const = default;

 private:
  std::shared_ptr<T> data_;
};

}  // namespace shale::detail
