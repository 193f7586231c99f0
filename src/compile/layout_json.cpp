// A Layout as JSON, for tools in other languages.
#include <nlohmann/json.hpp>

#include "ir/operations.hpp"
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

Json json_of(const Layout::Variable& it) {
  return {{"name", it.name},   {"identifier", it.identifier}, {"type", type_name(it.type)},
          {"index", it.index}, {"location", it.location},     {"flat", it.flat}};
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
  if (it.source.has_range())
    object["range"] = json_numbers({it.source.low(), it.source.high()}, ScalarType::f32);
  return object;
}

Json json_of(const Layout::TextureEntry& it) {
  return {{"name", it.name},
          {"identifier", it.identifier},
          {"type", type_name(it.kind)},
          {"storage", it.storage},
          {"set", it.set},
          {"binding", it.binding}};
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
  return all.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace shale
