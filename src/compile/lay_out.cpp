// Gives names, locations, bindings and offsets to the interface of lowered stages.
#include <map>
#include <set>

#include "compile/memory_entries.hpp"
#include "compile/slots.hpp"
#include "compile/texture_entries.hpp"
#include "compile/unit.hpp"
#include "target/names.hpp"

namespace shale::detail {
namespace {

using namespace ir;
using target::LooseUniforms;

std::string buffer_name(const Port& port, std::size_t index) {
  return port.name.empty() ? concat("buffer", index) : port.name;
}

template <class Data>
void merge_by_serial(std::vector<std::shared_ptr<Data>>& all) {
  std::ranges::sort(all, {}, &Data::serial);
  all.erase(std::unique(all.begin(), all.end()), all.end());
}

using Globals = std::vector<std::shared_ptr<Global>>;

bool is_among(const Globals& as_declared, const Global& global) {
  return std::ranges::binary_search(as_declared, global.serial, {}, &Global::serial);
}

class Planner {
 public:
  Planner(std::span<Unit* const> units, const target::Capabilities& has, const Options& options)
      : units_(units), has_(has), options_(options), namer_(has.language) {}

  void run() {
    check_placements();
    // Varyings are named first, since stages that are compiled apart must agree on them.
    for (Unit* unit : units_) place_ports(*unit);
    place_uniforms();
    place_bindings();
  }

 private:
  void check_placements() const {
    if (options_.placements.empty()) return;
    using Kind = Placement::Kind;
    std::map<Kind, std::set<std::string>> names_by_kind;
    const auto add = [&](Kind kind, const std::string& name) {
      if (name.empty()) return;
      for (const Kind each : {kind, Kind::any}) names_by_kind[each].insert(name);
    };
    for (const char* name : {"uniforms", "prints"}) add(Kind::binding, name);
    for (const Unit* unit : units_) {
      const Function& program = unit->original.main();
      const bool is_vertex = unit->original.entry.stage == Stage::vertex;
      for (std::size_t i = 0; i < program.inputs.size(); ++i) {
        const Port& port = program.inputs[i];
        port.pointee_size != 0 ? add(Kind::binding, buffer_name(port, i))
                               : add(is_vertex ? Kind::attribute : Kind::varying, port.name);
      }
      for (const Port& port : program.outputs)
        add(is_vertex ? Kind::varying : Kind::colour, port.name);
      for (const std::string& name : texture_names(unit->original)) add(Kind::binding, name);
      for (const auto& buffer : unit->original.buffers()) add(Kind::binding, buffer->name);
      for (const auto& uniform : unit->original.uniforms()) {
        if (uniform->block != nullptr) add(Kind::binding, uniform->block->name);
      }
    }
    for (const Placement& placement : options_.placements) {
      if (std::min(placement.slot, placement.set) < 0 ||
          std::max(placement.slot, placement.set) > max_slot)
        throw Error(concat("cannot place ", in_quotes(placement.name),
                           ": a slot or a set is from 0 to ", max_slot));
      const std::set<std::string>& names = names_by_kind[placement.kind];
      if (placement.optional || names.contains(placement.name)) continue;
      std::string list;
      for (const std::string& name : names)
        append_all(list, list.empty() ? "" : ", ", in_quotes(name));
      throw Error(concat("cannot place ", in_quotes(placement.name), ", as nothing",
                         placement.kind == Kind::any ? "" : " of that kind",
                         " has that name. The names are: ", list));
    }
  }

  [[nodiscard]] Type declared(Type type) const {
    if (type.scalar == ScalarType::boolean && has_.bool_uniforms) return type;
    if (!has_.integers) type.scalar = ScalarType::f32;
    if (type.scalar == ScalarType::boolean) type.scalar = ScalarType::u32;
    return type;
  }

