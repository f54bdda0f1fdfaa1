#pragma once

#include "bow/base/monitor.h"
#include "bow/invindex/labels/label_editor.h"

namespace bow {

/// A CSV with a column of paths or of ids or both, and one for each label.
class LabelTable {
 public:
  /// Throws an Error that names the file and the line.
  explicit LabelTable(const std::string& file);

  /// Returns how many files it labelled. A row that names no indexed file is skipped.
  size_t apply(LabelEditor& editor, const Monitor& monitor) const;

 private:
  struct Row {
    size_t line;
    std::string path;
    std::string id;
    Labels labels;
  };

  std::string file_;
  std::vector<Row> rows_;
};

}  // namespace bow
