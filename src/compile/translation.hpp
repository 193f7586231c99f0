// The words by which JSON and generated headers know a Translation's parts.
#pragma once

#include "shale/translation.hpp"

namespace shale::detail {

const char* name_of(Translation::Binding::Kind kind);
const char* name_of(Translation::Binding::Bank bank);

}  // namespace shale::detail
