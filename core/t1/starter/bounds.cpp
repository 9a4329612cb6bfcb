#include "core/t1/starter/bounds.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <map>
#include <optional>
#include <utility>

namespace portune::t1::starter {
namespace {

using signature::Token;
using signature::TokenSpan;

constexpr std::string_view comparisons = "< <= > >=";
constexpr std::string_view ends_of_operand = "< <= > >= == != && || ; , ? : =";

bool has_any(TokenSpan tokens, std::string_view words) {
  return std::ranges::any_of(tokens,
                             [&](const Token& token) { return is_one_of(token.text, words); });
}

class BoundsReader {
 public:
  BoundsReader(const KernelText& text, const Words& counts)
      : m_code(with_short_ids(text.own)), m_counts(counts) {}

  Bounds read(std::size_t dimensions) && {
    for (std::ptrdiff_t i = 0; i < std::ssize(m_code); ++i) {
      if (at(i + 1) == "=" && at(i - 1) != ".") {
        read_assignment(i);
      } else if (is_one_of(at(i), "( && || ; = ? :")) {
        read_comparison(i + 1);
      } else if (at(i) == "[") {
        int& stride = m_buffer_strides[std::string(at(i - 1))];
        stride = std::max(stride, stride_in(expression_at(m_code, i + 1)));
      } else if (at(i) == "*") {
        read_product(i);
      } else if (at(i).starts_with("@global")) {
        m_axes.at(axis_of(i).value()).has_item_for_each = true;
      }
    }
    Bounds bounds{.of_loops = m_looped, .strides = m_buffer_strides};
    for (const Evidence& axis : std::span(m_axes).first(dimensions)) {
      bounds.axes.push_back({.counts = axis.compared.empty() ? axis.row : axis.compared,
                             .is_checked = axis.is_checked,
                             .has_group_for_each = axis.starts_rows && !axis.has_item_for_each});
    }
    if (has_any(m_code, "barrier work_group_barrier __syncthreads")) {
      std::ranges::set_difference(
          m_looped, m_tested, std::inserter(bounds.of_whole_tiles, bounds.of_whole_tiles.end()));
    }
    return bounds;
  }

 private:
  /// A bit for each axis.
  using Axes = unsigned;

  struct Evidence {
    /// What a position along it is compared with.
    std::vector<std::string> compared;
    /// The `width` of `y * width + x`.
    std::vector<std::string> row;
    bool is_checked = false;
    /// Whether its group's id is multiplied by a count alone.
    bool starts_rows = false;
    bool has_item_for_each = false;
  };

  struct Branch {
    bool stores = false;
    bool returns = false;
    std::ptrdiff_t end = 0;
  };

  [[nodiscard]] std::string_view at(std::ptrdiff_t i) const { return token_at(m_code, i); }

  [[nodiscard]] Axes axes_in(TokenSpan tokens) const {
    Axes axes = 0;
    for (const Token& token : tokens) {
      if (token.text.starts_with("@global") || token.text.starts_with("@group")) {
        axes |= 1U << static_cast<unsigned>(token.text.back() - '0');
      } else if (const auto known = m_positions.find(token.text); known != m_positions.end()) {
        axes |= known->second;
      }
    }
    return axes;
  }

  [[nodiscard]] std::optional<std::size_t> axis_of(TokenSpan tokens) const {
    const Axes axes = axes_in(tokens);
    return std::has_single_bit(axes) ? std::optional<std::size_t>(std::countr_zero(axes))
                                     : std::nullopt;
  }

  [[nodiscard]] std::optional<std::size_t> axis_of(std::ptrdiff_t i) const {
    return axis_of(std::array{Token{std::string(at(i))}});
  }

  /// What is loaded or divided is no longer a position.
  void read_assignment(std::ptrdiff_t target) {
    const std::string name(at(target));
    const TokenSpan value = expression_at(m_code, target + 2, "; ,");
    if (is_identifier(name)) {
      m_strides[name] = stride_in(value);
      m_positions[name] = has_any(value, "[ / % >> &") ? 0 : axes_in(value);
      if (value.size() == 1 && value.front().text.starts_with("@group")) {
        m_group_ids.insert(name);
      } else if (value.size() == 3 && has_any(value, "+ -")) {
        m_shifted.insert(name);
      }
    }
  }

  void read_comparison(std::ptrdiff_t first) {
    TokenSpan position = expression_at(m_code, first, ends_of_operand);
    const std::ptrdiff_t sign = first + std::ssize(position);
    if (!is_one_of(at(sign), comparisons)) {
      return;
    }
    TokenSpan limit = expression_at(m_code, sign + 1, ends_of_operand);
    if (counts_in(limit).empty()) {
      std::swap(position, limit);
    }
    const std::vector<std::string> counts = counts_in(limit);
    if (const std::optional<std::size_t> axis = axis_of(position); axis && !counts.empty()) {
      Evidence& evidence = m_axes.at(*axis);
      if (evidence.compared.empty()) {
        evidence.compared = counts;
      }
      // With an offset, it may only ask whether there is a neighbour.
      const bool is_exact =
          !has_any(position, "+ -") && !has_any(limit, "+ -") && !m_shifted.contains(at(first));
      evidence.is_checked |= evidence.compared == counts && (is_exact || guards_a_store(sign));
    } else if (axes_in(position) == 0) {
      (at(first - 1) == ";" ? m_looped : m_tested).insert(counts.begin(), counts.end());
    }
  }

