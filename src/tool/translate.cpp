#include "tool/translate.hpp"

#include "shale/cross.hpp"
#include "support/diagnostics.hpp"

namespace shale::tool {

#ifdef SHALE_HAS_CROSS
Translation translate(const Shader& shader, std::string_view language) {
  return language == "hlsl" ? to_hlsl(shader) : to_msl(shader);
}
#else
Translation translate(const Shader& /*shader*/, std::string_view language) {
  throw Error(concat("--emit ", language,
                     " needs shale::cross, and this shale-opt was built without it.\n"
                     "  Install SPIRV-Cross, and build Shale with SHALE_BUILD_CROSS=ON."));
}
#endif

}  // namespace shale::tool
