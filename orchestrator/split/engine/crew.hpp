#pragma once

#include <map>
#include <string>
#include <vector>

#include "orchestrator/split/engine/split_job.hpp"
#include "worker/split/protocol.hpp"

namespace portune::orchestrator {

/// The executors of a split job, wherever they are. It fails as SplitJob says.
class Crew {
 public:
  /// By part.
  using Answers = std::map<std::size_t, worker::splitting::Answer>;

  /// Has the ranks start them. `await` gives their answers to order::Join.
  Crew(Cluster& cluster, const DevicePlan& plan, const ProblemBundle& bundle,
       std::vector<JobPart> parts, const worker::MeasuringSettings& settings);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  [[nodiscard]] std::vector<std::size_t> everyone() const;
  [[nodiscard]] const Values& configuration(std::size_t part) const {
    return m_parts[part].configuration;
  }
  /// For messages.
  [[nodiscard]] const std::string& name(std::size_t part) const { return m_names[part]; }

  /// With `urgent`, parts stand still until the next order, so the root looks for answers often.
  [[nodiscard]] Answers ask(const std::vector<std::size_t>& parts,
                            const worker::splitting::Order& order, bool urgent = false);
  [[nodiscard]] Answers await(std::size_t count, bool urgent = false);

 private:
  void take(Cluster::Event& event, Answers& answers) const;
  void require_everyone() const;

  Cluster& m_cluster;
  std::vector<JobPart> m_parts;
  std::vector<Rank> m_ranks;
  std::vector<std::string> m_names;
};

}  // namespace portune::orchestrator
