// Acceleration away from, and about, where the emitter was at the birth.

#import particles/mover
#import particles/turning
#import pipeline/module_values

fn radial_pull(mover: Mover, so_far: Pull) -> Pull {
    let own = radial_values(mover);
    let outward = unit_or(halfway(mover) - mover.born.origin, vec3f());
    let onward = unit_or(cross(plane_normal(mover.born.axes), outward), vec3f());
    let acceleration = outward * own.radial + onward * own.tangential;
    return Pull(so_far.acceleration + acceleration, so_far.damping);
}
