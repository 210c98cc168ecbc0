#include "binding/task.h"
#include "core/error.h"
#include "io/text/delimited.h"
#include "io/text/statistics.h"

namespace exemplars {
namespace {

constexpr double kTextBytesPerSecond = 4e8;
constexpr double kScannedValuesPerSecond = 2.5e9;

TextFormat readFormat(const Arguments& in) {
  TextFormat format{in.getString("delimiter")[0],
                    in.getString("decimal")[0],
                    static_cast<int>(in.getInteger("rowLength")),
                    {}};
  const auto specs = in.getArray<std::int32_t>("fields");
  for (std::size_t index = 0; index + 2 < specs.size(); index += 3) {
    const FieldSpec field{specs[index], specs[index + 1], specs[index + 2] > 0,
                          specs[index + 2] < 0};
    if (Index{field.offset} + std::max(field.length, 1) > format.rowLength) {
      throw Error("ERR_INTERNAL", "a field lies outside its row");
    }
    format.fields.push_back(field);
  }
  return format;
}

Task prepareDelimited(const Arguments& in) {
  const auto bytes = in.getArray<std::uint8_t>("text");
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return {text.size() / kTextBytesPerSecond,
          [text, numbers = in.getOutputArray<double>("numbers"),
           format = readFormat(in.getObject("format"))](Context& context) {
            ParsedText parsed =
                parseDelimited(text, format, numbers, [&] { context.throwIfCancelled(); });
            Record record{{"rows", parsed.rows},
                          {"bytesUsed", parsed.bytesUsed},
                          {"linesUsed", parsed.linesUsed}};
            record.emplace_back("labelBytes", std::move(parsed.labelBytes));
            record.emplace_back("labelEnds", std::move(parsed.labelEnds));
            record.emplace_back("irregular", std::move(parsed.irregular));
            return record;
          }};
}

// The work updates `state` in place. It never checks for cancellation, so it is never restarted.
template <class T>
Task prepareStatisticsOf(const Arguments& in) {
  const Index width = in.getInteger("width"), rowCount = in.getInteger("rowCount");
  if (width < 1 || rowCount < 1) throw Error("ERR_INTERNAL", "statistics of an empty block");
  const auto values = in.getArray<T>("values", rowCount * width);
  const auto state =
      in.getOutputArray<double>("state", kStatisticCount * (width + kStatisticPadding));
  return {values.size() / kScannedValuesPerSecond,
          [=, isFirstBlock = in.getBoolean("isFirstBlock")](Context&) {
            accumulateStatistics(values, width, isFirstBlock, state);
            return Record{};
          }};
}

Task prepareStatistics(const Arguments& in) {
  return visitDType(in.getDType(), [&]<class T>(T) { return prepareStatisticsOf<T>(in); });
}

const Export delimitedExport("parseDelimited", prepareDelimited);
const Export statisticsExport("accumulateStatistics", prepareStatistics);

}  // namespace
}  // namespace exemplars
