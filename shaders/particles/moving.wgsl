// What a behaviour is given, and gives back.

struct Moving {
    // In the world, or for `Local` particles in their emitter's space.
    position: vec3f,
    velocity: vec3f,
    // These three are only read: seconds since its birth, the share of its life that is over, and a
    // number from 0 to 1 that it keeps all its life.
    age: f32,
    life: f32,
    random: f32,
    // Yours. It starts as zeros, and a material can read it.
    custom: vec4f,
    alive: bool,
}
