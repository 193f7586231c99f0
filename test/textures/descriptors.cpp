// Separate samplers and tables, and what the layout says of them.
#include "support/validate.hpp"
#include "textures/checker.hpp"

using namespace shale;
using namespace shale::test;

namespace {

SHALE_ON_EVERY_RUNNER(SamplersOnRunners);
SHALE_ON_RUNNERS_WHERE(TablesOnRunners, indexes_tables);
SHALE_ON_RUNNERS_WHERE(FixedTablesOnRunners, has_tables);

/// Level n is filled with `tag` + n.
Texture2D with_marked_levels(float tag) {
  const Texture2D map{"map", Image(1, 1), unfiltered};
  std::vector<Image> levels;
  for (int size = 32; size > 0; size /= 2) levels.push_back(filled(size, size, {tag++}));
  map.update_levels(levels);
  return map;
}

SHALE_TEXTURE_TEST(Samplers, ReadOneTextureInThreeWays) {
  const Texture2D map{"map", numbered(4, 1), unfiltered};
  const SamplerState smooth{"smooth"};
  const SamplerState mirrored{"mirrored", {Filter::nearest, Wrap::mirror}};
  const auto body = [&](const Int& zero) {
    const Vec2 uv(Float(zero) + 1.3125, 0.5);
    return std::vector{Vec4(texture(map, uv).x(), texture(map.with(smooth), uv).x(),
                            texture(map.with(smooth).with(mirrored), uv).x(), 0)};
  };
  check.values({{3, 0.75F, 2, 0}}, body);
  smooth.set_sampler({.filter = Filter::nearest});
  check.values({{3, 1, 2, 0}}, body);
  EXPECT_TRUE(map.with(smooth) == map.with(smooth));
  EXPECT_EQ(map.with(mirrored).sampler(), mirrored.sampler());
  EXPECT_EQ(map.with(mirrored).width(), 4);
}

SHALE_TEXTURE_TEST(Tables, HaveLevelsThatOnlyASeparateSamplerAsksFor) {
  const Texture2D map{"map", numbered(4, 4), unfiltered};
  const SamplerState levelled{"levelled", {.mipmaps = true}};
  const TextureTable<Texture2D> table{"table", 2};
  const auto body = [&](const Int& zero) {
    const Vec2 corner(Float(zero) + 0.1);
    return std::vector{textureLod(map.with(levelled), corner, 2), textureLod(map, corner, 2),
                       textureLod(table[zero + 1].with(levelled), corner, 1.0 + 1)};
  };
  check.values({{1.5F, 1.5F, 0, 1}, {0, 0, 0, 1}, {}}, body);
  table.set(1, Texture2D{"late", numbered(4, 4, 3)});
  check.values({{1.5F, 1.5F, 0, 1}, {0, 0, 0, 1}, {1.5F, 1.5F, 3, 1}}, body);
}

SHALE_TEXTURE_TEST(Tables, ReadZeroOutside) {
  const TextureTable<Texture2D> table{
      "table", std::vector{Texture2D{"a", numbered(2, 2, 7)}, Texture2D{"b", numbered(4, 2, 8)}}};
  check.values({{3, 1, 8, 1}, {0.5F, 0.5F, 7, 1}, {}, {}, {}, {4, 2, 0, 0}}, [&](const Int& zero) {
    const Vec2 middle(0.5);
    return std::vector{texelFetch(table[UInt(zero) + 1U], IVec2(3, 1), 0),
                       texture(table[0], middle),
                       texture(table[zero + 2], middle),
                       textureGrad(table[zero - 1], middle, Vec2(), Vec2()),
                       texture(table[2], middle),
                       Vec4(textureSize(table[zero + 1], 0), textureSize(table[zero + 9], 0))};
  });
  EXPECT_EQ(table[1].width(), 4);
}

SHALE_TEXTURE_TEST(Tables, FindTheLevelWhenNeighboursChooseOtherTextures) {
  const TextureTable<Texture2D> table{
      "table", std::vector{with_marked_levels(10), with_marked_levels(20), with_marked_levels(30)}};
  const Program shader = fragment_shader([&](Vec2 uv) {
    Int index = Int(frag_coord().x() + frag_coord().y()) % 4;
    const Texture2D chosen = table[index];
    index = 0;
    return Vec4(texture(chosen, uv).x(), texture(chosen, uv, 1).x(), 0, 0);
  });
  // 8 pixels cover 32 texels, which is level 2.
  const Image picture = check.draw(shader, 8, 8);
  for (int y = 0; y < 8; ++y) {
    for (int x = 0; x < 8; ++x) {
      const int index = (x + y + 1) % 4;
      const auto tag = static_cast<float>(10 * index + 10);
      EXPECT_EQ(picture.at(x, y), index == 3 ? Image::Pixel{} : (Image::Pixel{tag + 2, tag + 3}))
          << x << ", " << y;
    }
  }
}

SHALE_TEXTURE_TEST(Tables, AreReadInLoopsAndFunctions) {
  const ShadowTexture2D low{"low", filled(1, 1, {0.25F})};
  const ShadowTexture2D high{"high", filled(2, 2, {0.75F})};
  const TextureTable<ShadowTexture2D> shadows{"shadows", {low, high, high}};
  const auto lit = record("lit", [&](Int light, Float depth) {
    return texture(shadows[light], Vec3(0.5, 0.5, depth));
  });
  check.values({{2, 3, 0, 0}}, [&](const Int& zero) {
    Vec4 sums(0);
    SH_FOR (Int i = zero, i < zero + 4, ++i) {
      sums += Vec4(lit(i, 0.5), lit(i, 0.1), 0, 0);
    }
    return std::vector{sums};
  });
}

SHALE_TEXTURE_TEST(FixedTables, TakeAConstantIndex) {
  const TextureTable<UTexture2D> table{"table", 3};
  table.set(2, UTexture2D{"ids", numbered(4, 1, 9), TexelFormat::rgba8ui});
  check.values({{3, 0, 9, 1}, {}, {}}, [&](const Int& zero) {
    const Vec2 uv(0.9, zero);
    return std::vector{Vec4(texture(table[2], uv)), Vec4(texture(table[0], uv)),
                       Vec4(texture(table[3], uv))};
  });
}

TEST(Tables, DropTheCheckWhenAskedTo) {
  const TextureTable<Texture2D> table{"table", 1000, BindPoint{2, 5}};
  const Program shader = fragment_shader([&](Vec2 uv) { return texture(table[Int(uv.x())], uv); });
  const Shader checked = compile(shader, Target::spirv_vulkan);
  const Shader unchecked = compile(shader, Target::spirv_vulkan, {.bounds_checks = false});
  EXPECT_EQ(validate(checked) + validate(unchecked), "");
  EXPECT_THAT(checked.text(), testing::HasSubstr("1000u"));
  EXPECT_THAT(unchecked.text(), testing::Not(testing::HasSubstr("1000u")));
  const Layout::TextureEntry& entry = checked.layout().textures.at(0);
  EXPECT_EQ(std::tuple(entry.array_size, entry.set, entry.binding), std::tuple(1000U, 2, 5));
}

TEST(Samplers, HaveBindingsOfTheirOwnOnlyOnVulkan) {
  const Texture2D albedo{"albedo", BindPoint{1, 0}};
  const ShadowTexture2D shadow{"shadow", BindPoint{1, 3}};
  const SamplerState smooth{"smooth", Sampler{.anisotropy = 4}, BindPoint{1, 1}};
  const SamplerState sharp{"sharp", unfiltered, BindPoint{1, 2}};
  const SamplerState compared{"compared", BindPoint{1, 4}};
  const InputAttachment earlier{"earlier", 2, BindPoint{0, 7}};
  const Program shader = fragment_shader([&](Vec2 uv) {
    return texture(albedo.with(smooth), uv / Vec2(textureSize(albedo, 0))) +
           texture(albedo.with(sharp), uv) * texture(shadow.with(compared), Vec3(uv, 0)) +
           subpassLoad(earlier);
  });
  using Row = std::tuple<std::string, int, int, bool>;
  const auto textures = [](const Shader& compiled) {
    EXPECT_EQ(validate(compiled), "");
    std::vector<Row> rows;
    for (const Layout::TextureEntry& it : compiled.layout().textures)
      rows.emplace_back(it.name, it.set, it.binding, it.separate);
    return rows;
  };
  const Shader vulkan = compile(shader, Target::spirv_vulkan);
  EXPECT_THAT(textures(vulkan),
              testing::ElementsAre(Row("albedo", 1, 0, true), Row("shadow", 1, 3, true),
                                   Row("earlier", 0, 7, false)));
  EXPECT_EQ(vulkan.layout().textures.at(2).attachment, 2);
  std::vector<Row> samplers;
  for (const Layout::SamplerEntry& it : vulkan.layout().samplers)
    samplers.emplace_back(it.name, it.set, it.binding, it.shadow);
  EXPECT_THAT(samplers, testing::ElementsAre(Row("smooth", 1, 1, false), Row("sharp", 1, 2, false),
                                             Row("compared", 1, 4, true)));
  EXPECT_EQ(vulkan.layout().samplers.at(0).sampler().anisotropy, 4);
  EXPECT_EQ(compile(from_text(to_text(shader)), Target::spirv_vulkan).words(), vulkan.words());

  const Shader opengl = compile(shader, Target::glsl430);
  EXPECT_THAT(textures(opengl), testing::UnorderedElementsAre(
                                    Row("albedo", 0, 16, false), Row("albedo_sharp", 0, 0, false),
                                    Row("shadow", 0, 19, false), Row("earlier", 0, 7, false)));
  EXPECT_TRUE(opengl.layout().samplers.empty());
}

}  // namespace
