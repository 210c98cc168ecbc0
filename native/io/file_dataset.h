// Rows that stay in files. Each thread reads its block into a buffer that fits its cache, so memory
// does not grow with the data, and one thread's reading overlaps the others' computing.
#pragma once

#include <memory>

#include "core/dataset.h"
#include "io/file.h"

namespace exemplars {

// Consecutive rows of a data set, stored row-major in one file.
struct FilePart {
  std::shared_ptr<const File> file;
  Index offset;       // In bytes.
  Index first, rows;  // Among the rows of the data set.
  Index width;        // The numbers in a stored row.
  DType dtype;
  std::vector<Index> positions;  // Of the point's columns in a stored row. Empty for all of them.
  std::optional<Index> weightPosition;

  Index rowBytes() const { return getRowBytes(dtype, width); }
};

class FileDataset final : public Dataset {
 public:
  // The parts are consecutive, and need only cover the rows that will be read. `weights` has one
  // for every row, or is null.
  FileDataset(Index rows, Index columns, DType dtype, std::vector<FilePart> parts,
              const double* weights);

 private:
  Points read(Index first, Index count, Bytes& buffer) const override;

  DType dtype_;
  std::vector<FilePart> parts_;
  const double* weights_;
};

}  // namespace exemplars
