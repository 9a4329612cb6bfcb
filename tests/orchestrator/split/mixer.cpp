#include "mixer.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <numeric>
#include <portune/plugin.hpp>

#include "mixer.cl.hpp"

namespace portune::testing::mixer {
namespace {

enum Buffers : BufferId { weights, cells, next, trail, first, total, least, most, seed };

std::uint32_t mix_in(std::uint32_t hash, std::uint32_t value) {
  return (hash ^ value) * 0x9E3779B1U + (hash >> 15U);
}

Argument as_int(std::int64_t value) { return scalar(static_cast<std::int32_t>(value)); }

class Mixer final : public Workload {
 public:
  explicit Mixer(Setup& setup) {
    setup.language({Language::opencl, Language::cuda});
    const auto sizes =
        setup.sizes({{"rows", 40}, {"width", 3}, {"halo", 1}, {"steps", 4}, {"check", 1}}, {});
    m_rows = sizes[0];
    m_width = sizes[1];
    m_halo = sizes[2];
    m_steps = sizes[3];
    m_check.expected = sizes[4] == 1 ? Expected::reference : Expected::default_configuration;
  }

  [[nodiscard]] Declaration declare() const override {
    using enum Access;
    using enum Distribution;
    constexpr ElementType word = ElementType::uint32;
    const auto length = static_cast<std::size_t>(m_rows * m_width);
    return {
        .name = "mixer",
        .parameters = {{"fault", {0, 1, 2, 3, 4, 5, 6, 7, 8}, 0, Binding::launch}},
        .buffers = {{"weights", word, length, read_only, {}, partitioned, m_halo},
                    {"cells", word, length, read_write, m_check, partitioned, m_halo},
                    {"next", word, length, read_write, {Comparison::ignore}, partitioned, m_halo},
                    {"trail", word, length, read_write, m_check, partitioned},
                    {"first", word, length, write_only, m_check, partitioned},
                    {"total", word, 1, read_write, m_check, reduced_by_sum},
                    {"least", word, 1, read_write, m_check, reduced_by_min},
                    {"most", word, 1, read_write, m_check, reduced_by_max},
                    {"seed", word, 1, read_write, m_check}},
        .extent = m_rows};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    std::uint32_t hash = 1;
    for (const BufferId id : {weights, cells, trail, seed}) {
      std::ranges::generate(buffers[id].as<std::uint32_t>(),
                            [&] { return hash = mix_in(hash, 7); });
    }
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const auto words = [&](BufferId id) { return buffers[id].as<std::uint32_t>(); };
    const auto width = static_cast<std::size_t>(m_width);
    const std::size_t reach = width * static_cast<std::size_t>(m_halo);
    const std::size_t length = words(cells).size();
    for (std::int64_t step = 0; step < m_steps; ++step) {
      for (std::size_t i = 0; i < length; ++i) {
        std::uint32_t hash = words(seed)[0];
        for (std::size_t other = i < reach ? i % width : i - reach;
             other <= std::min(i + reach, length - 1); other += width) {
          hash = mix_in(hash, words(cells)[other] + words(weights)[other]);
        }
        words(next)[i] = hash;
        words(trail)[i] += hash;
      }
      std::ranges::copy(words(next), words(cells).begin());
      if (step == 0) {
        std::ranges::copy(words(next), words(first).begin());
      }
      words(total)[0] = std::accumulate(words(trail).begin(), words(trail).end(), 0U);
      words(least)[0] = std::ranges::min(words(trail));
      words(most)[0] = std::ranges::max(words(trail));
      for (const BufferId id : {total, least, most}) {
        words(seed)[0] = mix_in(words(seed)[0], words(id)[0]);
      }
    }
  }

  [[nodiscard]] std::vector<Program> programs(const Configuration& configuration) const override {
    return {{.source = configuration.integer("fault") == unbuildable ? "#error no such luck\n"
                                                                     : mixer_cl}};
  }

  [[nodiscard]] Plan plan(const Configuration& configuration) const override {
    const std::int64_t fault = configuration.integer("fault");
    return {.steps = m_steps + (fault == longer ? 1 : 0),
            .phases = {{.shares = {cells}, .divisible = true},
                       {.shares = {total, least, fault == oversharing ? seed + 1 : most}},
                       {}}};
  }

  void run(const Configuration& configuration, Position position, Queue& queue) const override {
    // Late, so that the others are waiting for this part by then.
    const std::int64_t fault = position.step == 1 ? configuration.integer("fault") : none;
    const Range part = queue.part();
    if (position.phase == 0) {
      queue.launch(
          {.kernel = "spread",
           .groups = {groups_for(part.size(), rows_per_group)},
           .group_size = {rows_per_group},
           .arguments = {buffer(weights), buffer(cells), buffer(next), buffer(trail), buffer(first),
                         buffer(seed), as_int(m_rows), as_int(m_width),
                         as_int(fault == wrong ? 0 : m_halo), as_int(queue.held(cells).begin),
                         as_int(queue.held(trail).begin), as_int(part.begin), as_int(part.end),
                         as_int(position.step), as_int(fault == stray ? 1 : 0),
                         scalar(fault == hang ? std::uint64_t{1} << 34U : 0)}});
      queue.swap(cells, next);
    } else if (position.phase == 1) {
      queue.launch({.kernel = "summarise",
                    .arguments = {buffer(trail), buffer(total), buffer(least), buffer(most),
                                  as_int(part.size() * m_width)}});
    } else {
      reseed(queue);
      if (fault == crash) {
        std::abort();
      }
      if (fault == killed) {
        std::raise(SIGKILL);
      }
    }
  }

 private:
  static void reseed(Queue& queue) {
    const auto read = [&](BufferId id) {
      std::array<std::uint32_t, 1> word{};
      queue.read(id, 0, std::as_writable_bytes(std::span(word)));
      return word[0];
    };
    std::array hash{read(seed)};
    for (const BufferId id : {total, least, most}) {
      hash[0] = mix_in(hash[0], read(id));
    }
    queue.write(seed, 0, std::as_bytes(std::span(hash)));
  }

  std::int64_t m_rows = 0;
  std::int64_t m_width = 0;
  std::int64_t m_halo = 0;
  std::int64_t m_steps = 0;
  Check m_check;
};

}  // namespace
}  // namespace portune::testing::mixer

PORTUNE_WORKLOAD(portune::testing::mixer::Mixer);
