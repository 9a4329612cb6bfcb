#include "analysis/lookup/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/history.hpp"
#include "analysis/judge.hpp"
#include "analysis/score.hpp"
#include "analysis/sizes.hpp"
#include "analysis/stored_goals.hpp"
#include "analysis/versions.hpp"
#include "core/results/class_labels.hpp"
#include "core/results/imported.hpp"

namespace portune::analysis::lookup {
namespace {

/// One problem at each of its sizes.
struct Lineage {
  std::string name;
  /// The current one is last.
  std::vector<ProblemId> versions;
};

/// `import` numbers the name of such a table, as it does that of any other namesake.
bool is_import_at_other_size(const ProblemRecord& one, const ProblemRecord& other) {
  using Size = std::pair<const std::string, std::int64_t>;
  return is_imported(one) && one.identity == other.identity && one.parameters == other.parameters &&
         one.sizes != other.sizes &&
         std::ranges::equal(one.sizes, other.sizes, {}, &Size::first, &Size::first);
}

std::vector<Lineage> lineages_in(const Run& run) {
  std::vector<Lineage> lineages;
  std::set<std::string> names;
  for (const ProblemId current : current_versions(run)) {
    const ProblemRecord& problem = run.problems()[current];
    if (!names.insert(problem.name).second) {
      continue;
    }
    auto lineage = std::ranges::find_if(lineages, [&](const Lineage& known) {
      return std::ranges::all_of(known.versions, [&](ProblemId version) {
        return is_import_at_other_size(problem, run.problems()[version]);
      });
    });
    if (lineage == lineages.end()) {
      lineage = lineages.insert(lineage, {problem.name});
    }
    std::vector<SessionId> sessions = sessions_by_size(run, problem.name);
    std::ranges::sort(sessions);
    for (const SessionId session : sessions) {
      lineage->versions.push_back(run.sessions()[session].problem);
    }
  }
  return lineages;
}

/// Where scores give no ratio, all losers are alike.
double efficiency_of(double score, double best) {
  constexpr double of_any_loser = 0.5;
  return score <= best ? 1 : advantage(score, best).value_or(of_any_loser);
}

class Gatherer {
 public:
  Gatherer(const Run& run, const Lineage& lineage, std::optional<Goal> goal)
      : m_run(run),
        m_goal(std::move(goal)),
        m_evidence{.subject = subject_of(run, lineage.versions)} {
    m_evidence.subject.name = lineage.name;
  }

  void add(ProblemId version) {
    const ProblemRecord& problem = m_run.problems()[version];
    Shape shape;
    for (const std::string& name : m_evidence.subject.size_names) {
      if (const auto size = problem.sizes.find(name); size != problem.sizes.end()) {
        shape.push_back(size->second);
      }
    }
    // Sizes that have been renamed, added or dropped cannot be compared with today's.
    if (shape.size() != problem.sizes.size() ||
        shape.size() != m_evidence.subject.size_names.size()) {
      return;
    }
    const Judge judge(m_run, version, m_goal ? *m_goal : latest_goal(m_run, version));
    for (const ClassId device_class : classes_of(m_run, version)) {
      Outcome outcome{m_evidence.shapes.add(shape), ranking(judge, version, device_class),
                      failures(version, device_class)};
      if (!outcome.ranking.empty() || !outcome.failed.empty()) {
        m_outcomes[device_class].push_back(std::move(outcome));
      }
    }
  }

  /// Another way of timing puts no kernel right. But where nothing at all was right, it was the
  /// reference that the user went on to mend.
  void add_wrong_results_of_earlier_versions(ProblemId current) {
    for (ProblemId id = 0; id < m_run.problems().size(); ++id) {
      const ResultTable& table = m_run.results(id);
      if (std::ranges::count(table.status, Status::ok) == 0 ||
          !is_same_code(m_run.problems()[id], m_run.problems()[current])) {
        continue;
      }
      for (const Row row : table.row) {
        if (m_run.status(row) == Status::wrong_result) {
          m_evidence.wrong.insert(number_of(row));
        }
      }
    }
  }

