// How an adapter exports a call to TypeScript:
//
//   Task prepareThing(const Arguments& in) {
//     auto data = in.getDataset("points");
//     return {seconds, [=](Context& context) { return Record{{"value", run(context, *data)}}; }};
//   }
//   const Export thingExport("thing", prepareThing);
//
// Preparing runs on the event loop, so it only reads arguments. The work may be abandoned and
// restarted; see runtime/inline_executor.h.
#pragma once

#include <functional>
#include <map>

#include "binding/arguments.h"

namespace exemplars {

struct Task {
  double estimatedSeconds;  // On one thread, within a factor of ten.
  std::function<Record(Context&)> work;
};

struct Export {
  using Prepare = Task (*)(const Arguments&);

  Export(std::string_view name, Prepare prepare) { getRegistry().emplace(name, prepare); }

  // Never destroyed, since a worker thread may start a call while the process exits.
  static std::map<std::string_view, Prepare>& getRegistry() {
    static auto& registry = *new std::map<std::string_view, Prepare>;
    return registry;
  }
};

}  // namespace exemplars
