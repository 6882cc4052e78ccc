// Catch2 2 is compiled here. Version 3 comes as a library, with its own main.
#define CATCH_CONFIG_MAIN
#include "tests/catch.hpp"
