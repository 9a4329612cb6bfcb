// portune/runtime.h for C++17, which describes each call. docs/runtime.md and docs/lookup.md are
// the guides.
//
// It is all inline, so an application may use another compiler and standard library than portune's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "portune/runtime.h"

namespace portune::runtime {

/// What any call throws when it fails.
class Error : public std::runtime_error {
 public:
  explicit Error(int status) : std::runtime_error(portune_last_error()), m_status(status) {}

  /// PORTUNE_BAD_INPUT or PORTUNE_SYSTEM_ERROR.
  [[nodiscard]] int status() const { return m_status; }

 private:
  int m_status;
};

namespace detail {

inline void check(int status) {
  if (status != PORTUNE_OK) {
    throw Error(status);
  }
}

template <class T>
using Handle = std::unique_ptr<T, void (*)(T*)>;

template <class T, class Create, class... Arguments>
Handle<T> make(void (*release)(T*), Create create, Arguments... arguments) {
  T* handle = nullptr;
  check(create(arguments..., &handle));
  return {handle, release};
}

}  // namespace detail

/// What is known of one problem on each class of device.
class Profile {
 public:
  /// From tuning results, or from a model that was trained on the problem.
  [[nodiscard]] static Profile open(const std::string& path, const std::string& problem = {}) {
    return Profile(
        detail::make(portune_profile_free, portune_profile_open, path.c_str(), problem.c_str()));
  }

  /// From a model, and results on any of its devices.
  [[nodiscard]] static Profile predict(const std::string& model_path,
                                       const std::string& results_path,
                                       const std::string& problem = {}) {
    return Profile(detail::make(portune_profile_free, portune_profile_predict, model_path.c_str(),
                                results_path.c_str(), problem.c_str()));
  }

  [[nodiscard]] const portune_profile* get() const { return m_handle.get(); }

 private:
  explicit Profile(detail::Handle<portune_profile> handle) : m_handle(std::move(handle)) {}

  detail::Handle<portune_profile> m_handle;
};

/// Slices along one axis, and the ranks that could share them.
class Job {
 public:
  /// `devices` names each rank's.
  Job(const std::vector<std::string>& devices, std::int64_t extent, std::int64_t granularity = 1,
      std::int64_t halo = 0)
      : m_handle(detail::make(portune_job_free, portune_job_create, extent, granularity, halo)),
        m_ranks(static_cast<int>(devices.size())) {
    for (const std::string& device : devices) {
      detail::check(portune_job_add_rank(m_handle.get(), device.c_str()));
    }
  }

  Job& set_size(const std::string& size, std::int64_t value) {
    detail::check(portune_job_set_size(m_handle.get(), size.c_str(), value));
    return *this;
  }

  Job& set(const std::string& option, double value) {
    detail::check(portune_job_set(m_handle.get(), option.c_str(), value));
    return *this;
  }

  Job& set_rank(int rank, const std::string& option, double value) {
    detail::check(portune_job_set_rank(m_handle.get(), rank, option.c_str(), value));
    return *this;
  }

  [[nodiscard]] int ranks() const { return m_ranks; }
  [[nodiscard]] const portune_job* get() const { return m_handle.get(); }

 private:
  detail::Handle<portune_job> m_handle;
  int m_ranks;
};

/// Which slices each rank has.
class Split {
 public:
  Split(const Profile& profile, const Job& job) : Split(profile.get(), job) {}
  /// Takes all devices to be alike until timings say otherwise.
  explicit Split(const Job& job) : Split(nullptr, job) {}

  [[nodiscard]] const std::vector<std::int64_t>& offsets() const { return m_offsets; }
  [[nodiscard]] const std::vector<std::int64_t>& counts() const { return m_counts; }

  [[nodiscard]] double predicted_ms() const {
    double time_ms = 0;
    detail::check(portune_split_predicted_ms(m_handle.get(), &time_ms));
    return time_ms;
  }

  /// A line for each way in which the job is far from what the profile's model has seen.
  [[nodiscard]] std::string warnings() const {
    const char* text = "";
    detail::check(portune_split_warnings(m_handle.get(), &text));
    return text;
  }

  /// Why the rank has no slices; empty if it has some.
  [[nodiscard]] std::string reason(int rank) const {
    const char* text = "";
    detail::check(portune_split_reason(m_handle.get(), rank, &text));
    return text;
  }

  /// Takes each rank's computing time for one step, and returns whether the parts have changed.
  [[nodiscard]] bool rebalance(const std::vector<double>& step_ms, std::int64_t steps_left) {
    int moved = 0;
    detail::check(portune_split_rebalance(m_handle.get(), static_cast<int>(step_ms.size()),
                                          step_ms.data(), steps_left, &moved));
    fetch_parts();
    return moved != 0;
  }

 private:
  Split(const portune_profile* profile, const Job& job)
      : m_handle(detail::make(portune_split_free, portune_split_create, profile, job.get())),
        m_offsets(static_cast<std::size_t>(job.ranks())),
        m_counts(m_offsets.size()) {
    fetch_parts();
  }

  void fetch_parts() {
    detail::check(portune_split_parts(m_handle.get(), static_cast<int>(m_counts.size()),
                                      m_offsets.data(), m_counts.data()));
  }

  detail::Handle<portune_split> m_handle;
  std::vector<std::int64_t> m_offsets;
  std::vector<std::int64_t> m_counts;
};

/// A configuration, and how it was found. It keeps its Tuning's texts alive.
class Choice {
 public:
  [[nodiscard]] const portune_answer& answer() const { return m_answer; }

  [[nodiscard]] std::int64_t integer(const std::string& parameter) const {
    return value(portune_configuration_integer, parameter);
  }
  [[nodiscard]] double real(const std::string& parameter) const {
    return value(portune_configuration_real, parameter);
  }
  [[nodiscard]] std::string text(const std::string& parameter) const {
    return value(portune_configuration_text, parameter);
  }

 private:
  friend class Tuning;

  Choice(std::shared_ptr<const portune_configuration> configuration, const portune_answer& answer)
      : m_configuration(std::move(configuration)), m_answer(answer) {}

  template <class T>
  [[nodiscard]] T value(int (*get)(const portune_configuration*, const char*, T*),
                        const std::string& parameter) const {
    T result{};
    detail::check(get(m_configuration.get(), parameter.c_str(), &result));
    return result;
  }

  std::shared_ptr<const portune_configuration> m_configuration;
  portune_answer m_answer;
};

/// Which configuration of one problem to run, on any device and at any sizes.
class Tuning {
 public:
  /// From tuning results, or from a model of shapes.
  explicit Tuning(const std::string& path, const std::string& problem = {})
      : m_handle(detail::make(portune_tuning_free, portune_tuning_open, path.c_str(),
                              problem.c_str())) {}

  /// Nothing if no configuration is known that could run there.
  [[nodiscard]] std::optional<Choice> choose(const std::string& device,
                                             const std::vector<std::int64_t>& sizes = {},
                                             const std::string& backend = {},
                                             int compute_units = 0) const {
    const portune_configuration* configuration = nullptr;
    portune_answer answer{};
    const int status = portune_tuning_choose(m_handle.get(), device.c_str(), backend.c_str(),
                                             compute_units, static_cast<int>(sizes.size()),
                                             sizes.data(), &configuration, &answer);
    if (status == PORTUNE_NO_CONFIGURATION) {
      return std::nullopt;
    }
    detail::check(status);
    return Choice({m_handle, configuration}, answer);
  }

 private:
  std::shared_ptr<portune_tuning> m_handle;
};

}  // namespace portune::runtime
