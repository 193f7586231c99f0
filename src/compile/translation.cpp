#include "compile/translation.hpp"

#include <nlohmann/json.hpp>

#include "support/diagnostics.hpp"

namespace shale {

const char* detail::name_of(Translation::Binding::Kind kind) {
  using enum Translation::Binding::Kind;
  switch (kind) {
    case block: return "block";
    case push_constants: return "push_constants";
    case buffer: return "buffer";
    case texture: return "texture";
    case image: return "image";
    case sampler: return "sampler";
    case table: return "table";
    case group_count: return "group_count";
    case draw_offsets: return "draw_offsets";
    case buffer_lengths: return "buffer_lengths";
  }
  throw Error(concat("there is no kind of binding with the number ", static_cast<int>(kind)));
}

const char* detail::name_of(Translation::Binding::Bank bank) {
  using enum Translation::Binding::Bank;
  switch (bank) {
    case b: return "b";
    case t: return "t";
    case u: return "u";
    case s: return "s";
    case buffer: return "buffer";
    case texture: return "texture";
    case sampler: return "sampler";
  }
  throw Error(concat("there is no bank with the number ", static_cast<int>(bank)));
}

std::string Translation::to_json() const {
  // With floats for numbers, as the layout's has, so that they are written back unchanged.
  using Object = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool,
                                      std::int64_t, std::uint64_t, float>;
  Object all = Object::parse(layout.to_json());
  all["language"] = language == Language::hlsl ? "hlsl" : "msl";
  all["entry_point"] = entry_point;
  all["version"] = version;
  all["bindings"] = Object::array();
  for (const Binding& it : bindings) {
    all["bindings"].push_back({{"name", it.name},
                               {"kind", detail::name_of(it.kind)},
                               {"set", it.set},
                               {"slot", it.slot},
                               {"bank", detail::name_of(it.bank)},
                               {"index", it.index},
                               {"space", it.space},
                               {"count", it.count}});
  }
  return all.dump(2, ' ', false, Object::error_handler_t::replace) + '\n';
}

}  // namespace shale
