#include "printer/locals.hpp"

#include "support/diagnostics.hpp"
#include "target/names.hpp"

namespace shale::printer {

using namespace ir;

void Locals::begin_declaration(Type type, bool changes) {
  if (globals_.syntax.c_statements) return append_all(out_, type_name(type), ' ');
  out_ += changes ? "var " : "let ";
}

void Locals::declare(ValueId id, Scope scope, Start start) {
  if (const std::string_view name = variables_.name_of(id); name.empty()) {
    spellings_[id] = ++numbered_;
  } else {
    bind(id, identifier(name, scope));
  }
  const Syntax& syntax = globals_.syntax;
  begin_declaration(function_[id].type, !syntax.c_statements && variables_.is_assigned_again(id));
  print(id);
  if (start == Start::unset && !syntax.c_statements)
    append_all(out_, ": ", syntax.type_name(function_[id].type));
}

std::string Locals::declare_temporary(Type type, Scope scope) {
  std::string temporary = identifier({}, scope);
  begin_declaration(type, false);
  out_ += temporary;
  return temporary;
}

void Locals::declare_counter(ValueId id, Scope scope) {
  if (!variables_.name_of(id).empty() || !is_integer(function_[id].type.scalar))
    return declare(id, scope);
  for (const char* letter : {"i", "j", "k"}) {
    if (!take(letter, scope)) continue;
    bind(id, letter);
    begin_declaration(function_[id].type, true);
    return out_ += letter;
  }
  declare(id, scope);
}

void Locals::print(ValueId id) {
  const std::uint32_t spelling = spellings_[variables_.variable_of(id)];
  if ((spelling & is_word) != 0) {
    out_ += words_[spelling - is_word];
  } else if (spelling < 100) {
    out_ += 't';
    if (spelling >= 10) out_ += static_cast<char>('0' + spelling / 10);
    out_ += static_cast<char>('0' + spelling % 10);
  } else {
    append_all(out_, 't', spelling);
  }
}

bool Locals::take(const std::string& identifier, Scope scope) {
  if (globals_.is_taken(identifier, globals_.is_main(function_))) return false;
  Use& use = uses_[identifier];
  if (use.free_from > raw(scope.first)) return false;
  use.free_from = raw(scope.last) + 1;
  ++named_;
  return true;
}

std::string Locals::identifier(std::string_view name, Scope scope) {
  if (name.empty()) return concat('t', ++numbered_);
  const std::string base = target::local_identifier(name, globals_.has.language);
  std::string identifier = base;
  while (!take(identifier, scope)) identifier = target::numbered(base, ++uses_[base].last_suffix);
  return identifier;
}

void Locals::bind(ValueId id, std::string spelling) {
  spellings_[id] = is_word + size_of(words_);
  words_.push_back(std::move(spelling));
}

}  // namespace shale::printer
