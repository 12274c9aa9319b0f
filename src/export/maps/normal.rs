//! Normals for a picture that is taken as a cushion: round at its outline, and higher where it is bright.

use glam::{Vec3, Vec4};

use super::plane::Plane;

/// The share of the relief that brightness gives. Coverage gives the rest.
const BRIGHTNESS_SHARE: f32 = 0.4;
/// In pixels of each level of the pyramid: the height that it adds.
const THICKNESS: f32 = 2.0;

/// In tangent space, with y up. `picture` is premultiplied.
pub fn normals(picture: &Plane<Vec4>) -> Plane<Vec3> {
    let relief = Plane::from_fn(picture.size, |pixel| {
        let texel = picture.at(pixel);
        let brightness = texel.truncate().element_sum() / 3.0;
        // Added light has no alpha, but a shape all the same.
        let coverage = texel.max_element();
        THICKNESS * (coverage + (brightness - coverage) * BRIGHTNESS_SHARE)
    });
    let heights = inflated(&relief);
    Plane::from_fn(picture.size, |pixel| {
        let [rightward, downward] = heights.slopes(pixel);
        Vec3::new(-rightward, downward, 1.0).normalize()
    })
}

/// The sum of ever wider blurs, each twice as high as the last, so that large shapes are as round as small ones.
fn inflated(relief: &Plane<f32>) -> Plane<f32> {
    let Some(small) = relief.halved() else {
        return relief.blurred();
    };
    let broad = inflated(&small).resized(relief.size);
    Plane::from_fn(relief.size, |pixel| {
        relief.at(pixel) + 2.0 * broad.at(pixel)
    })
    .blurred()
}
