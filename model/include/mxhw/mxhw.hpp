// The bit-accurate model of OCP Microscaling (MX) arithmetic, with narrow scales.
#pragma once

#include <mxhw/block.hpp>
#include <mxhw/config.hpp>
#include <mxhw/cycle.hpp>
#include <mxhw/error.hpp>
#include <mxhw/format.hpp>
#include <mxhw/mac.hpp>
#include <mxhw/scale.hpp>
#include <mxhw/tensor.hpp>
#include <mxhw/tuning.hpp>
#include <mxhw/unit.hpp>
#include <mxhw/version.hpp>
