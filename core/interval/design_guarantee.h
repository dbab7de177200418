#ifndef RANKBOUND_CORE_INTERVAL_DESIGN_GUARANTEE_H_
#define RANKBOUND_CORE_INTERVAL_DESIGN_GUARANTEE_H_

#include <initializer_list>
#include <string_view>

#include "core/base/guarantee.h"
#include "core/sample/row_design.h"

namespace rankbound {

// What a method promises for rows of this design: first what it takes of the sample, then `more`.
Guarantee DesignGuarantee(std::string_view method, GuaranteeKind kind, const RowDesign& design,
                          Delta delta, Sides sides, std::initializer_list<Assumption> more);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_DESIGN_GUARANTEE_H_
