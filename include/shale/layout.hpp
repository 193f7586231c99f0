// What another engine needs to know to use a compiled shader.
#pragma once
#include "shale/detail/hide_macros.def"

#include <cstddef>
#include <string>
#include <vector>

#include "shale/program.hpp"
#include "shale/resource/member.hpp"
#include "shale/texel_format.hpp"

namespace shale {

namespace detail {
struct BlockData;
struct BufferData;
struct SamplerData;
}  // namespace detail

/// Each entry has the user's `name`, and the `identifier` that stands for it in the shader. They
/// differ where the name is reserved, repeated or not an identifier. A `type` is the one that the
/// shader declares: float for an integer on ARB and GLSL 1.20, and uint for a bool
/// anywhere but in a GLSL uniform.
struct Layout {
  /// An attribute, a varying or a colour output. A matrix takes a location for each column.
  struct Variable {
    /// Yours, and the one that stands for it in the shader.
    std::string name, identifier;
    /// As the shader declares it.
    ValueType type;
    /// Its position among the program's inputs or outputs; -1 for a slot of packed varyings.
    int index = 0;
    /// As in `layout(location = N)`.
    int location = 0;
    /// It is a varying that is not interpolated.
    bool flat = false;
    /// How a varying is interpolated otherwise.
    resource::Interpolation interpolation{};
  };

  /// A plain uniform, or one member of one that is a struct.
  struct UniformEntry {
    /// Yours, and the one that stands for it in the shader.
    std::string name, identifier;
    /// Of one element, as the shader declares it.
    ValueType type;
    /// 0 if it is not an array.
    unsigned array_size = 0;
    /// Its first `program.local` on ARB, and its location on `spirv_gl`; otherwise -1.
    int location = -1;
    /// Its place in the std140 block. A matrix's columns are 16 bytes apart.
    std::size_t offset = 0, array_stride = 0;
    /// The uniform itself, through which its value can be read and set.
    UniformInfo source;
    /// `Options::lift_uniforms` added it. Its value follows from the other uniforms' present ones.
    bool derived = false;
  };

  /// A texture, a table of them, a storage image or an input attachment.
  struct TextureEntry {
    /// Yours, and the one that stands for it in the shader.
    std::string name, identifier;
    /// Its shape, and what a look-up gives.
    TextureKind kind;
    /// A storage image, rather than a sampled texture.
    bool storage = false;
    /// Its descriptor set, and its binding there. On OpenGL the binding is its unit.
    int set = 0, binding = 0;
    /// The texture itself, with its pixels and its sampler.
    AnyTexture source;
    /// Of a storage image, and what the shader does with it.
    resource::TexelFormat format = resource::TexelFormat::rgba32f;
    /// Whether the shader loads from a storage image, and whether it stores to it.
    bool read = false, written = false;
    /// The size of a table, or 0. Without descriptor sets, it takes a binding for each texture.
    unsigned array_size = 0;
    /// It is declared with no sampler of its own, and read through those in `samplers`.
    bool separate = false;
    /// The number of an input attachment, where the shader declares it as one; otherwise -1.
    int attachment = -1;
    /// On `wgsl`, where its own sampler is bound in the same set, if the shader uses it; else -1.
    int sampler_binding = -1;
  };

  /// A sampler that has a binding of its own, which needs descriptor sets.
  struct SamplerEntry {
    /// Yours, and the one that stands for it in the shader.
    std::string name, identifier;
    /// It compares depths.
    bool shadow = false;
    /// Its descriptor set, and its binding there.
    int set = 0, binding = 0;
    /// The state that its SamplerState has now.
    [[nodiscard]] Sampler sampler() const;
    std::shared_ptr<detail::SamplerData> shale_data;
  };

  /// One member of a block or a buffer, with its offset.
  using Member = resource::MemberLayout;

  /// A UniformBlock, or PushConstants where the target has them.
  struct BlockEntry {
    /// Yours, and the one that stands for it in the shader.
    std::string name, identifier;
    /// The name of the block itself, by which OpenGL knows it. `identifier` is its instance.
    std::string block;
    /// It is pushed, and so has no set or binding.
    bool push_constants = false;
    /// In bytes.
    std::size_t size = 0;
    /// Its descriptor set, and its binding there.
    int set = 0, binding = 0;
    /// In their declared order, even those that the shader does not read.
    std::vector<Member> members;
    /// The present values of its members.
    [[nodiscard]] std::vector<std::byte> pack() const;
    std::shared_ptr<detail::BlockData> shale_data;
  };

