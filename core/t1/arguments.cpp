#include "core/t1/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/digest.hpp"
#include "core/support/overloaded.hpp"

namespace portune::t1 {
namespace {

constexpr std::size_t max_argument_bytes = mebibyte * mebibyte;
constexpr std::size_t max_arguments = 1024;

enum class MemoryType : std::uint8_t { scalar, vector, local, symbol };

/// `keys`, with those that arguments and references share.
std::vector<std::string> with_common_keys(std::vector<std::string> keys) {
  keys.insert(keys.end(), {"Name", "FillType", "FillValue", "FillMinimum", "DataSource", "Dataset",
                           "RandomSeed"});
  std::ranges::move(check_keys(), std::back_inserter(keys));
  return keys;
}

std::vector<std::string> read_names(const std::vector<Node>& arguments) {
  std::vector<std::string> names;
  for (const Node& argument : arguments) {
    if (names.size() == max_arguments) {
      argument.fail(fmt::format("past the limit of {} arguments", max_arguments));
    }
    argument.reject_misspelt_keys(with_common_keys(
        {"Type", "TypeSize", "MemoryType", "MemType", "AccessType", "Size", "Reinterpret"}));
    const std::optional<Node> written = argument.find("Name");
    std::string name = written ? written->text() : fmt::format("argument {}", names.size());
    if (std::ranges::find(names, name) != names.end()) {
      argument.fail(fmt::format("an earlier argument is also named '{}'", name));
    }
    names.push_back(std::move(name));
  }
  return names;
}

/// For each argument, the reference that targets it.
std::vector<std::optional<Node>> match_references(const Node& specification,
                                                  const std::vector<std::string>& names) {
  std::vector<std::optional<Node>> references(names.size());
  for (const Node& reference : specification.items_of("ReferenceArguments")) {
    reference.reject_misspelt_keys(with_common_keys({"TargetName", "Total"}));
    const Node target = reference.at("TargetName");
    const auto name = std::ranges::find(names, target.text());
    if (name == names.end()) {
      target.fail(fmt::format("no argument is named '{}'{}", target.text(),
                              suggestion(target.text(), names)));
    }
    std::optional<Node>& slot = references[static_cast<std::size_t>(name - names.begin())];
    if (slot) {
      target.fail(fmt::format("'{}' already has a reference", *name));
    }
    slot = reference;
  }
  return references;
}

Access read_access(const Node& argument) {
  const std::optional<Node> access = argument.find("AccessType");
  return access ? access->choice<Access>({{"ReadOnly", Access::read_only},
                                          {"WriteOnly", Access::write_only},
                                          {"ReadWrite", Access::read_write}})
                : Access::read_write;
}

/// One entry of `Arguments`, with what the rest of the file says of it.
struct Entry {
  Node node;
  std::string name;
  std::optional<Node> reference;
  Language language = Language::opencl;
  DataType type;
  std::size_t position = 0;
};

/// Kernel Tuner passes such an argument as usual, and also copies it to the variable of its name.
bool is_also_symbol(const Entry& entry) {
  const std::optional<Node> kind = entry.node.find("MemType");
  return entry.language == Language::cuda && kind && kind->is_text() && kind->text() == "Constant";
}

void reject_checks(const Entry& entry) {
  const std::string message =
      fmt::format("'{}' is not a writable Vector, so it has no result to check", entry.name);
  if (entry.reference) {
    entry.reference->at("TargetName").fail(message);
  }
  for (const std::string& key : check_keys()) {
    if (const std::optional<Node> node = entry.node.find(key)) {
      node->fail(message);
    }
  }
}

LocalRecipe read_local(const Node& size, std::size_t element_bytes, Language language,
                       const Scope& scope) {
  LocalRecipe local{Formula(size, scope), element_bytes, language == Language::cuda};
  if (local.size.is_constant()) {
    static_cast<void>(local.size.count(max_argument_bytes / element_bytes));
  }
  return local;
}

void add_shared_memory(const Source& source, const Scope& scope, Arguments& arguments) {
  const std::optional<Node> shared = source.find_shared("SharedMemory");
  if (shared && !Formula(*shared, scope).is(0)) {
    arguments.in_call_order.emplace_back(read_local(*shared, 1, source.language, scope));
    arguments.declared.push_back({.kind = signature::Passed::Kind::local,
                                  .place = shared->place(),
                                  .name = "SharedMemory",
                                  .type = {.name = "uint8"}});
  }
}

class ArgumentReader {
 public:
  ArgumentReader(std::span<const Parameter> parameters, const Scope& scope, Files& files)
      : m_scope(scope),
        m_constants{.constants = scope.constants, .lists = scope.lists},
        m_value_lists(m_constants),
        m_files(files) {
    for (const Parameter& parameter : parameters) {
      // One that defines the problem is no variable, and stays a constant too.
      if (std::ranges::count(scope.variables, parameter.name) > 0) {
        m_value_lists.constants.erase(parameter.name);
      }
      m_value_lists.lists[parameter.name] = parameter.values;
    }
  }

