// Integer hashes, which give the same numbers on every adapter.

// Chris Wellons's `lowbias32` constants.
fn hash(value: u32) -> u32 {
    var x = (value ^ (value >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}

fn hash_with(seed: u32, value: u32) -> u32 {
    return hash(seed + value * 0x9e3779b9u);
}

// A hash as a number from 0 up to 1.
fn to_unit(hashed: u32) -> f32 {
    return f32(i32(hashed >> 8u)) / 16777216.0;
}

fn hash_cell(cell: vec3i, seed: u32) -> u32 {
    let mixed = bitcast<vec3u>(cell) * vec3u(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    return hash((mixed.x + mixed.y + mixed.z) ^ seed);
}

// A number from 0 up to 1 for each square of the unit grid.
fn random(p: vec2f, seed: u32) -> f32 {
    return to_unit(hash_cell(vec3i(vec2i(floor(p)), 0), hash(seed)));
}
