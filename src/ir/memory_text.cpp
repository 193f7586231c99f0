#include "ir/memory_text.hpp"

#include "ir/parse_state.hpp"
#include "ir/printer.hpp"
#include "support/diagnostics.hpp"

namespace shale::ir {
namespace {

using Use = Memory::Use;

/// Leaves out the first `skipped` dimensions.
void print_member_type(std::string& out, const Member& member, std::size_t skipped = 0) {
  if (member.members.empty()) {
    append_all(out, ' ', type_name(member.type));
  } else {
    append_all(out, " struct ", in_quotes(member.structure), " (");
    for (const Member& inner : member.members) {
      print_member_type(out, inner);
      append_all(out, ' ', in_quotes(inner.name));
    }
    out += " )";
  }
  for (const Member::Dimension& dimension : std::span(member.dimensions).subspan(skipped))
    append_all(out, '[', dimension.count, ']');
}

void print_name_and_place(std::string& out, const Memory& memory) {
  append_all(out, ' ', in_quotes(memory.name));
  if (memory.bind_point)
    append_all(out, " at ", memory.bind_point->set, ' ', memory.bind_point->slot);
}

Member read_member_type(Scanner& in, bool is_in_buffer, unsigned depth) {
  Member member;
  if (in.accept("struct")) {
    if (depth == max_struct_depth)
      in.fail(concat("structs nest at most ", max_struct_depth, " deep"));
    member.structure = in.string();
    in.expect('(');
    do {
      member.members.push_back(read_member_type(in, is_in_buffer, depth + 1));
      member.members.back().name = in.string();
    } while (!in.accept(')'));
  } else {
    member.type = in.type();
    if (is_in_buffer && member.type.scalar == ScalarType::boolean)
      in.fail("a buffer keeps a bool as a uint");
  }
  for (const std::uint32_t extent : read_extents(in)) member.dimensions.push_back({extent});
  return member;
}

Memory read_memory(Scanner& in, Use use) {
  const TextPosition start = in.position();
  Member root = read_member_type(in, is_buffer(use), 0);
  if (is_buffer(use)) {
    root.dimensions.insert(root.dimensions.begin(), Member::Dimension{});
  } else if (root.members.empty() || !root.dimensions.empty()) {
    fail_at(start, "a block is one struct");
  }
  for_each_part(root, "", [&](const PartOfBlock& part) {
    if (part.extents.size() > max_array_rank || element_count(part.extents) > max_array_elements)
      fail_at(start, concat("nested arrays have at most ", max_array_elements, " elements, in ",
                            max_array_rank, " dimensions"));
  });
  std::string name = in.string();
  const std::optional<BindPoint> place = accept_bind_point(in);
  try {
    Memory memory(std::move(name), use, std::move(root));
    memory.bind_point = place;
    return memory;
  } catch (const Error& error) {
    fail_at(start, error.what());
  }
}

void read_block(ParseState& state) {
  Scanner& in = state.in;
  in.expect(concat('k', state.blocks.size()));
  const Memory declared =
      read_memory(in, in.accept("push") ? Use::push_constants : Use::uniform_block);
  // The numbers come first, so that a short text cannot ask for much memory.
  std::vector<UniformValue> values;
  for_each_part(declared.root, "", [&](const PartOfBlock& part) {
    values.push_back({read_numbers(in, part.leaf.type.scalar,
                                   element_count(part.extents) * part.leaf.type.components()),
                      {}});
  });
  const std::shared_ptr<Memory>& block =
      state.blocks.emplace_back(state.bindings.new_block(declared));
  for (std::size_t i = 0; i < values.size(); ++i)
    state.bindings.set_part(block, i, std::move(values[i]));
}

void read_buffer(ParseState& state) {
  Scanner& in = state.in;
  in.expect(concat('b', state.buffers.size()));
  const Memory declared =
      read_memory(in, in.accept("readonly") ? Use::read_only_buffer : Use::buffer);
  std::vector<std::uint32_t> words;
  if (in.accept("size")) {
    const std::uint32_t count =
        in.number(static_cast<std::uint32_t>(max_memory_bytes / declared.size));
    words = read_numbers(in, ScalarType::u32, count * declared.size / 4);
  }
  state.buffers.push_back(state.bindings.new_buffer(declared, std::move(words)));
}

}  // namespace

void print_block(std::string& out, std::size_t number, const Memory& block,
                 const Bindings& bindings) {
  append_all(out, "block k", number, block.use == Use::push_constants ? " push" : "");
  print_member_type(out, block.root);
  print_name_and_place(out, block);
  for (const Memory::Part& part : block.parts)
    print_numbers(out, part.uniform->type.scalar, bindings.value_of(*part.uniform).bits);
  out += '\n';
}

void print_buffer(std::string& out, std::size_t number, Memory& buffer, const Bindings& bindings,
                  Texels contents) {
  append_all(out, "buffer b", number, buffer.use == Use::read_only_buffer ? " readonly" : "");
  print_member_type(out, buffer.root, 1);
  print_name_and_place(out, buffer);
  if (contents == Texels::included) {
    const std::vector<std::uint32_t>& words = bindings.words_of(buffer);
    append_all(out, " size ", 4 * words.size() / buffer.size);
    print_numbers(out, ScalarType::u32, words);
  }
  out += '\n';
}

bool accept_memory_line(ParseState& state) {
  if (state.version == 1) return false;
  if (state.in.accept("block")) {
    read_block(state);
  } else if (state.in.accept("buffer")) {
    read_buffer(state);
  } else {
    return false;
  }
  return true;
}

}  // namespace shale::ir
