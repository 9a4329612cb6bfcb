portune_library(devices
  backends.cpp
  build_log.cpp
  cores.cpp
  icd_list.cpp
  instruments/energy_meter.cpp
  instruments/instrument.cpp
  instruments/sources.cpp
  instruments/sustain.cpp
  launcher.cpp
  nvml.cpp
  probe/cache.cpp
  probe/kernels.cpp
  probe/probe.cpp
  probe/rig.cpp
  probe/trials.cpp
  program_devices.cpp
  threads.cpp
  topology.cpp
)
# Devices are listed in this order.
portune_registry(portune_devices KIND backend
  HEADER devices/backends.hpp TYPE Backend TABLE all_backends NAMES
  opencl
  cuda
)
# They watch in this order, and a device's meter is the first that suits it.
portune_registry(portune_devices FOLDER instruments KIND source
  HEADER devices/instruments/sources.hpp TYPE Source TABLE all_sources NAMES
  nvml_energy
  powercap
  gpm
  perf
  cupti
)
target_link_libraries(portune_devices
  PUBLIC portune_core
  PRIVATE Boost::headers OpenCL::OpenCL PkgConfig::hwloc ${CMAKE_DL_LIBS})
