// Coresets by importance sampling (Mair and Brefeld, "Coresets for archetypal analysis", 2019):
// draw m rows with replacement, each with probability q(x), and weight a draw by w(x) / (m·q(x)).
// Any weighted sum over the coreset is then an unbiased estimate of that sum over the data.
#pragma once

#include "core/standardizer.h"

namespace exemplars::coreset {

enum class Method {
  kAbsolute,     // q(x) is proportional to |x - mean|².
  kLightweight,  // Half absolute, half uniform (Bachem, Lucic and Krause, 2018).
  kSensitivity,  // From a k-means++ seeding (Lucic, Bachem and Krause, 2016).
  kUniform,
};

inline constexpr std::pair<const char*, Method> kMethodNames[] = {
    {"absolute", Method::kAbsolute},
    {"lightweight", Method::kLightweight},
    {"sensitivity", Method::kSensitivity},
    {"uniform", Method::kUniform}};

struct CoresetTuning {
  Index proposalsPerSeed = 16;  // For each missing seed: more save passes, but each is gathered.
  EXEMPLARS_FIELDS(proposalsPerSeed)
};

struct Request {
  Index size = 0;
  Method method = Method::kAbsolute;
  Index k = 1;  // The number of seeds, for kSensitivity.
  CoresetTuning tuning{};
};

// Distinct rows in ascending order. Repeated draws are merged by adding their weights.
struct Coreset {
  std::vector<Index> indices;
  std::vector<double> weights;
  Index seedingRounds = 0;
};

// Takes one pass, and for kSensitivity a few more.
Coreset drawCoreset(Context& context, const Dataset& data, const Standardizer& scaler,
                    const Request& request, std::uint64_t seed);

double estimateSeconds(const Dataset& data, const Request& request);

}  // namespace exemplars::coreset
