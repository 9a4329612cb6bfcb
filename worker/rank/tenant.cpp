#include "worker/rank/tenant.hpp"

#include <utility>

#include "worker/children/descendants.hpp"

namespace portune::worker {

Tenant::Tenant(const Node& node, request::Open opening, std::unique_ptr<Child> veteran)
    : m_node(node),
      m_child(veteran ? std::move(veteran)
                      : std::make_unique<Child>(node.scratch(), opening.settings)),
      m_opening(std::move(opening)) {}

std::optional<Outcome> Tenant::poll() {
  std::optional<Outcome> outcome = m_child->poll();
  // It has only now finished opening for the last size.
  if (outcome && m_opening && std::holds_alternative<Reply>(*outcome)) {
    open_if_seated();
    return std::nullopt;
  }
  if (outcome) {
    m_open = true;
    unseat();
  }
  return outcome;
}

bool Tenant::seat(const devices::Cores& cores) {
  if (m_seat && cores == m_bound_to && m_generation == m_node.generation()) {
    return true;
  }
  // The old seat is kept until the child has left it.
  std::optional<Claim> claim = cores.empty() ? std::nullopt : m_node.turns().share(cores);
  if (claim) {
    bind(cores);
  } else {
    m_child->set_paused(true);
  }
  m_seat = std::move(claim);
  m_generation = m_node.generation();
  open_if_seated();
  return m_seat.has_value();
}

void Tenant::open_if_seated() {
  if (m_seat && m_opening && !m_child->is_busy()) {
    m_child->ask(*std::exchange(m_opening, std::nullopt));
  }
}

void Tenant::unseat() { m_seat.reset(); }

void Tenant::bind(const devices::Cores& cores) {
  if (cores != m_bound_to && m_node.topology().bind(m_child->pid(), cores)) {
    m_bound_to = cores;
    for_each_descendant(m_child->pid(), [&](pid_t process) {
      std::ignore = m_node.topology().bind(process, cores);
    });
  }
  m_child->set_paused(false);
}

bool OpeningFailures::judge(const Outcome& outcome) {
  const auto* demise = std::get_if<Demise>(&outcome);
  const auto* fatal = std::get_if<reply::Fatal>(std::get_if<Reply>(&outcome));
  if (fatal != nullptr && fatal->bad_input) {
    throw DeviceUnusable(DeviceLost::Cause::bad_input, fatal->message);
  }
  if (demise == nullptr && fatal == nullptr) {
    m_count = 0;
    return true;
  }
  // Being killed says less about the device than failing does.
  constexpr int kills_per_failure = 3;
  m_count += demise != nullptr && demise->cause == Demise::Cause::killed ? 1 : kills_per_failure;
  if (m_count >= most_attempts * kills_per_failure) {
    throw DeviceUnusable(DeviceLost::Cause::system,
                         demise != nullptr ? demise->description : fatal->message);
  }
  return false;
}

}  // namespace portune::worker
