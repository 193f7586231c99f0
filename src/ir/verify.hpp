// Checks the rules that every pass may rely on and must keep.
#pragma once

#include <optional>
#include <string>

#include "ir/module.hpp"

namespace shale::ir {

/// A broken rule, in an instruction or else at the end of a block.
struct Fault {
  BlockId block;
  ValueId value;
  std::string message;
};

enum class Form : std::uint8_t { recorded, ssa };

/// The function must be linked.
std::optional<Fault> find_fault(const Function& function, Form form);
/// Throws an internal error that blames `step`. Also checks that the links are up to date.
void verify(const Function& function, Form form, std::string_view step);

/// Throws an internal error if `step` has changed an instruction that is not among `reported`.
void verify_changes(const Function& before, const Function& after, const Table<ValueId>& reported,
                    std::string_view step);

/// What is wrong with the types of an instruction whose operands exist; empty if nothing is.
std::string type_fault(const Function& function, ValueId id);

/// Throws a user's error if the code or the interface does not suit the module's stage.
void check_stage(const Module& module, CallSite site);
/// The same for one function's code. With no stage it may hold anything.
std::optional<Fault> find_stage_fault(const Function& function, Stage stage);

/// "(vec3 normal, float)"
std::string describe(const std::vector<Port>& ports);
std::string describe(const Port& port);

/// The typing rules that have files of their own. They check the number of operands too.
bool is_well_typed_on_texture(const Function& function, ValueId id);
bool is_well_typed_on_buffer(const Function& function, ValueId id);

}  // namespace shale::ir
