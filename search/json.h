#pragma once

// The JSON and CSV that the commands and the server print. JSON is one line, without the line's end.

#include "bow/base/api.h"
#include "bow/invindex/info.h"
#include "bow/invindex/update.h"
#include "bow/search/classify.h"
#include "bow/search/colmap.h"
#include "bow/search/duplicates.h"
#include "bow/search/evaluate.h"
#include "bow/search/pairs.h"

namespace bow {

BOW_API std::string to_json(const Answer& answer);
BOW_API std::string to_json(const Classification& classification);
BOW_API std::string to_json(const Evaluation& evaluation);
BOW_API std::string to_json(const TruthEvaluation& evaluation);
BOW_API std::string to_json(const IndexInfo& info);
BOW_API std::string to_json(const UpdateReport& report);
BOW_API std::string to_json(const Pair& pair);
BOW_API std::string to_json(const ColmapReport& report);
BOW_API std::string to_json(const DuplicateGroup& group);
BOW_API std::string to_json(std::span<const std::string> group);

// How numbers are rounded for output. Python's results have the same values.
/// To seven digits, which is all that a float holds.
BOW_API double reported_score(float score);
BOW_API double reported_confidence(double confidence);
BOW_API double reported_figure(double figure);

// The same results as CSV. No cell is taken for a formula, and each line has its end.
constexpr std::string_view kAnswerHeadings =
    "query,query_page,rank,path,id,labels,match,score,probability,inliers,page,time,width,height,"
    "start,end,query_time,x,y,w,h\r\n";
/// A line for each result.
BOW_API std::string to_csv(const Answer& answer);

constexpr std::string_view kClassificationHeadings = "query,query_page,label,confidence,guess\r\n";
BOW_API std::string to_csv(const Classification& classification);

}  // namespace bow
