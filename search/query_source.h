#pragma once

#include "bow/extract/media/media_file.h"
#include "bow/search/index.h"

namespace bow {

/// Opens the file of a query.
using FileOpener = std::function<std::unique_ptr<MediaFile>()>;

/// A query that stands for all the pages or frames of its file, which are read as they are searched for.
struct QuerySource {
  FileOpener open;
  Kind kind;
};

/// The file of an indexed photo. Throws as Index::read does.
std::unique_ptr<MediaFile> open_unchanged(const Index& index, ItemId photo);

}  // namespace bow
