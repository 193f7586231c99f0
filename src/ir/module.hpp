// A whole program: the function that it starts in, and all that this calls.
//
// A function holds its callees, so the programs that call one share it. It is also complete in
// itself, with its own tables of resources; what two of them have in common is known by its
// address. Only the main function has shared arrays, and there is no recursion.
#pragma once

#include <boost/iterator/indirect_iterator.hpp>
#include <boost/range/iterator_range_core.hpp>

#include "ir/function.hpp"

namespace shale::ir {

struct EntryPoint {
  Stage stage = Stage::none;
  std::array<unsigned, 3> group_size{1, 1, 1};
  /// The specialization constant for an axis, if any. Compiling or running takes its present value.
  std::array<std::shared_ptr<Global>, 3> group_constants{};

  [[nodiscard]] bool has_group_constants() const {
    return group_constants[0] || group_constants[1] || group_constants[2];
  }
};

class Module {
  template <class Target>
  using List = boost::iterator_range<
      boost::indirect_iterator<std::vector<std::shared_ptr<Function>>::const_iterator, Target>>;

 public:
  Module(EntryPoint its_entry, std::shared_ptr<Function> main);
  Module(EntryPoint its_entry, Function&& main)
      : Module(std::move(its_entry), std::make_shared<Function>(std::move(main))) {}
  // A copy would share the functions that passes change. See working_copy in inline.hpp.
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  Module(Module&&) = default;
  Module& operator=(Module&&) = default;
  ~Module() = default;

  EntryPoint entry;

  Function& main() { return *functions_.back(); }
  [[nodiscard]] const Function& main() const { return *functions_.back(); }
  /// Each after all that it calls, so the main function is last.
  List<Function> functions() { return {functions_.cbegin(), functions_.cend()}; }
  [[nodiscard]] List<const Function> functions() const {
    return {functions_.cbegin(), functions_.cend()};
  }
  [[nodiscard]] std::uint32_t function_count() const { return size_of(functions_); }
  [[nodiscard]] const std::shared_ptr<Function>& shared_main() const { return functions_.back(); }
  /// Lists the functions anew, after calls have been added or removed.
  void relist();

  /// Whether any function has this operation.
  [[nodiscard]] bool has(Op op) const;
  /// Those in any function's table, as they were declared.
  [[nodiscard]] std::vector<std::shared_ptr<Global>> uniforms() const;
  [[nodiscard]] std::vector<std::shared_ptr<Global>> textures() const;
  [[nodiscard]] std::vector<std::shared_ptr<Memory>> buffers() const;

 private:
  std::vector<std::shared_ptr<Function>> functions_;
};

/// Something for each function of a module.
template <class T>
using FunctionMap = std::unordered_map<const Function*, T>;

}  // namespace shale::ir
