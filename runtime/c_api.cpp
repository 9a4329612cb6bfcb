// The exported functions: they check pointers, and turn exceptions into statuses.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <memory>
#include <mutex>
#include <numeric>

#include "core/error.hpp"
#include "portune/runtime.h"
#include "runtime/chooser.hpp"
#include "runtime/live_split.hpp"
#include "store/hdf5/error_printer.hpp"

// NOLINTBEGIN(readability-identifier-naming): C's names
struct portune_profile {
  std::unique_ptr<portune::runtime::Knowledge> knowledge;
};
struct portune_job {
  portune::runtime::Request request;
};
struct portune_split {
  portune::runtime::LiveSplit live;
};
struct portune_tuning {
  std::unique_ptr<portune::runtime::Chooser> chooser;
};
// NOLINTEND(readability-identifier-naming)

namespace {

using portune::InputError;
using portune::runtime::checked_count;

/// Not a string, so that reporting a lack of memory needs none.
thread_local std::array<char, 4096> last_error{};

/// HDF5 is not always built for threads, and the application may use it too.
struct FileAccess {
  static inline std::mutex mutex;
  std::scoped_lock<std::mutex> lock{mutex};
  portune::store::hdf5::KeptErrorPrinter printer;
};

int fail(int status, const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

template <class Action>
int guarded(const Action& action) noexcept {
  try {
    action();
    return PORTUNE_OK;
  } catch (const InputError& error) {
    return fail(PORTUNE_BAD_INPUT, error.what());
  } catch (const std::exception& error) {
    return fail(PORTUNE_SYSTEM_ERROR, error.what());
  }
}

template <class T>
T* given(T* pointer, std::string_view name) {
  if (pointer == nullptr) {
    throw InputError(fmt::format("the argument '{}' is null", name));
  }
  return pointer;
}

/// `make` returns the handle's one member.
template <class Handle, class Make>
int create(Handle** handle, std::string_view name, const Make& make) {
  return guarded([&] {
    *given(handle, name) = nullptr;
    *handle = new Handle{make()};
  });
}

std::size_t checked_rank(int rank, std::size_t ranks) {
  if (rank < 0 || static_cast<std::size_t>(rank) >= ranks) {
    throw InputError(fmt::format("there is no rank {} among {}, counted from 0", rank, ranks));
  }
  return static_cast<std::size_t>(rank);
}

std::size_t checked_length(int ranks, const portune_split* split) {
  const std::size_t length = given(split, "split")->live.counts().size();
  if (static_cast<std::size_t>(ranks) != length) {
    throw InputError(fmt::format("the split has {} ranks, not {}", length, ranks));
  }
  return length;
}

}  // namespace

const char* portune_last_error() { return last_error.data(); }

int portune_profile_open(const char* path, const char* problem, portune_profile** profile) {
  return create(profile, "profile", [&] {
    const FileAccess access;
    return portune::runtime::open_knowledge(given(path, "path"), problem == nullptr ? "" : problem);
  });
}

int portune_profile_predict(const char* model_path, const char* results_path, const char* problem,
                            portune_profile** profile) {
  return create(profile, "profile", [&] {
    const FileAccess access;
    return portune::runtime::predict_knowledge(given(model_path, "model_path"),
                                               given(results_path, "results_path"),
                                               problem == nullptr ? "" : problem);
  });
}

void portune_profile_free(portune_profile* profile) { delete profile; }

int portune_job_create(int64_t extent, int64_t granularity, int64_t halo, portune_job** job) {
  return create(job, "job", [&] {
    return portune::runtime::Request{checked_count("the extent", extent, 1),
                                     checked_count("the granularity", granularity, 1),
                                     checked_count("the halo", halo, 0)};
  });
}

int portune_job_add_rank(portune_job* job, const char* device) {
  return guarded([&] { given(job, "job")->request.ranks.push_back({given(device, "device")}); });
}

int portune_job_set_size(portune_job* job, const char* size, int64_t value) {
  return guarded([&] {
    checked_count(given(size, "size"), value, 1);
    given(job, "job")->request.sizes[size] = value;
  });
}

int portune_job_set(portune_job* job, const char* option, double value) {
  return guarded([&] { given(job, "job")->request.options.set(given(option, "option"), value); });
}

int portune_job_set_rank(portune_job* job, int rank, const char* option, double value) {
  return guarded([&] {
    auto& ranks = given(job, "job")->request.ranks;
    ranks[checked_rank(rank, ranks.size())].options.set(given(option, "option"), value);
  });
}

void portune_job_free(portune_job* job) { delete job; }

int portune_split_create(const portune_profile* profile, const portune_job* job,
                         portune_split** split) {
  return create(split, "split", [&] {
    return portune::runtime::LiveSplit(profile == nullptr ? nullptr : profile->knowledge.get(),
                                       given(job, "job")->request);
  });
}

int portune_split_parts(const portune_split* split, int ranks, int64_t* offsets, int64_t* counts) {
  return guarded([&] {
    const std::size_t length = checked_length(ranks, split);
    given(offsets, "offsets");
    std::ranges::copy(split->live.counts(), given(counts, "counts"));
    std::exclusive_scan(counts, counts + length, offsets, int64_t{0});
  });
}

int portune_split_predicted_ms(const portune_split* split, double* time_ms) {
  return guarded([&] { *given(time_ms, "time_ms") = given(split, "split")->live.predicted_ms(); });
}

int portune_split_warnings(const portune_split* split, const char** warnings) {
  return guarded(
      [&] { *given(warnings, "warnings") = given(split, "split")->live.warnings().c_str(); });
}

int portune_split_reason(const portune_split* split, int rank, const char** reason) {
  return guarded([&] {
    const portune::runtime::LiveSplit& live = given(split, "split")->live;
    *given(reason, "reason") = live.reason(checked_rank(rank, live.counts().size())).data();
  });
}

int portune_split_rebalance(portune_split* split, int ranks, const double* step_ms,
                            int64_t steps_left, int* moved) {
  return guarded([&] {
    *given(moved, "moved") = 0;
    const std::span times(given(step_ms, "step_ms"), checked_length(ranks, split));
    if (steps_left < 0) {
      throw InputError(fmt::format("steps_left must not be negative, and is {}", steps_left));
    }
    *moved = split->live.rebalance(times, steps_left) ? 1 : 0;
  });
}

void portune_split_free(portune_split* split) { delete split; }

int portune_tuning_open(const char* path, const char* problem, portune_tuning** tuning) {
  return create(tuning, "tuning", [&] {
    const FileAccess access;
    return portune::runtime::open_chooser(given(path, "path"), problem == nullptr ? "" : problem);
  });
}

int portune_tuning_choose(const portune_tuning* tuning, const char* device, const char* backend,
                          int compute_units, int size_count, const int64_t* sizes,
                          const portune_configuration** configuration, portune_answer* answer) {
  const int status = guarded([&] {
    *given(configuration, "configuration") = nullptr;
    const auto count = static_cast<std::size_t>(checked_count("size_count", size_count, 0));
    portune_answer unwanted{};
    *configuration = given(tuning, "tuning")
                         ->chooser->choose({device, backend, compute_units},
                                           {count > 0 ? given(sizes, "sizes") : sizes, count},
                                           answer != nullptr ? *answer : unwanted);
  });
  return status == PORTUNE_OK && *configuration == nullptr
             ? fail(PORTUNE_NO_CONFIGURATION,
                    "every known configuration was wrong, fails on that device, or breaks a "
                    "condition at those sizes")
             : status;
}

void portune_tuning_free(portune_tuning* tuning) { delete tuning; }

int portune_configuration_integer(const portune_configuration* configuration, const char* parameter,
                                  int64_t* value) {
  return guarded([&] {
    *given(value, "value") =
        given(configuration, "configuration")->integer(given(parameter, "parameter"));
  });
}

int portune_configuration_real(const portune_configuration* configuration, const char* parameter,
                               double* value) {
  return guarded([&] {
    *given(value, "value") =
        given(configuration, "configuration")->real(given(parameter, "parameter"));
  });
}

int portune_configuration_text(const portune_configuration* configuration, const char* parameter,
                               const char** value) {
  return guarded([&] {
    *given(value, "value") =
        given(configuration, "configuration")->text(given(parameter, "parameter")).c_str();
  });
}
