// The passes that look at a vertex and a fragment shader together: varying-elimination and
// varying-packing. Varying n is the vertex shader's output n + 1 and the fragment shader's input n.
#include <numeric>
#include <unordered_set>

#include "compile/unit.hpp"
#include "lower/term.hpp"

namespace shale::detail {
namespace {

using namespace ir;

void check_match(const Function& vertex, const Function& fragment) {
  const std::vector<Port> given(vertex.outputs.begin() + 1, vertex.outputs.end());
  for (std::size_t i = 0; i < fragment.inputs.size(); ++i) {
    if (i < given.size() && given[i].type == fragment.inputs[i].type) continue;
    throw Error(
        concat("the stages do not match: the fragment shader's input ", i, " is ",
               describe(fragment.inputs[i]), ", but the vertex shader gives ",
               i < given.size() ? describe(given[i]) : "nothing",
               " for it.\n  The vertex shader's outputs, after the position: ", describe(given),
               "\n  The fragment shader's inputs: ", describe(fragment.inputs)));
  }
}

/// Varyings are matched by position, which may not be what their names suggest.
void warn_if_crossed(const Function& vertex, const Function& fragment) {
  std::unordered_set<std::string_view> names;
  for (const Port& port : vertex.outputs) names.insert(port.name);
  for (std::size_t i = 0; i < fragment.inputs.size(); ++i) {
    const std::string& taken = fragment.inputs[i].name;
    const std::string& given = vertex.outputs[i + 1].name;
    if (taken.empty() || given == taken || !names.contains(taken)) continue;
    return warn(
        latest_site,
        concat("the fragment shader's input ", in_quotes(taken),
               " is fed by the vertex shader's output ", in_quotes(given),
               ", not by its namesake. Varyings are matched in order; see reorder_inputs."));
  }
}

class Linker {
 public:
  Linker(Unit& vertex, Unit& fragment)
      : first_(vertex),
        second_(fragment),
        vertex_(vertex.module.main()),
        fragment_(fragment.module.main()) {
    check_match(vertex_, fragment_);
    warn_if_crossed(vertex_, fragment_);
    origins_.resize(vertex_.outputs.size() - 1);
    std::iota(origins_.begin(), origins_.end(), 0);
    for (std::size_t i = 0; i < origins_.size(); ++i) {
      Port& given = vertex_.outputs[i + 1];
      if (i == fragment_.inputs.size()) fragment_.inputs.push_back(given);
      Port& taken = fragment_.inputs[i];
      if (given.name.empty()) given.name = taken.name;
      given.flat |= taken.flat;
      given.interpolation = combined(given.interpolation, taken.interpolation);
      taken = given;
    }
  }

  void eliminate(std::string_view name) {
    first_.runner.context.pass_name = name;
    first_.runner.settle(first_.module);
    second_.runner.after(name, second_.module, forward_constants());
    second_.runner.settle(second_.module);
    const std::vector<LaneMask> read = lanes_read();
    std::vector<Slot> slots;
    for (std::uint32_t i = 0; i < read.size(); ++i) {
      if (read[i] != 0) slots.push_back({i, {}});
    }
    if (slots.size() < read.size()) rearrange(slots, name);
  }

  void pack(std::string_view name, std::size_t room) {
    first_.runner.context.pass_name = name;
    const auto is_plain = [](const Port& port) {
      return !port.flat && port.type.scalar == ScalarType::f32 &&
             port.interpolation == resource::Interpolation{};
    };
    if (!std::ranges::all_of(fragment_.inputs, is_plain)) return;
    const std::vector<LaneMask> read = lanes_read();
    std::vector<std::vector<Lane>> pieces;
    for (std::uint32_t i = 0; i < read.size(); ++i) {
      const Swizzle lanes = Swizzle::of(read[i]);
      for (unsigned c = 0; c < fragment_.inputs[i].type.columns; ++c) {
        std::vector<Lane>& piece = pieces.emplace_back();
        for (unsigned k = 0; k < lanes.size(); ++k) piece.push_back({i, c, lanes[k]});
      }
    }
    std::ranges::sort(pieces, [](const auto& a, const auto& b) {
      return a.size() != b.size() ? a.size() > b.size() : a < b;
    });
    std::vector<Slot> slots;
    for (const std::vector<Lane>& piece : pieces) {
      if (slots.size() > room) return;  // the emitter says that they do not fit
      const auto with_room = [&](std::size_t lanes) {
        return std::ranges::find_if(
            slots, [&](const Slot& slot) { return slot.lanes.size() + lanes <= 4; });
      };
      // A vector is split only once the slots have run out.
      const std::size_t together =
          with_room(piece.size()) == slots.end() && slots.size() >= room ? 1 : piece.size();
      for (auto lane = piece.begin(); lane != piece.end();
           lane += static_cast<std::ptrdiff_t>(together)) {
        if (with_room(together) == slots.end()) slots.emplace_back();
        std::copy_n(lane, together, std::back_inserter(with_room(together)->lanes));
      }
    }
    if (slots.size() < pieces.size()) rearrange(slots, name);
  }

  [[nodiscard]] const std::vector<int>& origins() const { return origins_; }

 private:
  struct Lane {
    std::uint32_t varying;
    unsigned column, row;
    auto operator<=>(const Lane&) const = default;
  };
  /// A new varying: a whole old one, or some lanes of several.
  struct Slot {
    std::uint32_t whole = 0;
    std::vector<Lane> lanes;
  };

