#pragma once

// SQL statements with their values bound in one call. SQLite::bind takes no BLOB, optional text or size_t.

#include <SQLiteCpp/SQLiteCpp.h>

#include <concepts>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bow::colmap {

/// Bytes to bind as a BLOB. Without any, it is NULL.
struct Blob {
  std::string_view bytes;
};

inline void bind_value(SQLite::Statement& statement, int at, Blob blob) {
  if (!blob.bytes.empty()) statement.bind(at, blob.bytes.data(), static_cast<int>(blob.bytes.size()));
}
inline void bind_value(SQLite::Statement& statement, int at, const std::optional<std::string>& text) {
  if (text) statement.bind(at, *text);
}
void bind_value(SQLite::Statement& statement, int at, std::integral auto number) {
  statement.bind(at, static_cast<int64_t>(number));
}

template <class... Values>
SQLite::Statement statement_of(SQLite::Database& sql, const char* text, const Values&... values) {
  SQLite::Statement statement(sql, text);
  [[maybe_unused]] int at = 0;
  (bind_value(statement, ++at, values), ...);
  return statement;
}

/// Returns the id of the row that was inserted last.
template <class... Values>
int64_t run(SQLite::Database& sql, const char* text, const Values&... values) {
  statement_of(sql, text, values...).exec();
  return sql.getLastInsertRowid();
}

template <class T>
std::vector<T> values_in(const SQLite::Column& blob) {
  std::vector<T> values(blob.getBytes() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), blob.getBlob(), values.size() * sizeof(T));
  return values;
}

}  // namespace bow::colmap
