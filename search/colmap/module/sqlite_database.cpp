#include "bow/search/colmap/module/sqlite_database.h"

#include <sqlite3.h>

#include <cmath>
#include <mutex>

#include "bow/base/io/bytes.h"
#include "bow/base/support/wording.h"
#include "bow/search/colmap/module/schema.h"
#include "bow/search/colmap/module/statements.h"

namespace bow::colmap {
namespace {

constexpr int64_t kPairBase = 2147483647;
constexpr int kWgs84 = 0;

/// A place, and the matrix that takes the unit circle to the feature.
using AffineKeypoint = std::array<float, 6>;

/// COLMAP 4 gives this table other columns when it first opens the database.
bool has_priors_of_colmap_4(SQLite::Database& sql) {
  return statement_of(sql, "SELECT 1 FROM pragma_table_info('pose_priors') WHERE name = 'corr_data_id'")
      .executeStep();
}

void add_position_prior(SQLite::Database& sql, int64_t image, int64_t camera, const GpsPosition& position) {
  // To COLMAP, a covariance or a direction of gravity is unknown if it is NaN.
  std::array<double, 9> unknown{};
  unknown.fill(NAN);
  if (has_priors_of_colmap_4(sql)) {
    run(sql,
        "INSERT INTO pose_priors (corr_data_id, corr_sensor_id, corr_sensor_type, position, "
        "position_covariance, gravity, coordinate_system) VALUES (?, ?, 0, ?, ?, ?, ?)",
        image, camera, Blob{bytes_of(position)}, Blob{bytes_of(unknown)},
        Blob{bytes_of(std::span(unknown).first(3))}, kWgs84);
  } else {
    run(sql, "INSERT INTO pose_priors VALUES (?, ?, ?, ?)", image, Blob{bytes_of(position)}, kWgs84,
        Blob{bytes_of(unknown)});
  }
}

class SqliteDatabase final : public Database {
 public:
  SqliteDatabase(const fs::path& path, fs::path name, const std::string& settings);

  const fs::path& file() const override { return file_; }
  StoredImages images() const override;
  void add(const NewImage& image) override;
  void restamp(ImageId image, uint64_t stamp) override;
  View view(ImageId image) const override;
  std::vector<Descriptor> descriptors(ImageId image) const override;
  std::map<ImagePair, bool> pairs() const override;
  void add(ImagePair pair, std::span<const Match> matches, const PairGeometry& geometry) override;
  void mark_all_paired() override;

 private:
  template <class Work>
  auto locked(const Work& work) const;
  int64_t camera_for(const NewImage& image);
  void remove(const std::string& name);

