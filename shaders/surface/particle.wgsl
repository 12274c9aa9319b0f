// What a material is given for each pixel of a particle, or of anything else that is drawn.

struct Particle {
    // From (0, 0) at its bottom left to (1, 1) at its top right. On a strip, u runs along it.
    uv: vec2f,
    // Its colour now, with straight alpha.
    color: vec4f,
    // Its texture at this pixel, after any `surface`, with straight alpha.
    texture: vec4f,
    // Seconds since its birth, or since its node began.
    age: f32,
    // The share of its life that is over; 0 for a node that never ends.
    life: f32,
    // From 0 to 1, the same all its life.
    random: f32,
    // This pixel's place in the world.
    position: vec3f,
    // A unit vector, on the side that is seen. A particle's is that of a ball.
    normal: vec3f,
    // In the world, in units a second.
    velocity: vec3f,
    // The unit vector from `position` towards the camera.
    to_viewer: vec3f,
    // What its emitter's behaviour has put there, or zeros.
    custom: vec4f,
}
