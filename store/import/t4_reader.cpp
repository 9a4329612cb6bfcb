#include <algorithm>

#include "core/support/statistics.hpp"
#include "store/import/readers.hpp"

namespace portune::store {
namespace {

using t1::Node;

bool is_time(const Node& measured) {
  const std::string name = text_of(measured.find("name"));
  return name == "time" || name == "TotalDuration";
}

/// Nothing if the name is absent or empty.
std::optional<TimeUnit> stated_unit(const std::optional<Node>& name) {
  return text_of(name).empty() ? std::nullopt : std::optional(time_unit_of(*name));
}

void read_times(const Node& times, TimeUnit unit, Measurement& measurement) {
  const auto duration = [&](std::string_view key) {
    return unit.to_ms(number_of(times.find(key)));
  };
  measurement.samples_ms = samples_of(times.find("runtimes"), unit);
  measurement.compile_ms =
      duration(times.find("compilation_time") ? "compilation_time" : "compilation");
  measurement.benchmark_ms = duration("benchmark");
  measurement.transfer_ms = duration("data");
  measurement.wall_ms = duration("wall");
}

class T4Reader {
 public:
  explicit T4Reader(const JsonFile& file) : m_file(file) {
    if (const std::optional<Node> metadata = file.header().find("metadata")) {
      m_names = {.problem = text_of(metadata->find("problem")),
                 .device = text_of(metadata->find("device")),
                 .api = text_of(metadata->find("compute_api"))};
      m_file_unit = stated_unit(metadata->find("timeunit"));
    }
  }

  void read(Recording& recording) {
    m_file.for_each_entry([&](const Node& result) {
      Subject subject = m_names;
      Values configuration;
      for (const auto& [name, value] : m_file.members_in_order(result.at("configuration"))) {
        subject.parameters.push_back(name);
        configuration.push_back(value_of(value));
      }
      recording.add(subject, std::move(configuration), measurement_of(result));
    });
    if (!m_file_unit && !m_last_unit) {
      recording.note(
          "no unit of time is stated, so milliseconds are assumed; metadata.timeunit "
          "can state another");
    }
  }

 private:
  Measurement measurement_of(const Node& result);
  /// Returns the measurement of time, having added the others as counters.
  static std::optional<Node> read_measurements(const Node& result, Measurement& measurement);

  const JsonFile& m_file;
  Subject m_names;
  std::optional<TimeUnit> m_file_unit;
  /// KTT's script states the unit only beside each time.
  std::optional<TimeUnit> m_last_unit;
};

Measurement T4Reader::measurement_of(const Node& result) {
  // "correctness" is no guide: Kernel Tuner always writes 1.
  Measurement measurement = measurement_with_status(result.at("invalidity"));
  if (const std::optional<Node> reason = result.find("reason")) {
    measurement.reason = reason->text();
  }
  const std::optional<Node> time = read_measurements(result, measurement);
  const std::optional<TimeUnit> own_unit = time ? stated_unit(time->find("unit")) : std::nullopt;
  m_last_unit = own_unit ? own_unit : m_last_unit;
  const TimeUnit unit = m_file_unit.value_or(m_last_unit.value_or(TimeUnit()));
  if (const std::optional<Node> times = result.find("times")) {
    read_times(*times, unit, measurement);
  }
  if (!time) {
    measurement.time_ms =
        measurement.samples_ms.empty() ? unmeasured : median(measurement.samples_ms);
  } else if (const std::optional<Node> value = time->find("value"); value && value->is_number()) {
    measurement.time_ms = own_unit.value_or(unit).to_ms(number_of(value));
  }
  return measurement;
}

std::optional<Node> T4Reader::read_measurements(const Node& result, Measurement& measurement) {
  std::optional<Node> time;
  for (const Node& measured : result.items_of("measurements")) {
    if (!time && is_time(measured)) {
      time = measured;
    } else if (const std::optional<Node> value = measured.find("value");
               value && value->is_number()) {
      add_counter(measurement, measured.at("name").text(), text_of(measured.find("unit")),
                  number_of(value));
    }
  }
  if (const std::optional<Node> compilation = result.find("compilation_data")) {
    add_resources(measurement, *compilation);
  }
  return time;
}

}  // namespace

void read_t4(const JsonFile& file, Recording& recording) { T4Reader(file).read(recording); }

}  // namespace portune::store
