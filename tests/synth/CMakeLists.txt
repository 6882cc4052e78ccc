mxhw_test(synth mxhw_synth mxhw::model)
