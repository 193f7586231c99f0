#include "target/requirements.hpp"

namespace shale::target {

using namespace ir;

namespace {

constexpr const char* basic_subgroups = "GL_KHR_shader_subgroup_basic";

const char* extension_for(Op op) {
  switch (op) {
    case Op::ddx_fine:
    case Op::ddy_fine:
    case Op::ddx_coarse:
    case Op::ddy_coarse: return "GL_ARB_derivative_control";
    case Op::subgroup_elect:
    case Op::subgroup_barrier: return basic_subgroups;
    case Op::subgroup_all:
    case Op::subgroup_any:
    case Op::subgroup_all_equal: return "GL_KHR_shader_subgroup_vote";
    case Op::subgroup_ballot:
    case Op::subgroup_first:
    case Op::subgroup_broadcast: return "GL_KHR_shader_subgroup_ballot";
    case Op::subgroup_shuffle: return "GL_KHR_shader_subgroup_shuffle";
    case Op::quad_broadcast:
    case Op::quad_swap: return "GL_KHR_shader_subgroup_quad";
    case Op::subgroup_reduce:
    case Op::subgroup_inclusive:
    case Op::subgroup_exclusive: return "GL_KHR_shader_subgroup_arithmetic";
    default: return nullptr;
  }
}

void add_once(std::vector<std::string>& sorted, std::string_view name) {
  const auto place = std::ranges::lower_bound(sorted, name);
  if (place == sorted.end() || *place != name) sorted.emplace(place, name);
}

void require_builtin(Builtin which, Layout& layout) {
  switch (which) {
    case Builtin::helper_invocation: return add_once(layout.features, opengl_4_5);
    case Builtin::layer_out:
      return add_once(layout.extensions, "GL_ARB_shader_viewport_layer_array");
    case Builtin::subgroup_size:
    case Builtin::subgroup_invocation:
    case Builtin::subgroup_id:
    case Builtin::subgroup_count: return add_once(layout.extensions, basic_subgroups);
    default: return;
  }
}

void require_instruction(const Instruction& it, Layout& layout) {
  if (it.op == Op::set_builtin) require_builtin(it.builtin(), layout);
  if (const char* const extension = extension_for(it.op)) add_once(layout.extensions, extension);
  if (!is_atomic(it.op) || it.type.scalar != ScalarType::f32) return;
  if (it.op == Op::image_atomic && it.atomic == Atomic::exchange) {
    add_once(layout.features, opengl_4_5);
  } else {
    add_once(layout.extensions, "GL_NV_shader_atomic_float");
  }
}

bool may_require(Op op) {
  return op == Op::set_builtin || is_atomic(op) || extension_for(op) != nullptr;
}

}  // namespace

void list_requirements(const Module& module, const Capabilities& has, Layout& layout) {
  // What the earlier versions lack has been refused, or built from what they have.
  if (!has.storage) return;
  for (const Function& function : module.functions()) {
    for (const ValueId id : function.value_ids()) {
      if (!is_leaf(function[id].op)) break;
      if (function[id].op == Op::builtin) require_builtin(function[id].builtin(), layout);
    }
    if (function.has_any(may_require))
      function.for_each_instruction([&](ValueId id) { require_instruction(function[id], layout); });
  }
}

}  // namespace shale::target
