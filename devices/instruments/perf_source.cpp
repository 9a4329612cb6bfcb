#include "devices/instruments/perf_source.hpp"

#include <fmt/core.h>
#include <linux/perf_event.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "core/error.hpp"
#include "core/support/descriptor.hpp"
#include "devices/instruments/sources.hpp"

namespace portune::devices {
namespace {

constexpr const char* perf_name = "perf";

struct Event {
  const char* name;
  std::uint32_t type;
  std::uint64_t config;
  /// Whether it happens only inside Linux, where an unprivileged process may not count.
  bool in_kernel = false;
  const char* unit = "count";
  double scale = 1;
};

constexpr std::uint64_t l1_reads(std::uint64_t outcome) {
  return PERF_COUNT_HW_CACHE_L1D | (PERF_COUNT_HW_CACHE_OP_READ << 8U) | (outcome << 16U);
}

/// Those that are compared with each other are neighbours, and so counted in the same runs.
constexpr std::array<Event, 12> events{{
    {"cpu_time_ms", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, false, "ms", 1e-6},
    {"page_faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
    {"context_switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES, true},
    {"cpu_migrations", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS, true},
    {"cpu_cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"cpu_instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"cpu_branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"cpu_branch_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    {"l1_loads", PERF_TYPE_HW_CACHE, l1_reads(PERF_COUNT_HW_CACHE_RESULT_ACCESS)},
    {"l1_load_misses", PERF_TYPE_HW_CACHE, l1_reads(PERF_COUNT_HW_CACHE_RESULT_MISS)},
    {"llc_references", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES},
    {"llc_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
}};

/// Every PMU of the last fifteen years counts so many at once, without taking turns.
constexpr std::size_t events_per_pass = 4;
/// Short runs are repeated for this long, which spans several turns if others use the PMU too.
constexpr Seconds shortest_pass = Milliseconds(30);
constexpr double least_running_share = 0.1;

/// Disabled. It includes the threads that `thread` starts later. Not open if errno says why.
Descriptor open_event(const Event& event, pid_t thread) {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = event.type;
  attributes.config = event.config;
  attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attributes.disabled = attributes.inherit = 1;
  attributes.exclude_kernel = attributes.exclude_hv = event.in_kernel ? 0 : 1;
  constexpr int any_core = -1;
  constexpr int no_group = -1;
  return Descriptor(static_cast<int>(
      syscall(SYS_perf_event_open, &attributes, thread, any_core, no_group, PERF_FLAG_FD_CLOEXEC)));
}

std::string obstacle_for(int error) {
  if (error == ENOENT || error == EOPNOTSUPP || error == EINVAL) {
    return "the processor shows no PMU that counts them, as is usual in a virtual machine";
  }
  if (int level = 0;
      error == EACCES && std::ifstream("/proc/sys/kernel/perf_event_paranoid") >> level) {
    return fmt::format("they need CAP_PERFMON while kernel.perf_event_paranoid is {}", level);
  }
  return fmt::format("perf_event_open failed: {}", std::strerror(error));
}

/// One event on every thread.
class Tap {
 public:
  explicit Tap(const Event& event) {
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
      Descriptor opened = open_event(event, std::stoi(task.path().filename()));
      if (opened.is_open()) {
        m_descriptors.push_back(std::move(opened));
      } else if (errno != ESRCH) {
        throw SystemError(obstacle_for(errno));
      }
    }
  }

  [[nodiscard]] EventCount total() const {
    EventCount sum;
    for (const Descriptor& descriptor : m_descriptors) {
      EventCount count;
      if (read(descriptor.number(), &count, sizeof count) != sizeof count) {
        throw_errno("cannot read a perf event");
      }
      sum = {sum.value + count.value, sum.enabled_ns + count.enabled_ns,
             sum.running_ns + count.running_ns};
    }
    return sum;
  }

 private:
  std::vector<Descriptor> m_descriptors;
};

void count_pass(std::span<const Event> pass, const Subject& subject,
                std::vector<Counter>& counters) {
  const std::vector<Tap> taps(pass.begin(), pass.end());
  double runs = 0;
  for (const Stopwatch watch; runs == 0 || watch.elapsed() < shortest_pass; ++runs) {
    subject.prepare();
    // These switch all the events that this thread has opened.
    prctl(PR_TASK_PERF_EVENTS_ENABLE);
    subject.run();
    prctl(PR_TASK_PERF_EVENTS_DISABLE);
  }
  for (std::size_t i = 0; i < pass.size(); ++i) {
    if (const std::optional<double> count = extrapolate(taps[i].total())) {
      counters.push_back({pass[i].name, pass[i].unit, perf_name, *count * pass[i].scale / runs});
    }
  }
}

/// A pass takes a descriptor for each event and thread, which on a large host is over 1024.
void allow_many_descriptors() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

class PerfEvents final : public Instrument {
 public:
  PerfEvents() {
    allow_many_descriptors();
    for (const Event& event : events) {
      if (open_event(event, 0).is_open()) {
        m_events.push_back(event);
      } else {
        add_gap(event, obstacle_for(errno));
      }
    }
  }

  std::vector<Counter> observe(const Subject& subject) override {
    std::vector<Counter> counters;
    for (std::span<const Event> left = m_events; !left.empty();) {
      const std::span<const Event> pass = left.first(std::min(left.size(), events_per_pass));
      count_pass(pass, subject, counters);
      left = left.subspan(pass.size());
    }
    return counters;
  }

  [[nodiscard]] std::vector<Offer> gaps() const override { return m_gaps; }

 private:
  void add_gap(const Event& event, const std::string& obstacle) {
    const auto known = std::ranges::find(m_gaps, obstacle, &Offer::obstacle);
    Offer& gap = known != m_gaps.end() ? *known : m_gaps.emplace_back(Offer{perf_name});
    gap.obstacle = obstacle;
    gap.counters.emplace_back(event.name);
  }

  std::vector<Event> m_events;
  std::vector<Offer> m_gaps;
};

}  // namespace

std::optional<double> extrapolate(const EventCount& count) {
  const double share =
      static_cast<double>(count.running_ns) / static_cast<double>(count.enabled_ns);
  return share >= least_running_share ? std::optional(static_cast<double>(count.value) / share)
                                      : std::nullopt;
}

Source perf_source() {
  return {.name = perf_name,
          .counters = names_in(events),
          .suits = [](const DeviceInfo& device) { return device.is_cpu(); },
          .open = [](const DeviceInfo& /*device*/) -> std::unique_ptr<Instrument> {
            return std::make_unique<PerfEvents>();
          }};
}

}  // namespace portune::devices
