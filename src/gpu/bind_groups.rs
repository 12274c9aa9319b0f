//! Bind groups, kept by what they bind.

use rustc_hash::FxHashMap;

use super::tracked::{Tracked, Tracker};

#[derive(Default)]
pub struct BindGroups {
    /// By the pipeline's key and the serial numbers of what is bound.
    groups: FxHashMap<Vec<u64>, Tracked<wgpu::BindGroup>>,
}

impl BindGroups {
    pub fn len(&self) -> usize {
        self.groups.len()
    }

    pub fn clear(&mut self) {
        self.groups.clear();
    }

    pub fn free_idle(&mut self, tracker: &Tracker, most_idle_frames: u64) {
        self.groups
            .retain(|_, group| tracker.idle_frames(group) <= most_idle_frames);
    }

    /// `entries` is called only if there is no group with this key.
    pub fn get<'a>(
        &mut self,
        tracker: &mut Tracker,
        key: &[u64],
        layout: &wgpu::BindGroupLayout,
        entries: impl FnOnce() -> Vec<wgpu::BindGroupEntry<'a>>,
    ) -> wgpu::BindGroup {
        if let Some(known) = self.groups.get_mut(key) {
            known.last_used = tracker.frame;
            return known.raw.clone();
        }
        let descriptor = wgpu::BindGroupDescriptor {
            label: Some("fxrun"),
            layout,
            entries: &entries(),
        };
        let group = tracker.device.create_bind_group(&descriptor);
        self.groups.insert(key.into(), tracker.track(group.clone()));
        group
    }
}
