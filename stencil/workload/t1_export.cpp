#include "stencil/workload/t1_export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/error.hpp"
#include "core/space/space.hpp"
#include "core/workload/element.hpp"
#include "core/workload/random_fill.hpp"
#include "stencil/workload/default_data.hpp"

namespace portune::stencil {
namespace {

using T1Json = nlohmann::ordered_json;

constexpr std::array<const char*, axis_count> t1_axes = {"X", "Y", "Z"};
/// T1's limit for a data file.
constexpr std::size_t most_exported_bytes = std::size_t{1} << 30U;

std::string t1_type(ElementType type) {
  return is_integer(type) ? numpy_name(type) : std::string(spelling(type));
}

/// T1 has no way to pass an OpenCL image.
void leave_out_image_memory(const TunableKernel& kernel, std::vector<Parameter>& parameters) {
  for (const KernelArgument& argument : kernel.arguments) {
    const auto found = std::ranges::find(parameters, argument.image_parameter, &Parameter::name);
    if (found == parameters.end()) {
      continue;
    }
    std::erase(found->values, Value(std::int64_t{1}));
    if (found->values.empty()) {
      throw InputError(fmt::format("a T1 file cannot pass an OpenCL image, so {} must be 0",
                                   argument.image_parameter));
    }
  }
}

/// Each keeps its default if that still leaves a valid configuration.
void settle_defaults(std::vector<Parameter>& parameters,
                     const std::vector<std::string>& conditions) {
  std::vector<Parameter> settled = parameters;
  for (Parameter& parameter : settled) {
    parameter.default_value.reset();
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    Parameter& parameter = parameters[i];
    std::vector<Value> candidates = parameter.values;
    std::ranges::stable_partition(
        candidates, [&](const Value& value) { return value == parameter.default_value; });
    const auto chosen = std::ranges::find_if(candidates, [&](const Value& value) {
      settled[i].values = {value};
      return Space({settled, conditions}).size() > 0;
    });
    if (chosen == candidates.end()) {
      throw InputError("no configuration that is left meets all the conditions");
    }
    parameter.default_value = *chosen;
  }
}

T1Json space_json(const std::vector<Parameter>& parameters,
                  const std::vector<std::string>& conditions) {
  T1Json space{{"TuningParameters", T1Json::array()}, {"Conditions", T1Json::array()}};
  for (const Parameter& parameter : parameters) {
    std::vector<std::string> values(parameter.values.size());
    std::ranges::transform(parameter.values, values.begin(),
                           [](const Value& value) { return to_text(value); });
    space["TuningParameters"].push_back(
        {{"Name", parameter.name},
         {"Type", "int"},
         {"Values", fmt::format("[{}]", fmt::join(values, ", "))},
         {"Default", std::get<std::int64_t>(parameter.default_value.value())}});
  }
  for (const std::string& condition : conditions) {
    std::vector<std::string> names = names_of(parameters);
    std::erase_if(names,
                  [&](const auto& name) { return condition.find(name) == std::string::npos; });
    space["Conditions"].push_back({{"Expression", condition}, {"Parameters", names}});
  }
  return space;
}

/// Kernel Tuner reads the problem's size and its divisors; KTT reads the global and local sizes.
void add_geometry(const TunableKernel& kernel, T1Json& specification) {
  specification["GlobalSizeType"] = "OpenCL";
  for (std::size_t axis = 0; axis < kernel.span_factors.size(); ++axis) {
    const std::vector<std::string>& factors = kernel.span_factors[axis];
    const std::int64_t side = kernel.extent.at(axis);
    specification["GlobalSize"][t1_axes.at(axis)] =
        fmt::format("({} // ({}) + 1) * {}", side - 1, fmt::join(factors, " * "), factors.front());
    specification["LocalSize"][t1_axes.at(axis)] = factors.front();
    specification["ProblemSize"].push_back(side);
    specification[fmt::format("GridDiv{}", t1_axes.at(axis))] = factors;
  }
}

/// With the defaults first, it also builds without a tuner.
std::string standalone_source(const TunableKernel& kernel,
                              const std::vector<Parameter>& parameters) {
  std::string text =
      fmt::format("// {}. A tuner or -D may override these parameters.\n", export_mark);
  for (const Parameter& parameter : parameters) {
    text += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", parameter.name,
                        to_text(parameter.default_value.value()));
  }
  return text + '\n' + kernel.source;
}

/// Between the least and the greatest of the finite elements.
double spread_of(const Array& array) {
  double least = std::numeric_limits<double>::infinity();
  double greatest = -least;
  with_element_type(array.type, [&]<class T>(T) {
    for (const T element : array.elements<T>()) {
      if (const auto value = static_cast<double>(element); std::isfinite(value)) {
        least = std::min(least, value);
        greatest = std::max(greatest, value);
      }
    }
  });
  return std::max(greatest - least, 0.0);
}

class T1Exporter {
 public:
  explicit T1Exporter(const StencilWorkload& workload)
      : m_workload(workload),
        m_instance(workload.instance()),
        m_buffers(workload.declare().buffers),
        m_stem(std::filesystem::path(m_instance.name).filename()) {}

