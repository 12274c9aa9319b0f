// `ForceField` nodes.

#import particles/mover
#import pipeline/module_values

fn field_at(mover: Mover, index: u32) -> FieldForce {
    return read_FieldForce(fields_values(mover).fields.first + FIELD_VEC4S * index);
}

fn one_field_pull(field: FieldForce, position: vec3f) -> Pull {
    let away = position - field.position;
    let share = select(0.0, length(away) / field.radius, field.radius > 0.0);
    let strength = select(0.0, field.strength * (1.0 - share * field.falloff), share <= 1.0);
    let toward = select(-away, cross(field.axis, away), field.kind == FIELD_VORTEX);
    let unit_toward = toward / max(length(toward), 1e-6);
    let direction = select(unit_toward, field.axis, field.kind == FIELD_DIRECTIONAL);
    let is_drag = field.kind == FIELD_DRAG;
    return Pull(select(direction * strength, vec3f(), is_drag), select(0.0, strength, is_drag));
}

fn fields_pull(mover: Mover, so_far: Pull) -> Pull {
    var total = so_far;
    for (var index = 0u; index < fields_values(mover).fields.count; index++) {
        let pull = one_field_pull(field_at(mover, index), halfway(mover));
        total.acceleration += pull.acceleration;
        total.damping += pull.damping;
    }
    total.damping = max(total.damping, 0.0);
    return total;
}

// The share of the stretch at which a field's kill radius is entered.
fn one_field_kills(field: FieldForce, mover: Mover) -> f32 {
    let away = position_of(mover) - field.position;
    let path = mover.end_offset - mover.motion.offset;
    let length_squared = max(dot(path, path), 1e-12);
    let nearest = saturate(-dot(away, path) / length_squared);
    let miss = away + path * nearest;
    let depth_squared = field.kill_radius * field.kill_radius - dot(miss, miss);
    let entry = saturate(nearest - sqrt(max(depth_squared, 0.0) / length_squared));
    return select(NEVER, entry, depth_squared > 0.0);
}

fn fields_kill(mover: Mover, so_far: f32) -> f32 {
    var first = so_far;
    for (var index = 0u; index < fields_values(mover).fields.count; index++) {
        first = min(first, one_field_kills(field_at(mover, index), mover));
    }
    return first;
}