  Evidence finish(const std::set<ClassId>& offered) && {
    const std::vector<std::string> labels = class_labels(m_run.classes());
    for (auto& [id, outcomes] : m_outcomes) {
      m_evidence.classes.push_back(
          {m_run.classes()[id], labels[id], std::move(outcomes), offered.contains(id)});
    }
    return std::move(m_evidence);
  }

 private:
  std::size_t number_of(Row row) { return m_evidence.configurations.add(m_run.configuration(row)); }

  std::vector<Rated> ranking(const Judge& judge, ProblemId version, ClassId device_class) {
    const std::optional<Timing> winner =
        standing_on(m_run, version, device_class, judge.goal()).winner;
    if (!winner) {
      return {};
    }
    const double best = judge.goal().score_of(winner->figures);
    std::vector<Rated> ranked{{number_of(winner->row)}};
    for (const History& history : allowed_histories(m_run, version, device_class, judge.goal())) {
      if (const std::optional<double> score = judge.score(history.current)) {
        if (const std::size_t number = number_of(history.current);
            number != ranked.front().configuration) {
          ranked.push_back({number, efficiency_of(*score, best)});
        }
      }
    }
    std::ranges::stable_sort(ranked, std::greater(), &Rated::efficiency);
    return ranked;
  }

  std::vector<std::size_t> failures(ProblemId version, ClassId device_class) {
    std::vector<std::size_t> failed;
    for (const Row row : current_rows(m_run, version, device_class)) {
      if (m_run.status(row) != Status::ok) {
        failed.push_back(number_of(row));
      }
      if (m_run.status(row) == Status::wrong_result) {
        m_evidence.wrong.insert(failed.back());
      }
    }
    return failed;
  }

  const Run& m_run;
  std::optional<Goal> m_goal;
  Evidence m_evidence;
  std::map<ClassId, std::vector<Outcome>> m_outcomes;
};

/// Unlike `select`, this sees the classes that were tuned only at an earlier size.
std::set<ClassId> classes_chosen(const Run& run, std::span<const Lineage> lineages,
                                 const std::optional<std::string>& device) {
  std::vector<ProblemOnClass> scopes;
  for (const Lineage& lineage : lineages) {
    for (const ProblemId version : lineage.versions) {
      for (const ClassId device_class : classes_of(run, version)) {
        scopes.push_back({version, device_class});
      }
    }
  }
  std::set<ClassId> chosen;
  for (const ProblemOnClass& scope : narrowed(run, std::move(scopes), {.device = device})) {
    chosen.insert(scope.device_class);
  }
  return chosen;
}

}  // namespace

bool Evidence::has_winner() const {
  return std::ranges::any_of(classes, [](const TunedClass& tuned) {
    return tuned.is_offered && std::ranges::any_of(tuned.outcomes, [](const Outcome& outcome) {
             return !outcome.ranking.empty();
           });
  });
}

std::vector<Evidence> evidence_in(const Run& run, const Selection& selection,
                                  const std::optional<Goal>& goal) {
  std::set<ProblemId> wanted;
  for (const ProblemOnClass& scope : select(run, {.problem = selection.problem})) {
    wanted.insert(scope.problem);
  }
  std::vector<Lineage> lineages = lineages_in(run);
  std::erase_if(lineages, [&](const Lineage& lineage) {
    return std::ranges::none_of(lineage.versions,
                                [&](ProblemId id) { return wanted.contains(id); });
  });
  const std::set<ClassId> offered = classes_chosen(run, lineages, selection.device);
  std::vector<Evidence> all;
  for (const Lineage& lineage : lineages) {
    Gatherer gatherer(run, lineage, goal);
    for (const ProblemId version : lineage.versions) {
      gatherer.add(version);
    }
    gatherer.add_wrong_results_of_earlier_versions(lineage.versions.back());
    all.push_back(std::move(gatherer).finish(offered));
  }
  return all;
}

std::string shape_text(const Subject& subject, const Shape& shape) {
  std::string text;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    text += fmt::format("{}{}={}", i == 0 ? "" : ",", subject.size_names[i], shape[i]);
  }
  return text;
}

}  // namespace portune::analysis::lookup
