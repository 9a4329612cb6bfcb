#include "orchestrator/scheduler/team.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace portune::orchestrator {
namespace {

using worker::Job;
using worker::JobId;

/// A sick device can fail faster than a sound one succeeds, so it gets no more work past this.
constexpr std::size_t most_on_probation = 16;

}  // namespace

Team::Team(const Space& space, const SearchPlan& plan, Seconds launch_timeout)
    : m_space(space),
      m_search(space, plan),
      m_longest_checkup_ms(Milliseconds(launch_timeout).count() / 2),
      m_meters_searches(plan.meter_all),
      m_meters_races(plan.needs_meter()) {}

template <class Change>
void Team::update(Slot slot, Change change) {
  Member& member = m_members[slot];
  m_hungry.erase({member.held.size(), slot});
  m_donors.erase({member.held.size(), slot});
  m_doubtful.erase(slot);
  m_active -= member.active ? 1 : 0;
  m_width -= member.active ? member.depth : 0;
  m_held -= member.held.size();
  m_on_probation -= member.probation.size();

  change(member);

  m_held += member.held.size();
  m_on_probation += member.probation.size();
  if (!member.active) {
    return;
  }
  ++m_active;
  m_width += member.depth;
  if (member.held.size() < member.depth && member.probation.size() < most_on_probation) {
    m_hungry.emplace(member.held.size(), slot);
  }
  if (member.held.size() > 1 && member.may_recall) {
    m_donors.emplace(member.held.size(), slot);
  }
  if (member.probation.size() > 0 && !member.checkup_under_way) {
    m_doubtful.insert(slot);
  }
}

void Team::join(Slot slot, std::uint32_t depth) {
  update(slot, [&](Member& member) {
    member.depth = depth;
    member.active = !member.sick;
  });
}

void Team::leave(Slot slot, bool died) {
  Member gone;
  update(slot, [&](Member& member) { gone = std::exchange(member, {.sick = member.sick}); });
  for (Probation::Failure& failure : gone.probation.release()) {
    requeue(std::move(failure.job));
  }
  for (const JobId id : gone.held) {
    auto entry = m_jobs.extract(id);
    if (!entry) {
      continue;
    }
    Job& job = entry.mapped();
    if (died && gone.announced == id) {
      m_search.record_fatal_attempt(m_space.find(job.configurations.front()).value());
    } else {
      job.announce = job.announce || (died && job.kind == Job::Kind::search);
      requeue(std::move(job));
    }
  }
}

// What was in flight then comes first now, or for a strategy that adapts, may do. If it does not,
// the session gets further than the last.
void Team::take_care() {
  for (const auto& [slot, member] : m_members) {
    m_jobs_to_announce += member.depth + most_on_probation;
  }
}

void Team::stop_search(Decisions& decisions) {
  m_search.stop();
  for (const JobId id : std::exchange(m_queue, {})) {
    if (auto entry = m_jobs.extract(id)) {
      requeue(std::move(entry.mapped()));
    }
  }
  for (const auto& [slot, member] : m_members) {
    if (!member.held.empty()) {
      decisions.messages.emplace_back(slot, worker::Recall{slot});
    }
  }
}

void Team::receive(worker::Completion completion, Decisions& decisions) {
  const Slot slot = completion.slot;
  const auto entry = m_jobs.find(completion.job);
  bool was_held = false;
  update(slot, [&](Member& member) {
    was_held = std::erase(member.held, completion.job) > 0;
    member.may_recall = true;
    if (entry != m_jobs.end() && entry->second.kind == Job::Kind::checkup) {
      member.checkup_under_way = false;
    }
  });
  const Status status = completion.findings.at(0).measurement.status;
  const bool failed = status != Status::ok && status != Status::invalid;
  // A late answer counts if it is the first, unless it is a failure that nothing can vouch for.
  if (entry == m_jobs.end() || m_members[slot].sick || (failed && !was_held)) {
    return;
  }
  Job job = std::move(m_jobs.extract(entry).mapped());

  if (failed) {
    weigh_failure(slot, {std::move(job), std::move(completion.findings.front())}, decisions);
    return;
  }
  if (status == Status::ok && was_held) {
    vouch_for(slot, decisions);
  }
  if (job.kind != Job::Kind::checkup || status != Status::ok) {
    for (worker::Finding& finding : completion.findings) {
      accept(slot, job, std::move(finding), decisions);
    }
  }
}

