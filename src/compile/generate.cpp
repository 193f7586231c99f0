#include "shale/generate.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <locale>

#include "compile/translation.hpp"
#include "support/diagnostics.hpp"
#include "support/files.hpp"
#include "target/capabilities.hpp"

namespace shale {
namespace {

// The tables are searched by name rather than spelled as identifiers, because a uniform may be
// called "light.colour" or "delete". They abort rather than throw, as engines often have no
// exceptions; in a constant expression either is a compile error.
constexpr std::string_view header_types = R"(
struct Entry {
  std::string_view name, identifier, type;
  int location, set, binding;
  std::size_t array_size, offset, stride;
};

template <class T>
struct List {
  const T* data;
  std::size_t size;
  constexpr const T* begin() const { return data; }
  constexpr const T* end() const { return data + size; }
};

struct Entries : List<Entry> {
  // Null if the shader has no such entry.
  constexpr const Entry* find(std::string_view name) const {
    for (const Entry& entry : *this) {
      if (entry.name == name) return &entry;
    }
    return nullptr;
  }
  constexpr const Entry& operator[](std::string_view name) const {
    for (const Entry& entry : *this) {
      if (entry.name == name) return entry;
    }
    std::abort();  // the shader has no entry with this name
  }
};

struct Shader {
  const char* text;
  List<std::uint32_t> words;
  Entries inputs, outputs, uniforms, textures, buffers;
  Entry block;
  List<unsigned char> initial_uniforms;
  unsigned group_size[3];
  const char* layout_json;
  Entries blocks, storage_buffers, members, samplers, spec_constants;
  List<std::string_view> extensions, features;
  const char* entry_point;
  // Of HLSL and Metal: `type` is the bank, `binding` the register or index, and `set` the space.
  Entries bindings, sampler_bindings;
};
)";

bool is_identifier(std::string_view name) {
  const auto is_allowed = [](char c) {
    return c == '_' || std::isalnum(c, std::locale::classic());
  };
  return !name.empty() && !std::isdigit(name[0], std::locale::classic()) &&
         std::all_of(name.begin(), name.end(), is_allowed);
}

/// C++'s keywords, the macros that are not in capitals, and what the header itself declares.
constexpr std::string_view taken_in_cpp =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t"
    " char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long mutable namespace new noexcept not "
    "not_eq"
    " nullptr operator or or_eq private protected public register reinterpret_cast requires return"
    " short signed sizeof static static_assert static_cast struct switch template this thread_local"
    " throw true try typedef typeid typename typeof union unsigned using virtual void volatile "
    "wchar_t"
    " while xor xor_eq defined errno linux unix stdin stdout stderr NULL EOF std ";
constexpr std::string_view taken_by_header = " Entry Entries List Shader shale_tables ";

bool is_listed(std::string_view name, std::string_view list) {
  return list.find(concat(' ', name, ' ')) != std::string_view::npos;
}

bool is_namespace(std::string_view name) {
  for (std::size_t end = name.find("::"); end != std::string_view::npos; end = name.find("::")) {
    if (!is_namespace(name.substr(0, end))) return false;
    name.remove_prefix(end + 2);
  }
  return is_identifier(name) && !is_listed(name, taken_in_cpp);
}

const char* extension_of(const Shader& shader) {
  switch (target::capabilities_of(shader.target()).language) {
    case target::Language::spirv: return ".spv";
    case target::Language::arb: return ".arb";
    case target::Language::wgsl: return ".wgsl";
    case target::Language::glsl: break;
  }
  switch (shader.layout().stage) {
    case Stage::vertex: return ".vert";
    case Stage::fragment: return ".frag";
    case Stage::compute: return ".comp";
    case Stage::none: break;
  }
  internal_error("a shader has no stage");
}

/// What is written for a Shader or a Translation. It refers to that.
struct Product {
  explicit Product(const Shader& it)
      : layout(it.layout()),
        extension(extension_of(it)),
        text(it.words().empty() ? std::string_view(it.text()) : ""),
        words(it.words()),
        json(layout.to_json()) {}
  explicit Product(const Translation& it)
      : layout(it.layout),
        extension(it.language == Translation::Language::hlsl ? ".hlsl" : ".metal"),
        text(it.text),
        json(it.to_json()),
        entry_point(it.entry_point) {
    for (const Translation::Binding& each : it.bindings)
      (each.kind == Translation::Binding::Kind::sampler ? samplers : bindings).push_back(each);
  }

