// The role of one part of a split job.
#pragma once

#include <functional>
#include <optional>

#include "worker/split/part/judge.hpp"
#include "worker/split/part/runner.hpp"

namespace portune::worker::splitting {

class Part {
 public:
  Part(const Site& site, const order::Join& join, std::function<void()> wake_rank);

  [[nodiscard]] const Outline& outline() const { return m_outline; }
  /// As Runner::observe.
  [[nodiscard]] Activity observe(Activity activity) {
    return m_runner ? m_runner->observe(activity) : activity;
  }

  [[nodiscard]] Answer serve(const order::Leg& leg);
  [[nodiscard]] Answer serve(const order::RunAlone& alone);
  [[nodiscard]] Answer serve(const order::Collect& collect);
  [[nodiscard]] Answer serve(const order::Judge& judge);
  [[nodiscard]] Answer serve(const order::Fetch& fetch) const;
  [[nodiscard]] Answer serve(const order::Echo& echo);

 private:
  const Site& m_site;
  Values m_configuration;
  Outline m_outline;
  Postbox m_postbox;
  /// From the first run on.
  std::optional<Runner> m_runner;
  Judge m_judge;
};

}  // namespace portune::worker::splitting