  void add(const Entry& entry, Arguments& arguments) {
    const auto memory = entry.node.at("MemoryType")
                            .choice<MemoryType>({{"Scalar", MemoryType::scalar},
                                                 {"Vector", MemoryType::vector},
                                                 {"Local", MemoryType::local},
                                                 {"Symbol", MemoryType::symbol}});
    const Access access =
        memory == MemoryType::vector ? read_access(entry.node) : Access::read_only;
    if (access == Access::read_only) {
      reject_checks(entry);
    }
    if (memory == MemoryType::local) {
      arguments.in_call_order.emplace_back(
          read_local(entry.node.at("Size"), entry.type.bytes(), entry.language, m_scope));
      return;
    }
    const bool is_scalar = memory == MemoryType::scalar;
    const bool is_only_symbol = memory == MemoryType::symbol && entry.language == Language::cuda;
    const bool is_symbol = is_only_symbol || is_also_symbol(entry);
    const BufferId id = arguments.vectors.size();
    if (is_scalar) {
      arguments.in_call_order.emplace_back(read_scalar(entry));
    } else if (!is_only_symbol) {
      arguments.in_call_order.emplace_back(BufferArgument{id});
    }
    if (is_symbol) {
      arguments.symbols.push_back({entry.node.at("Name").text(), id});
    }
    if (!is_scalar || is_symbol) {
      arguments.vectors.push_back(
          read_vector(entry, is_scalar ? 1 : read_vector_size(entry), access));
    }
  }

 private:
  ScalarRecipe read_scalar(const Entry& entry) {
    if (read_fill_type(entry.node) == FillType::constant && !entry.node.find("FillValue")) {
      entry.node.fail("the key 'FillValue' is missing");
    }
    return {entry.type, Fill(entry.node, {entry.type, 1, entry.position}, m_scope, m_files)};
  }

  std::size_t read_vector_size(const Entry& entry) {
    if (!entry.node.find("Size")) {
      for (const Node& filled : {entry.node, entry.reference.value_or(entry.node)}) {
        if (const std::optional<FileData> data = read_file_data(filled, entry.type, m_files)) {
          return data->size();
        }
      }
    }
    return Formula(entry.node.at("Size"), m_value_lists)
        .count(max_argument_bytes / entry.type.bytes());
  }

  VectorArgument read_vector(const Entry& entry, std::size_t size, Access access) {
    const FillTarget target{entry.type, size, entry.position};
    VectorArgument vector{.buffer = {.name = entry.name,
                                     .type = entry.type.lane_type,
                                     .length = target.size * entry.type.lanes,
                                     .access = access},
                          .initial = Fill(entry.node, target, m_constants, m_files)};
    if (access != Access::read_only) {
      vector.buffer.check =
          vector.output.emplace(entry.node, entry.reference, target, m_scope, m_files).check();
    }
    return vector;
  }