  [[nodiscard]] std::string_view code() const {
    if (words.empty()) return text;
    return {reinterpret_cast<const char*>(words.data()), words.size() * 4};
  }

  const Layout& layout;
  std::string_view extension, text;
  std::vector<std::uint32_t> words;
  std::string json;
  std::string_view entry_point = "main";
  /// Apart, because a texture's own sampler has the texture's name.
  std::vector<Translation::Binding> bindings, samplers;
};

Product product_of(const std::variant<Shader, Translation>& shader) {
  return std::visit([](const auto& it) { return Product(it); }, shader);
}

/// A string literal, with a line of source for each line of `text`.
std::string literal(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '\n') {
      result += "\\n\"\n    \"";
    } else if (c == '"' || c == '\\' || c == '?') {
      result += {'\\', c};
    } else if (byte < ' ' || byte > '~') {
      char octal[8];
      std::snprintf(octal, sizeof octal, "\\%03o", unsigned{byte});
      result += octal;
    } else {
      result += c;
    }
  }
  return result + '"';
}

struct Entry {
  std::string name, identifier, type;
  int location = -1, set = -1, binding = -1;
  std::size_t array_size = 0, offset = 0, stride = 0;
};

std::string initializer(const Entry& e) {
  return concat('{', literal(e.name), ", ", literal(e.identifier), ", ", literal(e.type), ", ",
                e.location, ", ", e.set, ", ", e.binding, ", ", e.array_size, ", ", e.offset, ", ",
                e.stride, '}');
}
std::string initializer(const Layout::Variable& v) {
  return initializer(Entry{v.name, v.identifier, type_name(v.type), v.location});
}
std::string initializer(const Layout::UniformEntry& u) {
  return initializer(Entry{u.name, u.identifier, type_name(u.type), u.location, -1, -1,
                           u.array_size, u.offset, u.array_stride});
}
std::string initializer(const Layout::TextureEntry& t) {
  std::string type = type_name(t.kind);
  if (t.storage) type.replace(type.find("sampler"), 7, "image");
  return initializer(
      Entry{t.name, t.identifier, type, t.attachment, t.set, t.binding, t.array_size});
}
std::string initializer(const Layout::SamplerEntry& s) {
  return initializer(
      Entry{s.name, s.identifier, s.shadow ? "samplerShadow" : "sampler", -1, s.set, s.binding});
}
std::string initializer(const Layout::BlockEntry& b) {
  if (b.push_constants)
    return initializer(Entry{b.name, b.identifier, "push_constants", -1, -1, -1, 0, 0, b.size});
  return initializer(Entry{b.name, b.identifier, "block", -1, b.set, b.binding, 0, 0, b.size});
}
std::string initializer(const Layout::StorageEntry& b) {
  return initializer(Entry{b.name, b.identifier, "buffer", -1, b.set, b.binding, 0, 0, b.stride});
}
std::string initializer(const Layout::ConstantEntry& c) {
  return initializer(Entry{c.name, c.identifier, type_name(c.type), static_cast<int>(c.id)});
}
std::string initializer(const std::string& name) { return literal(name); }
std::string initializer(const Layout::BufferEntry& b) {
  return initializer(
      Entry{b.name, b.identifier, "buffer", b.index, b.set, b.binding, 0, 0, b.element_size});
}
std::string initializer(const Layout::Block& block) {
  if (!block.declared) return initializer(Entry{});
  return initializer(Entry{"uniforms", block.identifier, "block", -1, block.set, block.binding});
}
std::string initializer(const Translation::Binding& b) {
  return initializer(Entry{b.name, detail::name_of(b.kind), detail::name_of(b.bank), -1, b.space,
                           b.index, b.count});
}
std::string initializer(std::uint32_t word) { return std::to_string(word) + 'u'; }
std::string initializer(std::byte byte) { return std::to_string(std::to_integer<int>(byte)); }

