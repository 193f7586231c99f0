#include "wgsl/requirements.hpp"

#include "analysis/nesting.hpp"
#include "analysis/uniformity.hpp"
#include "support/diagnostics.hpp"

namespace shale::wgsl {

using namespace ir;

namespace {

/// Whether it reads what is declared `read_write`.
bool reads_writable(const Globals& globals, const Function& function, const Instruction& it) {
  if (it.op == Op::storage_load) return globals.storage(function, it.buffer()).written;
  if (it.op == Op::image_load) return globals.texture(function, it.texture()).written;
  return std::ranges::find(globals.buffers, it.index, &lower::BufferUse::number)->is_written;
}

void check_barriers(const Globals& globals) {
  const std::optional<analysis::Divergence> found = analysis::find_divergent_barrier(
      globals.module, [&](const Function& function, const Instruction& it) {
        return reads_writable(globals, function, it);
      });
  if (!found) return;
  fail(found->barrier,
       concat("WGSL needs proof that all of a group's invocations reach a barrier together, and "
              "this ",
              found->is_in_call ? "call leads to one that" : "one",
              " depends on a value that may differ between them",
              found->branch.file == nullptr ? ""
                                            : concat(", through the control flow at ",
                                                     found->branch.file, ':', found->branch.line),
              ".\n  Only constants, uniforms, a kernel's arguments, group_id(), group_count() and "
              "buffers that are never written count as the same for all. Move the barrier out of "
              "the branch, and guard the work in place of returning early."));
}

void check_nesting(const Function& function) {
  // Tint allows 127 statements inside each other, and a construct is a statement and a block.
  constexpr std::uint32_t deepest = 61;
  if (function.block_count() <= deepest) return;
  const IdMap<BlockId, std::uint32_t> depths = analysis::find_depths(function, {});
  for (const BlockId id : function.blocks()) {
    const Block& block = function[id];
    if (!block.opens() || depths[block.next] <= deepest) continue;
    fail(function.site(block.location),
         concat("WebGPU refuses control flow that is nested more than ", deepest,
                " deep, and each `else SH_IF` is a level.\n  Split the chain in two with an "
                "outer test, or use SH_SWITCH."));
  }
}

void check_arrays(const Function& function) {
  if (function.arrays.empty()) return;
  function.for_each_instruction([&](ValueId id) {
    if (info(function[id].op).rule != Rule::array) return;
    const ir::Array& array = function.arrays[function[id].array()];
    // Tint's limits for a constructor, and for any array outside a storage buffer.
    const std::uint32_t longest = array.storage == Storage::constant ? 32'767 : 65'535;
    if (array.size() <= longest) return;
    fail(function.site(id),
         concat("WebGPU refuses such an array of more than ", longest,
                " elements, and this one has ", array.size(), ".\n  Use a StorageBuffer."));
  });
}

void require_image(const Layout::TextureEntry& image, std::set<std::string>& features,
                   std::set<std::string>& extensions) {
  const FormatSpelling format = spelled(image.format);
  const bool does_both = image.read && image.written;
  const int tier = does_both ? format.read_write_tier : format.tier;
  if (tier > 2) {
    throw Error(concat("WebGPU cannot ",
                       format.name == nullptr ? "store to" : "both read and write",
                       " an image of the format ", info(image.format).name, ", such as ",
                       in_quotes(image.name), ".\n  Use r32f, r32i or r32ui, or two images."));
  }
  if (tier > 0) features.insert(concat("texture-formats-tier", tier));
  if (format.tier > 0) extensions.insert("texture_formats_tier1");
  if (image.read || !image.written) extensions.insert("readonly_and_readwrite_storage_textures");
}

}  // namespace

void check_limits(const Globals& globals) {
  for (const Function& function : globals.module.functions()) {
    check_nesting(function);
    check_arrays(function);
  }
  if (globals.module.has(Op::barrier)) check_barriers(globals);
}

void list_requirements(const Globals& globals, Layout& layout) {
  std::set<std::string> features;
  std::set<std::string> extensions;
  const Builtins& read = globals.read_in(globals.module.main());
  if (globals.written.has(Builtin::clip_distance0)) features.insert("clip-distances");
  if (read.has(Builtin::primitive_id)) features.insert("primitive-index");
  const bool numbers_subgroups =
      read.has(Builtin::subgroup_id) || read.has(Builtin::subgroup_count);
  if (numbers_subgroups) extensions.insert("subgroup_id");
  const auto has_subgroups = [](const Function& function) {
    return function.has_any([](Op op) { return info(op).rule == Rule::subgroup; });
  };
  if (numbers_subgroups || read.has(Builtin::subgroup_size) ||
      read.has(Builtin::subgroup_invocation) ||
      std::ranges::any_of(globals.module.functions(), has_subgroups))
    features.insert("subgroups");
  for (const Layout::TextureEntry& texture : layout.textures) {
    if (texture.storage) require_image(texture, features, extensions);
  }
  layout.features.assign(features.begin(), features.end());
  layout.extensions.assign(extensions.begin(), extensions.end());
}

}  // namespace shale::wgsl
