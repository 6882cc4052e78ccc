mxhw_component(mxhw_gates mxhw_spec)
