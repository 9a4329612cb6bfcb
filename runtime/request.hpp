// What an application says of its job.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace portune::runtime {

/// docs/runtime.md describes each. Their names are promised, and their numbers are not.
enum class Option : std::uint8_t {
  work,
  repeats,
  exchanges,
  halo_bytes,
  reduced_bytes,
  reduce_in_tree,
  overlap,
  slice_bytes,
  whole_bytes,
  upload_slice_bytes,
  upload_whole_bytes,
  download_slice_bytes,
  download_whole_bytes,
  latency_ms,
  bandwidth_gb_s,
  local_latency_ms,
  local_bandwidth_gb_s,
  move_ms,
  // Of a rank.
  node,
  slowdown,
  tile,
  memory_bytes,
  copy_latency_ms,
  upload_gb_s,
  download_gb_s,
  sync_ms,
};

class Options {
 public:
  enum class Owner : std::uint8_t { job, rank };

  explicit Options(Owner owner) : m_owner(owner) {}

  /// Throws InputError if the owner has no such option, or the value is out of its range.
  void set(std::string_view name, double value);
  [[nodiscard]] double get(Option option, double fallback) const;

 private:
  Owner m_owner;
  std::map<Option, double> m_values;
};

struct RankRequest {
  std::string device;
  Options options{Options::Owner::rank};
};

struct Request {
  std::int64_t extent = 1;
  std::int64_t granularity = 1;
  std::int64_t halo = 0;
  std::vector<RankRequest> ranks;
  /// Those that differ from the tuned ones.
  std::map<std::string, std::int64_t> sizes;
  Options options{Options::Owner::job};
};

/// Returns `value`. Throws InputError if it is below `least`, or too large to count in a double.
std::int64_t checked_count(std::string_view name, std::int64_t value, std::int64_t least);

}  // namespace portune::runtime
