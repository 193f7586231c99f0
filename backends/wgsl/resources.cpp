// WGSL lays out a struct by std430. For std140, small elements and columns are widened, and a
// struct inside another is aligned to 16 bytes. So one struct of the user's may need several
// declarations: in a block, in a buffer, and with atomic members.
#include "wgsl/resources.hpp"

#include <cmath>
#include <map>

#include "printer/constants.hpp"
#include "printer/expressions.hpp"
#include "support/diagnostics.hpp"

namespace shale::wgsl {

using namespace ir;

namespace {

class Types {
 public:
  enum class Rules : std::uint8_t { std140, std430 };

  Types(Text& out, const Globals& globals) : out_(out), globals_(globals) {}

  /// Declares the structs in it, and returns its spelling.
  std::string of(const Member& member, Rules rules) {
    Type type = member.type;
    if (rules == Rules::std140 && member.members.empty())
      type = widened(type, !member.dimensions.empty());
    std::string text = member.members.empty() ? element_type(type, globals_.is_atomic(member))
                                              : structure(member.structure, member.members, rules,
                                                          rules == Rules::std140);
    for (auto size = member.dimensions.rbegin(); size != member.dimensions.rend(); ++size)
      text = concat("array<", text, size->count == 0 ? "" : concat(", ", size->count), '>');
    return text;
  }

  std::string structure(const std::string& name, const std::vector<Member>& members, Rules rules,
                        bool aligns_to_16) {
    std::string body;
    for (const Member& member : members) {
      append_all(body, "  ", aligns_to_16 && body.empty() ? "@align(16) " : "", member.identifier,
                 ": ", of(member, rules), ",\n");
    }
    std::vector<std::string>& bodies = bodies_[name];
    const auto number = std::ranges::find(bodies, body) - bodies.begin();
    std::string identifier = number == 0 ? name : concat(name, "__", number + 1);
    if (number == std::ssize(bodies)) {
      append_all(out_, "struct ", identifier, " {\n", body, "}\n");
      bodies.push_back(std::move(body));
    }
    return identifier;
  }

  Type widened(Type type, bool is_in_array) {
    if (!is_widened(type, is_in_array)) return type;
    if (type.is_matrix()) narrowed_columns_.insert(type.columns);
    type.rows = 4;
    return type;
  }

  void declare_narrowing_functions() {
    for (const std::uint8_t columns : narrowed_columns_) {
      const Type narrow{ScalarType::f32, 2, columns};
      append_all(out_, "fn ", narrowing_function(narrow),
                 "(m: ", spelled(Type{ScalarType::f32, 4, columns}), ") -> ", spelled(narrow),
                 " { return ", spelled(narrow));
      for (unsigned i = 0; i < columns; ++i) append_all(out_, i == 0 ? "(m[" : ", m[", i, "].xy");
      out_ += "); }\n";
    }
  }

