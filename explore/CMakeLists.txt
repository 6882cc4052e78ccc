mxhw_component(mxhw_explore mxhw_compile mxhw_synth)
mxhw_sources_in(mxhw_explore sweep tables)
mxhw_light_optimisation(mxhw_explore)
mxhw_embed(mxhw_explore tables.inc tables/data/*.json)
