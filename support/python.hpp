// This program, and the Python package that comes with it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace mxhw::support {

std::filesystem::path own_program();

// The folder that holds the package. Throws Error, naming the command, if it is missing.
std::filesystem::path python_folder(const std::string& command);

// The words that run the package's module of this name.
std::vector<std::string> python_command(const std::string& module);

}  // namespace mxhw::support
