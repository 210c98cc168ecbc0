#include "metrics/metric.h"

#include "metrics/dispatch.h"

namespace exemplars {
namespace {

#define EXEMPLARS_ENTRY(name, Definition) {name, metrics::Definition::kTraits},
constexpr MetricEntry kEntries[] = {EXEMPLARS_FOR_EACH_METRIC(EXEMPLARS_ENTRY)};

}  // namespace

constinit const std::span<const MetricEntry> kMetricEntries = kEntries;

std::optional<Metric> Metric::find(std::string_view name) {
  const auto entry = std::ranges::find(kMetricEntries, name, &MetricEntry::name);
  if (entry == kMetricEntries.end()) return std::nullopt;
  return Metric{static_cast<std::uint32_t>(entry - kMetricEntries.begin())};
}

}  // namespace exemplars
