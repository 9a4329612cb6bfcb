#include "tests/support/sized_run.hpp"

#include <algorithm>
#include <utility>

#include "core/sizes/sizes.hpp"
#include "core/support/dice.hpp"
#include "core/value.hpp"

namespace portune::testing {
namespace {

/// Its position, and whether it had to be added.
template <class T>
std::pair<std::uint32_t, bool> place_among(std::vector<T>& known, const T& item) {
  const auto position = static_cast<std::uint32_t>(std::ranges::find(known, item) - known.begin());
  const bool is_new = position == known.size();
  if (is_new) {
    known.push_back(item);
  }
  return {position, is_new};
}

std::vector<std::pair<Values, TimeOrFailure>> random_results(Dice& dice, std::int64_t rows,
                                                             std::int64_t columns) {
  std::vector<std::pair<Values, TimeOrFailure>> results;
  for (int i = 0; i < 8; ++i) {
    const auto x = static_cast<std::int64_t>(1 + dice.below(8));
    const auto y = std::int64_t{1} << dice.below(6);
    const auto z = static_cast<std::int64_t>(dice.below(2));
    const std::uint64_t luck = dice.below(1000);
    if (columns % x == 0 && y <= rows) {
      const Status failure = luck < 30 ? Status::wrong_result : Status::invalid;
      results.emplace_back(Values{x, y, z}, luck < 200 ? TimeOrFailure(failure)
                                                       : TimeOrFailure(static_cast<double>(luck)));
    }
  }
  return results;
}

}  // namespace

SizedRun::SizedRun(SessionTerms terms, std::string name)
    : m_terms(std::move(terms)), m_name(std::move(name)) {}

SizedRun& SizedRun::tune(const DeviceClass& device, const std::vector<std::int64_t>& sizes,
                         const std::vector<std::pair<Values, TimeOrFailure>>& results,
                         const std::string& code) {
  ProblemRecord problem{.name = m_name, .parameters = names_of(m_terms.space.parameters)};
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    problem.sizes[m_terms.size_names[i]] = sizes[i];
  }
  problem.identity = {{"workload library", code}, {"sizes", assignments_of(problem.sizes)}};
  const auto [version, is_new_version] = place_among(m_versions, problem.identity);
  if (is_new_version) {
    m_records.emplace_back(problem);
  }
  const auto [id, is_new_device] = place_among(m_devices, device);
  if (is_new_device) {
    m_records.emplace_back(DeviceRecord{device});
  }
  ProblemBundle bundle;
  store_terms(m_terms, bundle);
  m_records.emplace_back(SessionRecord{.problem = version, .devices = {id}, .files = bundle.files});
  for (const auto& [configuration, verdict] : results) {
    const double* time_ms = std::get_if<double>(&verdict);
    m_records.emplace_back(ResultRecord{
        .session = m_sessions,
        .device = id,
        .configuration = configuration,
        .measurement = time_ms != nullptr ? Measurement{.time_ms = *time_ms}
                                          : Measurement::failure(std::get<Status>(verdict), "no")});
  }
  ++m_sessions;
  return *this;
}

DeviceClass gpu_named(std::string model, std::string backend) {
  return {.model = std::move(model), .kind = DeviceKind::gpu, .backend = std::move(backend)};
}

DeviceClass cpu_named(std::string model, std::uint32_t compute_units) {
  return {.model = std::move(model), .backend = "opencl", .compute_units = compute_units};
}

SizedRun random_sized_run(std::uint64_t seed) {
  Dice dice(seed);
  SizedRun run(
      {{"rows", "columns"},
       {.parameters = {{"x"}, {"y"}, {"z"}}, .conditions = {"columns % x == 0 and y <= rows"}}});
  for (const DeviceClass& device : {gpu_named("NVIDIA H100"), gpu_named("AMD Instinct MI250X"),
                                    cpu_named("EPYC 9454", 4), cpu_named("EPYC 9454", 8)}) {
    for (const std::int64_t rows : {4, 30, 500}) {
      for (const std::int64_t columns : {7, 24, 120, 840}) {
        if (dice.below(3) != 0) {
          run.tune(device, {rows, columns}, random_results(dice, rows, columns));
        }
      }
    }
  }
  return run;
}

}  // namespace portune::testing
