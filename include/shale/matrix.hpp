// Matrices: `C` columns of `R` rows, column-major.
#pragma once
#include "shale/detail/hide_macros.def"

#include <utility>

#include "shale/vector.hpp"

namespace shale {

namespace detail {

/// A matrix, or a vector, as its columns.
struct Columns {
  const Handle* column[4];
  std::uint8_t count;
};
struct MatrixHandles {
  Handle column[4];
};

MatrixHandles matrix_operation(Op op, ValueType type, std::initializer_list<Columns> operands,
                               CallSite site);
/// From scalars and vectors in column order; one scalar fills the diagonal.
MatrixHandles matrix_from_parts(ValueType type, std::initializer_list<Argument> parts);
MatrixHandles matrix_resized(ValueType type, const Columns& source, CallSite site);
/// A lasting reference to the column that `index` chooses.
Value& matrix_column(Value* const* columns, int count, const Argument& index);

/// `Owner` lets argument-dependent lookup find the matrix's operators.
template <int C, int R, class Owner = Mat<C, R>>
struct MatArg {
  MatArg(const Mat<C, R>& operand, CallSite where = {}) : matrix(operand), site(where) {}
  const Mat<C, R>& matrix;
  CallSite site;
};

template <class T>
Columns columns_of(const T& operand) {
  Columns columns{{}, 1};
  if constexpr (AnyMat<T>) {
    columns.count = T::shale_columns;
    for (int c = 0; c < T::shale_columns; ++c) {
      columns.column[c] = &operand.shale_column[c].shale_handle;
    }
  } else {
    columns.column[0] = &operand.shale_handle;
  }
  return columns;
}

template <class T, int N>
concept FloatVec = AnyVec<T> && FloatLane<typename T::ShaleLane> && T::shale_lanes == N;

}  // namespace detail

/// A matrix of floats with C columns and R rows. `m[i]` is a column, and `*` is the matrix product.
template <int C, int R>
class Mat {
  using Column = Vec<float, R>;
  using Arg = detail::MatArg<C, R>;
  using Scalar = detail::Arg<float, 1>;
  using Op = detail::Op;
  using EachColumn = std::make_integer_sequence<int, C>;

  /// A copy of the first part of a constructor's arguments. Making it learns the user's line.
  template <int N>
  struct Leading {
    template <detail::VecOrNumber T>
      requires(detail::lanes_of<T> == N)
    Leading(const T& part, CallSite where = {}) : value(part, where), site(where) {}
    Vec<float, N> value;
    CallSite site;
  };
  template <class... T>
  static constexpr int total = (detail::lanes_of<T> + ...);

 public:
  using ShalePlain = Mat;
  static constexpr int shale_columns = C;
  static constexpr int shale_rows = R;
  static constexpr ValueType shale_type{ScalarType::f32, R, C};

  Mat(CallSite site = {}) : Mat(EachColumn{}, [&](int) { return Column(site); }) {}
  Mat(const Mat& other, CallSite site = {})
      : Mat(EachColumn{}, [&](int c) { return Column(other.shale_column[c], site); }) {}
  ~Mat() = default;

  /// `diagonal` times the identity.
  template <detail::VecOrNumber T>
    requires(detail::lanes_of<T> == 1)
  explicit Mat(const T& diagonal, CallSite site = {})
      : Mat(detail::matrix_from_parts(shale_type, {detail::argument_as<float>(diagonal, site)})) {}

  /// Crops another matrix, or pads it with the identity.
  template <int OtherC, int OtherR>
    requires(OtherC != C || OtherR != R)
  explicit Mat(const Mat<OtherC, OtherR>& other, CallSite site = {})
      : Mat(detail::matrix_resized(shale_type, detail::columns_of(other), site)) {}

  template <class S>
    requires(C* R == 4)
  explicit Mat(const Vec<S, 4>& all, CallSite site = {})
      : Mat(detail::matrix_from_parts(shale_type, {detail::argument(all.shale_handle, site)})) {}

  /// Scalars and vectors, in column order.
  template <detail::VecOrNumber Second, detail::VecOrNumber... Rest>
    requires(total<Second, Rest...> < C * R && total<Second, Rest...> >= C * R - 4)
  Mat(Leading<C * R - total<Second, Rest...>> first, Second second, Rest... rest)
      : Mat(detail::matrix_from_parts(shale_type,
                                      {detail::argument(first.value.shale_handle, first.site),
                                       detail::argument_as<float>(second, first.site),
                                       detail::argument_as<float>(rest, first.site)...})) {}

  template <detail::ForeignFor<Mat> T>
  Mat(const T& other, CallSite site = {}) : Mat(detail::Foreign<T>::convert(other, site)) {}

  explicit Mat(const detail::MatrixHandles& handles)
      : Mat(EachColumn{}, [&](int c) { return Column(handles.column[c]); }) {}

