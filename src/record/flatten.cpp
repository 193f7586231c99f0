// Calls or inlines the parts of a composition, in order, with an explicit stack.
#include <list>

#include "record/program_data.hpp"

namespace shale::detail {
namespace {

using Kind = Composition::Kind;
/// A list, so that splitting and joining do not copy the longer side at every level.
using Values = std::list<ir::Operand>;

struct Frame {
  const Composition* node;
  /// At first its inputs; then what it keeps while each of its parts is inlined.
  Values kept;
  int parts_done = 0;
};

/// Removes and returns all but the first `count`.
Values take_after(Values& values, std::size_t count) {
  Values taken;
  const std::size_t rest = values.size() - count;
  if (rest <= count) {
    taken.splice(taken.end(), values, std::prev(values.end(), static_cast<std::ptrdiff_t>(rest)),
                 values.end());
    return taken;
  }
  taken.splice(taken.end(), values, values.begin(),
               std::next(values.begin(), static_cast<std::ptrdiff_t>(count)));
  return std::exchange(values, std::move(taken));
}

Values joined(Values first, Values second) {
  first.splice(first.end(), second);
  return first;
}

std::vector<ir::Operand> in_a_row(const Values& values) { return {values.begin(), values.end()}; }

Values call(const std::shared_ptr<ir::Function>& callee, const Values& arguments,
            ir::Builder& builder) {
  const std::vector<ir::Operand> results = call_or_inline(builder, callee, in_a_row(arguments));
  return {results.begin(), results.end()};
}

Values along(const std::vector<Composition::Wire>& wires, const Frame& frame,
             ir::Function& function) {
  Values values;
  const std::vector<ir::Operand> kept = in_a_row(frame.kept);
  auto zero_type = frame.node->zero_types.begin();
  for (const Composition::Wire wire : wires) {
    values.push_back(wire == Composition::zero ? function.constant(*zero_type++, 0) : kept[wire]);
  }
  return values;
}

/// Takes the outputs of the part just done. Gives the next part's inputs, or its own outputs.
Values advance(Frame& frame, Values results, ir::Function& function) {
  const Composition& node = *frame.node;
  const int done = frame.parts_done++;
  if (node.kind == Kind::wired) {
    frame.kept = joined(std::move(frame.kept), std::move(results));
    return along(done == 0                  ? node.to_first
                 : done == 1 && node.second ? node.to_second
                                            : node.to_outputs,
                 frame, function);
  }
  if (done == 0) {
    Values for_second = take_after(frame.kept, node.first->input_count);
    return std::exchange(frame.kept, std::move(for_second));
  }
  if (node.kind == Kind::combine) {
    return done == 1 ? std::exchange(frame.kept, std::move(results))
                     : joined(std::move(frame.kept), std::move(results));
  }
  if (done == 2) return joined(std::move(results), std::move(frame.kept));
  Values left_over = take_after(results, node.second->input_count - frame.kept.size());
  return joined(std::move(results), std::exchange(frame.kept, std::move(left_over)));
}

}  // namespace

Composition::~Composition() {
  std::vector<std::shared_ptr<Composition>> doomed;
  // The outermost destructor on this thread does the work for those that it sets off.
  thread_local std::vector<std::shared_ptr<Composition>>* outermost = nullptr;
  for (std::shared_ptr<Composition>* part : {&first, &second}) {
    if (*part) (outermost != nullptr ? *outermost : doomed).push_back(std::move(*part));
  }
  if (outermost != nullptr) return;
  outermost = &doomed;
  while (!doomed.empty()) {
    const std::shared_ptr<Composition> part = std::move(doomed.back());
    doomed.pop_back();
  }
  outermost = nullptr;
}

ir::Function flatten(const Composition& root, std::vector<Port> inputs, std::vector<Port> outputs) {
  ir::Function function = root.kind == Kind::function ? *root.function : ir::Function();
  function.inputs = std::move(inputs);
  function.outputs = std::move(outputs);
  if (root.kind == Kind::function) return function;

  ir::Builder builder(function);
  Values values;
  for (std::uint32_t port = 0; port < function.inputs.size(); ++port)
    values.push_back(function.input(port));
  std::vector<Frame> stack{{&root, std::exchange(values, {})}};
  while (!stack.empty()) {
    Frame& frame = stack.back();
    const Composition& node = *frame.node;
    const Composition* next = frame.parts_done == 0   ? node.first.get()
                              : frame.parts_done == 1 ? node.second.get()
                                                      : nullptr;
    values = node.kind == Kind::function ? call(node.function, frame.kept, builder)
                                         : advance(frame, std::move(values), function);
    if (next == nullptr) {
      stack.pop_back();
    } else {
      stack.push_back({next, std::exchange(values, {})});
    }
  }
  write_outputs(builder, in_a_row(values));
  return function;
}

}  // namespace shale::detail
