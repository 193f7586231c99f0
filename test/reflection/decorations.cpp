// What a module promises its driver. Software drivers give the same results without these.
#include "shale/resources.hpp"
#include "support/common.hpp"
#include "support/spirv_listing.hpp"
#include "support/validate.hpp"

namespace shale::test {
namespace {

SpirvListing listing_of(const Program& program, const Options& options = {},
                        Target target = Target::spirv_vulkan) {
  const Shader shader = compile(program, target, options);
  EXPECT_EQ(validate(shader), "");
  return SpirvListing(shader);
}

/// The ids that have it, themselves or on a member.
std::vector<std::uint32_t> decorated(const SpirvListing& listing, spv::Decoration decoration) {
  std::vector<std::uint32_t> ids;
  for (const spv::Op op : {spv::OpDecorate, spv::OpMemberDecorate}) {
    for (const SpirvListing::Operands& operands : listing.all(op)) {
      if (operands[op == spv::OpDecorate ? 1 : 2] == decoration) ids.push_back(operands[0]);
    }
  }
  return ids;
}

TEST(Decorations, MarkTheOperandOfEachLookUpWhoseTextureVaries) {
  const TextureTable<Texture2D> table{"table", 4};
  const SamplerState blended{"blended"};
  const SpirvListing listing = listing_of(fragment_shader([&](const Vec2& uv, const Int& i) {
    return texture(table[i], uv) + texture(table[i].with(blended), uv) +
           texelFetch(table[i], IVec2(), 0);
  }));
  const std::vector<std::uint32_t> marked = decorated(listing, spv::DecorationNonUniform);
  std::size_t look_ups = 0;
  for (const spv::Op op :
       {spv::OpImageSampleImplicitLod, spv::OpImageSampleExplicitLod, spv::OpImageFetch}) {
    for (const SpirvListing::Operands& operands : listing.all(op)) {
      EXPECT_THAT(marked, testing::Contains(operands[2]));
      ++look_ups;
    }
  }
  EXPECT_EQ(look_ups, 3U);
}

TEST(Decorations, LetMemoryAliasOnlyIfSomeIsWritten) {
  const StorageBuffer<Float> a{"a"}, b{"b"};
  const StorageImage2D c{"c", TexelFormat::r32f}, d{"d", TexelFormat::r32f};
  const auto total = [&] { return a[0] + b[0] + imageLoad(c, {}).x() + imageLoad(d, {}).x(); };
  const SpirvListing reading = listing_of(fragment_shader([&] { return Vec4(total()); }));
  EXPECT_EQ(decorated(reading, spv::DecorationAliased).size(), 0U);
  EXPECT_EQ(decorated(reading, spv::DecorationNonWritable).size(), 4U);
  for (const bool fences : {false, true}) {
    const SpirvListing writing = listing_of(fragment_shader([&] {
      a[1] = total();
      if (fences) memoryBarrier();
      imageStore(c, {}, Vec4(1));
    }));
    EXPECT_EQ(decorated(writing, spv::DecorationAliased).size(), 4U);
    EXPECT_EQ(decorated(writing, spv::DecorationNonWritable).size(), 2U);
    EXPECT_EQ(decorated(writing, spv::DecorationCoherent).size(), fences ? 2U : 0U);
  }
}

TEST(Decorations, CarryInterpolationAndAnInvariantPosition) {
  const Program fragment =
      fragment_shader([](const Centroid<NoPerspective<Vec2>>& a,
                         const PerSample<Centroid<Vec2>>& b) { return Vec4(a, b); });
  const Program vertex = vertex_shader([](const Vec4& position) { return position; });
  for (const Target target : {Target::spirv_gl, Target::spirv_vulkan}) {
    const SpirvListing listing = listing_of(fragment, {}, target);
    const std::vector<std::uint32_t> ports = decorated(listing, spv::DecorationLocation);
    EXPECT_EQ(decorated(listing, spv::DecorationCentroid), std::vector{ports.at(0)});
    EXPECT_EQ(decorated(listing, spv::DecorationNoPerspective), std::vector{ports.at(0)});
    EXPECT_EQ(decorated(listing, spv::DecorationSample), std::vector{ports.at(1)});
    for (const bool is_asked : {false, true}) {
      const SpirvListing placing = listing_of(vertex, {.invariant_position = is_asked}, target);
      EXPECT_EQ(decorated(placing, spv::DecorationInvariant).size(), is_asked ? 1U : 0U);
    }
  }
}

TEST(Barriers, OrderTheMemoryThatTheyName) {
  const StorageImage2D image{"image", TexelFormat::r32f};
  const SpirvListing listing = listing_of(compute_shader({4, 1, 1}, [&] {
    imageStore(image, {}, Vec4(1));
    memoryBarrierBuffer();
    memoryBarrierImage();
    memoryBarrierShared();
    memoryBarrier();
    groupMemoryBarrier();
    barrier();
    subgroupBarrier();
  }));
  std::map<std::uint32_t, std::uint32_t> constants;
  for (const SpirvListing::Operands& operands : listing.all(spv::OpConstant))
    constants[operands[1]] = operands[2];
  const auto numbers_of = [&](spv::Op op) {
    std::vector<SpirvListing::Operands> all = listing.all(op);
    for (SpirvListing::Operands& operands : all) {
      for (std::uint32_t& id : operands) id = constants.at(id);
    }
    return all;
  };
  using Rows = std::vector<SpirvListing::Operands>;
  constexpr std::uint32_t order = spv::MemorySemanticsAcquireReleaseMask;
  constexpr std::uint32_t buffers = order | std::uint32_t{spv::MemorySemanticsUniformMemoryMask};
  constexpr std::uint32_t images = order | std::uint32_t{spv::MemorySemanticsImageMemoryMask};
  constexpr std::uint32_t shared = order | std::uint32_t{spv::MemorySemanticsWorkgroupMemoryMask};
  constexpr std::uint32_t all = buffers | images | shared;
  EXPECT_EQ(numbers_of(spv::OpMemoryBarrier), (Rows{{spv::ScopeDevice, buffers},
                                                    {spv::ScopeDevice, images},
                                                    {spv::ScopeDevice, shared},
                                                    {spv::ScopeDevice, all},
                                                    {spv::ScopeWorkgroup, all}}));
  EXPECT_EQ(numbers_of(spv::OpControlBarrier),
            (Rows{{spv::ScopeWorkgroup, spv::ScopeWorkgroup, all},
                  {spv::ScopeSubgroup, spv::ScopeSubgroup, all}}));
}

}  // namespace
}  // namespace shale::test