  Mat& operator=(Mat value) & {
    for (int c = C - 1; c >= 0; --c) {
      detail::store_temporary(shale_column[c].shale_handle, value.shale_column[c].shale_handle);
    }
    return *this;
  }

  /// The numbers, column after column. Only on the host.
  [[nodiscard]] auto value(CallSite site = {}) const {
    std::array<float, static_cast<std::size_t>(C) * R> numbers{};
    auto next = numbers.begin();
    for (const Column& column : shale_column) {
      for (const float number : column.value(site)) *next++ = number;
    }
    return numbers;
  }

  Column& operator[](detail::HostIndex c) {
    detail::check_index(c.value, C, "matrix", c.site);
    return shale_column[c.value];
  }
  Column& operator[](detail::ShaderIndex index) {
    detail::Value* columns[4];
    for (int c = 0; c < C; ++c) columns[c] = &shale_column[c];
    return static_cast<Column&>(detail::matrix_column(columns, C, index));
  }
  template <detail::BadIndex Index>
  mistake::an_index_must_be_one_integer operator[](const Index&) const = delete;
  const Column& operator[](detail::HostIndex c) const { return const_cast<Mat&>(*this)[c]; }
  const Column& operator[](detail::ShaderIndex c) const { return const_cast<Mat&>(*this)[c]; }

  // clang-format off
  template <detail::VecOrNumber... T> requires(sizeof...(T) > 1 && (detail::lanes_of<T> + ... + 0) != C * R)
  explicit Mat(const T&...) = delete;  // the components must add up to the size of the matrix

#define SHALE_EACH(site, expression) \
  Mat(EachColumn{}, [&](int c) { const CallSite at = site; return expression; })
#define SHALE_OF(arg) detail::Arg<float, R>(arg.matrix.shale_column[c], at)
#define SHALE_WITH_SCALAR(symbol)                                                                  \
  friend Mat operator symbol(Arg a, Scalar b) { return SHALE_EACH(a.site, a.matrix[c] symbol spread(b, at)); } \
  friend Mat operator symbol(Scalar a, Arg b) { return SHALE_EACH(b.site, spread(a, at) symbol b.matrix[c]); } \
  Mat& operator symbol##=(Scalar b) & { return *this = Arg(*this, b.site) symbol b; }
#define SHALE_WITH_MATRIX(symbol)                                                                  \
  SHALE_WITH_SCALAR(symbol)                                                                        \
  friend Mat operator symbol(Arg a, Arg b) { return SHALE_EACH(a.site, a.matrix[c] symbol SHALE_OF(b)); } \
  Mat& operator symbol##=(Arg b) & { return *this = Arg(*this, b.site) symbol b; }
  SHALE_WITH_MATRIX(+) SHALE_WITH_MATRIX(-) SHALE_WITH_MATRIX(/) SHALE_WITH_SCALAR(*)
  friend Mat operator+(Arg a) { return Mat(a.matrix, a.site); }
  friend Mat operator-(Arg a) { return a * Scalar(-1, a.site); }
  friend Mat matrixCompMult(Arg a, Arg b) { return SHALE_EACH(a.site, a.matrix[c] * SHALE_OF(b)); }
#undef SHALE_EACH
#undef SHALE_OF
#undef SHALE_WITH_SCALAR
#undef SHALE_WITH_MATRIX
  // clang-format on

  Mat& operator++() & { return *this += 1; }
  Mat& operator--() & { return *this -= 1; }
  Mat operator++(int) & { return std::exchange(*this, *this + 1); }
  Mat operator--(int) & { return std::exchange(*this, *this - 1); }

  template <int K>
  friend Mat<K, R> operator*(Arg a, const Mat<K, C>& b) {
    return Mat<K, R>(product(Mat<K, R>::shale_type, a.matrix, b, a.site));
  }
  template <detail::FloatVec<C> V>
  friend Column operator*(Arg a, const V& v) {
    return Column(product(Column::shale_type, a.matrix, v, a.site).column[0]);
  }
  template <detail::FloatVec<R> V>
  friend Vec<float, C> operator*(const V& v, Arg b) {
    return Vec<float, C>(product(Vec<float, C>::shale_type, v, b.matrix, b.site).column[0]);
  }
  Mat& operator*=(detail::MatArg<C, C> b) & {
    return *this = Mat(product(shale_type, *this, b.matrix, b.site));
  }
  template <class V>
    requires(C == R) && detail::FloatVec<std::remove_cvref_t<V>, R>
  friend decltype(auto) operator*=(V&& v, Arg b) {
    return static_cast<V&&>(v) = Column(product(Column::shale_type, v, b.matrix, b.site).column[0]);
  }

