#include "random/script.hpp"

#include <optional>
#include <span>

struct Item {
  shale::Float life;
  shale::Vec3 at;
};
SH_STRUCT(Item, life, at);

namespace shale::test {
namespace {

using Row = Array<Float, 3>;

const Node& child(const Node& node, std::size_t index) {
  static const std::vector<Node> leaves = [] {
    std::vector<Node> all(64);
    for (std::uint32_t i = 0; i < all.size(); ++i) all[i] = {0, i * 2654435761U >> 7};
    return all;
  }();
  return index < node.children.size() ? node.children[index]
                                      : leaves[(node.detail / 7 + index * 13) % leaves.size()];
}

const Uniform<Row>& table() {
  static const Uniform<Row> uniform{"table", Row{4, -2, 7}};
  return uniform;
}

/// Leaves the program. On the host there is none, and an exception takes its place.
struct Returned {};

/// A function that any part of a script may call, so that it has several callers.
struct Helper {
  const Node* node;
  std::optional<Program> recorded{};
};

/// Some are reserved, some are not identifiers, and they repeat.
const char* name_from(std::uint32_t choice) {
  static constexpr const char* names[] = {"shade", "shade", "main", "mix",
                                          "table", "gl_x",  "2 b",  "t0",
                                          "float", "a__b",  "i",    "\xC3\xA9\n*/"};
  return names[choice % std::size(names)];
}

class Player {
 public:
  Player(Dialect dialect, bool* is_exact, const Float& x, const Vec3& v, const Int& n)
      : dialect_(dialect),
        is_exact_(is_exact),
        f_{x, v.y(), 1},
        v_{v, Vec3(0, 1, 2)},
        n_{n, 1},
        rows_{Row{x, 2, v.z()}, Row()} {}

  void block(std::span<const Node> nodes) {
    for (const Node& node : nodes) statement(node);
  }

  Results results() {
    return {Vec3(f_[0], f_[1], f_[2]),
            v_[0],
            v_[1],
            Vec3(n_[0], n_[1], b_),
            Vec3(rows_[0][n_[1]], rows_[1][n_[0]], rows_[1][1]),
            Vec2(items_[n_[1]].life + items_[0].at.y(), grid_[n_[0]][n_[1]])};
  }

  /// Plays a program's body, which gives `result(*this)` wherever it ends.
  template <class Result>
  auto play(std::span<const Node> body, const Result& result) {
    leave_ = [this, result] { SH_RETURN(result(*this)); };
    try {
      block(body);
    } catch (const Returned&) {
      return result(*this);
    }
    return result(*this);
  }

  std::vector<Ptr<Float>> pointers;
  bool may_discard = false;
  /// Null in the helper itself.
  Helper* helper = nullptr;

 private:
  [[nodiscard]] bool is_wild() const { return dialect_.flavour == Flavour::wild; }
  static int small(const Node& node) { return static_cast<int>(node.detail / 16 % 7) - 2; }
  static int lane(const Node& node, unsigned which = 0) {
    return static_cast<int>((node.detail >> (8 + 4 * which)) % 3);
  }
  static std::size_t side(const Node& node, unsigned which = 0) {
    return node.detail >> (20 + which) & 1U;
  }
  static std::span<const Node> rest(const Node& node, std::size_t first) {
    return std::span(node.children).subspan(std::min(first, node.children.size()));
  }

  Float checked(const Float& x) {
    if (is_exact_ != nullptr && !(std::abs(x.value()) < 20000)) *is_exact_ = false;
    return x;
  }

