#include "worker/children/child.hpp"

#include <fmt/core.h>
#include <sys/socket.h>

#include <array>
#include <csignal>
#include <utility>

#include "core/error.hpp"

namespace portune::worker {
namespace {

std::string_view subject(Activity activity) {
  switch (activity) {
    case Activity::host:
      return "the problem's host code";
    case Activity::driver:
      return "the driver";
    case Activity::compiling:
    case Activity::specialising:
      return "the compiler";
    case Activity::running:
      break;
  }
  return "a launch";
}

Seconds limit_for(const reply::Beat& beat, const MeasuringSettings& limits) {
  // An instrument can take seconds to start, and a profiler holds up launches for as long.
  constexpr Seconds for_instruments{60};
  if (beat.instrumented) {
    return limits.launch_timeout + for_instruments;
  }
  return beat.activity == Activity::running ? limits.launch_timeout : limits.compile_timeout;
}

}  // namespace

Reply reply_or_throw(Outcome outcome) {
  if (const auto* demise = std::get_if<Demise>(&outcome)) {
    throw SystemError(demise->description);
  }
  Reply reply = std::get<Reply>(std::move(outcome));
  if (const auto* fatal = std::get_if<reply::Fatal>(&reply)) {
    if (fatal->bad_input) {
      throw InputError(fatal->message);
    }
    throw SystemError(fatal->message);
  }
  return reply;
}

struct Child::Sockets {
  Sockets() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw_errno("cannot create a socket for a child process");
    }
    ours = Descriptor(ends[0]);
    theirs = Descriptor(ends[1]);
  }

  Descriptor ours;
  Descriptor theirs;
};

Child::Child(const std::filesystem::path& scratch, const MeasuringSettings& limits,
             const std::vector<std::string>& wrapper)
    : Child(Sockets(), scratch, limits, wrapper) {}

Child::Child(Sockets sockets, const std::filesystem::path& scratch, MeasuringSettings limits,
             const std::vector<std::string>& wrapper)
    : m_process(sockets.theirs, scratch, wrapper),
      m_channel(std::move(sockets.ours)),
      m_limits(std::move(limits)) {}

void Child::ask(const Request& request) {
  advance_clocks();
  m_busy = true;
  m_last = {Activity::driver};
  m_taken = m_silent = {};
  m_channel.send(request);
}

std::optional<Outcome> Child::poll() {
  advance_clocks();
  m_channel.flush();
  try {
    if (std::optional<Reply> reply = next_reply()) {
      m_busy = false;
      return std::move(*reply);
    }
  } catch (const wire::Malformed&) {
    kill();
    return Demise{Demise::Cause::crashed, m_last, "the process's memory was overwritten"};
  }
  if (!m_channel.is_closed()) {
    return check_time_limit();
  }
  const Process::Ending ending = m_process.ending();
  if (ending.from_outside) {
    return Demise{
        Demise::Cause::killed, m_last,
        fmt::format("the process was killed ({}); was memory short?", ending.description)};
  }
  // A kernel can fault before the beat that says it has started.
  const bool unsure = m_last.activity == Activity::specialising;
  return Demise{
      Demise::Cause::crashed, m_last,
      fmt::format("{} crashed the process ({})",
                  subject(unsure ? Activity::running : m_last.activity), ending.description)};
}

Outcome Child::await() {
  std::optional<Outcome> outcome;
  while (!(outcome = poll())) {
    m_channel.wait(Milliseconds(50));
  }
  return std::move(*outcome);
}

void Child::set_paused(bool paused) {
  if (paused != m_paused) {
    advance_clocks();
    m_paused = paused;
    m_process.signal(paused ? SIGSTOP : SIGCONT);
  }
}

void Child::kill() const { m_process.signal(SIGKILL); }

void Child::advance_clocks() {
  const Seconds before = std::exchange(m_now, m_clock.now());
  if (m_busy && !m_paused) {
    m_taken += m_now - before;
    m_silent += m_now - before;
  }
}

std::optional<Reply> Child::next_reply() {
  while (std::optional<Reply> reply = m_channel.receive_reply()) {
    const auto* beat = std::get_if<reply::Beat>(&*reply);
    if (beat == nullptr) {
      return reply;
    }
    m_last = *beat;
    m_silent = {};
  }
  return std::nullopt;
}

std::optional<Demise> Child::check_time_limit() {
  const Seconds limit = limit_for(m_last, m_limits);
  // A launch may begin up to one interval after the last beat.
  if (!m_busy || m_last.activity == Activity::host || m_silent <= limit + beat_interval) {
    return std::nullopt;
  }
  kill();
  return Demise{Demise::Cause::timed_out, m_last,
                fmt::format("{} took longer than {}", subject(m_last.activity), to_text(limit))};
}

}  // namespace portune::worker
