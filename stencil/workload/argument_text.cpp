#include "stencil/workload/argument_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <vector>

#include "core/error.hpp"
#include "core/support/text.hpp"
#include "core/workload/element.hpp"

namespace portune::stencil {
namespace {

std::vector<std::string_view> listed_words(std::string_view text) {
  constexpr std::string_view separators = " \t\r\n[]{}";
  std::vector<std::string_view> words;
  for (std::string_view item : split(text, ',')) {
    const std::size_t before = words.size();
    for (std::size_t start = item.find_first_not_of(separators); start != std::string_view::npos;
         start = item.find_first_not_of(separators)) {
      item.remove_prefix(start);
      item.remove_prefix(words.emplace_back(item.substr(0, item.find_first_of(separators))).size());
    }
    if (words.size() == before) {
      throw InputError("a value is missing");
    }
  }
  return words;
}

std::string_view without_plus(std::string_view word) {
  return word.substr(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
}

template <class T>
T integer_in(std::string_view word) {
  if (word == "true" || word == "false") {
    return word == "true" ? 1 : 0;
  }
  const bool is_hexadecimal = word.starts_with("0x") && !word.starts_with("0x-");
  const std::string_view digits = is_hexadecimal ? word.substr(2) : without_plus(word);
  T value{};
  const auto [end, error] =
      std::from_chars(digits.begin(), digits.end(), value, is_hexadecimal ? 16 : 10);
  if (error != std::errc() || end != digits.end()) {
    throw InputError(fmt::format("'{}' is not a whole number from {} to {}", word,
                                 +std::numeric_limits<T>::lowest(),
                                 +std::numeric_limits<T>::max()));
  }
  return value;
}

template <class T>
T real_in(std::string_view word, ElementType type) {
  const bool has_suffix = word.ends_with('f') && !word.ends_with("inf");
  const std::optional<T> value =
      parse_number<T>(without_plus(word.substr(0, word.size() - (has_suffix ? 1 : 0))));
  if (!value) {
    throw InputError(fmt::format("'{}' is not a number that a {} can hold", word, spelling(type)));
  }
  return *value;
}

}  // namespace

Array parse_array(std::string_view text, ElementType type) {
  const std::vector<std::string_view> words = listed_words(text);
  Array array = zeroed_array(type, {std::ssize(words)});
  with_element_type(type, [&]<class T>(T) {
    std::ranges::transform(words, array.elements<T>().begin(), [&](std::string_view word) {
      if constexpr (std::is_integral_v<T>) {
        return integer_in<T>(word);
      } else {
        using Parsed = std::conditional_t<std::is_same_v<T, double>, double, float>;
        return static_cast<T>(real_in<Parsed>(word, type));
      }
    });
  });
  return array;
}

Number parse_scalar(std::string_view text, ElementType type) {
  const Array array = parse_array(text, type);
  if (array.length() != 1) {
    throw InputError(fmt::format("'{}' is {} values, and it takes one", text, array.length()));
  }
  return with_element_type(type, [&]<class T>(T) -> Number {
    using Wide = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;
    return static_cast<Wide>(array.elements<T>().front());
  });
}

std::string scalar_text(const Number& value, ElementType type) {
  if (const double* real = std::get_if<double>(&value)) {
    return type == ElementType::float32 ? fmt::format("{}", static_cast<float>(*real))
                                        : fmt::format("{}", *real);
  }
  const std::int64_t bits = std::get<std::int64_t>(value);
  return type == ElementType::uint64 ? std::to_string(static_cast<std::uint64_t>(bits))
                                     : std::to_string(bits);
}

}  // namespace portune::stencil
