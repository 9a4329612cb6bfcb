#pragma once

#include <optional>

#include "worker/children/channel.hpp"
#include "worker/executor/bench.hpp"
#include "worker/executor/compiler.hpp"
#include "worker/program/program_bench.hpp"
#include "worker/split/part/part.hpp"

namespace portune::worker {

/// A child process's side of the conversation with its rank.
class Service {
 public:
  explicit Service(Descriptor socket);

  /// Answers requests until the rank closes the socket.
  void run();

 private:
  [[nodiscard]] Reply answer(const Request& request);
  [[nodiscard]] splitting::Answer answer(const splitting::Order& order);
  [[nodiscard]] Reply open(const request::Open& request);
  [[nodiscard]] Reply open_program(const request::Open& request);
  /// Lets go of all that belongs to the last size, but for the device and the programs.
  void leave_site();
  void load(const std::string& bundle_file, std::optional<Language> language);
  void send(const Reply& reply);
  void pulse(Activity activity);

  Channel m_channel;
  reply::Beat m_beat;
  std::optional<reply::Beat> m_last_sent;
  Stopwatch m_since_sent;

  ProblemBundle m_bundle;
  Problem m_problem;
  /// Between one site and the next.
  std::unique_ptr<Device> m_spare_device;
  std::optional<Site> m_site;
  std::shared_ptr<RecentPrograms> m_programs = std::make_shared<RecentPrograms>();
  /// These two take the site's place for a program, and the workshop is its own compiler.
  std::optional<CommandRunner> m_runner;
  std::optional<Workshop> m_workshop;
  std::variant<std::monostate, Compiler, Bench, splitting::Part, ProgramBench> m_role;
};

}  // namespace portune::worker