  T1Export run(const std::vector<Parameter>& parameters) && {
    const TunableKernel& kernel = m_workload.kernel();
    m_export.kernel = {m_stem + ".cl", standalone_source(kernel, parameters)};
    T1Json specification{
        {"Language", "OpenCL"}, {"KernelName", kernel.name}, {"KernelFile", m_export.kernel.name}};
    add_geometry(kernel, specification);
    fill_buffers();
    for (const KernelArgument& argument : kernel.arguments) {
      specification["Arguments"].push_back(argument.role == KernelArgument::Role::buffer
                                               ? vector_json(argument)
                                               : slice_json(argument));
    }
    const std::vector<Margins> margins = m_workload.reference_with_margins(m_views);
    for (const KernelArgument& argument : kernel.arguments) {
      if (argument.role == KernelArgument::Role::buffer &&
          m_instance.stencil.arguments[argument.argument].written) {
        specification["ReferenceArguments"].push_back(reference_json(argument, margins));
      }
    }
    const T1Json problem{{"General", {{"FormatVersion", 1}, {"Origin", export_mark}}},
                         {"ConfigurationSpace", space_json(parameters, kernel.conditions)},
                         {"KernelSpecification", specification}};
    m_export.problem = {m_stem + ".json", problem.dump(2) + '\n'};
    m_export.parameters = parameters;
    return std::move(m_export);
  }

 private:
  void fill_buffers() {
    for (const Buffer& buffer : m_buffers) {
      if (buffer.length * size_of(buffer.type) > most_exported_bytes) {
        throw InputError(fmt::format("'{}' is larger than a T1 data file may be, which is {} MiB",
                                     buffer.name, most_exported_bytes >> 20U));
      }
      m_arrays.push_back(zeroed_array(buffer.type, {static_cast<std::int64_t>(buffer.length)}));
      m_views.emplace_back(m_arrays.back().bytes);
    }
    m_workload.fill(m_views);
  }

  [[nodiscard]] BufferId id_of(const KernelArgument& argument) const {
    return m_workload.buffer_of(argument.argument).value();
  }

  /// One device computes the whole grid. Every scalar of the stencil's is a constant of the source.
  [[nodiscard]] T1Json slice_json(const KernelArgument& argument) const {
    const bool is_end = argument.role == KernelArgument::Role::part_end;
    return {{"Name", argument.name},
            {"Type", "int32"},
            {"MemoryType", "Scalar"},
            {"FillType", "Constant"},
            {"FillValue", is_end ? m_instance.grid.slices() : 0}};
  }

