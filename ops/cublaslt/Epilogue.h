// What cublasLtMatmul does to a product before it becomes the result.
#pragma once

#include "ops/cublaslt/Descriptors.h"

namespace vx::blas::lt {

class Epilogue {
public:
  enum class Activation { None, Relu, Gelu };
  /// What becomes of the auxiliary matrix: the activation's argument, or for ReLU a bit for each
  /// element of that which is positive.
  enum class Aux { Unused, Saved, GivesSlope };
  /// A bias is added to each column, or is set to the sum of something.
  enum class Bias { Unused, Added, SumOfResult, SumOfA, SumOfB };

  struct Steps {
    cublasLtEpilogue_t name;
    Activation activation;
    Aux aux;
    Bias bias;
  };

  /// Checks all that does not depend on addresses. The tensors are [batch, rows, columns].
  Epilogue(const MatmulDescription &description, const Tensor &a, const Tensor &b, const Tensor &d);

  bool hasBias() const { return steps.bias != Bias::Unused; }
  bool changesProduct() const {
    return steps.activation != Activation::None || steps.bias == Bias::Added;
  }
  void checkMemory() const;

  /// Changes the product in place, and writes the other outputs.
  void apply(Call &call, const Tensor &product) const;

private:
  void describeBias(const MatmulDescription &description, const Tensor &d);
  void describeAux(const MatmulDescription &description, const Tensor &d);
  void sumIntoBias(Call &call, const Tensor &matrices) const;
  void saveSigns(Call &call, const Tensor &product) const;
  void maskBySigns(Call &call, const Tensor &product) const;

  Steps steps;
  Tensor a, b;
  Tensor bias; ///< [batch, length, 1]
  Tensor aux;  ///< Like the result; or for ReLU, uint8 [batch, columns, rows / 8, 1].
};

} // namespace vx::blas::lt