 private:
  Text& out_;
  const Globals& globals_;
  std::map<std::string, std::vector<std::string>> bodies_;
  std::set<std::uint8_t> narrowed_columns_;
};

void declare_at(Text& out, int set, int binding, std::string_view variable,
                std::string_view identifier, std::string_view type) {
  append_all(out, "@group(", set, ") @binding(", binding, ") ", variable, ' ', identifier, ": ",
             type, ";\n");
}

void declare_override(Text& out, const Globals& globals, Global& constant,
                      std::string_view identifier) {
  const Constant value{constant.type, {detail::uniform_data(constant).bits[0]}};
  const std::uint32_t id = constant.constant_id.value_or(0);
  if (id > 0xFFFF || (value.type == float_type && !std::isfinite(value.as_float(0)))) {
    throw Error(concat("WGSL needs a constant to be finite and its id to be below 65536, and ",
                       in_quotes(constant.name), " is not."));
  }
  append_all(out, "@id(", id, ") override ", identifier, ": ", spelled(constant.type), " = ");
  print_constant(out, value, globals);
  out += ";\n";
}

void declare_overrides(Text& out, const Globals& globals) {
  std::set<std::string> declared;
  for (const Layout::ConstantEntry& it : globals.layout.spec_constants) {
    declared.insert(it.identifier);
    declare_override(out, globals, *it.source.shale_data(), it.identifier);
  }
  for (const std::shared_ptr<Global>& constant : globals.module.entry.group_constants) {
    if (!constant) continue;
    const std::string identifier = group_constant_identifier(globals.layout, *constant);
    if (declared.insert(identifier).second) declare_override(out, globals, *constant, identifier);
  }
}

void declare_uniforms(Text& out, const Layout& layout, Types& types) {
  const Layout::Block& block = layout.block;
  if (!block.declared) return;
  append_all(out, "struct ", block.identifier, " {\n");
  for (const Layout::UniformEntry& it : layout.uniforms) {
    const char* const type = spelled(types.widened(it.type, it.array_size > 0));
    append_all(out, "  ", it.identifier, ": ");
    it.array_size > 0 ? append_all(out, "array<", type, ", ", it.array_size, '>')
                      : append(out, type);
    out += ",\n";
  }
  out += "}\n";
  declare_at(out, block.set, block.binding, "var<uniform>", printer::uniforms_instance,
             block.identifier);
}

/// A 1D texture is one row of a 2D one, since WGSL's own has no levels. The faces of a cube that is
/// a storage image are layers.
std::string texture_type(const Layout::TextureEntry& entry) {
  const detail::ImageType type = detail::image_type(entry.kind);
  const char* const shape = type.is_cube && !entry.storage  ? type.is_array ? "cube_array" : "cube"
                            : type.is_array || type.is_cube ? "2d_array"
                            : type.dimensions == 3          ? "3d"
                                                            : "2d";
  if (entry.storage) {
    return concat("texture_storage_", shape, '<', spelled(entry.format).name, ", ",
                  !entry.written ? "read"
                  : entry.read   ? "read_write"
                                 : "write",
                  '>');
  }
  if (type.is_shadow) return concat("texture_depth_", shape);
  return concat("texture_", type.is_multisampled ? "multisampled_" : "", shape, '<',
                spelled(vector_type(type.scalar)), '>');
}

void declare_textures(Text& out, const Layout& layout) {
  const auto sampler_type = [](bool compares) {
    return compares ? "sampler_comparison" : "sampler";
  };
  for (const Layout::TextureEntry& it : layout.textures) {
    declare_at(out, it.set, it.binding, "var", it.identifier, texture_type(it));
    if (it.sampler_binding >= 0)
      declare_at(out, it.set, it.sampler_binding, "var", concat(it.identifier, own_sampler_suffix),
                 sampler_type(detail::is_shadow(it.kind)));
  }
  for (const Layout::SamplerEntry& it : layout.samplers)
    declare_at(out, it.set, it.binding, "var", it.identifier, sampler_type(it.shadow));
}

void declare_buffers(Text& out, const Globals& globals, Types& types) {
  const auto declare = [&](const auto& it, const std::string& type) {
    declare_at(out, it.set, it.binding,
               it.written ? "var<storage, read_write>" : "var<storage, read>", it.identifier, type);
  };
  for (std::size_t i = 0; i < globals.buffers.size(); ++i) {
    const lower::BufferUse& use = globals.buffers[i];
    declare(globals.layout.buffers[i],
            concat("array<", element_type(vector_type(use.scalar), globals.is_atomic(use)), '>'));
  }
  for (const Layout::StorageEntry& it : globals.layout.storage_buffers)
    declare(it, types.of(it.elements, Types::Rules::std430));
}

}  // namespace

std::string element_type(Type type, bool is_atomic) {
  return is_atomic ? concat("atomic<", spelled(type), '>') : spelled(type);
}

std::string group_constant_identifier(const Layout& layout, const Global& constant) {
  const Layout::ConstantEntry* const entry = lower::Entries::find(layout.spec_constants, constant);
  return entry != nullptr ? entry->identifier
                          : concat("group_size__", constant.constant_id.value_or(0));
}

void declare_resources(Text& out, const Globals& globals) {
  const Layout& layout = globals.layout;
  Types types(out, globals);
  declare_overrides(out, globals);
  for (const Layout::BlockEntry& it : layout.blocks) {
    declare_at(out, it.set, it.binding, "var<uniform>", it.identifier,
               types.structure(it.block, it.members, Types::Rules::std140, false));
  }
  declare_uniforms(out, layout, types);
  declare_textures(out, layout);
  declare_buffers(out, globals, types);
  types.declare_narrowing_functions();
}

}  // namespace shale::wgsl
