#include "printer/globals.hpp"

#include <map>

#include "eval/bindings.hpp"
#include "printer/discards.hpp"
#include "support/diagnostics.hpp"
#include "target/names.hpp"

namespace shale::printer {

using namespace ir;

namespace {

/// WebGL refuses a function with hundreds of parameters, and a variable of more than 64 KiB.
constexpr std::size_t most_parameters = 32, longest_group = 1024;

/// Few enough that hashing would be slower.
constexpr std::size_t most_searched = 32;

void for_each_structure(const Layout::Member& member, const auto& visit) {
  if (!member.structure.empty()) visit(member.structure, false);
  for (const Layout::Member& inner : member.members) for_each_structure(inner, visit);
}

void for_each_identifier(const Layout& layout, const auto& visit) {
  const auto visit_all = [&](const auto& entries, bool is_port) {
    for (const auto& entry : entries) visit(entry.identifier, is_port);
  };
  visit(layout.block.identifier, false);
  visit_all(layout.inputs, true);
  visit_all(layout.outputs, true);
  visit_all(layout.uniforms, false);
  visit_all(layout.textures, false);
  visit_all(layout.buffers, false);
  visit_all(layout.samplers, false);
  visit_all(layout.spec_constants, false);
  visit_all(layout.blocks, false);
  visit_all(layout.storage_buffers, false);
  for (const Layout::BlockEntry& entry : layout.blocks) {
    visit(entry.block, false);
    for (const Layout::Member& member : entry.members) for_each_structure(member, visit);
  }
  for (const Layout::StorageEntry& entry : layout.storage_buffers) {
    visit(entry.block, false);
    for_each_structure(entry.elements, visit);
  }
}

std::vector<Parameter> parameters_for(const std::vector<Port>& ports, std::uint32_t first,
                                      bool groups) {
  std::vector<Parameter> parameters;
  for (std::uint32_t port = first; port < ports.size(); ++port) {
    const Type type = ports[port].type;
    const auto group =
        groups ? std::ranges::find(parameters.rbegin(), parameters.rend(), type, &Parameter::type)
               : parameters.rend();
    if (group == parameters.rend() || group->ports.size() == longest_group) {
      parameters.push_back({type, {port}});
    } else {
      group->ports.push_back(port);
    }
  }
  return parameters;
}

}  // namespace

Globals::Globals(const Module& its_module, const Layout& its_layout,
                 std::span<const lower::BufferUse> its_buffers, const target::Capabilities& target,
                 const Syntax& its_syntax)
    : module(its_module),
      layout(its_layout),
      buffers(its_buffers),
      has(target),
      syntax(its_syntax),
      flags_discards(target.discards_run_on && needs_discarded_flag(module)),
      main_(&module.main()) {
  is_interface_listed_ = layout.uniforms.size() + layout.textures.size() + layout.inputs.size() +
                                 layout.outputs.size() >
                             most_searched ||
                         !layout.blocks.empty() || !layout.storage_buffers.empty();
  if (is_interface_listed_)
    for_each_identifier(layout,
                        [&](std::string_view it, bool is_port) { taken_.emplace(it, is_port); });
  number_arrays();
  if (module.function_count() > 1) name_functions();
}

void Globals::number_arrays() {
  std::uint32_t globals = 0;
  const auto precedes = [](const ir::Array* a, const ir::Array* b) {
    if (a->type != b->type)
      return std::pair(a->type.scalar, a->type.rows) < std::pair(b->type.scalar, b->type.rows);
    return a->constants != b->constants && *a->constants < *b->constants;
  };
  std::map<const ir::Array*, std::uint32_t, decltype(precedes)> tables;
  for (const Function& function : module.functions()) {
    for (const ArrayId id : function.arrays.ids()) {
      const ir::Array& array = function.arrays[id];
      if (array.storage == Storage::local || array.storage == Storage::uniform) continue;
      std::uint32_t number = globals;
      if (array.storage == Storage::constant)
        number = tables.try_emplace(&array, number).first->second;
      if (number == globals) ++globals;
      array_numbers_[&function].grown_to(id) = number;
    }
  }
  for (const Function& function : module.functions()) {
    std::uint32_t next = globals;
    for (const ArrayId id : function.arrays.ids()) {
      if (function.arrays[id].storage == Storage::local)
        array_numbers_[&function].grown_to(id) = next++;
    }
  }
}

void Globals::name_functions() {
  std::unordered_map<std::string, unsigned> suffixes;
  for (const Function& function : module.functions()) {
    if (is_main(function)) continue;
    const std::string base = target::local_identifier(function.name, has.language);
    std::string identifier = base;
    while (is_taken(identifier, true))
      identifier = target::numbered(base, ++suffixes.try_emplace(base, 1).first->second);
    const bool groups = function.inputs.size() + function.outputs.size() > most_parameters;
    Signature& signature = signatures_[&function];
    signature = {std::move(identifier), parameters_for(function.inputs, 0, groups),
                 parameters_for(function.outputs, 1, groups)};
    taken_.emplace(signature.identifier, false);
  }
}

const Layout::BlockEntry* Globals::block_of(const Global& uniform) const {
  for (const Layout::BlockEntry& entry : layout.blocks) {
    if (entry.shale_data.get() == uniform.block) return &entry;
  }
  return nullptr;
}

const Layout::StorageEntry& Globals::storage(const Function& function, BufferId id) const {
  const detail::BufferData* const data = &detail::buffer_data(*function.buffers[id]);
  for (const Layout::StorageEntry& entry : layout.storage_buffers) {
    if (entry.shale_data.get() == data) return entry;
  }
  internal_error("a storage buffer is not in the layout");
}

const std::string& Globals::buffer(std::uint32_t number) const {
  const auto found = std::ranges::find(buffers, number, &lower::BufferUse::number);
  return layout.buffers[static_cast<std::size_t>(found - buffers.begin())].identifier;
}

bool Globals::is_taken(std::string_view identifier, bool counts_ports) const {
  bool is_found = false;
  const auto compare = [&](std::string_view other, bool is_port) {
    is_found |= other == identifier && (counts_ports || !is_port);
  };
  if (!is_interface_listed_) for_each_identifier(layout, compare);
  if (const auto found = taken_.find(identifier); found != taken_.end())
    compare(found->first, found->second);
  // The blocks of the buffers are called f0, f1 and so on.
  const bool is_block = !buffers.empty() && identifier.size() > 1 && identifier[0] == 'f' &&
                        identifier.find_first_not_of("0123456789", 1) == std::string_view::npos;
  return is_block || is_found;
}

}  // namespace shale::printer
