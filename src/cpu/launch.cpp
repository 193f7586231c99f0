#include "cpu/launch.hpp"

#include <atomic>
#include <future>

#include "eval/invocations.hpp"

namespace shale::cpu {
namespace {

using ir::Builtin;

/// Each thread makes a worker, and calls it with the numbers of some of the `count` jobs.
template <class MakeWorker>
void share_out(std::uint64_t count, const Code& code, unsigned threads,
               const MakeWorker& make_worker) {
  // The print handler is called on the caller's thread, in an order that does not change.
  const std::uint64_t used = code.prints ? 1 : std::clamp<std::uint64_t>(count, 1, threads);
  const std::uint64_t share = std::clamp<std::uint64_t>(count / used / 32, 1, 256);
  std::atomic<std::uint64_t> next = 0;
  const auto work = [&] {
    try {
      auto worker = make_worker();
      for (std::uint64_t first = 0; (first = next.fetch_add(share)) < count;) {
        for (std::uint64_t job = first; job < std::min(first + share, count); ++job) worker(job);
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < used) helpers.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

/// Sets each component of a built-in variable that the program reads to `value(lane, component)`.
template <class Value>
void set(Machine& machine, std::span<const Register> components, const Value& value) {
  for (unsigned i = 0; i < components.size(); ++i) {
    std::uint32_t* const to = machine[components[i]];
    for (unsigned lane = 0; lane < batch_size; ++lane) to[lane] = ir::to_bits(value(lane, i));
  }
}
template <class Value>
void set(Machine& machine, Builtin which, const Value& value) {
  set(machine, machine.run.code.builtins[raw(which)], value);
}

constexpr int tile_side = 8;
/// Where each lane is in its tile, along x and y. Four in a row make a quad.
constexpr auto places = [] {
  std::array<std::array<int, batch_size>, 2> all{};
  for (unsigned lane = 0; lane < batch_size; ++lane) {
    all[0][lane] = static_cast<int>((lane & 1U) | (lane >> 1 & 6U));
    all[1][lane] = static_cast<int>((lane >> 1 & 1U) | (lane >> 3 & 6U));
  }
  return all;
}();

/// The lanes of a tile that lie within its first columns and rows.
Mask lanes_within(int columns, int rows) {
  if (columns >= tile_side && rows >= tile_side) return all_lanes;
  Mask lanes = 0;
  for (unsigned lane = 0; lane < batch_size; ++lane)
    lanes |= Mask{places[0][lane] < columns && places[1][lane] < rows} << lane;
  return lanes;
}

void render_tile(Machine& machine, Image& image, std::array<int, 2> corner) {
  const Code& code = machine.run.code;
  const int columns = image.width() - corner[0], rows = image.height() - corner[1];
  const Mask inside = lanes_within(columns, rows),
             in_quads = lanes_within(columns + columns % 2, rows + rows % 2);
  const float size[] = {static_cast<float>(image.width()), static_cast<float>(image.height())};
  const auto centre = [&](unsigned lane, unsigned axis) {
    return static_cast<float>(corner[axis] + places[axis][lane]) + 0.5F;
  };
  set(machine, code.inputs,
      [&](unsigned lane, unsigned axis) { return centre(lane, axis) / size[axis]; });
  set(machine, Builtin::frag_coord, [&](unsigned lane, unsigned i) {
    return i < 2 ? centre(lane, i) : i == 2 ? 0.5F : 1;
  });
  set(machine, Builtin::helper_invocation,
      [&](unsigned lane, unsigned /*i*/) { return (inside >> lane & 1U) == 0; });
  set(machine, Builtin::subgroup_invocation,
      [](unsigned lane, unsigned /*i*/) { return lane % 4; });
  machine.start(in_quads, in_quads & ~inside);
  machine.proceed();

  const int width = image.width();
  Image::Pixel* const first = image.data() + std::ptrdiff_t{corner[1]} * width + corner[0];
  const std::uint32_t* channels[4];
  std::ranges::transform(code.outputs, channels, [&](Register number) { return machine[number]; });
  for_each_lane(inside & ~machine.discarded, [&](unsigned lane) {
    Image::Pixel& pixel = first[places[1][lane] * width + places[0][lane]];
    for (unsigned c = 0; c < 4; ++c) pixel[c] = ir::from_bits<float>(channels[c][lane]);
  });
}

/// Gives the lanes the invocations from `first` on, counting through each group in turn.
void number_invocations(Machine& machine, const Groups& groups, std::uint64_t first) {
  // The digits of the invocation's number: its local id, and then its group's.
  const std::uint32_t bases[] = {groups.size[0],  groups.size[1],  groups.size[2],
                                 groups.count[0], groups.count[1], groups.count[2]};
  std::uint32_t digits[6], ids[6][batch_size];
  for (unsigned i = 0; i < 6; first /= bases[i++])
    digits[i] = static_cast<std::uint32_t>(first % bases[i]);
  for (unsigned lane = 0; lane < batch_size;) {
    const unsigned row = std::min(bases[0] - digits[0], batch_size - lane);
    for (unsigned i = 0; i < row; ++i) ids[0][lane + i] = digits[0] + i;
    for (unsigned i = 1; i < 6; ++i) std::fill_n(ids[i] + lane, row, digits[i]);
    lane += row;
    digits[0] = 0;
    for (unsigned i = 1; i < 6 && ++digits[i] == bases[i]; ++i) digits[i] = 0;
  }
  const auto index = [&](unsigned lane, unsigned /*i*/) {
    return (ids[2][lane] * bases[1] + ids[1][lane]) * bases[0] + ids[0][lane];
  };
  set(machine, Builtin::local_id, [&](unsigned lane, unsigned axis) { return ids[axis][lane]; });
  set(machine, Builtin::group_id,
      [&](unsigned lane, unsigned axis) { return ids[3 + axis][lane]; });
  set(machine, Builtin::global_id, [&](unsigned lane, unsigned axis) {
    return ids[3 + axis][lane] * bases[axis] + ids[axis][lane];
  });
  set(machine, Builtin::group_count,
      [&](unsigned /*lane*/, unsigned axis) { return groups.count[axis]; });
  set(machine, Builtin::local_index, index);
  set(machine, Builtin::subgroup_invocation,
      [&](unsigned lane, unsigned i) { return index(lane, i) % eval::subgroup_size; });
  set(machine, Builtin::subgroup_id,
      [&](unsigned lane, unsigned i) { return index(lane, i) / eval::subgroup_size; });
  set(machine, Builtin::subgroup_count, [&](unsigned /*lane*/, unsigned /*i*/) {
    return (bases[0] * bases[1] * bases[2] - 1) / eval::subgroup_size + 1;
  });
}

/// Runs a group's batches in turn, from one barrier to the next.
class GroupRunner {
 public:
  GroupRunner(const Run& run, Groups groups, unsigned members)
      : groups_(groups), members_(members), shared_(shared_words(run.code)) {
    machines_.reserve((members - 1) / batch_size + 1);
    while (machines_.size() * batch_size < members) machines_.emplace_back(run, shared_.data());
  }

  void operator()(std::uint64_t group) {
    std::ranges::fill(shared_, 0U);
    for (std::size_t i = 0; i < machines_.size(); ++i) {
      number_invocations(machines_[i], groups_, group * members_ + i * batch_size);
      machines_[i].start(lanes_of(i), 0);
    }
    do {
      for (Machine& machine : machines_) machine.proceed();
    } while (all_wait());
  }

 private:
  [[nodiscard]] Mask lanes_of(std::size_t batch) const {
    return first_lanes_of_batch(members_ - batch * batch_size);
  }

  [[nodiscard]] bool all_wait() const {
    const auto first = std::ranges::find_if(
        machines_, [](const Machine& machine) { return machine.waiting != nullptr; });
    if (first == machines_.end()) return false;
    for (std::size_t i = 0; i < machines_.size(); ++i) {
      const Machine& machine = machines_[i];
      if (machine.waiting == first->waiting && machine.active == lanes_of(i) &&
          std::ranges::equal(machine.calls, first->calls, {}, &Machine::Call::step,
                             &Machine::Call::step))
        continue;
      const Request& barrier = first->request_of(*first->waiting);
      eval::refuse_barrier(barrier.function->site(barrier.id));
    }
    return true;
  }

  Groups groups_;
  unsigned members_;
  std::vector<std::uint32_t> shared_;
  std::vector<Machine> machines_;
};

}  // namespace

void render_tiles(const Code& code, Image& image, unsigned threads) {
  const auto tiles_over = [](int pixels) {
    return static_cast<std::uint64_t>((pixels + tile_side - 1) / tile_side);
  };
  const std::uint64_t across = tiles_over(image.width());
  const Run run(code);
  share_out(across * tiles_over(image.height()), code, threads, [&] {
    return [&, machine = Machine(run)](std::uint64_t tile) mutable {
      render_tile(machine, image,
                  {static_cast<int>(tile % across) * tile_side,
                   static_cast<int>(tile / across) * tile_side});
    };
  });
}

void run_groups(const Run& run, Groups groups, unsigned threads) {
  const unsigned members = groups.size[0] * groups.size[1] * groups.size[2];
  const std::uint64_t count = std::uint64_t{groups.count[0]} * groups.count[1] * groups.count[2];
  if (run.code.cooperates)
    return share_out(count, run.code, threads, [&] { return GroupRunner(run, groups, members); });
  const std::uint64_t invocations = count * members;
  share_out((invocations + batch_size - 1) / batch_size, run.code, threads, [&] {
    return [&, machine = Machine(run)](std::uint64_t batch) mutable {
      number_invocations(machine, groups, batch * batch_size);
      machine.start(first_lanes_of_batch(invocations - batch * batch_size), 0);
      machine.proceed();
    };
  });
}

}  // namespace shale::cpu
