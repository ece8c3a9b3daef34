#include "ops/cublaslt/Epilogue.h"

#include "ops/operators/arange/Arange.h"
#include "ops/operators/binary/Binary.h"
#include "ops/operators/copy/Copy.h"
#include "ops/operators/reduce/Reduce.h"
#include "ops/operators/ternary/Ternary.h"
#include "ops/operators/unary/Unary.h"

#include <algorithm>

namespace vx::blas::lt {
namespace {

#define VX_EPILOGUE(name, activation, aux, bias)                                                   \
  {CUBLASLT_EPILOGUE_##name, Epilogue::Activation::activation, Epilogue::Aux::aux,                 \
   Epilogue::Bias::bias}
constexpr Epilogue::Steps kEpilogues[] = {
    VX_EPILOGUE(DEFAULT, None, Unused, Unused),
    VX_EPILOGUE(BIAS, None, Unused, Added),
    VX_EPILOGUE(BGRADA, None, Unused, SumOfA),
    VX_EPILOGUE(BGRADB, None, Unused, SumOfB),
    VX_EPILOGUE(RELU, Relu, Unused, Unused),
    VX_EPILOGUE(RELU_BIAS, Relu, Unused, Added),
    VX_EPILOGUE(RELU_AUX, Relu, Saved, Unused),
    VX_EPILOGUE(RELU_AUX_BIAS, Relu, Saved, Added),
    VX_EPILOGUE(DRELU, Relu, GivesSlope, Unused),
    VX_EPILOGUE(DRELU_BGRAD, Relu, GivesSlope, SumOfResult),
    VX_EPILOGUE(GELU, Gelu, Unused, Unused),
    VX_EPILOGUE(GELU_BIAS, Gelu, Unused, Added),
    VX_EPILOGUE(GELU_AUX, Gelu, Saved, Unused),
    VX_EPILOGUE(GELU_AUX_BIAS, Gelu, Saved, Added),
    VX_EPILOGUE(DGELU, Gelu, GivesSlope, Unused),
    VX_EPILOGUE(DGELU_BGRAD, Gelu, GivesSlope, SumOfResult),
};
#undef VX_EPILOGUE

constexpr int kByteBits = 8;

DType floatTypeOf(const char *name, int32_t type, const Tensor &d) {
  const DType dtype = type == kLikeResult ? d.dtype : dtypeOf(static_cast<cudaDataType>(type));
  requireDType(name, dtype, kFloats);
  return dtype;
}

void requireApart(const char *name, const Tensor &written) {
  if (written.elements() > 0 && overlapsItself(written))
    refuse(name, "is too small, so the batch's outputs overlap");
}

/// A byte for each bit of the mask's bytes.
Tensor spreadBits(Call &call, const Tensor &mask) {
  return call.scratch(DType::UInt8, {mask.shape[0], mask.shape[1], mask.shape[2], kByteBits});
}

/// Those bytes, as the truth of each element of the product.
Tensor asTruths(const Tensor &bits, const Tensor &product) {
  return {bits.data, DType::Bool, product.shape, {bits.strides[0], 1, bits.strides[1]}};
}

Tensor bitNumbers(Call &call) {
  const Tensor numbers = call.scratch(DType::UInt8, {kByteBits});
  call.run(Arange{.out = numbers});
  return numbers;
}

} // namespace

Epilogue::Epilogue(const MatmulDescription &description, const Tensor &a, const Tensor &b,
                   const Tensor &d)
    : a(a), b(b) {
  const Steps *row = std::ranges::find(kEpilogues, description.epilogue, &Steps::name);
  if (row == std::end(kEpilogues))
    refuse("EPILOGUE", noneOfItsValues(description.epilogue));
  steps = *row;
  if (steps.name != CUBLASLT_EPILOGUE_DEFAULT)
    requireDType("Ddesc", d.dtype, kFloats);
  if (steps.bias != Bias::Unused)
    describeBias(description, d);
  if (steps.aux != Aux::Unused)
    describeAux(description, d);
}

void Epilogue::describeBias(const MatmulDescription &description, const Tensor &d) {
  bias = {description.bias,
          floatTypeOf("BIAS_DATA_TYPE", description.biasType, d),
          {d.shape[0], d.shape[steps.bias == Bias::SumOfB ? 2 : 1], 1},
          {description.biasBatchStride, 1, 0}};
  if (steps.bias != Bias::Added)
    requireApart("BIAS_BATCH_STRIDE", bias);
}

void Epilogue::describeAux(const MatmulDescription &description, const Tensor &d) {
  const int64_t leading = description.auxLeading;
  const int64_t stride = description.auxBatchStride;
  requireAtLeast("EPILOGUE_AUX_LD", leading, d.shape[1]);
  if (steps.activation == Activation::Gelu) {
    aux = {description.aux,
           floatTypeOf("EPILOGUE_AUX_DATA_TYPE", description.auxType, d),
           d.shape,
           {stride, 1, leading}};
  } else {
    constexpr int kMultiple = 128;
    if (leading % kMultiple != 0 || stride % kMultiple != 0)
      refuse("EPILOGUE_AUX_LD", "and the batch's stride count bits, and must be multiples of 128");
    aux = {description.aux,
           DType::UInt8,
           {d.shape[0], d.shape[2], divideRoundingUp(d.shape[1], kByteBits), 1},
           {stride / kByteBits, leading / kByteBits, 1, 0}};
  }
  if (steps.aux == Aux::Saved)
    requireApart("EPILOGUE_AUX_BATCH_STRIDE", aux);
}

void Epilogue::checkMemory() const {
  requireReachable("BIAS_POINTER", bias);
  requireReachable("EPILOGUE_AUX_POINTER", aux);
}

void Epilogue::apply(Call &call, const Tensor &product) const {
  const bool isRelu = steps.activation == Activation::Relu;
  if (steps.bias == Bias::Added)
    call.run(Binary{Binary::Function::Add, product, call.converted(bias, product.dtype), product});

  if (steps.aux == Aux::Saved && isRelu)
    saveSigns(call, product);
  else if (steps.aux == Aux::Saved)
    call.run(Copy{product, aux});

  if (steps.aux == Aux::GivesSlope && isRelu)
    maskBySigns(call, product);
  else if (steps.aux == Aux::GivesSlope)
    call.run(Binary{Binary::Function::GeluTanhBackward, product, call.converted(aux, product.dtype),
                    product});
  else if (steps.activation != Activation::None)
    call.run(Unary{isRelu ? Unary::Function::Relu : Unary::Function::GeluTanh, product, product});

  if (steps.bias == Bias::SumOfResult)
    sumIntoBias(call, product);
  else if (steps.bias == Bias::SumOfA)
    sumIntoBias(call, a);
  else if (steps.bias == Bias::SumOfB)
    sumIntoBias(call, b.transposed(1, 2));
}

void Epilogue::sumIntoBias(Call &call, const Tensor &matrices) const {
  const Tensor terms =
      matrices.dtype == bias.dtype ? matrices : call.converted(matrices, widened(matrices.dtype));
  const Tensor sums = call.scratch(terms.dtype, bias.shape);
  call.run(Reduce{Reduce::Function::Sum, terms, sums, {2}, true});
  call.run(Copy{sums, bias});
}

void Epilogue::saveSigns(Call &call, const Tensor &product) const {
  const Tensor bits = spreadBits(call, aux);
  const Tensor bytes = call.scratch(DType::Int64, aux.shape);
  call.run(Copy{0, bits});
  call.run(Binary{Binary::Function::Ge, product, 0, asTruths(bits, product)});
  call.run(Binary{Binary::Function::ShiftLeft, bits, bitNumbers(call), bits});
  call.run(Reduce{Reduce::Function::Sum, bits, bytes, {3}, true});
  call.run(Copy{bytes, aux});
}

void Epilogue::maskBySigns(Call &call, const Tensor &product) const {
  const Tensor bits = spreadBits(call, aux);
  call.run(Binary{Binary::Function::ShiftRight, aux, bitNumbers(call), bits});
  call.run(Binary{Binary::Function::BitwiseAnd, bits, 1, bits});
  call.run(Ternary{Ternary::Function::Where, asTruths(bits, product), product, 0, product});
}

} // namespace vx::blas::lt
