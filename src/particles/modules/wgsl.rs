//! Writes the WGSL that joins a set of modules.

use super::{
    module::{Hook, Listed},
    set::ModuleSet,
};
use crate::{
    linker::{Linker, shader_name},
    particles::layout::FIRST_MODULE_VARIATIONS,
    scene::collider_shapes_wgsl,
    value::wgsl_constants,
};

/// Each with its name and the type of its `so_far`.
const HOOKS: [(Hook, &str, &str); 10] = [
    (Hook::Birth, "birth", "Born"),
    (Hook::Spawn, "spawn", "Motion"),
    (Hook::Travel, "travel", "Motion"),
    (Hook::Before, "before", "Motion"),
    (Hook::Pull, "pull", "Pull"),
    (Hook::Flow, "flow", "vec3f"),
    (Hook::Meet, "meet", "Contact"),
    (Hook::After, "after", "Motion"),
    (Hook::Kill, "kill", "f32"),
    (Hook::Place, "place", "Placed"),
];

impl ModuleSet {
    pub fn constants_wgsl(self) -> String {
        let entry_vec4s: u32 = self.iter().map(|module| module.vec4s).sum();
        wgsl_constants![
            ATTRIBUTES = self.attributes(),
            ENTRY_VEC4S = entry_vec4s,
            HAS_CONTACTS = self.has(Hook::Meet),
        ]
    }

    /// Offers `pipeline/modules`, which has a function `modules_HOOK` for each hook, and what the
    /// modules' own files import.
    pub fn provide(self, linker: &mut Linker) {
        let file = |module: &Listed| shader_name(&format!("particles/modules/{}", module.name));
        let mut imports: Vec<_> = self.iter().map(file).collect();
        imports.push("particles/mover");
        linker.provide_importing("pipeline/modules", self.hooks_wgsl(), imports);
        let imports = vec!["particles/mover", "draw/variation"];
        linker.provide_importing("pipeline/module_values", self.values_wgsl(), imports);
        let (shapes, files) = collider_shapes_wgsl();
        let files = files.iter().map(|file| shader_name(file)).collect();
        linker.provide_importing("pipeline/collider_shapes", shapes, files);
    }

    fn hooks_wgsl(self) -> String {
        let mut text = String::new();
        for (hook, name, kind) in HOOKS {
            text += &format!("fn modules_{name}(mover: Mover, start: {kind}) -> {kind} {{\n");
            text += "    var so_far = start;\n";
            for module in self.iter().filter(|module| module.hooks.contains(&hook)) {
                text += &format!("    so_far = {}_{name}(mover, so_far);\n", module.name);
            }
            text += "    return so_far;\n}\n";
        }
        text
    }

    fn values_wgsl(self) -> String {
        let mut text = String::new();
        let mut offset = 0;
        let mut attributes = 0;
        for (number, module) in self.numbered() {
            let Listed { name, values, .. } = module;
            if module.has_attribute {
                text += &format!("const {}_ATTRIBUTE = {attributes};\n", name.to_uppercase());
                attributes += 1;
            }
            text += &(module.shared_wgsl)();
            text += &values.wgsl_with_reader("vec4s");
            let kind = values.name;
            let variations = format!("{}_VARIATIONS", name.to_uppercase());
            text += &format!(
                "const {variations} = {}u;\n",
                FIRST_MODULE_VARIATIONS + number as u32
            );
            for (function, variation) in
                [("values", "variation"), ("mean_values", "mean_variation")]
            {
                text += &values.wgsl_variation(variation, u32::MAX);
                text += &format!(
                    "fn {name}_{function}(mover: Mover) -> {kind} {{
                        var values = read_{kind}(module_entry(mover) + {offset}u);
                        if IS_INDIVIDUAL {{
                            let variations = variations_of(mover.job, {variations});
                            values = with_{variation}_{kind}(values, variations, individual_of(mover));
                        }}
                        return values;
                    }}\n"
                );
            }
            offset += module.vec4s;
        }
        text
    }
}