  std::vector<LaneMask> lanes_read() {
    std::vector<LaneMask> read(fragment_.inputs.size());
    fragment_.for_each_use([&](Operand operand) {
      if (fragment_.op_of(operand) == Op::input)
        read[fragment_[operand.value].index] |= operand.swizzle.mask();
    });
    return read;
  }

  bool forward_constants() {
    std::vector<Operand> constants(fragment_.inputs.size());
    std::vector<bool> varies(constants.size());
    vertex_.for_each_instruction([&](ValueId id) {
      if (vertex_[id].op != Op::output || vertex_[id].index == 0) return;
      const std::uint32_t varying = vertex_[id].index - 1;
      const Operand value = vertex_.operand(id, 0);
      const Operand constant =
          vertex_.is_constant(value) ? fragment_.constant(vertex_.constant_of(value)) : Operand{};
      if (!constant.exists() || (constants[varying].exists() && constants[varying] != constant))
        varies[varying] = true;
      constants[varying] = varies[varying] ? Operand{} : constant;
    });
    lower::replace_inputs(fragment_, constants);
    return std::ranges::any_of(constants, &Operand::exists);
  }

  void rearrange(const std::vector<Slot>& slots, std::string_view name) {
    std::vector<Port> ports;
    std::vector<int> origins;
    for (const Slot& slot : slots) {
      const bool is_whole = slot.lanes.empty();
      ports.push_back(is_whole ? fragment_.inputs[slot.whole]
                               : Port{"", vector_type(ScalarType::f32, size_of(slot.lanes))});
      origins.push_back(is_whole ? origins_[slot.whole] : -1);
    }
    first_.runner.context.note(vertex_, vertex_.entry(), origins_.size(), " varyings become ",
                               slots.size());
    origins_ = origins;
    rewrite_writes(slots);
    vertex_.outputs.resize(1);
    vertex_.outputs.insert(vertex_.outputs.end(), ports.begin(), ports.end());
    rewrite_reads(slots, ports);
    first_.runner.after(name, first_.module);
    second_.runner.after(name, second_.module);
  }

  void rewrite_writes(const std::vector<Slot>& slots) {
    Builder builder(vertex_);
    std::vector<Operand> values(fragment_.inputs.size());
    for (const BlockId block : vertex_.blocks()) {
      if (!vertex_[block].returns()) continue;
      for (const ValueId id : vertex_.instructions(block)) {
        if (vertex_[id].op != Op::output || vertex_[id].index == 0) continue;
        values[vertex_[id].index - 1] = vertex_.operand(id, 0);
        builder.location = vertex_.location(id);
        vertex_.remove(id);
      }
      builder.move_to_end(block);
      for (std::uint32_t i = 0; i < slots.size(); ++i) {
        std::vector<Operand> lanes;
        for (const Lane& lane : slots[i].lanes)
          lanes.push_back(builder.column(values[lane.varying], lane.column).lane(lane.row));
        builder.emit({Op::output, no_type, i + 1},
                     {lanes.empty() ? values[slots[i].whole] : builder.vector(lanes)});
      }
    }
  }

  void rewrite_reads(const std::vector<Slot>& slots, const std::vector<Port>& ports) {
    // Each old input is first made a copy, so that the new inputs are not taken for old ones.
    Builder builder(fragment_);
    lower::move_to_start(builder);
    const std::vector<Port> old_ports = std::exchange(fragment_.inputs, ports);
    std::vector<Operand> stand_ins;
    stand_ins.reserve(old_ports.size());
    for (const Port& port : old_ports)
      stand_ins.push_back(builder.copy(fragment_.constant(port.type, 0)));
    lower::replace_inputs(fragment_, stand_ins);

    std::vector<std::vector<Operand>> components(old_ports.size());
    for (std::uint32_t i = 0; i < slots.size(); ++i) {
      if (slots[i].lanes.empty())
        fragment_.replace(stand_ins[slots[i].whole].value, fragment_.input(i));
      for (unsigned k = 0; k < slots[i].lanes.size(); ++k) {
        const Lane& lane = slots[i].lanes[k];
        const Type type = old_ports[lane.varying].type;
        components[lane.varying].resize(type.components(), fragment_.constant(float_type, 0));
        components[lane.varying][lane.column * type.rows + lane.row] = fragment_.input(i).lane(k);
      }
    }
    for (std::size_t i = 0; i < old_ports.size(); ++i) {
      if (components[i].empty()) continue;
      const Type type = old_ports[i].type;
      builder.move_before(stand_ins[i].value);
      Operand columns[4];
      for (std::size_t c = 0; c < type.columns; ++c)
        columns[c] = builder.vector(Operands(components[i]).subspan(c * type.rows, type.rows));
      fragment_.replace(stand_ins[i].value, builder.from_columns({columns, type.columns}));
    }
  }

  Unit& first_;
  Unit& second_;
  Function& vertex_;
  Function& fragment_;
  std::vector<int> origins_;
};

}  // namespace

void link_varyings(Unit& vertex, Unit& fragment, const target::Capabilities& has) {
  static const opt::Pass& elimination = opt::pass_named("varying-elimination");
  static const opt::Pass& packing = opt::pass_named("varying-packing");
  Linker linker(vertex, fragment);
  if (vertex.runner.is_enabled(elimination)) linker.eliminate(elimination.name);
  if (vertex.runner.is_enabled(packing) && has.varying_slots > 0)
    linker.pack(packing.name, has.varying_slots);
  vertex.varying_origins = fragment.varying_origins = linker.origins();
}

}  // namespace shale::detail
