// Takes particles from their own space to the world, where surfaces are shaded.

#import particles/job
#import particles/living
#import particles/turning
#import shared/packed

fn looks_of(job: u32) -> ParticleLooks {
    return read_ParticleLooks(jobs[job].drawing.looks);
}

// A point has 1 in w, and a direction 0.
fn to_world(looks: ParticleLooks, own: vec4f) -> vec3f {
    return own * mat3x4f(looks.pose_x, looks.pose_y, looks.pose_z);
}

// The directions of the emitter's axes when the particle was born.
fn emitter_axes(looks: ParticleLooks, particle: Living) -> mat3x3f {
    let axes = particle.born.axes;
    return mat3x3f(
        unit_or(to_world(looks, vec4f(axes[0], 0.0)), vec3f(1.0, 0.0, 0.0)),
        unit_or(to_world(looks, vec4f(axes[1], 0.0)), vec3f(0.0, 1.0, 0.0)),
        unit_or(to_world(looks, vec4f(axes[2], 0.0)), vec3f(0.0, 0.0, 1.0)),
    );
}

// A unit vector across `axis`, such that it and `axis` span a plane that faces the viewer.
fn across_to_viewer(looks: ParticleLooks, position: vec3f, axis: vec3f) -> vec3f {
    let to_viewer = looks.eye.xyz - position * looks.eye.w;
    return unit_or(cross(axis, to_viewer), normalize(looks.pixel_right));
}
