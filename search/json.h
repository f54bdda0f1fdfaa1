#pragma once

// The JSON that the commands, the server and Python share. Each is one line, without the line's end.

#include "bow/invindex/info.h"
#include "bow/invindex/update.h"
#include "bow/search/classify.h"
#include "bow/search/evaluate.h"
#include "bow/search/pairs.h"

namespace bow {

std::string to_json(const Answer& answer);
std::string to_json(const Classification& classification);
std::string to_json(const Evaluation& evaluation);
std::string to_json(const IndexInfo& info);
std::string to_json(const UpdateReport& report);
std::string to_json(const Pair& pair);
std::string to_json(std::span<const std::string> group);

}  // namespace bow
