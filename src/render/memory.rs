//! Counts a plan's buffers and textures before any is made, and refuses a frame that is too much.

use crate::{
    budget::Bytes,
    diagnostic::Diagnostic,
    gpu::{Demand, has_room},
    recipe::Request,
    scene::{Scene, footprint::Tally},
};

/// What a frame would take on the GPU.
pub struct GpuDemand {
    pub buffers: Demand,
    pub pictures: Demand,
    /// The textures that grow with the size of the frame.
    pub textures: Demand,
}

/// Adds the demand to what planning has counted.
pub fn check(
    tally: &mut Tally,
    demand: &GpuDemand,
    device: &wgpu::Device,
    scene: &Scene,
    request: &Request,
) -> Result<(), Diagnostic> {
    let on_the_cpu = tally.outstanding();
    for part in [demand.buffers, demand.pictures, demand.textures] {
        tally.count(part.needed, part.held);
    }
    let on_the_gpu = tally.outstanding().saturating_sub(on_the_cpu);
    tally.count(request.readback_bytes, 0);

    let refusal = match tally.shortfall() {
        Some(shortfall) => Diagnostic::error(format!("this frame would take {shortfall}")),
        None if has_room(device, on_the_gpu) => return Ok(()),
        None => Diagnostic::error(format!(
            "this frame would take {} more of the GPU's memory, which it lacks",
            Bytes(on_the_gpu)
        )),
    };
    let for_pixels = demand.textures.needed + request.readback_bytes;
    if for_pixels > tally.largest_share() {
        Err(blame_the_size(refusal, for_pixels, scene, request))
    } else {
        Err(tally.explain(refusal))
    }
}

fn blame_the_size(refusal: Diagnostic, bytes: u64, scene: &Scene, request: &Request) -> Diagnostic {
    let size = request.resolution(scene).size;
    let share = format!(
        "its layers and passes at {}×{} pixels take {}",
        size.x,
        size.y,
        Bytes(bytes)
    );
    if request.supersample > 1 {
        return refusal.hint(format!(
            "{share}; supersample less, or draw it at a smaller size"
        ));
    }
    let is_own_size = request.size() == scene.size().round().as_uvec2();
    match scene.trees.get("").and_then(|tree| tree.get("size")) {
        Some(written) if is_own_size => {
            let refusal = refusal.at(&written.span);
            refusal.hint(format!("{share}; reduce `size`"))
        }
        _ => refusal.hint(format!("{share}; draw it at a smaller size")),
    }
}
