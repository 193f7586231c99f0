// Subgroups differ in size, so each invocation says which it was in, and the host works from that.
#include <cstring>

#include "common.hpp"
#include "support/executors.hpp"

namespace shale::test {
namespace {

constexpr int group_size = 48;
constexpr int turns = 3;

int value_of(int index) { return index * 7 % 11 - 4; }
/// On some turns only, so that those who skip one are early for the next.
bool takes_part(int index, int turn) { return turn == 0 || (index + turn) % 3 != 0; }

struct Peer {
  int id, value;
};

/// What one invocation could see.
struct View {
  std::vector<Peer> peers;
  Peer own;
  int size;

  template <class Combine>
  [[nodiscard]] int fold(int end, int total, const Combine& combine) const {
    for (const Peer peer : peers) total = peer.id < end ? combine(total, peer.value) : total;
    return total;
  }
  [[nodiscard]] int positives(int end) const {
    return fold(end, 0, [](int count, int value) { return count + (value > 0 ? 1 : 0); });
  }
  /// Nothing is promised where that invocation is absent.
  [[nodiscard]] std::optional<int> from(int id) const {
    const auto found = std::ranges::find(peers, id, &Peer::id);
    return found == peers.end() ? std::nullopt : std::optional(found->value);
  }
  [[nodiscard]] int count() const { return static_cast<int>(peers.size()); }
  [[nodiscard]] int ballot() const {
    unsigned bits = 0;
    for (const Peer peer : peers) bits |= peer.value > 0 && peer.id < 32 ? 1U << peer.id : 0;
    return static_cast<int>(bits);
  }
};

int lesser(int a, int b) { return std::min(a, b); }
int greater(int a, int b) { return std::max(a, b); }
int odd_product(int total, int value) { return value % 2 != 0 ? -total : total; }

struct Exchange {
  const char* code;
  Int (*shade)(const Int& v);
  std::optional<int> (*expect)(const View& s);