  /// There is no matrix of bools, so these compare whole matrices.
  friend Boolean operator==(Arg a, Arg b) {
    Boolean same(true, a.site);
    for (int c = 0; c < C; ++c) {
      const auto equal = a.matrix[c] == detail::Arg<float, R>(b.matrix[c], a.site);
      same = same && Boolean(detail::operate(Op::all, Boolean::shale_type,
                                             detail::argument(equal.shale_handle, a.site)));
    }
    return same;
  }
  friend Boolean operator!=(Arg a, Arg b) { return !(a == b); }

  Column shale_column[static_cast<std::size_t>(C)];

 private:
  template <int... Index, class MakeColumn>
  Mat(std::integer_sequence<int, Index...> /*columns*/, const MakeColumn& make)
      : shale_column{make(Index)...} {}

  static Column spread(detail::Argument scalar, CallSite site) {
    scalar.site = site;
    return Column(detail::construct(Column::shale_type, scalar));
  }
  template <class A, class B>
  static detail::MatrixHandles product(ValueType type, const A& a, const B& b, CallSite site) {
    return detail::matrix_operation(Op::matmul, type,
                                    {detail::columns_of(a), detail::columns_of(b)}, site);
  }
};

namespace detail {

template <class T>
concept FloatScalar = Fits<T, float, 1>;
template <class A, class B>
concept MatPair = AnyOperand<A> && AnyOperand<B> && (AnyMat<A> || AnyMat<B>) && !FloatScalar<A> &&
                  !FloatScalar<B>;
template <class A, class B>
concept Multipliable = A::shale_columns == B::shale_rows || FloatVec<B, A::shale_columns> ||
                       FloatVec<A, B::shale_rows>;
template <class A, class B>
concept SameShape = std::is_same_v<typename A::ShalePlain, typename B::ShalePlain>;

}  // namespace detail

template <class A, class B>
  requires detail::MatPair<A, B> && (!detail::Multipliable<A, B>)
mistake::matrix_and_operand_sizes_do_not_match operator*(const A&, const B&) = delete;
#define SHALE_REFUSE(symbol)                                     \
  template <class A, class B>                                    \
    requires detail::MatPair<A, B> && (!detail::SameShape<A, B>) \
  mistake::matrix_and_operand_sizes_do_not_match operator symbol(const A&, const B&) = delete;
SHALE_REFUSE(+)
SHALE_REFUSE(-)
SHALE_REFUSE(/)
#undef SHALE_REFUSE

/// Exchanges rows and columns.
template <int C, int R>
Mat<R, C> transpose(const Mat<C, R>& m, CallSite site = {}) {
  return Mat<R, C>(detail::matrix_operation(detail::Op::transpose, Mat<R, C>::shale_type,
                                            {detail::columns_of(m)}, site));
}

/// The inverse of a square matrix. It is undefined for a singular one.
template <int N>
Mat<N, N> inverse(const Mat<N, N>& m, CallSite site = {}) {
  return Mat<N, N>(detail::matrix_operation(detail::Op::inverse, Mat<N, N>::shale_type,
                                            {detail::columns_of(m)}, site));
}

/// The determinant of a square matrix.
template <int N>
Float determinant(const Mat<N, N>& m, CallSite site = {}) {
  return Float(detail::matrix_operation(detail::Op::determinant, Float::shale_type,
                                        {detail::columns_of(m)}, site)
                   .column[0]);
}

/// The matrix whose column c is `column * row[c]`.
template <int R, int C>
  requires(R > 1 && C > 1)
Mat<C, R> outerProduct(const Vec<float, R>& column, const Vec<float, C>& row, CallSite site = {}) {
  Mat<C, R> product(site);
  for (int c = 0; c < C; ++c) product[c] = column * detail::Arg<float, R>(row[{c, site}], site);
  return product;
}

/// GLSL's mat2. `Mat2(1)` is the identity.
using Mat2 = Mat<2, 2>;
/// GLSL's mat3. `Mat3(1)` is the identity, and `Mat3(m)` the upper left corner of a `Mat4`.
using Mat3 = Mat<3, 3>;
/// GLSL's mat4. `Mat4(1)` is the identity, and `m[3]` the last column.
using Mat4 = Mat<4, 4>;
/// The same as `Mat2`.
using Mat2x2 = Mat<2, 2>;
/// Two columns of three rows.
using Mat2x3 = Mat<2, 3>;
/// Two columns of four rows.
using Mat2x4 = Mat<2, 4>;
/// Three columns of two rows.
using Mat3x2 = Mat<3, 2>;
/// The same as `Mat3`.
using Mat3x3 = Mat<3, 3>;
/// Three columns of four rows.
using Mat3x4 = Mat<3, 4>;
/// Four columns of two rows.
using Mat4x2 = Mat<4, 2>;
/// Four columns of three rows.
using Mat4x3 = Mat<4, 3>;
/// The same as `Mat4`.
using Mat4x4 = Mat<4, 4>;

}  // namespace shale

#include "shale/detail/restore_macros.def"
