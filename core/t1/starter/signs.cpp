#include "core/t1/starter/signs.hpp"

#include <map>
#include <utility>
#include <vector>

namespace portune::t1::starter {
namespace {

using signature::TokenSpan;

/// Parts of functions' names. An atomic sum has no fixed order, which shows if its terms cancel.
constexpr std::string_view delicate_functions =
    "sqrt log pow rootn gamma acosh div recip rcp atom as_int as_uint";
constexpr std::string_view sign_hiding_functions = "abs fabs fabsf exp expf native_exp __expf";

/// Those whose signs matter to the expression's.
Words signed_names_in(TokenSpan expression) {
  Words names;
  for (std::ptrdiff_t i = 0; i < std::ssize(expression); ++i) {
    const std::string_view word = token_at(expression, i);
    if (is_one_of(word, sign_hiding_functions) && token_at(expression, i + 1) == "(") {
      i += 2 + std::ssize(expression_at(expression, i + 2));
    } else if (token_at(expression, i + 1) == "*" && token_at(expression, i + 2) == word &&
               !is_one_of(token_at(expression, i + 3), "[ . (")) {
      i += 2;
    } else if (is_identifier(word)) {
      names.emplace(word);
    }
  }
  return names;
}

/// Follows values backwards by name, whatever the order and the scopes of the statements.
class SignReader {
 public:
  SignReader(const KernelText& text, const Words& buffers, Words delicate)
      : m_code(text.own), m_buffers(buffers), m_delicate(std::move(delicate)) {
    for (const auto& [name, macro] : text.macros) {
      m_sources[name] = macro.body;
      define(name, macro.parameters);
    }
  }

  Words read() && {
    for (std::ptrdiff_t i = 0; i < std::ssize(m_code); ++i) {
      if (at(i) == "[") {
        m_delicate.merge(names_at(i + 1));
      } else if (is_one_of(at(i), "/ % << >>")) {
        m_delicate.merge(at(i + 1) == "=" ? names_at(i + 2, "; ,")
                                          : names_at(i + 1, "; , + - * /"));
      } else if (m_buffers.contains(at(i)) && at(i + 1) == "+") {
        m_delicate.merge(names_at(i + 2, "; ,"));
      } else if (is_identifier(at(i)) && at(i + 1) == "(") {
        read_call(i);
      } else if (is_identifier(at(i))) {
        read_assignment(i);
      }
    }
    for (std::vector<std::string> open(m_delicate.begin(), m_delicate.end()); !open.empty();) {
      const Words& sources = m_sources[open.back()];
      open.pop_back();
      for (const std::string& source : sources) {
        if (m_delicate.insert(source).second) {
          open.push_back(source);
        }
      }
    }
    return std::move(m_delicate);
  }

 private:
  [[nodiscard]] std::string_view at(std::ptrdiff_t i) const { return token_at(m_code, i); }

  [[nodiscard]] Words names_at(std::ptrdiff_t i, std::string_view ends = "") const {
    return signed_names_in(expression_at(m_code, i, ends));
  }

  /// Stands for all that the function is called with.
  static std::string arguments_of(std::string_view function) { return std::string(function) + '('; }

  void define(std::string_view function, const Words& parameters) {
    for (const std::string& parameter : parameters) {
      m_sources[parameter].insert(arguments_of(function));
    }
  }

  void read_call(std::ptrdiff_t i) {
    const std::string name(at(i));
    const TokenSpan inside = expression_at(m_code, i + 2);
    if (is_one_of(name, "for while")) {
      m_delicate.merge(signed_names_in(inside));
    } else if (at(i + 3 + std::ssize(inside)) == "{") {
      define(name, signed_names_in(inside));
    } else {
      (mentions(name, delicate_functions) ? m_delicate : m_sources[arguments_of(name)])
          .merge(signed_names_in(inside));
    }
  }

  void read_assignment(std::ptrdiff_t target) {
    std::ptrdiff_t i = target + 1;
    while (is_one_of(at(i), "[ .")) {
      i += 2 + (at(i) == "[" ? std::ssize(expression_at(m_code, i + 1)) : 0);
    }
    i += is_one_of(at(i), "+ - * / | & ^") ? 1 : 0;
    if (at(i) == "=") {
      m_sources[std::string(at(target))].merge(names_at(i + 1, "; ,"));
    }
  }

  TokenSpan m_code;
  const Words& m_buffers;
  Words m_delicate;
  /// For each name, those that its value may come from.
  std::map<std::string, Words> m_sources;
};

}  // namespace

Words needing_no_sign(const KernelText& text, const Words& buffers, Words unsigned_buffers) {
  return SignReader(text, buffers, std::move(unsigned_buffers)).read();
}

}  // namespace portune::t1::starter
