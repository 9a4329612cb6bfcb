// A rank's side of the conversation with a child process, which may crash or hang at any point.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "worker/children/channel.hpp"
#include "worker/children/process.hpp"

namespace portune::worker {

/// The child is gone, and gave no reply.
struct Demise {
  enum class Cause : std::uint8_t { timed_out, crashed, killed };

  Cause cause = Cause::crashed;
  /// What it last said it was doing.
  reply::Beat last;
  /// As a result's reason.
  std::string description;
};

using Outcome = std::variant<Reply, Demise>;

/// How often a request is tried when its child is killed or the fault may be another's.
inline constexpr int most_attempts = 3;

/// Throws InputError or SystemError for a Demise or a reply::Fatal.
[[nodiscard]] Reply reply_or_throw(Outcome outcome);

class Child {
 public:
  /// `wrapper` is as for Process.
  Child(const std::filesystem::path& scratch, const MeasuringSettings& limits,
        const std::vector<std::string>& wrapper = {});

  [[nodiscard]] pid_t pid() const { return m_process.pid(); }
  [[nodiscard]] pollfd interest() const { return m_channel.interest(); }

  void ask(const Request& request);
  /// Whether a request awaits its outcome.
  [[nodiscard]] bool is_busy() const { return m_busy; }
  /// How long the latest request has taken, pauses aside.
  [[nodiscard]] Seconds time_taken() const { return m_taken; }

  /// Call often. After a Demise, which an idle child can meet too, the object is of no more use.
  [[nodiscard]] std::optional<Outcome> poll();
  [[nodiscard]] Outcome await();

  /// Time limits stand still while it is paused.
  void set_paused(bool paused);
  /// Does not wait, so that many children can die at once.
  void kill() const;

 private:
  struct Sockets;
  Child(Sockets sockets, const std::filesystem::path& scratch, MeasuringSettings limits,
        const std::vector<std::string>& wrapper);

  void advance_clocks();
  [[nodiscard]] std::optional<Reply> next_reply();
  [[nodiscard]] std::optional<Demise> check_time_limit();

  Process m_process;
  Channel m_channel;
  MeasuringSettings m_limits;
  bool m_busy = false;
  bool m_paused = false;
  reply::Beat m_last;

  AwakeClock m_clock;
  Seconds m_now{};
  Seconds m_taken{};
  Seconds m_silent{};
};

}  // namespace portune::worker