  // Operands are named first, so that every compiler records them in the same order.
  Float real(const Node& node) {
    if (node.children.empty()) {
      switch (node.detail % 8) {
        case 0: return is_wild() ? Float(small(node) * 0.5) : Float(small(node));
        case 1: return v_[side(node)][lane(node)];
        case 2: return rows_[side(node)][lane(node)];
        case 3: return table()[lane(node)];
        default: return f_[lane(node)];
      }
    }
    const Node& first = node.children[0];
    switch (node.kind % 24) {
      case 0: return Float(whole(first) % 100);
      case 1: return rows_[side(node)][whole(first)];
      case 2: return table()[whole(first)];
      case 3: return v_[side(node)][whole(first)];
      case 4: return items_[whole(first)].life;
      case 5: return vector(first)[lane(node)];
      case 6: return grid_[whole(first)][lane(node)];
      case 7:
        return pointers.empty() ? Float(truth(first)) : Float(pointers[side(node)][whole(first)]);
      case 8: return checked(dot(clamp(vector(first), -9, 9), Vec3(1, -2, small(node))));
      case 9: return built_in(node, real(first), [&] { return real(child(node, 1)); });
      case 10: return look_up(node.kind / 24, dialect_.look_ups, vector(first))[lane(node)];
      default: return checked(arithmetic(node, real(first), [&] { return real(child(node, 1)); }));
    }
  }

  template <class T, class Second>
  T arithmetic(const Node& node, const T& a, const Second& second) {
    const unsigned choice = node.kind / 24 % (is_wild() ? 20 : 13);
    if (choice == 0) return -a;
    if (choice == 1) return abs(a);
    if (choice == 2) return side(node) != 0 ? clamp(a, 0, 1) : min(max(a, 0), 1);
    if (choice == 3) return side(node) != 0 ? floor(a / 2) : a * small(node);
    const T b = second();
    switch (choice) {
      case 4:
      case 5: return a + b;
      case 6: return a - b;
      case 7: return clamp(a, -9, 9) * clamp(b, -9, 9);
      case 8: return min(a, b);
      case 9: return max(a, b);
      case 10: return select(truth(child(node, 2)), a, b);
      case 11: return select(a < b, b, a * 2);
      case 12: return a * 3 + b;
      case 13:
      case 14: return a * b;
      case 15: return a / abs(b);  // the sign of a zero is not kept
      case 16: return 1 / sqrt(abs(a)) + b;
      case 17: return cos(-a) * fract(b);
      case 18: return mix(a, b, real(child(node, 2)));
      default: return a * b + a;
    }
  }

  template <class T, class Second>
  T built_in(const Node& node, const T& a, const Second& second) {
    // The targets that have every look-up are those that have integers.
    if (dialect_.look_ups == LookUps::all && node.detail / 1024 % 3 == 0)
      return bit_function(node.kind / 24, a, second());
    if (is_wild() && side(node) != 0) return plain_function(node.kind / 24, a);
    return stepped_function(node.kind / 24, a, second());
  }

  Vec3 vector(const Node& node) {
    if (node.children.empty())
      return node.detail % 5 == 0 ? Vec3(small(node), 1, 0) : v_[side(node)];
    const Node& first = node.children[0];
    switch (node.kind % 24) {
      case 0: return vector(first).yzx();
      case 1: return -vector(first).zyx();
      case 2: return vector(first).xxz();
      case 3: return Vec3(real(first));
      case 4:
      case 5: {
        const Float x = real(first);
        const Float y = real(child(node, 1));
        return {x, y, real(child(node, 2))};
      }
      case 6: {
        const Vec3 a = vector(first);
        return {a.zx(), real(child(node, 1))};
      }
      case 7: {
        const Vec3 a = vector(first);
        const Vec3 b = vector(child(node, 1));
        return {a.x() + b.y(), b.x() + a.z(),
                side(node) != 0 ? Float(a.y() + 1) : Float(a.y() * 2)};
      }
      case 8: return items_[whole(first)].at;
      case 9:
        return Mat3(clamp(vector(first), -9, 9), Vec3(0, 1, 0), Vec3(2, 0, 1)) *
               clamp(v_[side(node)], -9, 9);
      case 10:
      case 11: return call(node);
      case 12: return built_in(node, vector(first), [&] { return vector(child(node, 1)); });
      case 13: return look_up(node.kind / 24, dialect_.look_ups, vector(first));
      default: return arithmetic(node, vector(first), [&] { return vector(child(node, 1)); });
    }
  }

