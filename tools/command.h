#pragma once

#include <functional>

#include "bow/base/option.h"
#include "bow/invindex/models.h"
#include "bow/tools/console.h"

namespace bow {

enum class OutputFormat { kText, kJson, kCsv };

/// What all commands share: arguments, --models, --threads, errors and the exit status.
class Command {
 public:
  Command(std::string name, std::string summary, std::string examples);

  void add(const Options& options);
  void flag(const std::string& name, bool& field, const std::string& help) {
    add({flag_option(name, field, help)});
  }
  void text(const std::string& name, const std::string& value_name, std::string& field,
            const std::string& help) {
    add({text_option(name, value_name, field, help)});
  }
  /// Adds --json and --csv, which exclude each other.
  void format_flags(OutputFormat& field, const std::string& json_help, const std::string& csv_help);
  /// A name without dashes takes the positional arguments; `--name` takes all the values after it.
  void list(const std::string& name, std::vector<std::string>& field, const std::string& help,
            bool required = false);

  /// Parses the arguments, runs `job` and returns the exit status. The job returns false if it failed in
  /// part.
  int run(int argc, char** argv, const std::function<bool()>& job);

  Models models() const { return Models(models_); }

  Console console;
  bool has_models = true;  ///< whether it takes --models

 private:
  struct List {
    std::string name;
    std::vector<std::string>* field;
    std::string help;
    bool required;
  };

  std::string name_;
  std::string summary_;
  std::string examples_;
  std::string models_ = Models::kDefaultFolder;
  size_t threads_ = 0;
  Options options_;
  std::vector<List> lists_;
};

}  // namespace bow
