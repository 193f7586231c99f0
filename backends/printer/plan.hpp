// What is decided about a function before it is printed: inlining.hpp says which values need a
// variable, variables.hpp which of those share one, and locals.hpp what they are called.
#pragma once

#include "printer/credits.hpp"
#include "printer/locals.hpp"

namespace shale::printer {

struct Plan {
  Plan(Text& its_out, const Globals& its_globals, const ir::Function& its_function,
       ir::Origins* origins)
      : out(its_out),
        globals(its_globals),
        function(its_function),
        inlining(function, globals),
        variables(function, inlining, !globals.is_main(function) && globals.syntax.c_statements),
        locals(out, globals, function, variables),
        credits(out, function, inlining, origins) {}

  Text& out;
  const Globals& globals;
  const ir::Function& function;
  const Inlining inlining;
  const Variables variables;
  Locals locals;
  Credits credits;
};

}  // namespace shale::printer
