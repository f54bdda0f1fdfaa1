#include "bow/tools/command.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "bow/base/parallel.h"
#include "bow/extract/codecs.h"

namespace bow {
namespace {

// CLI11 would split a name such as [a,b] into a list, and give --html= the next argument for a value. A last
// NUL, which no argument has, prevents both.
std::string shielded(std::string argument) {
  if (argument.ends_with(']') || argument.ends_with('=')) argument.push_back('\0');
  return argument;
}

std::string unshielded(std::string value) {
  if (value.ends_with('\0')) value.pop_back();
  return value;
}

std::string line_of(const Error& error) { return error.message().in(Interface::kCommand); }

}  // namespace

Command::Command(std::string name, std::string summary, std::string examples)
    : name_(std::move(name)), summary_(std::move(summary)), examples_(std::move(examples)) {}

void Command::add(const Options& options) { options_.insert(options_.end(), options.begin(), options.end()); }

void Command::format_flags(OutputFormat& field, const std::string& json_help, const std::string& csv_help) {
  const auto choose = [&field](OutputFormat format) {
    return [&field, format](std::string_view value) {
      if (value != "true") return;
      if (field != OutputFormat::kText) throw UsageError("--json and --csv exclude each other");
      field = format;
    };
  };
  add({{"json", "", json_help, choose(OutputFormat::kJson)},
       {"csv", "", csv_help, choose(OutputFormat::kCsv)}});
}

void Command::list(const std::string& name, std::vector<std::string>& field, const std::string& help,
                   bool required) {
  lists_.push_back({name, &field, help, required});
}

int Command::run(int argc, char** argv, const std::function<bool()>& job) {
  if (has_models)
    text("models", "DIR", models_, "Folder of the vocabulary and the index (default: ./models)");
  add({threads_option(threads_)});
  CLI::App app(summary_, name_);
  app.footer("Examples:\n" + examples_);
  app.set_version_flag("--version", name_ + " " BOW_VERSION);
  app.get_formatter()->column_width(28);
  for (const List& list : lists_) {
    const auto append = [&list](const CLI::results_t& values) {
      for (const std::string& value : values) {
        // An unset shell variable must not come to mean the current folder.
        if (unshielded(value).empty())
          throw UsageError("a path given as " + list.name + " is empty", "name a file or folder");
        list.field->push_back(unshielded(value));
      }
      return true;
    };
    app.add_option(list.name, append, list.help)
        ->expected(1, -1)
        ->allow_extra_args()
        ->required(list.required)
        ->type_name("PATH");
  }
  for (const Option& option : options_) {
    if (option.value_name.empty()) {
      app.add_flag_function(
          "--" + option.name, [&option](int64_t count) { option.set(count > 0 ? "true" : "false"); },
          option.help);
    } else {
      const auto set = [&option](const CLI::results_t& values) {
        for (const std::string& value : values) option.set(unshielded(value));
        return true;
      };
      app.add_option("--" + option.name, set, option.help)
          ->type_name(option.value_name)
          ->multi_option_policy(option.repeatable ? CLI::MultiOptionPolicy::TakeAll
                                                  : CLI::MultiOptionPolicy::TakeLast);
    }
  }

  prepare_heap();
  defer_codec_modules();
  tune_codecs();
  Console::name_file_on_crash();
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size then fails a write, as a full disk does
  const auto fail = [&](const std::string& message, int status) {
    console.say(name_ + ": " + message);
    return status;
  };
  try {
    std::vector<std::string> backwards;
    for (int i = argc - 1; i > 0; --i) backwards.push_back(shielded(argv[i]));
    app.parse(backwards);
    limit_threads(threads_);
    const bool whole = job();
    console.finish();
    return whole ? 0 : 1;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return fail(fmt::format("{}; see {} --help", error.what(), name_), 2);
  } catch (const UsageError& error) {
    return fail(line_of(error), 2);
  } catch (const Error& error) {
    return fail(line_of(error), 1);
  } catch (const std::bad_alloc&) {
    return fail("out of memory; try fewer --threads", 1);
  } catch (const fs::filesystem_error& error) {
    const std::string what = error.path1().empty() ? "a folder" : error.path1().string();
    return fail(line_of(system_failure("use", what, error.code())), 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

}  // namespace bow
