#include "target/support.hpp"

#include "analysis/nesting.hpp"
#include "ir/verify.hpp"
#include "support/diagnostics.hpp"
#include "target/missing.hpp"

namespace shale::target {

using namespace ir;

namespace {

/// Ends a message with a target that lacks nothing for the same thing.
std::string advice(const auto& missing_on) {
  for (const Capabilities& other : all_targets()) {
    if (other.integers && missing_on(other) == nullptr)
      return concat(".\n  Do without, or use a target that has, such as ", other.name, '.');
  }
  internal_error("no target has this");
}

/// Says which resource an instruction uses, if any.
std::string naming_resource(const Function& function, const Instruction& it) {
  const Global* resource = nullptr;
  if (info(it.op).rule == Rule::texture) {
    resource = function.textures[it.texture()].get();
  } else if (info(it.op).rule == Rule::storage) {
    resource = function.buffers[it.buffer()].get();
  } else if (const Global* const uniform = uniform_read_by(function, it)) {
    resource = uniform->block;
  }
  return resource == nullptr ? "" : concat(", and this line uses ", in_quotes(resource->name));
}

void check_webgl_limits(const Function& function) {
  // A browser refuses a syntax tree 256 deep, to which each level adds two.
  constexpr std::uint32_t deepest = 120;
  // It allows a variable 64 KiB, and counts 16 bytes for an element of any type.
  constexpr std::uint32_t longest_array = 4096;
  const IdMap<BlockId, std::uint32_t> depths = analysis::find_depths(function, {});
  for (const BlockId id : function.blocks()) {
    const Block& block = function[id];
    if (block.opens() && depths[block.next] > deepest) {
      fail(function.site(block.location),
           concat("WebGL refuses control flow that is nested more than ", deepest,
                  " deep, and each `else SH_IF` is a level.\n  Split the chain in two with an "
                  "outer test, or use another target."));
    }
  }
  if (function.arrays.empty()) return;
  function.for_each_instruction([&](ValueId id) {
    if (info(function[id].op).rule != Rule::array) return;
    const ir::Array& array = function.arrays[function[id].array()];
    if (array.storage == Storage::uniform || array.size() <= longest_array) return;
    fail(function.site(id), concat("WebGL refuses an array of more than ", longest_array,
                                   " elements, and this one has ", array.size(),
                                   ".\n  Use a texture, or another target."));
  });
}

}  // namespace

void check_ports(const Function& function, Stage stage, const Capabilities& has) {
  if (stage == Stage::compute) return;
  const auto check = [&](const Port& port, const auto& missing_for) {
    const char* const missing = missing_for(port, has);
    if (missing == nullptr) return;
    throw Error(
        concat(has.title, " have no ", missing, ", and this program has ", describe(port),
               advice([&](const Capabilities& other) { return missing_for(port, other); })));
  };
  for (const Port& port : stage == Stage::vertex ? function.outputs : function.inputs)
    check(port, missing_for_varying);
  if (stage == Stage::vertex) return;
  for (const Port& port : function.outputs) check(port, missing_for_colour);
}

void check_webgl_limits(const Module& module) {
  constexpr std::uint32_t longest_chain_of_calls = 250;  // of ANGLE's 256
  FunctionMap<std::uint32_t> heights;
  for (const Function& function : module.functions()) {
    check_webgl_limits(function);
    function.for_each_call([&](ValueId id) {
      const std::uint32_t height = heights[&function.callee_of(function[id])] + 1;
      heights[&function] = std::max(heights[&function], height);
      if (height <= longest_chain_of_calls) return;
      fail(function.site(id),
           concat("WebGL refuses calls that are nested more than ", longest_chain_of_calls,
                  " deep.\n  Set Options::inline_functions, or use another target."));
    });
  }
}

void check_code(const Function& function, Stage stage, const Capabilities& has) {
  if (!may_lack_something(function, has)) return;
  const auto check = [&](ValueId id, Location location) {
    const char* missing = missing_for(function, id, stage, has);
    if (missing == nullptr) return;
    fail(function.site(location),
         concat(has.title, " have no ", missing, naming_resource(function, function[id]),
                advice([&](const Capabilities& other) {
                  return missing_for(function, id, stage, other);
                })));
  };
  for (const BlockId block : function.blocks()) {
    const auto check_leaf = [&](Operand operand, Location location) {
      if (is_leaf(function.op_of(operand))) check(operand.value, location);
    };
    for (const ValueId id : function.instructions(block)) {
      check(id, function.location(id));
      for (const Operand operand : function.operands(id))
        check_leaf(operand, function.location(id));
    }
    if (function[block].exit == Exit::open_if)
      check_leaf(function[block].condition, function[block].location);
  }
}

}  // namespace shale::target
