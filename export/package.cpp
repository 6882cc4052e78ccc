#include "export/package.hpp"

#include <set>

#include "export/engine/files.hpp"
#include "export/parts.hpp"
#include "support/output_folder.hpp"

namespace mxhw::package {

std::string manifest_name(const std::string& design_name) { return design_name + ".json"; }

Files make_files(const gen::Design& design, const Extras& extras) {
  const std::string& name = design.name;
  Files files;
  for (const gen::Source& source : design.sources) {
    files[source.name + ".v"] = source.text;
    files[name + ".f"] += source.name + ".v\n";
  }
  if (extras.for_chip) {
    files[name + ".sdc"] = constraints(design, extras.clock);
    files[name + ".core"] = fusesoc_core(design);
  }
  if (has_bus(design)) {
    files[name + ".h"] = engine_header(design);
    if (extras.for_chip) files.merge(engine_package(design));
  } else if (extras.for_chip) {
    files[name + "_axis.v"] = axis_wrapper(design);
    files[name + ".md"] = data_sheet(design, extras.clock);
    files.merge(bench(design));
  }
  if (extras.systemc) files["systemc/" + name + "_model.hpp"] = systemc_model(design);
  files.emplace(manifest_name(name), manifest(design, extras, files));
  return files;
}

void write_folder(const std::filesystem::path& folder, const std::string& design_name, const Files& files) {
  // Their headers invite an edit.
  const std::set<std::string> editable{design_name + ".sdc", design_name + "_ram.v",
                                       design_name + "_clock_gate.v"};
  support::write_files(folder, "the design " + design_name, files, editable);
}

}  // namespace mxhw::package
