#pragma once

// The folders that training read, which an index without folders starts from.

#include <span>
#include <vector>

#include "bow/invindex/models.h"

namespace bow {

void remember_training_folders(const Models& models, std::span<const std::string> folders);

/// The folders that training read, or else the current one. They follow a move of the models folder.
std::vector<std::string> starting_folders(const Models& models);

}  // namespace bow
