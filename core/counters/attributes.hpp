// The names of what the probe measures. One that a device does not allow is absent.
#pragma once

#include <string_view>

namespace portune::attribute {

inline constexpr std::string_view global_bandwidth = "global_bandwidth_gb_s";
inline constexpr std::string_view cache_bandwidth = "cache_bandwidth_gb_s";
inline constexpr std::string_view local_bandwidth = "local_bandwidth_gb_s";
/// With 16 values under way in each work-item, which fills a GPU's pipelines and not a CPU's.
inline constexpr std::string_view fp32_rate = "fp32_gflop_s";
/// With as many as it takes to fill them.
inline constexpr std::string_view fp32_interleaved_rate = "fp32_interleaved_gflop_s";
inline constexpr std::string_view fp64_rate = "fp64_gflop_s";
inline constexpr std::string_view int32_rate = "int32_gop_s";
inline constexpr std::string_view global_latency = "global_latency_ns";
inline constexpr std::string_view cache_latency = "cache_latency_ns";
inline constexpr std::string_view local_latency = "local_latency_ns";
/// Of an empty kernel, by the device's clock.
inline constexpr std::string_view launch_time = "launch_time_us";
/// From launching an empty kernel to hearing that it has ended.
inline constexpr std::string_view launch_latency = "launch_latency_us";
/// What one more work-group costs the whole device, when the groups do nothing.
inline constexpr std::string_view group_time = "group_time_ns";
inline constexpr std::string_view upload_bandwidth = "upload_bandwidth_gb_s";
inline constexpr std::string_view download_bandwidth = "download_bandwidth_gb_s";
inline constexpr std::string_view transfer_latency = "transfer_latency_us";
/// How many work-items advance together.
inline constexpr std::string_view batch_width = "batch_width";
/// The resident batches on each compute unit at which arithmetic throughput levels off, if each
/// operation of a work-item needs the last one's result.
inline constexpr std::string_view arithmetic_saturation = "arithmetic_saturation_batches";
/// Likewise for bandwidth, if each work-item waits for one vector load at a time.
inline constexpr std::string_view memory_saturation = "memory_saturation_batches";
/// While every unit runs a kernel that only waits.
inline constexpr std::string_view base_power = "base_power_w";
/// At `global_bandwidth`.
inline constexpr std::string_view memory_power = "memory_power_w";
/// At `fp32_rate`.
inline constexpr std::string_view arithmetic_power = "arithmetic_power_w";

}  // namespace portune::attribute
