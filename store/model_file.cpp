#include "store/model_file.hpp"

#include <fmt/core.h>

#include <string>

#include "core/error.hpp"
#include "store/data.hpp"
#include "store/files.hpp"
#include "store/formats.hpp"
#include "store/hdf5/file.hpp"

namespace portune::store {
namespace {

namespace fs = std::filesystem;

/// Of the container. Each kind of model has a version of its own.
constexpr std::uint32_t model_format_version = 1;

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

fs::path model_target(const fs::path& path) {
  fs::path target = follow_links(path);
  if (!target.has_filename()) {
    throw InputError(fmt::format("'{}' does not name a file", path.string()));
  }
  if (has_regular_file(target) && !fs::is_empty(target) && !is_model_file(target)) {
    throw InputError(fmt::format(
        "{} is not a model file, so a model will not replace it; name another", path.string()));
  }
  return target;
}

}  // namespace

bool is_model_file(const fs::path& path) { return is_hdf5(path) && has_format(path, model_format); }

ModelFile read_models(const fs::path& path) {
  ModelFile file{.path = path};
  const auto read = [&](const hdf5::Group& root) {
    file.trained_by = root.text("trained_by");
    file.command = root.column("command").texts();
    for (const std::string& kind : root.column("kinds").texts()) {
      file.models.push_back(read_model(root.group(kind), kind));
    }
  };
  if (!read_as(path, model_format, model_format_version, read)) {
    throw InputError(fmt::format("{} {}; `portune train DATA -o MODEL.h5` makes one", path.string(),
                                 has_format(path, run_format) ? "holds results, not a model"
                                                              : "is not a portune model file"));
  }
  return file;
}

void check_model_target(const fs::path& path) { const Replacement trial(model_target(path)); }

void write_models(const ModelFile& models, const fs::path& path) {
  Replacement output(model_target(path));
  hdf5::File file = hdf5::File::in_memory();
  hdf5::Group root = file.root();
  declare_format(root, model_format, model_format_version);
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
