// A Layout as JSON, for tools in other languages.
#include <nlohmann/json.hpp>

#include "ir/operations.hpp"
#include "ir/texture_formats.hpp"
#include "shale/layout.hpp"

namespace shale {
namespace {

/// Its numbers are floats, so that 0.1 is written as that. NaN and infinity become null.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool,
                                  std::int64_t, std::uint64_t, float>;

Json json_numbers(const std::vector<double>& numbers, ScalarType scalar) {
  Json list = Json::array();
  for (const double number : numbers) {
    list.push_back(scalar == ScalarType::f32 ? Json(static_cast<float>(number))
                                             : Json(static_cast<std::int64_t>(number)));
  }
  return list;
}

template <class Entry>
Json json_of(const std::vector<Entry>& entries);

Json json_of(const Layout::Variable& it) {
  Json object{{"name", it.name},   {"identifier", it.identifier}, {"type", type_name(it.type)},
              {"index", it.index}, {"location", it.location},     {"flat", it.flat}};
  if (it.interpolation.noperspective) object["noperspective"] = true;
  if (it.interpolation.centroid) object["centroid"] = true;
  if (it.interpolation.per_sample) object["per_sample"] = true;
  return object;
}

Json json_of(const Layout::UniformEntry& it) {
  Json object{{"name", it.name},
              {"identifier", it.identifier},
              {"type", type_name(it.type)},
              {"array_size", it.array_size},
              {"location", it.location},
              {"offset", it.offset},
              {"array_stride", it.array_stride},
              {"value", json_numbers(it.source.get(), it.source.type().scalar)}};
  if (it.derived) object["derived"] = true;
  if (it.source.has_range())
    object["range"] = json_numbers({it.source.low(), it.source.high()}, ScalarType::f32);
  return object;
}

Json json_of(const Layout::TextureEntry& it) {
  Json object{{"name", it.name},
              {"identifier", it.identifier},
              {"type", type_name(it.kind)},
              {"storage", it.storage},
              {"set", it.set},
              {"binding", it.binding}};
  if (it.storage)
    object.update(
        {{"format", ir::info(it.format).name}, {"read", it.read}, {"written", it.written}});
  if (it.array_size > 0) object["array_size"] = it.array_size;
  if (it.separate) object["separate"] = true;
  if (it.attachment >= 0) object["attachment"] = it.attachment;
  if (it.sampler_binding >= 0) object["sampler_binding"] = it.sampler_binding;
  return object;
}

Json json_of(const Layout::SamplerEntry& it) {
  return {{"name", it.name},
          {"identifier", it.identifier},
          {"shadow", it.shadow},
          {"set", it.set},
          {"binding", it.binding}};
}

Json json_of(const Layout::Member::Dimension& it) {
  return {{"count", it.count}, {"stride", it.stride}};
}

Json json_of(const Layout::Member& it) {
  Json object{{"name", it.name},
              {"identifier", it.identifier},
              {"type", it.members.empty() ? type_name(it.type) : it.structure},
              {"offset", it.offset}};
  if (!it.dimensions.empty()) object["dimensions"] = json_of(it.dimensions);
  if (it.matrix_stride != 0) object["matrix_stride"] = it.matrix_stride;
  if (!it.members.empty()) object["members"] = json_of(it.members);
  return object;
}

Json json_of(const Layout::BlockEntry& it) {
  Json object{{"name", it.name},
              {"identifier", it.identifier},
              {"block", it.block},
              {"push_constants", it.push_constants},
              {"size", it.size}};
  if (!it.push_constants) object.update({{"set", it.set}, {"binding", it.binding}});
  object["members"] = json_of(it.members);
  return object;
}

Json json_of(const Layout::StorageEntry& it) {
  return {{"name", it.name},     {"identifier", it.identifier}, {"block", it.block},
          {"stride", it.stride}, {"read_only", it.read_only},   {"written", it.written},
          {"set", it.set},       {"binding", it.binding},       {"elements", json_of(it.elements)}};
}

Json json_of(const Layout::ConstantEntry& it) {
  return {{"name", it.name},
          {"identifier", it.identifier},
          {"type", type_name(it.type)},
          {"id", it.id},
          {"value", json_numbers(it.source.get(), it.type.scalar)}};
}

Json json_of(const Layout::BufferEntry& it) {
  return {{"name", it.name},       {"identifier", it.identifier},
          {"index", it.index},     {"element_size", it.element_size},
          {"written", it.written}, {"set", it.set},
          {"binding", it.binding}};
}

template <class Entry>
Json json_of(const std::vector<Entry>& entries) {
  Json list = Json::array();
  for (const Entry& entry : entries) list.push_back(json_of(entry));
  return list;
}

}  // namespace

std::string Layout::to_json() const {
  Json all{{"stage", ir::stage_names[ir::raw(stage)]}};
  if (stage == Stage::compute) all["group_size"] = group_size;
  all["inputs"] = json_of(inputs);
  all["outputs"] = json_of(outputs);
  all["uniforms"] = json_of(uniforms);
  all["textures"] = json_of(textures);
  all["buffers"] = json_of(buffers);
  if (arb.instructions > 0) {
    all["arb"] = {{"instructions", arb.instructions},
                  {"texture_instructions", arb.texture_instructions},
                  {"temporaries", arb.temporaries},
                  {"parameters", arb.parameters},
                  {"indirections", arb.indirections}};
  }
  all["block"] = {{"identifier", block.identifier},
                  {"declared", block.declared},
                  {"size", block.size},
                  {"set", block.set},
                  {"binding", block.binding}};
  // These are left out when they are empty, so that a plain shader's JSON stays short.
  const auto add_any = [&](const char* key, Json list) {
    if (!list.empty()) all[key] = std::move(list);
  };
  add_any("blocks", json_of(blocks));
  add_any("storage_buffers", json_of(storage_buffers));
  add_any("samplers", json_of(samplers));
  add_any("spec_constants", json_of(spec_constants));
  add_any("extensions", extensions);
  add_any("features", features);
  if (group_size_ids != Layout().group_size_ids) all["group_size_ids"] = group_size_ids;
  if (invariant_position) all["invariant_position"] = true;
  return all.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace shale
