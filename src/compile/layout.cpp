// What a Layout does for an engine: packing the uniform block, and describing itself.
#include "shale/layout.hpp"

#include <cmath>
#include <cstring>

#include "ir/function.hpp"
#include "support/diagnostics.hpp"

namespace shale {
namespace {

class JsonObject {
 public:
  JsonObject& raw(const char* key, std::string_view json) {
    append_all(text_, text_.empty() ? "{" : ", ", '"', key, "\": ", json);
    return *this;
  }
  JsonObject& text(const char* key, std::string_view value) { return raw(key, in_quotes(value)); }
  JsonObject& flag(const char* key, bool value) { return raw(key, value ? "true" : "false"); }
  template <class T>
  JsonObject& number(const char* key, T value) {
    return raw(key, concat(value));
  }
  template <class Entry>
  JsonObject& names(const Entry& entry) {
    return text("name", entry.name).text("identifier", entry.identifier);
  }
  template <class Entry>
  JsonObject& binding(const Entry& entry) {
    return number("set", entry.set).number("binding", entry.binding);
  }
  [[nodiscard]] std::string done() const { return text_ + '}'; }

 private:
  std::string text_;
};

/// JSON has no NaN or infinity.
std::string json_numbers(const std::vector<double>& numbers, ScalarType scalar) {
  std::string text = "[";
  for (const double number : numbers) {
    if (text.size() > 1) text += ", ";
    if (scalar != ScalarType::f32) {
      append(text, static_cast<long long>(number));
    } else if (std::isfinite(static_cast<float>(number))) {
      append_float(text, static_cast<float>(number));
    } else {
      text += "null";
    }
  }
  return text + ']';
}

std::string json_of(const Layout::Variable& it) {
  return JsonObject()
      .names(it)
      .text("type", type_name(it.type))
      .number("index", it.index)
      .number("location", it.location)
      .flag("flat", it.flat)
      .done();
}

std::string json_of(const Layout::UniformEntry& it) {
  JsonObject object;
  object.names(it)
      .text("type", type_name(it.type))
      .number("array_size", it.array_size)
      .number("location", it.location);
  object.number("offset", it.offset)
      .number("array_stride", it.array_stride)
      .raw("value", json_numbers(it.source.get(), it.source.type().scalar));
  if (it.source.has_range())
    object.raw("range", json_numbers({it.source.low(), it.source.high()}, ScalarType::f32));
  return object.done();
}

std::string json_of(const Layout::TextureEntry& it) {
  return JsonObject()
      .names(it)
      .text("type", type_name(it.kind))
      .flag("storage", it.storage)
      .binding(it)
      .done();
}

std::string json_of(const Layout::BufferEntry& it) {
  return JsonObject()
      .names(it)
      .number("index", it.index)
      .number("element_size", it.element_size)
      .flag("written", it.written)
      .binding(it)
      .done();
}

template <class Entry>
std::string json_list(const char* key, const std::vector<Entry>& entries) {
  std::string text = concat("  \"", key, "\": [");
  for (const Entry& entry : entries)
    append_all(text, &entry == entries.data() ? "\n    " : ",\n    ", json_of(entry));
  return text + (entries.empty() ? "],\n" : "\n  ],\n");
}

}  // namespace

std::vector<std::byte> Layout::pack_uniforms() const {
  std::vector<std::byte> bytes(block.size);
  for (const UniformEntry& entry : uniforms) {
    const detail::UniformData& data = *entry.source.shale_data();
    for (std::size_t i = 0; i < data.bits.size(); ++i) {
      const std::uint32_t bits =
          entry.type.scalar == data.type.scalar
              ? data.bits[i]
              : ir::from_number(entry.type.scalar, ir::to_number(data.type.scalar, data.bits[i]));
      std::memcpy(&bytes[entry.offset + 16 * (i / data.type.rows) + 4 * (i % data.type.rows)],
                  &bits, sizeof bits);
    }
  }
  return bytes;
}

std::string Layout::to_json() const {
  std::string text = concat("{\n  \"stage\": \"", ir::stage_names[ir::raw(stage)], "\",\n");
  if (stage == Stage::compute)
    append_all(text, "  \"group_size\": [", group_size[0], ", ", group_size[1], ", ", group_size[2],
               "],\n");
  append_all(text, json_list("inputs", inputs), json_list("outputs", outputs),
             json_list("uniforms", uniforms), json_list("textures", textures),
             json_list("buffers", buffers));
  if (arb.instructions > 0) {
    JsonObject usage;
    usage.number("instructions", arb.instructions)
        .number("texture_instructions", arb.texture_instructions);
    usage.number("temporaries", arb.temporaries)
        .number("parameters", arb.parameters)
        .number("indirections", arb.indirections);
    append_all(text, "  \"arb\": ", usage.done(), ",\n");
  }
  const std::string whole = JsonObject()
                                .text("identifier", block.identifier)
                                .flag("declared", block.declared)
                                .number("size", block.size)
                                .binding(block)
                                .done();
  return concat(text, "  \"block\": ", whole, "\n}\n");
}

}  // namespace shale