  T1Json vector_json(const KernelArgument& argument) {
    const Buffer& buffer = m_buffers[id_of(argument)];
    T1Json entry{{"Name", argument.name},
                 {"Type", t1_type(buffer.type)},
                 {"MemoryType", "Vector"},
                 {"Size", buffer.length},
                 {"TypeSize", size_of(buffer.type)},
                 {"AccessType", buffer.access == Access::read_only    ? "ReadOnly"
                                : buffer.access == Access::write_only ? "WriteOnly"
                                                                      : "ReadWrite"}};
    entry.update(fill_json(argument));
    return entry;
  }

  /// Kernel Tuner reads no data files, so generated reals are left to T1's own generator.
  T1Json fill_json(const KernelArgument& argument) {
    Array& array = m_arrays[id_of(argument)];
    if (std::ranges::all_of(array.bytes, [](std::byte byte) { return byte == std::byte{}; })) {
      return {{"FillType", "Constant"}, {"FillValue", 0}};
    }
    if (m_instance.contents[argument.argument] || is_integer(array.type)) {
      return file_json(argument, "");
    }
    const bool is_image = m_instance.variable(argument.argument).shape == Shape::image;
    const double limit = is_image ? 1 : 2 / static_cast<double>(array.length());
    const std::uint64_t seed = seed_of(argument.argument);
    with_element_type(
        array.type, [&]<class T>(T) { fill_with_random_reals(array.elements<T>(), limit, seed); });
    return {{"FillType", "Random"}, {"FillValue", limit}, {"RandomSeed", seed}};
  }

  T1Json file_json(const KernelArgument& argument, std::string_view suffix) {
    const BufferId id = id_of(argument);
    const std::span<const char> bytes = m_arrays[id].elements<char>();
    m_export.data.push_back({fmt::format("{}.{}{}.bin", m_stem, m_buffers[id].name, suffix),
                             {bytes.begin(), bytes.end()}});
    return {{"FillType", "BinaryRaw"}, {"DataSource", m_export.data.back().name}};
  }

  T1Json reference_json(const KernelArgument& argument, const std::vector<Margins>& margins) {
    T1Json entry{{"Name", argument.name + "_expected"}, {"TargetName", argument.name}};
    entry.update(file_json(argument, ".expected"));
    entry.update(validation_json(id_of(argument), margins[id_of(argument)]));
    return entry;
  }

  /// T1 has one threshold for all pixels. Where rounding can flip a few of them far, as at a
  /// comparison, one that admits those would admit anything, so it bounds the total instead.
  T1Json validation_json(BufferId id, const Margins& margins) {
    constexpr double widest_share_of_spread = 0.01;
    const double spread = spread_of(m_arrays[id]);
    double widest = 0;
    double total = 0;
    for (const float margin : margins) {
      const double bounded = std::isfinite(margin) ? margin : spread;
      widest = std::max(widest, bounded);
      total += bounded;
    }
    if (widest <= widest_share_of_spread * spread) {
      return {{"ValidationMethod", "SideBySideComparison"}, {"ValidationThreshold", widest}};
    }
    m_export.notes.push_back(
        fmt::format("rounding may move some pixels of '{}' by {:.3g}, so the T1 file bounds the "
                    "sum of all differences, by {:.3g}",
                    m_buffers[id].name, widest, total));
    return {{"ValidationMethod", "AbsoluteDifference"}, {"ValidationThreshold", total}};
  }

  const StencilWorkload& m_workload;
  const Instance& m_instance;
  std::vector<Buffer> m_buffers;
  std::string m_stem;
  /// By BufferId: the initial contents, and after the evaluation the final ones.
  std::vector<Array> m_arrays;
  std::vector<HostBuffer> m_views;
  T1Export m_export;
};

}  // namespace

T1Export export_t1(const StencilWorkload& workload, std::vector<Parameter> parameters) {
  if (workload.instance().grid.steps > 1) {
    throw InputError("a T1 file describes one launch, so steps must be 1");
  }
  leave_out_image_memory(workload.kernel(), parameters);
  settle_defaults(parameters, workload.kernel().conditions);
  return T1Exporter(workload).run(parameters);
}

}  // namespace portune::stencil
