#include "gap/linear_algebra.h"

#include "tensors/one_dnn.h"

#include <ATen/Parallel.h>
#include <torch/types.h>

// Declared here because GCC's omp.h does not parse in Clang's tools.
extern "C" void omp_set_num_threads(int); // NOLINT(readability-identifier-naming)

namespace crosscap {
namespace {

using torch::Tensor;

/// Keeps LibTorch on this thread for a while, without touching its process-wide thread count.
class OneThread {
public:
    OneThread() : before_(at::get_num_threads()) { omp_set_num_threads(1); }
    OneThread(const OneThread&) = delete;
    OneThread& operator=(const OneThread&) = delete;
    ~OneThread() { omp_set_num_threads(before_); }

private:
    int before_;
    c10::InferenceMode inference_;
};

Tensor asTensor(MatrixView view) {
    return torch::from_blob(const_cast<float*>(view.values),
                            {static_cast<std::int64_t>(view.rows), static_cast<std::int64_t>(view.columns)});
}

} // namespace

void dotProducts(MatrixView first, MatrixView second, Matrix& result) {
    const OneThread oneThread;
    reshape(result, first.rows, second.rows);
    asTensor(result).copy_(rowProducts(asTensor(first), asTensor(second)));
}

Matrix matrixProduct(MatrixView left, MatrixView right) {
    const OneThread oneThread;
    Matrix result(left.rows, right.columns);
    Tensor output = asTensor(result);
    at::mm_out(output, asTensor(left), asTensor(right));
    return result;
}

SingularVectors rightSingularVectors(MatrixView matrix) {
    const OneThread oneThread;
    const auto [left, values, right] = at::linalg_svd(asTensor(matrix).to(torch::kFloat64), false);
    const double* first = values.data_ptr<double>();
    SingularVectors result{{first, first + values.numel()}, Matrix(values.numel(), matrix.columns)};
    asTensor(result.vectors).copy_(right);
    return result;
}

} // namespace crosscap
