#include "cli/output/compile_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/output/json_text.hpp"
#include "core/space/space.hpp"
#include "stencil/workload/argument_text.hpp"

namespace portune::cli {
namespace {

constexpr std::array<const char*, stencil::axis_count> footprint_axes = {"x", "y", "z"};

Json footprint_findings(const stencil::Instance& instance, std::size_t argument) {
  Json footprint;
  for (std::size_t axis = 0; axis <= instance.grid.last_axis(); ++axis) {
    const auto& offsets = instance.analysis.arguments[argument].footprint.at(axis);
    footprint[footprint_axes.at(axis)] = offsets ? Json{offsets->low, offsets->high} : Json();
  }
  return footprint;
}

Json argument_findings(const stencil::StencilWorkload& workload, std::size_t argument) {
  const stencil::Instance& instance = workload.instance();
  const stencil::Variable& variable = instance.variable(argument);
  const stencil::StencilArgument& use = instance.stencil.arguments[argument];
  Json found{{"name", variable.name},
             {"kind", variable.shape == stencil::Shape::image   ? "image"
                      : variable.shape == stencil::Shape::array ? "array"
                                                                : "scalar"},
             {"type", stencil::spelling(variable.type)},
             {"read", use.read},
             {"written", use.written}};
  if (variable.shape == stencil::Shape::scalar) {
    found["value"] = stencil::scalar_text(instance.value(argument), variable.type);
    return found;
  }
  if (variable.shape == stencil::Shape::array) {
    found["length"] = instance.length(argument);
    return found;
  }
  if (use.written) {
    found["always_written"] = instance.analysis.arguments[argument].always_written;
  }
  if (use.read) {
    found["footprint"] = footprint_findings(instance, argument);
    found["boundary"] = use.boundary == stencil::Boundary::clamped ? "clamped" : "constant";
  }
  const Buffer buffer = workload.declare().buffers[workload.buffer_of(argument).value()];
  found["halo"] = buffer.distribution == Distribution::partitioned ? Json(buffer.halo) : Json();
  return found;
}

Json loop_findings(const stencil::Instance& instance) {
  Json loops = Json::array();
  for (const stencil::Function& function : instance.stencil.functions) {
    stencil::for_each_statement(function.body, [&](const stencil::Statement& statement) {
      if (const auto* loop = std::get_if<stencil::Loop>(&statement.node)) {
        const auto& counted = instance.analysis.loops[loop->id];
        loops.push_back({{"line", statement.place.line},
                         {"column", statement.place.column},
                         {"trips", counted ? Json(counted->trips) : Json()}});
      }
    });
  }
  return loops;
}

Json findings_of(const Compilation& compilation) {
  const stencil::Instance& instance = compilation.workload.instance();
  const std::vector<std::string>& conditions = compilation.workload.kernel().conditions;
  const ArrayShape shape = instance.grid.shape();
  Json found{{"name", instance.name},
             {"grid", ArrayShape(shape.rbegin(), shape.rend())},
             {"steps", instance.grid.steps},
             {"swap", rotations_text(instance.rotations, instance.stencil)},
             {"operations", instance.analysis.operations},
             {"arguments", Json::array()},
             {"loops", loop_findings(instance)},
             {"parameters", Json::object()},
             {"conditions", conditions},
             {"configurations", Space({compilation.parameters, conditions}).size()},
             {"files", compilation.files}};
  for (std::size_t argument = 0; argument < instance.stencil.arguments.size(); ++argument) {
    found["arguments"].push_back(argument_findings(compilation.workload, argument));
  }
  for (const Parameter& parameter : compilation.parameters) {
    for (const Value& value : parameter.values) {
      found["parameters"][parameter.name].push_back(std::get<std::int64_t>(value));
    }
  }
  return found;
}

std::string plain(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string joined(const Json& values, std::string_view separator) {
  std::vector<std::string> texts;
  std::ranges::transform(values, std::back_inserter(texts), plain);
  return fmt::to_string(fmt::join(texts, separator));
}

std::string declaration_text(const Json& argument) {
  const std::string type = argument.at("type");
  const std::string name = argument.at("name");
  if (argument.at("kind") == "image") {
    return fmt::format("Image<{}> {}", type, name);
  }
  return argument.contains("length")
             ? fmt::format("{} {}[{}]", type, name, plain(argument.at("length")))
             : fmt::format("{} {} = {}", type, name, plain(argument.at("value")));
}

std::string use_text(const Json& argument) {
  std::vector<std::string> clauses;
  if (argument.contains("footprint")) {
    std::vector<std::string> axes;
    for (const auto& [axis, offsets] : argument.at("footprint").items()) {
      axes.push_back(axis + ' ' + (offsets.is_null() ? "anywhere" : joined(offsets, "..")));
    }
    clauses.push_back(fmt::format("read at {}", fmt::join(axes, ", ")));
    clauses.emplace_back(argument.at("boundary") == "clamped" ? "clamped" : "0 outside");
    const Json& halo = argument.at("halo");
    clauses.push_back(halo.is_null() ? "whole on every device" : "halo " + plain(halo));
  } else if (argument.at("read")) {
    clauses.emplace_back("read");
  }
  if (argument.at("written")) {
    clauses.emplace_back(argument.at("always_written") ? "written" : "written by some pixels");
  }
  return clauses.empty() ? "unused" : fmt::to_string(fmt::join(clauses, "; "));
}

}  // namespace

std::string compilation_text(const Compilation& compilation) {
  const Json found = findings_of(compilation);
  std::string text = fmt::format("{} on a grid of {}, with {} operations for each pixel\n",
                                 plain(found.at("name")), joined(found.at("grid"), "x"),
                                 plain(found.at("operations")));
  const auto add_row = [&](const std::string& label, const std::string& content) {
    text += fmt::format("  {:<30}  {}\n", label, content);
  };
  for (const Json& argument : found.at("arguments")) {
    add_row(declaration_text(argument), use_text(argument));
  }
  for (const Json& loop : found.at("loops")) {
    const Json& trips = loop.at("trips");
    add_row(fmt::format("loop at {}:{}", plain(loop.at("line")), plain(loop.at("column"))),
            trips.is_null() ? "not counted" : plain(trips) + " trips");
  }
  if (found.at("steps") != 1) {
    add_row(plain(found.at("steps")) + " steps", "swap=" + plain(found.at("swap")));
  }
  text += fmt::format("{} configurations\n", plain(found.at("configurations")));
  for (const auto& [name, values] : found.at("parameters").items()) {
    add_row(name, joined(values, ", "));
  }
  for (const std::string& file : compilation.files) {
    text += fmt::format("Wrote {}\n", file);
  }
  return text;
}

std::string compilation_json(const Compilation& compilation) {
  return json_text(findings_of(compilation)) + '\n';
}

}  // namespace portune::cli
