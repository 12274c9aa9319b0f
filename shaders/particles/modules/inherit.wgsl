// A share of the emitter's own velocity.

#import particles/mover
#import pipeline/module_values

fn inherit_spawn(mover: Mover, so_far: Motion) -> Motion {
    let own = inherit_values(mover);
    var motion = so_far;
    motion.velocity += own.velocity * own.share;
    return motion;
}
