// Light that is summed in integers, so the sum is the same in any order and never stalls.

#import shared/light_window

var<uniform> light_window: LightWindow;

// The integer that stands for a light of 1.
const LIGHT_UNITS = 32768.0;
// Whoever pushes a sum this far stores this value, so a full sum stays full and never wraps.
const FULL = 0x80000000u;

// The index of a pixel's red. The pixel is counted from the window's corner.
fn light_index(pixel: vec2i) -> u32 {
    return (u32(pixel.y) * u32(light_window.size.x) + u32(pixel.x)) * LIGHT_WORDS;
}
