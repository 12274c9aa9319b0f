//! The modules that one stream uses.

use glam::UVec4;

use super::{
    MODULES,
    module::{Hook, Listed, ModulePicture, StepClock, Surroundings},
};
use crate::{
    particles::{reach::TravelLimits, tables::Tables},
    scene::{Emitter, Node},
    value::{Clock, Individuality, Lately, List, Vec4Table},
};

/// A bit for each of [`MODULES`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModuleSet(u32);

impl ModuleSet {
    fn those(is_in: impl Fn(&Listed) -> bool) -> Self {
        let bits = MODULES
            .iter()
            .enumerate()
            .map(|(bit, module)| u32::from(is_in(module)) << bit);
        Self(bits.sum())
    }

    #[cfg(test)]
    pub fn all() -> Self {
        Self::those(|_| true)
    }

    pub fn of(emitter: &Emitter) -> Self {
        Self::those(|module| (module.is_asked_for)(emitter))
    }

    /// With those that a force field or a collider needs.
    pub fn with(self, actor: &Node) -> Self {
        Self(self.0 | Self::those(|module| (module.is_needed_by)(actor)).0)
    }

    /// Each with its place in [`MODULES`].
    pub(super) fn numbered(self) -> impl Iterator<Item = (usize, &'static Listed)> {
        let mut bits_left = self.0;
        std::iter::from_fn(move || {
            let lowest = bits_left.trailing_zeros() as usize;
            let module = MODULES.get(lowest)?;
            bits_left &= !(1 << lowest);
            Some((lowest, module))
        })
    }

    pub(super) fn iter(self) -> impl Iterator<Item = &'static Listed> {
        self.numbered().map(|(_, module)| module)
    }

    pub fn has(self, hook: Hook) -> bool {
        self.iter().any(|module| module.hooks.contains(&hook))
    }

    pub fn looks_around(self) -> bool {
        self.iter().any(|module| module.looks_around)
    }

    pub fn attributes(self) -> u32 {
        self.iter().filter(|module| module.has_attribute).count() as u32
    }

    /// Those of every module, used or not, in the order of [`MODULES`].
    pub fn variations(
        emitter: &Emitter,
        individuality: &Individuality,
        clock: Clock,
    ) -> Vec<Vec4Table> {
        let of_module = |module: &Listed| {
            // Its shader still looks for them, if other nodes bring it in.
            if !(module.is_asked_for)(emitter) {
                return Vec4Table(vec![UVec4::ZERO; module.vec4s as usize]);
            }
            individuality.tabulate(clock, |clock| {
                (module.own_values)(
                    emitter,
                    StepClock {
                        start: clock,
                        middle: clock,
                    },
                )
            })
        };
        MODULES.iter().map(of_module).collect()
    }

    pub fn pictures(self, around: &Surroundings) -> Vec<ModulePicture> {
        self.iter()
            .flat_map(|module| (module.pictures)(around))
            .collect()
    }

    pub fn travel(self, around: &Surroundings, life: f32) -> TravelLimits {
        let mut travel = TravelLimits::coasting(life);
        for module in self.iter() {
            (module.extend_in_world)(around, &mut travel);
        }
        travel
    }

    /// The same, from the emitter alone.
    pub fn own_travel(self, emitter: &Emitter, lately: Lately, life: f32) -> TravelLimits {
        let mut travel = TravelLimits::coasting(life);
        for module in self.iter() {
            (module.extend)(emitter, lately, &mut travel);
        }
        travel
    }

    /// Writes an entry for the frame's step and each of the `steps` before it, newest first, or one
    /// for all if nothing changes. `own_values_vary` is of the emitter's fields.
    pub fn write(
        self,
        around: &Surroundings,
        own_values_vary: bool,
        steps: i64,
        tables: &mut Tables,
    ) -> List {
        let varies = own_values_vary || self.iter().any(|module| (module.sees_change)(around));
        let count = if varies { steps + 1 } else { 1 };
        let instance = around.instance();
        let grid = around.grid;
        let mut entries = std::mem::take(&mut tables.waiting);
        for ago in 0..count {
            let step = grid.now - ago;
            let start = if own_values_vary {
                instance.clock_at(grid.moment(step, 0.0))
            } else {
                instance.clock
            };
            let middle = start.at(start.time + grid.step_seconds / 2.0);
            for module in self.iter() {
                (module.write)(
                    around,
                    StepClock { start, middle },
                    step,
                    &mut entries,
                    tables,
                );
            }
            // The frame will be refused, and must not take all memory first.
            if tables.is_over_limit() || entries.is_over_limit() {
                break;
            }
        }
        let first = tables.vec4s.append(&entries);
        entries.0.clear();
        tables.waiting = entries;
        List {
            first,
            count: count as u32,
        }
    }
}
