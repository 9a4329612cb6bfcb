// An OpenCL driver for tests. It passes PoCL's devices off as three graphics cards, and records
// what is built and launched. The environment steers it:
//
//   MOCK_PLATFORMS  One word for each platform, saying how it tells cards apart: uuid, bus, nvidia,
//                   amd or none. Or just "cpu", for PoCL's own platform and device.
//   MOCK_LOG        The file that gets a line for each event.
//   CUDA_VISIBLE_DEVICES, or on an amd platform ROCR_VISIBLE_DEVICES, hides and renumbers cards.
//
// Only a program with a kernel named `run` is recorded, and a `#define MOCK_BUILD` or `MOCK_LAUNCH`
// line in it asks for a Quirk.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <span>
#include <thread>

#include "core/support/environment.hpp"
#include "core/support/shared_library.hpp"
#include "core/support/text.hpp"
#include "tests/devices/mock_icd.hpp"

namespace portune::testing {
namespace {

using std::chrono::milliseconds;

constexpr unsigned card_count = 3;

// The headers lack these.
constexpr cl_device_info nvidia_major = 0x4000;
constexpr cl_device_info nvidia_minor = 0x4001;
constexpr cl_device_info nvidia_bus = 0x4008;
constexpr cl_device_info nvidia_slot = 0x4009;
constexpr cl_device_info nvidia_domain = 0x400A;

struct Platform {
  /// The loader expects this at the start of every handle.
  const cl_icd_dispatch* dispatch = nullptr;
  std::string scheme;
  std::vector<cl_device_id> devices;
};

struct Card {
  unsigned number = 0;
  const Platform* platform = nullptr;

  [[nodiscard]] cl_uint bus() const { return 0x10 + number; }
};

struct Driver {
  cl_icd_dispatch pocl{};
  cl_icd_dispatch for_platforms{};
  std::deque<Platform> platforms;
  std::vector<cl_platform_id> handles;
  std::map<cl_device_id, Card> cards;
  std::map<cl_program, std::string> sources;
};

Driver& driver() {
  static Driver instance;
  return instance;
}

void record(const std::string& event) {
  std::ofstream(environment_variable("MOCK_LOG").value_or("/dev/null"), std::ios::app)
      << event + "\n";
}

/// Where a clGet...Info call wants its answer.
struct Query {
  std::size_t room = 0;
  void* destination = nullptr;
  std::size_t* size = nullptr;