/// Lists members at every depth, by names like "frame.suns.colour". An offset counts from the start
/// of the block or the buffer, through the first element of each array.
void list_members(const std::vector<Layout::Member>& members, const std::string& outer,
                  std::size_t start, std::vector<Entry>& entries) {
  for (const Layout::Member& member : members) {
    const std::string name = member.name.empty() ? outer : concat(outer, '.', member.name);
    const auto [count, stride] =
        member.dimensions.empty() ? Layout::Member::Dimension{} : member.dimensions[0];
    entries.push_back({name, member.identifier,
                       member.members.empty() ? type_name(member.type) : member.structure, -1, -1,
                       -1, count, start + member.offset, stride});
    list_members(member.members, name, start + member.offset, entries);
  }
}

std::vector<Entry> members_in(const Layout& layout) {
  std::vector<Entry> entries;
  for (const Layout::BlockEntry& block : layout.blocks)
    list_members(block.members, block.name, 0, entries);
  for (const Layout::StorageEntry& buffer : layout.storage_buffers)
    list_members(buffer.elements.members, buffer.name, 0, entries);
  return entries;
}

/// Appends an array to `header`, and returns the initializer of a List of it.
template <class T>
std::string define_list(std::string& header, const char* type, const std::string& name,
                        const std::vector<T>& items) {
  if (items.empty()) return "{nullptr, 0}";
  const std::size_t to_a_line = std::is_class_v<T> ? 1 : 8;
  header += concat("inline constexpr ", type, ' ', name, "[] = {");
  for (std::size_t i = 0; i < items.size(); ++i) {
    header += (i % to_a_line == 0 ? "\n    " : " ") + initializer(items[i]) + ',';
  }
  header += "\n};\n";
  return concat('{', name, ", ", items.size(), '}');
}

void define_shader(std::string& header, const std::string& name, const Product& shader) {
  const Layout& layout = shader.layout;
  const std::string tables = concat("shale_tables::", name);
  header += concat("\nnamespace ", tables, " {\n");
  const auto list = [&](const char* type, const char* member, const auto& items) {
    return define_list(header, type, member, items);
  };
  const auto entries = [&](const char* member, const auto& items) {
    return '{' + list("Entry", member, items) + '}';
  };
  const auto& [x, y, z] = layout.group_size;
  const std::string members[] = {literal(shader.text),
                                 list("std::uint32_t", "words", shader.words),
                                 entries("inputs", layout.inputs),
                                 entries("outputs", layout.outputs),
                                 entries("uniforms", layout.uniforms),
                                 entries("textures", layout.textures),
                                 entries("buffers", layout.buffers),
                                 initializer(layout.block),
                                 list("unsigned char", "initial_uniforms", layout.pack_uniforms()),
                                 concat('{', x, ", ", y, ", ", z, '}'),
                                 literal(shader.json),
                                 entries("blocks", layout.blocks),
                                 entries("storage_buffers", layout.storage_buffers),
                                 entries("members", members_in(layout)),
                                 entries("samplers", layout.samplers),
                                 entries("spec_constants", layout.spec_constants),
                                 list("std::string_view", "extensions", layout.extensions),
                                 list("std::string_view", "features", layout.features),
                                 literal(shader.entry_point),
                                 entries("bindings", shader.bindings),
                                 entries("sampler_bindings", shader.samplers)};
  header += "inline constexpr Shader shader{\n";
  for (const std::string& member : members) header += "    " + member + ",\n";
  header += concat("};\n}\ninline constexpr const Shader& ", name, " = ", tables, "::shader;\n");
}

