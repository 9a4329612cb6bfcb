#pragma once

namespace portune::analysis {

/// Climbs by the signs of its gradients alone (Riedmiller and Braun), so it needs no scale for
/// them.
struct Climber {
  double value = 0;
  double stride = 0;
  double last_gradient = 0;

  void climb(double gradient) {
    const double agreement = gradient * last_gradient;
    stride *= agreement > 0 ? 1.2 : agreement < 0 ? 0.5 : 1;
    value += gradient > 0 ? stride : gradient < 0 ? -stride : 0;
    last_gradient = gradient;
  }
};

}  // namespace portune::analysis
