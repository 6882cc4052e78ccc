mxhw_test(explore mxhw_explore mxhw::model)