  void place_uniforms() {
    std::vector<std::shared_ptr<UniformData>> all;
    Globals used[2];
    for (std::size_t i = 0; i < units_.size(); ++i) {
      used[i] = units_[i]->listed_uniforms();
      all.reserve(all.size() + used[i].size());
      for (const auto& uniform : used[i]) {
        if (is_loose(*uniform, has_)) all.push_back(std::static_pointer_cast<UniformData>(uniform));
      }
    }
    if (units_.size() > 1) merge_by_serial(all);
    block_.identifier = "Uniforms";
    block_.declared = !all.empty() && (has_.loose_uniforms == LooseUniforms::none ||
                                       (options_.uniform_block && has_.uniform_blocks));
    for (const Unit* unit : units_) unit->shader->layout.uniforms.reserve(all.size());
    int next_location = 0;
    int next_local[2] = {0, 0};
    for (const std::shared_ptr<UniformData>& data : all) {
      Layout::UniformEntry entry{data->name,
                                 namer_.identifier(data->name, "u"),
                                 declared(data->type),
                                 0,
                                 -1,
                                 0,
                                 0,
                                 UniformInfo(data),
                                 data->formula != nullptr};
      entry.array_size = entry.source.array_size();
      const std::size_t elements = std::max(1U, entry.array_size);
      // By std140, the elements of an array and the columns of a matrix are whole vec4s.
      const bool is_padded = entry.array_size > 0 || data->type.is_matrix();
      const std::size_t alignment =
          is_padded ? 16 : 4 * std::bit_ceil(std::size_t{data->type.rows});
      entry.offset = (block_.size + alignment - 1) / alignment * alignment;
      entry.array_stride = entry.array_size > 0 ? std::size_t{16} * data->type.columns : 0;
      block_.size = entry.offset + (is_padded ? 16 * elements * data->type.columns
                                              : std::size_t{4} * data->type.rows);
      if (has_.loose_uniforms == LooseUniforms::by_location && !block_.declared)
        entry.location = std::exchange(next_location, next_location + static_cast<int>(elements));
      for (std::size_t i = 0; i < units_.size(); ++i) {
        if (units_.size() > 1 && !block_.declared && !is_among(used[i], *data)) continue;
        if (has_.loose_uniforms == LooseUniforms::by_parameter)
          entry.location = std::exchange(
              next_local[i], next_local[i] + static_cast<int>(elements) * data->type.columns);
        units_[i]->shader->layout.uniforms.push_back(entry);
      }
    }
    if (has_.loose_uniforms == LooseUniforms::by_location) forget_unread_locations();
    block_.size = (block_.size + 15) / 16 * 16;
  }

  /// SPIR-V declares only what it reads, and OpenGL refuses to set any other location but -1.
  void forget_unread_locations() const {
    for (const Unit* unit : units_) {
      if (unit->host_uniforms.empty()) continue;
      const Globals read = unit->module.uniforms();
      for (Layout::UniformEntry& entry : unit->shader->layout.uniforms) {
        if (!is_among(read, *entry.source.shale_data())) entry.location = -1;
      }
    }
  }

  std::vector<Layout::Variable> place_variables(std::span<const Port> ports, Placement::Kind kind,
                                                const char* stem, const char* prefix) {
    Slots slots(options_.placements, kind);
    for (const Port& port : ports) slots.announce({port.name, port.type.columns});
    std::vector<Layout::Variable> variables;
    variables.reserve(ports.size());
    for (const Port& port : ports) {
      const int location = slots.assign({port.name, port.type.columns}).slot;
      variables.push_back(
          {port.name,
           namer_.identifier(port.name.empty() ? concat(stem, location) : port.name, prefix),
           port.type, static_cast<int>(variables.size()), location, false});
    }
    return variables;
  }

  std::vector<Layout::Variable> place_varyings(const Unit& unit, std::span<const Port> ports,
                                               int first_index) {
    if (!varyings_) varyings_ = place_variables(ports, Placement::Kind::varying, "varying", "v");
    std::vector<Layout::Variable> variables = *varyings_;
    for (std::size_t i = 0; i < variables.size(); ++i) {
      const int origin = unit.varying_origins ? (*unit.varying_origins)[i] : variables[i].index;
      variables[i].index = origin < 0 ? origin : origin + first_index;
      variables[i].flat = ports[i].flat || ports[i].type.scalar != ScalarType::f32;
      if (!variables[i].flat) variables[i].interpolation = ports[i].interpolation;
    }
    return variables;
  }

  void place_ports(const Unit& unit) {
    const Function& function = unit.module.main();
    Layout& layout = unit.shader->layout;
    layout.stage = unit.module.entry.stage;
    layout.group_size = unit.module.entry.group_size;
    if (layout.stage == Stage::vertex) {
      layout.outputs = place_varyings(unit, std::span(function.outputs).subspan(1), 1);
      layout.inputs =
          place_variables(function.inputs, Placement::Kind::attribute, "attribute", "in");
    } else if (layout.stage == Stage::fragment) {
      layout.inputs = place_varyings(unit, function.inputs, 0);
      layout.outputs = place_variables(function.outputs, Placement::Kind::colour, "colour", "out");
    }
  }

