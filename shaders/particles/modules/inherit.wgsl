// A share of the emitter's own velocity.

#import particles/birth
#import particles/mover
#import pipeline/module_values

fn inherit_birth(mover: Mover, so_far: Born) -> Born {
    let own = inherit_values(mover);
    var born = so_far;
    born.velocity += own.velocity * own.share;
    return born;
}
