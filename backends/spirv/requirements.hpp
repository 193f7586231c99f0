// What a module's capabilities ask of SPIR-V, and of the API that runs it.
#pragma once

#include "shale/layout.hpp"
#include "spirv/module.hpp"
#include "target/capabilities.hpp"

namespace shale::spirv {

/// As the module's header has it.
Word version_for(std::span<const spv::Capability> capabilities);
std::vector<std::string_view> extensions_for(std::span<const spv::Capability> capabilities);

/// Sets the layout's `extensions` and `features`, once all the code has been written.
void list_requirements(const Module& module, const target::Capabilities& has, Layout& layout);

}  // namespace shale::spirv
