// Knows what every output should hold, and what a run must start from for a fault to show.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/measurement.hpp"
#include "portune/margins.hpp"
#include "worker/executor/device_buffers.hpp"
#include "worker/executor/site.hpp"

namespace portune::worker {

/// The elements of an output that count. Throws a ConfigurationFailure if they make no sense.
[[nodiscard]] Range checked_range(const Site& site, const Values& configuration, BufferId id);

/// A NaN agrees with any other, so a baseline with too many of them would let everything pass.
/// Throws a ConfigurationFailure for such a one.
void require_numbers(const Buffer& buffer, const Elements& baseline);

class Verifier {
 public:
  /// Fills the buffers, and computes the reference for the outputs that have one.
  Verifier(const Site& site, DeviceBuffers& buffers);

  /// False while an output without a reference has no baseline either.
  [[nodiscard]] bool is_ready() const;
  /// Takes such outputs from `baseline`, which `run` runs once from restored buffers.
  void adopt(const Values& baseline, const std::function<void()>& run);
  /// Undoes `adopt`.
  void forget_baseline();
  /// Oddities of the expected outputs that weaken the check.
  [[nodiscard]] std::vector<std::string> notes() const;

  /// Of the outputs that follow the baseline, once it is adopted.
  [[nodiscard]] std::vector<Counter> checksums();

  /// The first wrong output of the last run; nothing if all are right.
  [[nodiscard]] std::optional<Flaw> find_mismatch(const Values& configuration);

 private:
  struct Output {
    BufferId id = 0;
    const Buffer& buffer;
    /// The declared initial contents, kept only where a baseline may need them.
    Bytes declared;
    Bytes expected;
    /// The part of `expected` that a sum is taken over.
    Range summed;
    Agreement::Slack slack;
    Margins margins;
    /// Of `expected`; empty until they are asked for.
    std::vector<Counter> checksums;
    std::unique_ptr<Memory> on_device;
    /// Whether `on_device` holds a run's output that only its margins let pass, and which must
    /// therefore be matched exactly.
    bool holds_precedent = false;
    /// How many elements the baseline leaves alone or builds on, though it should overwrite them.
    std::size_t not_overwritten = 0;

    [[nodiscard]] bool follows_baseline() const {
      return buffer.check.expected == Expected::default_configuration;
    }
    [[nodiscard]] Elements counted() const {
      return Elements(buffer.type, expected).within(summed);
    }
  };

  void poison_what_is_overwritten(const std::vector<Output*>& outputs,
                                  const std::function<void()>& run);
  /// Whether the outputs would pass as they are before a run.
  [[nodiscard]] bool accepts_idle_kernel() const;
  void expect(Output& output, Bytes expected, Range summed);
  void poison(const Output& output, const std::vector<bool>& spared = {});
  [[nodiscard]] std::optional<std::string> mismatch_in(Output& output, Range range);

  const Site& m_site;
  DeviceBuffers& m_buffers;
  std::vector<Output> m_outputs;
};

}  // namespace portune::worker
