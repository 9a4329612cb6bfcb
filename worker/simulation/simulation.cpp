// Decides how much of a run to interpret, and at which size.
#include "worker/simulation/simulation.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/space/space.hpp"
#include "core/support/environment.hpp"
#include "core/support/file_io.hpp"
#include "core/support/shared_library.hpp"
#include "core/support/wire.hpp"
#include "worker/simulation/interpreter.hpp"

namespace portune::worker {
namespace {

/// Of the plug-in that the wrapper has named to Oclgrind.
Exchange& load_exchange() {
  const SharedLibrary plugin(environment_variable("OCLGRIND_PLUGINS").value());
  if (!plugin.is_loaded()) {
    throw SystemError("this Oclgrind cannot take portune's plug-in: " + plugin.error());
  }
  return *plugin.symbol<Exchange>(exchange_symbol);
}

using Data = Interpreter::Data;

/// Interprets one group of each stratum, and then the same share of each, as their cost allows.
/// `data` is what a sample sees. A run that is interpreted whole sees its results.
Interpretation sampled(Interpreter& interpreter, const Values& configuration, const Census& census,
                       const SimulationEffort& effort, Data data) {
  constexpr double most_picks = 64;
  Samples samples;
  for (const auto& [stratum, groups] : census.groups) {
    samples[stratum] = {groups, 1};
  }
  Interpretation pilot = interpreter.run(configuration, samples, effort.most_steps, data);

  double all_steps = 0;
  for (const auto& [stratum, groups] : census.groups) {
    all_steps += pilot.steps.at(stratum) * static_cast<double>(groups);
  }
  bool pilot_will_do = true;
  bool takes_all = true;
  for (const auto& [stratum, groups] : census.groups) {
    const double affordable = effort.sample_steps / all_steps * static_cast<double>(groups);
    const auto picks = static_cast<std::int64_t>(std::clamp(affordable, 1.0, most_picks));
    // Being exact is worth twice the cost.
    const std::int64_t size =
        2 * picks >= groups || all_steps <= effort.whole_steps ? groups : picks;
    samples[stratum] = {groups, size};
    pilot_will_do = pilot_will_do && size == 1;
    takes_all = takes_all && size == groups;
  }
  const Data seen = takes_all ? Data::computed : data;
  if (pilot_will_do && seen == data) {
    return pilot;
  }
  return interpreter.run(configuration, samples, effort.most_steps, seen);
}

Values default_of(const Space& space) {
  Values values;
  for (const Parameter& parameter : space.parameters()) {
    values.push_back(parameter.default_value.value_or(parameter.values.front()));
  }
  return space.find(values) ? values : space.at(0);
}

/// A sample leaves most results uncomputed, which misleads a later kernel that follows them. So it
/// is tried whether the counts change when no launch sees what earlier ones wrote.
bool follows_results(Interpreter& tiny, const Space& space, const SimulationEffort& effort) {
  // Scaling up from the tiny size is seldom better than this.
  constexpr double tolerance = 0.25;
  const Values configuration = default_of(space);
  std::optional<Tally> real;
  try {
    real = tiny.run(configuration, {}, effort.most_steps).tally;
    const Tally blind = tiny.run(configuration, {}, effort.most_steps, Data::initial).tally;
    return std::ranges::any_of(
        std::array{Count::batch_instructions, Count::global_load_bytes, Count::global_store_bytes},
        [&](Count count) {
          return std::abs(blind[count] - (*real)[count]) > tolerance * (*real)[count];
        });
  } catch (const SimulationFailure&) {
    return real.has_value();
  }
}

/// How a span grows with the size is not known, so it stays as it is.
double scaled(const Tally& tiny, Count count, double scale) {
  return tiny[count] * (is_span(count) ? 1 : scale);
}

/// Corrects a sample, which has seen no results, by what they change at the tiny size. What they
/// add grows with the work, and what they spare is a share.
Tally corrected(Tally sample, const Tally& seeing, const Tally& blind, double scale) {
  for (const Count count : all_counts) {
    if (seeing[count] < blind[count]) {
      sample[count] *= seeing[count] / blind[count];
    } else {
      sample[count] += scaled(seeing, count, scale) - scaled(blind, count, scale);
    }
  }
  return sample;
}

reply::Simulated reply_from(const Interpretation& interpretation,
                            const ProblemDescription& problem) {
  const std::string source = "oclgrind";
  reply::Simulated reply{.sizes = problem.sizes, .complaint = interpretation.complaint};
  for (const Count count : all_counts) {
    const std::string name(name_of(count));
    reply.counters.push_back({name, name.ends_with("_bytes") ? "B" : "count", source,
                              std::round(interpretation.tally[count])});
  }
  const double items = std::round(interpretation.tally[Count::work_items]);
  reply.counters.push_back({std::string(simulated_share), "ratio", source,
                            items > 0 ? interpretation.items / items : 1});
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  reply.memory_bytes = usage.ru_maxrss * 1024;
  return reply;
}

class Simulator {
 public:
  Simulator(const ProblemBundle& bundle, const SimulationEffort& effort, const Pulse& pulse)
      : m_effort(effort), m_full(bundle, load_exchange(), pulse) {
    if (bundle.format == ProblemFormat::plugin) {
      load_tiny(bundle, pulse);
    }
  }

