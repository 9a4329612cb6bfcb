#include "analysis/balance/link.hpp"

#include <map>
#include <vector>

#include "core/statistics.hpp"

namespace portune::analysis::balance {

Link fit_link(std::span<const Passage> passages) {
  std::map<double, std::vector<double>> times_by_size;
  for (const Passage& passage : passages) {
    times_by_size[passage.bytes].push_back(passage.time_ms);
  }
  // Least squares for latency * u + ms_per_byte * v = 1, where u = 1 / time and v = bytes / time.
  double u_sum = 0;
  double v_sum = 0;
  double uu = 0;
  double uv = 0;
  double vv = 0;
  for (const auto& [bytes, times_ms] : times_by_size) {
    if (const double time_ms = median(times_ms); time_ms > 0) {
      const double u = 1 / time_ms;
      const double v = bytes / time_ms;
      u_sum += u;
      v_sum += v;
      uu += u * u;
      uv += u * v;
      vv += v * v;
    }
  }
  const double determinant = uu * vv - uv * uv;
  const double latency_ms = (u_sum * vv - v_sum * uv) / determinant;
  const double ms_per_byte = (v_sum * uu - u_sum * uv) / determinant;
  if (determinant <= 1e-12 * uu * vv || ms_per_byte <= 0) {
    return {.latency_ms = uu > 0 ? u_sum / uu : 0};
  }
  return latency_ms < 0 ? Link{0, 1e-6 * vv / v_sum} : Link{latency_ms, 1e-6 / ms_per_byte};
}

}  // namespace portune::analysis::balance
