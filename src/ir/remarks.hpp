// What a dump knows beyond the program. Each remark is a comment line after a step's IR text, so
// that text stays an ordinary program. docs/ir.md has their forms.
#pragma once

#include "ir/origins.hpp"

namespace shale::ir {

struct Remarks {
  /// As a step's text has it: the N of `fnN`, and an instruction's label or a block's order.
  struct Subject {
    std::uint32_t function;
    StatementId statement;
  };
  /// A file that the program names, as it was when the dump began.
  struct Source {
    std::string name, absolute_path, digest;
  };
  /// Why the step's pass did something. A block has the order that it had before.
  struct Reason {
    Subject subject;
    std::string text;
  };
  /// In the last step: where one of its statements is in the finished shader.
  struct Destination {
    Subject subject;
    ByteRange bytes;
  };

  std::vector<Source> sources{};
  std::vector<Reason> reasons{};
  std::vector<Destination> destinations{};
};

std::string print_remarks(const Remarks& remarks);
/// Finds them in IR text, and passes over any other comment.
Remarks parse_remarks(std::string_view text);

}  // namespace shale::ir