void refuse_derived(const Layout& layout, CallSite site) {
  if (std::ranges::none_of(layout.uniforms, &Layout::UniformEntry::derived)) return;
  fail(site,
       "a generated shader runs without Shale, so nothing could compute its derived uniforms.\n  "
       "Compile it without Options::lift_uniforms.");
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code failure;
  if (!folder.empty()) std::filesystem::create_directories(folder, failure);
  if (failure) {
    throw Error(concat("cannot make ", in_quotes(from_path(folder)), ": ", failure.message()));
  }
}

}  // namespace

void ShaderBundle::check_name(const std::string& name, CallSite site) const {
  if (!is_identifier(name)) {
    fail(site, concat("a generated shader cannot be called ", in_quotes(name),
                      ": use letters, digits and underscores, and do not start with a digit"));
  }
  if (shaders_.contains(name))
    fail(site, concat("there is already a shader called ", in_quotes(name)));
}

void ShaderBundle::add(const std::string& name, const Shader& shader, CallSite site) {
  check_name(name, site);
  refuse_derived(shader.layout(), site);
  shaders_.emplace(name, shader);
}

void ShaderBundle::add(const std::string& name, const Translation& shader, CallSite site) {
  check_name(name, site);
  refuse_derived(shader.layout, site);
  shaders_.emplace(name, shader);
}

void ShaderBundle::add(const std::string& name, const ShaderPair& pair, CallSite site) {
  add(name + "_vertex", pair.vertex, site);
  add(name + "_fragment", pair.fragment, site);
}

void ShaderBundle::write_files(const std::string& folder) const {
  make_folder(to_path(folder));
  std::string list;
  const auto write = [&](const std::string& file, std::string_view contents) {
    write_file(path_in(folder, file), contents);
    list += file + '\n';
  };
  for (const auto& [name, shader] : shaders_) {
    const Product product = product_of(shader);
    write(concat(name, product.extension), product.code());
    write(name + ".json", product.json);
  }
  // Last, as a build system takes it for the sign that the rest is there.
  write_file(path_in(folder, "shaders.txt"), list);
}

std::string ShaderBundle::to_header(const std::string& name_space) const {
  if (!is_namespace(name_space)) {
    throw Error(concat(in_quotes(name_space), " is not the name of a C++ namespace"));
  }
  std::string header = concat(
      "// Generated by Shale. Edit the generator, not this file.\n#pragma once\n\n"
      "#include <cstddef>\n#include <cstdint>\n#include <cstdlib>\n#include <string_view>\n\n"
      "namespace ",
      name_space, " {\n", header_types);
  for (const auto& [name, shader] : shaders_) {
    std::string spelling = name;
    if (is_listed(name, taken_in_cpp) || is_listed(name, taken_by_header)) {
      while (shaders_.contains(spelling)) spelling += '_';
    }
    // A name in capitals may be any header's macro.
    const bool may_be_macro =
        std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
    if (may_be_macro)
      append_all(header, "\n#pragma push_macro(\"", spelling, "\")\n#undef ", spelling);
    define_shader(header, spelling, product_of(shader));
    if (may_be_macro) append_all(header, "#pragma pop_macro(\"", spelling, "\")\n");
  }
  return header + "\n}\n";
}

int generate(int argc, const char* const* argv, const std::function<void(ShaderBundle&)>& fill) {
  if ((argc != 2 && argc != 3) || argv[1][0] == '-') {
    std::fputs("Writes generated shaders. Give a FOLDER for files, or a HEADER and a NAMESPACE.\n",
               stderr);
    return 2;
  }
  try {
    ShaderBundle bundle;
    fill(bundle);
    if (argc == 2) {
      bundle.write_files(argv[1]);
    } else {
      make_folder(to_path(argv[1]).parent_path());
      write_file(argv[1], bundle.to_header(argv[2]));
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

}  // namespace shale
