#include "ir/module.hpp"

#include <unordered_set>

namespace shale::ir {
namespace {

template <class Id, class Data>
std::vector<std::shared_ptr<Data>> globals_in(const Module& module,
                                              ResourceTable<Id, Data> Function::* table) {
  std::vector<std::shared_ptr<Data>> all;
  all.reserve((module.main().*table).size());
  for (const Function& function : module.functions()) {
    for (const Id id : (function.*table).ids()) all.push_back((function.*table)[id]);
  }
  // Renumbering leaves each function's table in order.
  if (!std::ranges::is_sorted(all, {}, &Global::serial))
    std::ranges::sort(all, {}, &Global::serial);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

}  // namespace

Module::Module(EntryPoint its_entry, std::shared_ptr<Function> main) : entry(std::move(its_entry)) {
  functions_.push_back(std::move(main));
  relist();
}

void Module::relist() {
  if (functions_.size() == 1 && !main().has(Op::call)) return;
  struct Visit {
    std::shared_ptr<Function> function;
    bool has_listed_callees = false;
  };
  std::vector<Visit> stack{{functions_.back()}};
  std::unordered_set<const Function*> entered;
  functions_.clear();
  while (!stack.empty()) {
    Visit visit = std::move(stack.back());
    stack.pop_back();
    const Function& function = *visit.function;
    if (visit.has_listed_callees) {
      functions_.push_back(std::move(visit.function));
    } else if (entered.insert(&function).second) {
      stack.push_back({std::move(visit.function), true});
      const auto first_callee = std::ssize(stack);
      function.for_each_call(
          [&](ValueId call) { stack.push_back({function.callees[function[call].callee()]}); });
      std::reverse(stack.begin() + first_callee, stack.end());
    }
  }
}

bool Module::has(Op op) const {
  return std::ranges::any_of(functions_, [&](const auto& function) { return function->has(op); });
}

std::vector<std::shared_ptr<Global>> Module::uniforms() const {
  std::vector<std::shared_ptr<Global>> all = globals_in(*this, &Function::uniforms);
  for (const std::shared_ptr<Global>& constant : entry.group_constants) {
    if (!constant) continue;
    const auto place = std::ranges::lower_bound(all, constant->serial, {}, &Global::serial);
    if (place == all.end() || *place != constant) all.insert(place, constant);
  }
  return all;
}

std::vector<std::shared_ptr<Global>> Module::textures() const {
  return globals_in(*this, &Function::textures);
}

std::vector<std::shared_ptr<Memory>> Module::buffers() const {
  return globals_in(*this, &Function::buffers);
}

}  // namespace shale::ir
