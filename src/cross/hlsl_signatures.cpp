// The inputs and outputs of an HLSL entry point.
#include <algorithm>

#include "cross/hlsl.hpp"
#include "support/diagnostics.hpp"

namespace shale::translator {
namespace {

/// SPIRV-Cross lets no vertex shader set the layer, so it goes through as a varying.
constexpr std::string_view layer_variable = "shale_layer";
constexpr Word layer_location = 1 << 20;

/// What a vertex shader writes, in order. The rasterizer's own values must come after these.
constexpr std::string_view semantics_in_order[] = {": TEXCOORD", ": SV_Position",
                                                   ": SV_RenderTargetArrayIndex"};

std::ptrdiff_t rank_of(const std::string& member) {
  return std::ranges::find_if(semantics_in_order,
                              [&](auto it) { return member.find(it) != std::string::npos; }) -
         std::begin(semantics_in_order);
}

void order_members(std::string& text, std::string_view structure) {
  const std::string opening = concat("struct ", structure, "\n{\n");
  const std::size_t found = text.find(opening);
  if (found == std::string::npos) return;
  const std::size_t first = found + opening.size();
  std::size_t end = first;
  std::vector<std::string> members;
  for (; text.at(end) != '}'; end += members.back().size())
    members.push_back(text.substr(end, text.find('\n', end) + 1 - end));
  for (std::string& member : members) {
    if (member.find(concat(' ', layer_variable, ' ')) != std::string::npos)
      member = concat("    uint ", layer_variable, " : SV_RenderTargetArrayIndex;\n");
  }
  const auto has = [&](std::ptrdiff_t rank) {
    return std::ranges::count(members, rank, rank_of) > 0;
  };
  if (has(2) && !has(1)) members.emplace_back("    float4 shale_position : SV_Position;\n");
  std::string body;
  for (std::ptrdiff_t rank = 0; rank <= std::ssize(semantics_in_order); ++rank) {
    for (const std::string& member : members) body += rank_of(member) == rank ? member : "";
  }
  text.replace(first, end - first, body);
}

/// Shale's SPIR-V says how a varying is interpolated only in the fragment shader.
void decorate_varyings(Module& module, const Layout& layout) {
  std::map<Word, Word> outputs;
  for (const Instruction& it : module.decorations) {
    if (it.op == SpvOpDecorate && it.words[1] == SpvDecorationLocation &&
        module.global(it.words[0]).words[2] == SpvStorageClassOutput)
      outputs[it.words[2]] = it.words[0];
  }
  for (const Layout::Variable& varying : layout.outputs) {
    if (varying.flat) continue;
    const Word variable = outputs.at(static_cast<Word>(varying.location));
    const resource::Interpolation& how = varying.interpolation;
    if (how.noperspective) module.decorate(variable, SpvDecorationNoPerspective);
    if (how.per_sample || how.centroid)
      module.decorate(variable, how.per_sample ? SpvDecorationSample : SpvDecorationCentroid);
  }
}

}  // namespace

void prepare_signatures(Source& source) {
  if (source.layout.stage != Stage::vertex) return;
  Module& module = source.module;
  decorate_varyings(module, source.layout);
  if (const Word layer = module.decorated(SpvDecorationBuiltIn, SpvBuiltInLayer)) {
    module.undecorate(layer, SpvDecorationBuiltIn);
    module.decorate(layer, SpvDecorationLocation, {layer_location});
    module.names[layer] = layer_variable;
  }
}

void finish_signatures(std::string& text, const Layout& layout) {
  if (layout.stage == Stage::compute) return;
  const bool is_vertex = layout.stage == Stage::vertex;
  order_members(text, is_vertex ? "SPIRV_Cross_Output" : "SPIRV_Cross_Input");
  // The code takes these for ints.
  for (const std::string_view name : {"gl_PrimitiveID", "gl_Layer", "gl_ViewIndex"}) {
    const std::string declaration = concat("static uint ", name, ';');
    if (const std::size_t at = text.find(declaration); at != std::string::npos)
      text.replace(at, declaration.size(), concat("static int ", name, ';'));
  }
  // Then a matrix takes a semantic for each of Shale's columns, which are HLSL's rows.
  if (std::ranges::any_of(is_vertex ? layout.outputs : layout.inputs,
                          [](const Layout::Variable& it) { return it.type.is_matrix(); }))
    text.insert(0, "#pragma pack_matrix(row_major)\n\n");
}

}  // namespace shale::translator
