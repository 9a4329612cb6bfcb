#include "tests/suites/local_bench.hpp"

#include <fmt/core.h>

#include <utility>
#include <variant>

#include "devices/backends.hpp"
#include "worker/executor/bench.hpp"

namespace portune::testing {
namespace {

void ignore_activity(Activity /*activity*/) {}

std::vector<std::string> failures_at(const worker::Site& site,
                                     std::shared_ptr<worker::RecentPrograms> programs,
                                     const std::vector<Values>& configurations) {
  worker::reply::Beat beat;
  worker::Bench bench(site, beat, std::move(programs));
  std::vector<std::string> all;
  for (const Values& configuration : configurations) {
    const worker::Reply reply = bench.serve(worker::request::Race{{{configuration}}});
    if (!std::holds_alternative<worker::reply::Measured>(reply)) {
      const auto& failed = std::get<worker::reply::Failed>(reply);
      all.push_back(fmt::format("{}: {}, with {}", to_text(failed.status), failed.reason,
                                to_text(names_of(site.declaration.parameters), configuration)));
    }
  }
  return all;
}

}  // namespace

LocalBench::LocalBench()
    : m_device(devices::open_device(devices::list_devices().at(0), ignore_activity)) {}

std::vector<std::string> LocalBench::failures(const LoadedWorkload& loaded,
                                              const std::vector<Values>& configurations) {
  worker::Site site{.workload = loaded.workload(),
                    .declaration = loaded.workload().declare(),
                    .device = std::move(m_device),
                    // That leaves the fewest laps, each of which is verified.
                    .settings = {.race_time = Seconds(0)},
                    .pulse = ignore_activity};
  std::vector<std::string> all = failures_at(site, m_programs, configurations);
  m_device = std::move(site.device);
  return all;
}

}  // namespace portune::testing
