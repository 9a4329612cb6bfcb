#include "worker/rank/examiner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace portune::worker {

void Examiner::admit(const Referral& referral) {
  Case& admitted = m_cases.emplace_back();
  admitted.referral = referral;
  admitted.referral.request.turns_file = m_scratch.path() / "turns";
}

std::vector<Examined> Examiner::advance() {
  std::vector<Examined> ended;
  for (auto patient = m_cases.begin(); patient != m_cases.end();) {
    std::optional<Examination> examination;
    try {
      examination = attend(*patient);
    } catch (const std::exception& error) {
      examination = {.trouble = shortage_of_room(m_scratch.path()).value_or(error.what())};
    }
    if (examination) {
      ended.push_back({patient->referral.slot, std::move(*examination)});
      patient = m_cases.erase(patient);
    } else {
      ++patient;
    }
  }
  return ended;
}

std::vector<pollfd> Examiner::interests() const {
  std::vector<pollfd> interests;
  for (const Case& patient : m_cases) {
    if (patient.child) {
      interests.push_back(patient.child->interest());
    }
  }
  return interests;
}

std::optional<Examination> Examiner::attend(Case& patient) const {
  if (!patient.child) {
    start(patient);
  }
  std::optional<Outcome> outcome = patient.child->poll();
  if (!outcome) {
    return std::nullopt;
  }
  // A child that someone else kills has done nothing wrong, so another takes its place.
  const auto* demise = std::get_if<Demise>(&*outcome);
  if (demise != nullptr && demise->cause == Demise::Cause::killed &&
      patient.attempts < most_attempts) {
    patient.child.reset();
    return std::nullopt;
  }
  return get<Examination>(reply_or_throw(std::move(*outcome)));
}

void Examiner::start(Case& patient) const {
  const auto& [job, slot, cores, request, timeout] = patient.referral;
  ++patient.attempts;
  Child& child = patient.child.emplace(
      m_scratch.path(), MeasuringSettings{.launch_timeout = timeout, .compile_timeout = timeout});
  std::ignore = m_topology.bind(child.pid(), cores);
  // The system trims a mask to what the process may use, without a word.
  const devices::Cores got = m_topology.cores_of(child.pid());
  if (request.scrutiny != Scrutiny::offers && request.device.is_cpu() && !got.empty() &&
      !std::ranges::includes(got, cores)) {
    throw SystemError(fmt::format("it needs cores {}, and its rank is confined to {}",
                                  devices::to_text(cores), devices::to_text(got)));
  }
  child.ask(request);
}

}  // namespace portune::worker
