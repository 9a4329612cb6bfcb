#include "devices/cores.hpp"

#include <algorithm>
#include <iterator>

namespace portune::devices {

Cores intersection(const Cores& first, const Cores& second) {
  Cores result;
  std::ranges::set_intersection(first, second, std::back_inserter(result));
  return result;
}

Cores set_union(const Cores& first, const Cores& second) {
  Cores result;
  std::ranges::set_union(first, second, std::back_inserter(result));
  return result;
}

std::string to_text(const Cores& cores) {
  std::string text;
  for (std::size_t first = 0; first < cores.size();) {
    std::size_t last = first;
    while (last + 1 < cores.size() && cores[last + 1] == cores[last] + 1) {
      ++last;
    }
    text += (first == 0 ? "" : ",") + std::to_string(cores[first]);
    if (last > first) {
      text += "-" + std::to_string(cores[last]);
    }
    first = last + 1;
  }
  return text;
}

}  // namespace portune::devices
