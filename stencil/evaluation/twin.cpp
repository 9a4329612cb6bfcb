#include "stencil/evaluation/twin.hpp"

#include <algorithm>

#include "portune/random.hpp"
#include "stencil/evaluation/distance.hpp"
#include "stencil/evaluation/lanes.hpp"
#include "stencil/evaluation/parallel.hpp"
#include "stencil/evaluation/step.hpp"

namespace portune::stencil::host {
namespace {

/// The twin is one trial, and a device may have had worse luck.
constexpr float drift_safety = 2;

template <class T>
std::span<T> pixels_in(const Evaluation& evaluation, std::size_t argument) {
  return HostBuffer(std::get<std::span<std::byte>>(evaluation.arguments[argument])).as<T>();
}

/// Always upwards, as a device with a bias would be, and reals unevenly, as noise would.
template <class T>
T pushed(T value, float margin, bool far) {
  if constexpr (std::floating_point<T>) {
    return value + static_cast<T>(margin * (far ? 1.5F : 0.5F));
  } else {
    const auto most = static_cast<long double>(std::numeric_limits<T>::max());
    const auto least = static_cast<long double>(std::numeric_limits<T>::min());
    const auto from = static_cast<long double>(value);
    return static_cast<T>(from + margin <= most ? from + margin : std::max(from - margin, least));
  }
}

template <class T>
void disturb_pixels(std::span<T> pixels, const Margins& margins, std::uint64_t seed) {
  constexpr std::size_t stretch = 1 << 16;
  in_parallel(pixels.size(), stretch, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (margins[i] == any_margin) {
        // It could be anything, which another pixel stands in for.
        pixels[i] = pixels[begin + random_bits(seed, i) % (end - begin)];
      } else if (margins[i] > 0) {
        pixels[i] = pushed(pixels[i], margins[i], (random_bits(seed, i) & 1U) != 0);
      }
    }
  });
}

}  // namespace

Twin::Twin(const Stencil& stencil, Evaluation original, const std::vector<Margins>& margins)
    : m_stencil(stencil), m_evaluation(std::move(original)), m_copies(margins.size()) {
  for (std::size_t i = 0; i < margins.size(); ++i) {
    if (!margins[i].empty()) {
      const std::span<std::byte> bytes = pixels_in<std::byte>(m_evaluation, i);
      m_copies[i].assign(bytes.begin(), bytes.end());
      m_evaluation.arguments[i] = std::span(m_copies[i]);
    }
  }
}

void Twin::disturb(const std::vector<Margins>& margins) {
  for (std::size_t i = 0; i < margins.size(); ++i) {
    if (const StencilArgument& argument = m_stencil.arguments[i]; argument.written) {
      with_type(m_stencil.variable(argument).type, [&]<class T>(T) {
        disturb_pixels(pixels_in<T>(m_evaluation, i), margins[i], ++m_disturbances);
      });
    }
  }
}

void Twin::advance() {
  for (const auto& [first, second] : m_evaluation.swaps) {
    std::swap(m_evaluation.arguments[first], m_evaluation.arguments[second]);
  }
  step_plainly(m_stencil, m_evaluation);
}

void Twin::widen(const Evaluation& original, std::vector<Margins>& margins) const {
  for (std::size_t i = 0; i < margins.size(); ++i) {
    if (margins[i].empty()) {
      continue;
    }
    float drift = 0;
    with_type(m_stencil.variable(m_stencil.arguments[i]).type, [&]<class T>(T) {
      const std::span<T> own = pixels_in<T>(m_evaluation, i);
      const std::span<T> expected = pixels_in<T>(original, i);
      for (std::size_t pixel = 0; pixel < own.size(); ++pixel) {
        drift = std::max(drift, distance_between(own[pixel], expected[pixel]));
      }
    });
    for (float& margin : margins[i]) {
      margin += drift_safety * drift;
    }
  }
}

}  // namespace portune::stencil::host
