#pragma once

// The library's results as the dataclasses of bow/results.py.

#include "bow/invindex/training.h"
#include "bow/search/json.h"
#include "call.h"

namespace bow::python {

py::object value_of(const std::string& path);
py::object value_of(const Result& result);
py::object value_of(const Answer& answer);
py::object value_of(const Classification& classification);
py::object value_of(const IndexedPhoto& photo);
py::object value_of(const Pair& pair);
py::object value_of(const DuplicateGroup& group);
py::object value_of(const MoveReport& report, const py::object& reasons);
py::object value_of(const ColmapReport& report, const py::object& reasons);
py::object value_of(const Evaluation& evaluation);
py::object value_of(const TruthEvaluation& evaluation);
py::object value_of(const IndexInfo& info);
py::object value_of(const TrainReport& report);
py::object value_of(const UpdateReport& report, const py::object& reasons);

template <class T>
py::list value_of(const std::vector<T>& items) {
  py::list list;
  for (const T& item : items) list.append(value_of(item));
  return list;
}

}  // namespace bow::python
