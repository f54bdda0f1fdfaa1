// Making queries.

#include "bow/base/support/wording.h"
#include "bow/search/index_state.h"
#include "bow/search/query_source.h"

namespace bow {

bool can_answer(const PreparedQuery& query, const SearchOptions& options) {
  return !query.variants[0].terms.terms.empty() || !by_words_alone(options) || options.is_instance_search();
}

std::shared_ptr<const Embedder> embedder_for(const Index& index, const SearchOptions& options) {
  const bool is_named =
      std::ranges::count(options.features, Feature::kEmbedding, &WeightedFeature::feature) > 0;
  if (options.no_embedding || !(is_named || options.is_instance_search())) return nullptr;
  try {
    return embedder_of(embedding_model_of(index));
  } catch (const Error& error) {
    throw Error(error.cause(), worded("{}{}search with --no-embedding", error.remedy(),
                                      error.remedy().empty() ? "" : ", or "));
  }
}

QueryError::QueryError(const std::string& name, const PhotoError& reason)
    : PhotoError(worded("cannot search for {}: {}", name, reason.cause()),
                 reason.remedy().empty() ? "check it, or choose another photo" : reason.remedy()),
      reason(reason) {}

/// Makes a query of one name and one set of options.
class QueryMaker {
 public:
  QueryMaker(const Index& index, const std::string& name, const SearchOptions& options)
      : index_(index), name_(name), options_(options), embedder_(embedder_for(index, options)) {}

  /// `keep` is called if the file is needed again, and returns what opens it then.
  Query of_file(const FileOpener& open, const std::function<FileOpener()>& keep) const {
    return named([&](Query& query) {
      const std::unique_ptr<MediaFile> file = open();
      const auto pictures = open_pictures(*file);
      if (options_.position == Position() && (file->kind() == Kind::kVideo || pictures->pages() > 1))
        query.source_ = std::make_shared<const QuerySource>(QuerySource{keep(), file->kind()});
      // Reading all of a video for one frame of it would take too long.
      const uint64_t content = file->kind() == Kind::kVideo ? 0 : file->checksum();
      PreparedQuery prepared = prepare_query(*pictures, options_.position, content, snapshot_of(index_),
                                             options_, embedder_.get());
      if (!query.source_ && !options_.region &&
          has_more_detail({prepared.area.width, prepared.area.height}, vocabulary())) {
        prepared.in_tiles = [again = keep(), position = prepared.position,
                             settings = query_settings(vocabulary())](const Tiling& tiling) {
          return analyse_in_tiles(*open_pictures(*again()), position, settings, tiling);
        };
      }
      return prepared;
    });
  }

  Query of_pixels(const Image& pixels) const {
    return named([&](Query&) {
      const Size full = pixels.size();
      if (options_.region || !has_more_detail(full, vocabulary()))
        return prepare_query(*open_pixels(pixels), options_.position, 0, snapshot_of(index_), options_,
                             embedder_.get());
      // The query may outlive the pixels, and tiles need at most half the side of a large picture.
      const Size half{std::max(1, full.width / 2), std::max(1, full.height / 2)};
      const auto kept =
          std::make_shared<const Image>(has_more_detail(half, vocabulary()) ? resized(pixels, half) : pixels);
      PreparedQuery prepared = prepare_query(*open_pixels(*kept, full), options_.position, 0,
                                             snapshot_of(index_), options_, embedder_.get());
      prepared.in_tiles = [kept, full, settings = query_settings(vocabulary())](const Tiling& tiling) {
        return analyse_in_tiles(*open_pixels(*kept, full), {}, settings, tiling);
      };
      return prepared;
    });
  }

  Query of_stored_words(ItemId file) const {
    return named([&](Query&) {
      if (options_.region || options_.mirror || options_.negative)
        throw PhotoError(worded("--region, --mirror and --negative need its file"), "plug its drive in");
      const IndexedPhoto indexed = index_.photo(file);
      if (options_.position == Position() && (indexed.kind == Kind::kVideo || indexed.pages > 1))
        throw PhotoError("it is out of reach", worded("plug its drive in, or give --page or --time"));
      const ItemId item = index_.part_at(file, options_.position);
      PreparedQuery query = query_from_index(snapshot_of(index_), item);
      query.embedding = snapshot_of(index_).embedding(item, embedding_model_of(index_).id());
      return query;
    });
  }

 private:
  const Vocabulary& vocabulary() const { return snapshot_of(index_).vocabulary(); }

  Query named(const std::function<PreparedQuery(Query&)>& prepare) const {
    try {
      Query query(name_, options_);
      query.prepared_ = std::make_shared<const PreparedQuery>(prepare(query));
      if (!query.source_ && !can_answer(*query.prepared_, options_))
        throw PhotoError("it has no features",
                         worded("use a photo or region with more detail, or --features colour"));
      return query;
    } catch (const PhotoError& error) {
      throw QueryError(name_, error);
    }
  }

  const Index& index_;
  const std::string& name_;
  const SearchOptions& options_;
  std::shared_ptr<const Embedder> embedder_;
};

Query Index::query(const std::string& path, const SearchOptions& options) const {
  const QueryMaker maker(*this, path, options);
  if (const std::optional<ItemId> offline = stamp_of(path) == 0 ? find(path) : std::nullopt)
    return maker.of_stored_words(*offline);
  FileOpener open = [path] { return std::make_unique<MediaFile>(path); };
  return maker.of_file(open, [&] { return open; });
}

Query Index::query(ItemId photo, const SearchOptions& options) const {
  const std::string path = this->photo(photo).path;
  const QueryMaker maker(*this, path, options);
  if (stamp_of(path) == 0) return maker.of_stored_words(photo);
  FileOpener open = [index = *this, photo] { return open_unchanged(index, photo); };
  return maker.of_file(open, [&] { return open; });
}

Query Index::query(const std::string& name, std::string_view bytes, const SearchOptions& options) const {
  const auto keep = [&]() -> FileOpener {
    return [name, copy = std::make_shared<const std::string>(bytes)] {
      return std::make_unique<MediaFile>(name, *copy);
    };
  };
  return QueryMaker(*this, name, options)
      .of_file([&] { return std::make_unique<MediaFile>(name, bytes); }, keep);
}

Query Index::query(const std::string& name, const Image& pixels, const SearchOptions& options) const {
  return QueryMaker(*this, name, options).of_pixels(pixels);
}

}  // namespace bow