void Team::receive(const worker::Returned& returned, Decisions& /*decisions*/) {
  update(returned.slot, [&](Member& member) {
    member.may_recall = !returned.jobs.empty();
    for (const JobId id : returned.jobs) {
      if (std::erase(member.held, id) > 0 && m_jobs.contains(id)) {
        requeue(std::move(m_jobs.extract(id).mapped()));
      }
    }
  });
}

void Team::receive(const worker::Announcement& announcement, Decisions& decisions) {
  const auto [slot, id] = announcement;
  if (const auto entry = m_jobs.find(id); entry != m_jobs.end() && m_members[slot].active) {
    m_members[slot].announced = id;
    decisions.attempts.push_back({slot, entry->second.configurations.front()});
  }
  decisions.messages.emplace_back(slot, worker::Clearance{slot, id});
}

void Team::dispatch(Decisions& decisions) {
  Leases leases;
  while (has_devices() && !m_complete) {
    examine_doubtful(leases, decisions);
    fill_devices(leases);
    if (m_held > 0) {
      rebalance(decisions);
      break;
    }
    m_complete = !begin_next_stage(decisions);
  }

  for (auto& [slot, jobs] : leases) {
    decisions.messages.emplace_back(slot, worker::Lease{slot, std::move(jobs), m_search.to_beat()});
  }
}

JobId Team::create(Job::Kind kind, std::vector<Values> configurations) {
  const JobId id = m_next_job++;
  const bool announce = kind == Job::Kind::search && m_jobs_to_announce > 0;
  m_jobs_to_announce -= announce ? 1 : 0;
  const bool meter = kind == Job::Kind::reading ||
                     (kind == Job::Kind::search && m_meters_searches) ||
                     (kind == Job::Kind::race && m_meters_races);
  m_jobs[id] = {id, kind, std::move(configurations), announce, meter};
  return id;
}

void Team::requeue(Job job) {
  if (job.kind == Job::Kind::search ? !m_search.is_stopped() : job.kind != Job::Kind::checkup) {
    const JobId id = job.id;
    m_queue.push_back(id);
    m_jobs[id] = std::move(job);
  }
}

void Team::give(Slot slot, JobId job, Leases& leases) {
  update(slot, [&](Member& member) { member.held.push_back(job); });
  leases[slot].push_back(m_jobs.at(job));
}

void Team::accept(Slot slot, const Job& job, worker::Finding finding, Decisions& decisions) {
  const Values& configuration = job.configurations.at(finding.index);
  const std::uint32_t round = job.kind == Job::Kind::race ? m_round : 0;
  const Measurement& measurement = finding.measurement;
  m_search.record(configuration, round, measurement);
  m_search.record_compile_time(configuration, measurement.compile_ms);
  decisions.results.push_back({slot, configuration, round, std::move(finding.measurement)});
}

void Team::weigh_failure(Slot slot, Probation::Failure failure, Decisions& decisions) {
  if (failure.is_relapse()) {
    failure.finding.measurement.reason += "; it had passed before, which suggests a data race";
  }
  update(slot, [&](Member& member) { member.probation.add(std::move(failure)); });
  std::optional<std::string> sickness = m_members[slot].probation.sickness();
  if (!sickness) {
    return;
  }
  const bool relapse = m_members[slot].probation.may_be_data_race();
  if (relapse && !can_blame_device_for_relapse()) {
    vouch_for(slot, decisions);
    return;
  }
  m_blamed_device_for_relapse = m_blamed_device_for_relapse || relapse;
  set_aside(slot, std::move(*sickness), decisions);
}

// A racy kernel that seldom passes looks like a sick device, and must not win by that excuse. The
// device is blamed if another can take over and show the difference, or if the kernel has a record
// of passing.
bool Team::can_blame_device_for_relapse() const {
  constexpr std::uint64_t fewest_passes = 3;
  const std::uint64_t passes = m_search.settled() - m_search.failed();
  if (m_seen_data_race) {
    return false;
  }
  return (m_active > 1 && !m_blamed_device_for_relapse) ||
         (passes >= fewest_passes && passes > m_search.failed());
}

