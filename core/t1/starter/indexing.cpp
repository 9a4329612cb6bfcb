#include "core/t1/starter/indexing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "core/support/text.hpp"

namespace portune::t1::starter {
namespace {

using signature::Tokens;

constexpr std::size_t most_axes = 3;

struct IdSpelling {
  std::string_view opencl;
  std::string_view cuda;
  std::string_view token;
};

constexpr std::array<IdSpelling, 4> id_spellings = {{{"get_global_id", "", "@global"},
                                                     {"get_group_id", "blockIdx", "@group"},
                                                     {"get_local_id", "threadIdx", "@local"},
                                                     {"get_local_size", "blockDim", "@side"}}};

class IndexReader {
 public:
  IndexReader(const KernelText& text, std::span<const UsedMacro> macros)
      : m_code(with_short_ids(text.own)), m_macros(macros) {}

  Indexing read() && {
    for (std::ptrdiff_t i = 0; i < std::ssize(m_code); ++i) {
      if (at(i - 1) == "*" || at(i + 1) == "*") {
        m_indexing.factors.emplace(at(i));
      }
      if (at(i + 1) == "[" && at(i + 2) == "@group0" && at(i + 3) == "]" && at(i + 4) == "=") {
        m_indexing.group_results.emplace(at(i));
      }
      m_indexing.has_dynamic_shared_memory |= at(i) == "extern" && at(i + 1) == "__shared__";
      if (at(i).starts_with('@')) {
        read_id(i);
      }
    }
    const auto required =
        std::ranges::find(m_code, "reqd_work_group_size", &signature::Token::text) - m_code.begin();
    const bool is_plain =
        at(required + 3) == "," && at(required + 5) == "," && at(required + 7) == ")";
    for (std::size_t axis = 0; axis < m_dimensions; ++axis) {
      AxisUse& use = m_indexing.axes.emplace_back(m_uses.at(axis).value_or(AxisUse{}));
      use.required_side = is_plain ? at(required + 2 + 2 * static_cast<std::ptrdiff_t>(axis)) : "";
    }
    return std::move(m_indexing);
  }

 private:
  [[nodiscard]] std::string_view at(std::ptrdiff_t i) const { return token_at(m_code, i); }

  [[nodiscard]] bool is_constant(std::string_view word) const {
    const auto macro = std::ranges::find(m_macros, word, &UsedMacro::name);
    return macro == m_macros.end() ? parse_number<int>(word).has_value()
                                   : !macro->is_type && !macro->is_problem_size();
  }

  /// The first id that tells decides for its axis.
  void read_id(std::ptrdiff_t i) {
    const auto axis = parse_number<std::size_t>(at(i).substr(at(i).size() - 1));
    if (!axis || at(i).starts_with("@side")) {
      return;
    }
    m_dimensions = std::max(m_dimensions, *axis + 1);
    if (std::optional<AxisUse>& use = m_uses.at(*axis); !use && !at(i).starts_with("@local")) {
      use = product_around(i);
    }
  }

  [[nodiscard]] std::optional<AxisUse> product_around(std::ptrdiff_t id) const {
    std::ptrdiff_t first = id;
    while (at(first - 1) == "*") {
      first -= 2;
    }
    AxisUse use{.is_per_group = at(id).starts_with("@group")};
    std::ptrdiff_t i = first;
    for (;; i += 2) {
      i += at(i) == "(" ? 1 : 0;
      if (at(i).starts_with("@side")) {
        use.is_per_group = false;
      } else if (is_constant(at(i))) {
        use.factors.emplace_back(at(i));
      } else if (i != id) {
        return std::nullopt;
      }
      if (at(i + 1) != "*") {
        break;
      }
    }
    // In `out[get_global_id(0) * 3 + 1]` the factor is the length of a row.
    if (at(id).starts_with("@global") && !is_one_of(at(i + 1), "; ,")) {
      use.factors.clear();
    }
    return use.is_per_group && use.factors.empty() ? std::nullopt : std::optional(use);
  }

  Tokens m_code;
  std::span<const UsedMacro> m_macros;
  std::array<std::optional<AxisUse>, most_axes> m_uses;
  std::size_t m_dimensions = 1;
  Indexing m_indexing;
};

}  // namespace

Tokens with_short_ids(const Tokens& code) {
  Tokens shortened;
  for (std::ptrdiff_t i = 0; i < std::ssize(code); ++i) {
    std::string& text = shortened.emplace_back(code[static_cast<std::size_t>(i)]).text;
    for (const auto& [opencl, cuda, token] : id_spellings) {
      const bool is_call = text == opencl;
      const std::size_t axis =
          std::string_view(is_call ? "012" : "xyz").find(token_at(code, i + 2));
      if ((is_call || text == cuda) && axis < most_axes) {
        text = fmt::format("{}{}", token, axis);
        i += is_call ? 3 : 2;
      }
    }
  }
  return shortened;
}

Indexing indexing_of(const KernelText& text, std::span<const UsedMacro> macros) {
  return IndexReader(text, macros).read();
}

}  // namespace portune::t1::starter
