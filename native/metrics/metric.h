// A metric on points, chosen at run time. Each is defined by one header in metrics/definitions.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/fields.h"
#include "metrics/traits.h"

namespace exemplars {

struct MetricEntry {
  std::string_view name;
  MetricTraits traits;
};

extern const std::span<const MetricEntry> kMetricEntries;

struct Metric {
  std::uint32_t index = 0;  // In kMetricEntries.

  static std::optional<Metric> find(std::string_view name);

  std::string_view name() const { return kMetricEntries[index].name; }
  const MetricTraits* operator->() const { return &kMetricEntries[index].traits; }
  EXEMPLARS_FIELDS(index)
};

}  // namespace exemplars