void Team::vouch_for(Slot slot, Decisions& decisions) {
  if (m_members[slot].probation.size() == 0) {
    return;
  }
  update(slot, [&](Member& member) {
    std::set<Values> reported;
    for (Probation::Failure& failure : member.probation.release()) {
      m_seen_data_race = m_seen_data_race || failure.is_relapse();
      if (reported.insert(failure.configuration()).second) {
        accept(slot, failure.job, std::move(failure.finding), decisions);
      }
    }
  });
}

void Team::set_aside(Slot slot, std::string reason, Decisions& decisions) {
  m_members[slot].sick = true;
  leave(slot, false);
  decisions.set_aside.push_back({slot, std::move(reason)});
}

void Team::examine_doubtful(Leases& leases, Decisions& decisions) {
  for (const Slot slot : std::vector(m_doubtful.begin(), m_doubtful.end())) {
    const Member& member = m_members[slot];
    std::optional<Values> checkup =
        member.probation.checkup(m_search.fastest(), m_longest_checkup_ms);
    if (!checkup) {
      // Only another device could still show that anything works.
      if (m_active == 1) {
        vouch_for(slot, decisions);
      }
    } else {
      update(slot, [](Member& checked) { checked.checkup_under_way = true; });
      give(slot, create(Job::Kind::checkup, {std::move(*checkup)}), leases);
    }
  }
}

void Team::fill_devices(Leases& leases) {
  while (!m_hungry.empty()) {
    const Slot slot = m_hungry.begin()->second;
    if (!m_queue.empty()) {
      const JobId id = m_queue.front();
      m_queue.pop_front();
      if (m_jobs.contains(id)) {
        const bool has_venue = m_racing && m_venue && m_hungry.contains({0, *m_venue});
        give(has_venue ? *m_venue : slot, id, leases);
      }
    } else if (const std::optional<PointIndex> timed = m_search.next_reading(m_active)) {
      give(slot, create(Job::Kind::reading, {m_space.at(*timed)}), leases);
    } else if (const std::optional<PointIndex> point = m_search.next(m_width)) {
      give(slot, create(Job::Kind::search, {m_space.at(*point)}), leases);
    } else {
      return;
    }
  }
}

// At the end of a search, a slow device must not sit on jobs while another has none.
void Team::rebalance(Decisions& decisions) {
  if (m_search.is_stopped() || m_donors.empty() || m_hungry.empty() ||
      m_hungry.begin()->first > 0) {
    return;
  }
  const auto [load, slot] = *m_donors.rbegin();
  update(slot, [](Member& member) { member.may_recall = false; });
  decisions.messages.emplace_back(slot, worker::Recall{slot, static_cast<std::uint32_t>(load / 2)});
}

bool Team::begin_next_stage(Decisions& decisions) {
  // Nothing is known to work on any device, so the failures have to be believed.
  if (m_on_probation > 0) {
    for (const Slot slot : std::vector(m_doubtful.begin(), m_doubtful.end())) {
      vouch_for(slot, decisions);
    }
    return true;
  }
  if (const std::optional<Search::Suspect> suspect = m_search.next_suspect()) {
    Job job{.configurations = {m_space.at(suspect->point)}};
    if (suspect->attempts < Search::most_fatal_attempts) {
      m_jobs_to_announce = 1;
      m_queue.push_back(create(Job::Kind::search, std::move(job.configurations)));
    } else {
      const std::string reason =
          fmt::format("its node or job went down each of the {} times that it was watched running",
                      suspect->attempts);
      accept(m_members.begin()->first, job,
             {0, Measurement::failure(Status::runtime_failed, reason)}, decisions);
    }
    return true;
  }
  if (m_search.begin_last_readings()) {
    return true;
  }
  std::vector<Values> finalists = m_search.next_race();
  m_racing = !finalists.empty();
  if (m_racing) {
    m_round = m_search.leaderboard().next_round();
    m_queue.push_back(create(Job::Kind::race, std::move(finalists)));
  }
  return m_racing;
}

}  // namespace portune::orchestrator
