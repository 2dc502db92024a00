#pragma once

#include "src/formats/text/listings.h"
#include "src/formats/text/table.h"

namespace candor {

// In the order of its table, without the empty rows.
Listing Ranked(Listing listing, const ReportOptions& options);

// The heaviest rows that the options allow, and one for the sum of the rest.
void WriteListing(Listing listing, const EventSums& event, const ReportOptions& options,
                  const Page& page);

}  // namespace candor
