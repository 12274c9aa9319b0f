// What a material is given for each pixel of a particle.

struct Particle {
    // From (0, 0) at its bottom left to (1, 1) at its top right.
    uv: vec2f,
    // Its colour now, with straight alpha.
    color: vec4f,
    // Its texture at this pixel, with straight alpha.
    texture: vec4f,
    // Seconds since its birth.
    age: f32,
    // The share of its life that is over.
    life: f32,
    // From 0 to 1, the same all its life.
    random: f32,
}
