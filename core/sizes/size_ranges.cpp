#include "core/sizes/size_ranges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "core/support/dice.hpp"
#include "core/support/text.hpp"

namespace portune {
namespace {

constexpr std::string_view range_mark = "..";
/// What stands between the values of a request.
constexpr std::string_view value_ends = "x,=";
/// Up to here a double holds every whole number.
constexpr std::int64_t largest_drawn = std::int64_t{1} << 53U;

/// The multiples of `step` from `first * step` to `last * step`.
struct SizeRange {
  std::int64_t first = 1;
  std::int64_t last = 1;
  std::int64_t step = 1;
};

SizeRange parse_size_range(std::string_view text) {
  const std::size_t mark = text.find(range_mark);
  const std::vector<std::string_view> rest = split(text.substr(mark + range_mark.size()), ':');
  const auto low = parse_number<std::int64_t>(text.substr(0, mark));
  const auto high = parse_number<std::int64_t>(rest.front());
  const auto step = rest.size() == 1 ? 1 : parse_number<std::int64_t>(rest.back());
  if (!low || !high || !step || rest.size() > 2 || *low < 1 || *step < 1 ||
      std::max({*low, *high, *step}) > largest_drawn) {
    throw InputError(fmt::format(
        "--size: '{}' is not a range such as 16..4096 or 16..4096:16, of numbers from 1 to 2^53",
        text));
  }
  const SizeRange range{(*low + *step - 1) / *step, *high / *step, *step};
  if (range.first > range.last) {
    throw InputError(fmt::format("--size: the range '{}' is empty", text));
  }
  return range;
}

/// Roberts' additive sequence, whose every beginning is spread evenly in any number of dimensions.
double spread_evenly(std::uint64_t seed, std::uint64_t draw, std::size_t axis, std::size_t axes) {
  constexpr int iterations = 40;
  double ratio = 2;
  for (int i = 0; i < iterations; ++i) {
    ratio = std::pow(1 + ratio, 1 / static_cast<double>(axes + 1));
  }
  const double stride = std::pow(ratio, -static_cast<double>(axis + 1));
  return std::fmod(random_unit(seed, axis) + static_cast<double>(draw) * stride, 1.0);
}

std::int64_t with_leading_bits(std::int64_t value, std::uint64_t bits) {
  const auto width = static_cast<std::uint64_t>(std::bit_width(static_cast<std::uint64_t>(value)));
  const std::int64_t unit = std::int64_t{1} << (width - std::min(width, bits));
  return (value + unit / 2) / unit * unit;
}

/// Nearly all numbers in a range are odd or barely even, while most real sizes are round.
class Rounder {
 public:
  explicit Rounder(std::uint64_t seed) : m_dice(seed) {
    constexpr double all_round = 0.4;
    constexpr double none_round = 0.25;
    const double kind = m_dice.unit();
    m_chance = kind < all_round ? 1 : (kind < all_round + none_round ? 0 : 0.5);
  }

  std::int64_t operator()(std::int64_t value) {
    constexpr std::uint64_t most_bits = 5;
    return m_dice.chance(m_chance) ? with_leading_bits(value, 1 + m_dice.below(most_bits)) : value;
  }

 private:
  Dice m_dice;
  double m_chance = 0;
};

std::int64_t value_in(const SizeRange& range, double share, Rounder& round) {
  const auto first = static_cast<double>(range.first);
  const auto end = static_cast<double>(range.last + 1);
  const auto exact = static_cast<std::int64_t>(first * std::pow(end / first, share));
  return std::clamp(round(exact), range.first, range.last) * range.step;
}

std::size_t count_ranges(std::span<const std::string> requests) {
  std::size_t count = 0;
  for (const std::string& request : requests) {
    for (std::size_t mark = request.find(range_mark); mark != std::string::npos;
         mark = request.find(range_mark, mark + range_mark.size())) {
      ++count;
    }
  }
  return count;
}

}  // namespace

bool has_size_range(std::string_view request) {
  return request.find(range_mark) != std::string_view::npos;
}

std::vector<std::string> draw_sizes(std::span<const std::string> requests, std::uint64_t seed,
                                    std::uint64_t draw) {
  const std::size_t axes = count_ranges(requests);
  Rounder round(random_bits(seed, draw));
  std::size_t axis = 0;
  std::vector<std::string> drawn(requests.begin(), requests.end());
  for (std::string& request : drawn) {
    while (has_size_range(request)) {
      const std::size_t mark = request.find(range_mark);
      // Past the beginning, npos + 1 is 0.
      const std::size_t begin = request.find_last_of(value_ends, mark) + 1;
      const std::size_t length =
          std::min(request.find_first_of(value_ends, mark), request.size()) - begin;
      const SizeRange range = parse_size_range(std::string_view(request).substr(begin, length));
      const double share = spread_evenly(seed, draw, axis++, axes);
      request.replace(begin, length, std::to_string(value_in(range, share, round)));
    }
  }
  return drawn;
}

}  // namespace portune
