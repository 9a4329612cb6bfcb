#include "stencil/codegen/function_writer.hpp"

#include <fmt/format.h>

#include "stencil/codegen/jamming.hpp"
#include "stencil/codegen/statement_writer.hpp"

namespace portune::stencil::codegen {
namespace {

std::string argument_type(Draft& draft, VariableId id) {
  const Design& design = draft.design;
  return design.stencil.arguments[argument_index(id)].written
             ? draft.type_of(id) + "*"
             : design.arguments[argument_index(id)].names.at("memory");
}

std::string signature_of(Draft& draft, FunctionId id, std::string_view name) {
  const Design& design = draft.design;
  const Function& function = design.stencil.functions[id];
  const FunctionLanes& lanes = draft.lanes.functions[id];
  std::vector<std::string> list;
  if (design.usage[id].needs_place) {
    list.emplace_back("Item item");
  }
  for (const VariableId argument : design.usage[id].arguments) {
    if (design.is_passed(argument)) {
      list.push_back(argument_type(draft, argument) + " " + design.variable_names[argument]);
    }
  }
  if (lanes.takes_mask) {
    draft.mask = draft.names.claim("active");
    list.push_back("intv " + draft.mask);
  }
  for (const VariableId parameter : function.parameters) {
    const bool is_array = design.stencil.variables[parameter].shape == Shape::array;
    list.push_back(draft.type_of(parameter) + (is_array ? "* " : " ") + draft.claim(parameter));
  }
  const std::string result =
      function.result ? draft.needs.vocabulary.type(*function.result, lanes.result == Spread::mixed)
                      : "void";
  return fmt::format("INLINE {} {}({}{})", result, name, fmt::join(list, ", "),
                     list.empty() ? "void" : "");
}

std::string function_text(const Design& design, const Lanes& lanes, Needs& needs, FunctionId id,
                          bool jams) {
  Draft draft{design, lanes, needs, design.names, design.variable_names};
  draft.names.open_scope();
  const std::string head =
      signature_of(draft, id, jams ? design.jammed_name : design.function_names[id]);
  Listing listing(draft);
  if (jams) {
    write_jammed_body(draft, listing);
  } else {
    StatementWriter(draft, listing, id).write_body(design.stencil.functions[id].body);
  }
  std::string top;
  for (const VariableId axis : draft.coordinates) {
    top += fmt::format("  const int id{0} = item.{0} + item.d{0};\n", "xyz"[axis]);
  }
  for (const std::string& temporary : draft.temporaries) {
    top += fmt::format("  {};\n", temporary);
  }
  return fmt::format("\n{} {{\n{}{}}}\n", head, top, listing.text());
}

}  // namespace

std::string write_functions(const Design& design, const Lanes& lanes, Needs& needs) {
  std::string text;
  for (FunctionId id = 0; id < design.stencil.functions.size(); ++id) {
    text += function_text(design, lanes, needs, id, false);
  }
  return text;
}

std::string write_jammed_function(const Design& design, Needs& needs) {
  return function_text(design, *design.lanes, needs, design.stencil.functions.size() - 1, true);
}

}  // namespace portune::stencil::codegen
