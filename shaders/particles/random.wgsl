// A particle's random numbers. They follow from its id, so none is stored.

#import lib/hash

// Each stream gives two numbers. Renumbering one would change every saved scene's picture.
const STREAM_DIRECTION = 1u;
const STREAM_PLACE = 2u;
const STREAM_PLACE_DEPTH = 3u;
const STREAM_LIFETIME_AND_SPEED = 4u;
const STREAM_ANGLE_AND_TURN = 5u;
const STREAM_TINT_AND_FRAME = 6u;
const STREAM_SIZE_AND_ASPECT = 7u;
const STREAM_ROTATION_AND_SPIN = 8u;
const STREAM_TUMBLE_AXIS = 9u;
const STREAM_TUMBLE_PHASE_AND_SPEED = 10u;
const STREAM_TEXTURE = 11u;
const STREAM_PATCH = 12u;

// Two numbers between 0 and 1.
fn random_pair(id: u32, stream: u32) -> vec2f {
    let bits = hash_with(id, stream);
    let halves = vec2u(bits >> 16u, bits & 0xffffu);
    return (vec2f(vec2i(halves)) + 0.5) / 65536.0;
}

// A value from each of two ranges, which are given as (low, high, low, high).
fn pick(ranges: vec4f, shares: vec2f) -> vec2f {
    return mix(ranges.xz, ranges.yw, shares);
}
