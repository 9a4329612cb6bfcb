#include "portune/plugin.hpp"

#include "stencil/workload/workload.hpp"

PORTUNE_WORKLOAD(portune::stencil::StencilWorkload);
