mxhw_component(mxhw_support mxhw_spec Threads::Threads nlohmann_json::nlohmann_json)

# xxHash is compiled in from its header.
find_path(MXHW_XXHASH_INCLUDE xxhash.h REQUIRED)
target_include_directories(mxhw_support SYSTEM PRIVATE ${MXHW_XXHASH_INCLUDE})