  [[nodiscard]] cl_int bytes(const void* source, std::size_t count) const {
    if (destination != nullptr) {
      std::memcpy(destination, source, std::min(count, room));
    }
    if (size != nullptr) {
      *size = count;
    }
    return CL_SUCCESS;
  }
  [[nodiscard]] cl_int value(const auto& item) const { return bytes(&item, sizeof item); }
  [[nodiscard]] cl_int text(const std::string& words) const {
    return bytes(words.c_str(), words.size() + 1);
  }
};

template <class Handle>
cl_int list(const std::vector<Handle>& handles, cl_uint room, Handle* destination, cl_uint* count) {
  std::copy_n(handles.begin(), std::min<std::size_t>(room, handles.size()), destination);
  if (count != nullptr) {
    *count = static_cast<cl_uint>(handles.size());
  }
  return handles.empty() ? CL_DEVICE_NOT_FOUND : CL_SUCCESS;
}

cl_int get_platform_info(cl_platform_id handle, cl_platform_info name, std::size_t room,
                         void* destination, std::size_t* size) {
  if (driver().platforms.empty()) {
    return driver().pocl.clGetPlatformInfo(handle, name, room, destination, size);
  }
  const Query query{room, destination, size};
  switch (name) {
    case CL_PLATFORM_EXTENSIONS:
      return query.text("cl_khr_icd");
    case CL_PLATFORM_VERSION:
      return query.text("OpenCL 1.2 mock");
    default:
      return query.text("Mock " + reinterpret_cast<Platform*>(handle)->scheme);
  }
}

cl_int get_device_ids(cl_platform_id handle, cl_device_type /*type*/, cl_uint room,
                      cl_device_id* destination, cl_uint* count) {
  return list(reinterpret_cast<Platform*>(handle)->devices, room, destination, count);
}

std::string extension_for(const std::string& scheme) {
  return std::map<std::string, std::string>{{"uuid", "cl_khr_device_uuid cl_khr_pci_bus_info"},
                                            {"bus", "cl_khr_pci_bus_info"},
                                            {"nvidia", "cl_nv_device_attribute_query"},
                                            {"amd", "cl_amd_device_attribute_query"}}[scheme];
}

cl_int get_device_info(cl_device_id device, cl_device_info name, std::size_t room,
                       void* destination, std::size_t* size) {
  const auto found = driver().cards.find(device);
  const Card card = found != driver().cards.end() ? found->second : Card{};
  const Query query{room, destination, size};
  switch (card.platform != nullptr ? name : 0) {
    case CL_DEVICE_TYPE:
      return query.value(cl_device_type{CL_DEVICE_TYPE_GPU});
    case CL_DEVICE_NAME:
    case CL_DEVICE_BOARD_NAME_AMD:
      return query.text(card.number == 2 ? "Mock Large" : "Mock Small");
    case CL_DEVICE_VENDOR_ID:
      return query.value(card.platform->scheme == "amd" ? 0x1002U : 0x10DEU);
    case CL_DEVICE_EXTENSIONS:
      return query.text(extension_for(card.platform->scheme));
    case CL_DEVICE_UUID_KHR:
      return query.value(std::array<cl_uint, 4>{0xC0 + card.number});
    case CL_DEVICE_PCI_BUS_INFO_KHR:
      return query.value(cl_device_pci_bus_info_khr{.pci_bus = card.bus()});
    case nvidia_bus:
      return query.value(card.bus());
    case nvidia_major:
      return query.value(cl_uint{9});
    case nvidia_minor:
    case nvidia_slot:
    case nvidia_domain:
      return query.value(cl_uint{0});
    case CL_DEVICE_TOPOLOGY_AMD: {
      std::array<cl_uchar, 24> topology{};
      topology[21] = static_cast<cl_uchar>(card.bus());
      return query.value(topology);
    }
    default:
      return driver().pocl.clGetDeviceInfo(device, name, room, destination, size);
  }
}

bool has_quirk(const std::string& source, const char* macro, Quirk quirk) {
  return source.find(fmt::format("#define {} {}\n", macro, static_cast<int>(quirk))) !=
         std::string::npos;
}

void misbehave(const std::string& source, const char* macro) {
  const auto asks_for = [&](Quirk quirk) { return has_quirk(source, macro, quirk); };
  if (asks_for(Quirk::crashes)) {
    std::abort();
  }
  if (asks_for(Quirk::exits)) {
    fmt::print(stderr, "the driver gives up\n");
    std::_Exit(EXIT_SUCCESS);
  }
  if (asks_for(Quirk::stalls)) {
    record("stalling");
    std::this_thread::sleep_for(std::chrono::minutes(2));
  }
  for (int step = 0; asks_for(Quirk::dawdles) && step < 100; ++step) {
    record("dawdling");
    std::this_thread::sleep_for(milliseconds(5));
  }
}

cl_program create_program(cl_context context, cl_uint count, const char** texts,
                          const std::size_t* lengths, cl_int* error) {
  cl_program program =
      driver().pocl.clCreateProgramWithSource(context, count, texts, lengths, error);
  const std::string source = *texts;
  if (source.find("void run(") != std::string::npos) {
    record("compiled");
    misbehave(source, "MOCK_BUILD");
  }
  driver().sources[program] = source;
  return program;
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices,
                     const char* options, void (*notify)(cl_program, void*), void* data) {
  static bool has_stumbled = false;
  const cl_int code = driver().pocl.clBuildProgram(program, count, devices, options, notify, data);
  if (has_stumbled || !has_quirk(driver().sources[program], "MOCK_BUILD", Quirk::stumbles)) {
    return code;
  }
  has_stumbled = true;
  return CL_BUILD_PROGRAM_FAILURE;
}

/// The masks of this process's threads, each once.
std::set<std::string> thread_masks() {
  std::set<std::string> masks;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    std::ifstream status(thread.path() / "status");
    for (std::string word; status >> word;) {
      if (word == "Cpus_allowed_list:" && status >> word) {
        masks.insert(word);
      }
    }
  }
  return masks;
}

/// As in "card 1" or "2 threads on cores 0-1".
std::string place_of(cl_command_queue queue) {
  const cl_icd_dispatch& pocl = driver().pocl;
  cl_device_id device = nullptr;
  pocl.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
  if (driver().cards.contains(device)) {
    return fmt::format("card {}", driver().cards[device].number);
  }
  cl_uint threads = 0;
  pocl.clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof threads, &threads, nullptr);
  return fmt::format("{} threads on cores {}", threads, fmt::join(thread_masks(), " and "));
}

cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                      const std::size_t* offset, const std::size_t* global,
                      const std::size_t* local, cl_uint waits, const cl_event* wait_list,
                      cl_event* event) {
  const cl_icd_dispatch& pocl = driver().pocl;
  const auto enqueue = [&] {
    return pocl.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits,
                                       wait_list, event);
  };
  std::array<char, 64> name{};
  pocl.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  // A compiler's rehearsal launches a single group.
  if (std::string_view(name.data()) != "run" || *global == *local) {
    return enqueue();
  }
  cl_program program = nullptr;
  pocl.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr);
  misbehave(driver().sources[program], "MOCK_LAUNCH");

  const std::string place = place_of(queue);
  record("begin " + place);
  const cl_int status = enqueue();
  pocl.clFinish(queue);
  // Long enough for a clash to show.
  std::this_thread::sleep_for(milliseconds(2));
  record("end " + place);
  return status;
}

/// Returns PoCL's platform, whose objects all lead here from then on.
cl_platform_id hook_into_pocl() {
  auto* const find =
      SharedLibrary("libpocl.so.2").symbol<void*(const char*)>("clGetExtensionFunctionAddress");
  cl_platform_id platform = nullptr;
  reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(find("clIcdGetPlatformIDsKHR"))(1, &platform,
                                                                              nullptr);
  cl_icd_dispatch& table = **reinterpret_cast<cl_icd_dispatch**>(platform);
  driver().pocl = table;
  table.clGetDeviceInfo = get_device_info;
  table.clCreateProgramWithSource = create_program;
  table.clBuildProgram = build_program;
  table.clEnqueueNDRangeKernel = enqueue_kernel;
  return platform;
}

void add_platform(std::string_view scheme, std::span<const cl_device_id> stand_ins) {
  Platform& platform =
      driver().platforms.emplace_back(&driver().for_platforms, std::string(scheme));
  driver().handles.push_back(reinterpret_cast<cl_platform_id>(&platform));
  const std::string mask =
      environment_variable(scheme == "amd" ? "ROCR_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES")
          .value_or("0,1,2");
  for (const std::string_view entry : split(mask, ',')) {
    if (const std::optional<unsigned> number = parse_number<unsigned>(entry)) {
      platform.devices.push_back(stand_ins[*number]);
      driver().cards[stand_ins[*number]] = {*number, &platform};
    }
  }
}

void start() {
  const std::string wanted = environment_variable("MOCK_PLATFORMS").value_or("uuid");
  if (wanted == "cpu") {
    driver().handles = {hook_into_pocl()};
    return;
  }
  const std::vector<std::string_view> schemes = split(wanted, ',');
  std::vector<cl_device_id> stand_ins(card_count * schemes.size());
  const std::vector<std::string> kinds(stand_ins.size(), "basic");
  setenv("POCL_DEVICES", fmt::format("{}", fmt::join(kinds, " ")).c_str(), 1);
  cl_platform_id pocl = hook_into_pocl();
  driver().pocl.clGetDeviceIDs(pocl, CL_DEVICE_TYPE_ALL, static_cast<cl_uint>(stand_ins.size()),
                               stand_ins.data(), nullptr);
  driver().for_platforms.clGetPlatformInfo = get_platform_info;
  driver().for_platforms.clGetDeviceIDs = get_device_ids;
  for (std::size_t i = 0; i < schemes.size(); ++i) {
    add_platform(schemes[i], std::span(stand_ins).subspan(i * card_count, card_count));
  }
}

cl_int get_platform_ids(cl_uint room, cl_platform_id* destination, cl_uint* count) {
  if (driver().handles.empty()) {
    start();
  }
  return list(driver().handles, room, destination, count);
}

}  // namespace
}  // namespace portune::testing

// NOLINTNEXTLINE(readability-identifier-naming): the loader's way in
extern "C" void* clGetExtensionFunctionAddress(const char* name) {
  using namespace portune::testing;
  if (std::string_view(name) == "clIcdGetPlatformIDsKHR") {
    return reinterpret_cast<void*>(get_platform_ids);
  }
  return std::string_view(name) == "clGetPlatformInfo" ? reinterpret_cast<void*>(get_platform_info)
                                                       : nullptr;
}
