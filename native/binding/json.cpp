#include "binding/task.h"
#include "io/text/json_lists.h"

namespace exemplars {
namespace {

constexpr double kBytesPerSecond = 6e8;

Task prepareJsonLists(const Arguments& in) {
  const auto bytes = in.getArray<std::uint8_t>("text");
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return {text.size() / kBytesPerSecond,
          [text, numbers = in.getOutputArray<double>("numbers", ceilDiv(text.size(), 2)),
           state = static_cast<JsonState>(in.getInteger("state")),
           minLength = static_cast<int>(in.getInteger("minLength"))](Context& context) {
            JsonLists lists = parseJsonLists(text, state, minLength, numbers,
                                             [&] { context.throwIfCancelled(); });
            Record record{{"endState", static_cast<int>(lists.endState)}};
            record.emplace_back("ranges", std::move(lists.ranges));
            return record;
          }};
}

const Export jsonListsExport("parseJsonLists", prepareJsonLists);

}  // namespace
}  // namespace exemplars