  [[nodiscard]] reply::Simulated count(const Values& configuration) {
    const std::optional<Census> census = m_full.census(configuration);
    if (census && (census->launches <= 1 || !kernels_follow_results())) {
      return reply_from(sampled(m_full, configuration, *census, m_effort, Data::computed),
                        m_full.problem());
    }
    if (const double scale = work_over_tiny(); scale > 1 && m_tiny_space->find(configuration)) {
      return census ? by_corrected_sample(configuration, *census, scale)
                    : by_tiny_alone(configuration, scale);
    }
    return reply_from(m_full.run(configuration, {}, m_effort.most_steps), m_full.problem());
  }

 private:
  [[nodiscard]] reply::Simulated by_corrected_sample(const Values& configuration,
                                                     const Census& census, double scale) {
    try {
      Interpretation sample = sampled(m_full, configuration, census, m_effort, Data::initial);
      if (sample.items == sample.tally[Count::work_items]) {
        return reply_from(sample, m_full.problem());
      }
      const Interpretation seeing = m_tiny->run(configuration, {}, m_effort.most_steps);
      const Interpretation blind =
          m_tiny->run(configuration, {}, m_effort.most_steps, Data::initial);
      sample.tally = corrected(sample.tally, seeing.tally, blind.tally, scale);
      // A kernel that misses its results may do anything.
      sample.complaint = seeing.complaint;
      return reply_from(sample, m_tiny->problem());
    } catch (const SimulationFailure&) {
      return by_tiny_alone(configuration, scale);
    }
  }

  [[nodiscard]] reply::Simulated by_tiny_alone(const Values& configuration, double scale) {
    Interpretation tiny = m_tiny->run(configuration, {}, m_effort.most_steps);
    for (const Count count : all_counts) {
      tiny.tally[count] = scaled(tiny.tally, count, scale);
    }
    reply::Simulated reply = reply_from(tiny, m_tiny->problem());
    std::erase_if(reply.counters,
                  [](const Counter& counter) { return counter.name.starts_with("span_"); });
    return reply;
  }

  void load_tiny(ProblemBundle bundle, const Pulse& pulse) {
    bundle.size_requests = {"tiny"};
    try {
      m_tiny.emplace(std::move(bundle), load_exchange(), pulse);
      m_tiny_space.emplace(m_tiny->problem().space);
    } catch (const InputError&) {
      // A workload need not have the preset.
      m_tiny.reset();
    }
  }

  [[nodiscard]] bool kernels_follow_results() {
    if (!m_follows_results) {
      m_follows_results =
          m_tiny && m_tiny_space->size() > 0 && follows_results(*m_tiny, *m_tiny_space, m_effort);
    }
    return *m_follows_results;
  }

  /// 0 if it is not known.
  [[nodiscard]] double work_over_tiny() const {
    const std::optional<Work> tiny = m_tiny ? m_tiny->problem().work : std::nullopt;
    const std::optional<Work>& full = m_full.problem().work;
    return tiny && full && tiny->amount > 0 ? full->amount / tiny->amount : 0;
  }

  SimulationEffort m_effort;
  Interpreter m_full;
  std::optional<Interpreter> m_tiny;
  std::optional<Space> m_tiny_space;
  std::optional<bool> m_follows_results;
};

}  // namespace

reply::Simulated simulate(const request::Simulate& request, const Pulse& pulse) {
  pulse(Activity::host);
  // Filling the buffers can take longer than counting, so they last as long as the process.
  static Simulator simulator(wire::decode<ProblemBundle>(read_file(request.bundle_file)),
                             request.effort, pulse);
  return simulator.count(request.configuration);
}

}  // namespace portune::worker
