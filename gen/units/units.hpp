// Each unit describes itself in the top module, from its input ports to its output ports.
#pragma once

#include "gen/pipeline/circuit.hpp"

namespace mxhw::gen {

void build_scale_pack(Module& top, const Config& config);
void build_scale_unpack(Module& top, const Config& config);
void build_scale_span(Module& top, const Config& config);
void build_adjust(Module& top, const Config& config);
void build_quant(Module& top, const Config& config);
void build_dequant(Module& top, const Config& config);
void build_dot(Module& top, const Config& config);
void build_mac(Module& top, const Config& config);
void build_array(Module& top, const Config& config);

}  // namespace mxhw::gen
