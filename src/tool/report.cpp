// Gathers what the page shows as JSON. page/model.js describes its form.
#include "tool/report.hpp"

#include <nlohmann/json.hpp>

#include "support/diagnostics.hpp"
#include "tool/call_graph.hpp"
#include "tool/comparison.hpp"
#include "tool/sources.hpp"

namespace shale::ir {

NLOHMANN_JSON_SERIALIZE_ENUM(Exit, {{Exit::next, "next"},
                                    {Exit::open_if, "if"},
                                    {Exit::open_else, "else"},
                                    {Exit::close_if, "close"},
                                    {Exit::open_loop, "loop"},
                                    {Exit::close_loop, "close"},
                                    {Exit::end, "end"}})

}  // namespace shale::ir

namespace shale::tool {

NLOHMANN_JSON_SERIALIZE_ENUM(Change, {{Change::kept, "kept"},
                                      {Change::added, "added"},
                                      {Change::removed, "removed"},
                                      {Change::replaced, "replaced"},
                                      {Change::rewritten, "rewritten"},
                                      {Change::hoisted, "hoisted"}})
NLOHMANN_JSON_SERIALIZE_ENUM(SourceFile::State, {{SourceFile::State::same, "same"},
                                                 {SourceFile::State::changed, "changed"},
                                                 {SourceFile::State::unchecked, "unchecked"},
                                                 {SourceFile::State::missing, "missing"},
                                                 {SourceFile::State::not_cpp, "notCpp"},
                                                 {SourceFile::State::left_out, "leftOut"}})

namespace {

using nlohmann::json;

/// Users' names and source need not be UTF-8.
std::string as_text(const json& data) {
  return data.dump(-1, ' ', false, json::error_handler_t::replace);
}

/// A list in which each item stands once. Most of a program is the same from step to step, so the
/// page grows with what changes.
class Distinct {
 public:
  template <class Make>
  std::size_t place_of(std::string key, const Make& make) {
    const auto [entry, is_new] = places_.try_emplace(std::move(key), items.size());
    if (is_new) items.push_back(make());
    return entry->second;
  }

  json items = json::array();

 private:
  std::unordered_map<std::string, std::size_t> places_;
};

class Gatherer {
 public:
  explicit Gatherer(const ReportRequest& request) : request_(request) {}

  json run() {
    const DumpFiles dump = open_dump(request_.folder);
    for (const std::string& path : dump.steps) add_step(read_step(path));
    return {{"title", request_.title},          {"shader", describe_shader(dump.shader)},
            {"files", std::move(files_.items)}, {"rows", std::move(rows_.items)},
            {"views", std::move(views_.items)}, {"callGraphs", std::move(call_graphs_.drawings)},
            {"steps", std::move(steps_)}};
  }

 private:
  void add_step(Step step) {
    if (steps_.empty() && request_.trusts_digests) sources_ = step.remarks.sources;
    functions_ = comparer_.advance(std::move(step));
    const Step& it = comparer_.latest();
    json entry{{"title", it.title}, {"summary", summary_of_step(it.name())}};
    for (const FunctionChanges& function : functions_) {
      json view = describe(function);
      entry["views"].push_back(views_.place_of(as_text(view), [&] { return std::move(view); }));
    }
    if (const auto drawing = call_graphs_.add(it.parsed.module, comparer_.numbers()))
      entry["callGraph"] = *drawing;
    steps_.push_back(std::move(entry));
  }

  json describe(const FunctionChanges& it) {
    json blocks = json::array();
    if (it.function == nullptr) {
      blocks.push_back({{"exit", ir::Exit::end}, {"to", json::array()}, {"rows", json::array()}});
    } else {
      for (const ir::BlockId id : it.function->blocks())
        blocks.push_back(describe(*it.function, id));
    }
    for (const Row& row : it.rows)
      blocks[it.function == nullptr ? 0 : row.block]["rows"].push_back(place_of(row));
    return {{"number", it.number},
            {"title", it.title},
            {"heading", it.heading},
            {"isChanged", it.is_changed},
            {"hasGone", it.function == nullptr},
            {"blocks", std::move(blocks)}};
  }

  static json describe(const ir::Function& function, ir::BlockId id) {
    json successors = json::array();
    for (const ir::BlockId next : function[id].successors) {
      if (next != ir::BlockId::none) successors.push_back(function[next].order);
    }
    json block{{"exit", function[id].exit}, {"to", std::move(successors)}, {"rows", json::array()}};
    if (function[id].jump == ir::Jump::break_loop || function[id].jump == ir::Jump::continue_loop)
      block["jumps"] = true;
    return block;
  }

  std::size_t place_of(const Row& row) {
    return rows_.place_of(
        concat(ir::raw(row.identity), ' ', ir::raw(row.change), ' ', row.line, row.text, '\n',
               row.reason),
        [&] {
          json entry{{"text", row.text}, {"identity", row.identity}, {"change", row.change}};
          if (row.ends_block()) entry["endsBlock"] = true;
          if (!row.reason.empty()) entry["reason"] = row.reason;
          if (!row.file.empty())
            entry.update({{"file", place_of_file(row.file)}, {"line", row.line}});
          return entry;
        });
  }

  std::size_t place_of_file(const std::string& name) {
    return files_.place_of(name, [&] {
      const SourceFile file = request_.shows_source ? find_source(name, sources_)
                                                    : SourceFile{SourceFile::State::left_out};
      return json{{"path", name}, {"state", file.state}, {"text", file.text}};
    });
  }

  json describe_shader(const std::string& path) const {
    const Listing listing = request_.translation ? *request_.translation
                            : path.empty()       ? Listing{}
                                                 : read_listing(path);
    const bool is_linked =
        !request_.translation && !comparer_.latest().remarks.destinations.empty();
    return {{"language", listing.language},
            {"lines", listing.lines},
            {"origins", is_linked ? json(origins_of(listing)) : json()},
            {"hasAnInstructionPerLine", listing.has_an_instruction_per_line}};
  }

  std::vector<std::vector<Identity>> origins_of(const Listing& listing) const {
    const Step& last = comparer_.latest();
    std::map<std::pair<std::uint32_t, ir::StatementId>, Identity> identities;
    for (const FunctionChanges& it : functions_) {
      for (const Row& row : it.rows) {
        if (!row.has_gone())
          identities[{last.parsed.numbers.at(it.function), row.name}] = row.identity;
      }
    }
    std::vector<std::vector<Identity>> origins(listing.lines.size());
    for (const auto& [subject, bytes] : last.remarks.destinations) {
      const auto found = identities.find({subject.function, subject.statement});
      if (found == identities.end()) continue;
      for (auto [line, end] = listing.lines_with(bytes); line < end; ++line)
        origins[line].push_back(found->second);
    }
    return origins;
  }

  const ReportRequest& request_;
  Comparer comparer_;
  /// Of the latest step.
  std::vector<FunctionChanges> functions_;
  std::vector<ir::Remarks::Source> sources_;
  CallGraphs call_graphs_;
  Distinct files_, rows_, views_;
  json steps_ = json::array();
};

/// JSON that cannot end the script element around it.
std::string as_script_data(const json& data) {
  std::string text;
  for (const char c : as_text(data)) c == '<' ? text += "\\u003c" : text += c;
  return text;
}

}  // namespace

std::string make_report(const ReportRequest& request) {
  std::string page =
#include "report_page.inc"
      ;
  constexpr std::string_view placeholder = "<!-- data -->";
  return page.replace(page.find(placeholder), placeholder.size(),
                      as_script_data(Gatherer(request).run()));
}

}  // namespace shale::tool
