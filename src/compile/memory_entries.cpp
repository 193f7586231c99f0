#include "compile/memory_entries.hpp"

#include <map>
#include <set>

#include "support/diagnostics.hpp"

namespace shale::detail {
namespace {

/// Globals as they were declared, each once.
template <class T>
using BySerial = std::map<std::uint64_t, T>;

/// What one stage uses.
struct MemoryUses {
  struct Buffer {
    std::shared_ptr<ir::Memory> declared;
    bool is_written = false;
  };

  explicit MemoryUses(const Unit& unit) {
    for (const std::shared_ptr<ir::Global>& uniform : unit.listed_uniforms()) {
      if (uniform->constant_id) constants[uniform->serial] = uniform_data(*uniform).shared();
      if (lower::is_in_declared_block(*uniform, unit.has))
        blocks[uniform->block->serial] =
            static_cast<BlockData*>(uniform->block)->shared_from_this();
    }
    for (const ir::Function& function : unit.module.functions()) {
      if (function.buffers.empty()) continue;
      function.for_each_instruction([&](ir::ValueId id) {
        const ir::OpInfo& row = ir::info(function[id].op);
        if (row.rule != ir::Rule::storage) return;
        const std::shared_ptr<ir::Memory>& declared = function.buffers[function[id].buffer()];
        Buffer& use = buffers[declared->serial];
        use = {declared, use.is_written || row.effect == ir::Effect::writes};
      });
    }
  }

  BySerial<std::shared_ptr<BlockData>> blocks;
  BySerial<Buffer> buffers;
  BySerial<std::shared_ptr<UniformData>> constants;
};

/// Gives members their identifiers, and each distinct struct a name of its own.
class MemberNamer {
 public:
  MemberNamer(target::Namer& namer, const target::Capabilities& has) : namer_(namer), has_(has) {}

  std::string type_identifier(std::string_view name) {
    // The block of loose uniforms has that name.
    return namer_.identifier(name == "Uniforms" ? "UserUniforms" : name, "S");
  }

  void name_members(std::vector<ir::Member>& members) {
    std::set<std::string> taken;
    for (ir::Member& member : members) {
      const std::string base =
          target::local_identifier(member.name.empty() ? "value" : member.name, has_.language);
      member.identifier = base;
      for (unsigned suffix = 2; !taken.insert(member.identifier).second; ++suffix)
        member.identifier = target::numbered(base, suffix);
      name_type(member);
    }
  }

  void name_type(ir::Member& member) {
    if (member.type.scalar == ScalarType::boolean && !has_.bool_uniforms)
      member.type.scalar = ScalarType::u32;
    if (member.members.empty()) return;
    name_members(member.members);
    std::vector<Known>& namesakes = structs_[member.structure];
    auto known = std::ranges::find(namesakes, member.members, &Known::members);
    if (known == namesakes.end())
      known = namesakes.insert(known, {member.members, type_identifier(member.structure)});
    member.structure = known->identifier;
  }

 private:
  struct Known {
    std::vector<ir::Member> members;
    std::string identifier;
  };
  target::Namer& namer_;
  const target::Capabilities& has_;
  std::map<std::string, std::vector<Known>> structs_;
};

void check_constant_ids(const std::vector<Layout::ConstantEntry>& constants) {
  std::map<unsigned, const std::string*> owners;
  for (const Layout::ConstantEntry& entry : constants) {
    const auto [owner, is_new] = owners.emplace(entry.id, &entry.name);
    if (!is_new)
      throw Error(concat("the constants ", in_quotes(*owner->second), " and ",
                         in_quotes(entry.name), " both have the id ", entry.id, '.'));
  }
}

bool has_memory(const Unit* unit) {
  const auto is_special = [](const ir::Function& function) {
    for (const ir::UniformId id : function.uniforms.ids()) {
      if (function.uniforms[id]->block != nullptr || function.uniforms[id]->constant_id)
        return true;
    }
    return !function.buffers.empty();
  };
  return unit->module.entry.has_group_constants() || !unit->host_uniforms.empty() ||
         std::ranges::any_of(unit->module.functions(), is_special);
}

}  // namespace

MemoryEntries list_memory(std::span<Unit* const> units, target::Namer& namer) {
  if (std::ranges::none_of(units, has_memory)) return {};
  MemoryUses uses(*units[0]);
  for (const Unit* unit : units.subspan(1)) {
    MemoryUses more(*unit);
    uses.blocks.merge(more.blocks);
    uses.constants.merge(more.constants);
    for (const auto& [serial, use] : more.buffers) {
      const auto [entry, is_new] = uses.buffers.emplace(serial, use);
      if (!is_new && entry->second.declared->root != use.declared->root) {
        throw Error(
            concat("one stage adds floats atomically in the buffer ", in_quotes(use.declared->name),
                   ", which the other stage also uses.\n  That needs Options::float_atomics."));
      }
    }
  }

  MemoryEntries all;
  for (const auto& [serial, data] : uses.constants)
    all.constants.push_back({data->name, namer.identifier(data->name, "c"), data->type,
                             data->constant_id.value_or(0), UniformInfo(data)});
  check_constant_ids(all.constants);
  for (const auto& [serial, data] : uses.blocks) {
    all.blocks.push_back({data->name, namer.identifier(data->name, "u"), data->root.structure,
                          data->use == ir::Memory::Use::push_constants, data->size, 0, 0,
                          data->root.members, data});
  }
  for (const auto& [serial, use] : uses.buffers) {
    ir::Memory& data = *use.declared;
    all.buffers.push_back({data.name, namer.identifier(data.name, "b"), "", data.size,
                           data.use == ir::Memory::Use::read_only_buffer, false, 0, 0, data.root,
                           buffer_data(data).shared_from_this()});
  }

  // The user's own names have had first choice.
  MemberNamer members(namer, units[0]->has);
  for (Layout::BlockEntry& entry : all.blocks) {
    entry.block = members.type_identifier(entry.block);
    members.name_members(entry.members);
  }
  for (Layout::StorageEntry& entry : all.buffers) {
    entry.block = members.type_identifier(entry.identifier + "_block");
    entry.elements.name = entry.name;
    entry.elements.identifier = entry.identifier;
    members.name_type(entry.elements);
  }
  return all;
}

void share_memory(const MemoryEntries& all, Unit& unit) {
  if (all.blocks.empty() && all.buffers.empty() && all.constants.empty()) return;
  const MemoryUses uses(unit);
  Layout& layout = unit.shader->layout;
  const Layout::BlockEntry* pushed = nullptr;
  for (const Layout::BlockEntry& entry : all.blocks) {
    if (!uses.blocks.contains(entry.shale_data->serial)) continue;
    if (entry.push_constants && pushed != nullptr) {
      throw Error(concat("a shader has one block of push constants, but this one reads ",
                         in_quotes(pushed->name), " and ", in_quotes(entry.name),
                         ".\n  Put their members in one struct."));
    }
    if (entry.push_constants) pushed = &entry;
    layout.blocks.push_back(entry);
  }
  for (const Layout::StorageEntry& entry : all.buffers) {
    const auto use = uses.buffers.find(entry.shale_data->serial);
    if (use != uses.buffers.end())
      layout.storage_buffers.emplace_back(entry).written = use->second.is_written;
  }
  for (const Layout::ConstantEntry& entry : all.constants) {
    if (uses.constants.contains(entry.source.shale_data()->serial))
      layout.spec_constants.push_back(entry);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (const auto& constant = unit.module.entry.group_constants[axis])
      layout.group_size_ids[axis] = static_cast<int>(constant->constant_id.value_or(0));
  }
}

}  // namespace shale::detail
