// Lists the fields of a struct by name, for serialization and for overriding tuning parameters.
#pragma once

#include <algorithm>
#include <string_view>
#include <tuple>

// Goes inside the struct, after the fields: EXEMPLARS_FIELDS(centre, scale)
#define EXEMPLARS_FIELDS(...)                                   \
  static constexpr std::string_view kFieldNames = #__VA_ARGS__; \
  auto getFields() { return std::tie(__VA_ARGS__); }            \
  auto getFields() const { return std::tie(__VA_ARGS__); }

namespace exemplars {

// Calls visit(name, field) for each listed field, in order.
template <class T, class Visitor>
void forEachField(T& value, const Visitor& visit) {
  std::string_view names = T::kFieldNames;
  const auto visitNext = [&](auto& field) {
    const std::string_view name = names.substr(0, names.find(','));
    names.remove_prefix(std::min(name.size() + 2, names.size()));
    visit(name, field);
  };
  std::apply([&](auto&... fields) { (visitNext(fields), ...); }, value.getFields());
}

}  // namespace exemplars
