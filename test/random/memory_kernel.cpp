#include "random/memory_kernel.hpp"

#include <numeric>

namespace shale::test {
namespace {

/// Of each memory, for each invocation. So few that accesses often meet.
constexpr int cells = 3;

class MemoryPlayer {
 public:
  MemoryPlayer(const Script& script, const MemoryKernel::Resources& resources,
               const Ptr<Int>& argument, Target target)
      : has_subgroups_(script.dialect.flavour == Flavour::subgroups),
        is_wgsl_(target == Target::wgsl),
        resources_(resources),
        argument_(argument) {
    for (unsigned place = 0; place < cells; ++place)
      imageStore(resources_.image, {place, own_}, IVec4(own_ + place));
    for (const Node& node : script.body.children) {
      run(node);
      if (node.detail % 3 == 0) read_neighbour(node);
    }
    for (int place = 0; place < cells; ++place) {
      argument_[(MemoryKernel::invocations + own_) * cells + place] =
          x_ * 3 + y_ * 5 + shared_[own_ * cells + place] * 7 + load(3, own_, place) * 11;
    }
  }

 private:
  static const Node& part(const Node& node, std::size_t i) {
    static const Node leaf;
    return i < node.children.size() ? node.children[i] : leaf;
  }
  static unsigned memory_of(const Node& node) { return node.detail / 8 % 5; }

  /// Memory 3 is the image. The first two are one buffer, reached in two ways.
  Int& element(unsigned memory, const Int& owner, const Int& place) {
    const Int index = owner * cells + place;
    return memory == 0   ? resources_.buffer[index]
           : memory == 1 ? *(resources_.buffer + index)
           : memory == 2 ? argument_[index]
                         : shared_[index];
  }
  Int load(unsigned memory, const Int& owner, const Int& place) {
    if (memory == 3) return imageLoad(resources_.image, {place, owner}).x();
    return element(memory, owner, place);
  }
  Int place_of(const Node& node) {
    return node.detail / 64 % 4 == 0 ? Int(x_ & 1) + 1 : Int(node.detail / 256 % 2);
  }

  void store(const Node& node, const Int& value) {
    if (memory_of(node) == 3)
      return imageStore(resources_.image, {place_of(node), own_}, IVec4(value));
    element(memory_of(node), own_, place_of(node)) = value;
  }
  Int add_atomically(const Node& node, const Int& value) {
    if (memory_of(node) == 3 && !is_wgsl_)
      return imageAtomicAdd(resources_.image, {place_of(node), own_}, value);
    return atomicAdd(element(memory_of(node), own_, place_of(node)), value);
  }

  /// A load in a function of its own, which no more than any other may be merged across a store.
  Int load_by_call(const Node& node) {
    return node.detail % 2 == 0 ? from_buffer_(own_ * cells) : from_image_(own_);
  }

  Int across_subgroup(const Node& node, const Int& a) {
    switch (node.detail % 6) {
      case 0: return subgroupAdd(a);
      case 1: return subgroupExclusiveAdd(Int(1));
      case 2: return Int(subgroupBallot(a > 0).x());
      case 3: return subgroupBroadcastFirst(own_);
      case 4: return count_here_();
      default: return Int(subgroupElect());
    }
  }

  Int value(const Node& node) {
    if (node.children.empty()) {
      switch (node.kind % 8) {
        case 0: return x_;
        case 1: return y_;
        case 2: return resources_.constant;
        case 3: return resources_.block;
        case 4: return load_by_call(node);
        default: return load(memory_of(node), own_, place_of(node));
      }
    }
    const Int a = value(node.children[0]);
    switch (node.kind % 8) {
      case 0: return add_atomically(node, a);
      case 1:
      case 2: return has_subgroups_ ? across_subgroup(node, a) : bitCount(a);
      case 3: return tripled_(resources_.constant) + a;
      default: break;
    }
    const Int b = value(part(node, 1));
    return node.kind % 8 == 4 ? a ^ b : node.kind % 8 == 5 ? a * 3 - b : a + b;
  }

  void run_all(const Node& node, std::size_t first, std::size_t step) {
    for (std::size_t i = first; i < node.children.size(); i += step) run(node.children[i]);
  }

  void run(const Node& node) {
    switch (node.kind % 9) {
      case 0: x_ = value(part(node, 0)); break;
      case 1: y_ += value(part(node, 0)); break;
      case 2:
      case 3: store(node, value(part(node, 0)) + 1); break;
      case 4: {
        // The same read either side of other statements, which tempts the optimizer.
        const Node read{4 + node.detail % 4, node.detail};
        y_ += value(read);
        add_atomically(part(node, 0), 1);
        run_all(node, 0, 1);
        y_ = y_ * 3 + value(read);
        break;
      }
      case 5:
      case 6:
        SH_IF (((value(part(node, 0)) + own_) & 1) == 0) {
          run_all(node, 1, 2);
        } else {
          run_all(node, 2, 2);
        }
        break;
      case 7: {
        const Int limit = node.detail % 3 == 0   ? Int(2)
                          : node.detail % 3 == 1 ? own_
                                                 : resources_.constant & 3;
        SH_FOR (Int turn = 0, turn < limit, ++turn) {
          y_ += value(part(node, 0));
          run_all(node, 1, 1);
        }
        break;
      }
      default:
        if (!is_wgsl_) node.detail % 2 == 0 ? memoryBarrier() : memoryBarrierBuffer();
    }
  }

  /// Always of one cell, so that an earlier load of it is at hand.
  void read_neighbour(const Node& node) {
    memoryBarrier();
    barrier();
    y_ = y_ * 3 + load(memory_of(node), own_ ^ 1, 0);
    barrier();
  }

  bool has_subgroups_;
  /// It has no atomics on images, and no memory barrier on its own.
  bool is_wgsl_;
  const MemoryKernel::Resources& resources_;
  Ptr<Int> argument_;
  const Int own_{local_index()};
  Int x_ = own_, y_ = 1;
  SharedArray<Int, MemoryKernel::invocations * cells> shared_;
  std::function<Int(const Int&)> from_buffer_ =
      record("from_buffer", [this](const Int& i) -> Int { return resources_.buffer[i]; });
  std::function<Int(const Int&)> from_image_ = record("from_image", [this](const Int& row) -> Int {
    return imageLoad(resources_.image, {0, row}).x();
  });
  std::function<Int(const Int&)> tripled_ = record("tripled", [](const Int& a) { return a * 3; });
  std::function<Int()> count_here_ = record("count_here", [] { return subgroupAdd(Int(1)); });
};

}  // namespace

MemoryKernel::MemoryKernel(const Script& script, Target target)
    : program_(compute_shader({invocations, 1, 1}, [&](const Ptr<Int>& argument) {
        const MemoryPlayer played(script, resources, argument, target);
      })) {}

std::vector<double> MemoryKernel::results_of(
    const std::function<void(std::vector<int>&)>& launch) const {
  std::vector<int> argument(std::size_t{2} * invocations * cells);
  std::iota(argument.begin(), argument.end(), -5);
  resources.buffer.write(std::vector<int>(argument.rbegin(), argument.rend()));
  launch(argument);
  const std::vector<int> stored = resources.buffer.read<int>();
  argument.insert(argument.end(), stored.begin(), stored.end());
  return {argument.begin(), argument.end()};
}

}  // namespace shale::test
