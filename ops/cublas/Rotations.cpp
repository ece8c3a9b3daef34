// The routines that make a rotation from a few scalars. They compute on the host, and read every
// scalar first, so that nothing is written if one is in the wrong place.

#include "ops/cublas/Routines.h"

#include <cmath>
#include <complex>

namespace vx::blas {
namespace {

template <class T> T read(Call &call, const char *name, Pointer place) {
  T value;
  call.readScalar(name, place, &value);
  return value;
}

/// Givens's rotation takes (a, b) to (r, 0).
template <class T> struct Givens {
  T a, b, s;
  decltype(std::abs(a)) c;
};

/// b becomes a number from which c and s can be found again.
template <class T> void solve(Givens<T> &rotation) {
  auto &[a, b, s, c] = rotation;
  const bool aIsLarger = std::abs(a) > std::abs(b);
  const T r = std::copysign(std::hypot(a, b), aIsLarger ? a : b);
  c = r == 0 ? 1 : a / r;
  s = r == 0 ? 0 : b / r;
  a = r;
  b = s;
  if (!aIsLarger && r != 0)
    b = c == 0 ? 1 : 1 / c;
}

template <class T> void solve(Givens<std::complex<T>> &rotation) {
  auto &[a, b, s, c] = rotation;
  const T size = std::abs(a);
  const T length = std::hypot(size, std::abs(b));
  c = size == 0 ? 0 : size / length;
  s = size == 0 ? 1 : a / size * std::conj(b) / length;
  a = size == 0 ? b : a / size * length;
}

template <class T> void makeRotation(Call &call, Pointer a, Pointer b, Pointer c, Pointer s) {
  Givens<T> rotation = {read<T>(call, "a", a), read<T>(call, "b", b), read<T>(call, "s", s),
                        read<decltype(rotation.c)>(call, "c", c)};
  solve(rotation);
  call.writeScalar("a", a, &rotation.a);
  call.writeScalar("b", b, &rotation.b);
  call.writeScalar("c", c, &rotation.c);
  call.writeScalar("s", s, &rotation.s);
}

/// The matrix h takes (x, y) to (x, 0), where the two have the squared weights d.
template <class T> struct Modified {
  T d[2], x;
  T flag =
      -1; ///< Says which of h's elements are implied: none, for 0 the diagonal, for 1 the rest.
  T h[2][2] = {};

  void solve(T y) {
    const T first = d[0] * x * x;
    const T second = d[1] * y * y;
    const bool keepsOrder = std::abs(first) > std::abs(second);
    if (d[0] >= 0 && d[1] * y == 0) {
      flag = -2;
    } else if (d[0] < 0 || (!keepsOrder && second < 0)) {
      *this = {};
    } else if (keepsOrder) {
      const T growth = 1 + second / first;
      *this = {
          {d[0] / growth, d[1] / growth}, x * growth, 0, {{1, d[1] * y / (d[0] * x)}, {-y / x, 1}}};
    } else {
      const T growth = 1 + first / second;
      *this = {
          {d[1] / growth, d[0] / growth}, y * growth, 1, {{d[0] * x / (d[1] * y), 1}, {-1, x / y}}};
    }
    if (flag >= 0) {
      keepInRange(0);
      keepInRange(1);
    }
  }

  void keepInRange(int row) {
    constexpr T kStep = 4096;
    while (std::isfinite(d[row]) && d[row] != 0 &&
           (std::abs(d[row]) <= 1 / (kStep * kStep) || std::abs(d[row]) >= kStep * kStep)) {
      const T factor = std::abs(d[row]) < 1 ? 1 / kStep : kStep;
      flag = -1;
      d[row] /= factor * factor;
      h[row][0] *= factor;
      h[row][1] *= factor;
      if (row == 0)
        x *= factor;
    }
  }

  bool stores(int row, int column) const { return flag == -1 || flag == (row == column); }
};

template <class T>
void makeModified(Call &call, Pointer d1, Pointer d2, Pointer x1, Pointer y1, Pointer param) {
  Modified<T> rotation = {{read<T>(call, "d1", d1), read<T>(call, "d2", d2)},
                          read<T>(call, "x1", x1)};
  rotation.solve(read<T>(call, "y1", y1));
  call.writeScalar("param", param, &rotation.flag);
  call.writeScalar("d1", d1, &rotation.d[0]);
  call.writeScalar("d2", d2, &rotation.d[1]);
  call.writeScalar("x1", x1, &rotation.x);
  for (int place = 0; place < 4; ++place)
    if (rotation.stores(place % 2, place / 2))
      call.writeScalar("param", static_cast<T *>(param.data) + 1 + place,
                       &rotation.h[place % 2][place / 2]);
}

} // namespace

void rotg(Call &call, Pointer a, Pointer b, Pointer c, Pointer s) {
  if (a.dtype == DType::Float32)
    makeRotation<float>(call, a, b, c, s);
  else if (a.dtype == DType::Float64)
    makeRotation<double>(call, a, b, c, s);
  else if (a.dtype == DType::Complex64)
    makeRotation<std::complex<float>>(call, a, b, c, s);
  else
    makeRotation<std::complex<double>>(call, a, b, c, s);
}

void rotmg(Call &call, Pointer d1, Pointer d2, Pointer x1, Pointer y1, Pointer param) {
  (d1.dtype == DType::Float32 ? makeModified<float> : makeModified<double>)(call, d1, d2, x1, y1,
                                                                            param);
}

} // namespace vx::blas
