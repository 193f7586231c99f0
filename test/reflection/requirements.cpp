// A module declares just the capabilities that it uses, and its Layout names what they ask of
// a device.
#include "runners/on_runners.hpp"
#include "shale/resources.hpp"
#include "support/spirv_listing.hpp"
#include "support/validate.hpp"

namespace shale::test {
namespace {

using enum spv::Capability;
using Names = std::vector<std::string>;

struct Case {
  const char* name;
  Program program;
  /// Beyond Shader.
  std::vector<spv::Capability> capabilities{};
  Names features{}, extensions{};
  Options options{};
};

template <class Body>
Program showing(const Body& body) {
  return fragment_shader([&] { return Vec4(Float(body())); });
}

template <class Body>
Program in_vertex(const Body& body) {
  return vertex_shader([&] {
    body();
    return Vec4(0, 0, 0, 1);
  });
}

std::vector<Case> port_cases() {
  const Names by_sample{"sampleRateShading"}, geometry{"geometryShader"};
  const Program tested_early = fragment_shader([] {
    early_fragment_tests();
    set_sample_mask(sample_mask_in());
    return Vec4(Float(helper_invocation()));
  });
  return {
      {"masks", tested_early},
      {"sample id", showing([] { return sample_id(); }), {CapabilitySampleRateShading}, by_sample},
      {"sample position",
       showing([] { return sample_position().x(); }),
       {CapabilitySampleRateShading},
       by_sample},
      {"centroid",
       fragment_shader([](const Centroid<NoPerspective<Vec2>>& p) { return Vec4(p, p); })},
      {"per sample",
       fragment_shader([](const PerSample<Vec2>& p) { return Vec4(p, p); }),
       {CapabilitySampleRateShading},
       by_sample},
      {"primitive", showing([] { return primitive_id(); }), {CapabilityGeometry}, geometry},
      {"layer", showing([] { return layer_id(); }), {CapabilityGeometry}, geometry},
      {"view",
       showing([] { return view_index(); }),
       {CapabilityMultiView},
       {"multiview"},
       {"VK_KHR_multiview"}},
      {"fine", showing([] { return dFdxFine(frag_coord().x()); }), {CapabilityDerivativeControl}},
      {"clip",
       in_vertex([] { set_clip_distance(2, 1); }),
       {CapabilityClipDistance},
       {"shaderClipDistance"}},
      {"set layer",
       in_vertex([] { set_layer(0); }),
       {CapabilityShaderViewportIndexLayerEXT},
       {},
       {"VK_EXT_shader_viewport_index_layer"}}};
}

std::vector<Case> resource_cases() {
  const StorageBuffer<Float> sums{"sums"};
  sums.resize(1);
  const StorageImage2D plain{"plain", TexelFormat::rgba8}, narrow{"narrow", TexelFormat::r16f};
  const TextureCubeArray skies{"skies"};
  const TextureTable<Texture2D> table{"table", 3};
  const InputAttachment earlier{"earlier", 1};
  const UInputAttachment ids{"ids", 0};
  const InputAttachmentMS edges{"edges", 3};
  const StorageImageCubeArray probes{"probes", TexelFormat::rgba8};
  const Uniform<Int> chosen{"chosen", 1};
  const auto look = [&](const Int& index) { return texture(table[index], Vec2()).x(); };
  const Program adding = compute_shader({4, 1, 1}, [&] { atomicAdd(sums[0], 1.0F); });
  const std::string dynamic = "shaderSampledImageArrayDynamicIndexing";
  return {{"reading",
           showing([&] { return sums[0] + imageLoad(plain, {}).x(); }),
           {CapabilityImageQuery}},
          {"vertex store", in_vertex([&] { sums[0] = 1; }), {}, {"vertexPipelineStoresAndAtomics"}},
          {"fragment store",
           fragment_shader([&] { imageStore(narrow, {}, Vec4(1)); }),
           {CapabilityImageQuery, CapabilityStorageImageExtendedFormats},
           {"fragmentStoresAndAtomics", "shaderStorageImageExtendedFormats"}},
          {"cube array",
           showing([&] { return texture(skies, Vec4(1)).x(); }),
           {CapabilitySampledCubeArray},
           {"imageCubeArray"}},
          {"attachment",
           showing([&] { return subpassLoad(earlier).x(); }),
           {CapabilityInputAttachment}},
          {"constant index", showing([&] { return look(2); })},
          {"uniform index",
           showing([&] { return look(chosen + 1); }),
           {CapabilitySampledImageArrayDynamicIndexing},
           {dynamic}},
          {"varying index",
           showing([&] { return look(Int(frag_coord().x())); }),
           {CapabilitySampledImageArrayDynamicIndexing, CapabilityShaderNonUniform,
            CapabilitySampledImageArrayNonUniformIndexing},
           {dynamic, "shaderSampledImageArrayNonUniformIndexing"},
           {"VK_EXT_descriptor_indexing"}},
          {"other attachments",
           showing([&] { return Float(subpassLoad(ids).x()) + subpassLoad(edges, 1).x(); }),
           {CapabilityInputAttachment}},
          {"cube images",
           showing([&] { return imageLoad(probes, {}).x(); }),
           {CapabilityImageQuery, CapabilityImageCubeArray},
           {"imageCubeArray"}},
          {"swapped floats", adding},
          {"added floats",
           adding,
           {CapabilityAtomicFloat32AddEXT},
           {"shaderBufferFloat32AtomicAdd"},
           {"VK_EXT_shader_atomic_float"},
           {.float_atomics = true}}};
}

std::vector<Case> subgroup_cases() {
  const auto with = [](const char* name, spv::Capability capability, const auto& body) {
    return Case{
        name,
        showing([&] { return body(frag_coord().x()); }),
        {CapabilityGroupNonUniform, capability},
        {"VK_SUBGROUP_FEATURE_BASIC_BIT", std::string("VK_SUBGROUP_FEATURE_") + name + "_BIT"}};
  };
  return {{"BASIC",
           showing([] { return subgroup_size(); }),
           {CapabilityGroupNonUniform},
           {"VK_SUBGROUP_FEATURE_BASIC_BIT"}},
          with("VOTE", CapabilityGroupNonUniformVote,
               [](const Float& x) { return subgroupAll(x > 0); }),
          with("ARITHMETIC", CapabilityGroupNonUniformArithmetic,
               [](const Float& x) { return subgroupAdd(x); }),
          with("BALLOT", CapabilityGroupNonUniformBallot,
               [](const Float& x) { return subgroupBroadcastFirst(x); }),
          with("SHUFFLE", CapabilityGroupNonUniformShuffle,
               [](const Float& x) { return subgroupShuffle(x, 0); }),
          with("QUAD", CapabilityGroupNonUniformQuad,
               [](const Float& x) { return subgroupQuadSwapVertical(x); })};
}

/// The device has only what the Layout names, so the layers object if that is too little.
void run_on(Runner& runner, const Case& it) {
  if (it.program.stage() == Stage::compute) return runner.run({it.program, 1, it.options});
  if (it.program.stage() == Stage::fragment) {
    runner.draw({.fragment = it.program, .options = it.options});
  } else {
    runner.draw(
        {.fragment = showing([] { return 1; }), .vertex = it.program, .options = it.options});
  }
}

void expect_requirements(const std::vector<Case>& cases) {
  for (const Case& it : cases) {
    SCOPED_TRACE(it.name);
    const Shader shader = compile(it.program, Target::spirv_vulkan, it.options);
    std::vector<spv::Capability> declared;
    for (const SpirvListing::Operands& operands : SpirvListing(shader).all(spv::OpCapability)) {
      if (operands[0] != CapabilityShader) declared.push_back(spv::Capability(operands[0]));
    }
    EXPECT_THAT(declared, testing::UnorderedElementsAreArray(it.capabilities));
    EXPECT_THAT(shader.layout().features, testing::UnorderedElementsAreArray(it.features));
    EXPECT_EQ(shader.layout().extensions, it.extensions);
    const bool has_subgroups = std::ranges::count(declared, CapabilityGroupNonUniform) > 0;
    EXPECT_EQ(shader.words()[1], has_subgroups ? 0x10300U : 0x10000U);

    int devices = 0;
    for (Runner* runner : all_runners()) {
      if (runner->target() != Target::spirv_vulkan || runner->name() == "hlsl") continue;
      if (runner->can_run(it.program, it.options)) {
        EXPECT_NO_THROW(run_on(*runner, it)) << runner->name();
        ++devices;
      } else {
        EXPECT_THROW(run_on(*runner, it), DeviceLacks) << runner->name();
      }
    }
    EXPECT_GT(devices, 0) << "a test that asks can_run() would run on no Vulkan device";
  }
}

TEST(Requirements, OfPortsAndBuiltInVariables) { expect_requirements(port_cases()); }
TEST(Requirements, OfResources) { expect_requirements(resource_cases()); }
TEST(Requirements, OfSubgroups) { expect_requirements(subgroup_cases()); }

TEST(Requirements, OfOpenGlAreOnlyItsExtensions) {
  const Shader shader = compile(in_vertex([] {
                                  set_layer(1);
                                  set_clip_distance(0, 1);
                                }),
                                Target::spirv_gl);
  EXPECT_EQ(validate(shader), "");
  EXPECT_EQ(shader.layout().extensions, Names{"GL_ARB_shader_viewport_layer_array"});
  EXPECT_EQ(shader.layout().features, Names{});
}

}  // namespace
}  // namespace shale::test