  Int whole(const Node& node) {
    if (node.children.empty()) {
      if (node.detail % 4 == 0) return small(node);
      return node.detail % 4 == 1 || counters_.empty()
                 ? n_[side(node)]
                 : *counters_[node.detail / 64 % counters_.size()];
    }
    if (node.kind % 12 == 0) return Int(clamp(real(node.children[0]), -50, 50) / 2);
    const Int a = whole(node.children[0]);
    switch (node.kind % 12) {
      case 1: return -a;
      case 2: return a % 3;
      case 3: return a / (side(node) != 0 ? 2 : -3);
      case 4: return clamp(a, 0, 2);
      case 5: return a + small(node);
      case 6: return is_wild() ? Int((UInt(a) * 0x9E37'79B9U >> 29) & 5) : Int(abs(a));
      default: break;
    }
    const Int b = whole(child(node, 1));
    switch (node.kind % 12) {
      case 7: return (a + b) % 1000;
      case 8: return clamp(a, -9, 9) * clamp(b, -9, 9);
      case 9: return min(a, b);
      case 10: return a % (abs(b) + 1);
      default: return select(truth(child(node, 2)), a, b);
    }
  }

  Boolean truth(const Node& node) {
    if (node.children.empty())
      return node.detail % 8 == 0  ? Boolean(side(node) != 0)
             : node.detail % 8 < 3 ? b_
                                   : f_[lane(node)] > small(node);
    const Node& first = node.children[0];
    const auto compare = [&](const auto& a, const auto& b) -> Boolean {
      const auto by = [&](unsigned how) {
        return how == 0 ? a < b : how == 1 ? a >= b : how == 2 ? a == b : how == 3 ? a != b : a > b;
      };
      const Boolean once = by(node.detail % 5);
      // Two comparisons of one pair may be the same value, or opposites.
      return node.kind / 8 % 3 != 0 ? once : once == by(node.detail / 5 % 5);
    };
    switch (node.kind % 8) {
      case 0: return !truth(first);
      case 1: {
        const Boolean a = truth(first);
        return side(node) != 0 ? a && truth(child(node, 1)) : a || truth(child(node, 1));
      }
      case 2: return side(node) != 0 ? any(vector(first) > 1) : all(vector(first) != v_[0]);
      case 3:
      case 4: {
        const Int a = whole(first);
        return compare(a, whole(child(node, 1)));
      }
      default: {
        const Float a = real(first);
        return compare(a, real(child(node, 1)));
      }
    }
  }

  using Outcome = std::tuple<Vec3, Float, Row, Int, Boolean, Mat2>;

  /// The player for the body of a call.
  Player callee(const Node& node, const Float& x, const Vec3& v, const Int& n,
                const Row& row) const {
    Player player(dialect_, is_exact_, x, v, n);
    player.may_discard = may_discard;
    player.helper = helper != nullptr && &node == helper->node ? nullptr : helper;
    if (side(node, 1) != 0) player.rows_[1] = row;
    if (side(node, 2) != 0) {
      SH_NAME(x);
      player.v_[0] = name_value(player.v_[0], name_from(node.kind));
    }
    return player;
  }

  [[nodiscard]] Outcome outcome() const {
    return {v_[0] + f_[0], f_[1], rows_[1], n_[0], b_, Mat2(v_[1].xy(), Vec2(f_[2], 1))};
  }

  template <class Body>
  Program recorded(const Node& node, const Body& body) {
    const bool is_helper = helper != nullptr && &node == helper->node;
    if (is_helper && helper->recorded) return *helper->recorded;
    Program program =
        node.kind / 24 % 4 == 0 ? record(body) : record(name_from(node.kind / 96), body);
    if (node.kind / 24 % 5 == 0) program = optimize(program);
    if (is_helper) helper->recorded = program;
    return program;
  }

  /// Gives a way to call the function that has a node's later children for its body.
  std::function<Outcome(const Float&, const Vec3&, const Int&, const Row&)> function(
      const Node& node) {
    const auto body = [this, &node](const Float& x, const Vec3& v, const Int& n, const Row& row) {
      return callee(node, x, v, n, row).play(rest(node, 1), std::mem_fn(&Player::outcome));
    };
    if (is_exact_ != nullptr) return body;
    if (pointers.empty())
      return [program = recorded(node, body)](const auto&... all) {
        return program.call<Outcome>(all...);
      };
    using Moved = std::tuple<Vec3, Ptr<Float>, Float>;
    const Program program =
        recorded(node, [&](const Float& x, const Vec3& v, const Int& n, const Row& row,
                           const Ptr<Float>& p, const Ptr<Float>& q) {
          Player player = callee(node, x, v, n, row);
          player.pointers = {p, q};
          return player.play(rest(node, 1), [](const Player& all) {
            return Moved{all.v_[0], all.pointers[0], all.f_[1]};
          });
        });
    return [this, program](const Float& x, const Vec3& v, const Int& n, const Row& row) {
      const auto [vector, pointer, real] =
          program.call<Moved>(x, v, n, row, pointers[0], pointers[1]);
      pointers[0] = pointers[1];
      pointers[1] = pointer;
      return Outcome{vector, real, row, n, b_, Mat2(1)};
    };
  }

  /// Reads only some of the results, and of their lanes.
  static Vec3 pick(std::uint32_t choice, const Outcome& outcome) {
    const auto& [v, x, row, n, b, m] = outcome;
    switch (choice % 8) {
      case 0: return v.zzx();
      case 1: return {x, row[n], v.y()};
      case 2: return select(b, v, Vec3(row[1]));
      case 3: return {m[1], Float(n)};
      case 4: return {1, 2, 3};
      default: return v;
    }
  }

  Vec3 call(const Node& node) {
    const Vec3 argument = vector(node.children[0]);
    const auto run = function(helper != nullptr && node.detail % 4 == 0 ? *helper->node : node);
    const auto once = [&](std::uint32_t choice) {
      const Row& row = choice / 8 % 3 == 0 ? static_cast<const Row&>(table()) : rows_[0];
      switch (choice / 24 % 5) {
        case 0: return pick(choice, run(2, Vec3(1, 0, -1), 1, Row{3, 1, 2}));
        case 1: return pick(choice, run(2, Vec3(argument.xy(), 4), n_[0], row));
        case 2: return pick(choice, run(table()[1], Vec3(table()[0]), 2, table()));
        default: return pick(choice, run(f_[0], argument, n_[0], row));
      }
    };
    const Vec3 first = once(node.detail >> 2);
    return side(node, 3) != 0 ? first
                              : Vec3(first - once(node.detail >> (side(node, 4) != 0 ? 2 : 9)));
  }

  void choose(const Node& node) {
    const Int selector = whole(child(node, 0));
    const auto arm = [&](std::size_t number) {
      block(rest(node, 1 + number).first(std::min<std::size_t>(rest(node, 1 + number).size(), 1)));
      f_[lane(node, 1)] += static_cast<int>(number);
      if (node.kind / 256 % 8 == number) jump(node);
    };
    const auto cases = [&] {
      if (node.detail % 3 == 0) {
        SH_DEFAULT arm(3);
      }
      SH_CASE (1) arm(0);
      SH_CASE (0, 3) arm(1);
      if (side(node, 1) != 0) {
        SH_CASE (2, 4, 5, 6, 7) arm(2);
      }
      if (node.detail % 3 == 1) {
        SH_DEFAULT arm(3);
      }
    };
    if (side(node) != 0) {
      SH_SWITCH (UInt(abs(selector))) cases();
      return;
    }
    SH_SWITCH (selector) {
      cases();
      SH_CASE (-1) arm(4);
    }
  }

  void jump(const Node& node) {
    const unsigned how = node.detail % 5;
    if (how != 0 && !counters_.empty()) {
      how < 3 ? SH_CONTINUE : SH_BREAK;
    } else if (how > 1 || !leave_) {
      f_[2] += 1;
    } else if (is_exact_ != nullptr) {
      SH_IF (true) throw Returned{};  // but not while a jump masks everything
    } else if (!may_discard || side(node, 4) == 0) {
      leave_();
    } else if (side(node, 5) == 0) {
      discard();
    } else {
      record("drop", [] { discard(); })();  // a call that matters only for its effect
    }
  }

  void loop(const Node& node) {
    const auto turn = [&](const Int& counter) {
      counters_.push_back(&counter);
      const std::unique_ptr<Player, void (*)(Player*)> leave(
          this, [](Player* player) { player->counters_.pop_back(); });
      block(rest(node, 0));
    };
    const int count = static_cast<int>(node.detail / 8 % (counters_.empty() ? 5 : 3));
    Int i = 0;
    switch (node.detail % 6) {
      case 5:
        SH_WHILE (true) {
          SH_IF (++i <= count) turn(i), SH_CONTINUE;
          SH_BREAK;
        }
        break;
      case 0:
        SH_FOR (i = count, i >= 0, --i) turn(i);
        break;
      case 1:
        SH_DO_WHILE (i < count) turn(++i);
        break;
      case 2:
        SH_WHILE (i < (is_wild() ? min(n_[0], 4) : Int(count)) && f_[0] < 9) turn(++i);
        break;
      default: SH_FOR (i = 0, i < count, ++i) turn(i);
    }
    if (side(node, 3) != 0) n_[1] = i;
  }

  /// The guard may or may not keep the index inside, and says nothing of what follows it.
  void guarded_access(const Node& node) {
    const Int i = whole(child(node, 0));
    Row& row = rows_[side(node)];
    const int low = lane(node) - 1;
    const int end = lane(node, 1) + 2;
    SH_IF (is_wild() && side(node, 3) != 0 ? UInt(i) < end : i >= low && i < end) {
      row[i] += 1;
    } else {
      f_[1] = row[i];
    }
    f_[2] = row[i];
  }

  void copy_row(const Node& node) {
    Row& to = rows_[side(node)];
    const Row& from = side(node, 1) != 0 ? static_cast<const Row&>(table()) : rows_[1 - side(node)];
    switch (node.detail % 7) {
      case 0: to = from; break;
      case 1: to = Row{from[0], from[1], side(node, 2) != 0 ? from[2] : from[2] + 1}; break;
      case 2:
        SH_FOR (Int i = 0, i < 2 + static_cast<int>(side(node, 2)), ++i) to[i] = from[i];
        break;
      case 3: to = grid_[whole(child(node, 0))]; break;
      case 4: grid_[whole(child(node, 0))] = from; break;
      case 5: to = Row{1, small(node), 5}; break;
      default: to = Row();
    }
  }

  void move_pointer(const Node& node) {
    Ptr<Float>& p = pointers[side(node)];
    const Int n = whole(child(node, 0));
    switch (node.detail % 8) {
      case 0: std::swap(pointers[0], pointers[1]); break;
      case 1: p = select(n > 0, p + 1, pointers[1 - side(node)]); break;
      case 2: p = pointer_to<Float>(address_of(p) + 4 * (n % 2)); break;
      case 3: pointer_to<Vec3>(address_of(p) + 8)[n].zx() = v_[0].xy(); break;
      case 4: n_[1] = Int(p.size()) + (p + n - p); break;
      default: p[n] = real(child(node, 1));
    }
  }

  void statement(const Node& node) {
    const Node& first = child(node, 0);
    Vec3& v = v_[side(node)];
    const unsigned choice = node.kind / 7 % (pointers.empty() ? 30 : 38);
    if (choice >= 30) return move_pointer(node);
    if (choice >= 26) return copy_row(node);
    if (choice >= 21) return counters_.size() < 3 ? loop(node) : jump(node);
    if (choice == 20) return choose(node);
    if (choice >= 16) {
      SH_IF (truth(first)) {
        block(rest(node, 1).first(std::min(rest(node, 1).size(), 1 + side(node))));
        if (choice == 16 || choice == 17) jump(node);
      } else {
        block(rest(node, 2 + side(node)));
        if (choice == 18) jump(node);
      }
      return;
    }
    switch (choice) {
      case 0:
      case 1: f_[lane(node)] = real(first); break;
      case 2: f_[lane(node)] += real(first); break;
      case 3: v = name_value(vector(first), name_from(node.detail)); break;
      case 4: v = node.children.empty() || side(node, 5) != 0 ? vector(first) : call(node); break;
      case 5: v[lane(node)] = real(first); break;
      case 6: v.zx() = vector(first).xy(); break;
      case 7: v.zyx().xy() += real(first); break;
      case 8: v[whole(child(node, 1))] = real(first); break;
      case 9: n_[side(node)] = whole(first); break;
      case 10: b_ = truth(first); break;
      case 11:
        side(node) != 0 ? std::swap(f_[0], f_[1])
                        : std::swap(rows_[0][n_[0]], rows_[1][lane(node)]);
        break;
      case 12:
        side(node, 2) != 0 ? guarded_access(node)
                           : void(rows_[side(node)][whole(child(node, 1))] = real(first));
        break;
      case 13: items_[whole(child(node, 1))].at.yz() = vector(first).xy(); break;
      case 14: items_[whole(child(node, 1))] = Item{real(first), v}; break;
      default: side(node) != 0 ? jump(node) : void(grid_[whole(first)][n_[1]] = f_[0]);
    }
    checked(v.x() + f_[lane(node)]);
  }

  Dialect dialect_;
  /// Null while recording.
  bool* is_exact_;
  /// Not set in a kernel, which writes its results at its end.
  std::function<void()> leave_;
  Float f_[3];
  Vec3 v_[2];
  Int n_[2];
  Boolean b_;
  Row rows_[2];
  Array<Row, 2> grid_;
  Array<Item, 2> items_;
  std::vector<const Int*> counters_;
};

Results play(const Script& script, bool* is_exact, const Float& x, const Vec3& v, const Int& n) {
  Helper helper{&child(script.body, 0)};
  Player player(script.dialect, is_exact, x, v, n);
  player.helper = &helper;
  return player.play(script.body.children, std::mem_fn(&Player::results));
}

}  // namespace

Program record_script(const Script& script) {
  table();
  return record(
      [&](const Float& x, const Vec3& v, const Int& n) { return play(script, nullptr, x, v, n); });
}

Vec4 weighed(const Results& results) {
  const auto& [a, b, c, d, e, f] = results;
  return {a + 2 * b - 3 * c + 5 * d - 7 * e, f.x() + 3 * f.y()};
}

Vec4 play_in_fragment(const Script& script, const Float& x, const Vec3& v, const Int& n) {
  table();
  Player player(script.dialect, nullptr, x, v, n);
  Helper helper{&child(script.body, 0)};
  player.helper = &helper;
  player.may_discard = true;
  return player.play(script.body.children, [](Player& all) { return weighed(all.results()); });
}

std::vector<double> run_on_host(const Script& script, const std::vector<double>& in,
                                bool& is_exact) {
  std::vector<double> numbers;
  const auto add = [&](const auto& vector) {
    for (const float number : vector.value()) numbers.push_back(number);
  };
  std::apply([&](const auto&... result) { (add(result), ...); },
             play(script, &is_exact, in[0], Vec3(in[1], in[2], in[3]), Int(in[4])));
  return numbers;
}

Program record_kernel(const Script& script) {
  table();
  return compute_shader(
      {1, 1, 1}, [&](const Ptr<Float>& a, const Ptr<Float>& b, Ptr<Float> out, const Int& n) {
        Player player(script.dialect, nullptr, a[0], *pointer_to<Vec3>(address_of(b)), n);
        Helper helper{&child(script.body, 0)};
        player.helper = &helper;
        player.pointers = {a, b + 1};
        player.block(script.body.children);
        const auto store = [&]<int N>(const Vec<float, N>& vector) {
          for (int i = 0; i < N; ++i) *out++ = vector[i];
        };
        std::apply([&](const auto&... result) { (store(result), ...); }, player.results());
      });
}

}  // namespace shale::test
