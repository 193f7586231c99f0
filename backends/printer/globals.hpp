// What all the functions of a shader share: its interface, its arrays, and their own signatures.
#pragma once

#include <unordered_map>

#include "ir/module.hpp"
#include "lower/entries.hpp"
#include "printer/syntax.hpp"

namespace shale::printer {

/// One port of a function, or an array of several that have the same type.
struct Parameter {
  ir::Type type;
  std::vector<std::uint32_t> ports;

  [[nodiscard]] bool is_array() const { return ports.size() > 1; }
};

struct Signature {
  std::string identifier;
  /// The first output is returned, so it is not among these.
  std::vector<Parameter> inputs, outputs;
  /// Arguments that every call passes first, with their commas between them.
  std::string passed_on{};
};

class Globals {
 public:
  Globals(const ir::Module& its_module, const Layout& its_layout,
          std::span<const lower::BufferUse> its_buffers, const target::Capabilities& target,
          const Syntax& its_syntax);

  const ir::Module& module;
  const Layout& layout;
  /// In the order of the layout's.
  std::span<const lower::BufferUse> buffers;
  const target::Capabilities& has;
  const Syntax syntax;
  /// See discards.hpp.
  const bool flags_discards;

  [[nodiscard]] bool is_main(const ir::Function& function) const { return &function == main_; }
  /// The declared block that a uniform is part of, or null if it stands alone.
  [[nodiscard]] const Layout::BlockEntry* block_of(const ir::Global& uniform) const;
  [[nodiscard]] const std::string& lone_uniform(const ir::Global& uniform) const {
    if (uniform.constant_id)
      return lower::Entries::find(layout.spec_constants, uniform)->identifier;
    return lower::Entries::find(layout.uniforms, uniform)->identifier;
  }
  [[nodiscard]] const Layout::StorageEntry& storage(const ir::Function& function,
                                                    ir::BufferId id) const;
  [[nodiscard]] const Layout::TextureEntry& texture(const ir::Function& function,
                                                    ir::TextureId id) const {
    return *lower::Entries::find(layout.textures, *function.textures[id]);
  }
  [[nodiscard]] const std::string& buffer(std::uint32_t number) const;
  /// Global arrays come first, in the order of the functions. Each one's locals follow those.
  [[nodiscard]] std::uint32_t array_number(const ir::Function& function, ir::ArrayId id) const {
    return array_numbers_.at(&function)[id];
  }
  [[nodiscard]] const Signature& signature(const ir::Function& callee) const {
    return signatures_.at(&callee);
  }
  /// Whether a function or a resource has this identifier, or else one of the inputs and outputs,
  /// which only the main function reads and writes.
  [[nodiscard]] bool is_taken(std::string_view identifier, bool counts_ports) const;

 protected:
  void pass_on(const ir::Function& callee, std::string arguments) {
    signatures_.at(&callee).passed_on = std::move(arguments);
  }

 private:
  void number_arrays();
  void name_functions();

  const ir::Function* main_;
  ir::FunctionMap<ir::IdMap<ir::ArrayId, std::uint32_t>> array_numbers_;
  ir::FunctionMap<Signature> signatures_;
  /// The functions' identifiers, and the interface's if they are too many to search.
  /// Each is marked if it is a port's.
  std::unordered_map<std::string_view, bool> taken_;
  bool is_interface_listed_ = false;
};

}  // namespace shale::printer