  fs::path file_;
  std::unique_ptr<SQLite::Database> sql_;
  mutable std::mutex mutex_;
};

template <class Work>
auto SqliteDatabase::locked(const Work& work) const {
  const std::lock_guard lock(mutex_);
  try {
    return work();
  } catch (const SQLite::Exception& error) {
    if (error.getErrorCode() == SQLITE_BUSY)
      throw BusyError(fmt::format("another program has {} open", file_.string()),
                      "close it there, and try again");
    throw Error(fmt::format("cannot use the database {}: {}", file_.string(), error.what()));
  }
}

SqliteDatabase::SqliteDatabase(const fs::path& path, fs::path name, const std::string& settings)
    : file_(std::move(name)) {
  locked([&] {
    sql_ = std::make_unique<SQLite::Database>(path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    sql_->exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA foreign_keys = ON; BEGIN EXCLUSIVE");
    if (!sql_->tableExists("bow_settings")) {
      sql_->exec(fmt::format("PRAGMA application_id = {};{}", kApplicationId, kSchema));
      run(*sql_, "INSERT INTO bow_settings VALUES (?)", settings);
    }
    // The write-ahead log starts after the commit, so that require_own finds the application id in the file.
    sql_->exec("COMMIT; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
    if (sql_->execAndGet("SELECT count(*) FROM images").getInt() == 0)
      run(*sql_, "UPDATE bow_settings SET settings = ?", settings);
    if (const std::string earlier = sql_->execAndGet("SELECT settings FROM bow_settings").getString();
        earlier != settings)
      throw UsageError(fmt::format("{} was begun with other options: {}; these are: {}", file_.string(),
                                   earlier, settings),
                       "give the first again, or name a new database");
  });
}

StoredImages SqliteDatabase::images() const {
  return locked([&] {
    StoredImages images;
    auto rows = statement_of(*sql_,
                             "SELECT name, image_id, stamp, checksum, is_paired FROM images LEFT JOIN "
                             "bow_images USING (image_id)");
    while (rows.executeStep()) {
      StoredImage& image = images[rows.getColumn(0).getString()];
      image.id = rows.getColumn(1).getUInt();
      image.is_paired = rows.getColumn(4).getInt() != 0;
      if (!rows.isColumnNull(2))
        image.version = {static_cast<uint64_t>(rows.getColumn(2).getInt64()),
                         static_cast<uint64_t>(rows.getColumn(3).getInt64())};
    }
    return images;
  });
}

int64_t SqliteDatabase::camera_for(const NewImage& image) {
  const Camera& camera = image.camera;
  auto shared = statement_of(*sql_,
                             "SELECT camera_id, width, height FROM bow_images JOIN images USING (image_id) "
                             "JOIN cameras USING (camera_id) WHERE camera_key = ? LIMIT 1",
                             image.camera_key);
  if (shared.executeStep()) {
    const Size size{shared.getColumn(1).getInt(), shared.getColumn(2).getInt()};
    if (size != camera.size) {
      throw PhotoError(
          fmt::format("it has {}x{} pixels, and the single camera has {}x{}", camera.size.width,
                      camera.size.height, size.width, size.height),
          worded("resize it, or begin a new database without --single-camera and --camera-params"));
    }
    return shared.getColumn(0).getInt64();
  }
  const int64_t id = run(
      *sql_, "INSERT INTO cameras (model, width, height, params, prior_focal_length) VALUES (?, ?, ?, ?, ?)",
      camera.model, camera.size.width, camera.size.height, Blob{bytes_of(camera.parameters)},
      camera.is_calibrated);
  run(*sql_, "INSERT INTO rigs (ref_sensor_id, ref_sensor_type) VALUES (?, 0)", id);
  return id;
}

void SqliteDatabase::remove(const std::string& name) {
  auto found = statement_of(*sql_, "SELECT image_id FROM images WHERE name = ?", name);
  if (!found.executeStep()) return;
  const int64_t id = found.getColumn(0).getInt64();
  found.reset();
  run(*sql_, "DELETE FROM matches WHERE ?1 IN (pair_id / ?2, pair_id % ?2)", id, kPairBase);
  run(*sql_, "DELETE FROM two_view_geometries WHERE ?1 IN (pair_id / ?2, pair_id % ?2)", id, kPairBase);
  if (has_priors_of_colmap_4(*sql_)) run(*sql_, "DELETE FROM pose_priors WHERE corr_data_id = ?", id);
  run(*sql_, "DELETE FROM frame_data WHERE data_id = ? AND sensor_type = 0", id);
  run(*sql_, "DELETE FROM images WHERE image_id = ?", id);
  sql_->exec(
      "DELETE FROM frames WHERE frame_id NOT IN (SELECT frame_id FROM frame_data);"
      "DELETE FROM rigs WHERE rig_id NOT IN (SELECT rig_id FROM frames);"
      "DELETE FROM cameras WHERE camera_id NOT IN (SELECT camera_id FROM images "
      "UNION SELECT ref_sensor_id FROM rigs UNION SELECT sensor_id FROM rig_sensors)");
}

void SqliteDatabase::add(const NewImage& image) {
  std::vector<AffineKeypoint> keypoints;
  for (const Keypoint& point : image.features.keypoints) {
    const float cos = point.scale * std::cos(point.angle);
    const float sin = point.scale * std::sin(point.angle);
    keypoints.push_back({point.x, point.y, cos, -sin, sin, cos});
  }
  locked([&] {
    SQLite::Transaction transaction(*sql_);
    remove(image.name);
    const int64_t camera = camera_for(image);
    const int64_t id = run(*sql_, "INSERT INTO images (name, camera_id) VALUES (?, ?)", image.name, camera);
    const int64_t frame =
        run(*sql_,
            "INSERT INTO frames (rig_id) VALUES ((SELECT rig_id FROM rigs WHERE ref_sensor_id = ?1 "
            "UNION SELECT rig_id FROM rig_sensors WHERE sensor_id = ?1))",
            camera);
    run(*sql_, "INSERT INTO frame_data VALUES (?, ?, ?, 0)", frame, id, camera);
    run(*sql_, "INSERT INTO keypoints VALUES (?, ?, 6, ?)", id, keypoints.size(), Blob{bytes_of(keypoints)});
    run(*sql_, "INSERT INTO descriptors (image_id, rows, cols, data) VALUES (?, ?, ?, ?)", id,
        keypoints.size(), kDescriptorSize, Blob{bytes_of(image.features.descriptors)});
    run(*sql_, "INSERT INTO bow_images VALUES (?, ?, ?, ?, 0)", id, image.version.stamp,
        image.version.checksum, image.camera_key);
    if (image.position) add_position_prior(*sql_, id, camera, *image.position);
    transaction.commit();
  });
}

void SqliteDatabase::restamp(ImageId image, uint64_t stamp) {
  locked([&] { run(*sql_, "UPDATE bow_images SET stamp = ? WHERE image_id = ?", stamp, image); });
}

View SqliteDatabase::view(ImageId image) const {
  return locked([&] {
    auto row =
        statement_of(*sql_,
                     "SELECT model, width, height, prior_focal_length, params, cols, data FROM images "
                     "JOIN cameras USING (camera_id) JOIN keypoints USING (image_id) WHERE image_id = ?",
                     image);
    View view;
    if (!row.executeStep()) return view;
    view.camera = {row.getColumn(0).getUInt(),
                   {row.getColumn(1).getInt(), row.getColumn(2).getInt()},
                   values_in<double>(row.getColumn(4)),
                   row.getColumn(3).getInt() != 0};
    const size_t columns = std::max(2U, row.getColumn(5).getUInt());
    const auto values = values_in<float>(row.getColumn(6));
    for (size_t at = 0; at + columns <= values.size(); at += columns)
      view.points.push_back({values[at], values[at + 1]});
    return view;
  });
}

std::vector<Descriptor> SqliteDatabase::descriptors(ImageId image) const {
  return locked([&] {
    auto row = statement_of(*sql_, "SELECT data FROM descriptors WHERE image_id = ?", image);
    return row.executeStep() ? values_in<Descriptor>(row.getColumn(0)) : std::vector<Descriptor>();
  });
}

std::map<ImagePair, bool> SqliteDatabase::pairs() const {
  return locked([&] {
    std::map<ImagePair, bool> pairs;
    auto rows = statement_of(*sql_, "SELECT pair_id, rows >= ? AND config != ? FROM two_view_geometries",
                             kLeastInliers, static_cast<int>(Configuration::kWatermark));
    while (rows.executeStep()) {
      const int64_t id = rows.getColumn(0).getInt64();
      pairs.emplace_hint(pairs.end(), ImagePair(id / kPairBase, id % kPairBase),
                         rows.getColumn(1).getInt() != 0);
    }
    return pairs;
  });
}

void SqliteDatabase::add(ImagePair pair, std::span<const Match> matches, const PairGeometry& geometry) {
  const int64_t id = kPairBase * pair.first + pair.second;
  locked([&] {
    SQLite::Transaction transaction(*sql_);
    run(*sql_, "INSERT OR REPLACE INTO matches VALUES (?, ?, 2, ?)", id, matches.size(),
        Blob{bytes_of(matches)});
    const auto matrix = [](const cv::Matx33d& values) {
      return Blob{values == cv::Matx33d() ? "" : bytes_of(values.val)};
    };
    run(*sql_,
        "INSERT INTO two_view_geometries (pair_id, rows, cols, data, config, F, E, H) "
        "VALUES (?, ?, 2, ?, ?, ?, ?, ?)",
        id, geometry.inliers.size(), Blob{bytes_of(geometry.inliers)},
        static_cast<int>(geometry.configuration), matrix(geometry.fundamental), matrix(geometry.essential),
        matrix(geometry.homography));
    transaction.commit();
  });
}

void SqliteDatabase::mark_all_paired() {
  locked([&] { run(*sql_, "UPDATE bow_images SET is_paired = 1 WHERE is_paired = 0"); });
}

}  // namespace

std::unique_ptr<Database> open_sqlite_database(const fs::path& absolute, const fs::path& name,
                                               const std::string& settings) {
  return std::make_unique<SqliteDatabase>(absolute, name, settings);
}

}  // namespace bow::colmap
