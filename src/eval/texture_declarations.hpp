// Makes textures, images, samplers and views of them, for the front end and for IR text alike.
// Each function fails at `site` if what it is asked for makes no sense.
#pragma once

#include "eval/texture_data.hpp"

namespace shale::detail {

inline constexpr std::uint32_t max_table_size = 1U << 20;

void check_format(const TextureData& texture, ir::TexelFormat format, CallSite site);

/// A texture, a table, an image or an input attachment, with one texel. The last two may have a
/// `base`, whose format they then take, and an image shows its `level`.
std::shared_ptr<TextureData> declare_texture(ir::Global declared, Sampler sampler, int level,
                                             CallSite site);
std::shared_ptr<SamplerData> declare_sampler(ir::Global declared, Sampler sampler, CallSite site);
/// The one view of a texture, or of a table, through `sampler`.
std::shared_ptr<TextureData> view_through(const std::shared_ptr<TextureData>& texture,
                                          const std::shared_ptr<SamplerData>& sampler,
                                          CallSite site);
void set_element(TextureData& table, long long index, const std::shared_ptr<TextureData>& texture,
                 CallSite site);

}  // namespace shale::detail
