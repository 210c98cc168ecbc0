// Adapters for data sets in files and on workers.
#include "binding/task.h"
#include "core/error.h"
#include "core/simd.h"
#include "distributed/remote_dataset.h"
#include "io/file_dataset.h"

namespace exemplars {
namespace {

// The object behind a file handle. Closing resets it; running jobs keep their own references.
struct FileSlot {
  mutable std::shared_ptr<const File> file;
};

std::shared_ptr<const File> readFile(const Arguments& in) {
  if (auto file = in.getHandle<FileSlot>("file")->file) return file;
  throw Error("ERR_CLOSED", "points: they have been closed");
}

FilePart readPart(const Arguments& in) {
  const Index width = in.getInteger("width");
  std::optional<Index> weightPosition;
  if (in.has("weightPosition")) weightPosition = in.getInteger("weightPosition");
  return {readFile(in),
          in.getInteger("offset"),
          in.getInteger("first"),
          in.getInteger("rows"),
          width,
          in.getDType(),
          in.getIndices("positions", width),
          weightPosition};
}

Task prepareOpenFile(const Arguments& in) {
  return {1e-4, [path = in.getString("path"), name = in.getString("name")](Context&) {
            const auto file = std::make_shared<const File>(path, name);
            return Record{{"file", Handle{std::make_shared<FileSlot>(FileSlot{file})}}};
          }};
}

// The job drops the last reference, since deleting a large temporary file takes a while.
Task prepareCloseFile(const Arguments& in) {
  return {1e-2, [file = std::move(in.getHandle<FileSlot>("file")->file)](Context&) mutable {
            file.reset();
            return Record{};
          }};
}

Task prepareReadFile(const Arguments& in) {
  const auto out = in.getOutputArray<std::uint8_t>("out");
  return {1e-9 * out.size(),
          [out, file = readFile(in), offset = in.getInteger("offset")](Context&) {
            file->read(out.data(), out.size(), offset);
            return Record{};
          }};
}

template <class T>
Task prepareGatherRowsOf(const Arguments& in) {
  const auto data = in.getDataset("points");
  const std::vector<Index> indices = in.getIndices("indices", data->rows());
  const Index count = indices.size(), columns = data->columns();
  const auto values = in.getOutputArray<T>("values", count * columns);
  const auto weights = in.getOutputArray<double>("weights", count);
  return {2e-9 * values.size(), [=](Context& context) {
            data->copyRows(context, indices, values.data(), weights.data());
            return Record{};
          }};
}

Task prepareGatherRows(const Arguments& in) {
  return visitDType(in.getObject("points").getDType(),
                    [&]<class T>(T) { return prepareGatherRowsOf<T>(in); });
}

Task prepareRunTask(const Arguments& in) {
  const auto data = in.getDataset("points");
  return {0.1, [data, pass = in.getArray<std::uint8_t>("pass"),
                rows = in.getIndices("rows", data->rows())](Context& context) {
            return Record{{"result", runTask(context, *data, pass, rows)}};
          }};
}

Task prepareVectorWidth(const Arguments&) {
  return {0, [](Context&) { return Record{{"bits", 64 * Simd<double>::kLanes}}; }};
}

const Export runTaskExport("runTask", prepareRunTask);
const Export vectorWidthExport("vectorWidth", prepareVectorWidth);
const Export openFileExport("openFile", prepareOpenFile);
const Export closeFileExport("closeFile", prepareCloseFile);
const Export readFileExport("readFile", prepareReadFile);
const Export gatherRowsExport("gatherRows", prepareGatherRows);

}  // namespace

std::shared_ptr<const Dataset> readStoredDataset(const Arguments& points) {
  const Index rows = points.getInteger("rows"), columns = points.getInteger("columns");
  if (points.has("rowsPerTask")) {
    return std::make_shared<RemoteDataset>(rows, columns, points.getInteger("rowsPerTask"));
  }
  const Arguments list = points.getObject("parts");
  std::vector<FilePart> parts(list.getInteger("length"));
  for (std::size_t index = 0; index < parts.size(); ++index) {
    parts[index] = readPart(list.getObject(std::to_string(index).c_str()));
  }
  return std::make_shared<FileDataset>(rows, columns, points.getDType(), std::move(parts),
                                       points.getArray<double>("weights", rows).data());
}

}  // namespace exemplars