  const Scope& m_scope;
  /// For what all configurations share.
  Scope m_constants;
  /// Likewise, with each parameter standing for the list of its values.
  Scope m_value_lists;
  Files& m_files;
};

Argument bind_one(const ArgumentRecipe& recipe, std::span<const Value> configuration) {
  return std::visit(
      Overloaded{
          [](const BufferArgument& vector) -> Argument { return vector; },
          [&](const ScalarRecipe& scalar) -> Argument {
            std::vector<std::byte> bytes(scalar.type.bytes());
            scalar.value.write(HostBuffer(bytes), configuration);
            return ScalarArgument{std::move(bytes)};
          },
          [&](const LocalRecipe& memory) {
            if (memory.may_be_empty && memory.size.integer(configuration) == 0) {
              return local(0);
            }
            const std::size_t limit = max_argument_bytes / memory.element_bytes;
            return local(memory.size.count(limit, configuration) * memory.element_bytes);
          },
      },
      recipe);
}

signature::Passed declaration_of(const Entry& entry, const ArgumentRecipe& recipe,
                                 std::span<const VectorArgument> vectors) {
  using Kind = signature::Passed::Kind;
  const std::optional<Node> reinterpret = entry.node.find("Reinterpret");
  signature::Passed passed{.kind = Kind::local,
                           .place = entry.node.place(),
                           .name = entry.name,
                           .type = entry.type,
                           .is_reinterpreted = reinterpret && reinterpret->number() != 0};
  if (const auto* scalar = std::get_if<ScalarRecipe>(&recipe)) {
    passed.kind = Kind::scalar;
    passed.is_null = scalar->value.is_zero() && is_integer(entry.type.lane_type) &&
                     entry.type.bytes() == sizeof(std::uint64_t);
  } else if (const auto* id = std::get_if<BufferArgument>(&recipe)) {
    const std::optional<Output>& output = vectors[id->buffer].output;
    passed.kind = Kind::vector;
    passed.is_scratch = output && output->check().comparison == Comparison::ignore;
    passed.is_checked_output = output && !passed.is_scratch;
  }
  return passed;
}

std::string meaning_of(const ArgumentRecipe& recipe, std::span<const VectorArgument> vectors) {
  return std::visit(
      Overloaded{
          [&](const BufferArgument& vector) {
            const Buffer& buffer = vectors[vector.buffer].buffer;
            return fmt::format("vector {} {} {}", static_cast<int>(buffer.type), buffer.length,
                               static_cast<int>(buffer.access));
          },
          [](const ScalarRecipe& scalar) {
            return fmt::format("scalar {} {} {}", static_cast<int>(scalar.type.lane_type),
                               scalar.type.lanes, scalar.value.meaning());
          },
          [](const LocalRecipe& memory) {
            return fmt::format("local {} {}", memory.element_bytes, memory.size.meaning());
          },
      },
      recipe);
}

}  // namespace

std::vector<Argument> Arguments::bind(std::span<const Value> configuration) const {
  std::vector<Argument> bound;
  bound.reserve(in_call_order.size());
  for (const ArgumentRecipe& recipe : in_call_order) {
    bound.push_back(bind_one(recipe, configuration));
  }
  return bound;
}

Identity Arguments::identity() const {
  std::string call;
  for (const ArgumentRecipe& recipe : in_call_order) {
    call += meaning_of(recipe, vectors) + '\n';
  }
  for (const Symbol& symbol : symbols) {
    call += fmt::format("symbol {} {}\n", symbol.name,
                        meaning_of(BufferArgument{symbol.buffer}, vectors));
  }
  std::string inputs;
  std::string references;
  std::string checks;
  for (const VectorArgument& vector : vectors) {
    inputs += vector.initial.meaning() + '\n';
    if (vector.output) {
      const std::optional<Fill>& reference = vector.output->reference();
      references += (reference ? reference->meaning() : "none") + '\n';
      checks += vector.output->check_meaning() + '\n';
    }
  }
  return {{"arguments", digest(call)},
          {"input data", digest(inputs)},
          {"reference", digest(references)},
          {"tolerances", digest(checks)}};
}

Arguments read_arguments(const Source& source, std::span<const Parameter> parameters,
                         const Scope& scope, Files& files) {
  const auto& [language, keys, specification] = source;
  const std::vector<Node> nodes = specification.items_of("Arguments");
  const std::vector<std::string> names = read_names(nodes);
  const std::vector<std::optional<Node>> references = match_references(specification, names);

  ArgumentReader reader(parameters, scope, files);
  Arguments arguments;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Entry entry{
        nodes[i], names[i], references[i], language, read_data_type(nodes[i], language), i};
    reader.add(entry, arguments);
    if (arguments.names.size() < arguments.in_call_order.size()) {
      arguments.names.push_back(entry.name);
      arguments.declared.push_back(
          declaration_of(entry, arguments.in_call_order.back(), arguments.vectors));
    }
  }
  add_shared_memory(source, scope, arguments);
  return arguments;
}

Arguments arguments_of_launch(const Source& launch, const Arguments& all, const Scope& scope) {
  Arguments passed{.vectors = all.vectors};
  for (const Node& name : launch.specification.at("Arguments").items()) {
    const auto called = std::ranges::find(all.names, name.text());
    const auto symbol = std::ranges::find(all.symbols, name.text(), &Symbol::name);
    if (called == all.names.end() && symbol == all.symbols.end()) {
      name.fail(fmt::format("no argument is named '{}'{}", name.text(),
                            suggestion(name.text(), all.names)));
    }
    if (called != all.names.end()) {
      const auto position = static_cast<std::size_t>(called - all.names.begin());
      passed.in_call_order.push_back(all.in_call_order[position]);
      // One launch may well only read what another writes.
      passed.declared.emplace_back(all.declared[position]).is_checked_output = false;
      passed.names.push_back(*called);
    }
    if (symbol != all.symbols.end()) {
      passed.symbols.push_back(*symbol);
    }
  }
  add_shared_memory(launch, scope, passed);
  return passed;
}

}  // namespace portune::t1
