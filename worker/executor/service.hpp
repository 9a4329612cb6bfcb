#pragma once

#include <optional>

#include "worker/channel.hpp"
#include "worker/executor/bench.hpp"
#include "worker/executor/compiler.hpp"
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
  void load(const std::string& bundle_file, std::optional<Language> language);
  void send(const Reply& reply);
  void pulse(Activity activity);

  Channel m_channel;
  reply::Beat m_beat;
  std::optional<reply::Beat> m_last_sent;
  Stopwatch m_since_sent;

  ProblemBundle m_bundle;
  Problem m_problem;
  std::optional<Site> m_site;
  std::variant<std::monostate, Compiler, Bench, splitting::Part> m_role;
};

}  // namespace portune::worker