  /// Empty unless `limit` is about as large as their product.
  [[nodiscard]] std::vector<std::string> counts_in(TokenSpan limit) const {
    std::vector<std::string> counts;
    for (const Token& token : limit) {
      if (m_counts.contains(token.text)) {
        counts.push_back(token.text);
      }
    }
    const bool is_product = std::ranges::count(limit, "*", &Token::text) + 1 == std::ssize(counts);
    return is_product && axes_in(limit) == 0 ? counts : std::vector<std::string>();
  }

  /// The statement or the block that comes next from `i` on.
  [[nodiscard]] Branch branch_from(std::ptrdiff_t i) const {
    Branch branch;
    for (int depth = 0; i < std::ssize(m_code); ++i) {
      branch.returns |= at(i) == "return";
      branch.stores |= at(i) == "]" && (at(i + 1) == "=" || at(i + 2) == "=");
      depth += at(i) == "{" ? 1 : at(i) == "}" ? -1 : 0;
      if (depth <= 0 && is_one_of(at(i), "; }")) {
        break;
      }
    }
    branch.end = i + 1;
    return branch;
  }

  /// Whether work-items store on one side of the comparison only.
  [[nodiscard]] bool guards_a_store(std::ptrdiff_t comparison) const {
    const Branch taken = branch_from(comparison);
    const bool other_stores =
        taken.returns || (at(taken.end) == "else" && branch_from(taken.end).stores);
    return taken.stores != other_stores;
  }

  /// The largest number that multiplies a work-item's position, as in `3 * (y * width + x)`.
  [[nodiscard]] int stride_in(TokenSpan tokens) const {
    int stride = 1;
    for (std::ptrdiff_t i = 0; i < std::ssize(tokens); ++i) {
      const std::string_view word = token_at(tokens, i);
      if (const auto known = m_strides.find(word); known != m_strides.end()) {
        stride = std::max(stride, known->second);
      }
      for (const std::ptrdiff_t step : {-1, 1}) {
        const std::string other(token_at(tokens, i + 2 * step));
        const bool is_position = is_one_of(other, "( )") || axes_in(std::array{Token{other}}) != 0;
        if (token_at(tokens, i + step) == "*" && is_position && !is_group_id(other)) {
          stride = std::max(stride, parse_number<int>(word).value_or(1));
        }
      }
    }
    // A large factor in what is then cut down is a hash function's.
    constexpr int widest_vector = 16;
    const bool is_hashed = stride > widest_vector && has_any(tokens, "% & >>");
    return axes_in(tokens) == 0 || is_hashed ? 1 : stride;
  }

  [[nodiscard]] bool is_group_id(std::string_view word) const {
    return word.starts_with("@group") || m_group_ids.contains(word);
  }

  void read_product(std::ptrdiff_t star) {
    const bool is_pair = at(star - 2) != "*" && at(star + 2) != "*";
    for (const auto& [one, other] : {std::pair(star - 1, star + 1), {star + 1, star - 1}}) {
      const bool is_row = is_pair && m_counts.contains(at(other));
      if (const std::optional<std::size_t> axis = axis_of(one); axis && is_group_id(at(one))) {
        (is_row ? m_axes.at(*axis).starts_rows : m_axes.at(*axis).has_item_for_each) = true;
      }
      const std::ptrdiff_t step = at(star + 2) == "+" ? 1 : -1;
      const std::optional<std::size_t> column = axis_of(star + 3 * step);
      if (is_row && column && at(star + 2 * step) == "+" && at(star + 4 * step) != "*" &&
          m_axes.at(*column).row.empty()) {
        m_axes.at(*column).row = {std::string(at(other))};
      }
    }
  }

  signature::Tokens m_code;
  const Words& m_counts;
  /// The axes that each variable's latest value depends on.
  std::map<std::string, Axes> m_positions;
  /// Likewise their `stride_in`.
  std::map<std::string, int, std::less<>> m_strides;
  std::map<std::string, int> m_buffer_strides;
  Words m_group_ids;
  /// Variables that are another plus an offset.
  Words m_shifted;
  std::array<Evidence, 3> m_axes;
  Words m_looped;
  Words m_tested;
};

/// Under an `#if`, a width is some configurations' own affair, and so is what it leaves over.
int granule_of(const KernelText& text, const Indexing& indexing) {
  int granule = 1;
  const auto widen = [&](std::string_view width) {
    const auto constant = text.constants.find(width);
    granule =
        std::max(granule, constant != text.constants.end() ? constant->second
                                                           : parse_number<int>(width).value_or(1));
  };
  for (const AxisUse& axis : indexing.axes) {
    if (!axis.is_per_group) {
      std::ranges::for_each(axis.factors, widen);
    }
  }
  for (std::ptrdiff_t i = 0; i < std::ssize(text.own); ++i) {
    const std::string_view word = token_at(text.own, i);
    const bool is_cast =
        token_at(text.own, i + 1) == "*" && is_one_of(token_at(text.own, i + 2), ") >");
    if (is_cast || word.starts_with("vload") || word.starts_with("vstore")) {
      widen(word.substr(word.find_last_not_of("0123456789") + 1));
    }
  }
  return text.conditions.empty() ? granule : 1;
}

}  // namespace

Bounds bounds_of(const KernelText& text, const Indexing& indexing, const Words& counts) {
  Bounds bounds = BoundsReader(text, counts).read(indexing.axes.size());
  bounds.granule = granule_of(text, indexing);
  // The launch is divided by those, so they ask for no more room.
  std::erase_if(bounds.strides, [&](const auto& entry) {
    return entry.second == 1 || std::ranges::any_of(indexing.axes, [&](const AxisUse& axis) {
             return std::ranges::count(axis.factors, std::to_string(entry.second)) > 0;
           });
  });
  return bounds;
}

}  // namespace portune::t1::starter
