// Directions and turns in three dimensions.

#import lib/geometry

fn unit_or(vector: vec3f, if_zero: vec3f) -> vec3f {
    return select(if_zero, normalize(vector), dot(vector, vector) > 1e-20);
}

// Rodrigues's formula, for a unit `axis`.
fn rotation_about(axis: vec3f, degrees: f32) -> mat3x3f {
    let turn = heading(degrees % 360.0);
    let along = axis * (1.0 - turn.x);
    let side = axis * turn.y;
    return mat3x3f(
        along * axis.x + vec3f(turn.x, side.z, -side.y),
        along * axis.y + vec3f(-side.z, turn.x, side.x),
        along * axis.z + vec3f(side.y, -side.x, turn.x),
    );
}

// The axis about which the first of these turns towards the second, mirrored or not.
fn plane_normal(axes: mat3x3f) -> vec3f {
    return unit_or(cross(axes[0], axes[1]), vec3f(0.0, 0.0, 1.0));
}
