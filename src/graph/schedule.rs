//! Lets transient textures share memory. Each is alive from its first pass to its last, and those
//! that are never alive together take turns in one *slot*, which is one real texture.

use rustc_hash::FxHashMap;

use super::{
    builder::Graph,
    pass::Access,
    resource::{Backing, TextureDesc, TextureId},
};

pub struct Schedule {
    /// The real textures that the transient ones need.
    pub slots: Vec<TextureDesc>,
    /// By texture. `None` for one that is not transient, or that no pass uses.
    slot_of: Vec<Option<usize>>,
}

impl Schedule {
    /// Fails if a pass reads a transient texture that no earlier pass has written.
    pub fn new(graph: &Graph) -> Result<Self, String> {
        let last_uses = last_uses(graph)?;
        let mut schedule = Self {
            slots: Vec::new(),
            slot_of: vec![None; graph.textures.len()],
        };
        let mut free_slots = FxHashMap::<TextureDesc, Vec<usize>>::default();
        let mut ending = Vec::new();
        for (index, pass) in graph.passes.iter().enumerate() {
            pass.work.visit_textures(|texture, _| {
                if !is_transient(graph, texture) {
                    return;
                }
                if schedule.slot_of[texture.0].is_none() {
                    let desc = graph.desc(texture);
                    let reused = free_slots.get_mut(&desc).and_then(Vec::pop);
                    let slot = reused.unwrap_or_else(|| schedule.add_slot(desc));
                    schedule.slot_of[texture.0] = Some(slot);
                }
                if last_uses[texture.0] == index {
                    ending.extend(schedule.slot_of[texture.0]);
                }
            });
            // Only now, so that a pass never writes to the slot of something that it reads.
            ending.sort_unstable();
            ending.dedup();
            for slot in ending.drain(..) {
                let desc = schedule.slots[slot];
                free_slots.entry(desc).or_default().push(slot);
            }
        }
        Ok(schedule)
    }

    fn add_slot(&mut self, desc: TextureDesc) -> usize {
        self.slots.push(desc);
        self.slots.len() - 1
    }

    pub fn slot_of(&self, texture: TextureId) -> Option<usize> {
        self.slot_of[texture.0]
    }
}

fn is_transient(graph: &Graph, texture: TextureId) -> bool {
    matches!(graph.textures[texture.0].backing, Backing::Transient)
}

/// For each texture, the index of the last pass that uses it.
fn last_uses(graph: &Graph) -> Result<Vec<usize>, String> {
    let mut last_uses = vec![0; graph.textures.len()];
    let mut is_written = vec![false; graph.textures.len()];
    for (index, pass) in graph.passes.iter().enumerate() {
        let mut reads_garbage = false;
        pass.work.visit_textures(|texture, access| {
            last_uses[texture.0] = index;
            is_written[texture.0] |= access == Access::Write;
            reads_garbage |= !is_written[texture.0] && is_transient(graph, texture);
        });
        if reads_garbage {
            return Err(format!(
                "the pass `{}` reads a texture that nothing has written",
                pass.label
            ));
        }
    }
    Ok(last_uses)
}

#[cfg(test)]
mod tests {
    use glam::{UVec2, UVec3};
    use proptest::prelude::*;

    use super::*;
    use crate::graph::{Bindings, COLOR_FORMAT, Pipeline, ShaderFile};

    /// Adds a pass that makes a texture of this width from some others.
    fn derive(graph: &mut Graph, inputs: &[TextureId], width: u32) -> TextureId {
        let output = graph.padded_texture(UVec2::splat(width), COLOR_FORMAT);
        let mut bindings = Bindings::new();
        for &input in inputs {
            bindings = bindings.read("input", input);
        }
        let pipeline = Pipeline::compute(ShaderFile::new("any"), "main");
        let bindings = bindings.write("output", output);
        graph.compute("derive", pipeline, bindings, UVec3::ONE);
        output
    }

    #[test]
    fn a_chain_of_any_length_takes_two_textures() {
        let mut graph = Graph::default();
        let mut picture = derive(&mut graph, &[], 64);
        for _ in 0..50 {
            picture = derive(&mut graph, &[picture], 64);
        }
        assert_eq!(Schedule::new(&graph).unwrap().slots.len(), 2);
    }

    #[test]
    fn persistent_and_unused_textures_take_no_slot() {
        let mut graph = Graph::default();
        let unused = graph.padded_texture(UVec2::ONE, COLOR_FORMAT);
        let kept = derive(&mut graph, &[], 64);
        graph.textures[kept.0].backing = Backing::Persistent(1);
        let schedule = Schedule::new(&graph).unwrap();
        assert_eq!(schedule.slot_of(unused), None);
        assert_eq!(schedule.slot_of(kept), None);
        assert_eq!(schedule.slots, []);
    }

    #[test]
    fn reading_what_was_never_written_is_refused_by_name() {
        let mut graph = Graph::default();
        let garbage = graph.padded_texture(UVec2::ONE, COLOR_FORMAT);
        derive(&mut graph, &[garbage], 64);
        let error = Schedule::new(&graph).err().unwrap();
        assert!(error.contains("`derive` reads"), "{error}");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        /// Plays the passes through, noting which texture each slot holds.
        #[test]
        fn every_read_finds_what_was_written(
            passes in prop::collection::vec((any::<[prop::sample::Index; 2]>(), 1..3_u32), 1..40),
        ) {
            let mut graph = Graph::default();
            let mut made = vec![derive(&mut graph, &[], 32)];
            let mut inputs_of = vec![Vec::new()];
            for (picks, size) in passes {
                let inputs = picks.map(|pick| *pick.get(&made));
                made.push(derive(&mut graph, &inputs, 32 * size));
                inputs_of.push(inputs.to_vec());
            }

            let schedule = Schedule::new(&graph).unwrap();
            let mut held = vec![None; schedule.slots.len()];
            for (&output, inputs) in made.iter().zip(inputs_of) {
                let slot = schedule.slot_of(output).unwrap();
                prop_assert_eq!(schedule.slots[slot], graph.desc(output));
                held[slot] = Some(output);
                for input in inputs {
                    prop_assert_eq!(held[schedule.slot_of(input).unwrap()], Some(input));
                }
            }
        }
    }
}
