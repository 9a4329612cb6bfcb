// The sample covariance of M variables over N observations. The data are centred in place.
#pragma once

#include "common/arrays.h"

ARRAY double data[N][M], mean[M], covariance[M][M];
#define RESULT covariance

static void fill(void) {
  fill_randomly(data, sizeof data);
  fill_with_rubbish(mean, sizeof mean);
  fill_with_rubbish(covariance, sizeof covariance);
}

#include "common/driver.h"