  /// A StorageBuffer: a block with no instance name, whose one member is the array of its elements.
  struct StorageEntry {
    /// Yours, and the one that stands for it in the shader.
    std::string name, identifier;
    /// The name of the block itself, by which OpenGL knows it.
    std::string block;
    /// Bytes from one element to the next.
    std::size_t stride = 0;
    /// Whether its elements are `const`, and whether this shader stores to it.
    bool read_only = false, written = false;
    /// Its descriptor set, and its binding there.
    int set = 0, binding = 0;
    /// The array, with the layout of an element.
    Member elements;
    std::shared_ptr<detail::BufferData> shale_data;
  };

  /// A SpecConstant, where it stays one. Its default is the value that it had when compiled.
  struct ConstantEntry {
    /// Yours, and the one that stands for it in the shader.
    std::string name, identifier;
    /// A scalar.
    ValueType type;
    /// The number by which the engine gives it another value.
    unsigned id = 0;
    /// The constant itself, with its present value.
    UniformInfo source;
  };

  /// A storage buffer. Elements are packed as the matching C++ type is.
  struct BufferEntry {
    /// Yours, and the one that stands for it in the shader.
    std::string name, identifier;
    /// Its position among the kernel's inputs; -1 for the buffer that debug_print writes.
    int index = 0;
    /// In bytes.
    std::size_t element_size = 0;
    /// Whether the shader stores to it.
    bool written = false;
    /// Its descriptor set, and its binding there.
    int set = 0, binding = 0;
  };

  /// The std140 block of all the uniforms. Stages compiled together share one.
  struct Block {
    /// Its name in the shader.
    std::string identifier;
    /// Whether the shader declares it: on `spirv_vulkan`, or with `Options::uniform_block`.
    bool declared = false;
    /// In bytes, as many as `pack_uniforms()` gives.
    std::size_t size = 0;
    /// Its descriptor set, and its binding there.
    int set = 0, binding = 0;
  };

  /// What an ARB program uses. Constants count as parameters.
  struct ArbUsage {
    /// Each is counted as the ARB specifications count it against a driver's limit.
    int instructions = 0, texture_instructions = 0, temporaries = 0, parameters = 0,
        indirections = 0;
  };

  /// Which kind of shader this describes.
  Stage stage = Stage::none;
  /// Of a kernel. Divide the invocations by it, rounding up, for the groups to dispatch.
  std::array<unsigned, 3> group_size{1, 1, 1};
  /// A vertex shader's attributes, or a fragment shader's varyings.
  std::vector<Variable> inputs;
  /// A vertex shader's varyings, without the clip position, or a fragment shader's colours.
  std::vector<Variable> outputs;
  /// With a kernel's value arguments, which can be set through `source`.
  std::vector<UniformEntry> uniforms;
  /// What to bind for each texture and image.
  std::vector<TextureEntry> textures;
  /// What to bind for each of a kernel's `Ptr` parameters, and for prints.
  std::vector<BufferEntry> buffers;
  /// Where to bind the bytes of `pack_uniforms()`.
  Block block;
  /// Zero on the other targets.
  ArbUsage arb;
  /// The `UniformBlock`s, and any `PushConstants`.
  std::vector<BlockEntry> blocks;
  /// The `StorageBuffer`s.
  std::vector<StorageEntry> storage_buffers;
  /// The `SamplerState`s, on targets that bind them apart from textures.
  std::vector<SamplerEntry> samplers;
  /// The `SpecConstant`s, on targets that have them.
  std::vector<ConstantEntry> spec_constants;
  /// For each axis of `group_size`, the id of the specialization constant that sets it, or -1.
  std::array<int, 3> group_size_ids{-1, -1, -1};
  /// It is a vertex shader that was compiled with `Options::invariant_position`.
  bool invariant_position = false;
  /// What the device must have beyond the target's base, by the names that its API uses: such as
  /// "GL_ARB_derivative_control" or "VK_EXT_descriptor_indexing", and "imageCubeArray".
  std::vector<std::string> extensions, features;

  /// The uniforms' present values, laid out for the block. It computes the derived ones.
  [[nodiscard]] std::vector<std::byte> pack_uniforms() const;
  /// All of this, for tools in other languages.
  [[nodiscard]] std::string to_json() const;
};

}  // namespace shale

#include "shale/detail/restore_macros.def"