  void list_buffers(Unit& unit) {
    if (unit.buffers.empty()) return;
    // Optimizing may have removed the last access to a buffer.
    std::set<std::uint32_t> accessed;
    for (const Function& function : unit.module.functions()) {
      function.for_each_instruction([&](ValueId id) {
        if (info(function[id].op).rule == Rule::buffer) accessed.insert(function[id].index);
      });
    }
    std::erase_if(unit.buffers,
                  [&](const lower::BufferUse& use) { return !accessed.contains(use.number); });
    const std::vector<Port>& ports = unit.shader->parameters.ports;
    std::vector<std::size_t> pointers;
    for (std::size_t i = 0; i < ports.size(); ++i) {
      if (ports[i].pointee_size != 0) pointers.push_back(i);
    }
    for (const lower::BufferUse& use : unit.buffers) {
      Layout::BufferEntry entry{"prints", "", -1, 4, use.is_written};
      if (use.number <= pointers.size()) {
        const std::size_t index = pointers[use.number - 1];
        entry = {buffer_name(ports[index], index), "", static_cast<int>(index),
                 ports[index].pointee_size, use.is_written};
      }
      entry.identifier = namer_.identifier(entry.name, "b");
      unit.shader->layout.buffers.push_back(entry);
    }
  }

  void place_bindings() {
    TextureEntries sampled = list_textures(units_, namer_);
    for (Unit* unit : units_) list_buffers(*unit);
    MemoryEntries memory = list_memory(units_, namer_);
    // OpenGL numbers each kind of binding apart, and Vulkan all together.
    enum Kind { blocks, samplers, images, buffers };
    const Slots unused(options_.placements, Placement::Kind::binding, has_.descriptor_sets);
    Slots slots[] = {unused, unused, unused, unused};
    const std::string uniforms = "uniforms";
    // A block that lifting has added comes last, so that it moves no other binding.
    const bool is_all_derived = block_.declared && units_[0]->shader->layout.uniforms[0].derived;
    const auto for_each_binding = [&](const auto& visit) {
      const auto of = [&](Kind kind) -> Slots& {
        return slots[has_.descriptor_sets ? blocks : kind];
      };
      if (block_.declared && !is_all_derived) visit(of(blocks), {uniforms}, block_);
      for (Layout::TextureEntry& entry : sampled.textures) {
        const int width =
            has_.descriptor_sets ? 1 : std::max(1, static_cast<int>(entry.array_size));
        visit(of(entry.storage ? images : samplers), {entry.name, width, bind_point_of(entry)},
              entry);
      }
      for (Layout::SamplerEntry& entry : sampled.samplers)
        visit(of(samplers), {entry.name, 1, entry.shale_data->bind_point}, entry);
      for (Layout::BlockEntry& entry : memory.blocks) {
        if (!entry.push_constants)
          visit(of(blocks), {entry.name, 1, entry.shale_data->bind_point}, entry);
      }
      for (Unit* unit : units_) {
        for (Layout::BufferEntry& entry : unit->shader->layout.buffers)
          visit(of(buffers), {entry.name}, entry);
      }
      for (Layout::StorageEntry& entry : memory.buffers)
        visit(of(buffers), {entry.name, 1, entry.shale_data->bind_point}, entry);
    };
    for_each_binding(
        [](Slots& kind, const Slots::Claim& claim, auto& /*entry*/) { kind.announce(claim); });
    if (is_all_derived) slots[blocks].announce({uniforms});
    const auto bind = [](Slots& kind, const Slots::Claim& claim, auto& entry) {
      const BindPoint place = kind.assign(claim);
      entry.set = place.set;
      entry.binding = place.slot;
    };
    for_each_binding(bind);
    for (Layout::TextureEntry& entry : sampled.textures) {
      if (entry.sampler_binding >= 0) entry.sampler_binding = slots[blocks].take_free(entry.set);
    }
    if (is_all_derived) bind(slots[blocks], {uniforms}, block_);
    for (Unit* unit : units_) {
      unit->shader->layout.block = block_;
      share_textures(sampled, *unit);
      share_memory(memory, *unit);
    }
  }

  std::span<Unit* const> units_;
  const target::Capabilities& has_;
  const Options& options_;
  target::Namer namer_;
  Layout::Block block_;
  std::optional<std::vector<Layout::Variable>> varyings_;
};

}  // namespace

void lay_out(std::span<Unit* const> units, const target::Capabilities& has,
             const Options& options) {
  Planner(units, has, options).run();
}

}  // namespace shale::detail