  /// Of the scans, WGSL has only sums and products.
  [[nodiscard]] bool is_in(Target target) const {
    return target != Target::wgsl ||
           !testing::Value(code, testing::ContainsRegex("clusive(Min|Max|And|Or)"));
  }
};
#define EXCHANGE(code, ...)                                        \
  {#code, []([[maybe_unused]] const Int& v) { return Int(code); }, \
   [](const View& s) -> std::optional<int> { return __VA_ARGS__; }}

const Exchange exchanges[] = {
    EXCHANGE(subgroupElect(), s.own.id == s.peers[0].id),
    EXCHANGE(subgroupAll(v > -4), s.fold(s.size, 9, lesser) > -4),
    EXCHANGE(subgroupAny(v > 5), s.fold(s.size, -9, greater) > 5),
    EXCHANGE(subgroupAllEqual(IVec2(1, v > 5)),
             (s.fold(s.size, 9, lesser) > 5) == (s.fold(s.size, -9, greater) > 5)),
    EXCHANGE(subgroupBallot(v > 0).x(), s.ballot()),
    EXCHANGE(subgroupInverseBallot(subgroupBallot(v > 0)), s.own.value > 0),
    EXCHANGE(subgroupBallotBitExtract(subgroupBallot(v > 0), 2), s.from(2).value_or(0) > 0),
    EXCHANGE(subgroupBallotBitCount(subgroupBallot(v > 0)), s.positives(s.size)),
    EXCHANGE(subgroupBallotBitCount(UVec4(~0U)), s.size),
    EXCHANGE(subgroupBallotInclusiveBitCount(subgroupBallot(v > 0)), s.positives(s.own.id + 1)),
    EXCHANGE(subgroupBallotExclusiveBitCount(subgroupBallot(v > 0)), s.positives(s.own.id)),
    EXCHANGE(subgroupBallotFindLSB(subgroupBallot(true)), s.peers.front().id),
    EXCHANGE(subgroupBallotFindMSB(subgroupBallot(true)), s.peers.back().id),
    EXCHANGE(subgroupBallotFindMSB(subgroup_lt_mask()), s.own.id - 1),
    EXCHANGE(subgroupBallotFindLSB(subgroup_eq_mask()), s.own.id),
    EXCHANGE(subgroupBallotBitCount(subgroup_gt_mask()), s.size - s.own.id - 1),
    EXCHANGE(subgroupBallotFindLSB(subgroup_ge_mask() & subgroup_le_mask()), s.own.id),
    EXCHANGE(subgroupBroadcastFirst(v), s.peers[0].value),
    EXCHANGE(subgroupBroadcast(Vec2(0, v), 3).y(), s.from(3)),
    EXCHANGE(subgroupShuffle(v, v & 3), s.from(s.own.value & 3)),
    EXCHANGE(subgroupShuffleXor(v, 3), s.from(s.own.id ^ 3)),
    EXCHANGE(subgroupShuffleUp(v, 2), s.own.id < 2 ? s.own.value : s.from(s.own.id - 2)),
    EXCHANGE(subgroupShuffleDown(v, 1),
             s.own.id + 1 == s.size ? s.own.value : s.from(s.own.id + 1)),
    EXCHANGE(subgroupQuadBroadcast(v, 2), s.from(s.own.id / 4 * 4 + 2)),
    EXCHANGE(subgroupQuadSwapHorizontal(v), s.from(s.own.id ^ 1)),
    EXCHANGE(subgroupQuadSwapVertical(v), s.from(s.own.id ^ 2)),
    EXCHANGE(subgroupQuadSwapDiagonal(v), s.from(s.own.id ^ 3)),
    EXCHANGE(subgroupAdd(v), s.fold(s.size, 0, std::plus{})),
    EXCHANGE(subgroupAdd(Vec3(1, v, 2)).x(), s.count()),
    EXCHANGE(subgroupInclusiveAdd(Float(v)), s.fold(s.own.id + 1, 0, std::plus{})),
    EXCHANGE(subgroupExclusiveAdd(UInt(v)), s.fold(s.own.id, 0, std::plus{})),
    EXCHANGE(subgroupExclusiveMul(1 - (v & 1) * 2), s.fold(s.own.id, 1, odd_product)),
    EXCHANGE(subgroupMin(Float(v)), s.fold(s.size, 9, lesser)),
    EXCHANGE(subgroupExclusiveMin(v), s.fold(s.own.id, INT32_MAX, lesser)),
    EXCHANGE(subgroupExclusiveMax(v), s.fold(s.own.id, INT32_MIN, greater)),
    EXCHANGE(subgroupInclusiveMax(UInt(v + 4)), s.fold(s.own.id + 1, -4, greater) + 4),
    EXCHANGE(subgroupExclusiveAnd(v), s.fold(s.own.id, -1, std::bit_and{})),
    EXCHANGE(subgroupInclusiveOr(v), s.fold(s.own.id + 1, 0, std::bit_or{})),
    EXCHANGE(subgroupXor(v), s.fold(s.size, 0, std::bit_xor{})),
    EXCHANGE(subgroupXor(v > 0), s.positives(s.size) % 2),
    EXCHANGE(subgroupAnd(v > 0), s.positives(s.size) == s.count()),
};
#undef EXCHANGE

constexpr std::size_t exchange_count = std::size(exchanges);
struct Report {
  int size, id, subgroup, subgroups;
  int results[turns][exchange_count];
};

Program exchanging_kernel(Target target = Target::spirv_vulkan) {
  const Uniform<Int> turn_count{"turns", turns};
  return compute_shader({group_size, 1, 1}, [&](const Ptr<Int>& reports) {
    const Int index(local_index());
    Ptr<Int> next = reports + index * (sizeof(Report) / 4);
    for (const UInt& id :
         {subgroup_size(), subgroup_invocation_id(), subgroup_id(), subgroup_count()})
      *next++ = Int(id);
    SH_FOR (Int turn = 0, turn < turn_count, ++turn) {
      if (target != Target::wgsl) subgroupBarrier();
      SH_IF (turn == 0 || (index + turn) % 3 != 0) {
        for (std::size_t i = 0; i < exchange_count; ++i) {
          if (exchanges[i].is_in(target)) next[i] = exchanges[i].shade(index * 7 % 11 - 4);
        }
      }
      next += exchange_count;
    }
  });
}

void check_exchanges(Runner* runner, const Program& kernel) {
  std::vector<int> words(group_size * sizeof(Report) / 4);
  run_on(runner, {kernel, group_size}, words);
  std::array<Report, group_size> reports{};
  std::memcpy(reports.data(), words.data(), sizeof reports);
  const auto report = [&](int index) { return reports.at(static_cast<std::size_t>(index)); };
  for (int index = 0; index < group_size; ++index) {
    const Report own = report(index);
    ASSERT_GE(own.size, 4);
    ASSERT_EQ(own.subgroups, (group_size + own.size - 1) / own.size);
    for (int turn = 0; turn < turns; ++turn) {
      View view{{}, {own.id, value_of(index)}, own.size};
      for (int other = 0; other < group_size; ++other) {
        if (report(other).subgroup == own.subgroup && takes_part(other, turn))
          view.peers.push_back({report(other).id, value_of(other)});
      }
      std::ranges::sort(view.peers, {}, &Peer::id);
      for (std::size_t i = 0; i < exchange_count; ++i) {
        if (runner != nullptr && !exchanges[i].is_in(runner->target())) continue;
        const int got = own.results[turn][i];
        ASSERT_EQ(got, takes_part(index, turn) ? exchanges[i].expect(view).value_or(got) : 0)
            << exchanges[i].code << " in invocation " << index << " on turn " << turn;
      }
    }
  }
}

TEST(Subgroups, OnTheInterpreter) {
  check_exchanges(nullptr, exchanging_kernel());
  check_exchanges(nullptr, from_text(to_text(optimize(exchanging_kernel()))));
}

TEST(Subgroups, MakeValidGlsl) {
  EXPECT_EQ(validate(compile(exchanging_kernel(), Target::glsl430)), "");
}

TEST(Subgroups, MeetAgainAfterLoopsAndCalls) {
  const auto count_here = record("count_here", [] { return subgroupAdd(Int(1)); });
  const Program kernel = compute_shader({40, 1, 1}, [&](const Ptr<Int>& out) {
    const Int index(local_index());
    Int total = 0;
    SH_FOR (Int turn = 0, turn < index % 4, ++turn) {
      total += count_here();
    }
    barrier();
    out[index] = total * 100 + count_here();
  });
  std::vector<int> out(40);
  run_both_ways(kernel, 40, out);
  for (int i = 0; i < 40; ++i) {
    const int quarter = i < 32 ? 8 : 2;
    const int quarters[] = {0, 3, 3 + 2, 3 + 2 + 1};
    EXPECT_EQ(out[static_cast<std::size_t>(i)], (quarters[i % 4] * 100 + 4) * quarter) << i;
  }
}

Program quad_shader(Target target = Target::spirv_vulkan) {
  return fragment_shader([&] {
    const Float n = floor(frag_coord().x()) + 10 * floor(frag_coord().y());
    return Vec4(subgroupQuadSwapHorizontal(n), subgroupQuadSwapVertical(n),
                subgroupQuadSwapDiagonal(n),
                target == Target::wgsl ? Float(0) : Float(helper_invocation()));
  });
}

/// Three pixels wide, so that one quad needs helpers.
void expect_swapped(const Image& picture) {
  EXPECT_THAT(picture.at(0, 0), testing::ElementsAre(1, 10, 11, 0));
  EXPECT_THAT(picture.at(2, 1), testing::ElementsAre(13, 2, 3, 0));
}

TEST(Subgroups, QuadsOnTheInterpreter) { expect_swapped(render_both_ways(quad_shader(), 3, 2)); }

/// HLSL lacks some of these operations, so test/cross has its share.
bool has_subgroups(const Runner& runner) {
  return (is_vulkan(runner.target()) && !is_hlsl(runner)) || runner.target() == Target::wgsl;
}

SHALE_ON_RUNNERS_WHERE(SubgroupsOnDrivers, has_subgroups);

TEST_P(SubgroupsOnDrivers, GiveWhatTheirMembersImply) {
  check_exchanges(&runner(), exchanging_kernel(target()));
}

TEST_P(SubgroupsOnDrivers, SwapAcrossQuads) {
  expect_swapped(runner().draw({quad_shader(target()), 3, 2}).colours[0]);
}

}  // namespace
}  // namespace shale::test
