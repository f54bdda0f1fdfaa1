#pragma once

// Boost.Serialization for stored structs. A struct takes part through a function
// `describe(auto& fields, Struct&)` that lists its members: `fields(a, b, c)`.

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/iostreams/device/array.hpp>
#include <boost/iostreams/stream_buffer.hpp>
#include <boost/serialization/array_wrapper.hpp>
#include <functional>
#include <sstream>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "bow/base/error.h"

namespace bow {

/// Passes only numbers and arrays of numbers to the archive. Boost's own encoding of classes and containers
/// varies with its version, and allocates memory from counts that it does not check.
template <class Archive>
class Fields {
 public:
  Fields(Archive& archive, size_t budget) : archive_(archive), budget_(budget) {}

  template <class... T>
  void operator()(T&... values) {
    (field(values), ...);
  }

 private:
  template <class T>
  void field(T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      archive_& value;
    } else if constexpr (requires { value.resize(0); }) {
      sequence(value);
    } else if constexpr (requires { typename T::key_type; }) {
      std::vector<typename T::key_type> keys(value.begin(), value.end());
      sequence(keys);
      if constexpr (Archive::is_loading::value) value.insert(keys.begin(), keys.end());
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
      std::apply(std::ref(*this), value);
    } else {
      describe(*this, value);
    }
  }

  template <class T>
  void sequence(T& values) {
    uint64_t size = values.size();
    archive_& size;
    // Every element takes at least one byte, so a larger count means that the file is damaged.
    if (size > budget_) throw DamageError("a list is longer than the file");
    budget_ -= size;
    if constexpr (Archive::is_loading::value) values.resize(size);
    if constexpr (std::is_arithmetic_v<typename T::value_type>) {
      if (size > 0) archive_& boost::serialization::make_array(values.data(), size);
    } else {
      for (auto& value : values) field(value);
    }
  }

  Archive& archive_;
  size_t budget_;
};

constexpr unsigned kArchiveFlags = boost::archive::no_header | boost::archive::no_codecvt;

template <class T>
std::string serialise(const T& value) {
  std::stringbuf buffer;
  boost::archive::binary_oarchive archive(buffer, kArchiveFlags);
  Fields(archive, SIZE_MAX)(const_cast<T&>(value));  // saving does not modify the value
  return std::move(buffer).str();
}

template <class T>
T deserialise(std::string_view bytes) {
  boost::iostreams::stream_buffer<boost::iostreams::array_source> buffer(bytes.data(), bytes.size());
  T value;
  try {
    boost::archive::binary_iarchive archive(buffer, kArchiveFlags);
    Fields(archive, bytes.size())(value);
  } catch (const boost::archive::archive_exception&) {
    throw DamageError("its contents end too soon");
  }
  return value;
}

}  // namespace bow
