// As much of CUPTI's range-profiler and host interfaces (CUDA 12.6 and later) as is used here. Each
// function takes one structure, which begins with its own size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/support/shared_library.hpp"

namespace portune::devices::cupti {

struct Context;
struct Host;
struct Profiler;

enum class RangeMode : std::int32_t { each_launch = 1, pushed = 2 };

struct Header {
  std::size_t size = 0;
  void* reserved = nullptr;
};

struct Initialize {
  static constexpr const char* function = "cuptiProfilerInitialize";
  Header header;
};

struct GetChipName {
  static constexpr const char* function = "cuptiDeviceGetChipName";
  Header header;
  std::size_t ordinal = 0;
  const char* chip = nullptr;
};

struct GetAvailability {
  static constexpr const char* function = "cuptiProfilerGetCounterAvailability";
  Header header;
  Context* context = nullptr;
  std::size_t size = 0;
  std::byte* image = nullptr;
};

struct OpenHost {
  static constexpr const char* function = "cuptiProfilerHostInitialize";
  Header header;
  /// For ranges, and not for sampling.
  std::int32_t purpose = 0;
  const char* chip = nullptr;
  const std::byte* availability = nullptr;
  Host* host = nullptr;
};

struct CloseHost {
  static constexpr const char* function = "cuptiProfilerHostDeinitialize";
  Header header;
  Host* host = nullptr;
};

struct DescribeMetric {
  static constexpr const char* function = "cuptiProfilerHostGetMetricProperties";
  Header header;
  Host* host = nullptr;
  const char* metric = nullptr;
  const char* description = nullptr;
  const char* hardware_unit = nullptr;
  const char* dimension = nullptr;
  std::int32_t type = 0;
};

struct AddMetrics {
  static constexpr const char* function = "cuptiProfilerHostConfigAddMetrics";
  Header header;
  Host* host = nullptr;
  const char* const* metrics = nullptr;
  std::size_t count = 0;
};

struct GetConfigSize {
  static constexpr const char* function = "cuptiProfilerHostGetConfigImageSize";
  Header header;
  Host* host = nullptr;
  std::size_t size = 0;
};

struct GetConfig {
  static constexpr const char* function = "cuptiProfilerHostGetConfigImage";
  Header header;
  Host* host = nullptr;
  std::size_t size = 0;
  std::byte* config = nullptr;
};

struct Evaluate {
  static constexpr const char* function = "cuptiProfilerHostEvaluateToGpuValues";
  Header header;
  Host* host = nullptr;
  const std::byte* data = nullptr;
  std::size_t size = 0;
  std::size_t range = 0;
  const char* const* metrics = nullptr;
  std::size_t count = 0;
  double* values = nullptr;
};

struct Enable {
  static constexpr const char* function = "cuptiRangeProfilerEnable";
  Header header;
  Context* context = nullptr;
  Profiler* profiler = nullptr;
};

struct Disable {
  static constexpr const char* function = "cuptiRangeProfilerDisable";
  Header header;
  Profiler* profiler = nullptr;
};

struct GetDataSize {
  static constexpr const char* function = "cuptiRangeProfilerGetCounterDataSize";
  Header header;
  Profiler* profiler = nullptr;
  const char* const* metrics = nullptr;
  std::size_t count = 0;
  std::size_t most_ranges = 0;
  std::uint32_t most_tree_nodes = 0;
  std::size_t size = 0;
};

struct InitializeData {
  static constexpr const char* function = "cuptiRangeProfilerCounterDataImageInitialize";
  Header header;
  Profiler* profiler = nullptr;
  std::size_t size = 0;
  std::byte* data = nullptr;
};

struct SetConfig {
  static constexpr const char* function = "cuptiRangeProfilerSetConfig";
  Header header;
  Profiler* profiler = nullptr;
  std::size_t config_size = 0;
  const std::byte* config = nullptr;
  std::size_t data_size = 0;
  std::byte* data = nullptr;
  RangeMode mode = RangeMode::each_launch;
  /// The caller repeats the work for each pass.
  std::int32_t replay = 3;
  std::size_t most_ranges = 0;
  std::uint16_t nesting_levels = 1;
  std::uint16_t first_level = 1;
  std::size_t pass = 0;
  std::uint16_t level = 1;
};

struct Start {
  static constexpr const char* function = "cuptiRangeProfilerStart";
  Header header;
  Profiler* profiler = nullptr;
};

struct Stop {
  static constexpr const char* function = "cuptiRangeProfilerStop";
  Header header;
  Profiler* profiler = nullptr;
  std::size_t pass = 0;
  std::size_t level = 0;
  std::uint8_t was_last = 0;
};

struct PushRange {
  static constexpr const char* function = "cuptiRangeProfilerPushRange";
  Header header;
  Profiler* profiler = nullptr;
  const char* name = nullptr;
};

struct PopRange {
  static constexpr const char* function = "cuptiRangeProfilerPopRange";
  Header header;
  Profiler* profiler = nullptr;
};

struct Decode {
  static constexpr const char* function = "cuptiRangeProfilerDecodeData";
  Header header;
  Profiler* profiler = nullptr;
  std::size_t dropped_ranges = 0;
};

struct CountRanges {
  static constexpr const char* function = "cuptiRangeProfilerGetCounterDataInfo";
  Header header;
  const std::byte* data = nullptr;
  std::size_t size = 0;
  std::size_t ranges = 0;
};

/// Without padding at the end, which a later version may take for a member of its own.
template <class Call>
inline constexpr std::size_t size_of = sizeof(Call);
template <>
inline constexpr std::size_t size_of<DescribeMetric> = offsetof(DescribeMetric, type) + 4;
template <>
inline constexpr std::size_t size_of<SetConfig> = offsetof(SetConfig, level) + 2;
template <>
inline constexpr std::size_t size_of<Stop> = offsetof(Stop, was_last) + 1;

class Library {
 public:
  /// The newest that is installed. Throws SystemError if none is.
  [[nodiscard]] static Library find();
  explicit Library(SharedLibrary library) : m_library(std::move(library)) {}

  /// Returns the structure with the answers in it. Throws SystemError.
  template <class Call>
  Call operator()(Call call) const {
    check(status_of(call), Call::function);
    return call;
  }

  template <class Call>
  [[nodiscard]] bool succeeds(Call call) const {
    return status_of(call) == 0;
  }

  /// For cleaning up, where a failure leaves nothing to be done.
  template <class Call>
  void attempt(Call call) const {
    status_of(call);
  }

 private:
  template <class Call>
  int status_of(Call& call) const {
    call.header.size = size_of<Call>;
    auto* const function = m_library.symbol<int(void*)>(Call::function);
    return function != nullptr ? function(&call) : no_such_function;
  }

  void check(int status, const char* function) const;

  static constexpr int no_such_function = -1;

  SharedLibrary m_library;
};

}  // namespace portune::devices::cupti
