#include "devices/instruments/powercap_source.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/support/file_io.hpp"
#include "core/support/text.hpp"
#include "devices/instruments/sources.hpp"
#include "devices/topology.hpp"

namespace portune::devices {
namespace {

namespace fs = std::filesystem;

constexpr const char* powercap_name = "powercap";

std::string first_line(const fs::path& file) {
  return std::string(split(read_file(file), '\n').front());
}

std::int64_t number_in(const fs::path& file) {
  const std::optional<std::int64_t> number = parse_number<std::int64_t>(first_line(file));
  if (!number) {
    throw SystemError(file.string() + " holds no number");
  }
  return *number;
}

/// What follows `prefix` in the name of each entry of `folder` that has it.
std::vector<std::string> suffixes_in(const fs::path& folder, std::string_view prefix) {
  std::vector<std::string> suffixes;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (const std::string name = entry.path().filename(); name.starts_with(prefix)) {
      suffixes.push_back(name.substr(prefix.size()));
    }
  }
  return suffixes;
}

/// Throws unless `cores` are all that those packages have.
std::set<std::int64_t> packages_of(const Cores& cores, const fs::path& processors) {
  std::map<std::int64_t, Cores> members;
  for (const std::string& suffix : suffixes_in(processors, "cpu")) {
    const fs::path file = processors / ("cpu" + suffix) / "topology/physical_package_id";
    // A core that is offline has no topology.
    if (const auto core = parse_number<unsigned>(suffix); core && fs::exists(file)) {
      members[number_in(file)].push_back(*core);
    }
  }
  std::set<std::int64_t> packages;
  for (auto& [package, all] : members) {
    std::ranges::sort(all);
    const std::size_t ours = intersection(all, cores).size();
    if (ours == all.size()) {
      packages.insert(package);
    } else if (ours > 0) {
      throw SystemError(
          fmt::format("it has {} of the {} cores of a package, whose sensor sees them all together",
                      ours, all.size()));
    }
  }
  return packages;
}

/// The folders of each package's zones. A package's own zone includes those of its cores and its
/// graphics, but not that of its memory. AMD's have Intel's name too.
std::multimap<std::int64_t, fs::path> zones_in(const fs::path& powercap) {
  constexpr std::string_view rapl = "intel-rapl:";
  const auto folder = [&](std::string_view id) { return powercap / std::string(rapl).append(id); };
  std::multimap<std::int64_t, fs::path> zones;
  for (const std::string& id : suffixes_in(powercap, rapl)) {
    const std::string_view top = split(id, ':').front();
    // As in "package-0" or "package-0-die-1".
    const std::string top_name = first_line(folder(top) / "name");
    const std::vector<std::string_view> words = split(top_name, '-');
    if (words.size() > 1 && words[0] == "package" &&
        (id == top || first_line(folder(id) / "name") == "dram")) {
      zones.emplace(parse_number<std::int64_t>(words[1]).value_or(-1), folder(id));
    }
  }
  return zones;
}

class PowercapSensor final : public EnergySensor {
 public:
  void add(const fs::path& zone) {
    const fs::path counter = zone / "energy_uj";
    if (access(counter.c_str(), R_OK) != 0) {
      throw_errno("cannot read " + counter.string() + ", which Linux keeps for root by default");
    }
    m_zones.push_back({counter, number_in(zone / "max_energy_range_uj"), number_in(counter)});
  }

  /// A hypervisor may show the zones and hide their counts.
  [[nodiscard]] bool has_counted() const {
    return std::ranges::any_of(m_zones, [](const Zone& zone) { return zone.latest != 0; });
  }

  double joules() override {
    for (Zone& zone : m_zones) {
      const std::int64_t before = std::exchange(zone.latest, number_in(zone.counter));
      m_microjoules += zone.latest - before + (zone.latest < before ? zone.range : 0);
    }
    return static_cast<double>(m_microjoules) / 1e6;
  }

  [[nodiscard]] Seconds step() const override { return Milliseconds(1); }

 private:
  struct Zone {
    fs::path counter;
    /// Where it wraps around, which takes minutes.
    std::int64_t range = 0;
    std::int64_t latest = 0;
  };

  std::vector<Zone> m_zones;
  std::int64_t m_microjoules = 0;
};

std::unique_ptr<Instrument> open_for(const DeviceInfo& device) {
  Cores cores = Topology().cores_of(getpid());
  // A runtime with fewer threads than the process has cores leaves the rest to others.
  cores.resize(std::min<std::size_t>(cores.size(), device.device_class.compute_units));
  return make_meter(powercap_name, open_powercap("/sys", cores));
}

}  // namespace

std::unique_ptr<EnergySensor> open_powercap(const fs::path& sysfs, const Cores& cores) {
  const fs::path powercap = sysfs / "class/powercap";
  const std::multimap<std::int64_t, fs::path> zones = zones_in(powercap);
  if (zones.empty()) {
    throw SystemError("the processor shows no RAPL counter in " + powercap.string());
  }
  auto sensor = std::make_unique<PowercapSensor>();
  for (const std::int64_t package : packages_of(cores, sysfs / "devices/system/cpu")) {
    if (!zones.contains(package)) {
      throw SystemError(
          fmt::format("package {} shows no RAPL counter in {}", package, powercap.string()));
    }
    for (auto [zone, end] = zones.equal_range(package); zone != end; ++zone) {
      sensor->add(zone->second);
    }
  }
  if (!sensor->has_counted()) {
    throw SystemError("the RAPL counters in " + powercap.string() + " stand at zero");
  }
  return sensor;
}

Source powercap_source() {
  return {.name = powercap_name,
          .kind = Source::Kind::meter,
          .counters = {energy_counter, power_counter},
          .suits = [](const DeviceInfo& device) { return device.is_cpu(); },
          .open = open_for};
}

}  // namespace portune::devices
