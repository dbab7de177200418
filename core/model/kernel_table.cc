#include "core/model/kernel_table.h"

#include <algorithm>

#include "core/base/status.h"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/model/kernel_table.cc"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace rankbound::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace hn = hwy::HWY_NAMESPACE;

template <typename Tag>
HWY_INLINE hn::Vec<Tag> Rbf(Tag tag, double gamma, hn::Vec<Tag> distances) {
  // Highway's Exp is wrong far below zero.
  return hn::Exp(tag, hn::Max(hn::Mul(distances, hn::Set(tag, -gamma)), hn::Set(tag, -600.0)));
}

// One panel against some rows: exp(-gamma |x - y|^2) if kRbf, else x . y.
template <bool kRbf>
HWY_INLINE void PanelValues(const double* panel, FeatureView x, double gamma, size_t stride,
                            double* out) {
  constexpr size_t kPanel = 16;
  const hn::CappedTag<double, 4> tag;
  using Vector = hn::Vec<decltype(tag)>;
  const size_t lanes = hn::Lanes(tag);
  for (size_t row = 0; row < x.rows; ++row) {
    const float* cells = x.data + row * x.width;
    for (size_t first = 0; first < kPanel; first += 4 * lanes) {
      Vector sums[4] = {hn::Zero(tag), hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};
      for (size_t index = 0; index < x.width; ++index) {
        const Vector cell = hn::Set(tag, cells[index]);
#pragma GCC unroll 4
        for (size_t part = 0; part < 4; ++part) {
          const Vector other = hn::LoadU(tag, panel + index * kPanel + first + part * lanes);
          const Vector gap = hn::Sub(cell, other);
          sums[part] =
              kRbf ? hn::MulAdd(gap, gap, sums[part]) : hn::MulAdd(cell, other, sums[part]);
        }
      }
#pragma GCC unroll 4
      for (size_t part = 0; part < 4; ++part) {
        Vector value = sums[part];
        if constexpr (kRbf) value = Rbf(tag, gamma, value);
        hn::StoreU(value, tag, out + row * stride + first + part * lanes);
      }
    }
  }
}

void FillPanel(const double* panel, FeatureView x, const Kernel& kernel, size_t stride,
               double* out) {
  if (kernel.kind == KernelKind::kRbf) {
    PanelValues<true>(panel, x, kernel.gamma, stride, out);
  } else {
    PanelValues<false>(panel, x, kernel.gamma, stride, out);
  }
}

}  // namespace rankbound::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankbound {
namespace {

HWY_EXPORT(FillPanel);

constexpr size_t kPanelLandmarks = 16;
constexpr size_t kRowsPerPanelPass = 8;

size_t PaddedToPanels(size_t count) {
  return (count + kPanelLandmarks - 1) / kPanelLandmarks * kPanelLandmarks;
}

}  // namespace

absl::StatusOr<KernelTable> KernelTable::Create(const Kernel& kernel, FeatureView landmarks,
                                                Work& work) {
  KernelTable table;
  table.kernel_ = kernel;
  table.count_ = landmarks.rows;
  table.width_ = landmarks.width;
  const size_t padded = PaddedToPanels(landmarks.rows);
  RB_ASSIGN_OR_RETURN(
      table.lease_, work.Borrow(padded * (landmarks.width + 2 * kRowsPerPanelPass) * sizeof(double),
                                "the kernel's landmarks"));
  table.panels_.resize(padded * landmarks.width);
  for (size_t row = 0; row < landmarks.rows; ++row) {
    const size_t lane = row % kPanelLandmarks;
    double* cells = table.panels_.data() + (row - lane) * landmarks.width + lane;
    for (size_t index = 0; index < landmarks.width; ++index) {
      cells[index * kPanelLandmarks] = landmarks.row(row)[index];
    }
  }
  return table;
}

void KernelTable::Visit(FeatureView x, Visitor visit) const {
  const size_t stride = PaddedToPanels(count_);
  std::vector<double> values(kRowsPerPanelPass * stride);
  for (size_t begin = 0; begin < x.rows; begin += kRowsPerPanelPass) {
    const FeatureView some = x.Slice(begin, std::min(x.rows, begin + kRowsPerPanelPass));
    for (size_t first = 0; first < count_; first += kPanelLandmarks) {
      HWY_DYNAMIC_DISPATCH(FillPanel)
      (panels_.data() + first * width_, some, kernel_, stride, values.data() + first);
    }
    if (kernel_.kind == KernelKind::kPolynomial) {
      for (double& value : std::span(values).first(some.rows * stride))
        value = kernel_.Power(value);
    }
    for (size_t row = 0; row < some.rows; ++row) {
      visit(begin + row, std::span(values).subspan(row * stride, count_));
    }
  }
}

absl::Status KernelTable::VisitInParallel(FeatureView x, Work& work, Visitor visit) const {
  return InterruptibleRanges(
      x.rows, RowsPerTask(operations_per_row()), work, [&](size_t begin, size_t end) {
        Visit(x.Slice(begin, end),
              [&](size_t row, std::span<const double> values) { visit(begin + row, values); });
      });
}

}  // namespace rankbound
#endif  // HWY_ONCE
