#include "analysis/prediction/stored_form.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "core/error.hpp"
#include "core/results/class_labels.hpp"
#include "core/results/counter_columns.hpp"

namespace portune::analysis {
namespace {

using Tables = std::map<std::string, ModelTable>;

template <class Cell, class Item, class Field>
std::vector<Cell> column_from(const std::vector<Item>& items, Field field) {
  std::vector<Cell> cells;
  cells.reserve(items.size());
  for (const Item& item : items) {
    cells.push_back(static_cast<Cell>(std::invoke(field, item)));
  }
  return cells;
}

/// Makes the table `name` with a row for each item, and the table `name`_units with a row for each
/// of its columns.
template <class Item>
void put_counters(Tables& tables, const std::string& name, const std::vector<Item>& items,
                  std::vector<Counter> Item::*member) {
  std::vector<CounterColumn> columns;
  for (std::size_t i = 0; i < items.size(); ++i) {
    std::vector<Counter> counters = items[i].*member;
    for (Counter& counter : counters) {
      const auto namesake = std::ranges::find(columns, counter.name, &CounterColumn::name);
      counter.source.clear();
      counter.unit = namesake == columns.end() ? counter.unit : namesake->unit;
    }
    append(columns, i, counters);
  }
  tables[name + "_units"].add("name", column_from<std::string>(columns, &CounterColumn::name));
  tables[name + "_units"].add("unit", column_from<std::string>(columns, &CounterColumn::unit));
  ModelTable& table = tables[name];
  for (CounterColumn& column : columns) {
    table.add(column.name, std::move(column.values));
  }
}

template <class Item>
void take_counters(const StoredModel& model, const std::string& name, std::vector<Item>& items,
                   std::vector<Counter> Item::*member) {
  const ModelTable& units = model.table(name + "_units");
  std::vector<CounterColumn> columns;
  for (std::size_t i = 0; i < units.row_count(); ++i) {
    const std::string& counter = units.texts("name")[i];
    columns.push_back({counter, units.texts("unit")[i], "", model.table(name).reals(counter)});
    if (columns.back().values.size() != items.size()) {
      throw InputError(fmt::format("the table '{}' does not have {} rows", name, items.size()));
    }
  }
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i].*member = counters_at(columns, i);
  }
}

ModelTable device_table(const std::vector<DeviceClass>& classes) {
  ModelTable table;
  table.add("label", class_labels(classes));
  table.add("model", column_from<std::string>(classes, &DeviceClass::model));
  table.add("kind", column_from<std::int64_t>(classes, &DeviceClass::kind));
  table.add("backend", column_from<std::string>(classes, &DeviceClass::backend));
  table.add("runtime", column_from<std::string>(classes, &DeviceClass::runtime));
  table.add("driver", column_from<std::string>(classes, &DeviceClass::driver));
  table.add("compute_units", column_from<std::int64_t>(classes, &DeviceClass::compute_units));
  table.add("power_limit_w", column_from<std::int64_t>(classes, &DeviceClass::power_limit_w));
  return table;
}

std::vector<DeviceProfile> devices_in(const ModelTable& table) {
  const std::vector<std::size_t> kinds = table.indices("kind", device_kind_names.size());
  std::vector<DeviceProfile> devices(kinds.size());
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    devices[i].device_class = {
        .model = table.texts("model")[i],
        .kind = static_cast<DeviceKind>(kinds[i]),
        .backend = table.texts("backend")[i],
        .runtime = table.texts("runtime")[i],
        .driver = table.texts("driver")[i],
        .compute_units = static_cast<std::uint32_t>(table.integers("compute_units")[i]),
        .power_limit_w = static_cast<std::uint32_t>(table.integers("power_limit_w")[i])};
  }
  return devices;
}

ModelTable observation_table(const std::vector<Observation>& observations,
                             const std::vector<DeviceClass>& classes) {
  const std::vector<Work> works = column_from<Work>(observations, [](const Observation& entry) {
    return entry.extent.work.value_or(Work{unmeasured, "", unmeasured, unmeasured});
  });
  ModelTable table;
  table.add("workload", column_from<std::string>(observations, &Observation::workload));
  table.add("application", column_from<std::string>(observations, &Observation::application));
  table.add("device", column_from<std::int64_t>(observations, [&](const Observation& entry) {
              return std::ranges::find(classes, entry.device) - classes.begin();
            }));
  table.add("time_ms", column_from<double>(observations, &Observation::time_ms));
  table.add("work_amount", column_from<double>(works, &Work::amount));
  table.add("work_unit", column_from<std::string>(works, &Work::unit));
  table.add("work_bytes", column_from<double>(works, &Work::bytes));
  table.add("work_operations", column_from<double>(works, &Work::operations));
  return table;
}

std::vector<Observation> observations_of(const ModelTable& table,
                                         const std::vector<DeviceProfile>& devices) {
  std::vector<Observation> observations;
  for (const std::size_t device : table.indices("device", devices.size())) {
    const std::size_t i = observations.size();
    Observation& observation = observations.emplace_back();
    observation.workload = table.texts("workload")[i];
    observation.application = table.texts("application")[i];
    observation.device = devices[device].device_class;
    observation.time_ms = table.reals("time_ms")[i];
    if (const double amount = table.reals("work_amount")[i]; !std::isnan(amount)) {
      observation.extent.work = Work{.amount = amount,
                                     .unit = table.texts("work_unit")[i],
                                     .bytes = table.reals("work_bytes")[i],
                                     .operations = table.reals("work_operations")[i]};
    }
  }
  return observations;
}

ModelTable size_table(const std::vector<Observation>& observations) {
  std::vector<std::int64_t> rows;
  std::vector<std::string> names;
  std::vector<std::int64_t> values;
  for (const Observation& observation : observations) {
    for (const auto& [name, value] : observation.extent.sizes) {
      rows.push_back(&observation - observations.data());
      names.push_back(name);
      values.push_back(value);
    }
  }
  ModelTable table;
  table.add("observation", std::move(rows));
  table.add("name", std::move(names));
  table.add("value", std::move(values));
  return table;
}

}  // namespace

Tables tables_of(const TrainingSet& training) {
  const auto classes = column_from<DeviceClass>(training.devices(), &DeviceProfile::device_class);
  Tables tables = {{"devices", device_table(classes)},
                   {"observations", observation_table(training.observations(), classes)},
                   {"sizes", size_table(training.observations())}};
  put_counters(tables, "attributes", training.devices(), &DeviceProfile::attributes);
  put_counters(tables, "counters", training.observations(), &Observation::counters);
  return tables;
}

std::shared_ptr<const TrainingSet> training_in(const StoredModel& model) {
  std::vector<DeviceProfile> devices = devices_in(model.table("devices"));
  take_counters(model, "attributes", devices, &DeviceProfile::attributes);
  std::vector<Observation> observations = observations_of(model.table("observations"), devices);
  take_counters(model, "counters", observations, &Observation::counters);
  const ModelTable& sizes = model.table("sizes");
  const std::vector<std::size_t> rows = sizes.indices("observation", observations.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    observations[rows[i]].extent.sizes[sizes.texts("name")[i]] = sizes.integers("value")[i];
  }
  return std::make_shared<const TrainingSet>(std::move(observations), devices);
}

}  // namespace portune::analysis
