// Divides each row of a matrix by its sum. If the host adds the rows up, the kernels have less to
// do, and the whole takes longer.

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <portune/plugin.hpp>
#include <portune/random.hpp>
#include <span>
#include <vector>

#include "normalize.cl.hpp"

namespace {

using namespace portune;

enum Buffers : BufferId { matrix, sums, shares };

constexpr std::size_t columns = 256;

float sum_of(std::span<const float> row) {
  return static_cast<float>(std::accumulate(row.begin(), row.end(), 0.0));
}

class Normalize final : public Workload {
 public:
  explicit Normalize(Setup& setup)
      : m_rows(static_cast<std::size_t>(setup.sizes({{"rows", 512}}, {}).front())) {}

  [[nodiscard]] Declaration declare() const override {
    return {
        .name = "normalize",
        .parameters = {{"sum_on_host", {true, false}, true, Binding::launch}},
        .buffers = {{.name = "matrix", .length = m_rows * columns, .access = Access::read_only},
                    // Scratch space, which is neither uploaded nor downloaded.
                    {.name = "sums",
                     .length = m_rows,
                     .access = Access::write_only,
                     .check = {.comparison = Comparison::ignore}},
                    {.name = "shares", .length = m_rows * columns, .access = Access::write_only}}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    constexpr std::uint64_t seed = 1;
    const auto values = buffers[matrix].as<float>();
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = static_cast<float>(1 + random_unit(seed, i));
    }
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const auto values = buffers[matrix].as<float>();
    for (std::size_t first = 0; first < values.size(); first += columns) {
      const float sum = sum_of(values.subspan(first, columns));
      for (std::size_t i = first; i < first + columns; ++i) {
        buffers[shares].as<float>()[i] = values[i] / sum;
      }
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = normalize_cl}};
  }

  void run(const Configuration& configuration, Position /*position*/, Queue& queue) const override {
    const Extent each_row{static_cast<std::int64_t>(m_rows)};
    if (configuration.flag("sum_on_host")) {
      add_up_on_host(queue);
    } else {
      queue.launch({.kernel = "add_up_rows",
                    .groups = each_row,
                    .arguments = {buffer(matrix), buffer(sums), scalar(std::int32_t{columns})}});
    }
    queue.launch({.kernel = "scale_rows",
                  .groups = each_row,
                  .group_size = {columns},
                  .arguments = {buffer(matrix), buffer(sums), buffer(shares)}});
  }

 private:
  void add_up_on_host(Queue& queue) const {
    std::vector<float> totals(m_rows);
    std::array<float, columns> values{};
    for (std::size_t row = 0; row < m_rows; ++row) {
      queue.read(matrix, row * sizeof values, std::as_writable_bytes(std::span(values)));
      totals[row] = sum_of(values);
    }
    queue.write(sums, 0, std::as_bytes(std::span(totals)));
  }

  std::size_t m_rows;
};

}  // namespace

PORTUNE_WORKLOAD(Normalize);
