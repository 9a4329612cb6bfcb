#include "store/model_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <optional>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "store/data.hpp"
#include "store/files.hpp"
#include "store/hdf5/file.hpp"

namespace portune::store {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view model_format = "portune model";
/// Of the container. Each kind of model has a version of its own.
constexpr std::uint32_t model_format_version = 1;

/// Empty if the file does not say.
std::string declared_format(const std::optional<hdf5::File>& file) {
  return file && file->root().has_text("format") ? file->root().text("format") : "";
}

// Names are listed beside the members, because HDF5 cannot take every text as a member's name.

void write_model_table(hdf5::Group group, const ModelTable& table) {
  for (const ModelTable::Column& column : table.columns()) {
    std::visit([&](const auto& cells) { return group.add_column(column.name, cells); },
               column.cells)
        .set("name", column.name);
  }
}

ModelTable read_model_table(const hdf5::Group& group) {
  ModelTable table;
  for (const hdf5::Column& column : group.columns()) {
    if (column.kind() == hdf5::Column::Kind::text) {
      table.add(column.text("name"), column.texts());
    } else if (column.kind() == hdf5::Column::Kind::real) {
      table.add(column.text("name"), column.numbers<double>());
    } else {
      table.add(column.text("name"), column.numbers<std::int64_t>());
    }
  }
  return table;
}

void write_model(hdf5::Group group, const StoredModel& model) {
  group.set("version", model.version);
  std::vector<std::string> names;
  hdf5::Group tables = group.add_group("tables");
  for (const auto& [name, table] : model.tables) {
    names.push_back(name);
    write_model_table(tables.add_group(name), table);
  }
  group.add_column("table_names", names);
}

StoredModel read_model(const hdf5::Group& group, const std::string& kind) {
  StoredModel model{.kind = kind, .version = group.number<std::uint32_t>("version")};
  for (const std::string& name : group.column("table_names").texts()) {
    model.tables[name] = read_model_table(group.group("tables").group(name));
  }
  return model;
}

ModelFile read_model_contents(const hdf5::Group& root, const fs::path& path) {
  try {
    ModelFile file{.path = path,
                   .trained_by = root.text("trained_by"),
                   .command = root.column("command").texts()};
    for (const std::string& kind : root.column("kinds").texts()) {
      file.models.push_back(read_model(root.group(kind), kind));
    }
    return file;
  } catch (const InputError& inconsistency) {
    throw hdf5::Error(inconsistency.what());
  }
}

fs::path model_target(const fs::path& path) {
  fs::path target = follow_links(path);
  if (!target.has_filename()) {
    throw InputError(fmt::format("'{}' does not name a file", path.string()));
  }
  if (has_regular_file(target) && !fs::is_empty(target) && !is_model_file(target)) {
    throw InputError(
        fmt::format("{} is not a model file, so a model will not replace it", path.string()));
  }
  return target;
}

}  // namespace

bool is_model_file(const fs::path& path) {
  try {
    return is_hdf5(path) && declared_format(hdf5::File::open(path)) == model_format;
  } catch (const hdf5::Error&) {
    return false;
  }
}

ModelFile read_models(const fs::path& path) {
  if (!has_regular_file(follow_links(path)) || ::access(path.c_str(), R_OK) != 0) {
    throw_file_error("read", path);
  }
  try {
    const std::optional<hdf5::File> file = hdf5::File::open(path);
    if (const std::string format = declared_format(file); format != model_format) {
      throw InputError(fmt::format(
          "{} {}; `portune train DATA -o MODEL.h5` makes one", path.string(),
          format == "portune run" ? "holds results, not a model" : "is not a portune model file"));
    }
    const auto version = file->root().number<std::uint32_t>("format_version");
    if (version > model_format_version) {
      throw InputError(
          fmt::format("{} has format version {}, but this portune reads up to version {}",
                      path.string(), version, model_format_version));
    }
    return read_model_contents(file->root(), path);
  } catch (const hdf5::Error& error) {
    throw InputError(fmt::format("{} is damaged: {}", path.string(), error.what()));
  }
}

void check_model_target(const fs::path& path) { const Replacement trial(model_target(path)); }

void write_models(const ModelFile& models, const fs::path& path) {
  Replacement output(model_target(path));
  hdf5::File file = hdf5::File::in_memory();
  hdf5::Group root = file.root();
  root.set("format", model_format);
  root.set("format_version", model_format_version);
  root.set("trained_by", models.trained_by);
  root.add_column("command", models.command);
  std::vector<std::string> kinds;
  for (const StoredModel& model : models.models) {
    kinds.push_back(model.kind);
    write_model(root.add_group(model.kind), model);
  }
  root.add_column("kinds", kinds);
  output.append(file.image());
  output.install();
}

}  // namespace portune::store
