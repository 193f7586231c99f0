#include "glsl/resources.hpp"

#include <set>

#include "glsl/spellings.hpp"
#include "support/diagnostics.hpp"

namespace shale::glsl {

using namespace ir;

namespace {

void declare_member(Text& out, const Member& member) {
  append_all(out, member.members.empty() ? type_name(member.type) : member.structure.c_str(), ' ',
             member.identifier);
  for (const Member::Dimension& dimension : member.dimensions) {
    out += '[';
    if (dimension.count > 0) append(out, dimension.count);
    out += ']';
  }
  out += ';';
}

/// With their braces.
void declare_members(Text& out, const std::vector<Member>& members) {
  out += " {\n";
  for (const Member& member : members) {
    out += "  ";
    declare_member(out, member);
    out += '\n';
  }
  out += '}';
}

/// Each once, and after those that it holds.
void declare_structures(Text& out, const Member& member, std::set<std::string_view>& declared) {
  if (member.members.empty() || !declared.insert(member.structure).second) return;
  for (const Member& inner : member.members) declare_structures(out, inner, declared);
  append_all(out, "struct ", member.structure);
  declare_members(out, member.members);
  out += ";\n";
}

void begin_block(Text& out, std::string_view name, int binding, const target::Capabilities& has) {
  append_all(out, "layout(std140", has.bindings ? concat(", binding = ", binding) : "",
             ") uniform ", name);
}

void declare_uniforms(Text& out, const Layout& layout, const target::Capabilities& has) {
  const Layout::Block& block = layout.block;
  if (block.declared) {
    begin_block(out, block.identifier, block.binding, has);
    out += " {\n";
  }
  for (const Layout::UniformEntry& it : layout.uniforms) {
    append_all(out, block.declared ? "  " : "uniform ", type_name(it.type), ' ', it.identifier);
    if (it.array_size > 0) append_all(out, '[', it.array_size, ']');
    out += ";\n";
  }
  if (block.declared) out += "};\n";
}

/// Whether invocations may read what others write.
bool has_barriers(const Module& module) {
  return module.has(Op::barrier) || module.has(Op::memory_barrier) ||
         module.has(Op::subgroup_barrier);
}

const char* image_qualifier(const Layout::TextureEntry& image, const Globals& globals) {
  if (image.source.shale_data()->is_image && image.written && has_barriers(globals.module))
    return "coherent ";
  return !image.read ? "writeonly " : !image.written ? "readonly " : "";
}

void declare_textures(Text& out, const Globals& globals) {
  for (const Layout::TextureEntry& it : globals.layout.textures) {
    out.begin_line(0);
    if (it.storage) {
      append_all(out, "layout(binding = ", it.binding, ", ", format_qualifier(it.format), ") ",
                 image_qualifier(it, globals), "uniform ", image_type_name(it.kind));
    } else {
      if (globals.has.bindings) append_all(out, "layout(binding = ", it.binding, ") ");
      append_all(out, "uniform ", globals.has.precisions ? "highp " : "", type_name(it.kind));
    }
    append_all(out, ' ', it.identifier);
    if (it.array_size > 0) append_all(out, '[', it.array_size, ']');
    out.end_line(";");
  }
}

/// None is `restrict`, since two of them may be the same buffer.
void declare_buffers(Text& out, const Globals& globals) {
  for (std::size_t i = 0; i < globals.buffers.size(); ++i) {
    const Layout::BufferEntry& it = globals.layout.buffers[i];
    out.begin_line(0);
    append_all(out, "layout(std430, binding = ", it.binding, ") ",
               has_barriers(globals.module) ? "coherent " : "", "buffer f", it.binding, " { ",
               type_name(vector_type(globals.buffers[i].scalar)), ' ', it.identifier);
    out.end_line("[]; };");
  }
  for (const Layout::StorageEntry& it : globals.layout.storage_buffers) {
    const bool is_coherent = it.written && has_barriers(globals.module);
    out.begin_line(0);
    append_all(out, "layout(std430, binding = ", it.binding, ") ", it.read_only ? "readonly " : "",
               is_coherent ? "coherent " : "", "buffer ", it.block, " { ");
    Member elements = it.elements;
    elements.identifier = it.identifier;
    declare_member(out, elements);
    out.end_line(" };");
  }
}

}  // namespace

void declare_resources(Text& out, const Globals& globals) {
  const Layout& layout = globals.layout;
  std::set<std::string_view> structures;
  for (const Layout::BlockEntry& it : layout.blocks) {
    for (const Member& member : it.members) declare_structures(out, member, structures);
  }
  for (const Layout::StorageEntry& it : layout.storage_buffers)
    declare_structures(out, it.elements, structures);
  for (const Layout::BlockEntry& it : layout.blocks) {
    begin_block(out, it.block, it.binding, globals.has);
    declare_members(out, it.members);
    append_all(out, ' ', it.identifier, ";\n");
  }
  declare_uniforms(out, layout, globals.has);
  declare_textures(out, globals);
  declare_buffers(out, globals);
}

}  // namespace shale::glsl
