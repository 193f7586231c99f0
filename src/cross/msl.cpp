// to_msl, and the rule for indices.
#include "cross/msl.hpp"

#include "cross/compiler.hpp"
#include "support/diagnostics.hpp"

namespace shale {
namespace translator {
namespace {

/// The first index that a resource cannot have. A vertex function leaves five for vertex buffers.
constexpr int buffer_limit = 29, vertex_stage_buffer_limit = 24, texture_limit = 128,
              sampler_limit = 16;
constexpr int buffer_lengths_index = 29, push_constants_index = 30;
/// SPIRV-Cross makes an argument buffer of each set below this one.
constexpr Word plain_set = 8;

class Indices {
 public:
  Indices(const MslOptions& options, Stage stage) : options_(options), stage_(stage) {}

  /// Lists it, and gives its index.
  Word assign(Binding it, Binding::Kind kind, Binding::Bank bank) {
    it.kind = kind;
    it.bank = bank;
    it.index = kind == Binding::Kind::push_constants ? push_constants_index : index_for(it);
    bindings.push_back(it);
    return static_cast<Word>(it.index);
  }

  std::vector<Binding> bindings;

 private:
  [[nodiscard]] MslOptions::SetStart start_of(const Binding& it) const {
    if (options_.sets.empty()) return {6 * it.set, 32 * it.set, 4 * it.set};
    if (it.set < std::ssize(options_.sets)) return options_.sets[static_cast<std::size_t>(it.set)];
    throw Error(concat(in_quotes(it.name), " is in set ", it.set,
                       ", for which MslOptions::sets has no start"));
  }

  [[nodiscard]] int index_for(const Binding& it) const {
    struct Range {
      const char* noun;
      long long start;
      int limit;
    };
    const MslOptions::SetStart start = start_of(it);
    const Range range =
        it.bank == Binding::Bank::texture   ? Range{"texture", start.texture, texture_limit}
        : it.bank == Binding::Bank::sampler ? Range{"sampler", start.sampler, sampler_limit}
        : stage_ == Stage::vertex ? Range{"buffer", start.buffer, vertex_stage_buffer_limit}
                                  : Range{"buffer", start.buffer, buffer_limit};
    const long long index = range.start + it.slot;
    const auto refuse = [&](const std::string& reason) {
      throw Error(
          concat(in_quotes(it.name), ", at set ", it.set, ", slot ", it.slot, ", would be Metal's ",
                 range.noun, ' ', index, ", ", reason,
                 ".\n  Change its bind point, or where the sets start, in MslOptions::sets."));
    };
    if (index < 0 || index >= range.limit)
      refuse(concat("and this stage's resources have only 0 to ", range.limit - 1));
    for (const Binding& other : bindings) {
      if (other.bank == it.bank && other.index == index)
        refuse(
            concat("as is ", in_quotes(other.name), ", at set ", other.set, ", slot ", other.slot));
    }
    return static_cast<int>(index);
  }

  const MslOptions& options_;
  Stage stage_;
};

/// Gives each resource a set and a binding of its own, by which SPIRV-Cross is told its indices.
std::vector<spvc_msl_resource_binding> assign_indices(Source& source, Indices& indices) {
  using Kind = Binding::Kind;
  using Bank = Binding::Bank;
  std::vector<spvc_msl_resource_binding> places;
  Word tables = 0;
  for (const Resource& resource : source.resources) {
    const Binding& it = resource.binding;
    spvc_msl_resource_binding place{};
    place.desc_set = plain_set;
    place.binding = static_cast<Word>(places.size());
    if (resource.is_table) {
      if (tables == plain_set) throw Error("a shader for Metal can have 8 tables at most");
      spvc_msl_resource_binding holder{};
      place.desc_set = holder.desc_set = tables++;
      holder.binding = SPVC_MSL_ARGUMENT_BUFFER_BINDING;
      holder.msl_buffer = indices.assign(it, Kind::table, Bank::buffer);
      places.push_back(holder);
      place.msl_sampler = it.count;
    } else if (it.kind == Kind::texture || it.kind == Kind::image) {
      place.msl_texture = indices.assign(it, it.kind, Bank::texture);
      if (resource.has_own_sampler)
        place.msl_sampler = indices.assign(it, Kind::sampler, Bank::sampler);
    } else if (it.kind == Kind::sampler) {
      place.msl_sampler = indices.assign(it, it.kind, Bank::sampler);
    } else {
      place.msl_buffer = indices.assign(it, it.kind, Bank::buffer);
    }
    if (it.kind == Kind::push_constants) {
      place.desc_set = SPVC_MSL_PUSH_CONSTANT_DESC_SET;
      place.binding = SPVC_MSL_PUSH_CONSTANT_BINDING;
    } else {
      source.module.decorate(resource.variable, SpvDecorationDescriptorSet, {place.desc_set});
      source.module.decorate(resource.variable, SpvDecorationBinding, {place.binding});
    }
    places.push_back(place);
  }
  return places;
}

Translation translate_to_msl(Source source, const MslOptions& options) {
  Module& module = source.module;
  Indices indices(options, source.layout.stage);
  std::vector<spvc_msl_resource_binding> places = assign_indices(source, indices);
  edit_metal_operations(source);
  keep_meaning(module);
  choose_identifiers(module);

  Compiler compiler(module, SPVC_BACKEND_MSL);
  compiler.set(SPVC_COMPILER_OPTION_MSL_VERSION, SPVC_MAKE_MSL_VERSION(2, 3, 0));
  compiler.set(SPVC_COMPILER_OPTION_MSL_BUFFER_SIZE_BUFFER_INDEX, buffer_lengths_index);
  compiler.set(SPVC_COMPILER_OPTION_MSL_ARGUMENT_BUFFERS, 1);
  // Metal's own 1D textures have no levels.
  compiler.set(SPVC_COMPILER_OPTION_MSL_TEXTURE_1D_AS_2D, 1);
  // A layered pipeline must name its kind of primitive, and then only points may have a size.
  if (module.has_builtin(SpvBuiltInLayer) && !source.sizes_points())
    compiler.set(SPVC_COMPILER_OPTION_MSL_ENABLE_POINT_SIZE_BUILTIN, 0);
  for (spvc_msl_resource_binding& place : places) {
    place.stage = spvc_compiler_get_execution_model(compiler.handle());
    compiler.check(spvc_compiler_msl_add_resource_binding(compiler.handle(), &place));
  }
  std::string text = compiler.compile();
  if (spvc_compiler_msl_needs_buffer_size_buffer(compiler.handle()) != 0) {
    indices.bindings.push_back({.name = "buffer_lengths",
                                .kind = Binding::Kind::buffer_lengths,
                                .bank = Binding::Bank::buffer,
                                .index = buffer_lengths_index});
  }
  add_image_fences(text);
  return {Translation::Language::msl, text, "main0", 23, indices.bindings, source.layout};
}

}  // namespace
}  // namespace translator

Translation to_msl(const Shader& shader, const MslOptions& options, CallSite site) try {
  return translator::translate_to_msl({shader, "to_msl"}, options);
} catch (...) {
  rethrow_at(site);
}

}  // namespace shale
