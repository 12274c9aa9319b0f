//! Colour under clear pixels, so that filtering straight alpha leaves no dark fringe.

use crate::Image;

/// Gives each clear pixel the colour of the nearest one that is not. The picture has 8 or 16 bits a
/// channel.
pub fn spread_color(image: &mut Image) {
    let width = image.width as usize;
    if image.bytes.len() == 4 * width * image.height as usize {
        spread::<4>(image.bytes.as_chunks_mut().0, width);
    } else {
        spread::<8>(image.bytes.as_chunks_mut().0, width);
    }
}

/// A distance transform in two sweeps, which read memory in order: each frame of a sequence goes
/// through it.
fn spread<const DEPTH: usize>(pixels: &mut [[u8; DEPTH]], width: usize) {
    let color_bytes = DEPTH / 4 * 3;
    let is_clear = |pixel: &[u8; DEPTH]| pixel[color_bytes..].iter().all(|&byte| byte == 0);
    // Steps to the pixel whose colour each has.
    let mut steps: Vec<u32> = pixels
        .iter()
        .map(|pixel| if is_clear(pixel) { u32::MAX } else { 0 })
        .collect();
    let height = pixels.len() / width;
    let mut offer = |from: usize, to: usize| {
        let through = steps[from].saturating_add(1);
        if through < steps[to] {
            steps[to] = through;
            pixels[to] = pixels[from];
            pixels[to][color_bytes..].fill(0);
        }
    };
    // Down the picture, colour moves down and to the right.
    for row in (0..height).map(|y| y * width) {
        if row > 0 {
            (row..row + width).for_each(|at| offer(at - width, at));
        }
        (row + 1..row + width).for_each(|at| offer(at - 1, at));
    }
    // On the way back, it moves up and to the left.
    for row in (0..height).rev().map(|y| y * width) {
        if row + width < width * height {
            (row..row + width).for_each(|at| offer(at + width, at));
        }
        (row + 1..row + width)
            .rev()
            .for_each(|at| offer(at, at - 1));
    }
}
