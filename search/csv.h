#pragma once

// Results as CSV. No cell is taken for a formula, and each line has its end.

#include "bow/search/classify.h"

namespace bow {

constexpr std::string_view kAnswerHeadings =
    "query,query_page,rank,path,id,labels,match,score,probability,inliers,page,time,width,height\r\n";
/// A line for each result.
BOW_API std::string to_csv(const Answer& answer);

constexpr std::string_view kClassificationHeadings = "query,query_page,label,confidence,guess\r\n";
BOW_API std::string to_csv(const Classification& classification);

}  // namespace bow
