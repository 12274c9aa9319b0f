//! What a renderer keeps of its host's doings from frame to frame.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use wgpu::TextureView;

/// A shader can read a depth buffer that has stencil only through a view of its depth alone.
#[derive(Default)]
pub struct DepthViews(Vec<TextureView>);

impl DepthViews {
    pub fn readable(&mut self, view: &TextureView) -> TextureView {
        /// A host may take turns with a few, and drops its old ones on a resize.
        const MOST_KEPT: usize = 4;
        let texture = view.texture();
        if !texture.format().is_combined_depth_stencil_format() {
            return view.clone();
        }
        if let Some(known) = self.0.iter().find(|known| known.texture() == texture) {
            return known.clone();
        }
        let readable = texture.create_view(&wgpu::TextureViewDescriptor {
            aspect: wgpu::TextureAspect::DepthOnly,
            ..Default::default()
        });
        self.0.insert(0, readable.clone());
        self.0.truncate(MOST_KEPT);
        readable
    }
}

/// Notices an encoder that was dropped and never submitted. What its frame would have stored is not there.
#[derive(Default)]
pub struct LostFrames(Arc<AtomicBool>);

/// Travels with an encoder.
struct Receipt(Option<Arc<AtomicBool>>);

impl Drop for Receipt {
    fn drop(&mut self) {
        if let Some(is_lost) = &self.0 {
            is_lost.store(true, Ordering::Relaxed);
        }
    }
}

impl LostFrames {
    pub fn watch(&self, encoder: &wgpu::CommandEncoder) {
        let mut receipt = Receipt(Some(self.0.clone()));
        encoder.on_submitted_work_done(move || {
            // The whole of it must move in here.
            let signed = &mut receipt;
            signed.0 = None;
        });
    }

    /// Whether one has been lost since the last call.
    pub fn take(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}
