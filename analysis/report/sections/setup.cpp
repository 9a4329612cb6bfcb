// The hardware and the commands behind the latest night.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/sections.hpp"
#include "analysis/verification.hpp"

namespace portune::analysis::report {
namespace {

constexpr std::size_t most_commands = 20;
constexpr std::size_t longest_command = 400;

Markup class_row(const Survey& survey, ClassId id) {
  const DeviceClass& device_class = survey.run.classes()[id];
  std::set<std::string> hosts;
  std::size_t count = 0;
  for (const DeviceRecord& device : survey.run.devices()) {
    if (device.device_class == device_class) {
      ++count;
      hosts.insert(device.host);
    }
  }
  std::vector<std::string> traits = {device_class.backend, device_class.runtime};
  if (!device_class.driver.empty()) {
    traits.push_back("driver " + device_class.driver);
  }
  if (device_class.compute_units > 0) {
    traits.push_back(counted(device_class.compute_units, "compute unit"));
  }
  if (device_class.power_limit_w > 0) {
    traits.push_back(fmt::format("{} W", device_class.power_limit_w));
  }
  std::erase(traits, "");
  return tag("tr", row_heading(survey.labels[id]) + tag("td.number", count_text(count)) +
                       tag("td", listed(std::vector(hosts.begin(), hosts.end()), 4)) +
                       tag("td", fmt::format("{}", fmt::join(traits, " · "))));
}

Markup commands(const Run& run) {
  std::set<std::vector<std::string>> seen;
  Markup lines;
  const auto add = [&](const auto& record) {
    if (seen.insert(record.command).second && seen.size() <= most_commands) {
      const std::string command = fmt::format("{}", fmt::join(record.command, " "));
      lines += tag("p", tag("code", abridged(command, longest_command)) +
                            (record.started > 0
                                 ? aside(fmt::format("{} · portune {}", moment_text(record.started),
                                                     record.version))
                                 : Markup()));
    }
  };
  std::ranges::for_each(run.sessions(), add);
  std::ranges::for_each(run.splits(), add);
  return fold("Commands", count_text(seen.size()), lines, seen.size() == 1);
}

/// A winner is only as right as what its outputs were compared with.
Markup verification(const Survey& survey) {
  std::map<std::string, std::set<std::string>> problems_by_basis;
  for (const ProblemSurvey& problem : survey.problems) {
    for (const Standing& standing : problem.standings) {
      if (standing.winner) {
        const std::string& basis = standing.verified_against;
        problems_by_basis[verification_of(basis) == Verification::none ? "" : basis].insert(
            problem.name);
      }
    }
  }
  Markup notes;
  for (const auto& [basis, problems] : problems_by_basis) {
    const std::string whose = problems_by_basis.size() == 1
                                  ? ""
                                  : " of " + listed(std::vector(problems.begin(), problems.end()));
    notes +=
        note(basis.empty() ? fmt::format("portune has not verified the winners{}.", whose)
                           : fmt::format("The winners{} were verified against {}.", whose, basis));
  }
  return notes;
}

/// Results are hidden if their problem was edited, or resized, and tuned again.
Markup hidden_results(const Survey& survey) {
  std::size_t hidden = survey.run.result_count();
  for (const ProblemSurvey& problem : survey.problems) {
    hidden -= survey.run.results(problem.id).row.size();
  }
  return hidden == 0 ? Markup()
                     : note(fmt::format("Only the version of each problem that was tuned last is "
                                        "shown, which leaves out {}.",
                                        counted(hidden, "result")));
}

}  // namespace

Markup setup_section(const Survey& survey) {
  std::set<ClassId> classes(survey.classes.begin(), survey.classes.end());
  for (const SplitRecord& job : survey.run.splits()) {
    for (const PartRecord& part : job.parts) {
      classes.insert(survey.run.class_of(part.device));
    }
  }
  if (classes.empty()) {
    return {};
  }
  Markup rows;
  for (const ClassId device_class : classes) {
    rows += class_row(survey, device_class);
  }
  return hidden_results(survey) + verification(survey) +
         table(column("Device class") + number_column("Devices") + column("Hosts") +
                   column("Details"),
               rows) +
         commands(survey.run);
}

}  // namespace portune::analysis::report
