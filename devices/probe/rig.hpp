// Launches, checks and times the microbenchmarks' kernels.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/device.hpp"
#include "devices/instruments/instrument.hpp"

namespace portune::devices::probe {

/// The word that a work-item left, with the launch's arguments that it depends on.
struct Answer {
  std::uint32_t word = 0;
  std::uint32_t item = 0;
  std::uint32_t rounds = 0;
  /// Differs from launch to launch, so that an old answer does not pass.
  std::uint32_t salt = 0;
};

/// A kernel in one geometry.
struct Trial {
  std::string kernel;
  std::uint32_t groups = 1;
  std::uint32_t group_size = 1;
  /// Those after the ones that all kernels have.
  std::vector<Argument> arguments;
  /// The bytes or operations of one round, over all work-items.
  double work = 1;
  /// Timing raises the rounds until a launch is long enough, but not past this.
  std::uint32_t most_rounds = 1;
  /// Whether only the first word is written, and not one by each work-item.
  bool has_one_answer = false;
  std::function<bool(const Answer&)> is_right;

  [[nodiscard]] std::uint32_t items() const { return groups * group_size; }
};

class Rig {
 public:
  /// Fills the data with `word_at`.
  Rig(Device& device, Module& kernels);

  [[nodiscard]] Device& device() const { return m_device; }
  [[nodiscard]] const DeviceInfo& info() const { return m_device.info(); }
  [[nodiscard]] std::uint32_t units() const { return info().device_class.compute_units; }
  /// A power of two, and far more than any cache holds if the device has the room.
  [[nodiscard]] std::uint32_t data_words() const { return m_data_words; }
  /// A power of two that suits any kernel.
  [[nodiscard]] std::uint32_t group_size() const { return m_group_size; }
  /// Enough groups of up to that size to keep the device full for several waves.
  [[nodiscard]] std::uint32_t many_groups() const;
  [[nodiscard]] bool has_kernel_for(const Trial& trial) const;

  struct Times {
    Seconds by_device{};
    /// From the launch until the host hears that it has ended.
    Seconds by_host{};
  };
  /// Launches once. Throws ConfigurationFailure if the answer is wrong.
  Times run(const Trial& trial, std::uint32_t rounds = 1);

  /// Takes more samples, each the mean of `launches` in a row, and returns the work a second of the
  /// fastest that this trial has had so far. Disturbances only ever slow one down.
  [[nodiscard]] double rate(const Trial& trial, int samples, int launches = 1);
  /// Likewise over all the samples that the trial has had.
  [[nodiscard]] double mean_rate(const Trial& trial);
  /// What the meter reads while the trial runs without a pause.
  [[nodiscard]] std::vector<Counter> observe(const Trial& trial, Instrument& meter);

 private:
  struct Record {
    Launch launch;
    std::uint32_t rounds = 1;
    double rate = 0;
    /// Added up over the samples.
    double work = 0;
    Seconds time{};
  };

  [[nodiscard]] Record& record_of(const Trial& trial);
  void enqueue(const Trial& trial, std::uint32_t rounds);
  void check(const Trial& trial, std::uint32_t rounds);

  Device& m_device;
  Module& m_kernels;
  std::uint32_t m_data_words;
  std::uint32_t m_group_size;
  std::unique_ptr<Memory> m_data;
  std::unique_ptr<Memory> m_answers;
  std::uint32_t m_salt = 0;
  std::vector<Record> m_records;
};

}  // namespace portune::devices::probe
