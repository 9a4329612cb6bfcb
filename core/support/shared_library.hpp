#pragma once

#include <dlfcn.h>

#include <string>

namespace portune {

/// A library loaded at run time. It stays loaded, since drivers and workloads leave threads and
/// objects behind that point into it.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& path)
      : m_handle(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)),
        m_error(m_handle == nullptr ? dlerror() : "") {}

  [[nodiscard]] bool is_loaded() const { return m_handle != nullptr; }
  [[nodiscard]] const std::string& error() const { return m_error; }

  /// Null if the library or the symbol is missing.
  template <class T>
  [[nodiscard]] T* symbol(const char* name) const {
    return is_loaded() ? reinterpret_cast<T*>(dlsym(m_handle, name)) : nullptr;
  }

 private:
  void* m_handle;
  std::string m_error;
};

}  // namespace portune
